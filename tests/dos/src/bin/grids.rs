//! Tests ground tiles against per-pixel picking and scenery against the visible cells, and prints
//! digests of searches and views for comparison with the host.
#![no_std]

use dos_tests::{TestSurface, digest, parse_case_count};
use treize::map::TileSize;
use treize::map::grid::{CellShape, Grid, Ground, Layout, Pathfinder, Scenery};
use treize::prelude::*;

const TILE_COUNT: u16 = 3;
const LAYOUTS: [Layout; 3] = [Layout::Unstaggered, Layout::StaggeredColumns, Layout::StaggeredRows];

fn main() -> Result<(), Error> {
    let mut rng = Rng::new(5);
    let (mut drawn, mut trace) = (0, 0);
    for size in TestSurface::SIZES {
        let mut test_surface = TestSurface::new(size)?;
        for case in 0..parse_case_count() {
            let grid = random_grid(&mut rng, case)?;
            drawn += draw(&mut test_surface, &grid, &mut rng, case)?;
            trace = digest_search(&grid, &mut rng)? ^ u32::rotate_left(trace, 5);
        }
    }
    for case in 0..20 * parse_case_count() {
        check_scenery(&random_grid(&mut rng, case)?, &mut rng, case)?;
    }
    println!("{drawn} pixels, trace {trace}");
    Ok(())
}

fn random_grid(rng: &mut Rng, case: u32) -> Result<Grid, Error> {
    let side = if rng.chance(1, 3) { rng.range(2..=44) } else { rng.range(2..=16) };
    let shape = match case % 5 {
        0 => CellShape::isometric_hex(side),
        1 => CellShape::isometric(2 * side, 2 * rng.range(1..=side)),
        2 => CellShape::flat_hex(side),
        3 => CellShape::pointy_hex(side),
        _ => CellShape::square(side),
    };
    let grid = Grid::new(shape, (rng.range(1..24), rng.range(1..24)))?;
    let grid = grid.laid_out(LAYOUTS[rng.below(3) as usize]).unwrap_or(grid);
    Ok(if rng.chance(1, 2) { grid.with_diagonals() } else { grid })
}

fn colour(tile: u16, position: Point) -> u8 {
    (i32::from(tile) * 80 + position.x * 3 + position.y * 17) as u8
}

fn random_cell(grid: &Grid, rng: &mut Rng) -> Point {
    Point::new(rng.range(0..grid.cells().right), rng.range(0..grid.cells().bottom))
}

fn draw(
    test_surface: &mut TestSurface,
    grid: &Grid,
    rng: &mut Rng,
    case: u32,
) -> Result<u32, Error> {
    let mut ground = Ground::from_fn(*grid.shape(), TILE_COUNT.into(), colour)?;
    ground.show_as(0, 2);
    let size = [TileSize::Eight, TileSize::ThirtyTwo][case as usize % 2];
    let mut map = TileMap::new(size, (grid.cells().right, grid.cells().bottom))?;
    for cell in grid.within(Point::ZERO, 99) {
        if rng.chance(7, 8) {
            map.set(cell, Tile::new(rng.below(TILE_COUNT.into()) as u16).flip_y(rng.chance(1, 9)));
        }
    }
    let mut view = test_surface.random_view(rng);
    // Picking every pixel is slow, so most views are narrow or short.
    match rng.below(8) {
        0 => {}
        1..4 => view.left = view.left.max(view.right - rng.range(1..100)),
        _ => view.top = view.top.max(view.bottom - rng.range(1..60)),
    }
    let middle = Point::new(view.width() / 2, view.height() / 2);
    let scroll = grid.centre(random_cell(grid, rng)) - middle;
    Ok(test_surface.check(
        case,
        view,
        &mut |canvas| ground.draw(&mut canvas.scrolled(scroll), grid, &map),
        grid.bounds().moved(-scroll),
        &mut |position, old_colour| {
            let Some(cell) = grid.cell_at(position + scroll) else { return old_colour };
            let tile = map.get(cell).and_then(Tile::id).map(|id| if id == 0 { 2 } else { id });
            tile.map_or(old_colour, |tile| colour(tile, position + scroll - grid.corner(cell)))
        },
    ))
}

/// Draws a one-pixel sprite in each occupied cell of a random view, and compares the image and the
/// depth order with [`Grid::visible_with`].
fn check_scenery(grid: &Grid, rng: &mut Rng, case: u32) -> Result<(), Error> {
    let scenery = Scenery::new(Sprite::new(&Surface::from_fn(1, 1, |_, _| 1)?)?);
    let mut map = TileMap::new(TileSize::Sixteen, (grid.cells().right, grid.cells().bottom))?;
    let sparsity: u32 = [1, 2, 7, 60][case as usize % 4];
    for cell in grid.cells().points().filter(|_| rng.chance(1, sparsity)) {
        map.set(cell, 0);
    }
    let mut surface = Surface::new(rng.range(1..200), rng.range(1..80))?;
    let offset = Point::new(rng.range(-20..220), rng.range(-20..100));
    let view: Rect = surface.bounds().moved(grid.centre(random_cell(grid, rng)) - offset);
    let list_centres = || {
        let cells = grid.visible_with(view, Rect::new(0, 0, 1, 1));
        cells.filter(|&(cell, _)| map.get(cell) != Some(Tile::EMPTY)).map(|(_, centre)| centre)
    };
    let mut units: [(Point, ()); 1] = [(view.centre(), ())];
    let mut canvas = surface.canvas();
    let canvas: &mut Canvas = &mut canvas.scrolled(view.top_left());
    scenery.draw(canvas, grid, &map, &mut units, |canvas, anchor, _| {
        let is_drawn = |centre: Point| canvas.pixel(centre) == Some(1);
        assert!(list_centres().all(|at| is_drawn(at) == (at.y <= anchor.y)), "order, case {case}");
    });
    for centre in list_centres() {
        assert!(canvas.pixel(centre) == Some(1), "scenery is missing in case {case}");
        canvas.set_pixel(centre, 0);
    }
    let row: &mut [u8] = &mut [0; 200][..view.width() as usize];
    for y in 0..view.height() {
        surface.read_row((0, y), row);
        assert!(row.iter().all(|&colour| colour == 0), "extra scenery in case {case}");
    }
    Ok(())
}

fn digest_search(grid: &Grid, rng: &mut Rng) -> Result<u32, Error> {
    let (from, to, salt) = (random_cell(grid, rng), random_cell(grid, rng), rng.range(0..99));
    let height = |cell: Point| ((cell.x * cell.x * 7 + cell.y * (cell.x + salt)) % 5) as u8;
    let cost = |_, to| Some(height(to) * 60).filter(|&cost| cost > 0);
    let bytes = |cell: Point| [cell.x as u8, cell.y as u8];

    let mut pathfinder = Pathfinder::with_queue(grid, if rng.chance(1, 2) { 5 } else { 500 })?;
    let path_cost = pathfinder.find(from, to, cost);
    assert!(path_cost == pathfinder.cost_to(to));
    let path = digest(pathfinder.path_to(to)?.iter().flat_map(bytes));
    pathfinder.spread(from, 700, cost);
    let seen = pathfinder.reached().filter(|&cell| grid.sees(from, cell, |cell| height(cell) == 0));
    let centre = grid.centre(to);
    let view = grid.visible(Rect::new(centre.x - 50, centre.y - 30, 100, 60)).map(|entry| entry.0);
    Ok(path_cost.unwrap_or(0) ^ path ^ digest(seen.chain(view).flat_map(bytes)))
}
