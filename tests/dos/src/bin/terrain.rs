//! Prints digests of terrain painting, undo and the minimap, for comparison with the host.
#![no_std]

use dos_tests::{digest, parse_case_count};
use treize::map::TileSize;
use treize::map::terrain::{Minimap, Pair, Terrain, TerrainMap, TerrainSet};
use treize::prelude::*;

const fn pair(influenced: u8, influencer: u8) -> Pair {
    Pair::new(Terrain::new(influenced), Terrain::new(influencer))
}

/// A set with a cycle of five terrains, a chain of three, and eight unconnected terrains.
const CYCLIC_SET: TerrainSet = TerrainSet::new(
    &[16; 16],
    &[pair(0, 1), pair(1, 2), pair(2, 3), pair(3, 4), pair(4, 0), pair(15, 5), pair(15, 6)],
);

fn main() -> Result<(), Error> {
    let rng = &mut Rng::new(5);
    // The last map exceeds a segment in both its tiles and its cells.
    for (set, size, cells) in [
        (TerrainSet::default(), TileSize::Sixteen, (24, 20)),
        (CYCLIC_SET, TileSize::Eight, (17, 16)),
        (CYCLIC_SET, TileSize::Eight, (131, 3)),
        (TerrainSet::default(), TileSize::Eight, (300, 230)),
    ] {
        let tiles = TileSet::from_fn(size, set.tile_count().into(), |id, y, row| {
            row.fill(id as u8 ^ y as u8)
        })?;
        let mut map = TerrainMap::new(&set, size, cells, Terrain::new(1))?;
        let mut minimap = Minimap::new(map.tile_map(), &tiles, (40, 30))?;
        map.keep_history(500)?;
        for _ in 0..parse_case_count() {
            let (x, y) = (rng.range(-2..cells.0), rng.range(-2..cells.1));
            let terrain = Terrain::new(rng.below(set.terrains().count() as u32) as u8);
            let changed = match rng.below(8) {
                0 | 1 => map.undo(),
                2 => map.redo(),
                _ => map.paint(Rect::new(x, y, rng.range(1..5), rng.range(1..5)), terrain),
            };
            map.end_step();
            minimap.update(map.tile_map(), &tiles, changed);
        }
        assert!(map.broken_cells().next().is_none());
        let painted = tile_digest(&map);
        map.resolve(map.cells());
        assert!(tile_digest(&map) == painted);
        let minimap_pixels =
            (0..40 * 30).filter_map(|index| minimap.picture().pixel((index % 40, index / 40)));
        println!("{} {painted} {}", digest(map.iter().map(|cell| cell.0)), digest(minimap_pixels));
    }
    Ok(())
}

fn tile_digest(map: &TerrainMap) -> u32 {
    digest(map.tile_map().tiles().filter_map(Tile::id).map(|id| (id % 251) as u8))
}
