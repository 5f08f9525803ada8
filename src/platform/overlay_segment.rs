//! The directory entry of an overlay segment, which the post-linker writes and the loader reads.

use core::cell::Cell;

/// The directory entry, in near data, of a code segment whose functions the same overlays reach.
///
/// In the executable, the code is followed by fixups: the 16-bit offsets of the segment numbers to
/// patch. Those in the code come first, then those in near data, where the jump tables are.
#[repr(C)]
#[derive(Default)]
pub struct OverlaySegment {
    /// The mask of the overlays that reach the segment.
    pub users: u32,
    /// The byte offset of the code in the executable.
    pub position: u32,
    /// The checksum of the code, XORed with the checksum of the fixups.
    pub checksum: u32,
    /// The size of the code in bytes.
    pub len: u16,
    /// The number of fixups in the code.
    pub fixups_in_code: u16,
    /// The number of fixups in near data.
    pub fixups_in_data: u16,
    /// The number of running overlays that need the segment.
    pub reference_count: Cell<u16>,
    /// The run-time segment number, or 0 while the code is not loaded.
    pub segment: Cell<u16>,
}

impl OverlaySegment {
    /// The link-time segment number of directory entry 0. No resident segment is this high.
    pub const FIRST_SEGMENT: u16 = 0xF000;
}

#[cfg(not(target_os = "none"))]
impl OverlaySegment {
    /// Creates the entry for `code` and `fixups`, with `position` and `users` set to 0.
    pub fn from_code(code: &[u8], fixups: &[u8], fixups_in_code: usize) -> Self {
        use crate::host::segment::Segment;
        use crate::platform::checksum::checksum;
        let [code_checksum, fixups_checksum] =
            [code, fixups].map(|bytes| checksum(Segment::from_slice(bytes), bytes.len()));
        Self {
            checksum: code_checksum ^ fixups_checksum,
            len: code.len() as u16,
            fixups_in_code: fixups_in_code as u16,
            fixups_in_data: (fixups.len() / 2 - fixups_in_code) as u16,
            ..Self::default()
        }
    }

    /// Serialises the entry in its DOS memory layout.
    pub fn to_bytes(&self) -> std::vec::Vec<u8> {
        let pair = |low, high| u32::from(low) | u32::from(high) << 16;
        let counts = [
            pair(self.len, self.fixups_in_code),
            pair(self.fixups_in_data, self.reference_count.get()),
        ];
        let segment: u32 = self.segment.get().into();
        let words = [self.users, self.position, self.checksum, counts[0], counts[1], segment];
        words.into_iter().flat_map(u32::to_le_bytes).collect()
    }
}
