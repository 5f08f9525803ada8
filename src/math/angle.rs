//! Binary angles, in 65536ths of a full turn.

use core::ops::Neg;

use super::Fixed;
use super::operators::operators;

/// A direction or a rotation, in 65536ths of a full turn, so that arithmetic wraps at 360 degrees.
///
/// Zero points right, and positive angles turn clockwise on the screen.
///
/// ```
/// use treize::math::{Angle, Fixed};
///
/// let down = Angle::from_degrees(450);
/// assert_eq!(down, Angle::QUARTER);
/// assert_eq!(down.sin(), Fixed::ONE);
/// assert_eq!(down * 3, -down);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Angle(u16);

impl Angle {
    /// 0 degrees: to the right.
    pub const ZERO: Self = Self(0);
    /// 90 degrees: down.
    pub const QUARTER: Self = Self::from_degrees(90);
    /// 180 degrees: to the left.
    pub const HALF: Self = Self::from_degrees(180);

    /// Converts `degrees` to the nearest angle.
    #[inline]
    pub const fn from_degrees(degrees: i32) -> Self {
        Self((((degrees.rem_euclid(360) << u16::BITS) + 180) / 360) as u16)
    }

    /// Converts a number of full `turns` to an angle: 0.25 is [`QUARTER`](Self::QUARTER).
    #[inline]
    pub const fn from_turns(turns: Fixed) -> Self {
        Self(turns.to_bits() as u16)
    }

    /// Creates the angle of `bits` 65536ths of a turn.
    #[inline]
    pub const fn from_bits(bits: u16) -> Self {
        Self(bits)
    }

    /// Returns the angle in 65536ths of a turn.
    #[inline]
    pub const fn to_bits(self) -> u16 {
        self.0
    }

    /// Returns the shortest signed rotation to `target`, in turns: from −0.5 to just under 0.5, and
    /// positive if clockwise.
    #[doc(alias("angle_to", "difference"))]
    #[inline]
    pub fn turns_to(self, target: Self) -> Fixed {
        Fixed::from_bits((target - self).0.cast_signed().into())
    }

    /// Interpolates along the shorter arc, from `self` at a `progress` of 0 to `end` at 1.
    #[inline]
    pub fn lerp(self, end: Self, progress: Fixed) -> Self {
        self + Self::from_turns(self.turns_to(end) * progress)
    }
}

operators!(Angle {
    +(left, right: Angle) => Self(left.0.wrapping_add(right.0));
    -(left, right: Angle) => Self(left.0.wrapping_sub(right.0));
    *(left, right: i32) => Self(left.0.wrapping_mul(right as u16));
});

impl Neg for Angle {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}
