//! The asset format of a palette: three DAC levels for each colour.

use super::pack::Kind;
use super::{Bytes, Stored};
use crate::base::Palette;

impl Stored for Palette {
    const KIND: Kind = Kind::Palette;

    #[inline(never)]
    fn from_bytes(Bytes(block): Bytes) -> Self {
        let mut palette = Self::BLACK;
        for (index, colour) in palette.0.iter_mut().enumerate() {
            block.segment().read_unchecked(index as u16 * 3, colour.levels_mut());
        }
        palette
    }

    #[cfg(not(target_os = "none"))]
    fn to_bytes(&self) -> std::vec::Vec<u8> {
        self.0.iter().flat_map(|colour| colour.levels()).collect()
    }
}
