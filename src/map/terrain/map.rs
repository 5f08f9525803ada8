//! A grid of terrains, and the tiles that are derived from it.

use super::cell::hash_position;
use super::history::History;
use super::resolver::Resolver;
use super::{Cell, Terrain, TerrainSet};
use crate::Error;
use crate::asset::pack::Kind;
use crate::asset::{Bytes, Stored};
use crate::base::panic_with_values;
use crate::map::{TileMap, TileSize};
use crate::math::{Point, Rect};
use crate::storage::create_limit_error;
use crate::sys::segment::Segment;

/// The size of the stored set, which starts the tile map's extra data. Paragraph-aligned rows
/// follow.
const SET_PARAGRAPHS: u16 = TerrainSet::STORED_LEN.div_ceil(16) as u16;
const NOT_IN_SET: &str = "terrain ?, variant ? is not in the terrain set";

/// An autotiled grid of [`Cell`]s and their tiles, in far memory at three bytes per cell.
///
/// The tiles depend only on the cells, and every method that changes a cell updates them. Those
/// methods return the cells whose tiles may have changed, for a [`Minimap`](super::Minimap).
#[doc(alias = "autotile")]
pub struct TerrainMap {
    pub(super) tiles: TileMap,
    pub(super) set: TerrainSet,
    pub(super) history: Option<History>,
    /// The paragraph of row 0 in the tile map's block. `row_paragraphs` is the distance between
    /// rows.
    first_row: u16,
    row_paragraphs: u16,
}

impl TerrainMap {
    /// Creates a map of `dimensions` columns and rows of `terrain`, with pseudo-random variants.
    /// Panics if `set` lacks `terrain`.
    #[track_caller]
    pub fn new(
        set: &TerrainSet,
        size: TileSize,
        dimensions: impl Into<Point>,
        terrain: Terrain,
    ) -> Result<Self, Error> {
        assert_in_set(set, Cell::new(terrain, 0));
        Self::from_fn(set, size, dimensions, |position| Ok(choose_variant(set, terrain, position)))
    }

    /// Creates a map of `dimensions` columns and rows, and calls `cell` for each position, row by
    /// row.
    ///
    /// Rule violations are not repaired. A cell that `set` lacks returns an error, so the cells may
    /// come from a file.
    pub fn from_fn(
        set: &TerrainSet,
        size: TileSize,
        dimensions: impl Into<Point>,
        mut cell: impl FnMut(Point) -> Result<Cell, Error>,
    ) -> Result<Self, Error> {
        let mut map = Self::new_unresolved(set, size, dimensions.into())?;
        for position in map.cells().points() {
            match cell(position)? {
                cell if set.contains(cell) => map.set_unchecked(position, cell),
                cell => return Err(create_limit_error(NOT_IN_SET, &split_cell(cell))),
            }
        }
        map.resolve(map.cells());
        Ok(map)
    }

    /// Creates a map whose cells are 0. The map must not be drawn until every cell is resolved.
    pub(super) fn new_unresolved(
        set: &TerrainSet,
        size: TileSize,
        dimensions: Point,
    ) -> Result<Self, Error> {
        let row_paragraphs = (dimensions.x as usize).div_ceil(16);
        let extra_paragraphs =
            row_paragraphs.wrapping_mul(dimensions.y as usize).wrapping_add(SET_PARAGRAPHS.into());
        let mut tiles = TileMap::with_extra_data(size, dimensions, extra_paragraphs)?;
        tiles.mark_all_filled(set.tile_count());
        tiles.paragraph_mut(tiles.extra_data_paragraph()).write_unchecked(0, &set.to_bytes());
        Ok(Self::from_parts(tiles, *set))
    }

    fn from_parts(tiles: TileMap, set: TerrainSet) -> Self {
        let (first_row, row_paragraphs) =
            (tiles.extra_data_paragraph() + SET_PARAGRAPHS, tiles.columns.div_ceil(16));
        Self { tiles, set, history: None, first_row, row_paragraphs }
    }

    /// Returns the map's terrains and pairs.
    #[inline]
    pub fn terrain_set(&self) -> &TerrainSet {
        &self.set
    }

    /// Returns the resolved tiles, for drawing, a [`Layer`](crate::map::Layer) or a
    /// [`Camera`](crate::map::Camera).
    #[inline]
    pub fn tile_map(&self) -> &TileMap {
        &self.tiles
    }

    /// Returns the map's bounds in cells: `right` is the column count, and `bottom` the row count.
    #[doc(alias = "cell_bounds")]
    #[inline]
    pub fn cells(&self) -> Rect {
        self.tiles.cells()
    }

    /// Returns the cell at `position`, or `None` if `position` is outside the map.
    #[inline]
    pub fn get(&self, position: impl Into<Point>) -> Option<Cell> {
        let position = position.into();
        self.cells().contains(position).then(|| self.get_unchecked(position))
    }

    /// Returns the terrain at `position`, or `None` if `position` is outside the map.
    #[inline]
    pub fn terrain(&self, position: impl Into<Point>) -> Option<Terrain> {
        self.get(position).map(Cell::terrain)
    }

    /// Returns an iterator over the cells in row-major order, the order of
    /// [`from_fn`](Self::from_fn).
    pub fn iter(&self) -> impl Iterator<Item = Cell> {
        self.cells().points().map(|position| self.get_unchecked(position))
    }

    /// Recomputes the tiles of `cells`. A game need not call this, because every change updates its
    /// tiles.
    #[inline(never)]
    pub fn resolve(&mut self, cells: Rect) {
        let mut resolver = Resolver::new();
        resolver.load_tables(self);
        resolver.start(self.clip_to_map(cells));
        while resolver.next_violation(self).is_some() {}
    }

    /// Resolves the cells in `changed` and their neighbours, and returns that rectangle.
    pub(super) fn resolve_around(&mut self, changed: Rect) -> Rect {
        let affected = self.affected_by(changed);
        self.resolve(affected);
        affected
    }

    /// Returns `cells` extended by their neighbours, clipped to the map.
    pub(super) fn affected_by(&self, cells: Rect) -> Rect {
        if cells.is_empty() { EMPTY_RECT } else { self.clip_to_map(grow_rect(cells)) }
    }

    #[inline(never)]
    pub(super) fn clip_to_map(&self, cells: Rect) -> Rect {
        cells.intersection(self.cells()).unwrap_or(EMPTY_RECT)
    }

    #[inline(always)]
    pub(super) fn row(&self, y: i32) -> Segment<'_> {
        self.tiles.paragraph(self.first_row + self.row_paragraphs * y as u16)
    }

    /// Returns the cell at `position`, which must be inside the map.
    #[inline(always)]
    pub(super) fn get_unchecked(&self, position: Point) -> Cell {
        Cell(self.row(position.y).byte_unchecked(position.x as u16))
    }

    /// Writes `cell` at `position`, which must be inside the map. Updates neither tiles nor
    /// history.
    #[inline(always)]
    pub(super) fn set_unchecked(&mut self, position: Point, cell: Cell) {
        let row = self.first_row + self.row_paragraphs * position.y as u16;
        self.tiles.paragraph_mut(row).set_byte_unchecked(position.x as u16, cell.0);
    }
}

impl Stored for TerrainMap {
    const KIND: Kind = Kind::TerrainMap;

    fn from_bytes(bytes: Bytes) -> Self {
        let (tiles, mut set) = (TileMap::from_bytes(bytes), [0; TerrainSet::STORED_LEN]);
        tiles.paragraph(tiles.extra_data_paragraph()).read_unchecked(0, &mut set);
        Self::from_parts(tiles, TerrainSet::from_bytes(set))
    }

    #[cfg(not(target_os = "none"))]
    fn to_bytes(&self) -> std::vec::Vec<u8> {
        self.tiles.to_bytes()
    }
}

pub(super) const EMPTY_RECT: Rect = Rect::new(0, 0, 0, 0);

#[track_caller]
pub(super) fn assert_in_set(set: &TerrainSet, cell: Cell) {
    if !set.contains(cell) {
        panic_with_values(NOT_IN_SET, &split_cell(cell));
    }
}

/// Returns the terrain number and the variant of `cell`, the values for [`NOT_IN_SET`].
fn split_cell(cell: Cell) -> [i32; 2] {
    [cell.terrain().index() as i32, cell.variant().into()]
}

/// Returns a cell of `terrain` with the pseudo-random variant that painting gives `position`.
#[inline(always)]
pub(super) fn choose_variant(set: &TerrainSet, terrain: Terrain, position: Point) -> Cell {
    // Inverting y decorrelates this variant from the variant of a transition at `position`.
    let variant = hash_position(Point::new(position.x, !position.y), set.variants(terrain));
    Cell::new(terrain, variant % Cell::MOST_VARIANTS)
}

#[inline(always)]
pub(super) fn grow_rect(Rect { left, top, right, bottom }: Rect) -> Rect {
    Rect { left: left - 1, top: top - 1, right: right + 1, bottom: bottom + 1 }
}

/// Calls `visit` for each border cell of `ring`, which must be at least two cells wide.
#[inline(always)]
pub(super) fn for_each_border_cell(ring: Rect, mut visit: impl FnMut(Point)) {
    for y in ring.top..ring.bottom {
        let step = if y == ring.top || y == ring.bottom - 1 { 1 } else { ring.width() - 1 };
        let mut position = Point::new(ring.left, y);
        while position.x < ring.right {
            visit(position);
            position.x += step;
        }
    }
}

#[inline(always)]
pub(super) fn cell_to_rect(position: Point) -> Rect {
    Rect { left: position.x, top: position.y, right: position.x + 1, bottom: position.y + 1 }
}

/// Calls [`Rect::union`] out of line, because its code is too large to duplicate.
#[inline(never)]
pub(super) fn union_rects(cells: Rect, more: Rect) -> Rect {
    cells.union(more)
}
