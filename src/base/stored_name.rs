//! The names by which a save identifies fields, variants and actions.

use core::fmt::{self, Formatter};

use super::SaveError;
use crate::base::hash::hash_bytes;

/// The name under which a save stores an item, with the hash that a load compares.
#[doc(hidden)]
pub struct StoredName {
    pub(crate) text: &'static str,
    pub(crate) hash: u32,
    /// The formatter, referenced only here so that a game with no saves does not link it.
    pub(super) format_error: fn(&SaveError, &mut Formatter) -> fmt::Result,
}

impl StoredName {
    /// Creates the stored name `text` and computes its hash.
    ///
    /// # Panics
    ///
    /// If `text` is longer than 255 bytes.
    pub const fn new(text: &'static str) -> Self {
        assert!(text.len() <= u8::MAX as usize, "a stored name is longer than 255 bytes");
        Self {
            text,
            hash: hash_bytes(text.as_bytes()),
            format_error: super::save_error::format_error,
        }
    }

    /// Panics, which fails a game's compilation, if two of `names` have the same hash.
    pub const fn assert_distinct(names: &[&Self]) {
        let mut unchecked = names;
        while let [first, rest @ ..] = unchecked {
            let mut index = 0;
            while index < rest.len() {
                assert!(
                    first.hash != rest[index].hash,
                    "two fields or variants have the same stored name or hash; rename one with `as`"
                );
                index += 1;
            }
            unchecked = rest;
        }
    }
}
