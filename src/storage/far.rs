//! Far memory: the memory outside the 64 KB near segment that Rust references can address.

use crate::Error;
use crate::sys::memory::{self, Block};

/// Returns the size in bytes of the largest free block of far memory.
#[doc(alias("largest_free_block_size", "available_memory"))]
pub fn largest_free() -> usize {
    memory::largest_free()
}

/// A fixed-length array in far memory, which may exceed 64 KB and is freed on drop.
///
/// Elements are read and written by copy, because a reference cannot point to far memory. An index
/// out of bounds panics, as it does for a slice.
///
/// ```
/// use treize::far::FarArray;
///
/// let mut heights = FarArray::new(256 * 256, 0_u16)?;
/// heights.set(40_000, 7);
/// heights.update(40_000, |height| *height += 1);
/// assert_eq!(heights.get(40_000), 8);
/// # Ok::<(), treize::Error>(())
/// ```
pub struct FarArray<T>(pub(crate) Block<T>);

impl<T: Copy> FarArray<T> {
    /// Allocates an array of `len` copies of `value`, or returns [`Error::OutOfMemory`].
    pub fn new(len: usize, value: T) -> Result<Self, Error> {
        Block::filled(len, value).map(Self)
    }

    /// Returns the number of elements.
    #[inline]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Returns whether the array has no elements.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Returns a copy of the element at `index`.
    #[inline]
    #[track_caller]
    pub fn get(&self, index: usize) -> T {
        self.0.get(index)
    }

    /// Stores `value` in the element at `index`.
    #[inline]
    #[track_caller]
    pub fn set(&mut self, index: usize, value: T) {
        self.0.set(index, value);
    }

    /// Calls `modify` on a copy of the element at `index`, stores the copy back, and returns the
    /// result of `modify`.
    #[inline]
    #[track_caller]
    pub fn update<R>(&mut self, index: usize, modify: impl FnOnce(&mut T) -> R) -> R {
        let mut value = self.get(index);
        let result = modify(&mut value);
        self.set(index, value);
        result
    }

    /// Copies the elements from `index` onwards into `values`, much faster than a loop of
    /// [`get`](Self::get).
    #[doc(alias = "copy_to_slice")]
    #[track_caller]
    pub fn read(&self, index: usize, values: &mut [T]) {
        self.0.read(index, values);
    }

    /// Copies `values` to the elements from `index` onwards.
    #[doc(alias = "copy_from_slice")]
    #[track_caller]
    pub fn write(&mut self, index: usize, values: &[T]) {
        self.0.write(index, values);
    }

    /// Sets every element to `value`.
    pub fn fill(&mut self, value: T) {
        self.0.fill(value);
    }

    /// Returns an iterator over copies of the elements, in index order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = T> + ExactSizeIterator {
        (0..self.len()).map(|index| self.get(index))
    }
}
