//! Signed 16.16 fixed-point numbers.

use core::ops::{Mul, Neg};

use super::operators::operators;
use super::overflow::{check_product, narrow_product, narrow_sum};
use super::root::square_root;
use super::wide::is_quotient_out_of_range;

/// Converts a constant to the nearest [`Fixed`](crate::math::Fixed) at compile time.
///
/// ```
/// use treize::{fixed, math::Fixed};
///
/// assert_eq!(fixed!(0.5), Fixed::HALF);
/// assert_eq!(fixed!(-3), Fixed::from_int(-3));
/// ```
///
/// A value out of range does not compile:
///
/// ```compile_fail,E0080
/// let out_of_range = treize::fixed!(32768.0);
/// ```
#[macro_export]
macro_rules! fixed {
    ($value:expr) => {
        const { $crate::math::Fixed::from_f64($value as f64) }
    };
}

/// A signed 16.16 fixed-point number, from −32768 to just under 32768 in steps of 1/65536.
///
/// Products round to the nearest step, and quotients towards zero; `/` and `%` panic on zero. The
/// right operand may be an `i32`.
///
/// A result that is out of range panics in a build with overflow checks, such as `cargo test`, as
/// an integer's does. Without them, as on DOS, a quotient saturates and any other result wraps. The
/// `wrapping_`, `checked_` and `saturating_` methods are the same in every build.
///
/// ```
/// use treize::fixed;
///
/// let mut speed = fixed!(1.5) * 3;
/// speed /= fixed!(2);
/// assert_eq!(speed.round(), 2);
/// assert_eq!(format!("{speed} or {speed:.3}"), "2.25 or 2.250");
/// ```
#[doc(alias("FixedPoint", "Q16"))]
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fixed(i32);

impl Fixed {
    /// The number of fractional bits.
    pub const FRACTION_BITS: u32 = 16;
    /// The value 0.
    pub const ZERO: Self = Self(0);
    /// The value 1.
    pub const ONE: Self = Self::from_int(1);
    /// The value 0.5.
    pub const HALF: Self = Self::ratio(1, 2);
    /// The minimum value, −32768.
    pub const MIN: Self = Self(i32::MIN);
    /// The maximum value, 32768 − 1/65536.
    pub const MAX: Self = Self(i32::MAX);
    /// The smallest positive value, 1/65536, which is the step between adjacent values.
    pub const EPSILON: Self = Self(1);

    /// Converts `integer`, which overflows outside −32,768 to 32,767.
    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    pub const fn from_int(integer: i32) -> Self {
        Self(narrow_product(to_wide_bits(integer)))
    }

    /// Creates the number `bits` / 65536 from its raw representation.
    #[doc(alias = "from_raw")]
    #[inline]
    pub const fn from_bits(bits: i32) -> Self {
        Self(bits)
    }

    /// Returns the raw representation: the number multiplied by 65536.
    #[doc(alias = "to_raw")]
    #[inline]
    pub const fn to_bits(self) -> i32 {
        self.0
    }

    /// Converts `value` to the nearest fixed-point number. Outside a constant, this links slow
    /// floating-point code: use [`fixed!`].
    ///
    /// # Panics
    ///
    /// If `value` is out of range or not a number.
    pub const fn from_f64(value: f64) -> Self {
        // `f64::round` is not in `core`.
        let bits = (value * Self::ONE.0 as f64 + 0.5f64.copysign(value)) as i64;
        assert!(
            !value.is_nan() && bits == bits as i32 as i64,
            "from_f64: value is not in -32768..32768"
        );
        Self(bits as i32)
    }

    /// Returns `numerator` / `denominator`, rounded towards zero and saturated.
    ///
    /// The division is several times slower if the magnitude of `denominator` exceeds 65,536.
    ///
    /// # Panics
    ///
    /// If `denominator` is zero.
    #[doc(alias("from_ratio", "from_fraction"))]
    pub const fn ratio(numerator: i32, denominator: i32) -> Self {
        let is_negative = (numerator < 0) != (denominator < 0);
        let (dividend, divisor) = (numerator.unsigned_abs(), denominator.unsigned_abs());
        let (mut quotient, mut remainder) = (dividend / divisor, dividend % divisor);
        if quotient > Self::MAX.floor() as u32 {
            return if is_negative { Self::MIN } else { Self::MAX };
        }
        if divisor <= 1 << Self::FRACTION_BITS {
            quotient =
                (quotient << Self::FRACTION_BITS) + (remainder << Self::FRACTION_BITS) / divisor;
        } else {
            // Long division, because a `const fn` cannot use the CPU's 64-by-32-bit divide
            // instruction.
            let mut bit = 0;
            while bit < Self::FRACTION_BITS {
                quotient <<= 1;
                remainder <<= 1;
                if remainder >= divisor {
                    quotient |= 1;
                    remainder -= divisor;
                }
                bit += 1;
            }
        }
        Self(if is_negative { -(quotient as i32) } else { quotient as i32 })
    }

    /// Returns the greatest integer that is less than or equal to `self`.
    #[inline]
    pub const fn floor(self) -> i32 {
        self.0 >> Self::FRACTION_BITS
    }

    /// Returns the least integer that is greater than or equal to `self`.
    #[inline]
    pub const fn ceil(self) -> i32 {
        self.floor() + (self.fract().0 != 0) as i32
    }

    /// Returns the nearest integer. Halves round up, so that constant motion stays uniform across
    /// zero.
    #[inline]
    pub const fn round(self) -> i32 {
        self.floor() + (self.fract().0 >= Self::HALF.0) as i32
    }

    /// Returns the fractional part, `self` minus [`floor`](Self::floor), which is never negative.
    #[inline]
    pub const fn fract(self) -> Self {
        Self(self.0 & (Self::ONE.0 - 1))
    }

    /// Returns the absolute value, which overflows for [`MIN`](Self::MIN).
    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    pub const fn abs(self) -> Self {
        narrow_sum((self.0 as i64).abs());
        Self(self.0.wrapping_abs())
    }

    /// Returns −1, 0 or 1, according to the sign of `self`.
    #[inline]
    pub const fn signum(self) -> Self {
        Self::from_int(self.0.signum())
    }

    /// Returns the reciprocal, 1 / `self`, saturated.
    ///
    /// # Panics
    ///
    /// If `self` is zero.
    #[inline]
    pub fn recip(self) -> Self {
        Self::ONE.saturating_div(self)
    }

    /// Interpolates linearly from `self` at a `progress` of 0 to `end` at 1, and extrapolates
    /// beyond. `end - self` may be out of range.
    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn lerp(self, end: Self, progress: Self) -> Self {
        self.add_bits(nearest_bits(end.wide_mul(progress).wrapping_sub(self.wide_mul(progress))))
    }

    /// Returns the square root, rounded to the nearest step.
    ///
    /// # Panics
    ///
    /// If `self` is negative.
    pub fn sqrt(self) -> Self {
        assert!(self >= Self::ZERO, "Fixed::sqrt: self is less than 0");
        Self(square_root(self.to_wide() as u64))
    }

    /// Returns the exact product of `self` and `other`, in 32.32 format.
    #[inline]
    pub(super) fn wide_mul(self, other: Self) -> i64 {
        i64::from(self.0) * i64::from(other.0)
    }

    /// Converts the number to 32.32 format.
    #[inline]
    pub(super) fn to_wide(self) -> i64 {
        i64::from(self.0) << Self::FRACTION_BITS
    }

    /// Adds `bits` 65536ths. Only the sum has to be in range.
    #[inline(always)]
    #[cfg_attr(debug_assertions, track_caller)]
    pub(super) fn add_bits(self, bits: i64) -> Self {
        Self(narrow_sum(i64::from(self.0) + bits))
    }

    /// Rounds a 32.32 product to the nearest step, with an overflow check.
    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    pub(super) fn from_wide(wide: i64) -> Self {
        Self(narrow_product(nearest_bits(wide)))
    }

    /// Rounds the 32.32 number `wide` to the nearest step, or returns `None` on overflow.
    #[inline]
    pub(crate) fn checked_from_wide(wide: i64) -> Option<Self> {
        nearest_bits(wide).try_into().ok().map(Self)
    }
}

/// Converts `integer` to 16 fractional bits, without overflow.
#[inline(always)]
const fn to_wide_bits(integer: i32) -> i64 {
    (integer as i64) << Fixed::FRACTION_BITS
}

/// Rounds a 32.32 number to 16 fractional bits.
#[inline(always)]
pub(crate) fn nearest_bits(wide: i64) -> i64 {
    wide.wrapping_add(Fixed::HALF.0.into()) >> Fixed::FRACTION_BITS
}

macro_rules! from_small_integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Fixed {
            #[inline]
            fn from(integer: $integer) -> Self {
                Self::from_int(integer.into())
            }
        }
    )*};
}

from_small_integers!(i8, u8, i16);

operators!(Fixed {
    +(left, right: Fixed) => Self(left.0 + right.0);
    -(left, right: Fixed) => Self(left.0 - right.0);
    *(left, right: Fixed) => Self::from_wide(left.wide_mul(right));
    /(left, right: Fixed) => {
        check_product(right.0 != 0 && is_quotient_out_of_range(left.to_wide(), right.0));
        left.saturating_div(right)
    };
    %(left, right: Fixed) => Self(left.0.wrapping_rem(right.0));
    +(left, right: i32) => left.add_bits(to_wide_bits(right));
    -(left, right: i32) => left.add_bits(-to_wide_bits(right));
    *(left, right: i32) => Self(left.0 * right);
    /(left, right: i32) => {
        check_product(left == Self::MIN && right == -1);
        Self(left.0.saturating_div(right))
    };
    %(left, right: i32) => Self::from_int(left.0 / Self::ONE.0 % right) + left % Self::ONE;
});

impl Mul<Fixed> for i32 {
    type Output = Fixed;

    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    fn mul(self, factor: Fixed) -> Fixed {
        factor * self
    }
}

impl Neg for Fixed {
    type Output = Self;

    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}
