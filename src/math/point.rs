//! Integer pixel coordinates.

use core::ops::Neg;

use super::operators::operators;

/// A position or a displacement in integer pixels, with y pointing down.
///
/// A function that takes a point also accepts an `(x, y)` tuple. Point arithmetic wraps on
/// overflow.
#[doc(alias("IVec2", "Position"))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Point {
    /// The horizontal coordinate, which increases to the right.
    pub x: i32,
    /// The vertical coordinate, which increases downwards.
    pub y: i32,
}

impl Point {
    /// The origin.
    pub const ZERO: Self = Self::new(0, 0);

    /// Creates the point (`x`, `y`).
    #[inline]
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }
}

impl From<(i32, i32)> for Point {
    #[inline]
    fn from((x, y): (i32, i32)) -> Self {
        Self::new(x, y)
    }
}

operators!(Point {
    +(left, right: Point) => Self::new(left.x.wrapping_add(right.x), left.y.wrapping_add(right.y));
    -(left, right: Point) => Self::new(left.x.wrapping_sub(right.x), left.y.wrapping_sub(right.y));
    *(left, right: i32) => Self::new(left.x.wrapping_mul(right), left.y.wrapping_mul(right));
});

impl Neg for Point {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}
