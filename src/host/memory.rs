//! Simulated far memory: a first-fit allocator that runs out and fragments as DOS's does.

use core::cell::{Cell, RefCell};
use core::marker::PhantomData;
use core::ops::Range;
use std::collections::BTreeMap;
use std::vec::Vec;

use super::segment::{Segment, SegmentMut};
use crate::Error;

/// The size in bytes of the memory control block that DOS puts before each allocation.
const HEADER_SIZE: usize = 16;

std::thread_local! {
    static TOTAL_SIZE: Cell<usize> = const { Cell::new(500 * 1024) };
    /// The end address of each allocated block, by start address.
    static ALLOCATIONS: RefCell<BTreeMap<usize, usize>> = RefCell::default();
}

/// Sets the current thread's far memory to `byte_count` bytes, rounded down to a multiple of 16.
/// The default is 500 KB.
#[doc(alias = "set_heap_size")]
pub fn set_far_memory(byte_count: usize) {
    TOTAL_SIZE.set(byte_count / 16 * 16);
}

fn list_free_ranges() -> Vec<Range<usize>> {
    ALLOCATIONS.with_borrow(|allocations| {
        let starts = [0].into_iter().chain(allocations.values().copied());
        let ends = allocations.keys().copied().chain([TOTAL_SIZE.get()]);
        starts.zip(ends).map(|(start, end)| start..end).collect()
    })
}

/// Returns the usable addresses of the largest free block.
pub(super) fn find_largest_free_block() -> Range<usize> {
    let range: Range<usize> = list_free_ranges().into_iter().max_by_key(Range::len).unwrap_or(0..0);
    range.start + HEADER_SIZE..range.end.max(HEADER_SIZE)
}

/// Returns the size in bytes of the largest free block.
pub fn largest_free() -> usize {
    find_largest_free_block().len()
}

/// An owned array in simulated far memory. Every access is bounds-checked.
pub struct Block<T> {
    values: Vec<T>,
    start: usize,
    not_send: PhantomData<*mut T>,
}

impl<T: Copy> Block<T> {
    /// Allocates a block of `len` copies of `value`.
    pub fn filled(len: usize, value: T) -> Result<Self, Error> {
        let needed = len.saturating_mul(size_of::<T>());
        let size = needed.max(1).div_ceil(16).saturating_mul(16).saturating_add(HEADER_SIZE);
        let first_fit = list_free_ranges().into_iter().find(|range| range.len() >= size);
        let start =
            first_fit.ok_or_else(|| Error::OutOfMemory { needed, free: largest_free() })?.start;
        ALLOCATIONS.with_borrow_mut(|allocations| allocations.insert(start, start + size));
        super::spare::note_allocation(start..start + size);
        Ok(Self { values: std::vec![value; len], start, not_send: PhantomData })
    }

    /// Sets every element to `value`.
    pub fn fill(&mut self, value: T) {
        self.values.fill(value);
    }

    /// Returns the number of elements.
    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// Returns the element at `index`. Panics if `index` is out of bounds.
    #[track_caller]
    pub fn get(&self, index: usize) -> T {
        self.values[index]
    }

    /// Stores `value` at `index`. Panics if `index` is out of bounds.
    #[track_caller]
    pub fn set(&mut self, index: usize, value: T) {
        self.values[index] = value;
    }

    /// Copies elements from `index` onwards into `values`. Panics if the range is out of bounds.
    #[track_caller]
    pub fn read(&self, index: usize, values: &mut [T]) {
        values.copy_from_slice(&self.values[index..][..values.len()]);
    }

    /// Copies `values` to the elements from `index` onwards. Panics if the range is out of bounds.
    #[track_caller]
    pub fn write(&mut self, index: usize, values: &[T]) {
        self.values[index..][..values.len()].copy_from_slice(values);
    }
}

impl Block<u8> {
    /// Allocates `len` bytes. They are filled with `0xCC`, because DOS does not zero memory either.
    pub fn new(len: usize) -> Result<Self, Error> {
        Self::filled(len, 0xCC)
    }

    /// Borrows the block as a read-only segment.
    pub fn segment(&self) -> Segment<'_> {
        Segment(&self.values)
    }

    /// Borrows the block as a writable segment.
    pub fn segment_mut(&mut self) -> SegmentMut<'_> {
        SegmentMut::from_slice(&mut self.values)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.values
    }
}

impl<T> Drop for Block<T> {
    fn drop(&mut self) {
        // A block in another thread-local may outlive `ALLOCATIONS`.
        let _ = ALLOCATIONS.try_with(|allocations| allocations.borrow_mut().remove(&self.start));
    }
}
