//! Fills stack buffers that were not cleared, since clearing one costs more than a small polygon.

use core::mem::MaybeUninit;

/// Stores `create_item(index)` in each of `slots`, and returns the items.
#[inline(always)]
pub fn initialise_slice<T: Copy>(
    slots: &mut [MaybeUninit<T>],
    mut create_item: impl FnMut(usize) -> T,
) -> &[T] {
    for (index, slot) in slots.iter_mut().enumerate() {
        slot.write(create_item(index));
    }
    // SAFETY: the loop has written every slot.
    unsafe { slots.assume_init_ref() }
}
