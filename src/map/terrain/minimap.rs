//! A scaled image of an entire map.

use crate::Error;
use crate::gfx::Surface;
use crate::map::{TileMap, TileSet};
use crate::math::{Point, Rect};

/// An image of a map at any size. Each pixel is a point sample of the map at that pixel's centre.
///
/// ```
/// use treize::map::TileSize;
/// use treize::map::terrain::{Minimap, Terrain, TerrainMap, TerrainSet};
/// use treize::prelude::*;
///
/// let set = TerrainSet::new(&[1, 1], &[]);
/// let tiles = TileSet::from_fn(TileSize::Eight, 2, |tile, _, row| row.fill(10 + tile as u8))?;
/// let mut map = TerrainMap::new(&set, TileSize::Eight, (100, 50), Terrain::new(0))?;
/// let mut minimap = Minimap::new(map.tile_map(), &tiles, (50, 25))?;
///
/// let changed = map.paint(Rect::new(20, 10, 2, 2), Terrain::new(1));
/// minimap.update(map.tile_map(), &tiles, changed);
/// assert_eq!([9, 10].map(|x| minimap.picture().pixel((x, 5))), [Some(10), Some(11)]);
/// assert_eq!(minimap.to_world((10, 5)), Point::new(168, 88));
/// assert_eq!(minimap.frame(Rect::new(160, 80, 320, 192)), Rect::new(10, 5, 20, 12));
/// # Ok::<(), Error>(())
/// ```
pub struct Minimap {
    image: Surface,
    /// The map's size in map pixels.
    world: Point,
}

impl Minimap {
    /// Renders `map` into an image of `size` pixels. Panics if `tiles` lacks one of the map's
    /// tiles.
    pub fn new(map: &TileMap, tiles: &TileSet, size: impl Into<Point>) -> Result<Self, Error> {
        let (size, world) = (size.into(), map.pixel_size());
        let mut minimap = Self { image: Surface::new(size.x, size.y)?, world };
        minimap.update(map, tiles, map.cells());
        Ok(minimap)
    }

    /// Returns the minimap's image.
    #[doc(alias = "image")]
    #[inline]
    pub fn picture(&self) -> &Surface {
        &self.image
    }

    /// Redraws the part of the image that shows `cells`. Empty cells and transparent pixels become
    /// colour 0.
    #[inline(never)]
    pub fn update(&mut self, map: &TileMap, tiles: &TileSet, cells: Rect) {
        const CHUNK_WIDTH: usize = 64;
        let Some(cells) = cells.intersection(map.cells()) else { return };
        let side = map.tile_size().pixels();
        let (shift, corner) = (side.trailing_zeros(), cells.top_left() * side);
        let area =
            self.frame(Rect::new(corner.x, corner.y, cells.width() * side, cells.height() * side));
        let (width, mut chunk) = (self.image.width(), [0; CHUNK_WIDTH]);
        for y in area.top..area.bottom {
            let world_y = get_interval_centre(y, self.image.height(), self.world.y);
            for left in (area.left..area.right).step_by(CHUNK_WIDTH) {
                let chunk = &mut chunk[..CHUNK_WIDTH.min((area.right - left) as usize)];
                for (pixel, x) in chunk.iter_mut().zip(left..) {
                    let world_x = get_interval_centre(x, width, self.world.x);
                    let tile = map.get((world_x >> shift, world_y >> shift)).unwrap_or_default();
                    *pixel = tiles
                        .pixel(tile, (world_x & (side - 1), world_y & (side - 1)))
                        .unwrap_or(0);
                }
                self.image.write_row((left, y), chunk);
            }
        }
    }

    /// Converts `position` in the image, clamped to the image, to a map pixel, as for a mouse
    /// click.
    pub fn to_world(&self, position: impl Into<Point>) -> Point {
        let (position, width, height) = (position.into(), self.image.width(), self.image.height());
        Point::new(
            get_interval_centre(position.x.min(width - 1).max(0), width, self.world.x),
            get_interval_centre(position.y.min(height - 1).max(0), height, self.world.y),
        )
    }

    /// Converts `pixels`, a rectangle of the map such as the view or a unit, to a rectangle of the
    /// image.
    #[doc(alias = "world_to_minimap_rect")]
    #[inline(never)]
    pub fn frame(&self, pixels: Rect) -> Rect {
        let span = |start: i32, end: i32, len: i32, world: i32| {
            let scaled = |position: i32| position.min(world).max(0) * len;
            (scaled(start) / world, (scaled(end) + world - 1) / world)
        };
        let (left, right) = span(pixels.left, pixels.right, self.image.width(), self.world.x);
        let (top, bottom) = span(pixels.top, pixels.bottom, self.image.height(), self.world.y);
        Rect { left, top, right, bottom }
    }
}

/// Returns the centre of interval `index`, when `length` is divided into `count` equal intervals.
#[inline(always)]
fn get_interval_centre(index: i32, count: i32, length: i32) -> i32 {
    (2 * index + 1) * length / (2 * count)
}
