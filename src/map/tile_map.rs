//! Tile maps: grids of tiles in far memory.

use super::placement::Placement;
use super::tile_layer::TileLayer;
use super::{Tile, TileSet, TileSize, Wrap};
use crate::Error;
use crate::asset::pack::Kind;
use crate::asset::{Bytes, Stored};
use crate::gfx::Canvas;
use crate::map::panics::panic_cell_outside_map;
use crate::math::{Point, Rect};
use crate::platform::revision::Revision;
use crate::storage::create_limit_error;
use crate::sys::memory::Block;
use crate::sys::segment::{Segment, SegmentMut};

/// A grid of [`Tile`]s in far memory, at two bytes per cell.
///
/// ```
/// use treize::map::{Tile, TileSize};
/// use treize::prelude::*;
///
/// let tiles = TileSet::from_fn(TileSize::Eight, 2, |tile, _, row| row.fill(10 + tile as u8))?;
/// let mut map = TileMap::new(TileSize::Eight, (100, 100))?;
/// map.set((1, 0), 1);
/// assert_eq!(map.get((0, 0)), Some(Tile::EMPTY));
///
/// let mut surface = Surface::new(320, 200)?;
/// map.draw(&mut surface.canvas(), &tiles, (5, 0));
/// assert_eq!([2, 3].map(|x| surface.pixel((x, 0))), [Some(0), Some(11)]);
/// # Ok::<(), Error>(())
/// ```
pub struct TileMap {
    /// A header paragraph for the fields below, then the paragraph-aligned rows. A cell is its
    /// tile's bits times an eighth of the tile size, which for an unflipped tile is its offset in a
    /// plane.
    block: Block<u8>,
    pub(super) size: TileSize,
    pub(super) columns: u16,
    pub(super) rows: u16,
    /// One more than the highest tile number that the map has ever held.
    pub(super) required_tile_count: u16,
    /// The number of cells that are empty or flipped.
    pub(super) irregular_cell_count: u32,
    /// Renewed whenever a cell may have changed.
    pub(super) revision: Revision,
    /// The axes along which the map repeats. An asset stores this field.
    pub wraps: Wrap,
}

impl TileMap {
    /// The maximum number of columns, and of rows.
    #[doc(alias = "MAX_SIDE")]
    pub const LARGEST: i32 = 2048;

    /// Creates a non-wrapping map of `dimensions` columns and rows of empty cells.
    #[inline]
    pub fn new(size: TileSize, dimensions: impl Into<Point>) -> Result<Self, Error> {
        Self::with_extra_data(size, dimensions.into(), 0)
    }

    /// Creates a map with `extra_paragraphs` after its rows, so that an owner's data shares the
    /// allocation.
    pub(super) fn with_extra_data(
        size: TileSize,
        dimensions: Point,
        extra_paragraphs: usize,
    ) -> Result<Self, Error> {
        let Point { x: columns, y: rows } = dimensions;
        let sides = 1..=Self::LARGEST;
        let len = || {
            16 * (1
                + usize::from(row_paragraphs(columns as u16)) * rows as usize
                + extra_paragraphs)
        };
        if !sides.contains(&columns) || !sides.contains(&rows) || len() >= 1 << 20 {
            return Err(create_limit_error(
                "map size ?x? is not 1 to 2048 a side and under 1 MB",
                &[columns, rows],
            ));
        }
        Ok(Self {
            block: Block::filled(len(), 0)?,
            size,
            columns: columns as u16,
            rows: rows as u16,
            required_tile_count: 0,
            irregular_cell_count: (columns * rows) as u32,
            revision: Revision::new(),
            wraps: Wrap::Never,
        })
    }

    /// Returns the size of the map's tiles.
    #[inline]
    pub fn tile_size(&self) -> TileSize {
        self.size
    }

    /// Returns the map's bounds in cells: `right` is the column count, and `bottom` the row count.
    #[doc(alias = "cell_bounds")]
    #[inline]
    pub fn cells(&self) -> Rect {
        Rect { left: 0, top: 0, right: self.columns.into(), bottom: self.rows.into() }
    }

    /// Returns the column count and the row count.
    #[inline(always)]
    pub(super) fn dimensions(&self) -> Point {
        Point::new(self.columns.into(), self.rows.into())
    }

    /// Returns the map's width and height in pixels.
    #[inline(always)]
    pub(super) fn pixel_size(&self) -> Point {
        self.dimensions() * self.size.pixels()
    }

    /// Returns the map's bounds in pixels.
    #[inline]
    pub fn bounds(&self) -> Rect {
        let Point { x: right, y: bottom } = self.pixel_size();
        Rect { left: 0, top: 0, right, bottom }
    }

    /// Returns the size of the map in far memory, in bytes.
    #[doc(alias = "size_in_bytes")]
    pub fn memory(&self) -> usize {
        self.block.len()
    }

    /// Returns the tile in `cell`, or `None` if `cell` is outside the map. `cell` is not wrapped.
    #[inline]
    pub fn get(&self, cell: impl Into<Point>) -> Option<Tile> {
        let cell = cell.into();
        self.cells().contains(cell).then(|| self.tile(cell.x as u16, cell.y as u16))
    }

    /// Stores `tile` in `cell`. Panics if `cell` is outside the map.
    #[inline]
    #[track_caller]
    pub fn set(&mut self, cell: impl Into<Point>, tile: impl Into<Tile>) {
        self.replace(cell.into(), tile.into());
    }

    /// Returns the tile of every cell in row-major order, for example for [`TileSet::prepared`].
    pub fn tiles(&self) -> impl Iterator<Item = Tile> {
        (0..self.rows).flat_map(move |y| (0..self.columns).map(move |x| self.tile(x, y)))
    }

    /// Draws the map with its pixel `scroll` at the origin of `canvas`. A [`Layer`](super::Layer)
    /// has more options.
    ///
    /// Panics if `tiles` has a different tile size from the map, or lacks a tile that the map has
    /// ever held.
    #[inline]
    #[track_caller]
    pub fn draw(&self, canvas: &mut Canvas, tiles: &TileSet, scroll: impl Into<Point>) {
        let (layer, area) = (TileLayer::new(self, tiles), canvas.clip());
        let placement =
            Placement { size: self.pixel_size(), scroll: scroll.into(), wraps: self.wraps };
        layer.draw(canvas, area, &placement);
    }

    #[track_caller]
    fn replace(&mut self, cell: Point, tile: Tile) {
        let Some(old) = self.get(cell) else { panic_cell_outside_map(cell, self.dimensions()) };
        let count_irregular =
            |tile: Tile| u32::from(tile == Tile::EMPTY || tile.orientation() != 0);
        self.irregular_cell_count =
            self.irregular_cell_count + count_irregular(tile) - count_irregular(old);
        self.required_tile_count = self.required_tile_count.max(tile.id().map_or(0, |id| id + 1));
        let filled = |tile| u16::from(tile != Tile::EMPTY);
        let filled =
            self.row(cell.y as u16).word_unchecked(2 * self.columns) + filled(tile) - filled(old);
        let (word, count) = (tile.0 * self.cell_scale(), 2 * self.columns);
        let mut row = self.row_mut(cell.y as u16);
        row.write_unchecked(2 * cell.x as u16, &word.to_le_bytes());
        row.write_unchecked(count, &filled.to_le_bytes());
    }

    /// Marks every cell as non-empty and unflipped. The caller must then write each cell with
    /// [`encode_id`](Self::encode_id) of a number below `tile_count`.
    pub(super) fn mark_all_filled(&mut self, tile_count: u16) {
        let columns = self.columns;
        (0..self.rows)
            .for_each(|y| self.row_mut(y).write_unchecked(2 * columns, &columns.to_le_bytes()));
        (self.required_tile_count, self.irregular_cell_count) = (tile_count, 0);
    }

    /// Returns the cell word of unflipped tile `id`. Consecutive numbers differ by `encode_id(0)`.
    #[inline(always)]
    pub(super) fn encode_id(&self, id: u16) -> u16 {
        (id + 1) * self.size as u16
    }

    /// Returns the paragraph at which the owner's extra data starts.
    #[inline(always)]
    pub(super) fn extra_data_paragraph(&self) -> u16 {
        1 + self.row_paragraphs() * self.rows
    }

    #[inline(always)]
    pub(super) fn paragraph(&self, paragraph: u16) -> Segment<'_> {
        self.block.segment().skip(paragraph)
    }

    #[inline(always)]
    pub(super) fn paragraph_mut(&mut self, paragraph: u16) -> SegmentMut<'_> {
        self.revision = Revision::new();
        self.block.segment_mut().into_skipped(paragraph)
    }

    #[inline(always)]
    pub(super) fn row_mut(&mut self, row: u16) -> SegmentMut<'_> {
        self.paragraph_mut(1 + self.row_paragraphs() * row)
    }

    /// Returns whether every cell of `row`, a result of [`row`](Self::row), is empty.
    #[inline(always)]
    pub(super) fn is_row_empty(&self, row: Segment) -> bool {
        row.word_unchecked(2 * self.columns) == 0
    }

    #[inline(always)]
    pub(super) fn tile(&self, column: u16, row: u16) -> Tile {
        self.decode_word(self.row(row).word_unchecked(2 * column))
    }

    /// Returns the tile of a cell that holds `word`.
    #[inline(always)]
    pub(super) fn decode_word(&self, word: u16) -> Tile {
        Tile(word / self.cell_scale())
    }

    #[inline(always)]
    fn cell_scale(&self) -> u16 {
        self.size as u16 / Tile::ORIENTATION_COUNT
    }

    /// Returns a segment that starts at the cells of `row`, and continues with the rows below.
    #[inline(always)]
    pub(super) fn row(&self, row: u16) -> Segment<'_> {
        self.paragraph(1 + self.row_paragraphs() * row)
    }

    #[inline(always)]
    pub(super) fn row_paragraphs(&self) -> u16 {
        row_paragraphs(self.columns)
    }
}

/// Returns a row's size in paragraphs. The count of non-empty cells follows the row's cells, and is
/// also the kernel's spare word.
#[inline(always)]
fn row_paragraphs(columns: u16) -> u16 {
    columns / 8 + 1
}

impl Stored for TileMap {
    const KIND: Kind = Kind::TileMap;

    fn from_bytes(Bytes(block): Bytes) -> Self {
        let header = block.segment();
        Self {
            size: TileSize::from_stored(header.word_unchecked(0)),
            columns: header.word_unchecked(2),
            rows: header.word_unchecked(4),
            required_tile_count: header.word_unchecked(6),
            irregular_cell_count: header.dword_unchecked(8),
            revision: Revision::new(),
            wraps: Wrap::new(header.byte_unchecked(12) != 0, header.byte_unchecked(13) != 0),
            block,
        }
    }

    #[cfg(not(target_os = "none"))]
    fn to_bytes(&self) -> std::vec::Vec<u8> {
        let words = [self.size as u16, self.columns, self.rows, self.required_tile_count];
        [
            words.map(u16::to_le_bytes).as_flattened(),
            &self.irregular_cell_count.to_le_bytes(),
            &[self.wraps.x().into(), self.wraps.y().into(), 0, 0],
            &self.block.bytes()[16..],
        ]
        .concat()
    }
}
