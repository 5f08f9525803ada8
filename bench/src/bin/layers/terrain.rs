//! Autotiling: resolving a terrain map, and painting on it.

use core::hint::black_box;

use treize::map::TileSize;
use treize::map::terrain::{Minimap, Terrain, TerrainMap, TerrainSet};
use treize::prelude::*;

use bench::runner::Runner;

/// The workloads that share a map, which is slow to generate and so skipped unless one is selected.
const WORKLOADS: [&str; 11] = [
    "terrain-resolve",
    "terrain-list-broken",
    "terrain-minimap",
    "terrain-stroke1",
    "terrain-stroke3",
    "terrain-stroke9",
    "terrain-undo9",
    "terrain-drag3",
    "terrain-unrepaired1",
    "terrain-fill",
    "terrain-stroke3-256",
];

pub fn run(runner: &mut Runner) -> Result<(), Error> {
    if !WORKLOADS.iter().any(|name| runner.is_selected(name)) {
        return Ok(());
    }
    let (set, rng) = (TerrainSet::default(), &mut Rng::new(5));
    let mut map = generate_landscape(&set, 128, rng)?;
    runner.time_draws("terrain-resolve", map.tile_map().memory(), 0..8, |_, _| {
        black_box(&mut map).resolve(Rect::new(0, 0, 128, 128));
    });
    runner.time_once("terrain-list-broken", || map.broken_cells().count());

    let tiles =
        TileSet::from_fn(TileSize::Eight, set.tile_count().into(), |_, _, row| row.fill(1))?;
    runner.time_once("terrain-minimap", || Minimap::new(map.tile_map(), &tiles, (64, 64)))?;
    map.keep_history(8000)?;
    for (name, side) in [("terrain-stroke1", 1), ("terrain-stroke3", 3), ("terrain-stroke9", 9)] {
        runner.time_draws(name, 0, 0..100, |_, _| {
            paint_random_square(&mut map, side, rng);
            map.end_step();
        });
    }
    runner.time_draws("terrain-undo9", 0, 0..20, |_, _| _ = map.undo());
    runner.time_draws("terrain-drag3", 0, 0..100, |_, x| {
        map.paint(Rect::new(x, 60, 3, 3), Terrain::GRASS);
    });
    runner.time_draws("terrain-unrepaired1", 0, 0..100, |_, x| {
        map.paint_without_repair(Rect::new(x, 90, 1, 1), Terrain::MUD);
    });
    runner.time_once("terrain-fill", || map.paint(map.cells(), Terrain::WATER));

    drop(map);
    let mut map = TerrainMap::new(&set, TileSize::Sixteen, (256, 256), Terrain::MUD)?;
    runner
        .time_draws("terrain-stroke3-256", 0, 0..100, |_, _| paint_random_square(&mut map, 3, rng));
    Ok(())
}

/// Returns a map painted at random until a quarter of its cells are transitions.
fn generate_landscape(set: &TerrainSet, side: i32, rng: &mut Rng) -> Result<TerrainMap, Error> {
    let mut map = TerrainMap::new(set, TileSize::Sixteen, (side, side), Terrain::WATER)?;
    let is_transition = |map: &TerrainMap, position: (i32, i32)| {
        let plain = map.get(position).map(|cell| Tile::new(set.plain_tile(cell)));
        map.tile_map().get(position) != plain
    };
    let count_transitions = |map: &TerrainMap| {
        (0..side * side).filter(|index| is_transition(map, (index % side, index / side))).count()
    };
    while count_transitions(&map) < (side * side / 4) as usize {
        (0..8).for_each(|_| paint_random_square(&mut map, 6, rng));
    }
    Ok(map)
}

fn paint_random_square(map: &mut TerrainMap, side: i32, rng: &mut Rng) {
    let (x, y) = (rng.range(0..map.cells().right), rng.range(0..map.cells().bottom));
    map.paint(Rect::new(x, y, side, side), Terrain::new(rng.below(6) as u8));
}
