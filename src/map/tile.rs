//! The value of a map's cell: a tile number and its flips.

use core::fmt;

use crate::math::Point;

/// The side of a square tile, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum TileSize {
    Eight = 8,
    Sixteen = 16,
    ThirtyTwo = 32,
}

impl TileSize {
    /// Returns the size with a side of `pixels`, or `None` unless `pixels` is 8, 16 or 32.
    pub fn from_pixels(pixels: i32) -> Option<Self> {
        [Self::Eight, Self::Sixteen, Self::ThirtyTwo]
            .into_iter()
            .find(|size| size.pixels() == pixels)
    }

    /// Returns the side in pixels.
    #[inline(always)]
    pub const fn pixels(self) -> i32 {
        self as i32
    }

    /// Decodes a size that an asset stores as `word`.
    pub(super) fn from_stored(word: u16) -> Self {
        Self::from_pixels(word.into()).unwrap_or(Self::Eight)
    }
}

/// A tile's number and flips, or the empty tile.
///
/// The flips match Tiled's: the diagonal flip is applied first, whatever the order of the calls.
///
/// ```
/// use treize::map::{Tile, TileSize};
/// use treize::prelude::*;
///
/// let clockwise = Tile::new(7).flip_diagonal(true).flip_x(true);
/// assert_eq!(clockwise.id(), Some(7));
/// // Its top right shows what was at the top left.
/// assert_eq!(clockwise.source_pixel(TileSize::Eight, 7, 0), Point::ZERO);
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Tile(
    /// The flips in the low three bits, and the tile number plus one above them.
    pub(super) u16,
);

const FLIP_X: u16 = 1;
const FLIP_Y: u16 = 2;
const FLIP_DIAGONAL: u16 = 4;

impl Tile {
    /// The empty tile, which draws nothing and has no flips.
    pub const EMPTY: Self = Self(0);
    /// The number of valid tile numbers.
    pub(super) const ID_COUNT: u16 = 2047;
    /// The number of combinations of flips.
    pub(super) const ORIENTATION_COUNT: u16 = 8;

    /// Returns tile `id`, unflipped. Panics unless `id` is less than
    /// [`TileSet::MOST`](super::TileSet::MOST).
    #[inline]
    #[track_caller]
    pub const fn new(id: u16) -> Self {
        assert!(id < Self::ID_COUNT, "Tile::new: id is above 2046");
        Self((id + 1) * Self::ORIENTATION_COUNT)
    }

    /// Returns the tile's number, or `None` for the empty tile.
    #[inline]
    pub const fn id(self) -> Option<u16> {
        (self.0 / Self::ORIENTATION_COUNT).checked_sub(1)
    }

    /// Returns the tile with its horizontal flip toggled if `flip` is true.
    #[inline]
    #[must_use]
    pub const fn flip_x(self, flip: bool) -> Self {
        self.flipped(flip as u16 * FLIP_X)
    }

    /// Returns the tile with its vertical flip toggled if `flip` is true.
    #[inline]
    #[must_use]
    pub const fn flip_y(self, flip: bool) -> Self {
        self.flipped(flip as u16 * FLIP_Y)
    }

    /// Returns the tile with its diagonal flip toggled if `flip` is true. That flip swaps rows and
    /// columns, before the other flips.
    #[doc(alias = "transpose")]
    #[inline]
    #[must_use]
    pub const fn flip_diagonal(self, flip: bool) -> Self {
        self.flipped(flip as u16 * FLIP_DIAGONAL)
    }

    /// Returns whether the tile is flipped horizontally.
    #[inline]
    pub const fn is_flipped_x(self) -> bool {
        self.0 & FLIP_X != 0
    }

    /// Returns whether the tile is flipped vertically.
    #[inline]
    pub const fn is_flipped_y(self) -> bool {
        self.0 & FLIP_Y != 0
    }

    /// Returns whether the tile's rows and columns are swapped.
    #[inline]
    pub const fn is_flipped_diagonally(self) -> bool {
        self.0 & FLIP_DIAGONAL != 0
    }

    /// Returns the pixel of the unflipped tile that appears at (`x`, `y`) in the cell.
    #[inline]
    pub const fn source_pixel(self, size: TileSize, x: i32, y: i32) -> Point {
        let last = size.pixels() - 1;
        let x = if self.is_flipped_x() { last - x } else { x };
        let y = if self.is_flipped_y() { last - y } else { y };
        if self.is_flipped_diagonally() { Point::new(y, x) } else { Point::new(x, y) }
    }

    /// Returns the flips as a number below [`Self::ORIENTATION_COUNT`], which is 0 for no flip.
    #[inline(always)]
    pub(super) const fn orientation(self) -> u16 {
        self.0 % Self::ORIENTATION_COUNT
    }

    #[inline(always)]
    pub(super) const fn flipped(self, orientation: u16) -> Self {
        if self.0 == Self::EMPTY.0 { self } else { Self(self.0 ^ orientation) }
    }
}

impl From<u16> for Tile {
    #[inline]
    #[track_caller]
    fn from(id: u16) -> Self {
        Self::new(id)
    }
}

impl fmt::Debug for Tile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Some(id) = self.id() else { return f.write_str("Tile::EMPTY") };
        write!(f, "Tile::new({id})")?;
        [(FLIP_DIAGONAL, "diagonal"), (FLIP_X, "x"), (FLIP_Y, "y")]
            .into_iter()
            .filter(|(flip, _)| self.0 & flip != 0)
            .try_for_each(|(_, name)| write!(f, ".flip_{name}(true)"))
    }
}
