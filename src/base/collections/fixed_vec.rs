//! A vector with a fixed capacity.

use core::ops::{Deref, DerefMut};
use core::{array, fmt, iter, mem, slice};

use super::Full;
use crate::base::panic_with_values;

/// A vector of up to `N` items, stored inline, that dereferences to a slice.
///
/// Unused slots contain `T::default()`. Wrap a type that has no default in an `Option`, or use a
/// [`Pool`](super::Pool).
///
/// ```
/// use treize::game::FixedVec;
///
/// let mut scores = FixedVec::<u16, 8>::new();
/// for score in [300, 0, 100] {
///     scores.push(score)?;
/// }
/// scores.retain(|&score| score > 0);
/// scores.sort_unstable();
/// assert_eq!(scores[..], [100, 300]);
/// # Ok::<(), treize::game::Full<u16>>(())
/// ```
#[doc(alias = "ArrayVec")]
#[derive(Clone)]
pub struct FixedVec<T, const N: usize> {
    items: [T; N],
    len: usize,
}

impl<T, const N: usize> FixedVec<T, N> {
    /// Returns the maximum number of items, `N`.
    pub const fn capacity(&self) -> usize {
        N
    }

    /// Returns whether the length equals the capacity.
    pub const fn is_full(&self) -> bool {
        self.len == N
    }

    /// Appends `item`, or returns it in [`Full`] if the vector is full.
    pub fn push(&mut self, item: T) -> Result<(), Full<T>> {
        let Some(slot) = self.items.get_mut(self.len) else { return Err(Full(item)) };
        *slot = item;
        self.len += 1;
        Ok(())
    }

    /// Inserts `item` at `index` and shifts the later items right, or returns `item` in [`Full`] if
    /// the vector is full.
    ///
    /// # Panics
    ///
    /// If `index` is greater than the length.
    pub fn insert(&mut self, index: usize, item: T) -> Result<(), Full<T>> {
        if index > self.len {
            let values = [index as i32, self.len as i32];
            panic_with_values("FixedVec::insert: index ? exceeds length ?", &values);
        }
        self.push(item)?;
        // Swaps compile to far less code than `rotate_right`.
        for later_index in (index + 1..self.len).rev() {
            self.swap(later_index - 1, later_index);
        }
        Ok(())
    }
}

impl<T: Default, const N: usize> FixedVec<T, N> {
    /// Creates an empty vector.
    pub fn new() -> Self {
        Self { items: array::from_fn(|_| T::default()), len: 0 }
    }

    /// Collects `items` into a vector, or returns the first item that does not fit in [`Full`].
    pub fn try_from_iter(items: impl IntoIterator<Item = T>) -> Result<Self, Full<T>> {
        let mut vector = Self::new();
        items.into_iter().try_for_each(|item| vector.push(item))?;
        Ok(vector)
    }

    /// Removes and returns the last item, or returns `None` if the vector is empty.
    pub fn pop(&mut self) -> Option<T> {
        let item = mem::take(self.last_mut()?);
        self.len -= 1;
        Some(item)
    }

    /// Removes and returns the item at `index`, and shifts the later items left.
    ///
    /// # Panics
    ///
    /// If `index` is not less than the length.
    pub fn remove(&mut self, index: usize) -> T {
        let item = mem::take(&mut self[index]);
        for later_index in index + 1..self.len {
            self.swap(later_index - 1, later_index);
        }
        self.len -= 1;
        item
    }

    /// Removes and returns the item at `index` in constant time, and moves the last item to
    /// `index`.
    ///
    /// # Panics
    ///
    /// If `index` is not less than the length.
    pub fn swap_remove(&mut self, index: usize) -> T {
        let item = mem::take(&mut self[index]);
        self.len -= 1;
        self.items.swap(index, self.len);
        item
    }

    /// Drops the items for which `predicate` returns false, and preserves the order of the others.
    pub fn retain(&mut self, mut predicate: impl FnMut(&T) -> bool) {
        self.retain_mut(|item| predicate(item));
    }

    /// Drops items as [`retain`](Self::retain) does, with a `predicate` that may modify each item.
    pub fn retain_mut(&mut self, mut predicate: impl FnMut(&mut T) -> bool) {
        let mut retained_count = 0;
        for index in 0..self.len {
            if predicate(&mut self[index]) {
                if retained_count != index {
                    self.swap(retained_count, index);
                }
                retained_count += 1;
            }
        }
        self.truncate(retained_count);
    }

    /// Drops all but the first `len` items.
    pub fn truncate(&mut self, len: usize) {
        while self.len > len {
            self.pop();
        }
    }

    /// Drops every item.
    pub fn clear(&mut self) {
        self.truncate(0);
    }
}

impl<T: Default, const N: usize> Default for FixedVec<T, N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T, const N: usize> Deref for FixedVec<T, N> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}

impl<T, const N: usize> DerefMut for FixedVec<T, N> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..self.len]
    }
}

impl<T, const N: usize> IntoIterator for FixedVec<T, N> {
    type Item = T;
    type IntoIter = iter::Take<array::IntoIter<T, N>>;

    fn into_iter(self) -> Self::IntoIter {
        self.items.into_iter().take(self.len)
    }
}

impl<'a, T, const N: usize> IntoIterator for &'a FixedVec<T, N> {
    type Item = &'a T;
    type IntoIter = slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, T, const N: usize> IntoIterator for &'a mut FixedVec<T, N> {
    type Item = &'a mut T;
    type IntoIter = slice::IterMut<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl<T: fmt::Debug, const N: usize> fmt::Debug for FixedVec<T, N> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self[..].fmt(formatter)
    }
}

impl<T: PartialEq, const N: usize> PartialEq for FixedVec<T, N> {
    fn eq(&self, other: &Self) -> bool {
        self[..] == other[..]
    }
}

impl<T: Eq, const N: usize> Eq for FixedVec<T, N> {}
