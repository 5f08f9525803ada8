//! Spare far memory: free memory that the engine uses between the game's allocations.
//!
//! The engine holds the largest free block, and frees it before each allocation. Every block of the
//! game therefore has the address that it would have without this module. The buffer is at the
//! block's top, which DOS's first-fit allocator reaches last.

use super::global::Global;
use super::memory;
use super::segment::SegmentMut;

/// The segment of the block that is held, or 0.
static HELD_BLOCK: Global<u16> = Global::new(0);
/// The first segment of the buffer, and the segment after it. Both are 0 if its data is lost.
static BUFFER: Global<(u16, u16)> = Global::new((0, 0));
/// Whether memory has been allocated or freed since the buffer was placed.
static HAS_HEAP_CHANGED: Global<bool> = Global::new(true);

/// Frees the held block. The allocator calls this function before it changes the heap.
pub(super) fn release() {
    HAS_HEAP_CHANGED.set(true);
    let block: u16 = HELD_BLOCK.replace(0);
    if block != 0 {
        // SAFETY: `with_buffer` allocated the block, and no borrow of it remains.
        unsafe { memory::free_block(block) };
    }
}

/// Marks the buffer's data as lost if it overlaps the `paragraph_count` paragraphs at `segment`, or
/// the memory control block after them.
pub(super) fn note_allocation(segment: u16, paragraph_count: u16) {
    let (start, end) = BUFFER.get();
    if segment <= end && segment + paragraph_count >= start {
        BUFFER.set((0, 0));
    }
}

/// Calls `access(buffer, paragraph_count, is_intact)` with up to `max_paragraph_count` paragraphs
/// of spare memory. `is_intact` is whether the buffer holds the previous call's data.
///
/// `access` must not allocate or free far memory.
#[inline(always)]
pub fn with_buffer(max_paragraph_count: u16, access: impl FnOnce(SegmentMut, u16, bool)) {
    let is_intact: bool = !HAS_HEAP_CHANGED.get() || place_buffer(max_paragraph_count);
    let (start, end) = BUFFER.get();
    // SAFETY: the buffer is within the held block, and only `access` runs while it is borrowed.
    access(unsafe { SegmentMut::from_raw(start) }, end - start, is_intact);
}

/// Holds the largest free block, and returns whether the buffer's address is unchanged.
#[inline(never)]
fn place_buffer(max_paragraph_count: u16) -> bool {
    let size: u16 = memory::allocate_block(u16::MAX).err().unwrap_or(0);
    let block: Option<u16> = (size > 0).then(|| memory::allocate_block(size).ok()).flatten();
    let buffer: (u16, u16) = block
        .map_or((0, 0), |block| (block + size.saturating_sub(max_paragraph_count), block + size));
    HELD_BLOCK.set(block.unwrap_or(0));
    HAS_HEAP_CHANGED.set(false);
    BUFFER.replace(buffer) == buffer
}
