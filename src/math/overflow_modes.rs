//! The wrapping, checked and saturating forms of [`Fixed`] and [`Vec2`] arithmetic.
//!
//! None of them depends on the build's overflow checks.

use super::fixed::nearest_bits;
use super::wide::{divide, is_quotient_out_of_range, saturate};
use super::{Fixed, Vec2};

impl Fixed {
    /// Converts `integer`, wrapping modulo 65,536.
    #[inline(always)]
    pub const fn wrapping_from_int(integer: i32) -> Self {
        Self::from_bits(integer << Self::FRACTION_BITS)
    }

    /// Converts `integer`, or returns `None` if it is out of range.
    #[inline]
    pub fn checked_from_int(integer: i32) -> Option<Self> {
        integer.checked_mul(Self::ONE.to_bits()).map(Self::from_bits)
    }

    /// Converts `integer`, saturating at [`MIN`](Self::MIN) and [`MAX`](Self::MAX).
    #[inline]
    pub const fn saturating_from_int(integer: i32) -> Self {
        Self::from_bits(integer.saturating_mul(Self::ONE.to_bits()))
    }

    /// Computes `self + other`, wrapping modulo 65,536.
    #[inline(always)]
    pub const fn wrapping_add(self, other: Self) -> Self {
        Self::from_bits(self.to_bits().wrapping_add(other.to_bits()))
    }

    /// Computes `self - other`, wrapping modulo 65,536.
    #[inline(always)]
    pub const fn wrapping_sub(self, other: Self) -> Self {
        Self::from_bits(self.to_bits().wrapping_sub(other.to_bits()))
    }

    /// Computes `-self`, wrapping [`MIN`](Self::MIN) to itself.
    #[inline(always)]
    pub const fn wrapping_neg(self) -> Self {
        Self::ZERO.wrapping_sub(self)
    }

    /// Computes `self * other`, wrapping modulo 65,536.
    #[inline(always)]
    pub fn wrapping_mul(self, other: Self) -> Self {
        Self::from_bits(nearest_bits(self.wide_mul(other)) as i32)
    }

    /// Computes `self * factor`, wrapping modulo 65,536, as a phase from a tick count needs.
    #[inline(always)]
    pub const fn wrapping_mul_int(self, factor: i32) -> Self {
        Self::from_bits(self.to_bits().wrapping_mul(factor))
    }

    /// Computes `self + other`, or returns `None` on overflow.
    #[inline]
    pub fn checked_add(self, other: Self) -> Option<Self> {
        self.to_bits().checked_add(other.to_bits()).map(Self::from_bits)
    }

    /// Computes `self - other`, or returns `None` on overflow.
    #[inline]
    pub fn checked_sub(self, other: Self) -> Option<Self> {
        self.to_bits().checked_sub(other.to_bits()).map(Self::from_bits)
    }

    /// Computes `self * other`, or returns `None` on overflow.
    #[inline]
    pub fn checked_mul(self, other: Self) -> Option<Self> {
        Self::checked_from_wide(self.wide_mul(other))
    }

    /// Computes `self / divisor`, or returns `None` on overflow or if `divisor` is zero.
    #[inline]
    pub fn checked_div(self, divisor: Self) -> Option<Self> {
        (!is_quotient_out_of_range(self.to_wide(), divisor.to_bits()))
            .then(|| self.saturating_div(divisor))
    }

    /// Computes `self + other`, saturating at [`MIN`](Self::MIN) and [`MAX`](Self::MAX).
    #[inline]
    pub const fn saturating_add(self, other: Self) -> Self {
        Self::from_bits(self.to_bits().saturating_add(other.to_bits()))
    }

    /// Computes `self - other`, saturating at [`MIN`](Self::MIN) and [`MAX`](Self::MAX).
    #[inline]
    pub const fn saturating_sub(self, other: Self) -> Self {
        Self::from_bits(self.to_bits().saturating_sub(other.to_bits()))
    }

    /// Computes `self * other`, saturating at [`MIN`](Self::MIN) and [`MAX`](Self::MAX).
    #[inline]
    pub fn saturating_mul(self, other: Self) -> Self {
        Self::from_bits(saturate(nearest_bits(self.wide_mul(other))))
    }

    /// Computes `self / divisor`, saturating at [`MIN`](Self::MIN) and [`MAX`](Self::MAX).
    ///
    /// # Panics
    ///
    /// If `divisor` is zero.
    #[inline]
    pub fn saturating_div(self, divisor: Self) -> Self {
        Self::from_bits(divide(self.to_wide(), divisor.to_bits()))
    }
}

impl Vec2 {
    /// Computes `self + other`, wrapping each coordinate modulo 65,536.
    #[inline(always)]
    pub const fn wrapping_add(self, other: Self) -> Self {
        Self::new(self.x.wrapping_add(other.x), self.y.wrapping_add(other.y))
    }

    /// Computes `self - other`, wrapping each coordinate modulo 65,536.
    #[inline(always)]
    pub const fn wrapping_sub(self, other: Self) -> Self {
        Self::new(self.x.wrapping_sub(other.x), self.y.wrapping_sub(other.y))
    }

    /// Computes `self + other`, or returns `None` if a coordinate overflows.
    #[inline]
    pub fn checked_add(self, other: Self) -> Option<Self> {
        Some(Self::new(self.x.checked_add(other.x)?, self.y.checked_add(other.y)?))
    }

    /// Computes `self - other`, or returns `None` if a coordinate overflows.
    #[inline]
    pub fn checked_sub(self, other: Self) -> Option<Self> {
        Some(Self::new(self.x.checked_sub(other.x)?, self.y.checked_sub(other.y)?))
    }

    /// Computes `self + other`, saturating each coordinate.
    #[inline]
    pub const fn saturating_add(self, other: Self) -> Self {
        Self::new(self.x.saturating_add(other.x), self.y.saturating_add(other.y))
    }

    /// Computes `self - other`, saturating each coordinate.
    #[inline]
    pub const fn saturating_sub(self, other: Self) -> Self {
        Self::new(self.x.saturating_sub(other.x), self.y.saturating_sub(other.y))
    }
}
