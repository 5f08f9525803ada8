//! Depth-sorted drawing of tall tiles and units, from back to front.

use super::Grid;
use crate::gfx::{Canvas, Sprite};
use crate::map::panics::assert_same_size;
use crate::map::{Tile, TileMap};
use crate::math::{Point, Rect};

/// Tall objects on a grid, such as trees and houses: a sprite whose frames a map's tiles select.
///
/// A frame's anchor is drawn at its cell's centre. An object with a lower anchor is in front.
///
/// ```
/// use treize::map::grid::{CellShape, Grid, Scenery};
/// use treize::map::TileSize;
/// use treize::prelude::*;
///
/// let grid = Grid::new(CellShape::square(8), (4, 4))?;
/// let mut map = TileMap::new(TileSize::Eight, (4, 4))?;
/// map.set((1, 1), 0);
/// let walls = Scenery::new(Sprite::new(&Surface::from_fn(8, 8, |_, _| 5)?)?);
///
/// let mut surface = Surface::new(32, 32)?;
/// let mut units = [(Point::new(18, 13), 7), (Point::new(12, 11), 9)];
/// walls.draw(&mut surface.canvas(), &grid, &map, &mut units, |canvas, feet, &colour| {
///     canvas.fill_rect(Rect::new(feet.x, 12, 1, 1), colour);
/// });
/// assert_eq!([12, 18].map(|x| surface.pixel((x, 12))), [Some(5), Some(7)]);
/// # Ok::<(), Error>(())
/// ```
pub struct Scenery {
    sprite: Sprite,
    /// The bounding box of all frames and their mirror images, relative to the anchor.
    frame_bounds: Rect,
}

impl Scenery {
    /// Creates scenery whose tile `n` is frame `n` of `sprite`.
    pub fn new(sprite: Sprite) -> Self {
        let frame_bounds =
            (0..2 * sprite.frame_count()).fold(Rect::default(), |frame_bounds, index| {
                frame_bounds
                    .union(sprite.frame(index / 2).flip_x(index % 2 == 1).bounds(Point::ZERO))
            });
        Self { sprite, frame_bounds }
    }

    /// Returns the sprite that holds the scenery's frames.
    pub fn sprite(&self) -> &Sprite {
        &self.sprite
    }

    /// Draws the visible cells of `map` in the pixel space of `grid`, depth-sorted with `units`. A
    /// tile's horizontal flip is applied, and other flips are ignored.
    ///
    /// Each unit is its anchor pixel, which may be between cells, and a value for `draw_unit`. At
    /// equal y, a unit is in front of scenery and of earlier units. The call sorts `units`, so with
    /// hundreds of units, pass only those near the view.
    ///
    /// Panics if `grid` and `map` differ in size.
    pub fn draw<T>(
        &self,
        canvas: &mut Canvas,
        grid: &Grid,
        map: &TileMap,
        units: &mut [(Point, T)],
        mut draw_unit: impl FnMut(&mut Canvas, Point, &T),
    ) {
        for mut index in 1..units.len() {
            while index > 0 && units[index - 1].0.y > units[index].0.y {
                units.swap(index - 1, index);
                index -= 1;
            }
        }
        let mut units = units.iter().peekable();
        self.draw_depth_sorted(canvas, grid, map, &mut |canvas, y| {
            while let Some((anchor, unit)) = units.next_if(|(anchor, _)| anchor.y < y) {
                draw_unit(canvas, *anchor, unit);
            }
            units.peek().map_or(i32::MAX, |(anchor, _)| anchor.y)
        });
    }

    /// Draws the tiles from back to front. `draw_above(canvas, y)` must draw the units above
    /// scanline y, and return the y of the next unit.
    #[inline(never)]
    fn draw_depth_sorted(
        &self,
        canvas: &mut Canvas,
        grid: &Grid,
        map: &TileMap,
        draw_above: &mut dyn FnMut(&mut Canvas, i32) -> i32,
    ) {
        assert_same_size(grid.size, map.dimensions());
        let mut next_unit_y = i32::MIN;
        let cells = grid.visible_with(canvas.clip(), self.frame_bounds);
        cells.for_each_occupied(map, |[column, row], centre| {
            if next_unit_y < centre.y {
                next_unit_y = draw_above(canvas, centre.y);
            }
            self.draw_tile(canvas, map.tile(column, row), centre);
        });
        draw_above(canvas, i32::MAX);
    }

    #[inline(never)]
    fn draw_tile(&self, canvas: &mut Canvas, tile: Tile, centre: Point) {
        if let Some(id) = tile.id() {
            canvas.draw(self.sprite.frame(id.into()).flip_x(tile.is_flipped_x()), centre);
        }
    }
}
