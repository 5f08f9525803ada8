//! [`Saved`](super::Saved) implementations for the types of `base` and `math`.

use super::scalars;
use crate::base::{Key, Output, Rgb};
use crate::math::{Angle, Fixed, Point, Rect, Rng, Vec2};
use crate::saved;

saved!(
    enum Output {
        Silent,
        Speaker,
        AdLib,
        Mono,
        Stereo,
    }
);

scalars! {
    Key as Key: [u8; 1], |&key| [key as u8], |[code]| Key::from_code(code);
    Fixed as Fixed: [i32; 1], |fixed| [fixed.to_bits()], |[bits]| Some(Fixed::from_bits(bits));
    Angle as Angle: [u16; 1], |angle| [angle.to_bits()], |[bits]| Some(Angle::from_bits(bits));
    Point as Point: [i32; 2], |point| [point.x, point.y], |[x, y]| Some(Point { x, y });
    Vec2 as Vec2: [i32; 2], |vector| [vector.x.to_bits(), vector.y.to_bits()], |[x, y]| {
        Some(Vec2 { x: Fixed::from_bits(x), y: Fixed::from_bits(y) })
    };
    Rect as Rect: [i32; 4], |rect| [rect.left, rect.top, rect.right, rect.bottom], |edges| {
        let [left, top, right, bottom] = edges;
        Some(Rect { left, top, right, bottom })
    };
    Rng as Rng: [u32; 4], |rng| rng.state, |state| (state != [0; 4]).then_some(Rng { state });
    Rgb as Rgb: [u8; 3], |colour| colour.levels(), |[red, green, blue]| {
        ((red | green | blue) < 64).then(|| Rgb::new(red, green, blue))
    };
}
