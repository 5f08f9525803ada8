//! 2D fixed-point vectors, for sub-pixel positions.

use core::ops::Neg;

use super::operators::operators;
use super::root::square_root;
use super::{Affine, Angle, Fixed, Point};

/// A position or a displacement in fixed point, with y pointing down.
///
/// The arithmetic rounds and overflows as [`Fixed`] does.
///
/// ```
/// use treize::fixed;
/// use treize::math::{Angle, Point, Vec2};
///
/// let mut ship = Vec2::from(Point::new(30, 20));
/// ship += Vec2::from_angle(Angle::QUARTER) * 20;
/// assert_eq!(ship.round(), Point::new(30, 40));
/// assert_eq!(ship.length(), fixed!(50));
/// ```
#[doc(alias = "Vector2")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Vec2 {
    /// The horizontal component, which increases to the right.
    pub x: Fixed,
    /// The vertical component, which increases downwards.
    pub y: Fixed,
}

impl Vec2 {
    /// The zero vector.
    pub const ZERO: Self = Self::new(Fixed::ZERO, Fixed::ZERO);

    /// Creates the vector (`x`, `y`).
    #[inline]
    pub const fn new(x: Fixed, y: Fixed) -> Self {
        Self { x, y }
    }

    /// Returns the unit vector in the direction `angle`.
    #[inline]
    pub fn from_angle(angle: Angle) -> Self {
        Self::new(angle.cos(), angle.sin())
    }

    /// Returns the vector's direction, or zero for the zero vector.
    #[inline]
    pub fn angle(self) -> Angle {
        Angle::atan2(self.y, self.x)
    }

    /// Returns the dot product, which two lengths of 182 can overflow. To compare distances, use
    /// [`is_within_distance`](Self::is_within_distance).
    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn dot(self, other: Self) -> Fixed {
        Fixed::from_wide(self.wide_dot(other))
    }

    /// Returns the cross product, which is positive if `other` lies clockwise. It overflows as
    /// [`dot`](Self::dot) does.
    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn cross(self, other: Self) -> Fixed {
        Fixed::from_wide(self.wide_cross(other))
    }

    /// Returns the vector's length, rounded to the nearest step and saturated at [`Fixed::MAX`].
    #[doc(alias = "magnitude")]
    pub fn length(self) -> Fixed {
        Fixed::from_bits(square_root(self.wide_dot(self).cast_unsigned()))
    }

    /// Returns the unit vector in the same direction, or the zero vector if `self` is zero.
    #[doc(alias("normalized", "normalize"))]
    pub fn normalised(self) -> Self {
        let magnitude_bits = self.x.to_bits().unsigned_abs() | self.y.to_bits().unsigned_abs();
        // Scaled to 30 bits, the length does not saturate and its rounding error is negligible.
        let scaled = match magnitude_bits.leading_zeros() {
            u32::BITS => return self,
            0 | 1 => self / 4,
            leading_zeros => self * (1 << (leading_zeros - 2)),
        };
        scaled / scaled.length()
    }

    /// Returns the vector rotated clockwise by `angle` about the origin.
    pub fn rotated(self, angle: Angle) -> Self {
        Affine::rotation(angle).apply(self)
    }

    /// Interpolates linearly from `self` at a `progress` of 0 to `end` at 1, and extrapolates
    /// beyond.
    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn lerp(self, end: Self, progress: Fixed) -> Self {
        Self::new(self.x.lerp(end.x, progress), self.y.lerp(end.y, progress))
    }

    /// Returns the pixel that contains this position, by rounding each component down.
    #[inline]
    pub const fn floor(self) -> Point {
        Point::new(self.x.floor(), self.y.floor())
    }

    /// Returns the nearest integer point. Halves round right and down.
    #[inline]
    pub const fn round(self) -> Point {
        Point::new(self.x.round(), self.y.round())
    }

    /// Returns the dot product in 32.32 format, which wraps only if all four components are
    /// [`Fixed::MIN`].
    #[inline]
    pub(crate) fn wide_dot(self, other: Self) -> i64 {
        self.x.wide_mul(other.x).wrapping_add(self.y.wide_mul(other.y))
    }

    /// Returns the cross product in 32.32 format, which cannot overflow.
    #[inline]
    pub(crate) fn wide_cross(self, other: Self) -> i64 {
        self.x.wide_mul(other.y).wrapping_sub(self.y.wide_mul(other.x))
    }
}

/// Converts each coordinate with [`Fixed::from_int`].
impl From<Point> for Vec2 {
    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    fn from(Point { x, y }: Point) -> Self {
        Self::new(Fixed::from_int(x), Fixed::from_int(y))
    }
}

operators!(Vec2 {
    +(left, right: Vec2) => Self::new(left.x + right.x, left.y + right.y);
    -(left, right: Vec2) => Self::new(left.x - right.x, left.y - right.y);
    *(left, right: Fixed) => Self::new(left.x * right, left.y * right);
    /(left, right: Fixed) => Self::new(left.x / right, left.y / right);
    *(left, right: i32) => Self::new(left.x * right, left.y * right);
    /(left, right: i32) => Self::new(left.x / right, left.y / right);
});

impl Neg for Vec2 {
    type Output = Self;

    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}
