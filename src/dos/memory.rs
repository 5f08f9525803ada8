//! Far memory: blocks from DOS's allocator.

use core::arch::asm;
use core::marker::PhantomData;
use core::mem::MaybeUninit;

use super::call::{FarAddress, Registers, call_dos};
use super::segment::{Segment, SegmentMut};
use crate::Error;

const ALLOCATE: u16 = 0x4800;
const FREE: u16 = 0x4900;

/// Allocates `byte_count` bytes, and returns the block's segment. On failure, returns the size in
/// bytes of the largest free block.
#[inline(never)]
pub(super) fn allocate(byte_count: usize) -> Result<u16, usize> {
    let paragraphs = (byte_count.saturating_sub(1) / 16).min(0xFFFE) as u16 + 1;
    #[cfg(not(feature = "com"))]
    super::spare::release();
    let segment: u16 = allocate_block(paragraphs).map_err(|free| usize::from(free) * 16)?;
    #[cfg(not(feature = "com"))]
    super::spare::note_allocation(segment, paragraphs);
    Ok(segment)
}

/// Asks DOS for `paragraph_count` paragraphs, and returns their segment or the largest free size.
#[inline]
pub(super) fn allocate_block(paragraph_count: u16) -> Result<u16, u16> {
    let mut registers = Registers { ax: ALLOCATE, bx: paragraph_count, ..Registers::default() };
    // SAFETY: touches only DOS's memory control blocks.
    unsafe { call_dos(&mut registers) }.map_err(|_| registers.bx)
}

/// Frees the block at `segment`.
///
/// # Safety
/// `segment` must come from [`allocate`], and not be used again.
#[inline(never)]
pub(super) unsafe fn free(segment: u16) {
    #[cfg(not(feature = "com"))]
    super::spare::release();
    // SAFETY: guaranteed by the caller.
    unsafe { free_block(segment) }
}

/// Returns the block at `segment` to DOS.
///
/// # Safety
/// `segment` must come from [`allocate_block`], and not be used again.
#[inline]
pub(super) unsafe fn free_block(segment: u16) {
    // SAFETY: guaranteed by the caller.
    let _ = unsafe { call_dos(&mut Registers { ax: FREE, es: segment, ..Registers::default() }) };
}

/// Returns the size in bytes of the largest free block.
pub fn largest_free() -> usize {
    // This request for a megabyte always fails, so nothing leaks.
    allocate(usize::MAX).err().unwrap_or(0)
}

/// Copies `len` bytes from `from` to `to`, in ascending address order.
///
/// # Safety
/// The caller must own the `len` bytes at `to`.
#[inline(never)]
pub(super) unsafe fn copy(from: FarAddress, to: FarAddress, mut len: usize) {
    const CHUNK_SIZE: usize = 0x8000;
    const CHUNK_ADDRESS_STEP: u32 = (CHUNK_SIZE as u32 / 16) << 16;
    let (mut from, mut to) = (from.to_bits(), to.to_bits());
    while len > 0 {
        let count = len.min(CHUNK_SIZE);
        // SAFETY: a near range ends within its segment, and a far one starts below offset 16.
        unsafe {
            asm!(
                "push ds", "push es", "push si",
                "push eax", "pop si", "pop ds",
                "push edx", "pop di", "pop es",
                "mov ax, cx", "shr cx, 2", "rep movsd",
                "mov cx, ax", "and cx, 3", "rep movsb",
                "pop si", "pop es", "pop ds",
                inout("eax") from => _,
                in("edx") to,
                inout("ecx") count => _,
                out("edi") _,
            );
        }
        (from, to) = (from.wrapping_add(CHUNK_ADDRESS_STEP), to.wrapping_add(CHUNK_ADDRESS_STEP));
        len -= count;
    }
}

/// An owned, paragraph-aligned array in far memory. Every access is bounds-checked.
pub struct Block<T> {
    segment: u16,
    len: usize,
    values: PhantomData<*mut T>,
}

impl<T: Copy> Block<T> {
    /// Allocates a block for `len` values without initialising them.
    ///
    /// # Safety
    /// No value may be read before it is written, unless any bytes are a valid `T`.
    unsafe fn uninitialised(len: usize) -> Result<Self, Error> {
        let needed = len.saturating_mul(size_of::<T>());
        let segment = allocate(needed).map_err(|free| Error::OutOfMemory { needed, free })?;
        Ok(Self { segment, len, values: PhantomData })
    }

    /// Allocates a block of `len` copies of `value`.
    pub fn filled(len: usize, value: T) -> Result<Self, Error> {
        // SAFETY: filled on the next line.
        let mut block = unsafe { Self::uninitialised(len)? };
        block.fill(value);
        Ok(block)
    }

    /// Sets every element to `value`.
    pub fn fill(&mut self, value: T) {
        if self.len > 0 {
            self.write(0, &[value]);
        }
        let mut filled_count = 1;
        while filled_count < self.len {
            let count = filled_count.min(self.len - filled_count);
            // SAFETY: both ranges are checked, and the first has been written.
            unsafe {
                copy(
                    self.get_address(0, count),
                    self.get_address(filled_count, count),
                    count * size_of::<T>(),
                )
            };
            filled_count += count;
        }
    }

    /// Returns the number of elements.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Returns the address of element `index`. Panics unless `count` elements start there.
    #[inline(always)]
    #[track_caller]
    pub(super) fn get_address(&self, index: usize, count: usize) -> FarAddress {
        // The message has no values: keeping them in registers adds instructions to every access.
        assert!(index <= self.len && count <= self.len - index, "far access out of bounds");
        FarAddress::from_byte_offset(self.segment, index * size_of::<T>())
    }

    /// Returns the element at `index`. Panics if `index` is out of bounds.
    #[inline(always)]
    #[track_caller]
    pub fn get(&self, index: usize) -> T {
        let from = self.get_address(index, 1);
        let mut value = MaybeUninit::<T>::uninit();
        let to = value.as_mut_ptr();
        macro_rules! load {
            ($class:ident, $bits:ty, $instruction:literal) => {{
                let bits: MaybeUninit<$bits>;
                asm!("mov fs, {:x}", $instruction, in(reg) from.segment, lateout($class) bits,
                    in(reg) u32::from(from.offset), options(readonly, nostack, preserves_flags));
                to.cast::<MaybeUninit<$bits>>().write_unaligned(bits)
            }};
        }
        // SAFETY: the address is checked, and holds the bytes of a `T`.
        unsafe {
            match size_of::<T>() {
                1 => load!(reg_byte, u8, "mov {}, fs:[{}]"),
                2 => load!(reg, u16, "mov {:x}, fs:[{}]"),
                4 => load!(reg, u32, "mov {}, fs:[{}]"),
                size => copy(from, FarAddress::near(to), size),
            }
            value.assume_init()
        }
    }

    /// Stores `value` at `index`. Panics if `index` is out of bounds.
    #[inline(always)]
    #[track_caller]
    pub fn set(&mut self, index: usize, value: T) {
        let to = self.get_address(index, 1);
        let from = &raw const value;
        macro_rules! store {
            ($class:ident, $bits:ty, $instruction:literal) => {
                asm!("mov fs, {:x}", $instruction, in(reg) to.segment, in(reg) u32::from(to.offset),
                    in($class) from.cast::<MaybeUninit<$bits>>().read_unaligned(),
                    options(nostack, preserves_flags))
            };
        }
        // SAFETY: the address is checked, and the block is borrowed exclusively.
        unsafe {
            match size_of::<T>() {
                1 => store!(reg_byte, u8, "mov fs:[{}], {}"),
                2 => store!(reg, u16, "mov fs:[{}], {:x}"),
                4 => store!(reg, u32, "mov fs:[{}], {}"),
                size => copy(FarAddress::near(from), to, size),
            }
        }
    }

    /// Copies elements from `index` onwards into `values`. Panics if the range is out of bounds.
    #[track_caller]
    pub fn read(&self, index: usize, values: &mut [T]) {
        let from = self.get_address(index, values.len());
        // SAFETY: the range is checked, and the slice is borrowed exclusively.
        unsafe { copy(from, FarAddress::near(values.as_mut_ptr()), size_of_val(values)) }
    }

    /// Copies `values` to the elements from `index` onwards. Panics if the range is out of bounds.
    #[track_caller]
    pub fn write(&mut self, index: usize, values: &[T]) {
        let to = self.get_address(index, values.len());
        // SAFETY: the range is checked, and the block is borrowed exclusively.
        unsafe { copy(FarAddress::near(values.as_ptr()), to, size_of_val(values)) }
    }
}

impl Block<u8> {
    /// Allocates `len` bytes with unspecified values, for a caller that will overwrite them all.
    pub fn new(len: usize) -> Result<Self, Error> {
        // SAFETY: any byte is a `u8`.
        unsafe { Self::uninitialised(len) }
    }

    /// Borrows the block as a read-only segment.
    #[inline(always)]
    pub fn segment(&self) -> Segment<'_> {
        // SAFETY: the borrow keeps the block alive.
        unsafe { Segment::from_raw(self.segment) }
    }

    /// Borrows the block as a writable segment.
    #[inline(always)]
    pub fn segment_mut(&mut self) -> SegmentMut<'_> {
        // SAFETY: the borrow is exclusive, and keeps the block alive.
        unsafe { SegmentMut::from_raw(self.segment) }
    }
}

impl<T> Drop for Block<T> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: the block owns the segment, and no borrow remains.
        unsafe { free(self.segment) }
    }
}
