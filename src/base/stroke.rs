//! The keystrokes that text input reports.

use super::Key;

/// A keystroke from text input: a character or an editing key. A held key repeats.
#[doc(alias = "Keystroke")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stroke {
    /// A character, after the keyboard layout, the modifier keys and any dead key are applied.
    Char(char),
    /// Enter, Escape, Tab, Backspace, Delete, Home, End, Page Up, Page Down or an arrow.
    Key(Key),
}

impl Stroke {
    /// The keys that text input reports as [`Stroke::Key`].
    #[cfg(any(feature = "harness", target_os = "none"))]
    pub(crate) const KEYS: [Key; 13] = {
        use Key::*;
        [Enter, Escape, Tab, Backspace, Delete, Home, End, PageUp, PageDown, Left, Right, Up, Down]
    };

    /// Converts a `character` from DOS to a keystroke. Returns `None` for an unsupported control
    /// character.
    pub(crate) fn from_char(character: char) -> Option<Self> {
        Some(match character {
            '\r' | '\n' => Self::Key(Key::Enter),
            '\x1B' => Self::Key(Key::Escape),
            '\t' => Self::Key(Key::Tab),
            '\x08' => Self::Key(Key::Backspace),
            '\0'..' ' | '\x7F' => return None,
            _ => Self::Char(character),
        })
    }
}
