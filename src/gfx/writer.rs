//! Two-pass layout of a far memory block whose size is not known in advance.
//!
//! The first pass only counts bytes. The second writes them to a block of that size.

use core::ops::Range;

use crate::Error;
use crate::sys::memory::Block;

/// Returns the block that `write` fills. `write` runs twice and must produce the same bytes each
/// time. A size of 1 MB or more returns an [`Error::Limit`] with the text `too_large`.
#[inline(always)]
pub fn build(
    too_large: &'static str,
    write: impl Fn(&mut Writer) -> Result<(), Error>,
) -> Result<Block<u8>, Error> {
    let mut counter = Writer::new(None);
    write(&mut counter)?;
    if counter.len() >= 1 << 20 {
        return Err(Error::Limit(too_large));
    }
    let mut block = Block::filled(counter.len(), 0)?;
    write(&mut Writer::new(Some(&mut block)))?;
    Ok(block)
}

/// A byte sink that always counts, and also stores if it has a block.
pub struct Writer<'a> {
    block: Option<&'a mut Block<u8>>,
    /// The start of the current section, to which 16-bit offsets are relative.
    section_start: usize,
    end: usize,
}

impl<'a> Writer<'a> {
    pub fn new(block: Option<&'a mut Block<u8>>) -> Self {
        Self { block, section_start: 0, end: 0 }
    }

    /// Returns a writer at the same position that only counts.
    pub fn to_counter(&self) -> Self {
        Self { block: None, ..*self }
    }

    /// Returns the number of bytes in the current section so far.
    pub fn section_len(&self) -> usize {
        self.end - self.section_start
    }

    /// Returns the number of bytes in the block so far.
    pub fn len(&self) -> usize {
        self.end
    }

    /// Returns the offset of the next byte within the current section.
    pub fn offset(&self) -> u16 {
        self.section_len() as u16
    }

    /// Skips `len` bytes, to be set later, and returns their offset.
    pub fn reserve(&mut self, len: usize) -> u16 {
        let offset = self.offset();
        self.end += len;
        offset
    }

    /// Appends `bytes`.
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.set(self.end, bytes);
        self.end += bytes.len();
    }

    /// Appends `byte(index)` for each of `indices`. A writer that only counts does not call `byte`.
    #[inline(always)]
    pub fn bytes_from(&mut self, indices: Range<u16>, byte: impl Fn(u16) -> u8) {
        if let Some(block) = &mut self.block {
            (self.end..)
                .zip(indices.clone())
                .for_each(|(block_offset, index)| block.set(block_offset, byte(index)));
        }
        self.end += indices.len();
    }

    /// Appends `word` in little-endian order.
    pub fn word(&mut self, word: u16) {
        self.bytes(&word.to_le_bytes());
    }

    /// Overwrites the word at `offset` within the current section.
    pub fn set_word(&mut self, offset: u16, word: u16) {
        self.set(self.section_start + usize::from(offset), &word.to_le_bytes());
    }

    /// Overwrites the bytes at `block_offset`, which is relative to the start of the block.
    pub fn set(&mut self, block_offset: usize, bytes: &[u8]) {
        if let Some(block) = &mut self.block {
            block.write(block_offset, bytes);
        }
    }

    /// Starts a section at the next paragraph, and returns its byte offset in the block.
    pub fn start_section(&mut self) -> usize {
        self.end = self.end.next_multiple_of(16);
        self.section_start = self.end;
        self.section_start
    }

    /// Sets `field` of the section at `from` to the distance in paragraphs to the section at `to`.
    pub fn link(&mut self, from: usize, field: u16, to: usize) {
        self.set(from + usize::from(field), &(((to - from) / 16) as u16).to_le_bytes());
    }
}
