//! The integer square root. `u64::isqrt` would link a table and a 64-bit division.

use crate::math::kernel::divide;

/// Returns the integer nearest to the square root of `radicand`, saturated. `radicand` is at most
/// 2⁶³.
pub(super) fn square_root(radicand: u64) -> i32 {
    // Newton's method decreases monotonically from any estimate not below the root's floor.
    let mut root = u32::MAX >> ((radicand | 1).leading_zeros() / 2);
    while let Some(quotient) = divide(radicand, root)
        && quotient < root
    {
        root = quotient + (root - quotient) / 2;
    }
    let rounds_up = radicand > u64::from(root) * u64::from(root + 1);
    i32::try_from(root + u32::from(rounds_up)).unwrap_or(i32::MAX)
}
