//! The error for an insertion into a full collection.

use core::{error, fmt};

/// The error for an insertion into a full collection, with the item that did not fit. The
/// collection is unchanged.
///
/// ```
/// use treize::game::{FixedVec, Full};
///
/// let mut inventory = FixedVec::<&str, 1>::new();
/// assert_eq!(inventory.push("sword"), Ok(()));
/// assert_eq!(inventory.push("lamp"), Err(Full("lamp")));
/// ```
#[doc(alias = "CapacityError")]
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Full<T = ()>(pub T);

// Omitting the item lets `unwrap` work for any type, and avoids linking the item's formatter.
impl<T> fmt::Debug for Full<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Full(..)")
    }
}

impl<T> fmt::Display for Full<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("the collection is full")
    }
}

impl<T> error::Error for Full<T> {}
