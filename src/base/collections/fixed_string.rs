//! A string with a fixed capacity.

use core::fmt;
use core::ops::Deref;

use super::Full;

/// A string of up to `N` bytes, stored inline, that dereferences to `str`.
///
/// Each dereference validates the UTF-8; [`as_bytes`](Self::as_bytes) and [`len`](Self::len) do
/// not. When `write!` exceeds the capacity, it keeps the complete characters that fit and returns
/// an error.
///
/// ```
/// use core::fmt::Write;
/// use treize::game::FixedString;
///
/// let mut label = FixedString::<10>::new();
/// write!(label, "Score {:04}", 250)?;
/// assert_eq!(label, "Score 0250");
/// assert!(label.push('!').is_err());
/// # Ok::<(), core::fmt::Error>(())
/// ```
#[doc(alias = "ArrayString")]
#[derive(Clone, Copy)]
pub struct FixedString<const N: usize> {
    bytes: [u8; N],
    len: usize,
}

impl<const N: usize> FixedString<N> {
    /// Creates an empty string.
    pub const fn new() -> Self {
        Self { bytes: [0; N], len: 0 }
    }

    /// Returns the maximum length in bytes, `N`.
    pub const fn capacity(&self) -> usize {
        N
    }

    /// Returns the string's length in bytes.
    pub const fn len(&self) -> usize {
        self.len
    }

    /// Returns whether the string is empty.
    pub const fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Appends `character`, or returns it in [`Full`] if it does not fit.
    pub fn push(&mut self, character: char) -> Result<(), Full<char>> {
        self.push_str(character.encode_utf8(&mut [0; 4])).map_err(|_| Full(character))
    }

    /// Appends `text`, or returns [`Full`] and appends nothing if `text` does not fit.
    pub fn push_str(&mut self, text: &str) -> Result<(), Full> {
        let destination = self.bytes[self.len..].get_mut(..text.len()).ok_or(Full(()))?;
        destination.copy_from_slice(text.as_bytes());
        self.len += text.len();
        Ok(())
    }

    /// Removes all the text.
    pub const fn clear(&mut self) {
        self.len = 0;
    }

    /// Returns the string's UTF-8 bytes.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.len]
    }

    /// Returns the string as a `str`.
    pub fn as_str(&self) -> &str {
        // The bytes are always valid, and `expect` would link in the error's formatting.
        str::from_utf8(self.as_bytes()).unwrap_or_default()
    }

    /// Removes and returns the last character, or returns `None` if the string is empty.
    pub fn pop(&mut self) -> Option<char> {
        let (start, character) = self.char_indices().next_back()?;
        self.len = start;
        Some(character)
    }
}

impl<const N: usize> Default for FixedString<N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<const N: usize> TryFrom<&str> for FixedString<N> {
    type Error = Full;

    fn try_from(text: &str) -> Result<Self, Full> {
        let mut string = Self::new();
        string.push_str(text)?;
        Ok(string)
    }
}

impl<const N: usize> Deref for FixedString<N> {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl<const N: usize> AsRef<str> for FixedString<N> {
    fn as_ref(&self) -> &str {
        self
    }
}

impl<const N: usize> fmt::Write for FixedString<N> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.chars().try_for_each(|character| self.push(character)).map_err(|_| fmt::Error)
    }
}

impl<const N: usize> fmt::Display for FixedString<N> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self)
    }
}

impl<const N: usize> fmt::Debug for FixedString<N> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), formatter)
    }
}

impl<const N: usize> PartialEq for FixedString<N> {
    fn eq(&self, other: &Self) -> bool {
        self.as_bytes() == other.as_bytes()
    }
}

impl<const N: usize> Eq for FixedString<N> {}

impl<const N: usize> PartialEq<&str> for FixedString<N> {
    fn eq(&self, other: &&str) -> bool {
        self.as_bytes() == other.as_bytes()
    }
}
