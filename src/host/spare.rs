//! Simulated spare memory: the top of the largest free block, which allocations may overwrite.

use core::cell::RefCell;
use core::ops::Range;
use std::vec::Vec;

use super::memory;
use super::segment::SegmentMut;

std::thread_local! {
    /// The buffer's addresses and data. Both are empty if the data is lost.
    static BUFFER: RefCell<(Range<usize>, Vec<u8>)> = RefCell::default();
}

/// Marks the buffer's data as lost if it overlaps the addresses of `block`.
pub(super) fn note_allocation(block: Range<usize>) {
    BUFFER.with_borrow_mut(|buffer| {
        if block.start < buffer.0.end && block.end > buffer.0.start {
            *buffer = Default::default();
        }
    });
}

/// Calls `access(buffer, paragraph_count, is_intact)` with up to `max_paragraph_count` paragraphs
/// of spare memory. `is_intact` is whether the buffer holds the previous call's data.
pub fn with_buffer(max_paragraph_count: u16, access: impl FnOnce(SegmentMut, u16, bool)) {
    let block: Range<usize> = memory::find_largest_free_block();
    let len: usize = block.len().min(16 * usize::from(max_paragraph_count));
    BUFFER.with_borrow_mut(|(addresses, bytes)| {
        let is_intact: bool = *addresses == (block.end - len..block.end);
        if !is_intact {
            (*addresses, *bytes) = (block.end - len..block.end, std::vec![0xCC; len]);
        }
        access(SegmentMut::from_slice(bytes), (len / 16) as u16, is_intact);
    });
}
