//! The checksum of assets and overlays.

use crate::sys::segment::Segment;

/// Returns the checksum of the first `len` bytes of `bytes`.
///
/// Each step is a bijection, so a change within a single word always changes the result.
pub fn checksum(bytes: Segment, len: usize) -> u32 {
    let (mut sum, mut position) = (0_u32, 0);
    while position < len {
        let (segment, offset) = (bytes.skip((position / 16) as u16), position as u16 % 16);
        let has_dword = len - position >= 4;
        let value = if has_dword {
            segment.dword_unchecked(offset)
        } else {
            segment.byte_unchecked(offset).into()
        };
        sum = (sum ^ value).rotate_left(7).wrapping_mul(9);
        position += if has_dword { 4 } else { 1 };
    }
    sum
}
