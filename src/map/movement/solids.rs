//! Collision queries against a map's tiles.

use super::Shape;
use crate::map::{Tile, TileFlags, TileMap, TileSet};
use crate::math::{Point, Rect};

/// A map with the collision shape of each tile flag, for a [`Mover`](super::Mover).
///
/// The struct only borrows, so create it each tick. Nothing is solid outside a non-wrapping map. A
/// query accepts any area, and visits only the map's cells.
#[doc(alias = "TileColliders")]
#[derive(Clone, Copy)]
pub struct Solids<'a> {
    map: &'a TileMap,
    tiles: &'a TileSet,
    shapes: &'a [(TileFlags, Shape)],
}

impl<'a> Solids<'a> {
    /// Creates the colliders of `map`. A tile uses the first entry of `shapes` whose flags are all
    /// set on the tile; with no such entry, the tile is not solid.
    pub fn new(map: &'a TileMap, tiles: &'a TileSet, shapes: &'a [(TileFlags, Shape)]) -> Self {
        Self { map, tiles, shapes }
    }

    /// Returns whether any pixel of `area` is in a block or below a slope.
    pub fn overlap(&self, area: Rect) -> bool {
        self.get_blocking_flags(area, false).is_some()
    }

    /// Returns the union of the flags of all cells that `area` overlaps.
    pub fn flags_in(&self, area: Rect) -> TileFlags {
        let mut combined = TileFlags::NONE;
        self.for_each_flagged(area, |_, flags, _| combined |= flags);
        combined
    }

    /// Returns whether `flags`, a union over several tiles, can include the flags of a slope.
    pub(super) fn may_include_slope(&self, flags: TileFlags) -> bool {
        self.shapes.iter().any(|&(required, shape)| shape.is_slope() && flags.contains(required))
    }

    /// Returns the flags of the tiles that block `area`, or `None` if no tile does. Platforms block
    /// only if `is_landing`.
    pub(super) fn get_blocking_flags(&self, area: Rect, is_landing: bool) -> Option<TileFlags> {
        let mut combined = TileFlags::NONE;
        self.for_each_flagged(area, |tile, flags, area_in_cell| {
            let shape = self.shapes.iter().find(|&&(required, _)| flags.contains(required));
            if shape.is_some_and(|(_, shape)| {
                shape.blocks_area(tile, self.map.tile_size(), area_in_cell, is_landing)
            }) {
                combined |= flags;
            }
        });
        (!combined.is_empty()).then_some(combined)
    }

    /// Reduces `pixel` to the map's bounds along each wrapping axis.
    pub(super) fn wrap_pixel(&self, pixel: Point) -> Point {
        let wrap = |wraps: bool, pixel: i32, extent: i32| {
            if wraps { pixel.rem_euclid(extent) } else { pixel }
        };
        let (wraps, extent) = (self.map.wraps, self.map.pixel_size());
        Point::new(wrap(wraps.x(), pixel.x, extent.x), wrap(wraps.y(), pixel.y, extent.y))
    }

    #[inline(always)]
    pub(super) fn get_map(&self) -> &TileMap {
        self.map
    }

    /// Returns a non-negative area that covers the same pixels of the map as `area`, and is at most
    /// one tile larger than the map. The result is empty if `area` misses the map.
    #[cold]
    #[inline(never)]
    pub(super) fn clip_area(&self, area: Rect) -> Rect {
        let tile_size: i32 = self.map.tile_size().pixels();
        let clip_range = |wraps: bool, start: i32, end: i32, extent: i32| {
            if !wraps {
                return (start.max(0), end.min(extent));
            }
            // A shape is tested per cell, so the extra tile makes every cell complete once.
            let length: u32 = end.abs_diff(start).min((extent + tile_size) as u32);
            let start: i32 = start.rem_euclid(extent);
            (start, start + length as i32)
        };
        let (wraps, extent) = (self.map.wraps, self.map.pixel_size());
        let (left, right) = clip_range(wraps.x(), area.left, area.right, extent.x);
        let (top, bottom) = clip_range(wraps.y(), area.top, area.bottom, extent.y);
        Rect { left, top, right, bottom }
    }

    /// Calls `visit` for each tile under `area` that has any flag, with its flags and with the area
    /// relative to its cell.
    #[inline(always)]
    fn for_each_flagged(&self, mut area: Rect, mut visit: impl FnMut(Tile, TileFlags, Rect)) {
        if area.is_empty() {
            return;
        }
        let shift: u32 = self.map.tile_size().pixels().trailing_zeros();
        let Point { x: column_count, y: row_count } = self.map.dimensions();
        if area.left | area.top < 0
            || area.right > column_count << shift
            || area.bottom > row_count << shift
        {
            area = self.clip_area(area);
            if area.is_empty() {
                return;
            }
        }
        let wrap_index = |index: i32, count: i32| (index as u32 % count as u32) as u16;
        for row in area.top >> shift..((area.bottom - 1) >> shift) + 1 {
            let map_row: u16 =
                if row < row_count { row as u16 } else { wrap_index(row, row_count) };
            for column in area.left >> shift..((area.right - 1) >> shift) + 1 {
                let map_column: u16 = if column < column_count {
                    column as u16
                } else {
                    wrap_index(column, column_count)
                };
                let tile: Tile = self.map.tile(map_column, map_row);
                let flags: TileFlags = self.tiles.flags_of(tile);
                if !flags.is_empty() {
                    let (Rect { left, top, right, bottom }, x, y) =
                        (area, column << shift, row << shift);
                    visit(
                        tile,
                        flags,
                        Rect { left: left - x, top: top - y, right: right - x, bottom: bottom - y },
                    );
                }
            }
        }
    }
}
