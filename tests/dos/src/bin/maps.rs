//! Tests box movement against a per-pixel model, the camera, and CSV files on disk.
#![no_std]

use dos_tests::{digest, parse_case_count};
use treize::fs::{self, File};
use treize::map::{Camera, Markers, Mover, Shape, Slope, Solids, TileFlags, TileSize, Wrap};
use treize::prelude::*;

const SIDE: i32 = 14;
/// The column of blocks, and the row of platforms, that a box must not cross.
const BARRIER: i32 = 7;

/// The collision shapes. Tile `n` has shape `n`.
const SHAPES: [(TileFlags, Shape); 8] = [
    (TileFlags::bit(0), Shape::Block),
    (TileFlags::bit(1), Shape::Platform),
    (TileFlags::bit(2), Shape::Rising(Slope::Whole)),
    (TileFlags::bit(3), Shape::Rising(Slope::Lower)),
    (TileFlags::bit(4), Shape::Rising(Slope::Upper)),
    (TileFlags::bit(5), Shape::Falling(Slope::Whole)),
    (TileFlags::bit(6), Shape::Falling(Slope::Lower)),
    (TileFlags::bit(7), Shape::Falling(Slope::Upper)),
];

fn main() -> Result<(), Error> {
    let mut rng = Rng::new(4);
    let (mut trace, mut collision_count) = (0, 0);
    for size in [TileSize::Eight, TileSize::Sixteen, TileSize::ThirtyTwo] {
        let tiles = create_tile_set(size)?;
        for case in 0..parse_case_count() {
            check_random_movement(&tiles, &mut rng, case, &mut trace, &mut collision_count)?;
        }
    }
    println!("{collision_count} stops, trace {trace}");
    check_csv_files(&create_tile_set(TileSize::Eight)?)
}

/// Creates tiles whose images are their collision shapes, so the engine's pixels serve as the
/// model.
fn create_tile_set(size: TileSize) -> Result<TileSet, Error> {
    let side = size.pixels();
    let mut tiles = TileSet::from_fn(size, SHAPES.len(), |id, y, row| {
        for (x, pixel) in (0..).zip(row) {
            let (run, height) = (if id < 5 { x } else { side - 1 - x }, side - 1 - y);
            *pixel = u8::from(match id {
                0 | 1 => id == 0,
                2 | 5 => height <= run,
                3 | 6 => 2 * height <= run,
                _ => 2 * height <= run + side,
            });
        }
    })?;
    (0..).zip(SHAPES).for_each(|(id, (flag, _))| tiles.set_flags(id, flag));
    Ok(tiles)
}

fn create_random_map(size: TileSize, rng: &mut Rng) -> Result<TileMap, Error> {
    let mut map = TileMap::new(size, (SIDE, SIDE))?;
    for (x, y) in (0..SIDE * SIDE).map(|cell| (cell % SIDE, cell / SIDE)) {
        let random_tile = Tile::new(rng.below(8) as u16).flip_diagonal(rng.chance(1, 4));
        let random_tile = random_tile.flip_x(rng.chance(1, 2)).flip_y(rng.chance(1, 4));
        let is_wall = x == 0 || x == BARRIER || y == 0;
        let tile = match () {
            () if is_wall => Tile::new(0),
            () if y == BARRIER => Tile::new(1),
            () if rng.chance(1, 5) => random_tile,
            () => Tile::EMPTY,
        };
        map.set((x, y), tile);
    }
    map.wraps = Wrap::Both;
    Ok(map)
}

/// Returns whether `area` overlaps a solid pixel. For speed, tests only its first and last row in
/// each cell.
fn is_in_solid(map: &TileMap, tiles: &TileSet, area: Rect) -> bool {
    let side = map.tile_size().pixels();
    let is_solid = |x: i32, y: i32| {
        let tile = map.get((x / side % SIDE, y / side % SIDE)).unwrap_or_default();
        tiles.pixel(tile, (x % side, y % side)) == Some(1)
    };
    let is_edge = |&y: &i32| y == area.top || y == area.bottom - 1 || (y + 1) % side < 2;
    (area.top..area.bottom).filter(is_edge).any(|y| (area.left..area.right).any(|x| is_solid(x, y)))
}

fn check_random_movement(
    tiles: &TileSet,
    rng: &mut Rng,
    case: u32,
    trace: &mut u32,
    collision_count: &mut u32,
) -> Result<(), Error> {
    let (map, side) = (create_random_map(tiles.size(), rng)?, tiles.size().pixels());
    let solids = Solids::new(&map, tiles, &SHAPES);
    let mut mover = loop {
        let (x, y) = (rng.range(0..SIDE * side), rng.range(0..SIDE * side));
        let area = Rect::new(x, y, rng.range(1..=side), rng.range(1..=2 * side));
        assert!(solids.overlap(area) == is_in_solid(&map, tiles, area), "case {case}: overlap");
        if !solids.overlap(area) {
            break Mover::new(area);
        }
    };
    let mut camera = Camera::new(&map, (64, 40));
    camera.catch_up = fixed!(0.3);
    for tick in 0..30 {
        let max_speed = Fixed::from_int([1, 4, 4, 40, 3000][rng.below(5) as usize]);
        mover.velocity =
            Vec2::new(rng.fixed(-max_speed..max_speed), rng.fixed(-max_speed..max_speed));
        let (before, contacts, after) = (mover.area(), mover.step(&solids), mover.area());

        let barrier = BARRIER * side;
        assert!(!is_in_solid(&map, tiles, after), "case {case}, tick {tick}: in a solid");
        assert!((before.left < barrier) == (after.left < barrier), "case {case}: through a wall");
        assert!(before.bottom > barrier || after.bottom <= barrier, "case {case}: fell through");

        camera.follow(mover);
        let contact_sides = [contacts.ground, contacts.ceiling, contacts.left, contacts.right];
        *collision_count += u32::from(contact_sides.contains(&true));
        let words = [
            *trace as i32,
            mover.position.x.to_bits(),
            mover.position.y.to_bits(),
            camera.parallax(fixed!(0.7), fixed!(1)).x,
            i32::from_le_bytes(contact_sides.map(u8::from)),
            i32::from(contacts.against.bits()) << 16 | i32::from(contacts.within.bits()),
        ];
        *trace = digest(words.into_iter().flat_map(i32::to_le_bytes));
    }
    Ok(())
}

fn check_csv_files(tiles: &TileSet) -> Result<(), Error> {
    const PATH: &str = "LEVEL001.CSV";
    let write = |title: &str, row: &str, rows: i32, last: &str| {
        let mut file = File::create(PATH)?;
        file.write(title.as_bytes())?;
        (0..rows).try_for_each(|_| file.write(row.as_bytes()))?;
        file.write(last.as_bytes())?;
        file.close()
    };

    write("\u{FEFF}Cave;;\r\n", "\"1\"; -1;-2147483645;\r\n", 300, "7;-1;-1")?;
    let map = TileMap::load_csv(PATH, tiles)?;
    assert!(map.cells() == Rect::new(0, 0, 3, 301));
    let row = [Tile::new(1), Tile::EMPTY, Tile::new(3).flip_x(true)];
    assert!(map.tiles().take(900).eq(row.into_iter().cycle().take(900)));
    let markers = Markers::<u16>::load_csv(PATH, TileSize::Eight)?;
    assert!(markers.len() == 601 && markers.first(7).is_some_and(|marker| marker.area.top == 2400));

    for last in ["1,2", "1,x,3", "1,2,8"] {
        write("", "1,2,3\n", 11, last)?;
        println!("{}", TileMap::load_csv(PATH, tiles).err().expect("the last row is wrong"));
    }
    fs::remove(PATH)?;
    println!("{}", TileMap::load_csv(PATH, tiles).err().expect("the file is gone"));
    Ok(())
}
