//! Exact distance comparisons that cannot overflow.

use super::{Fixed, Point, Vec2};

impl Point {
    /// Returns the exact square of the distance to `other`: a key for sorting by distance.
    #[inline]
    pub fn distance_squared(self, other: impl Into<Self>) -> u128 {
        let other: Self = other.into();
        let square = |difference: u32| u128::from(u64::from(difference) * u64::from(difference));
        square(self.x.abs_diff(other.x)) + square(self.y.abs_diff(other.y))
    }

    /// Returns whether `other` is at most `distance` pixels away, in a straight line.
    ///
    /// ```
    /// use treize::math::Point;
    ///
    /// assert!(Point::ZERO.is_within_distance((3, 4), 5));
    /// assert!(!Point::ZERO.is_within_distance((65_536, 0), 5));
    /// ```
    #[inline]
    pub fn is_within_distance(self, other: impl Into<Self>, distance: i32) -> bool {
        distance >= 0 && self.distance_squared(other) <= Self::ZERO.distance_squared((distance, 0))
    }
}

impl Vec2 {
    /// Returns the exact square of the distance to `other`, with 32 fractional bits: a key for
    /// sorting by distance.
    #[inline]
    pub fn distance_squared_bits(self, other: Self) -> u128 {
        self.to_bits().distance_squared(other.to_bits())
    }

    /// Returns whether `other` is at most `distance` away, in a straight line.
    ///
    /// ```
    /// use treize::prelude::*;
    ///
    /// let enemy = Vec2::new(fixed!(200), fixed!(0));
    /// assert!(!Vec2::ZERO.is_within_distance(enemy, fixed!(16)));
    /// assert!(Vec2::ZERO.is_within_distance(enemy, fixed!(200)));
    /// ```
    #[inline]
    pub fn is_within_distance(self, other: Self, distance: Fixed) -> bool {
        self.to_bits().is_within_distance(other.to_bits(), distance.to_bits())
    }

    #[inline]
    fn to_bits(self) -> Point {
        Point::new(self.x.to_bits(), self.y.to_bits())
    }
}
