//! Compares sprites, with every drawing option, with a per-pixel reference implementation.
#![no_std]

use dos_tests::{TestSurface, parse_case_count, random_coordinate};
use treize::gfx::sprite::{Form, Frame, Sheet};
use treize::gfx::{BlendTable, ColourMap};
use treize::prelude::*;

/// A procedural image, so that the reference needs no memory for its pixels.
#[derive(Clone, Copy)]
struct ProceduralImage {
    size: Point,
    anchor: Option<Point>,
    /// The period of the transparent pixels in each row.
    transparent_period: i32,
    margin: i32,
    /// The sizes of the transparent triangles in the four corners.
    corner_cuts: [i32; 4],
}

impl ProceduralImage {
    fn random(rng: &mut Rng, large: bool) -> Self {
        let mut side =
            |max_side| if rng.chance(1, 4) { rng.range(1..5) } else { rng.range(1..max_side) };
        // The large image is wider and taller than the screen, and exceeds one segment.
        let size = if large { Point::new(331, 203) } else { Point::new(side(75), side(40)) };
        let anchor = rng
            .chance(1, 2)
            .then(|| Point::new(rng.range(-3..size.x + 3), rng.range(-3..size.y + 3)));
        let transparent_period =
            if large { 97 } else { [1, 2, 5, 11, 11, 37, 9999, 9999][rng.below(8) as usize] };
        let max_cut: i32 = if rng.chance(1, 2) { size.x.min(size.y) } else { 0 };
        let corner_cuts: [i32; 4] = [(); 4].map(|()| rng.range(0..=max_cut));
        Self { size, anchor, transparent_period, margin: rng.range(-1..3), corner_cuts }
    }

    fn texel(self, x: i32, y: i32) -> u8 {
        let inside = x >= self.margin.max(0)
            && y >= 0
            && x < self.size.x
            && y < self.size.y - self.margin.max(0);
        let (right, below): (i32, i32) = (self.size.x - 1 - x, self.size.y - 1 - y);
        let [top_left, top_right, bottom_left, bottom_right]: [i32; 4] = self.corner_cuts;
        let inside: bool = inside
            && x + y >= top_left
            && right + y >= top_right
            && x + below >= bottom_left
            && right + below >= bottom_right;
        if inside && (x + y * 3 + 1) % self.transparent_period != 0 {
            (1 + (x * 7 + y * 13) % 255) as u8
        } else {
            0
        }
    }

    fn sprite(self, form: Form) -> Result<Sprite, Error> {
        let surface = Surface::from_fn(self.size.x, self.size.y, |x, y| self.texel(x, y))?;
        Sprite::from_sheet(&surface, &Sheet { anchor: self.anchor, form, ..Sheet::default() })
    }
}

/// The position and the geometric options with which a frame is drawn.
#[derive(Clone, Copy)]
struct Pose {
    position: Point,
    flips: [bool; 2],
    pivot: Option<Point>,
    matrix: Option<Affine>,
}

impl Pose {
    fn random(rng: &mut Rng, image: ProceduralImage, view: Rect) -> Self {
        let corner = Point::new(
            random_coordinate(rng, image.size.x, view.width()),
            random_coordinate(rng, image.size.y, view.height()),
        );
        let plain = rng.chance(1, 3);
        Self {
            position: corner + image.anchor.unwrap_or_default(),
            flips: [rng.chance(1, 3), !plain && rng.chance(1, 3)],
            pivot: rng.chance(1, 4).then(|| Point::new(rng.range(-9..40), rng.range(-9..40))),
            matrix: (!plain && rng.chance(3, 4)).then(|| random_matrix(rng)),
        }
    }

    fn frame(self, sprite: &Sprite) -> Frame<'_> {
        let frame = sprite.frame(0).flip_x(self.flips[0]).flip_y(self.flips[1]);
        let frame = self.pivot.map_or(frame, |pivot| frame.pivot(pivot));
        self.matrix.map_or(frame, |matrix| frame.transformed(matrix))
    }

    /// Returns a function from a pixel to its texel, which maps the pixel's centre through the
    /// inverse matrix.
    fn reference(self, image: ProceduralImage) -> impl Fn(Point) -> u8 {
        let mut matrix = self.matrix.unwrap_or(Affine::IDENTITY);
        let sign = |flip| if flip { -Fixed::ONE } else { Fixed::ONE };
        let offset = core::mem::take(&mut matrix.offset);
        let inverse =
            Affine::scale(sign(self.flips[0]), sign(self.flips[1])).then(matrix).inverse();
        // In half pixels: the pivot in the frame, and its destination relative to `position`.
        let (pivot, destination) = self
            .pivot
            .or(image.anchor)
            .map_or((image.size, image.size), |pivot| (pivot * 2, Point::ZERO));
        move |point| {
            let Some(inverse) = inverse else { return 0 };
            let displacement = |point: i32, position: i32, destination: i32, offset: Fixed| {
                let half_pixels =
                    2 * (i64::from(point) - i64::from(position)) + 1 - i64::from(destination);
                (half_pixels << 15) - i64::from(offset.to_bits())
            };
            let (x, y) = (
                displacement(point.x, self.position.x, destination.x, offset.x),
                displacement(point.y, self.position.y, destination.y, offset.y),
            );
            // The integer and fraction parts are multiplied separately, so that 64 bits suffice.
            let texel = |a: Fixed, b: Fixed, pivot: i32| {
                let (a, b) = (i64::from(a.to_bits()), i64::from(b.to_bits()));
                let fractions = (a * (x & 0xFFFF) + b * (y & 0xFFFF)) >> 16;
                let texel = ((a * (x >> 16)).saturating_add(b * (y >> 16))
                    + fractions
                    + (i64::from(pivot) << 15))
                    >> 16;
                texel.clamp(-1, 9999) as i32
            };
            image.texel(texel(inverse.a, inverse.b, pivot.x), texel(inverse.c, inverse.d, pivot.y))
        }
    }
}

fn random_matrix(rng: &mut Rng) -> Affine {
    let mut factor = || match rng.below(24) {
        0 => Fixed::ZERO,
        1 => Fixed::from_bits(rng.range(-2000..2000)),
        2 => rng.fixed(fixed!(-300)..fixed!(300)),
        3..=8 => Fixed::from_int(rng.range(1..3)),
        9 => rng.fixed(fixed!(2)..fixed!(9)),
        _ => rng.fixed(fixed!(-1.5)..fixed!(2.5)),
    };
    let [a, b, c, d] = [(); 4].map(|()| factor());
    let matrix = match rng.below(8) {
        0..=2 => Affine::scale(a, d),
        3 => Affine::scale(a, d).then(Affine::rotation(Angle::QUARTER * rng.range(0..4))),
        4 => Affine { a, b, c, d, offset: Vec2::ZERO },
        5 => Affine::rotation(rng.angle()),
        _ => Affine::scale(a, d).then(Affine::rotation(rng.angle())),
    };
    let offset = Vec2::new(rng.fixed(fixed!(-3)..fixed!(3)), rng.fixed(fixed!(-3)..fixed!(3)));
    if rng.chance(1, 4) { Affine { offset, ..matrix } } else { matrix }
}

fn blend(over: u8, under: u8) -> u8 {
    over.wrapping_mul(3) ^ (under >> 1)
}

/// The lookup tables of the pixel operations.
struct Tables {
    blend: BlendTable,
    map: ColourMap,
}

/// A pixel operation: the index of own, mapped or solid colour, and whether it is blended.
type Operation = (u32, bool);

fn choose_operation(rng: &mut Rng) -> Operation {
    if rng.chance(1, 2) { (0, false) } else { (rng.below(3), rng.chance(1, 2)) }
}

/// An image and the sprite that encodes it.
struct TestSprite<'a> {
    image: ProceduralImage,
    sprite: &'a Sprite,
    tables: &'a Tables,
}

impl TestSprite<'_> {
    /// Compares one draw with the reference, and returns the number of changed pixels.
    fn check_draw(
        &self,
        test_surface: &mut TestSurface,
        case: u32,
        view: Rect,
        pose: Pose,
        (colour, blended): Operation,
    ) -> u32 {
        let (frame, map): (Frame, &ColourMap) = (pose.frame(self.sprite), &self.tables.map);
        let frame = [frame, frame.recoloured(map), frame.silhouette(0)][colour as usize];
        let frame = if blended { frame.blended(&self.tables.blend) } else { frame };

        let texel = pose.reference(self.image);
        let mut expected = |point, under| match texel(point) {
            0 => under,
            own => {
                let over = [own, map.0[usize::from(own)], 0][colour as usize];
                if blended { blend(over, under) } else { over }
            }
        };
        let area: Rect = checked_area(frame.bounds(pose.position));
        let draw: &mut dyn FnMut(&mut Canvas) = &mut |canvas| canvas.draw(frame, pose.position);
        test_surface.check(case, view, draw, area, &mut expected)
    }
}

fn main() -> Result<(), Error> {
    const FORMS: [Form; 5] = [Form::Runs, Form::Compiled, Form::Mirrored, Form::Edged, Form::Edged];
    const POSE_COUNT: u32 = 8;
    let mut rng = Rng::new(2);
    let tables: &Tables = &Tables {
        blend: BlendTable::from_fn(blend)?,
        map: ColourMap(core::array::from_fn(|colour| (colour * 11 % 250) as u8)),
    };
    let (mut changed, mut collisions) = (0, 0);
    for size in TestSurface::SIZES {
        let mut test_surface = TestSurface::new(size)?;
        for first_case in (0..parse_case_count()).step_by(POSE_COUNT as usize) {
            let large = first_case % (64 * POSE_COUNT) == POSE_COUNT;
            let image = ProceduralImage::random(&mut rng, large);
            let sprite =
                image.sprite(if large { Form::Compiled } else { FORMS[rng.below(5) as usize] })?;
            let test_sprite: TestSprite = TestSprite { image, sprite: &sprite, tables };
            for case in first_case..first_case + POSE_COUNT {
                let view = test_surface.random_view(&mut rng);
                let pose = Pose::random(&mut rng, image, view);
                let operation: Operation = choose_operation(&mut rng);
                changed += test_sprite.check_draw(&mut test_surface, case, view, pose, operation);
            }
            if !large {
                collisions += u32::from(check_collision(&mut rng, image, &sprite));
            }
        }
    }
    changed += check_blending(&mut rng, tables)? + check_kernel_limits(&mut rng, tables)?;
    assert!(collisions > 0);
    println!("{changed} pixels drawn, {collisions} collisions");
    Ok(())
}

/// Checks blends of the sprite's own colours, from runs and from compiled code, and returns the
/// number of changed pixels.
fn check_blending(rng: &mut Rng, tables: &Tables) -> Result<u32, Error> {
    let (mut test_surface, mut changed): (TestSurface, u32) = (TestSurface::new((320, 60))?, 0);
    for case in 0..parse_case_count() / 8 {
        let image: ProceduralImage = ProceduralImage::random(rng, false);
        let mut sprite: Sprite = image.sprite(Form::Mirrored)?;
        let view: Rect = test_surface.random_view(rng);
        let pose: Pose = Pose { matrix: None, ..Pose::random(rng, image, view) };
        for is_compiled in [false, true] {
            if is_compiled {
                sprite.compile_blending()?;
            }
            let test_sprite: TestSprite = TestSprite { image, sprite: &sprite, tables };
            changed += test_sprite.check_draw(&mut test_surface, case, view, pose, (0, true));
        }
    }
    Ok(changed)
}

/// Checks the scales at which the scaling kernel changes method, with images that exceed the
/// kernels' tables. Returns the number of changed pixels.
fn check_kernel_limits(rng: &mut Rng, tables: &Tables) -> Result<u32, Error> {
    /// Texels per column, in 16.16.
    const STEPS: [i32; 9] =
        [0x1000, 0x7FFF, 0x8000, 0xAFFF, 0xB000, 0x1_0000, 0x2_8000, 0x7_FFF0, 0x8_0010];
    let mut changed: u32 = 0;
    for (surface_size, image_size) in
        [((400, 8), Point::new(900, 3)), ((12, 300), Point::new(5, 280))]
    {
        let mut test_surface: TestSurface = TestSurface::new(surface_size)?;
        let view: Rect = Rect::new(0, 0, surface_size.0, surface_size.1);
        let image: ProceduralImage = ProceduralImage {
            size: image_size,
            anchor: None,
            transparent_period: 131,
            margin: 0,
            corner_cuts: [0; 4],
        };
        let test_sprite: TestSprite =
            TestSprite { image, sprite: &image.sprite(Form::Runs)?, tables };
        for (case, step) in (0..).zip(STEPS) {
            let scale: Affine = Affine::scale(Fixed::ONE / Fixed::from_bits(step), fixed!(1.5));
            for (is_flipped, shear) in [(false, 0), (true, 0), (false, 300)] {
                let pose: Pose = Pose {
                    position: Point::new(view.width() / 2 + rng.range(-3..4), view.height() / 2),
                    flips: [is_flipped, false],
                    pivot: Some(Point::new(image_size.x / 2, image_size.y / 2)),
                    matrix: Some(Affine { b: Fixed::from_bits(shear), ..scale }),
                };
                let operation: Operation = choose_operation(rng);
                changed += test_sprite.check_draw(&mut test_surface, case, view, pose, operation);
            }
        }
    }
    Ok(changed)
}

/// Returns the area to compare. The host is fast enough to check every pixel, which also verifies
/// `bounds`.
fn checked_area(bounds: Rect) -> Rect {
    if cfg!(target_os = "none") { bounds } else { Rect::new(0, 0, 999, 999) }
}

/// Checks `touches` and `covers` for two nearby poses, and returns whether they collide.
fn check_collision(rng: &mut Rng, image: ProceduralImage, sprite: &Sprite) -> bool {
    let [pose, other_pose] = [(); 2].map(|()| {
        let position = Point::new(rng.range(-12..12), rng.range(-12..12));
        Pose { position, ..Pose::random(rng, image, Rect::default()) }
    });
    let (frame, other_frame) = (pose.frame(sprite), other_pose.frame(sprite));
    let (texel, other_texel) = (pose.reference(image), other_pose.reference(image));
    let point = Point::new(rng.range(-9..30), rng.range(-9..30));
    assert_eq!(frame.covers(pose.position, point), texel(point) != 0);

    let intersection = frame
        .bounds(pose.position)
        .intersection(other_frame.bounds(other_pose.position))
        .unwrap_or_default();
    if intersection.width().max(intersection.height()) > 120 {
        return false;
    }
    let collides = intersection.points().any(|point| texel(point) != 0 && other_texel(point) != 0);
    assert_eq!(frame.touches(pose.position, other_frame, other_pose.position), collides);
    collides
}
