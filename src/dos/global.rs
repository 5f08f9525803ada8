//! Mutable statics that interrupt handlers can share.

use core::cell::UnsafeCell;

/// A cell for a mutable static. Every access is volatile, since interrupt handlers may write it.
#[repr(transparent)]
pub struct Global<T>(UnsafeCell<T>);

// SAFETY: DOS has one thread, and no reference to the value escapes. Values shared with interrupt
// handlers are at most 32 bits wide, so one instruction reads or writes them.
unsafe impl<T> Sync for Global<T> {}

impl<T: Copy> Global<T> {
    pub const fn new(value: T) -> Self {
        Self(UnsafeCell::new(value))
    }

    pub fn get(&self) -> T {
        // SAFETY: the pointer is to this cell's value, which nothing borrows.
        unsafe { self.0.get().read_volatile() }
    }

    pub fn set(&self, value: T) {
        // SAFETY: as in `get`.
        unsafe { self.0.get().write_volatile(value) }
    }

    pub fn replace(&self, value: T) -> T {
        let old = self.get();
        self.set(value);
        old
    }
}
