//! Tile sets: the images that a map's cells refer to.

mod animation;
mod builder;
pub(super) mod layout;

use layout::{Layout, OPACITY_SHIFT, TileAttribute};

use super::{Tile, TileFlags, TileSize};
use crate::Error;
use crate::asset::pack::Kind;
use crate::asset::{Bytes, Stored};
use crate::base::panic_with_values;
use crate::gfx::Surface;
use crate::map::panics::panic_missing_tile;
use crate::math::Point;
use crate::platform::revision::Revision;
use crate::sys::memory::Block;
use crate::sys::segment::Segment;

/// The fraction of a tile's pixels that are opaque.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opacity {
    /// Every pixel is opaque, as in all tiles of an unmasked set.
    Opaque,
    /// Some pixels are transparent.
    Partial,
    /// Every pixel is transparent: colour 0 in a masked set.
    #[doc(alias = "Transparent")]
    Blank,
}

/// Square tile images in far memory, with their flags and animations. An asset stores all three.
///
/// Every set can draw every orientation of a [`Tile`]; [`prepared`](Self::prepared) makes flipped
/// tiles fast. Methods that take a tile number panic unless it is less than [`count`](Self::count).
///
/// ```
/// use treize::map::{Opacity, TileSize};
/// use treize::prelude::*;
///
/// const SOLID: u16 = 1;
/// let image = Surface::from_fn(24, 8, |x, y| u8::from(x + y > 15))?;
/// let mut tiles = TileSet::masked(&image, TileSize::Eight)?;
/// tiles.set_flags(2, SOLID);
/// let opacities = [0, 1, 2].map(|id| tiles.opacity(id));
/// assert_eq!(opacities, [Opacity::Blank, Opacity::Partial, Opacity::Opaque]);
/// # Ok::<(), Error>(())
/// ```
pub struct TileSet {
    block: Block<u8>,
    pub(super) layout: Layout,
    /// The revision of the images, which never change.
    pub(super) image_revision: Revision,
    /// Renewed whenever an animated tile shows another frame.
    pub(super) frame_revision: Revision,
}

impl TileSet {
    /// The maximum number of tiles in a set.
    #[doc(alias = "MAX_COUNT")]
    pub const MOST: u16 = Tile::ID_COUNT;

    /// Slices `image` into opaque tiles of `size`, numbered from 0 in row-major order.
    pub fn new(image: &Surface, size: TileSize) -> Result<Self, Error> {
        builder::slice_image(image, size, false)
    }

    /// Slices `image` as [`new`](Self::new) does, with colour 0 transparent.
    #[doc(alias = "transparent")]
    pub fn masked(image: &Surface, size: TileSize) -> Result<Self, Error> {
        builder::slice_image(image, size, true)?.with_runs()
    }

    /// Creates `count` opaque tiles. `fill(tile, y, row)` supplies the pixels of each row.
    pub fn from_fn(
        size: TileSize,
        count: usize,
        mut fill: impl FnMut(usize, i32, &mut [u8]),
    ) -> Result<Self, Error> {
        builder::fill(size, count, false, &mut fill)
    }

    /// Creates tiles as [`from_fn`](Self::from_fn) does, with colour 0 transparent.
    pub fn masked_from_fn(
        size: TileSize,
        count: usize,
        mut fill: impl FnMut(usize, i32, &mut [u8]),
    ) -> Result<Self, Error> {
        builder::fill(size, count, true, &mut fill)?.with_runs()
    }

    fn from_block(block: Block<u8>, layout: Layout) -> Self {
        let revision = Revision::new();
        Self { block, layout, image_revision: revision, frame_revision: revision }
    }

    /// Returns the size of each tile.
    #[doc(alias = "tile_size")]
    #[inline]
    pub fn size(&self) -> TileSize {
        self.layout.size
    }

    /// Returns the number of tiles.
    #[doc(alias = "tile_count")]
    #[inline]
    pub fn count(&self) -> u16 {
        self.layout.count
    }

    /// Returns whether colour 0 is transparent.
    #[inline]
    pub fn is_masked(&self) -> bool {
        self.layout.masked
    }

    /// Returns the size of the set in far memory, in bytes.
    #[doc(alias = "size_in_bytes")]
    pub fn memory(&self) -> usize {
        self.block.len()
    }

    /// Returns the opacity of the base image of tile `id`, regardless of animation.
    #[track_caller]
    pub fn opacity(&self, id: u16) -> Opacity {
        match self.get_attribute(id, TileAttribute::FrameAndOpacity) >> OPACITY_SHIFT {
            0 => Opacity::Opaque,
            1 => Opacity::Partial,
            _ => Opacity::Blank,
        }
    }

    /// Returns the flags of tile `id`. Flags are game-defined, default to 0, and are not animated.
    #[inline]
    #[track_caller]
    pub fn flags(&self, id: u16) -> u16 {
        self.get_attribute(id, TileAttribute::Flags)
    }

    /// Replaces the flags of tile `id` with `flags`.
    #[track_caller]
    pub fn set_flags(&mut self, id: u16, flags: impl Into<TileFlags>) {
        self.set_attribute(id, TileAttribute::Flags, flags.into().bits());
    }

    /// Copies row `y` of the base image of tile `id` into `pixels`, regardless of the frame that it
    /// is [`showing`](Self::showing). Panics if `y` is outside the tile, or `pixels` is longer than
    /// a row.
    #[track_caller]
    pub fn read_row(&self, id: u16, y: i32, pixels: &mut [u8]) {
        let side = self.size().pixels();
        self.assert_valid_id(id);
        if !(0..side).contains(&y) || pixels.len() > side as usize {
            panic_with_values(
                "read_row: y ? or length ? is outside tile size ?",
                &[y, pixels.len() as i32, side],
            );
        }
        self.plane(y as u16).read_unchecked(self.layout.base_offset(id), pixels);
    }

    /// Returns the colour that `tile` currently shows at `position` in its cell, or `None` if
    /// nothing is drawn there.
    #[track_caller]
    pub fn pixel(&self, tile: Tile, position: impl Into<Point>) -> Option<u8> {
        let (id, position, inside) =
            (self.showing(tile.id()?), position.into(), 0..self.size().pixels());
        (inside.contains(&position.x) && inside.contains(&position.y))
            .then(|| {
                self.get_base_pixel(id, tile.source_pixel(self.size(), position.x, position.y))
            })
            .filter(|&colour| colour != 0 || !self.is_masked())
    }

    #[inline(always)]
    fn get_base_pixel(&self, id: u16, position: Point) -> u8 {
        self.plane(position.y as u16)
            .byte_unchecked(self.layout.base_offset(id) + position.x as u16)
    }

    /// Returns a segment that starts at plane `y`, which holds row `y` of every image.
    #[inline(always)]
    pub(super) fn plane(&self, y: u16) -> Segment<'_> {
        self.segment().skip(self.layout.planes + y * self.layout.plane_paragraphs)
    }

    #[inline(always)]
    pub(super) fn segment(&self) -> Segment<'_> {
        self.block.segment()
    }

    #[inline(always)]
    #[track_caller]
    fn assert_valid_id(&self, id: u16) {
        if id >= self.count() {
            panic_missing_tile(id, self.count());
        }
    }

    #[inline]
    #[track_caller]
    fn get_attribute(&self, id: u16, attribute: TileAttribute) -> u16 {
        self.assert_valid_id(id);
        self.segment().word_unchecked(self.layout.attribute_offset(id, attribute))
    }

    #[track_caller]
    fn set_attribute(&mut self, id: u16, attribute: TileAttribute, value: u16) {
        self.assert_valid_id(id);
        self.set_word(self.layout.attribute_offset(id, attribute), value);
    }

    fn set_word(&mut self, offset: u16, word: u16) {
        self.block.write(offset.into(), &word.to_le_bytes());
    }
}

impl Stored for TileSet {
    const KIND: Kind = Kind::TileSet;

    fn from_bytes(Bytes(block): Bytes) -> Self {
        let layout = Layout::read(block.segment());
        Self::from_block(block, layout)
    }

    #[cfg(not(target_os = "none"))]
    fn to_bytes(&self) -> std::vec::Vec<u8> {
        let header = self.layout.to_bytes();
        [&header, &self.block.bytes()[header.len()..]].concat()
    }
}
