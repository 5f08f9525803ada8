//! Verifies one copy of a save, and provides buffered random access to its bytes.

use super::format::{BUFFER_LENGTH, Crc, Header};
use crate::fs::{Fault, Path};
use crate::sys::file::Handle;

/// An open copy that has passed its checksum.
pub struct CheckedFile {
    handle: Handle,
    pub header: Header,
}

impl CheckedFile {
    /// Opens the copy at `path` and verifies its checksum, using `buffer` as scratch space.
    pub fn open(path: &Path, buffer: &mut [u8; BUFFER_LENGTH]) -> Result<Self, Fault> {
        let mut handle = Handle::open(path.as_c_str())?;
        let mut bytes = [0; Header::LEN];
        read_exact(&mut handle, &mut bytes)?;
        let header = Header::from_bytes(&bytes).ok_or(Fault::Invalid)?;
        let (mut crc, mut remaining) = (Crc::START, header.len as usize);
        // The first read is shorter, so that the others start at a sector boundary.
        let mut capacity = BUFFER_LENGTH - Header::LEN;
        while remaining > 0 {
            let block = &mut buffer[..capacity.min(remaining)];
            read_exact(&mut handle, block)?;
            crc.update(block);
            (remaining, capacity) = (remaining - block.len(), BUFFER_LENGTH);
        }
        if Header::new(header.format, header.version, header.len, crc).checksum != header.checksum {
            return Err(Fault::Invalid);
        }
        Ok(Self { handle, header })
    }
}

fn read_exact(handle: &mut Handle, bytes: &mut [u8]) -> Result<(), Fault> {
    if handle.read(bytes)? == bytes.len() { Ok(()) } else { Err(Fault::Invalid) }
}

/// A cursor in a checked copy. Positions are offsets in the file.
pub struct Stream<'a> {
    file: CheckedFile,
    buffer: &'a mut [u8; BUFFER_LENGTH],
    /// The position of the buffer's first byte.
    buffer_position: usize,
    /// The buffer's unread bytes are those from `cursor` to `buffered_length`.
    cursor: usize,
    buffered_length: usize,
}

impl<'a> Stream<'a> {
    pub fn new(file: CheckedFile, buffer: &'a mut [u8; BUFFER_LENGTH]) -> Self {
        Self { file, buffer, buffer_position: Header::LEN, cursor: 0, buffered_length: 0 }
    }

    pub fn header(&self) -> Header {
        self.file.header
    }

    pub fn position(&self) -> usize {
        self.buffer_position + self.cursor
    }

    /// Returns the position after the last value.
    pub fn end_position(&self) -> usize {
        Header::LEN + self.file.header.len as usize
    }

    pub fn seek(&mut self, position: usize) {
        match position.checked_sub(self.buffer_position) {
            Some(cursor) if cursor <= self.buffered_length => self.cursor = cursor,
            _ => (self.buffer_position, self.cursor, self.buffered_length) = (position, 0, 0),
        }
    }

    /// Returns the buffered bytes at the cursor, which may be none.
    #[inline(always)]
    pub fn buffered_bytes(&self) -> &[u8] {
        self.buffer.get(self.cursor..self.buffered_length).unwrap_or_default()
    }

    /// Moves past `byte_count` of the [buffered bytes](Self::buffered_bytes).
    #[inline(always)]
    pub fn advance(&mut self, byte_count: usize) {
        self.cursor += byte_count;
    }

    /// Reads from the disk if no bytes are buffered. The buffer stays empty only at the end.
    pub fn fill_buffer(&mut self) -> Result<(), Fault> {
        let position = self.position();
        if self.cursor < self.buffered_length || position >= self.end_position() {
            return Ok(());
        }
        let block_position = position - position % BUFFER_LENGTH;
        let block_length = BUFFER_LENGTH.min(self.end_position() - block_position);
        (self.buffer_position, self.cursor, self.buffered_length) = (position, 0, 0);
        self.file.handle.seek(block_position as u32)?;
        read_exact(&mut self.file.handle, &mut self.buffer[..block_length])?;
        (self.buffer_position, self.cursor) = (block_position, position - block_position);
        self.buffered_length = block_length;
        Ok(())
    }
}
