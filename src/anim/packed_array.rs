//! Small far arrays with fast element access, for the pose data that every frame reads and writes.

use core::marker::PhantomData;

use crate::Error;
use crate::math::{Affine, Fixed, Vec2};
use crate::sys::memory::Block;
#[cfg(target_os = "none")]
use crate::sys::segment::{Segment, SegmentMut};

/// A type that converts to and from `N` dwords.
pub trait Packed<const N: usize> {
    fn pack(self) -> [u32; N];

    fn unpack(dwords: [u32; N]) -> Self;
}

/// A zero-initialised far array of up to 256 values. It is faster than a `FarArray`, because values
/// move through registers and only the fields that the caller uses are read.
pub struct PackedArray<T, const N: usize>(Block<u8>, PhantomData<T>);

impl<T: Packed<N>, const N: usize> PackedArray<T, N> {
    pub fn new(len: u16) -> Result<Self, Error> {
        Ok(Self(Block::filled(usize::from(len) * N * 4, 0)?, PhantomData))
    }

    #[cfg(target_os = "none")]
    #[inline(always)]
    pub fn segment(&self) -> Segment<'_> {
        self.0.segment()
    }

    #[cfg(target_os = "none")]
    #[inline(always)]
    pub fn segment_mut(&mut self) -> SegmentMut<'_> {
        self.0.segment_mut()
    }

    /// Returns the byte offset of `index`. The bounds check is needed because a game's own `Names`
    /// implementation can supply any index.
    #[inline(always)]
    fn get_offset(&self, index: u16) -> u16 {
        assert!(usize::from(index) * N * 4 < self.0.len(), "joint or element index out of range");
        index * N as u16 * 4
    }

    #[inline(always)]
    pub fn get(&self, index: u16) -> T {
        let (segment, offset) = (self.0.segment(), self.get_offset(index));
        let dword = |dword_index: usize| {
            if dword_index < N {
                segment.dword_unchecked(offset + 4 * dword_index as u16)
            } else {
                0
            }
        };
        // Unrolled by hand, since a build optimised for size would keep the loop.
        let dwords = [dword(0), dword(1), dword(2), dword(3), dword(4), dword(5)];
        T::unpack(*dwords.first_chunk().expect("N exceeds 6 dwords"))
    }

    #[inline(always)]
    pub fn set(&mut self, index: u16, value: T) {
        let mut offset = self.get_offset(index);
        let mut segment = self.0.segment_mut();
        for dword in value.pack() {
            segment.set_dword_unchecked(offset, dword);
            offset += 4;
        }
    }
}

#[inline(always)]
pub fn to_dword(value: Fixed) -> u32 {
    value.to_bits() as u32
}

#[inline(always)]
pub fn to_fixed(bits: u32) -> Fixed {
    Fixed::from_bits(bits as i32)
}

/// The size in bytes of a packed [`Affine`].
#[cfg(target_os = "none")]
pub const FRAME_SIZE: u16 = 6 * 4;

impl Packed<6> for Affine {
    #[inline(always)]
    fn pack(self) -> [u32; 6] {
        let Self { a, b, c, d, offset } = self;
        [to_dword(a), to_dword(b), to_dword(c), to_dword(d), to_dword(offset.x), to_dword(offset.y)]
    }

    #[inline(always)]
    fn unpack([a, b, c, d, x, y]: [u32; 6]) -> Self {
        let offset = Vec2::new(to_fixed(x), to_fixed(y));
        Self { a: to_fixed(a), b: to_fixed(b), c: to_fixed(c), d: to_fixed(d), offset }
    }
}
