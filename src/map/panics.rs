//! The argument checks that several map types share. Each panic is out of line, so that a caller
//! carries only a comparison and a call.

use super::TileSize;
use crate::base::panic_with_values;
use crate::math::Point;

/// Panics unless `set_size`, the tile size of a tile set, equals `map_size`, that of a map.
#[inline(always)]
#[track_caller]
pub fn assert_tile_size(set_size: TileSize, map_size: TileSize) {
    if set_size != map_size {
        panic_tile_size_mismatch(set_size, map_size);
    }
}

#[cold]
#[inline(never)]
#[track_caller]
fn panic_tile_size_mismatch(set_size: TileSize, map_size: TileSize) -> ! {
    panic_with_values(
        "tile size ? differs from the map's, ?",
        &[set_size.pixels(), map_size.pixels()],
    )
}

/// Panics unless a grid and a map have the same column count and row count.
#[inline(always)]
#[track_caller]
pub fn assert_same_size(grid_size: Point, map_size: Point) {
    if grid_size != map_size {
        panic_with_points("grid size ?x? differs from the map's, ?x?", grid_size, map_size);
    }
}

/// Panics because `cell` is outside a map of `map_size` columns and rows.
#[inline(always)]
#[track_caller]
pub fn panic_cell_outside_map(cell: Point, map_size: Point) -> ! {
    panic_with_points("cell (?, ?) is outside the ?x? map", cell, map_size)
}

#[cold]
#[inline(never)]
#[track_caller]
fn panic_with_points(template: &'static str, first: Point, second: Point) -> ! {
    panic_with_values(template, &[first.x, first.y, second.x, second.y])
}

/// Panics because tile `id` is not in a set of `tile_count` tiles.
#[cold]
#[inline(never)]
#[track_caller]
pub fn panic_missing_tile(id: u16, tile_count: u16) -> ! {
    panic_with_values("tile ? is not less than the tile count, ?", &[id.into(), tile_count.into()])
}
