//! Lookup tables for recolouring and blending.

use crate::Error;
use crate::asset::pack::Kind;
use crate::asset::{Bytes, Stored};
use crate::sys::memory::Block;
use crate::sys::segment::Segment;

/// A lookup table with a replacement for each of the 256 colours, for recolouring sprites.
#[doc(alias("ColorMap", "palette swap"))]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ColourMap(pub [u8; 256]);

impl ColourMap {
    /// The map from every colour to itself.
    pub const IDENTITY: Self = {
        let (mut map, mut colour) = ([0; 256], 0);
        while colour < map.len() {
            map[colour] = colour as u8;
            colour += 1;
        }
        Self(map)
    };

    /// Returns this map with the `len` colours that start at `from` mapped to those that start at
    /// `to`.
    pub const fn with_ramp(mut self, from: u8, to: u8, len: u8) -> Self {
        let mut step = 0;
        while step < len {
            self.0[from.wrapping_add(step) as usize] = to.wrapping_add(step);
            step += 1;
        }
        self
    }
}

/// A 64 KB lookup table of the result of drawing each colour over each other colour, for
/// translucency.
#[doc(alias("alpha blending", "transparency"))]
pub struct BlendTable(Block<u8>);

impl BlendTable {
    /// Builds the table whose entry for each pair of colours is `blend(over, under)`.
    pub fn from_fn(blend: impl FnMut(u8, u8) -> u8) -> Result<Self, Error> {
        let mut table = Self::blank()?;
        table.fill(blend);
        Ok(table)
    }

    pub(super) fn blank() -> Result<Self, Error> {
        Block::new(1 << 16).map(Self)
    }

    pub(super) fn fill(&mut self, mut blend: impl FnMut(u8, u8) -> u8) {
        for over in 0..=u8::MAX {
            let mut row = [0; 256];
            for (under, result) in row.iter_mut().enumerate() {
                *result = blend(over, under as u8);
            }
            self.0.write(usize::from(over) << 8, &row);
        }
    }

    /// Returns the colour that results from drawing `over` on `under`.
    #[inline]
    pub fn get(&self, over: u8, under: u8) -> u8 {
        self.segment().byte_unchecked(u16::from_be_bytes([over, under]))
    }

    #[inline(always)]
    pub(crate) fn segment(&self) -> Segment<'_> {
        self.0.segment()
    }
}

impl Stored for BlendTable {
    const KIND: Kind = Kind::BlendTable;

    fn from_bytes(Bytes(block): Bytes) -> Self {
        Self(block)
    }

    #[cfg(not(target_os = "none"))]
    fn to_bytes(&self) -> std::vec::Vec<u8> {
        self.0.bytes().to_vec()
    }
}
