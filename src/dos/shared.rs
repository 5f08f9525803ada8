//! Reference-counted far memory, which interrupt handlers may read.

use core::mem::ManuallyDrop;

use super::memory::Block;
use super::segment::Segment;

/// A reference-counted block of far memory. Its first two bytes hold the reference count.
///
/// An interrupt handler may read the block, but never clones or drops a reference.
pub struct Shared(ManuallyDrop<Block<u8>>);

impl Shared {
    /// Takes ownership of `block`, whose first two bytes are reserved for the reference count.
    pub fn new(mut block: Block<u8>) -> Self {
        block.write(0, &1_u16.to_le_bytes());
        Self(ManuallyDrop::new(block))
    }

    /// Borrows the block as a read-only segment.
    #[inline(always)]
    pub fn segment(&self) -> Segment<'_> {
        self.0.segment()
    }

    /// Reads the little-endian `u32` at `offset`, which may exceed 64 KB.
    ///
    /// DOS has no bounds check: the caller must guarantee that all 4 bytes are inside the block.
    #[inline(never)]
    pub fn dword_unchecked(&self, offset: u32) -> u32 {
        self.segment().skip((offset / 16) as u16).dword_unchecked(offset as u16 % 16)
    }

    /// Adds `delta` to the reference count, and returns the new count.
    fn adjust_reference_count(&mut self, delta: i16) -> u16 {
        let reference_count = self.segment().word_unchecked(0).wrapping_add_signed(delta);
        self.0.write(0, &reference_count.to_le_bytes());
        reference_count
    }
}

impl Clone for Shared {
    fn clone(&self) -> Self {
        // SAFETY: the count makes only the last copy free the block.
        let mut copy = Self(unsafe { core::ptr::read(&self.0) });
        copy.adjust_reference_count(1);
        copy
    }
}

impl Drop for Shared {
    #[inline(never)]
    fn drop(&mut self) {
        if self.adjust_reference_count(-1) == 0 {
            // SAFETY: this was the last owner.
            unsafe { ManuallyDrop::drop(&mut self.0) }
        }
    }
}
