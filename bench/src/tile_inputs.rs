//! The workloads' tile maps and scroll paths.

use treize::map::{TileSize, Wrap};
use treize::prelude::*;

use crate::inputs::pattern_colour;

/// Returns the scroll position of `frame` on a diagonal path.
pub fn scroll_offset(frame: usize) -> Point {
    Point::new(frame as i32 * 3 % 700, frame as i32 * 2 % 800)
}

/// Returns `count` tiles of the test pattern.
pub fn create_opaque_tiles(size: TileSize, count: usize) -> Result<TileSet, Error> {
    TileSet::from_fn(size, count, |tile, y, row| {
        (0..).zip(row).for_each(|(x, pixel)| *pixel = pattern_colour(x, y, tile as i32));
    })
}

/// Returns a wrapping map of `side` by `side` cells, filled by `tile(column, row)`.
pub fn create_map(
    size: TileSize,
    side: i32,
    tile: &dyn Fn(i32, i32) -> Tile,
) -> Result<TileMap, Error> {
    let mut map = TileMap::new(size, (side, side))?;
    for (column, row) in (0..side * side).map(|cell| (cell % side, cell / side)) {
        map.set((column, row), tile(column, row));
    }
    map.wraps = Wrap::Both;
    Ok(map)
}

/// Returns the tile of the test map at `column` and `row`.
pub fn pattern_tile(column: i32, row: i32) -> Tile {
    Tile::new(((column * 5 + row * 3) % 64) as u16)
}

/// Returns a map of 1,024x1,024 pixels, and its set of 64 tiles.
pub fn create_layer(size: TileSize) -> Result<(TileMap, TileSet), Error> {
    let mut map = create_map(size, 1024 / size.pixels(), &pattern_tile)?;
    map.wraps = Wrap::Never;
    Ok((map, create_opaque_tiles(size, 64)?))
}
