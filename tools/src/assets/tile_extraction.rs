//! Splits a large image into a tile map and a deduplicated tile set.

use std::collections::HashMap;

use treize::map::{Tile, TileMap, TileSet, TileSize};
use treize::math::Point;

use super::image_asset::ImageAsset;
use crate::{Context, Result, bail};

/// The horizontal and vertical flips. The identity is first, so a symmetrical tile is never
/// flipped.
const FLIPS: [(bool, bool); 4] = [(false, false), (true, false), (false, true), (true, true)];

/// Splits `asset` into tiles of `size`, and merges those that are equal under a flip. If `masked`,
/// fully transparent tiles become empty cells.
///
/// One flipped cell disables an opaque map's fastest drawing path, so such a map uses flips only if
/// they save an eighth of its tiles.
pub fn extract_tiles(
    asset: &ImageAsset,
    size: TileSize,
    masked: bool,
) -> Result<(TileMap, TileSet)> {
    let merged = extract_with_flips(asset, size, masked, &FLIPS)?;
    let is_about_as_small = |(_, set): &(_, TileSet)| set.count() * 7 < merged.1.count() * 8;
    let unflipped =
        (!masked).then(|| extract_with_flips(asset, size, masked, &FLIPS[..1]).ok()).flatten();
    Ok(unflipped.filter(is_about_as_small).unwrap_or(merged))
}

fn extract_with_flips(
    asset: &ImageAsset,
    size: TileSize,
    masked: bool,
    flips: &[(bool, bool)],
) -> Result<(TileMap, TileSet)> {
    let (Point { x: width, y: height }, side) = (asset.size(), size.pixels());
    if width % side != 0 || height % side != 0 {
        bail!("a map image's width and height must be multiples of the tile size, {side}");
    }
    let mut map = TileMap::new(size, (width / side, height / side)).context("too large")?;
    let blank = vec![0; (side * side) as usize];
    let (mut tiles_by_pixels, mut unique_tiles) = (HashMap::new(), Vec::new());
    if masked {
        tiles_by_pixels.insert(blank.clone(), Tile::EMPTY);
    }
    for cell in iter_points(width / side, height / side) {
        let read_flipped_pixels = |tile: Tile| -> Vec<u8> {
            let sources =
                iter_points(side, side).map(|point| tile.source_pixel(size, point.x, point.y));
            let pixel = |point: Point| asset.mapped.frames[0][(point.y * width + point.x) as usize];
            sources.map(|source| pixel(cell * side + source)).collect()
        };
        let pixels = read_flipped_pixels(Tile::new(0));
        if !tiles_by_pixels.contains_key(&pixels) {
            if unique_tiles.len() == TileSet::MOST.into() {
                bail!(
                    "the map has over {} different tiles; repeat more, or split it",
                    TileSet::MOST
                );
            }
            for &(x, y) in flips {
                let tile = Tile::new(unique_tiles.len() as u16).flip_x(x).flip_y(y);
                tiles_by_pixels.entry(read_flipped_pixels(tile)).or_insert(tile);
            }
            unique_tiles.push(pixels.clone());
        }
        map.set(cell, tiles_by_pixels[&pixels]);
    }

    // A tile set needs at least one tile.
    let unique_tiles = if unique_tiles.is_empty() { vec![blank] } else { unique_tiles };
    let fill = |id: usize, y: i32, row: &mut [u8]| {
        row.copy_from_slice(&unique_tiles[id][(y * side) as usize..][..row.len()]);
    };
    let create_tile_set = if masked { TileSet::masked_from_fn } else { TileSet::from_fn };
    Ok((map, create_tile_set(size, unique_tiles.len(), fill).context("too large")?))
}

/// Yields every point of a `width` by `height` rectangle in row-major order.
pub fn iter_points(width: i32, height: i32) -> impl Iterator<Item = Point> {
    (0..height).flat_map(move |y| (0..width).map(move |x| Point::new(x, y)))
}
