//! Overflow checks that follow the build's `overflow-checks` setting.
//!
//! Stable Rust has no `cfg` for that setting, so each check is an integer operation that overflows
//! on demand. With the setting off, its result is unused and the compiler removes it.

/// Truncates a sum to 32 bits. With overflow checks on, panics if `sum` is out of range.
#[inline(always)]
#[cfg_attr(debug_assertions, track_caller)]
pub(super) const fn narrow_sum(sum: i64) -> i32 {
    let _ = i32::MAX + is_out_of_range(sum) as i32;
    sum as i32
}

/// Truncates a product to 32 bits. With overflow checks on, panics if `product` is out of range.
#[inline(always)]
#[cfg_attr(debug_assertions, track_caller)]
pub(super) const fn narrow_product(product: i64) -> i32 {
    check_product(is_out_of_range(product));
    product as i32
}

/// With overflow checks on, panics if `has_overflowed` is true.
#[inline(always)]
#[cfg_attr(debug_assertions, track_caller)]
pub(super) const fn check_product(has_overflowed: bool) {
    let _ = i32::MAX * (1 + has_overflowed as i32);
}

#[inline(always)]
const fn is_out_of_range(value: i64) -> bool {
    value != value as i32 as i64
}
