//! Borrowed far memory, addressed by segment and offset, for the engine's internal use.
//!
//! The `_unchecked` accessors have no bounds check on DOS. The code that computes their offsets
//! also runs on the host, where an access outside the block or past offset FFFFh panics.

use core::arch::asm;
use core::marker::PhantomData;
use core::mem::MaybeUninit;

use super::call::FarAddress;
use super::memory::copy;

/// A read-only view of a far memory block, from a paragraph boundary to the block's end.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Segment<'a>(u16, PhantomData<&'a [u8]>);

impl Segment<'_> {
    /// Borrows the memory at `segment` for reading.
    ///
    /// # Safety
    /// The memory must stay allocated for the lifetime.
    #[inline(always)]
    pub(super) unsafe fn from_raw(segment: u16) -> Self {
        Self(segment, PhantomData)
    }

    /// Returns the segment number, as loaded into a segment register.
    #[inline(always)]
    pub fn number(self) -> u16 {
        self.0
    }

    /// Returns the view that starts `paragraphs * 16` bytes later.
    #[inline(always)]
    pub fn skip(self, paragraphs: u16) -> Self {
        Self(self.0.wrapping_add(paragraphs), PhantomData)
    }

    /// Reads the byte at `offset`. The caller must guarantee that `offset` is inside the block.
    #[inline(always)]
    pub fn byte_unchecked(self, offset: u16) -> u8 {
        let value;
        // SAFETY: only reads memory, at an offset that the caller keeps in bounds.
        unsafe {
            asm!("mov fs, {:x}", "mov {}, fs:[{}]", in(reg) self.0, lateout(reg_byte) value,
                in(reg) u32::from(offset), options(pure, readonly, nostack, preserves_flags));
        }
        value
    }

    /// Reads the little-endian `u16` at `offset`.
    ///
    /// The caller must guarantee that both bytes are inside the block, and that `offset <= 0xFFFE`.
    #[inline(always)]
    pub fn word_unchecked(self, offset: u16) -> u16 {
        let value;
        // SAFETY: only reads memory, at an offset that the caller keeps in bounds.
        unsafe {
            asm!("mov fs, {:x}", "mov {:x}, fs:[{}]", in(reg) self.0, lateout(reg) value,
                in(reg) u32::from(offset), options(pure, readonly, nostack, preserves_flags));
        }
        value
    }

    /// Reads the little-endian `u32` at `offset`.
    ///
    /// The caller must guarantee that all 4 bytes are inside the block, and that
    /// `offset <= 0xFFFC`.
    #[inline(always)]
    pub fn dword_unchecked(self, offset: u16) -> u32 {
        let value;
        // SAFETY: only reads memory, at an offset that the caller keeps in bounds.
        unsafe {
            asm!("mov fs, {:x}", "mov {}, fs:[{}]", in(reg) self.0, lateout(reg) value,
                in(reg) u32::from(offset), options(pure, readonly, nostack, preserves_flags));
        }
        value
    }

    /// Reads the little-endian `i32` at the constant `OFFSET`.
    ///
    /// The caller must guarantee that all 4 bytes are inside the block, and that
    /// `OFFSET <= 0xFFFC`.
    #[inline(always)]
    pub fn field_unchecked<const OFFSET: u16>(self) -> i32 {
        let value;
        // SAFETY: only reads memory, at an offset that the caller keeps in bounds.
        unsafe {
            asm!("mov fs, {:x}", "mov {}, fs:[{}]", in(reg) self.0, lateout(reg) value,
                const OFFSET, options(pure, readonly, nostack, preserves_flags));
        }
        value
    }

    /// Reads two consecutive `i32`s at the constant `OFFSET`, with one segment register load on
    /// DOS.
    ///
    /// The caller must guarantee that all 8 bytes are inside the block, and that
    /// `OFFSET <= 0xFFF8`.
    #[inline(always)]
    pub fn fields_unchecked<const OFFSET: u16>(self) -> (i32, i32) {
        let (first, second);
        // SAFETY: only reads memory, at an offset that the caller keeps in bounds.
        unsafe {
            asm!("mov fs, {0:x}", "mov {1}, fs:[{3}]", "mov {2}, fs:[{3} + 4]",
                in(reg) self.0, lateout(reg) first, lateout(reg) second, const OFFSET,
                options(pure, readonly, nostack, preserves_flags));
        }
        (first, second)
    }

    /// Fills `bytes` from the far memory at `offset`.
    ///
    /// The caller must guarantee that the range is inside the block, and that
    /// `offset + bytes.len() <= 0x1_0000`.
    pub fn read_unchecked(self, offset: u16, bytes: &mut [u8]) {
        let from = FarAddress::from_byte_offset(self.0, offset.into());
        // SAFETY: writes only `bytes`, and the caller keeps the source range in bounds.
        unsafe { copy(from, FarAddress::near(bytes.as_mut_ptr()), bytes.len()) }
    }
}

/// A writable view of a far memory block, from a paragraph boundary to the block's end.
#[repr(transparent)]
pub struct SegmentMut<'a>(u16, PhantomData<&'a mut [u8]>);

impl SegmentMut<'_> {
    /// Borrows the memory at `segment` for writing.
    ///
    /// # Safety
    /// The memory must stay allocated, and be exclusive to the caller, for the lifetime.
    #[inline(always)]
    pub(super) unsafe fn from_raw(segment: u16) -> Self {
        Self(segment, PhantomData)
    }

    /// Reborrows the view, starting `paragraphs * 16` bytes later.
    #[inline(always)]
    pub fn skip(&mut self, paragraphs: u16) -> SegmentMut<'_> {
        SegmentMut(self.0.wrapping_add(paragraphs), PhantomData)
    }

    /// Converts the view to one that starts `paragraphs * 16` bytes later, with the same lifetime.
    #[inline(always)]
    pub fn into_skipped(self, paragraphs: u16) -> Self {
        Self(self.0.wrapping_add(paragraphs), PhantomData)
    }

    /// Converts the view to one that starts 16 bytes earlier. The block must contain those bytes.
    #[inline(always)]
    pub fn into_paragraph_before(self) -> Self {
        Self(self.0 - 1, PhantomData)
    }

    /// Reborrows the view as read-only.
    #[inline(always)]
    pub fn shared(&self) -> Segment<'_> {
        Segment(self.0, PhantomData)
    }

    /// Writes `value` at `offset`. The caller must guarantee that `offset` is inside the block.
    #[inline(always)]
    pub fn set_byte_unchecked(&mut self, offset: u16, value: u8) {
        // SAFETY: the borrow is exclusive, and the caller keeps the access in bounds.
        unsafe {
            asm!("mov fs, {:x}", "mov fs:[{}], {}", in(reg) self.0, in(reg) u32::from(offset),
                in(reg_byte) value, options(nostack, preserves_flags));
        }
    }

    /// Writes `value` at `offset`, little-endian.
    ///
    /// The caller must guarantee that both bytes are inside the block, and that `offset <= 0xFFFE`.
    #[inline(always)]
    pub fn set_word_unchecked(&mut self, offset: u16, value: u16) {
        // SAFETY: the borrow is exclusive, and the caller keeps the access in bounds.
        unsafe {
            asm!("mov fs, {:x}", "mov fs:[{}], {:x}", in(reg) self.0, in(reg) u32::from(offset),
                in(reg) value, options(nostack, preserves_flags));
        }
    }

    /// Writes `value` at `offset`, little-endian.
    ///
    /// The caller must guarantee that all 4 bytes are inside the block, and that
    /// `offset <= 0xFFFC`.
    #[inline(always)]
    pub fn set_dword_unchecked(&mut self, offset: u16, value: u32) {
        // SAFETY: the borrow is exclusive, and the caller keeps the access in bounds.
        unsafe {
            asm!("mov fs, {:x}", "mov fs:[{}], {}", in(reg) self.0, in(reg) u32::from(offset),
                in(reg) value, options(nostack, preserves_flags));
        }
    }

    /// Copies `bytes` to the far memory at `offset`.
    ///
    /// The caller must guarantee that the range is inside the block, and that
    /// `offset + bytes.len() <= 0x1_0000`.
    pub fn write_unchecked(&mut self, offset: u16, bytes: &[u8]) {
        let to = FarAddress::from_byte_offset(self.0, offset.into());
        // SAFETY: the borrow is exclusive, and the caller keeps the access in bounds.
        unsafe { copy(FarAddress::near(bytes.as_ptr()), to, bytes.len()) }
    }
}

/// A buffer in near memory, paragraph-aligned on DOS so that it can be borrowed as a segment.
#[repr(align(16))]
pub struct AlignedBuffer<const LEN: usize>(MaybeUninit<[u8; LEN]>);

impl<const LEN: usize> AlignedBuffer<LEN> {
    /// Creates a buffer of unspecified bytes. On DOS only assembly reads them, so that is sound.
    #[inline(always)]
    pub fn uninitialised() -> Self {
        Self(MaybeUninit::uninit())
    }

    /// Borrows the buffer as a writable segment.
    #[inline(always)]
    pub fn segment_mut(&mut self) -> SegmentMut<'_> {
        let FarAddress { segment, offset } = FarAddress::near(self.0.as_mut_ptr());
        SegmentMut(segment + offset / 16, PhantomData)
    }
}
