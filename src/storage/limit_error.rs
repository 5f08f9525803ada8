//! Creates an [`Error::Limit`] whose text has the offending values.

use crate::Error;
use crate::base::Message;
use crate::sys::static_text;

/// Returns an [`Error::Limit`] with the [`Message`] of `template` and `values`.
///
/// In a COM, or once the storage for messages is full, each `?` remains in the text.
#[cold]
#[inline(never)]
pub fn create_limit_error(template: &'static str, values: &[i32]) -> Error {
    if cfg!(feature = "com") {
        return Error::Limit(template);
    }
    Error::Limit(static_text::store(&Message { template, values }).unwrap_or(template))
}
