//! Reference-counted far memory.

use std::rc::Rc;

use super::memory::Block;
use super::segment::Segment;

/// A reference-counted block of far memory.
#[derive(Clone)]
pub struct Shared(Rc<Block<u8>>);

impl Shared {
    /// Takes ownership of `block`, whose first two bytes are reserved for the reference count.
    pub fn new(block: Block<u8>) -> Self {
        Self(Rc::new(block))
    }

    /// Borrows the block as a read-only segment.
    pub fn segment(&self) -> Segment<'_> {
        self.0.segment()
    }

    /// Reads the little-endian `u32` at `offset`, which may exceed 64 KB.
    pub fn dword_unchecked(&self, offset: u32) -> u32 {
        Segment::from_slice(&self.bytes()[offset as usize..]).dword_unchecked(0)
    }

    pub fn bytes(&self) -> &[u8] {
        self.0.bytes()
    }
}
