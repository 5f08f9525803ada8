//! Tests the number types against `f64` and `i128`. Run with `--nocapture` to see the maximum
//! errors.

use std::f64::consts::TAU;
use std::hint::black_box;
use std::panic::{UnwindSafe, catch_unwind};
use std::sync::LazyLock;

use treize::fixed;
use treize::math::{Affine, Angle, Fixed, Point, Rect, Rng, Vec2, wave};

const ULPS_PER_UNIT: f64 = 65536.0;
const CASE_COUNT: usize = 100_000;
const EDGE_CASES: [i32; 11] =
    [i32::MIN, -i32::MAX, -0x10000, -0x8000, -1, 0, 1, 2, 0x8000, 0x10000, i32::MAX];

/// Generates every pair of edge cases, and then random pairs of every magnitude.
fn generate_pairs() -> impl Iterator<Item = (Fixed, Fixed)> {
    let mut rng = Rng::new(1);
    let mut generate_bits = move || rng.range(..) >> rng.below(32);
    let edges = EDGE_CASES.into_iter().flat_map(|a| EDGE_CASES.map(|b| (a, b)));
    let random = (0..CASE_COUNT).map(move |_| (generate_bits(), generate_bits()));
    edges.chain(random).map(|(a, b)| (Fixed::from_bits(a), Fixed::from_bits(b)))
}

fn enumerate_angles() -> impl Iterator<Item = Angle> {
    (0..=u16::MAX).map(Angle::from_bits)
}

fn generate_vector(rng: &mut Rng, limit: Fixed) -> Vec2 {
    Vec2::new(rng.fixed(-limit..=limit), rng.fixed(-limit..=limit))
}

fn to_bits(number: Fixed) -> i128 {
    number.to_bits().into()
}

fn to_f64(number: Fixed) -> f64 {
    f64::from(number.to_bits()) / ULPS_PER_UNIT
}

fn to_radians(angle: Angle) -> f64 {
    f64::from(angle.to_bits()) / ULPS_PER_UNIT * TAU
}

fn to_wrapped(bits: i128) -> Fixed {
    Fixed::from_bits(bits as i32)
}

fn to_saturated(bits: i128) -> Fixed {
    to_wrapped(bits.clamp(i32::MIN.into(), i32::MAX.into()))
}

/// Returns the error of `number` in ULPs (units in the last place), which are 1/65536 each.
fn measure_ulp_error(number: Fixed, expected: f64) -> f64 {
    (to_f64(number) - expected).abs() * ULPS_PER_UNIT
}

fn measure_vector_ulp_error(vector: Vec2, x: f64, y: f64) -> f64 {
    measure_ulp_error(vector.x, x).max(measure_ulp_error(vector.y, y))
}

#[track_caller]
fn assert_max_error(name: &str, limit: f64, errors: impl Iterator<Item = f64>) {
    let max_error = errors.max_by(f64::total_cmp).unwrap();
    println!("{name}: {max_error:.5}");
    assert!(max_error <= limit, "{name}: error {max_error} exceeds the limit, {limit}");
}

fn to_checked(bits: i128) -> Option<Fixed> {
    i32::try_from(bits).ok().map(Fixed::from_bits)
}

fn round_product(wide: i128) -> i128 {
    (wide + 0x8000) >> 16
}

/// Asserts that `operation` returns `expected_bits`, or panics if they are out of range and
/// overflow checks are on. Unwinding is slow, so only the first cases of each test are run out of
/// range.
#[track_caller]
fn assert_exact_or_panics(
    case_index: usize,
    expected_bits: i128,
    operation: impl FnOnce() -> Fixed + UnwindSafe,
) {
    static HAS_OVERFLOW_CHECKS: LazyLock<bool> =
        LazyLock::new(|| catch_unwind(|| black_box(i32::MAX) + 1).is_err());
    match to_checked(expected_bits) {
        Some(expected) => assert_eq!(operation(), expected),
        None if case_index < 400 => {
            assert_eq!(catch_unwind(operation).is_err(), *HAS_OVERFLOW_CHECKS, "{expected_bits}");
        }
        None => {}
    }
}

#[test]
fn fixed_sums_and_products_are_exact_or_panic_on_overflow() {
    for (index, (a, b)) in generate_pairs().enumerate() {
        let integer: i32 = b.to_bits();
        assert_exact_or_panics(index, to_bits(a) + to_bits(b), || a + b);
        assert_exact_or_panics(index, to_bits(a) - to_bits(b), || a - b);
        assert_exact_or_panics(index, round_product(to_bits(a) * to_bits(b)), || a * b);
        assert_exact_or_panics(index, to_bits(a) + (to_bits(b) << 16), || a + integer);
        assert_exact_or_panics(index, to_bits(a) - (to_bits(b) << 16), || a - integer);
        assert_exact_or_panics(index, to_bits(a) * to_bits(b), || a * integer);
        assert_exact_or_panics(index, to_bits(a) * to_bits(b), || integer * a);
        assert_exact_or_panics(index, -to_bits(a), || -a);
        assert_exact_or_panics(index, to_bits(a).abs(), || a.abs());
        assert_exact_or_panics(index, to_bits(b) << 16, || Fixed::from_int(integer));
        assert_exact_or_panics(index, to_bits(b) << 16, || Vec2::from(Point::new(0, integer)).y);
    }
    let offset = Vec2::from(Point::new(200, 0));
    assert_exact_or_panics(0, 40_000 << 16, || offset.x * offset.x);
    assert_exact_or_panics(0, 40_000 << 16, || offset.dot(offset));
}

#[test]
fn fixed_quotients_truncate_or_panic_on_overflow() {
    for (index, (a, b)) in generate_pairs().filter(|&(_, b)| b != Fixed::ZERO).enumerate() {
        let (integer, quotient): (i32, i128) = (b.to_bits(), (to_bits(a) << 16) / to_bits(b));
        assert_exact_or_panics(index, quotient, || a / b);
        assert_exact_or_panics(index, to_bits(a) / to_bits(b), || a / integer);
        assert_eq!(a.checked_div(b), to_checked(quotient));
        assert_eq!(
            [a.saturating_div(b), Fixed::ratio(a.to_bits(), integer)],
            [to_saturated(quotient); 2]
        );
        assert_eq!(b.recip(), to_saturated((1 << 32) / to_bits(b)));
        assert_eq!(a % b, to_wrapped(to_bits(a) % to_bits(b)));
        assert_eq!(a % integer, to_wrapped(to_bits(a) % (to_bits(b) << 16)));
    }
    assert_eq!(Fixed::ZERO.checked_div(Fixed::ZERO), None);
}

#[test]
fn explicit_overflow_modes_match_wide_arithmetic() {
    for (a, b) in generate_pairs() {
        let integer: i32 = b.to_bits();
        let (sum, difference) = (to_bits(a) + to_bits(b), to_bits(a) - to_bits(b));
        for (exact, wrapping, checked, saturating) in [
            (sum, a.wrapping_add(b), a.checked_add(b), a.saturating_add(b)),
            (difference, a.wrapping_sub(b), a.checked_sub(b), a.saturating_sub(b)),
            (
                round_product(to_bits(a) * to_bits(b)),
                a.wrapping_mul(b),
                a.checked_mul(b),
                a.saturating_mul(b),
            ),
            (
                to_bits(b) << 16,
                Fixed::wrapping_from_int(integer),
                Fixed::checked_from_int(integer),
                Fixed::saturating_from_int(integer),
            ),
        ] {
            assert_eq!(
                (wrapping, checked, saturating),
                (to_wrapped(exact), to_checked(exact), to_saturated(exact))
            );
        }
        assert_eq!(a.wrapping_mul_int(integer), to_wrapped(to_bits(a) * to_bits(b)));
        assert_eq!(a.wrapping_neg(), to_wrapped(-to_bits(a)));

        let (u, v) = (Vec2::new(a, Fixed::ONE), Vec2::new(b, Fixed::HALF));
        for (exact, y, wrapping, checked, saturating) in [
            (sum, fixed!(1.5), u.wrapping_add(v), u.checked_add(v), u.saturating_add(v)),
            (difference, Fixed::HALF, u.wrapping_sub(v), u.checked_sub(v), u.saturating_sub(v)),
        ] {
            assert_eq!(
                [wrapping, saturating],
                [to_wrapped(exact), to_saturated(exact)].map(|x| Vec2::new(x, y))
            );
            assert_eq!(checked, to_checked(exact).map(|x| Vec2::new(x, y)));
        }
    }
}

#[test]
fn distance_comparisons_are_exact_for_any_coordinates() {
    for ((a, b), (c, d)) in generate_pairs()
        .zip(generate_pairs().skip(7))
        .chain(generate_pairs().map(|(a, b)| ((a, a), (b, b))))
    {
        let square: i128 = (to_bits(a) - to_bits(c)).pow(2) + (to_bits(b) - to_bits(d)).pow(2);
        let (u, v) = (Vec2::new(a, b), Vec2::new(c, d));
        let [p, q] = [u, v].map(|vector| Point::new(vector.x.to_bits(), vector.y.to_bits()));
        assert_eq!([u.distance_squared_bits(v), p.distance_squared(q)], [square as u128; 2]);
        for distance in
            [-1, square.isqrt() - 1, square.isqrt(), square.isqrt() + 1].map(to_saturated)
        {
            let expected: bool = distance >= Fixed::ZERO && square <= to_bits(distance).pow(2);
            assert_eq!(u.is_within_distance(v, distance), expected);
            assert_eq!(p.is_within_distance(q, distance.to_bits()), expected);
        }
    }
}

#[test]
fn undefined_fixed_operations_and_empty_random_ranges_panic() {
    let operations: [fn() -> Fixed; 10] = [
        || Fixed::ONE / Fixed::ZERO,
        || Fixed::ONE / 0,
        || Fixed::ONE % 0,
        || Fixed::ratio(1, 0),
        || (-Fixed::EPSILON).sqrt(),
        || Fixed::from_f64(32768.0),
        || Fixed::from_f64(f64::NAN),
        || Rng::new(0).fixed(Fixed::MIN..Fixed::MIN),
        || Rng::new(0).fixed(Fixed::MAX..=Fixed::MIN),
        || Fixed::from_bits(Rng::new(0).below(0) as i32),
    ];
    for (index, operation) in operations.into_iter().enumerate() {
        assert!(catch_unwind(operation).is_err(), "operation {index} did not panic");
    }
}

#[test]
fn fixed_conversions_and_rounding_match_f64() {
    assert_eq!([fixed!(-32768), fixed!(1.0 / 3.0)], [Fixed::MIN, Fixed::ratio(1, 3)]);
    assert_eq!(
        [Fixed::from(-5i8), Fixed::from(200u8), Fixed::from(i16::MIN)],
        [-5, 200, -32768].map(Fixed::from_int)
    );
    for (a, _) in generate_pairs() {
        let x = to_f64(a);
        assert_eq!(Fixed::from_f64(x), a);
        assert_eq!([a.floor(), a.ceil()].map(f64::from), [x.floor(), x.ceil()]);
        assert_eq!(f64::from(a.round()), (x + 0.5).floor());
        assert_eq!(to_f64(a.fract()), x - x.floor());
        assert_eq!(to_f64(a.signum()), if x == 0.0 { 0.0 } else { x.signum() });
    }
}

#[test]
fn fixed_lerp_has_no_intermediate_overflow() {
    let mut rng = Rng::new(2);
    for (index, (a, b)) in generate_pairs().enumerate() {
        assert_eq!([a.lerp(b, Fixed::ZERO), a.lerp(b, Fixed::ONE)], [a, b]);
        let t = rng.fixed(fixed!(-1)..fixed!(2));
        let expected_bits: i128 =
            to_bits(a) + round_product((to_bits(b) - to_bits(a)) * to_bits(t));
        assert_exact_or_panics(index, expected_bits, || a.lerp(b, t));
    }
}

#[test]
fn sqrt_and_vector_length_round_to_nearest() {
    let nearest_root = |square: i128| to_saturated(((4 * square).isqrt() + 1) / 2);
    for (a, b) in generate_pairs() {
        assert_eq!(Vec2::new(a, b).length(), nearest_root(to_bits(a).pow(2) + to_bits(b).pow(2)));
        if a >= Fixed::ZERO {
            assert_eq!(a.sqrt(), nearest_root(to_bits(a) << 16));
        }
    }
}

#[test]
fn fixed_formatting_matches_f64() {
    for (index, (a, _)) in generate_pairs().enumerate() {
        let (x, precision) = (to_f64(a), index % 17);
        assert_eq!(format!("{a:.precision$}"), format!("{x:.precision$}"));
        assert_eq!(format!("{a:+09.2}|{a:*<8.0}|{a:7.1}"), format!("{x:+09.2}|{x:*<8.0}|{x:7.1}"));
        assert_eq!(Fixed::from_f64(a.to_string().parse().unwrap()), a);
    }
    assert_eq!(format!("{:?}", [fixed!(0.1), fixed!(-3), Fixed::MAX]), "[0.1, -3, 32767.99998]");
    assert_eq!(format!("{:.99}", Fixed::EPSILON), "0.0000152587890625");
}

#[test]
fn sin_and_cos_are_within_tolerance_and_exact_on_axes() {
    assert_max_error(
        "sin",
        1.25,
        enumerate_angles().map(|a| measure_ulp_error(a.sin(), to_radians(a).sin())),
    );
    assert_max_error(
        "cos",
        1.25,
        enumerate_angles().map(|a| measure_ulp_error(a.cos(), to_radians(a).cos())),
    );
    assert!(enumerate_angles().all(|a| (-a).sin() == -a.sin() && a.sin().abs() <= Fixed::ONE));
    let axes = [0, 1, 2, 3].map(|quarters| (Angle::QUARTER * quarters).sin());
    assert_eq!(axes, [0, 1, 0, -1].map(Fixed::from_int));
}

#[test]
fn atan2_is_within_tolerance_and_exact_on_diagonals() {
    let measure_degree_error = |(y, x)| {
        let turns = (to_radians(Angle::atan2(y, x)) - to_f64(y).atan2(to_f64(x))) / TAU;
        (turns - turns.round()).abs() * 360.0
    };
    assert_max_error(
        "atan2",
        0.01,
        generate_pairs()
            .chain(enumerate_angles().map(|a| (a.sin(), a.cos())))
            .map(measure_degree_error),
    );
    for angle in (0..8).map(|eighth| Angle::from_degrees(45 * eighth)) {
        assert_eq!(Vec2::from_angle(angle).angle(), angle);
    }
}

#[test]
fn angle_wraps_and_interpolates_along_shorter_arc() {
    for degrees in (-720..720).chain([i32::MIN, i32::MAX]) {
        let nearest = (f64::from(degrees) / 360.0 * ULPS_PER_UNIT).round() as i64;
        assert_eq!(Angle::from_degrees(degrees).to_bits(), nearest as u16);
    }
    let (up, down) = (Angle::from_degrees(315), Angle::from_degrees(45));
    assert_eq!([up.turns_to(down), down.turns_to(up)], [fixed!(0.25), fixed!(-0.25)]);
    assert_eq!([up.lerp(down, Fixed::HALF), down.lerp(up, Fixed::HALF)], [Angle::ZERO; 2]);
    assert_eq!(Angle::ZERO.turns_to(Angle::HALF), -Fixed::HALF);
    assert_eq!(down * -1, up);
    assert!(enumerate_angles().all(|angle| up.lerp(angle, Fixed::ONE) == angle));
}

#[test]
fn wave_matches_sine_for_any_period() {
    let mut rng = Rng::new(7);
    let errors = (0..CASE_COUNT).map(|_| {
        let (ticks, period) = (rng.range(..), (rng.range(1..) >> rng.below(31)).max(1));
        let turns = f64::from(ticks % period) / f64::from(period);
        measure_ulp_error(wave(ticks, period, 1), (turns * TAU).sin())
    });
    // The phase is truncated to 16 bits, which changes the sine by up to 2π ULPs.
    assert_max_error("wave", TAU + 1.25, errors);
}

#[test]
fn rect_union_is_bounding_box_of_both() {
    let mut rng = Rng::new(8);
    for _ in 0..2000 {
        let [first, second] = [(); 2].map(|()| {
            Rect::new(rng.range(-9..9), rng.range(-9..9), rng.range(-2..5), rng.range(-2..5))
        });
        let (xs, ys): (Vec<_>, Vec<_>) =
            first.points().chain(second.points()).map(|point| (point.x, point.y)).unzip();
        let find_bounds = |values: &[i32]| Some((*values.iter().min()?, values.iter().max()? + 1));
        match find_bounds(&xs).zip(find_bounds(&ys)) {
            Some(((left, right), (top, bottom))) => {
                assert_eq!(first.union(second), Rect { left, top, right, bottom });
            }
            None => assert!(first.union(second).is_empty()),
        }
    }
}

#[test]
fn rect_centre_does_not_overflow() {
    assert_eq!(Rect::new(-7, -7, 3, 4).centre(), Point::new(-6, -5));
    let huge_rect = Rect { left: i32::MIN, top: -2_000_000_000, right: i32::MAX, bottom: i32::MAX };
    assert_eq!(huge_rect.centre(), Point::new(-1, 73_741_823));
}

#[test]
fn vector_arithmetic_rounds_once() {
    let cases = generate_pairs()
        .zip(generate_pairs().skip(7))
        .chain(generate_pairs().zip(generate_pairs()));
    for (index, ((a, b), (c, d))) in cases.enumerate() {
        let (u, v) = (Vec2::new(a, b), Vec2::new(c, d));
        let dot: i128 = round_product(to_bits(a) * to_bits(c) + to_bits(b) * to_bits(d));
        assert_exact_or_panics(index, dot, || u.dot(v));
        assert_exact_or_panics(
            index,
            round_product(to_bits(a) * to_bits(d) - to_bits(b) * to_bits(c)),
            || u.cross(v),
        );
        let (left, right) = (Vec2::new(Fixed::ZERO, b), Vec2::new(Fixed::ZERO, d));
        assert_exact_or_panics(index, to_bits(b) + to_bits(d), || (left + right).y);
        assert_exact_or_panics(index, to_bits(b) - to_bits(d), || (left - right).y);
        assert_exact_or_panics(index, -to_bits(b), || (-left).y);
        assert_exact_or_panics(index, round_product(to_bits(b) * to_bits(c)), || (left * c).y);
        assert_exact_or_panics(index, round_product(to_bits(b) * to_bits(c)), || {
            Vec2::ZERO.lerp(left, c).y
        });
        let transform = Affine { a, b, c: Fixed::ZERO, d: Fixed::ZERO, offset: Vec2::new(c, d) };
        assert_exact_or_panics(index, dot + to_bits(c), || transform.apply(v).x);
        assert_exact_or_panics(index, dot + to_bits(c), || {
            Affine::translation(v).then(transform).offset.x
        });
        assert_eq!(u.floor(), Point::new(a.floor(), b.floor()));
    }
}

#[test]
fn vec2_normalised_is_accurate_at_any_magnitude() {
    assert_eq!(Vec2::ZERO.normalised(), Vec2::ZERO);
    let errors = generate_pairs().filter(|&(x, y)| Vec2::new(x, y) != Vec2::ZERO).map(|(x, y)| {
        let length = to_f64(x).hypot(to_f64(y));
        measure_vector_ulp_error(
            Vec2::new(x, y).normalised(),
            to_f64(x) / length,
            to_f64(y) / length,
        )
    });
    assert_max_error("normalised", 1.001, errors);
}

#[test]
fn vec2_rotated_is_clockwise_and_within_tolerance() {
    let mut rng = Rng::new(3);
    let errors = enumerate_angles().map(|angle| {
        let v = generate_vector(&mut rng, Fixed::ONE);
        let (x, y, (sin, cos)) = (to_f64(v.x), to_f64(v.y), to_radians(angle).sin_cos());
        measure_vector_ulp_error(v.rotated(angle), x * cos - y * sin, x * sin + y * cos)
    });
    assert_max_error("rotated", 3.0, errors);
}

/// Generates a scale of 1/64 to 64 on each axis, then a rotation, then a translation of up to 320.
fn generate_sprite_transform(rng: &mut Rng) -> Affine {
    let mut scale = || Fixed::from_f64(to_f64(rng.fixed(fixed!(-6)..=fixed!(6))).exp2());
    Affine::scale(scale(), scale() * -1)
        .then(Affine::rotation(rng.angle()))
        .then(Affine::translation(generate_vector(rng, fixed!(320))))
}

#[test]
fn affine_then_applies_transforms_in_order() {
    let mut rng = Rng::new(4);
    let errors = (0..CASE_COUNT).map(|_| {
        let (first, second) =
            (generate_sprite_transform(&mut rng), generate_sprite_transform(&mut rng));
        let point = generate_vector(&mut rng, Fixed::HALF);
        let model = |(x, y): (f64, f64), Affine { a, b, c, d, offset }| {
            (
                to_f64(a) * x + to_f64(b) * y + to_f64(offset.x),
                to_f64(c) * x + to_f64(d) * y + to_f64(offset.y),
            )
        };
        let (x, y) = [first, second].into_iter().fold((to_f64(point.x), to_f64(point.y)), model);
        measure_vector_ulp_error(first.then(second).apply(point), x, y)
    });
    assert_max_error("then", 1.5, errors);
}

/// Returns the entries of the inverse matrix, which are not finite if the matrix is singular.
fn compute_exact_inverse(Affine { a, b, c, d, .. }: Affine) -> [f64; 4] {
    let determinant =
        (to_bits(a) * to_bits(d) - to_bits(b) * to_bits(c)) as f64 / ULPS_PER_UNIT / ULPS_PER_UNIT;
    [to_f64(d), -to_f64(b), -to_f64(c), to_f64(a)].map(|entry| entry / determinant)
}

fn measure_inverse_ulp_errors(transform: Affine) -> [f64; 4] {
    let inverse @ Affine { a, b, c, d, .. } = transform.inverse().unwrap();
    assert_eq!(inverse.apply(transform.offset), Vec2::ZERO);
    std::array::from_fn(|index| {
        measure_ulp_error([a, b, c, d][index], compute_exact_inverse(transform)[index])
    })
}

#[test]
fn affine_inverse_of_sprite_transform_is_within_tolerance() {
    let mut rng = Rng::new(5);
    let errors = (0..CASE_COUNT)
        .flat_map(|_| measure_inverse_ulp_errors(generate_sprite_transform(&mut rng)));
    assert_max_error("inverse", 0.505, errors);
}

#[test]
fn affine_inverse_exists_if_result_is_in_range() {
    let lower_rows = || generate_pairs().take(300);
    for ((a, b), (c, d)) in
        generate_pairs().take(600).flat_map(|top| lower_rows().map(move |row| (top, row)))
    {
        let transform = Affine { a, b, c, d, offset: Vec2::ZERO };
        let expected = compute_exact_inverse(transform);
        if expected.iter().all(|entry| entry.abs() < 32767.999) {
            for (error, entry) in measure_inverse_ulp_errors(transform).into_iter().zip(expected) {
                assert!(
                    error <= 0.5 + entry.abs() * ULPS_PER_UNIT / f64::from(1 << 30),
                    "{transform:?}"
                );
            }
        } else if !expected.iter().all(|entry| entry.abs() < 32768.001) {
            assert_eq!(transform.inverse(), None);
        }
    }
    let far = Affine::translation(Vec2::new(fixed!(20000), Fixed::ZERO));
    assert_eq!(Affine::scale(Fixed::HALF, Fixed::ONE).then(far).inverse(), None);
    assert_eq!(Affine::translation(Vec2::new(Fixed::MIN, Fixed::ZERO)).inverse(), None);
}

#[test]
fn affine_inverse_is_exact_for_right_angles_and_power_of_two_scales() {
    let power = |exponent: i32| Fixed::from_bits(1 << (16 + exponent));
    for quarters in 0..4 {
        for (x, y) in (-14..=14).flat_map(|x| (-14..=14).map(move |y| (x, y))) {
            let angle = Angle::QUARTER * quarters;
            let transform = Affine::scale(power(x), power(y)).then(Affine::rotation(angle));
            let expected_inverse =
                Affine::rotation(-angle).then(Affine::scale(power(-x), power(-y)));
            assert_eq!(transform.inverse(), Some(expected_inverse));
        }
    }
}

/// The values come from a separate implementation of the published algorithms, in Python.
/// Changing them breaks every recorded replay.
#[test]
fn rng_sequences_match_reference_values() {
    for (seed, outputs) in [
        (0, [3809008728, 1133695204, 53579671, 2891528803, 139681546, 2203266335]),
        (u32::MAX, [835879718, 1921286648, 2356205009, 1885780724, 980451116, 1053911718]),
    ] {
        let mut rng = Rng::new(seed);
        assert_eq!(outputs.map(|_| rng.next_u32()), outputs);
    }
    let mut rng = Rng::new(13);
    let expected_samples = [3176610459, 1426594898, 1146062322, 715981387];
    assert_eq!(expected_samples.map(|_| rng.below(3 << 30)), expected_samples);
    assert_eq!(rng.range(-100..=100), -47);
    assert_eq!(rng.fixed(Fixed::ZERO..Fixed::ONE).to_bits(), 64977);
    assert_eq!(rng.angle().to_bits(), 19476);
    assert_eq!(rng.pick(&[10, 20, 30]), Some(&30));
    let mut cards = [0, 1, 2, 3, 4, 5, 6, 7];
    rng.shuffle(&mut cards);
    assert_eq!(cards, [2, 5, 3, 6, 4, 7, 0, 1]);
}

#[track_caller]
fn assert_uniform(outcome_count: usize, mut sample: impl FnMut(&mut Rng) -> usize) {
    let (mut rng, mut counts) = (Rng::new(6), vec![0; outcome_count]);
    (0..CASE_COUNT).for_each(|_| counts[sample(&mut rng)] += 1);
    let mean = CASE_COUNT / outcome_count;
    assert!(counts.iter().all(|&count| mean.abs_diff(count) < 4 * mean.isqrt()), "{counts:?}");
}

#[test]
fn rng_outputs_are_uniformly_distributed() {
    // Without rejection, this limit favours either the low third or the multiples of 3.
    assert_uniform(3, |rng| (rng.below(3 << 30) >> 30) as usize);
    assert_uniform(3, |rng| (rng.below(3 << 30) % 3) as usize);
    assert_uniform(5, |rng| (rng.range(-2..3) + 2) as usize);
    assert_uniform(2, |rng| (i32::MAX - rng.range(i32::MAX - 1..)) as usize);
    assert_uniform(2, |rng| usize::from(rng.range(i32::MIN..=i32::MAX) < 0));
    assert_uniform(2, |rng| usize::from(rng.chance(2, 4)));
    assert_uniform(6, |rng| {
        let mut order = [0, 1, 2];
        rng.shuffle(&mut order);
        2 * order[0] + usize::from(order[1] < order[2])
    });
    assert_eq!(Rng::new(0).pick::<u8>(&[]), None);
}
