//! A tile map and its tiles, stored for sampling in any direction.

use super::AffineLayer;
use super::source::TexelSource;
use super::tile_cache::TileCache;
use crate::Error;
use crate::map::kernel::sampler::grid::bank_shift;
use crate::map::kernel::sampler::{SIDE, SampleRegion, TileGridSampler};
use crate::map::panics::{assert_tile_size, panic_cell_outside_map};
use crate::map::{Tile, TileMap, TileSet, Wrap};
use crate::math::{Point, Rect};
use crate::storage::create_limit_error;
use crate::sys::memory::Block;

const PLANE_BYTES: usize = (SIDE * SIDE) as usize;

/// A copy of a [`TileMap`] and of the tiles that it uses, for an [`AffineLayer`].
///
/// The map caches an image for each distinct [`Tile`]; each combination of flips is distinct.
/// Drawing is fastest with up to 256 distinct tiles, or 64 of 32 pixels. The source map and tile
/// set may be dropped after construction.
///
/// ```
/// use treize::map::{AffineMap, TileSize};
/// use treize::prelude::*;
///
/// let tiles = TileSet::from_fn(TileSize::Eight, 2, |tile, _, row| row.fill(10 + tile as u8))?;
/// let mut map = AffineMap::new(&TileMap::new(TileSize::Eight, (100, 100))?, &tiles)?;
/// map.set((1, 0), 1, &tiles)?;
///
/// let mut surface = Surface::new(320, 200)?;
/// map.layer().draw(&mut surface.canvas(), Affine::scale(fixed!(2), fixed!(2)));
/// assert_eq!([3, 4, 7, 8].map(|x| surface.pixel((x, 0)).unwrap()), [0, 11, 11, 0]);
/// # Ok::<(), Error>(())
/// ```
pub struct AffineMap {
    /// The sampler's cell plane, then its bank plane if there are several banks. The map is
    /// repeated as often as fits, so a power-of-two map fills a plane and wraps at no cost.
    planes: Block<u8>,
    tile_cache: TileCache,
    size: Point,
    /// The base-2 logarithm of the tile size.
    shift: u32,
    empty_cell_count: u32,
    masked: bool,
    /// The axes along which the map repeats.
    pub wraps: Wrap,
}

impl AffineMap {
    /// The maximum number of columns, and of rows.
    #[doc(alias = "MAX_SIDE")]
    pub const LARGEST: i32 = SIDE;

    /// Copies `map` and the tiles that it uses. Spare capacity is added as far as drawing stays as
    /// fast, up to 16 more than the tile count of `tiles`.
    ///
    /// Panics if `tiles` has a different tile size from `map`, or lacks a tile that `map` uses.
    #[track_caller]
    pub fn new(map: &TileMap, tiles: &TileSet) -> Result<Self, Error> {
        Self::from_tile_map(map, tiles, None)
    }

    /// Copies `map` as [`new`](Self::new) does, with capacity for `spare` more distinct tiles.
    #[doc(alias = "with_capacity")]
    #[track_caller]
    pub fn with_spare(map: &TileMap, tiles: &TileSet, spare: u16) -> Result<Self, Error> {
        Self::from_tile_map(map, tiles, Some(spare))
    }

    /// Creates a non-wrapping map of `dimensions` columns and rows, with no [`TileMap`] in memory.
    /// `tile` is called twice for each cell, and must return the same tile both times.
    #[track_caller]
    pub fn from_fn(
        tiles: &TileSet,
        dimensions: impl Into<Point>,
        tile: impl Fn(Point) -> Tile,
    ) -> Result<Self, Error> {
        Self::build(dimensions.into(), &tile, tiles, None)
    }

    #[track_caller]
    fn from_tile_map(map: &TileMap, tiles: &TileSet, spare: Option<u16>) -> Result<Self, Error> {
        assert_tile_size(tiles.size(), map.tile_size());
        let tile = |cell| map.get(cell).unwrap_or_default();
        let copy = Self::build(map.dimensions(), &tile, tiles, spare)?;
        Ok(Self { wraps: map.wraps, ..copy })
    }

    #[track_caller]
    fn build(
        size: Point,
        tile: &dyn Fn(Point) -> Tile,
        tiles: &TileSet,
        spare: Option<u16>,
    ) -> Result<Self, Error> {
        if !(1..=SIDE).contains(&size.x) || !(1..=SIDE).contains(&size.y) {
            return Err(create_limit_error(
                "AffineMap: size ?x? is not 1 to 256 a side",
                &[size.x, size.y],
            ));
        }
        let cells = Rect::new(0, 0, size.x, size.y).points().map(tile);
        let shift = tiles.size().pixels().ilog2();
        let bank = 1 << bank_shift(shift);
        let tile_cache = TileCache::new(cells, tiles, |used| match spare {
            Some(spare) => used + usize::from(spare),
            None => used.next_multiple_of(bank).min(used + usize::from(tiles.count()) + 16),
        })?;
        let planes = Block::filled(
            if tile_cache.capacity() > bank { 2 * PLANE_BYTES } else { PLANE_BYTES },
            0,
        )?;
        let (masked, wraps) = (tiles.is_masked(), Wrap::Never);
        let mut map = Self { planes, tile_cache, size, shift, empty_cell_count: 0, masked, wraps };
        (0..size.y).try_for_each(|y| map.fill_row(y, tile, tiles))?;
        Ok(map)
    }

    fn fill_row(
        &mut self,
        y: i32,
        tile: &dyn Fn(Point) -> Tile,
        tiles: &TileSet,
    ) -> Result<(), Error> {
        let (mut cells, mut banks) = ([0; SIDE as usize], [0; SIDE as usize]);
        for x in 0..self.size.x {
            let tile = tile(Point::new(x, y));
            self.empty_cell_count += u32::from(tile == Tile::EMPTY);
            let [cell, bank] = self.encode_tile(tile, tiles)?;
            for x in get_repetitions(x, self.size.x) {
                (cells[x], banks[x]) = (cell, bank);
            }
        }
        for y in get_repetitions(y, self.size.y) {
            self.planes.write(y * SIDE as usize, &cells);
            if self.has_banks() {
                self.planes.write(PLANE_BYTES + y * SIDE as usize, &banks);
            }
        }
        Ok(())
    }

    /// Returns a layer that draws the map. The layer is masked if the tile set was masked or if any
    /// cell is empty, because an empty cell is all colour 0.
    #[inline]
    pub fn layer(&self) -> AffineLayer<'_> {
        let period = |cells: i32| (SIDE - SIDE % cells) % SIDE;
        let (side, period) =
            (1 << self.shift, Point::new(period(self.size.x), period(self.size.y)));
        AffineLayer::from_source(self, self.size * side, period * side)
            .wrapping(self.wraps)
            .masked(self.masked || self.empty_cell_count > 0)
    }

    /// Returns the map's bounds in cells: `right` is the column count, and `bottom` the row count.
    #[doc(alias = "cell_bounds")]
    pub fn cells(&self) -> Rect {
        Rect::new(0, 0, self.size.x, self.size.y)
    }

    /// Returns the size of the map and its tile cache in far memory, in bytes.
    #[doc(alias = "size_in_bytes")]
    pub fn memory(&self) -> usize {
        self.planes.len() + self.tile_cache.size_in_bytes()
    }

    /// Returns the tile in `cell`, or `None` if `cell` is outside the map.
    pub fn get(&self, cell: impl Into<Point>) -> Option<Tile> {
        let cell = cell.into();
        self.cells().contains(cell).then(|| {
            let index = (cell.y * SIDE + cell.x) as usize;
            let bank = if self.has_banks() { self.planes.get(PLANE_BYTES + index) } else { 0 };
            self.tile_cache
                .tile(TileGridSampler::decode([self.planes.get(index), bank], self.shift))
        })
    }

    /// Stores `tile` in `cell`. A tile that the map has never held is copied from `tiles`, which
    /// returns an error if there is no [spare capacity](Self::with_spare).
    ///
    /// Panics if `cell` is outside the map, or `tiles` differs from the set that the map was built
    /// from.
    #[track_caller]
    pub fn set(
        &mut self,
        cell: impl Into<Point>,
        tile: impl Into<Tile>,
        tiles: &TileSet,
    ) -> Result<(), Error> {
        let (position, tile) = (cell.into(), tile.into());
        let Some(old) = self.get(position) else { panic_cell_outside_map(position, self.size) };
        let [cell, bank] = self.encode_tile(tile, tiles)?;
        self.empty_cell_count += u32::from(tile == Tile::EMPTY);
        self.empty_cell_count -= u32::from(old == Tile::EMPTY);
        for y in get_repetitions(position.y, self.size.y) {
            for index in get_repetitions(position.x, self.size.x).map(|x| y * SIDE as usize + x) {
                self.planes.set(index, cell);
                if self.has_banks() {
                    self.planes.set(PLANE_BYTES + index, bank);
                }
            }
        }
        Ok(())
    }

    /// Updates the cached tiles whose animation frame has changed in [`TileSet::set_time`].
    #[track_caller]
    pub fn animate(&mut self, tiles: &TileSet) {
        self.tile_cache.animate(tiles);
    }

    fn has_banks(&self) -> bool {
        self.planes.len() > PLANE_BYTES
    }

    /// Returns the bytes of the cell plane and the bank plane for `tile`, which is cached if new.
    #[track_caller]
    fn encode_tile(&mut self, tile: Tile, tiles: &TileSet) -> Result<[u8; 2], Error> {
        Ok(TileGridSampler::encode(self.tile_cache.get_or_insert(tile, tiles)?, self.shift))
    }
}

/// Returns the rows or columns of a plane that repeat `index`, on a map axis of `len` cells.
fn get_repetitions(index: i32, len: i32) -> impl Iterator<Item = usize> {
    (0..SIDE / len).map(move |copy| (copy * len + index) as usize)
}

impl TexelSource for AffineMap {
    fn sample(&self, region: SampleRegion) {
        let cells = self.planes.segment();
        let banks = self.has_banks().then(|| cells.skip((PLANE_BYTES / 16) as u16));
        TileGridSampler { cells, banks, tiles: self.tile_cache.segment(), shift: self.shift }
            .sample(region);
    }
}
