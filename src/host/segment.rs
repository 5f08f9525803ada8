//! Borrowed far memory on the host. Unlike on DOS, every accessor, `_unchecked` ones included,
//! panics on an access outside the block or past offset FFFFh.

use core::ops::Range;

/// Returns the range of `len` bytes at `offset`. Panics if the range exceeds a 64 KB segment.
#[track_caller]
fn check_segment_range(offset: u16, len: usize) -> Range<usize> {
    let range = usize::from(offset)..usize::from(offset) + len;
    assert!(
        range.end <= 0x1_0000,
        "far access of {len} bytes at {offset:04X}h passes offset FFFFh"
    );
    range
}

/// A read-only view of a far memory block, from a paragraph boundary to the block's end.
#[derive(Clone, Copy)]
pub struct Segment<'a>(pub(super) &'a [u8]);

impl<'a> Segment<'a> {
    pub fn from_slice(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    /// Returns the view that starts `paragraphs * 16` bytes later.
    pub fn skip(self, paragraphs: u16) -> Self {
        Self(&self.0[usize::from(paragraphs) * 16..])
    }

    /// Returns the `len` bytes at `offset`. Panics if they are out of bounds.
    #[track_caller]
    pub fn bytes(self, offset: u16, len: usize) -> &'a [u8] {
        &self.0[check_segment_range(offset, len)]
    }

    /// Reads the byte at `offset`. The caller must guarantee that `offset` is inside the block.
    #[track_caller]
    pub fn byte_unchecked(self, offset: u16) -> u8 {
        self.bytes(offset, 1)[0]
    }

    /// Reads the little-endian `u16` at `offset`.
    ///
    /// The caller must guarantee that both bytes are inside the block, and that `offset <= 0xFFFE`.
    #[track_caller]
    pub fn word_unchecked(self, offset: u16) -> u16 {
        let bytes = self.bytes(offset, 2);
        u16::from_le_bytes([bytes[0], bytes[1]])
    }

    /// Reads the little-endian `u32` at `offset`.
    ///
    /// The caller must guarantee that all 4 bytes are inside the block, and that
    /// `offset <= 0xFFFC`.
    pub fn dword_unchecked(self, offset: u16) -> u32 {
        u32::from(self.word_unchecked(offset + 2)) << 16 | u32::from(self.word_unchecked(offset))
    }

    /// Reads the little-endian `i32` at the constant `OFFSET`.
    ///
    /// The caller must guarantee that all 4 bytes are inside the block, and that
    /// `OFFSET <= 0xFFFC`.
    pub fn field_unchecked<const OFFSET: u16>(self) -> i32 {
        self.dword_unchecked(OFFSET) as i32
    }

    /// Reads two consecutive `i32`s at the constant `OFFSET`, with one segment register load on
    /// DOS.
    ///
    /// The caller must guarantee that all 8 bytes are inside the block, and that
    /// `OFFSET <= 0xFFF8`.
    pub fn fields_unchecked<const OFFSET: u16>(self) -> (i32, i32) {
        (self.field_unchecked::<OFFSET>(), self.dword_unchecked(OFFSET + 4) as i32)
    }

    /// Fills `bytes` from the far memory at `offset`.
    ///
    /// The caller must guarantee that the range is inside the block, and that
    /// `offset + bytes.len() <= 0x1_0000`.
    pub fn read_unchecked(self, offset: u16, bytes: &mut [u8]) {
        bytes.copy_from_slice(self.bytes(offset, bytes.len()));
    }
}

/// A writable view of a far memory block, from a paragraph boundary to the block's end.
pub struct SegmentMut<'a> {
    block: &'a mut [u8],
    start: usize,
}

impl<'a> SegmentMut<'a> {
    pub(super) fn from_slice(block: &'a mut [u8]) -> Self {
        Self { block, start: 0 }
    }

    /// Reborrows the view, starting `paragraphs * 16` bytes later.
    pub fn skip(&mut self, paragraphs: u16) -> SegmentMut<'_> {
        SegmentMut { block: self.block, start: self.start }.into_skipped(paragraphs)
    }

    /// Converts the view to one that starts `paragraphs * 16` bytes later, with the same lifetime.
    pub fn into_skipped(self, paragraphs: u16) -> Self {
        Self { start: self.start + usize::from(paragraphs) * 16, ..self }
    }

    /// Converts the view to one that starts 16 bytes earlier. The block must contain those bytes.
    pub fn into_paragraph_before(self) -> Self {
        Self {
            start: self
                .start
                .checked_sub(16)
                .expect("into_paragraph_before: the view starts less than 16 bytes into its block"),
            ..self
        }
    }

    /// Converts the view to a slice that extends to the block's end, with no 64 KB limit.
    pub(super) fn into_rest(self) -> &'a mut [u8] {
        &mut self.block[self.start..]
    }

    /// Reborrows the view as read-only.
    pub fn shared(&self) -> Segment<'_> {
        Segment(&self.block[self.start..])
    }

    /// Returns the `len` bytes at `offset`, mutably. Panics if they are out of bounds.
    #[track_caller]
    pub fn bytes_mut(&mut self, offset: u16, len: usize) -> &mut [u8] {
        &mut self.block[self.start..][check_segment_range(offset, len)]
    }

    /// Writes `value` at `offset`. The caller must guarantee that `offset` is inside the block.
    #[track_caller]
    pub fn set_byte_unchecked(&mut self, offset: u16, value: u8) {
        self.bytes_mut(offset, 1)[0] = value;
    }

    /// Writes `value` at `offset`, little-endian.
    ///
    /// The caller must guarantee that both bytes are inside the block, and that `offset <= 0xFFFE`.
    pub fn set_word_unchecked(&mut self, offset: u16, value: u16) {
        self.write_unchecked(offset, &value.to_le_bytes());
    }

    /// Writes `value` at `offset`, little-endian.
    ///
    /// The caller must guarantee that all 4 bytes are inside the block, and that
    /// `offset <= 0xFFFC`.
    pub fn set_dword_unchecked(&mut self, offset: u16, value: u32) {
        self.write_unchecked(offset, &value.to_le_bytes());
    }

    /// Copies `bytes` to the far memory at `offset`.
    ///
    /// The caller must guarantee that the range is inside the block, and that
    /// `offset + bytes.len() <= 0x1_0000`.
    pub fn write_unchecked(&mut self, offset: u16, bytes: &[u8]) {
        self.bytes_mut(offset, bytes.len()).copy_from_slice(bytes);
    }
}

/// A buffer in near memory, paragraph-aligned on DOS so that it can be borrowed as a segment.
pub struct AlignedBuffer<const LEN: usize>([u8; LEN]);

impl<const LEN: usize> AlignedBuffer<LEN> {
    /// Creates a buffer of unspecified bytes. On DOS only assembly reads them, so that is sound.
    pub fn uninitialised() -> Self {
        Self([0xCC; LEN])
    }

    /// Borrows the buffer as a writable segment.
    pub fn segment_mut(&mut self) -> SegmentMut<'_> {
        SegmentMut::from_slice(&mut self.0)
    }
}
