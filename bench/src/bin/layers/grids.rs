//! Grids: scrolling, cell picking, movement ranges and pathfinding.

use core::hint::black_box;

use treize::map::TileSize;
use treize::map::grid::{CellShape, Grid, Ground, Pathfinder, Scenery};
use treize::prelude::*;

use bench::inputs::{
    FRAME_COUNT, compile_sprite, create_ragged_image, draw_position, pattern_colour,
};
use bench::runner::Runner;

const SIDE: i32 = 128;
const HEXES: CellShape = CellShape::isometric_hex(16);

pub fn run(runner: &mut Runner) -> Result<(), Error> {
    for (name, shape, side, tiles) in [
        ("hex-screen", HEXES, 64, 64),
        ("hex-screen-large-map", HEXES, 300, 64),
        ("hex-screen-side-8", CellShape::isometric_hex(8), SIDE, 64),
        ("hex-screen-side-40", CellShape::isometric_hex(40), 64, 16),
        ("hex-screen-flat", CellShape::flat_hex(16), 64, 16),
        ("hex-screen-diamonds", CellShape::isometric(32, 16), 64, 16),
    ] {
        if runner.is_selected(name) {
            let ground = Ground::from_fn(shape, tiles, |id, position| {
                pattern_colour(position.x, position.y, id.into())
            })?;
            let map = create_map(side, |x, y| Tile::new(((x * 7 + y * 13) % tiles as i32) as u16))?;
            let grid = Grid::for_map(shape, &map)?;
            let start = grid.centre((side / 2, side / 2)) - Point::new(288, 164);
            runner.time_draws(name, ground.memory(), 0..FRAME_COUNT as i32, |canvas, step| {
                ground.draw(&mut canvas.scrolled(start + Point::new(step, step / 2)), &grid, &map);
            });
        }
    }
    time_queries_and_scenery(runner)?;
    time_searches(runner)
}

fn create_map(side: i32, tile: impl Fn(i32, i32) -> Tile) -> Result<TileMap, Error> {
    let mut map = TileMap::new(TileSize::Eight, (side, side))?;
    (0..side).for_each(|y| (0..side).for_each(|x| map.set((x, y), tile(x, y))));
    Ok(map)
}

fn time_queries_and_scenery(runner: &mut Runner) -> Result<(), Error> {
    let grid = black_box(Grid::new(HEXES, (64, 64))?);
    let centre = grid.centre((32, 32));
    runner.time_draws_at(
        "hex-pick",
        0,
        &|index| centre + draw_position(index, 0),
        |_, position| {
            black_box(grid.cell_at(position));
        },
    );
    runner.time_draws("hex-sight", 0, 0..64, |_, x| {
        black_box(grid.sees((x, 20), (x, 28), |cell| black_box(cell).x < 0));
    });
    let scenery = Scenery::new(compile_sprite(&create_ragged_image()?)?);
    for (name, one_in) in [("hex-scenery-none", 0), ("hex-scenery", 5)] {
        if runner.is_selected(name) {
            let has_scenery = |x, y| one_in > 0 && (x * 7 + y * 13) % one_in == 0;
            let map =
                create_map(64, |x, y| if has_scenery(x, y) { Tile::new(0) } else { Tile::EMPTY })?;
            runner.time_draws(name, 0, 0..FRAME_COUNT as i32, |canvas, step| {
                let mut canvas = canvas.scrolled(centre - Point::new(step, step / 2));
                scenery.draw::<()>(&mut canvas, &grid, &map, &mut [], |_, _, _| {});
            });
        }
    }
    Ok(())
}

fn time_searches(runner: &mut Runner) -> Result<(), Error> {
    if !["path-maze-whole", "path-hills", "path-open", "path-range"]
        .iter()
        .any(|name| runner.is_selected(name))
    {
        return Ok(());
    }
    let mut costs = generate_maze()?;
    let grid = Grid::new(CellShape::square(16), (SIDE, SIDE))?;
    let mut pathfinder = Pathfinder::new(&grid)?;
    let mut time_search = |name, pathfinder: &mut Pathfinder, costs: &FarArray<u8>, goal: Point| {
        runner.time_draws(name, pathfinder.memory(), 0..4, |_, _| {
            assert!(pathfinder.find((0, 0), goal, entry_cost(costs)).is_some());
        });
    };
    let far_corner = Point::new(SIDE - 2, SIDE - 2);
    time_search("path-maze", &mut pathfinder, &costs, far_corner);
    // The worst case: the goal is the last cell that a flood search reaches, so every corridor is
    // expanded.
    pathfinder.start_spread((0, 0), u32::MAX);
    pathfinder.advance((SIDE * SIDE / 2 - 2) as u32, entry_cost(&costs));
    let mut cells = pathfinder.reached().flat_map(|cell| grid.neighbours(cell));
    let last =
        cells.find(|&cell| !pathfinder.reaches(cell) && entry_cost(&costs)(cell, cell).is_some());
    drop(cells);
    time_search("path-maze-whole", &mut pathfinder, &costs, last.unwrap_or(far_corner));

    let mut pathfinder = Pathfinder::new(&Grid::new(HEXES, (SIDE, SIDE))?)?;
    costs.fill(1);
    time_search("path-open", &mut pathfinder, &costs, far_corner);
    let mut rng = Rng::new(1);
    (0..costs.len()).for_each(|index| costs.set(index, 1 + rng.below(4) as u8));
    time_search("path-hills", &mut pathfinder, &costs, far_corner);
    pathfinder.spread((0, 0), 0, entry_cost(&costs));
    runner.time_draws("path-range", 0, 32..96, |_, x| {
        pathfinder.spread((x, x), 8, entry_cost(&costs))
    });
    Ok(())
}

fn entry_cost(costs: &FarArray<u8>) -> impl Fn(Point, Point) -> Option<u8> {
    |_, to| Some(costs.get((to.y * SIDE + to.x) as usize)).filter(|&cost| cost > 0)
}

/// Generates a perfect maze by depth-first search: corridors have cost 1 and walls cost 0.
fn generate_maze() -> Result<FarArray<u8>, Error> {
    let index = |cell: Point| (cell.y * SIDE + cell.x) as usize;
    let mut costs = FarArray::new((SIDE * SIDE) as usize, 0)?;
    let mut stack = FarArray::new(costs.len() / 4, Point::ZERO)?;
    let (mut rng, mut len) = (Rng::new(13), 1);
    costs.set(0, 1);
    while len > 0 {
        let (cell, first) = (stack.get(len - 1), rng.below(4) as usize);
        let directions = [(1, 0), (0, 1), (-1, 0), (0, -1)];
        let direction =
            (first..first + 4).map(|step| Point::from(directions[step % 4])).find(|&direction| {
                let next = cell + direction * 2;
                Rect::new(0, 0, SIDE, SIDE).contains(next) && costs.get(index(next)) == 0
            });
        if let Some(direction) = direction {
            costs.set(index(cell + direction), 1);
            costs.set(index(cell + direction * 2), 1);
            stack.set(len, cell + direction * 2);
        }
        len = if direction.is_some() { len + 1 } else { len - 1 };
    }
    Ok(costs)
}
