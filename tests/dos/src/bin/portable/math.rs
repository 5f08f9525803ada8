//! Digests of arithmetic over seeded operands of every magnitude.

use treize::prelude::*;

type Operation = fn(&mut Rng, Fixed, Fixed) -> i32;

const OPERATIONS: [(&str, Operation); 11] = [
    ("multiply", |_, a, b| a.wrapping_mul(b).to_bits()),
    ("divide", |_, a, b| if b == Fixed::ZERO { 0 } else { a.saturating_div(b).to_bits() }),
    ("sqrt", |_, a, _| a.abs().sqrt().to_bits()),
    ("atan2", |_, a, b| Angle::atan2(a, b).to_bits().into()),
    ("sine", |rng, _, _| rng.angle().sin().to_bits() ^ rng.angle().cos().to_bits() << 8),
    ("length", |_, a, b| Vec2::new(a, b).length().to_bits()),
    ("normalise", |_, a, b| Vec2::new(a, b).normalised().x.to_bits()),
    ("rotate", |rng, a, b| Vec2::new(a / 2, b / 2).rotated(rng.angle()).y.to_bits()),
    ("distance", |_, a, b| (Vec2::new(a, b).distance_squared_bits(Vec2::new(b, a)) >> 33) as i32),
    ("range", |rng, a, b| rng.range(a.min(b).to_bits()..=a.max(b).to_bits())),
    ("fixed", |rng, a, b| rng.fixed(a.min(b)..=a.max(b)).to_bits()),
];

pub fn print_digests() {
    let rng = &mut Rng::new(13);
    for (name, operation) in OPERATIONS {
        let mut digest = 0_i32;
        for _ in 0..1000 {
            let [a, b] = [(); 2].map(|()| Fixed::from_bits(rng.next_u32() as i32 >> rng.below(32)));
            digest = digest.wrapping_mul(31) ^ operation(rng, a, b);
        }
        println!("{name} {digest:08x} {}", Fixed::from_bits(digest));
    }
}
