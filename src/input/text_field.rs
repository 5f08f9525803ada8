//! A single-line text editor.

use crate::base::{FixedString, Key, Stroke};

/// An editable line of up to `N` bytes of UTF-8, with a cursor.
///
/// ```
/// use treize::game::{Key, Stroke, TextField};
///
/// let mut name = TextField::<12>::new("Zo");
/// [Stroke::Char('é'), Stroke::Key(Key::Left)].into_iter().for_each(|stroke| name.edit(stroke));
/// assert_eq!((name.text(), name.before_cursor()), ("Zoé", "Zo"));
/// ```
#[doc(alias("LineEdit", "TextBox"))]
#[derive(Clone, Copy, Default)]
pub struct TextField<const N: usize> {
    text: FixedString<N>,
    cursor: usize,
}

impl<const N: usize> TextField<N> {
    /// Creates a field with `text`, truncated to `N` bytes, and the cursor at the end.
    pub fn new(text: &str) -> Self {
        let text = text.get(..text.floor_char_boundary(N)).unwrap_or_default();
        let text = FixedString::try_from(text).unwrap_or_default();
        Self { text, cursor: text.len() }
    }

    /// Returns the field's text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Returns the text before the cursor. The width of that text is the cursor's x offset.
    pub fn before_cursor(&self) -> &str {
        self.split_at_cursor().0
    }

    /// Applies `stroke`: inserts a character if it fits, or handles Backspace, Delete, Left, Right,
    /// Home or End.
    pub fn edit(&mut self, stroke: Stroke) {
        let (before, after) = self.split_at_cursor();
        let previous = self.cursor - before.chars().next_back().map_or(0, char::len_utf8);
        let next = self.cursor + after.chars().next().map_or(0, char::len_utf8);
        match stroke {
            Stroke::Char(character) => {
                self.replace_range(self.cursor, self.cursor, character.encode_utf8(&mut [0; 4]))
            }
            Stroke::Key(Key::Backspace) => self.replace_range(previous, self.cursor, ""),
            Stroke::Key(Key::Delete) => self.replace_range(self.cursor, next, ""),
            Stroke::Key(Key::Left) => self.cursor = previous,
            Stroke::Key(Key::Right) => self.cursor = next,
            Stroke::Key(Key::Home) => self.cursor = 0,
            Stroke::Key(Key::End) => self.cursor = self.text.len(),
            Stroke::Key(_) => {}
        }
    }

    fn split_at_cursor(&self) -> (&str, &str) {
        self.text.split_at_checked(self.cursor).unwrap_or_default()
    }

    /// Replaces the bytes `start..end` with `replacement`, unless the result exceeds the capacity.
    fn replace_range(&mut self, start: usize, end: usize, replacement: &str) {
        let mut text = FixedString::new();
        let parts = [self.text.get(..start), Some(replacement), self.text.get(end..)];
        if parts.into_iter().flatten().all(|part| text.push_str(part).is_ok()) {
            *self = Self { text, cursor: start + replacement.len() };
        }
    }
}
