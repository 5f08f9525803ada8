//! Append-only storage that gives formatted text the `'static` lifetime.

use core::fmt::{self, Write};

use super::global::Global;
use crate::base::Message;

/// The storage size in bytes, enough for a few errors. A game usually exits on its first error.
const CAPACITY: usize = 256;

static BYTES: [Global<u8>; CAPACITY] = [const { Global::new(0) }; _];
static USED_LENGTH: Global<usize> = Global::new(0);

/// Writes ASCII text to the free part of the storage.
struct Appender {
    end_index: usize,
}

impl Write for Appender {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.bytes().try_for_each(|byte| self.write_char(byte.into()))
    }

    #[inline(never)]
    fn write_char(&mut self, character: char) -> fmt::Result {
        let cell = BYTES.get(self.end_index).filter(|_| character.is_ascii()).ok_or(fmt::Error)?;
        cell.set(character as u8);
        self.end_index += 1;
        Ok(())
    }
}

/// Returns the formatted `text`, or `None` if it is not ASCII or the storage has no space for it.
pub fn store(text: &Message) -> Option<&'static str> {
    let start_index = USED_LENGTH.get();
    let mut appender = Appender { end_index: start_index };
    write!(appender, "{text}").ok()?;
    USED_LENGTH.set(appender.end_index);
    let cells = BYTES.get(start_index..appender.end_index)?;
    // SAFETY: a `Global<u8>` has the layout of a byte. These hold ASCII, and are never written again.
    Some(unsafe {
        str::from_utf8_unchecked(core::slice::from_raw_parts(cells.as_ptr().cast(), cells.len()))
    })
}
