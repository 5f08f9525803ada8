//! Division and narrowing of 64-bit integers, without the compiler's slow 64-bit division.

/// Returns `dividend / divisor`, rounded towards zero and saturated. Panics if `divisor` is zero.
pub(crate) fn divide(dividend: i64, divisor: i32) -> i32 {
    assert!(divisor != 0, "attempt to divide by zero");
    let magnitude = crate::math::kernel::divide(dividend.unsigned_abs(), divisor.unsigned_abs());
    let magnitude = magnitude.unwrap_or(u32::MAX);
    if (dividend < 0) == (divisor < 0) {
        0_i32.saturating_add_unsigned(magnitude)
    } else {
        0_i32.saturating_sub_unsigned(magnitude)
    }
}

/// Returns whether `divisor` is zero or `dividend / divisor` does not fit an `i32`.
#[inline(always)]
pub(super) fn is_quotient_out_of_range(dividend: i64, divisor: i32) -> bool {
    let magnitude_limit: u64 = (1 << 31) + u64::from((dividend < 0) != (divisor < 0));
    dividend.unsigned_abs() >= magnitude_limit * u64::from(divisor.unsigned_abs())
}

/// Returns `value` modulo `period`, in `0..period`. Panics if `period` is zero.
#[inline(never)]
pub(crate) fn modulo(value: i64, period: u32) -> u32 {
    let magnitude: u64 = value.unsigned_abs();
    let (high, low) = ((magnitude >> 32) as u32 % period, magnitude as u32);
    let quotient = crate::math::kernel::divide(u64::from(high) << 32 | u64::from(low), period);
    let remainder: u32 = low.wrapping_sub(quotient.unwrap_or(0).wrapping_mul(period));
    if value < 0 && remainder != 0 { period - remainder } else { remainder }
}

/// Returns the `i32` nearest to `value`.
#[inline(never)]
pub(crate) fn saturate(value: i64) -> i32 {
    i32::try_from(value).unwrap_or(if value < 0 { i32::MIN } else { i32::MAX })
}
