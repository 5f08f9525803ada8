//! The byte sources of the CSV reader, and a buffered cursor over them.

use crate::Error;
use crate::fs::File;

/// A random-access source of bytes for a [`Csv`](super::Csv).
///
/// Unlike [`pcx::Source`](crate::gfx::pcx::Source), this trait allows short reads and needs no size.
pub trait Source {
    /// Reads bytes from `offset` into `buffer`, and returns their count, which is 0 only at the
    /// end.
    fn read_at(&mut self, offset: usize, buffer: &mut [u8]) -> Result<usize, Error>;
}

impl Source for File {
    fn read_at(&mut self, offset: usize, buffer: &mut [u8]) -> Result<usize, Error> {
        let Ok(offset) = offset.try_into() else { return Ok(0) };
        self.seek(offset)?;
        self.read(buffer)
    }
}

impl Source for &[u8] {
    fn read_at(&mut self, offset: usize, buffer: &mut [u8]) -> Result<usize, Error> {
        let rest = self.get(offset..).unwrap_or_default();
        let len = rest.len().min(buffer.len());
        buffer[..len].copy_from_slice(&rest[..len]);
        Ok(len)
    }
}

const BUFFER_SIZE: usize = 1024;

/// A buffered position in a source. A read error appears as the end of the source, and
/// [`Cursor::check_status`] returns the error.
pub(super) struct Cursor<'a> {
    source: &'a mut dyn Source,
    buffer: [u8; BUFFER_SIZE],
    /// The offset of the buffer in the source.
    start: usize,
    len: usize,
    next: usize,
    state: Result<(), Error>,
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a mut dyn Source) -> Self {
        Self { source, buffer: [0; BUFFER_SIZE], start: 0, len: 0, next: 0, state: Ok(()) }
    }

    pub fn check_status(&self) -> Result<(), Error> {
        self.state
    }

    pub fn offset(&self) -> usize {
        self.start + self.next
    }

    /// Moves back to `offset`, an earlier result of [`offset`](Self::offset).
    pub fn rewind(&mut self, offset: usize) {
        match offset.checked_sub(self.start) {
            Some(next) => self.next = next,
            None => (self.start, self.len, self.next) = (offset, 0, 0),
        }
    }

    /// Consumes and returns the next byte if `predicate` accepts it.
    #[inline(always)]
    pub fn next_if(&mut self, predicate: impl FnOnce(u8) -> bool) -> Option<u8> {
        let byte = self.peek().filter(|&byte| predicate(byte))?;
        self.next += 1;
        Some(byte)
    }

    #[inline(always)]
    pub fn peek(&mut self) -> Option<u8> {
        (self.next < self.len || self.refill()).then(|| self.buffer[self.next % BUFFER_SIZE])
    }

    /// Consumes the next byte if it equals `expected`, and returns whether it did.
    #[inline(always)]
    pub fn consume(&mut self, expected: u8) -> bool {
        self.next_if(|byte| byte == expected).is_some()
    }

    /// Consumes `text` if the next bytes match it, ignoring ASCII case. Returns whether they did.
    pub fn consume_prefix(&mut self, text: &[u8]) -> bool {
        let start = self.offset();
        let is_match = text
            .iter()
            .all(|expected| self.next_if(|byte| byte.eq_ignore_ascii_case(expected)).is_some());
        if !is_match {
            self.rewind(start);
        }
        is_match
    }

    #[cold]
    #[inline(never)]
    fn refill(&mut self) -> bool {
        self.start += self.len;
        let read = self.state.and_then(|()| self.source.read_at(self.start, &mut self.buffer));
        (self.len, self.next, self.state) = (read.unwrap_or(0), 0, read.map(drop));
        self.len > 0
    }
}
