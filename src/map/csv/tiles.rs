//! Decoding of tile numbers and flip bits in Tiled's CSV export format.

use super::{Cause, Csv, Source, Visit};
use crate::Error;
use crate::map::{Tile, TileMap, TileSet};

const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;
const FLIP_DIAGONAL: u32 = 1 << 29;
const HEX_ROTATION: u32 = 1 << 28;

const NO_SUCH_TILE: &Cause =
    &Cause::new("there is no such tile; they are numbered from 0, and -1 is empty");
const HEX_ROTATION_UNSUPPORTED: &Cause = &Cause::new("a tile cannot be rotated by 60 degrees");

fn decode_tile(number: i32, tile_count: u16) -> Result<Tile, &'static Cause> {
    if number == -1 {
        return Ok(Tile::EMPTY);
    }
    let has = |bit| number as u32 & bit != 0;
    let id = number as u32 % HEX_ROTATION;
    if id >= tile_count.into() {
        return Err(NO_SUCH_TILE);
    } else if has(HEX_ROTATION) {
        return Err(HEX_ROTATION_UNSUPPORTED);
    }
    let tile = Tile::new(id as u16);
    Ok(tile.flip_diagonal(has(FLIP_DIAGONAL)).flip_x(has(FLIP_X)).flip_y(has(FLIP_Y)))
}

impl<S: Source> Csv<S> {
    /// Calls `visit` for each non-empty cell, decoded as a tile of a set that has `tile_count`
    /// tiles.
    pub fn for_each_tile(&mut self, tile_count: u16, visit: Visit<Tile>) -> Result<(), Error> {
        self.for_each(&mut |cell, number| match decode_tile(number, tile_count.min(TileSet::MOST))?
        {
            Tile::EMPTY => Ok(()),
            tile => visit(cell, tile),
        })
    }
}

impl TileMap {
    /// Reads a non-wrapping map for `tiles` from the CSV file at the DOS path `path`.
    ///
    /// ```no_run
    /// # use treize::prelude::*;
    /// # fn level(tiles: &TileSet) -> Result<(), Error> {
    /// let map = TileMap::load_csv("LEVELS\\CAVE.CSV", tiles)?;
    /// # Ok(()) }
    /// ```
    pub fn load_csv(path: &str, tiles: &TileSet) -> Result<Self, Error> {
        Self::from_csv(&mut Csv::open(path)?, tiles)
    }

    /// Reads a non-wrapping map for `tiles` from `csv`.
    pub fn from_csv(csv: &mut Csv<impl Source>, tiles: &TileSet) -> Result<Self, Error> {
        let mut map = Self::new(tiles.size(), csv.size())?;
        csv.for_each(&mut |cell, number| {
            decode_tile(number, tiles.count()).map(|tile| map.set(cell, tile))
        })?;
        Ok(map)
    }
}
