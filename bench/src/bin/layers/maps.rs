//! Tile collision for a 12x24 body, and loading a CSV map of 64x64 cells.

use core::fmt::Write;
use core::hint::black_box;

use treize::fs::{self, File};
use treize::map::{Mover, Shape, Slope, Solids, TileFlags, TileSize};
use treize::prelude::*;

use bench::runner::Runner;

const PATH: &str = "BENCH.CSV";
const SIDE: i32 = 64;
const SOLID: TileFlags = TileFlags::bit(0);
const SLOPE: TileFlags = TileFlags::bit(1);

pub fn run(runner: &mut Runner) -> Result<(), Error> {
    let mut tiles = TileSet::from_fn(TileSize::Sixteen, 100, |_, _, row| row.fill(1))?;
    tiles.set_flags(0, SOLID);
    tiles.set_flags(1, SLOPE);
    time_movement(runner, &tiles)?;
    if runner.is_selected("load-csv") {
        write_csv()?;
        runner.time_once("load-csv", || TileMap::load_csv(PATH, &tiles))?;
        fs::remove(PATH)?;
    }
    Ok(())
}

fn time_movement(runner: &mut Runner, tiles: &TileSet) -> Result<(), Error> {
    const FLOOR_ROW: i32 = 40;
    let mut map = TileMap::new(TileSize::Sixteen, (SIDE, SIDE))?;
    for x in 0..SIDE {
        map.set((x, FLOOR_ROW), 0);
        if x >= SIDE / 2 {
            map.set((x, FLOOR_ROW - 1 - (x - SIDE / 2)), 1);
        }
    }
    let shapes = [(SOLID, Shape::Block), (SLOPE, Shape::Rising(Slope::Whole))];
    let solids = black_box(Solids::new(&map, tiles, &shapes));
    for (name, x, bottom, fall_speed) in [
        ("move-falling", 0, 24, fixed!(2.5)),
        ("move-walking", 0, FLOOR_ROW * 16, fixed!(0.25)),
        ("move-climbing", SIDE * 8 - 12, FLOOR_ROW * 16, fixed!(0.25)),
    ] {
        let mut mover = Mover::new(Rect::new(x, bottom - 24, 12, 24));
        runner.time_draws(name, 0, 0..200, |_, _| {
            mover.velocity = Vec2::new(fixed!(2), fall_speed);
            black_box(black_box(&mut mover).step(&solids));
        });
    }
    Ok(())
}

fn write_csv() -> Result<(), Error> {
    let mut file = File::create(PATH)?;
    for y in 0..SIDE {
        let mut row = FixedString::<256>::new();
        for x in 0..SIDE {
            let _ = write!(row, "{}{}", (x * 7 + y) % 100, if x + 1 < SIDE { ',' } else { '\n' });
        }
        file.write(row.as_bytes())?;
    }
    file.close()
}
