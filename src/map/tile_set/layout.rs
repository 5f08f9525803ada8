//! The layout of a tile set in far memory. The sections are, in order:
//!
//! - a paragraph for the [`Layout`];
//! - a paragraph for the empty cell and for each tile: a [`TileDrawDescriptor`] per orientation;
//! - each tile's [`TileAttribute`]s;
//! - the [animations](super::animation);
//! - the [planes](crate::map::kernel::tiles): a spare image, the base images, then flipped copies;
//! - the [compiled forms](crate::map::kernel::row_classifier::compiled_tile) of partly transparent
//!   tiles.
//!
//! All sections before the planes are within one segment.

use crate::map::kernel::row_classifier::TileDrawDescriptor;
use crate::map::{Tile, TileSize};
use crate::sys::segment::Segment;

/// The paragraph of the descriptor table.
pub const DESCRIPTOR_TABLE_PARAGRAPH: u16 = 1;
/// The size of one tile's descriptors, in bytes.
pub const TILE_DESCRIPTOR_BYTES: u16 =
    Tile::ORIENTATION_COUNT * size_of::<TileDrawDescriptor>() as u16;
/// The capacity for animation records, in bytes.
pub const ANIMATION_BYTES: u16 = 2048;

/// A word that is stored for each tile.
#[derive(Clone, Copy)]
pub enum TileAttribute {
    Flags,
    /// The tile whose descriptors this tile currently uses, and from bit [`OPACITY_SHIFT`] up, this
    /// tile's opacity.
    FrameAndOpacity,
}

pub const OPACITY_SHIFT: u16 = 14;
pub const FRAME_MASK: u16 = (1 << OPACITY_SHIFT) - 1;
const ATTRIBUTE_BYTES: u16 = 4;

#[derive(Clone, Copy)]
pub struct Layout {
    pub size: TileSize,
    pub count: u16,
    pub masked: bool,
    pub opaque_tile_count: u16,
    /// The size of the animation records in use, in bytes.
    pub animation_bytes: u16,
    /// The paragraph of the first plane. `plane_paragraphs` is the size of each plane.
    pub planes: u16,
    pub plane_paragraphs: u16,
}

impl Layout {
    /// Returns the layout for `count` tiles and `copies` flipped images, or `None` if a plane would
    /// exceed a segment.
    pub fn new(size: TileSize, count: u16, copies: usize, masked: bool) -> Option<Self> {
        let plane = (1 + usize::from(count) + copies) * size as usize;
        let plane_paragraphs = plane.div_ceil(16) as u16;
        let layout = Self {
            size,
            count,
            masked,
            opaque_tile_count: 0,
            animation_bytes: 0,
            planes: 0,
            plane_paragraphs,
        };
        let planes = (layout.animations() + ANIMATION_BYTES).div_ceil(16);
        (plane <= 1 << 16).then_some(Self { planes, ..layout })
    }

    pub fn read(from: Segment) -> Self {
        Self {
            size: TileSize::from_stored(from.word_unchecked(0)),
            count: from.word_unchecked(2),
            masked: from.word_unchecked(4) != 0,
            opaque_tile_count: from.word_unchecked(6),
            animation_bytes: from.word_unchecked(8),
            planes: from.word_unchecked(10),
            plane_paragraphs: from.word_unchecked(12),
        }
    }

    #[cfg(not(target_os = "none"))]
    pub fn to_bytes(self) -> std::vec::Vec<u8> {
        let Self {
            size,
            count,
            masked,
            opaque_tile_count,
            animation_bytes,
            planes,
            plane_paragraphs,
        } = self;
        [
            size as u16,
            count,
            masked.into(),
            opaque_tile_count,
            animation_bytes,
            planes,
            plane_paragraphs,
        ]
        .map(u16::to_le_bytes)
        .concat()
    }

    /// Returns the offset of the descriptor of `tile`.
    #[inline(always)]
    pub fn descriptor_offset(tile: Tile) -> u16 {
        16 * DESCRIPTOR_TABLE_PARAGRAPH + tile.0 * size_of::<TileDrawDescriptor>() as u16
    }

    #[inline(always)]
    pub fn attribute_offset(&self, id: u16, attribute: TileAttribute) -> u16 {
        16 * DESCRIPTOR_TABLE_PARAGRAPH
            + (self.count + 1) * TILE_DESCRIPTOR_BYTES
            + id * ATTRIBUTE_BYTES
            + 2 * attribute as u16
    }

    /// Returns the offset of the first animation record.
    #[inline(always)]
    pub fn animations(&self) -> u16 {
        self.attribute_offset(self.count, TileAttribute::Flags)
    }

    /// Returns the offset of the base image of tile `id` in each plane.
    #[inline(always)]
    pub fn base_offset(&self, id: u16) -> u16 {
        (id + 1) * self.size as u16
    }

    /// Returns the offset of plane `y` in the block. With `y` at the tile size, that is the planes'
    /// end.
    pub fn plane_start(&self, y: i32) -> usize {
        16 * (usize::from(self.planes) + y as usize * usize::from(self.plane_paragraphs))
    }
}
