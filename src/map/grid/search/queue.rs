//! The open set of a search, as a bucket queue: a ring of stacks, one for each estimate.
//!
//! A step raises an estimate by at most twice the maximum step cost, so no two estimates share a
//! stack.

use crate::Error;
use crate::math::Point;
use crate::sys::memory::Block;

const BUCKET_COUNT: u32 = 512;
/// The offset of the first entry, after the stack heads. An entry is a cell, then the offset of the
/// entry below it, or 0.
const FIRST_ENTRY: u16 = 2 * BUCKET_COUNT as u16;
const ENTRY_BYTES: u16 = 6;

pub struct Queue {
    block: Block<u8>,
    /// The head of the free list. `next_unused` is the first entry that has never been used.
    free: u16,
    next_unused: u16,
    pub len: u16,
}

impl Queue {
    pub const MAX_CAPACITY: usize = 10_000;

    pub fn new(entries: usize) -> Result<Self, Error> {
        let len = usize::from(FIRST_ENTRY)
            + usize::from(ENTRY_BYTES) * entries.clamp(1, Self::MAX_CAPACITY);
        Ok(Self { block: Block::filled(len, 0)?, free: 0, next_unused: FIRST_ENTRY, len: 0 })
    }

    pub fn size_in_bytes(&self) -> usize {
        self.block.len()
    }

    pub fn clear(&mut self) {
        if self.len > 0 {
            let empty = [0; 256];
            (0..FIRST_ENTRY)
                .step_by(empty.len())
                .for_each(|offset| self.block.write(offset.into(), &empty));
        }
        (self.free, self.next_unused, self.len) = (0, FIRST_ENTRY, 0);
    }

    /// Queues `cell` with `estimate`. Returns false if the queue is full.
    #[inline(always)]
    pub fn push(&mut self, estimate: u32, cell: Point) -> bool {
        let mut entry = self.free;
        if entry != 0 {
            self.free = self.block.segment().word_unchecked(entry + 4);
        } else if usize::from(self.next_unused) < self.block.len() {
            (entry, self.next_unused) = (self.next_unused, self.next_unused + ENTRY_BYTES);
        } else {
            return false;
        }
        let (head, mut memory) = (get_head_offset(estimate), self.block.segment_mut());
        let below = memory.shared().word_unchecked(head);
        memory.set_dword_unchecked(entry, (cell.y as u32) << 16 | cell.x as u32);
        memory.set_word_unchecked(entry + 4, below);
        memory.set_word_unchecked(head, entry);
        self.len += 1;
        true
    }

    /// Removes the newest cell with `estimate`, which is the most likely to be near the goal.
    #[inline(always)]
    pub fn pop(&mut self, estimate: u32) -> Option<Point> {
        let (head, mut memory) = (get_head_offset(estimate), self.block.segment_mut());
        let entry = Some(memory.shared().word_unchecked(head)).filter(|&entry| entry != 0)?;
        let (cell, below) =
            (memory.shared().dword_unchecked(entry), memory.shared().word_unchecked(entry + 4));
        memory.set_word_unchecked(head, below);
        memory.set_word_unchecked(entry + 4, self.free);
        (self.free, self.len) = (entry, self.len - 1);
        Some(Point::new((cell & 0xFFFF) as i32, (cell >> 16) as i32))
    }
}

#[inline(always)]
fn get_head_offset(estimate: u32) -> u16 {
    (estimate % BUCKET_COUNT * 2) as u16
}
