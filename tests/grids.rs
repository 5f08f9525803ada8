//! Tests every grid against reference models: tiling, picking, distances, line of sight, views,
//! depth order and paths.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use treize::gfx::sprite::Sheet;
use treize::map::TileSize;
use treize::map::csv::Csv;
use treize::map::grid::{CellShape, Grid, Ground, Layout, Legend, Pathfinder, Progress, Scenery};
use treize::prelude::*;

const LAYOUTS: [Layout; 3] = [Layout::Unstaggered, Layout::StaggeredColumns, Layout::StaggeredRows];

/// Returns a grid for each shape in each supported layout, then three grids with diagonals.
fn create_grids(side: i32, size: (i32, i32)) -> Vec<Grid> {
    let hexes = [CellShape::flat_hex, CellShape::pointy_hex, CellShape::isometric_hex];
    let others = [CellShape::square(side), CellShape::isometric(2 * side, side / 2 * 2)];
    let mut all = Vec::new();
    for shape in hexes.map(|hex| hex(side)).into_iter().chain(others) {
        let grid = Grid::new(shape, size).unwrap();
        all.extend(LAYOUTS.iter().filter_map(|&layout| grid.laid_out(layout).ok()));
    }
    all.extend([9, 10, 11].map(|index| all[index].with_diagonals()));
    assert_eq!(all.len(), 15);
    all
}

fn random_cell(grid: &Grid, rng: &mut Rng) -> Point {
    Point::new(rng.range(0..grid.cells().right), rng.range(0..grid.cells().bottom))
}

fn create_map(grid: &Grid, mut tile: impl FnMut(Point) -> Tile) -> TileMap {
    let mut map =
        TileMap::new(TileSize::Sixteen, (grid.cells().right, grid.cells().bottom)).unwrap();
    grid.cells().points().for_each(|cell| map.set(cell, tile(cell)));
    map
}

/// Maps each pixel to the cell that covers it, and asserts that no two cells overlap.
fn get_pixel_owners(grid: &Grid) -> HashMap<Point, Point> {
    let (shape, mut owners) = (grid.shape(), HashMap::new());
    for cell in grid.cells().points() {
        for y in 0..shape.size().y {
            for x in shape.span(y) {
                let pixel = grid.corner(cell) + Point::new(x, y);
                assert_eq!(owners.insert(pixel, cell), None, "{grid:?}");
            }
        }
    }
    owners
}

#[test]
fn ground_tiles_partition_pixels_and_match_picking() {
    treize::host::set_far_memory(1 << 24);
    for grid in (2..=40).flat_map(|side| create_grids(side, (4, 5)).into_iter().take(12)) {
        let (owners, bounds) = (get_pixel_owners(&grid), grid.bounds());
        let number = |cell: Point| (cell.y * 4 + cell.x) as u16;
        let ground = Ground::from_fn(*grid.shape(), 20, |tile, _| tile as u8 + 1).unwrap();
        let mut surface = Surface::new(bounds.right + 4, bounds.bottom + 4).unwrap();
        let map = create_map(&grid, |cell| Tile::new(number(cell)));
        ground.draw(&mut surface.canvas().scrolled((-2, -2)), &grid, &map);
        for pixel in surface.bounds().moved((-2, -2)).points() {
            let owner = owners.get(&pixel).copied();
            assert_eq!(grid.cell_at(pixel), owner, "{grid:?} at {pixel:?}");
            let drawn = surface.pixel(pixel + Point::new(2, 2));
            assert_eq!(drawn, Some(owner.map_or(0, |cell| number(cell) as u8 + 1)), "{grid:?}");
        }
        // With no overlap, there is no gap if each tile has the area of the lattice's cell.
        let [across, down] = [(2, 0), (0, 2)].map(|cell| grid.centre(cell) - grid.centre((0, 0)));
        assert_eq!(owners.len() as i32, 20 * (across.x * down.y - across.y * down.x) / 4);
        let images =
            grid.cells().points().map(|cell| grid.shape().bounds().moved(grid.centre(cell)));
        assert_eq!(images.reduce(Rect::union), Some(bounds));
    }
}

#[test]
fn ground_cycle_changes_one_tile_per_phase() {
    let grid = Grid::new(CellShape::square(2), (5, 1)).unwrap();
    let mut ground = Ground::from_fn(*grid.shape(), 5, |tile, _| tile as u8).unwrap();
    let map = create_map(&grid, |cell| Tile::new(cell.x as u16));
    let mut surface = Surface::new(10, 2).unwrap();
    for (phase, images) in [
        (2, [0, 1, 2, 3, 4]),
        (3, [0, 2, 2, 3, 4]),
        (4, [0, 2, 3, 3, 4]),
        (8, [0, 3, 1, 2, 4]),
        (5, [0, 2, 3, 1, 4]),
        (u32::MAX, [0, 2, 2, 3, 4]),
    ] {
        ground.cycle(1..4, phase);
        ground.cycle(4..4, phase);
        ground.draw(&mut surface.canvas(), &grid, &map);
        assert_eq!([0, 2, 4, 6, 8].map(|x| surface.pixel((x, 0)).unwrap()), images, "{phase}");
    }
}

#[test]
fn cell_centres_match_layout_formulas() {
    let (root2, root3) = (2_f64.sqrt(), 3_f64.sqrt());
    for side in 4..=40 {
        let times = |factor: f64| (f64::from(side) * factor).round() as i32;
        let column = Point::new(times((3. + root3) / root2 / 2.), times((3. - root3) / root2 / 4.));
        let row = Point::new(times(-root3 / root2), times(root3 / root2 / 2.));
        let (long, half) = (times(1.5), times(root3 / 2.));
        let create_default_grid = |shape| Grid::new(shape, (9, 9)).unwrap();
        let [straight, columns, rows] = LAYOUTS.map(|layout| {
            create_default_grid(CellShape::isometric_hex(side)).laid_out(layout).unwrap()
        });
        let diamonds = create_default_grid(CellShape::isometric(4 * side, 2 * side));
        let staggered = diamonds.laid_out(Layout::StaggeredRows).unwrap();
        for cell @ Point { x, y } in diamonds.cells().points() {
            for (grid, expected) in [
                (create_default_grid(CellShape::square(side)), cell * side),
                (diamonds, Point::new(2 * (x - y), x + y) * side),
                (staggered, Point::new(4 * x + 2 * (y % 2), y) * side),
                (
                    create_default_grid(CellShape::flat_hex(side)),
                    (long * x, half * (2 * y + x % 2)).into(),
                ),
                (
                    create_default_grid(CellShape::pointy_hex(side)),
                    (half * (2 * x + y % 2), long * y).into(),
                ),
                (straight, column * x + row * y),
                (columns, column * x + row * (y + (x + 1) / 2)),
                (rows, column * (x + (y + 1) / 2) + row * y),
            ] {
                assert_eq!(grid.centre(cell) - grid.centre((0, 0)), expected, "{grid:?}");
            }
        }
    }
}

#[test]
fn neighbours_equal_cells_sharing_an_edge() {
    for grid in create_grids(20, (5, 6)).into_iter().take(12) {
        let (owners, mut shared) = (get_pixel_owners(&grid), HashMap::new());
        for (&pixel, &cell) in &owners {
            for next in [(1, 0), (0, 1), (-1, 0), (0, -1)].map(|direction| pixel + direction.into())
            {
                if let Some(&other) = owners.get(&next).filter(|&&other| other != cell) {
                    *shared.entry((cell, other)).or_insert(0) += 1;
                }
            }
        }
        for cell in grid.cells().points() {
            let touches = |other: &Point| shared.get(&(cell, *other)).is_some_and(|&len| len > 4);
            let actual: HashSet<_> = grid.neighbours(cell).collect();
            assert_eq!(actual, grid.cells().points().filter(touches).collect());
            for other in grid.cells().points() {
                let there = grid
                    .direction(cell, other)
                    .and_then(|direction| grid.neighbour(cell, direction));
                assert_eq!(there, actual.get(&other).copied());
            }
        }
    }
}

fn run_dijkstra(
    grid: &Grid,
    start: Point,
    cost: impl Fn(Point, Point) -> Option<u8>,
) -> HashMap<Point, u32> {
    let (mut best, mut heap) = (HashMap::new(), BinaryHeap::from([Reverse((0, start.x, start.y))]));
    while let Some(Reverse((path_cost, x, y))) = heap.pop() {
        let cell = Point::new(x, y);
        if *best.entry(cell).or_insert(u32::MAX) > path_cost {
            best.insert(cell, path_cost);
            for next in grid.neighbours(cell) {
                heap.extend(
                    cost(cell, next)
                        .map(|step_cost| Reverse((path_cost + step_cost as u32, next.x, next.y))),
                );
            }
        }
    }
    best
}

#[test]
fn distances_and_ranges_equal_a_breadth_first_search() {
    for grid in [(9, 8), (2, 7), (6, 2)].into_iter().flat_map(|size| create_grids(8, size)) {
        for start in grid.cells().points() {
            let (mut rings, mut seen) = (vec![start], HashSet::from([start]));
            for radius in 0.. {
                assert!(rings.iter().all(|&cell| grid.distance(start, cell) == radius), "{grid:?}");
                assert_eq!(grid.within(start, radius).collect::<HashSet<_>>(), seen);
                let next = rings.iter().flat_map(|&cell| grid.neighbours(cell));
                rings = next.filter(|&cell| seen.insert(cell)).collect();
                if rings.is_empty() {
                    break;
                }
            }
            assert_eq!(grid.within(start, u32::MAX).count(), grid.cells().points().count());
        }
    }
}

#[test]
fn line_of_sight_is_symmetric_and_straight() {
    let mut rng = Rng::new(1);
    for grid in create_grids(40, (9, 10)) {
        let walls: HashSet<_> = (0..14).map(|_| random_cell(&grid, &mut rng)).collect();
        let mut counts = [0; 2];
        for (a, b) in grid.cells().points().flat_map(|a| grid.cells().points().map(move |b| (a, b)))
        {
            let sees = grid.sees(a, b, |cell| walls.contains(&cell));
            assert_eq!(sees, grid.sees(b, a, |cell| walls.contains(&cell)));
            counts[usize::from(sees)] += 1;

            let line: Vec<_> = grid.line(a, b).collect();
            assert!(grid.line(b, a).eq(line.iter().rev().copied()));
            assert!(line[0] == a && line.iter().all(|&cell| grid.contains(cell)), "{grid:?}");
            assert!(
                line.windows(2).all(|pair| grid.with_diagonals().distance(pair[0], pair[1]) == 1)
            );
            let between = line.iter().filter(|&&cell| cell != a && cell != b);
            assert!(sees || between.clone().any(|cell| walls.contains(cell)));
            assert_eq!(grid.sees(a, b, |_| true), between.count() == 0);
            let (direction, last) = (grid.centre(b) - grid.centre(a), line.len().max(2) as i32 - 1);
            for (index, &cell) in (0..).zip(&line) {
                let position = grid.centre(a)
                    + Point::new(direction.x * index / last, direction.y * index / last);
                let mut near = Rect::new(position.x - 2, position.y - 2, 5, 5).points();
                assert!(near.any(|pixel| grid.cell_at(pixel) == Some(cell)), "{grid:?}");
            }
        }
        assert!(counts.iter().all(|&count| count > 1000), "{counts:?}");
    }
}

#[test]
fn visible_cells_equal_brute_force_in_depth_order() {
    let mut rng = Rng::new(2);
    for grid in (2..=40).flat_map(|side| create_grids(side, (13, 12))) {
        for _ in 0..12 {
            let Rect { right, bottom, .. } = grid.bounds();
            let (x, y) = (rng.range(-90..right + 30), rng.range(-90..bottom + 30));
            let view = Rect::new(x, y, rng.range(0..320), rng.range(0..200));
            let tall = Rect::new(rng.range(-30..9), rng.range(-70..9), 33, rng.range(0..80));
            for (object_bounds, actual) in
                [(grid.shape().bounds(), grid.visible(view)), (tall, grid.visible_with(view, tall))]
            {
                let all = grid.cells().points().map(|cell| (cell, grid.centre(cell)));
                let mut expected: Vec<_> =
                    all.filter(|entry| object_bounds.moved(entry.1).overlaps(view)).collect();
                expected.sort_by_key(|(_, centre)| (centre.y, centre.x));
                assert_eq!(
                    actual.collect::<Vec<_>>(),
                    expected,
                    "{grid:?} {view:?} {object_bounds:?}"
                );
            }
        }
    }
}

#[test]
fn maximum_grid_and_extreme_coordinates_do_not_overflow() {
    let mut all = create_grids(128, (2048, 2048));
    let largest = [CellShape::square(256), CellShape::isometric(256, 256)];
    all.extend(largest.map(|shape| Grid::new(shape, (2048, 2048)).unwrap()));
    for grid in all {
        for cell in Rect::new(0, 0, 2, 2).points().map(|corner| corner * 2047) {
            let centre = grid.centre(cell);
            assert_eq!(grid.cell_at(centre), Some(cell));
            assert!(grid.visible(Rect::new(centre.x, centre.y, 1, 1)).any(|entry| entry.0 == cell));
            assert_eq!(grid.line((2047, 0), cell).last(), Some(cell));
            let Rect { right, bottom, .. } = grid.bounds();
            let corner = Point::new(cell.x.signum() * (right - 1), cell.y.signum() * (bottom - 1));
            assert!(grid.cell_at(corner).is_none_or(|cell| grid.contains(cell)));
        }
        for far in [(i32::MIN, i32::MAX), (i32::MAX, i32::MAX), (i32::MIN, i32::MIN)] {
            assert_eq!(grid.cell_at(far), None);
            assert_eq!(grid.visible(Rect::new(far.0, far.1, 320, 200)).count(), 0);
            assert_eq!(grid.within(far, 9).count() + grid.line(far, (0, 0)).count(), 0);
            assert!(!grid.sees((0, 0), far, |_| false));
        }
        assert!(Pathfinder::new(&grid).is_err());
    }
    assert!(Grid::new(CellShape::square(8), (0, 5)).is_err());
    assert!(Grid::new(CellShape::square(8), (5, 2049)).is_err());
}

#[test]
fn scenery_draw_matches_depth_sorted_reference() {
    let mut rng = Rng::new(3);
    let images = Surface::from_fn(90, 50, |x, y| ((x * 7 + y * 3) % 11 * (1 + x / 30)) as u8);
    let sheet =
        Sheet { frame: Some((30, 50).into()), anchor: Some((9, 44).into()), ..Sheet::default() };
    let scenery = Scenery::new(Sprite::from_sheet(&images.unwrap(), &sheet).unwrap());
    for grid in [7, 16].into_iter().flat_map(|side| create_grids(side, (14, 14))) {
        let map = create_map(&grid, |_| match rng.below(6) {
            id @ 0..3 => Tile::new(id as u16).flip_x(rng.chance(1, 2)),
            _ => Tile::EMPTY,
        });
        let mut units: Vec<_> = (100..130_u8)
            .map(|colour| {
                let cell = random_cell(&grid, &mut rng);
                let next = grid.neighbour(cell, colour.into()).unwrap_or(cell);
                let direction = (grid.centre(next) - grid.centre(cell)) * rng.range(0..4);
                (grid.centre(cell) + Point::new(direction.x / 4, direction.y / 4), colour)
            })
            .collect();
        let draw_unit = |canvas: &mut Canvas, anchor: Point, &colour: &u8| {
            canvas.fill_rect(Rect::new(anchor.x - 6, anchor.y - 20, 12, 20), colour);
        };
        let tiles =
            grid.cells().points().map(|cell| (grid.centre(cell), Err(map.get(cell).unwrap())));
        let mut all: Vec<_> =
            tiles.chain(units.iter().map(|&(anchor, colour)| (anchor, Ok(colour)))).collect();
        all.sort_by_key(|(position, object)| {
            (position.y, if object.is_ok() { i32::MAX } else { position.x })
        });

        let scroll = grid.bounds().centre() - Point::new(rng.range(0..120), rng.range(0..90));
        let [mut actual, mut expected] = [(); 2].map(|()| Surface::new(120, 90).unwrap());
        scenery.draw(&mut actual.canvas().scrolled(scroll), &grid, &map, &mut units, draw_unit);
        for (position, object) in all {
            let mut canvas = expected.canvas();
            match object.map_err(|tile| (tile.id(), tile.is_flipped_x())) {
                Ok(colour) => draw_unit(&mut canvas, position - scroll, &colour),
                Err((Some(id), flip)) => {
                    canvas.draw(scenery.sprite().frame(id.into()).flip_x(flip), position - scroll);
                }
                Err(_) => {}
            }
        }
        assert!(
            actual
                .bounds()
                .points()
                .all(|position| actual.pixel(position) == expected.pixel(position)),
            "{grid:?}"
        );
    }
}

#[test]
fn pathfinder_paths_and_ranges_match_dijkstra() {
    let (mut rng, mut outcomes) = (Rng::new(4), [0; 2]);
    for grid in [(23, 19), (70, 3), (1, 9)].into_iter().flat_map(|size| create_grids(8, size)) {
        for queue in [1, 7, 1000] {
            let mut pathfinder = Pathfinder::with_queue(&grid, queue).unwrap();
            for (min_cost, max_cost) in [(1, 1), (1, 4), (0, 3), (10, 14), (1, 255), (255, 255)] {
                let mut steps = HashMap::new();
                let blocked_tenths = rng.below(6);
                for from in grid.cells().points() {
                    for to in grid.neighbours(from) {
                        let cost = rng.range(min_cost..=max_cost) as u8;
                        steps.insert((from, to), (rng.below(10) >= blocked_tenths).then_some(cost));
                    }
                }
                let cost = |from, to| steps[&(from, to)];
                let (start, goal) = (random_cell(&grid, &mut rng), random_cell(&grid, &mut rng));
                let best = run_dijkstra(&grid, start, cost);
                let check = |pathfinder: &Pathfinder| {
                    for cell in pathfinder.reached() {
                        let path: Vec<_> = pathfinder.path_to(cell).unwrap().iter().collect();
                        let sum =
                            path.windows(2).map(|pair| u32::from(cost(pair[0], pair[1]).unwrap()));
                        assert_eq!((path[0], path[path.len() - 1]), (start, cell));
                        assert_eq!(
                            [Some(sum.sum()), pathfinder.cost_to(cell)],
                            [Some(best[&cell]); 2]
                        );
                    }
                };

                pathfinder.set_cheapest_step(min_cost as u8);
                let actual = pathfinder.find(start, goal, cost);
                assert_eq!(actual, best.get(&goal).copied(), "{grid:?}");
                assert_eq!(pathfinder.path_to(goal).unwrap().is_empty(), actual.is_none());
                outcomes[usize::from(actual.is_some())] += 1;
                check(&pathfinder);

                let unsliced_path: Vec<_> = pathfinder.trail(goal).collect();
                pathfinder.start(start, goal);
                let mut calls = 1;
                while pathfinder.advance(3, cost) == Progress::Searching {
                    assert_eq!(pathfinder.reached().count(), 3 * calls);
                    calls += 1;
                }
                assert_eq!(
                    pathfinder.advance(1, cost),
                    actual.map_or(Progress::Exhausted, Progress::Found)
                );
                assert!(queue < 1000 || pathfinder.trail(goal).eq(unsliced_path));

                let budget = rng.below(12 * max_cost as u32);
                pathfinder.spread(start, budget, cost);
                let within = |cell: &Point| best.get(cell).is_some_and(|&cost| cost <= budget);
                assert!(pathfinder.reached().eq(grid.cells().points().filter(within)));
                check(&pathfinder);
            }
            assert_eq!(pathfinder.find((-1, 0), (0, 0), |_, _| Some(255)), None);
            assert_eq!(pathfinder.find((0, 0), (i32::MAX, 0), |_, _| Some(255)), None);
        }
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}

#[test]
fn pathfinder_crosses_maximum_size_grid() {
    let grid = Grid::new(CellShape::square(8), (512, 511)).unwrap();
    treize::host::set_far_memory(600 * 1024);
    let mut pathfinder = Pathfinder::new(&grid).unwrap();
    // A single serpentine corridor.
    let cost =
        |_, to: Point| (to.y % 2 == 0 || to.x == [511, 0][to.y as usize / 2 % 2]).then_some(255);
    assert_eq!(pathfinder.find((0, 0), (0, 510), cost), Some(255 * (256 * 511 + 510)));
}

#[test]
fn grid_csv_with_invalid_tile_or_flip_returns_error() {
    let read = |legend: Legend, text: &str| {
        let map = legend.read_csv(&mut Csv::new("A.CSV", text.as_bytes()).unwrap());
        map.map(|map| map.tiles().collect::<Vec<_>>()).map_err(|error| error.to_string())
    };
    let mirrored = "-1,-2147483647";
    assert_eq!(
        read(Legend::Scenery(2), mirrored),
        Ok(vec![Tile::EMPTY, Tile::new(1).flip_x(true)])
    );
    for (legend, text, cause) in [
        (Legend::Ground(2), mirrored, "column 2: a ground tile cannot be flipped"),
        (Legend::Scenery(2), "0,1073741824", "column 2: scenery can only"),
        (Legend::Ground(2), "1,2", "column 2: there is no such tile"),
    ] {
        assert!(read(legend, text).unwrap_err().contains(cause));
    }
}
