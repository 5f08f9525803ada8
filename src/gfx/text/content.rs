//! The values that can be drawn as text.

use core::fmt::{Arguments, Display, Write};

/// A value that can be drawn as text: a `&str`, a `format_args!`, an integer, a `char`, or a
/// reference to any `Display` type.
///
/// The length is unlimited. The value is formatted once, and once more for each visible line of
/// more than 256 characters.
pub trait Text {
    #[doc(hidden)]
    fn write_to(&self, out: &mut dyn Write);

    /// Returns the whole text, if it needs no formatting.
    #[doc(hidden)]
    #[inline(always)]
    fn as_plain(&self) -> Option<&str> {
        None
    }
}

impl Text for &str {
    fn write_to(&self, out: &mut dyn Write) {
        let _ = out.write_str(self);
    }

    #[inline(always)]
    fn as_plain(&self) -> Option<&str> {
        Some(self)
    }
}

impl Text for Arguments<'_> {
    /// Writes the formatted text to `out`, stopping at the first `Display` that fails.
    fn write_to(&self, out: &mut dyn Write) {
        let _ = out.write_fmt(*self);
    }
}

macro_rules! impl_text_via_display {
    ($($(<$generic:ident>)? for $type:ty),*) => {$(
        impl$(<$generic: Display>)? Text for $type {
            fn write_to(&self, out: &mut dyn Write) {
                format_args!("{self}").write_to(out);
            }
        }
    )*};
}

// `T` is `Sized`, so this does not overlap the separate implementation for `&str`.
impl_text_via_display!(<T> for &T, for &dyn Display, for char);
impl_text_via_display!(for u8, for u16, for u32, for u64, for usize, for i8, for i16, for i32, for i64, for isize);
