//! Fixtures: terrain maps, random sets and random strokes.

use treize::map::TileSize;
use treize::map::terrain::{Cell, Pair, Terrain, TerrainMap, TerrainSet};
use treize::prelude::*;

pub fn create_uniform_map(set: &TerrainSet, size: (i32, i32), terrain: Terrain) -> TerrainMap {
    TerrainMap::new(set, TileSize::Sixteen, size, terrain).unwrap()
}

pub fn copy_map(map: &TerrainMap) -> TerrainMap {
    let size = (map.cells().right, map.cells().bottom);
    TerrainMap::from_fn(map.terrain_set(), TileSize::Sixteen, size, |position| {
        Ok(map.get(position).unwrap())
    })
    .unwrap()
}

pub fn snapshot_map(map: &TerrainMap) -> Vec<(Cell, Tile)> {
    map.iter().zip(map.tile_map().tiles()).collect()
}

pub fn random_terrain(set: &TerrainSet, rng: &mut Rng) -> Terrain {
    Terrain::new(rng.below(set.terrains().count() as u32) as u8)
}

/// Returns a random set, whose pairs may form chains, stars, cycles and disconnected components.
pub fn random_set(rng: &mut Rng) -> TerrainSet {
    let max_count = if rng.chance(1, 4) { 16 } else { 8 };
    let variants: Vec<_> = (0..rng.range(1..=max_count)).map(|_| rng.range(1..=16) as u8).collect();
    let (bare, mut pairs) = (TerrainSet::new(&variants, &[]), Vec::new());
    for _ in 0..rng.below(16) {
        pairs.push(Pair::new(random_terrain(&bare, rng), random_terrain(&bare, rng)));
        if TerrainSet::checked(&variants, &pairs).is_err() {
            pairs.pop();
        }
    }
    TerrainSet::new(&variants, &pairs)
}

pub fn random_stroke(map: &TerrainMap, rng: &mut Rng) -> (Rect, Terrain) {
    let (cells, max_count) = (map.cells(), if rng.chance(1, 8) { 9 } else { 3 });
    let (x, y) = (rng.range(-2..=cells.right), rng.range(-2..=cells.bottom));
    (
        Rect::new(x, y, rng.range(1..=max_count), rng.range(1..=max_count)),
        random_terrain(map.terrain_set(), rng),
    )
}
