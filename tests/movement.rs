//! Tests box movement on maps written as ASCII art. `tests/dos/src/bin/maps.rs` has the random
//! cases.

use treize::map::{Contacts, Mover, Shape, Slope, Solids, TileFlags, TileSize, Wrap};
use treize::prelude::*;

const SOLID: TileFlags = TileFlags::bit(0);
const ICE: TileFlags = TileFlags::bit(1);
const WATER: TileFlags = TileFlags::bit(2);
const SHAPES: [(TileFlags, Shape); 6] = [
    (TileFlags::bit(3), Shape::Platform),
    (TileFlags::bit(4), Shape::Rising(Slope::Whole)),
    (TileFlags::bit(5), Shape::Rising(Slope::Lower)),
    (TileFlags::bit(6), Shape::Rising(Slope::Upper)),
    (TileFlags::bit(7), Shape::Falling(Slope::Whole)),
    (SOLID, Shape::Block),
];

struct World(TileMap, TileSet);

impl World {
    /// Builds a map from `rows`. `L`, `U` and `F` are `l`, `u` and `/` flipped; `\` is a separate
    /// tile.
    fn new(size: TileSize, rows: &[&str]) -> Self {
        const TILES: &str = "-/lu\\#i~";
        let mut tiles = TileSet::from_fn(size, TILES.len(), |_, _, row| row.fill(1)).unwrap();
        let flags = SHAPES.iter().map(|&(flag, _)| flag).chain([SOLID | ICE, WATER]);
        (0..).zip(flags).for_each(|(id, flags)| tiles.set_flags(id, flags));
        let mut map = TileMap::new(size, (rows[0].len() as i32, rows.len() as i32)).unwrap();
        for (y, row) in (0..).zip(rows) {
            for (x, letter) in (0..).zip(row.chars()) {
                let plain = if letter == 'F' { '/' } else { letter.to_ascii_lowercase() };
                let tile = TILES.find(plain).map_or(Tile::EMPTY, |id| Tile::new(id as u16));
                map.set((x, y), tile.flip_x(letter.is_uppercase()));
            }
        }
        Self(map, tiles)
    }

    fn step(&self, mover: &mut Mover, x: Fixed, y: Fixed) -> Contacts {
        mover.velocity = Vec2::new(x, y);
        mover.step(&Solids::new(&self.0, &self.1, &SHAPES))
    }
}

#[test]
fn mover_keeps_ground_contact_and_speed_across_slopes() {
    let hills = [
        r"                                    ",
        r"                                    ",
        r"      /F     luUL           /--\    ",
        r"   /####\  lu####UL/Flu\   /#   \   ",
        r"####################################",
    ];
    for size in [TileSize::Eight, TileSize::Sixteen, TileSize::ThirtyTwo] {
        let (world, side) = (World::new(size, &hills), size.pixels());
        let speeds = [fixed!(0.3), fixed!(1), fixed!(2.75), fixed!(7), fixed!(21)];
        for (speed, width) in speeds.into_iter().flat_map(|speed| [1, 5, side].map(|w| (speed, w)))
        {
            for gravity in [fixed!(0), fixed!(0.25), fixed!(3)] {
                let mut mover = Mover::new(Rect::new(0, 3 * side, width, side));
                let ticks = (Fixed::from_int(34 * side) / speed).floor();
                let mut highest = i32::MAX;
                for speed in
                    [speed, -speed].into_iter().flat_map(|speed| (0..ticks).map(move |_| speed))
                {
                    let before = mover;
                    let contacts = world.step(&mut mover, speed, gravity);
                    assert!(contacts.ground, "{before:?} at {speed} left the ground");
                    assert_eq!(mover.position.x, before.position.x + speed, "{before:?} snagged");
                    highest = highest.min(mover.area().bottom);
                }
                assert_eq!((mover.area().bottom, highest), (4 * side, 2 * side));
            }
        }
    }
}

#[test]
fn mover_slides_along_walls_and_reports_contacts() {
    let world = World::new(TileSize::Eight, &["#####", "#   #", "#   #", "#   #", "#iii#"]);
    let mut mover = Mover::new(Rect::new(26, 10, 4, 4));
    let contacts = world.step(&mut mover, fixed!(5), fixed!(6));
    assert_eq!(contacts, Contacts { right: true, against: SOLID, ..Contacts::default() });
    assert_eq!(mover.area(), Rect::new(28, 16, 4, 4));
    assert_eq!(mover.velocity, Vec2::new(fixed!(0), fixed!(6)));
    assert!(world.step(&mut mover, Fixed::EPSILON, fixed!(0)).right);

    let contacts = world.step(&mut mover, Fixed::MIN, Fixed::MAX);
    let floor = Contacts { ground: true, against: SOLID | ICE, ..Contacts::default() };
    assert_eq!((contacts, mover.area().bottom), (Contacts { left: true, ..floor }, 32));
    assert_eq!(world.step(&mut mover, fixed!(0), fixed!(0)), floor);

    let contacts = world.step(&mut mover, fixed!(0), fixed!(-100));
    assert_eq!(contacts, Contacts { ceiling: true, against: SOLID, ..Contacts::default() });
    assert_eq!((mover.area().top_left(), mover.velocity), (Point::new(8, 8), Vec2::ZERO));
}

#[test]
fn platform_blocks_only_from_above_until_drop_through() {
    let world = World::new(TileSize::Eight, &["  ", "  ", "- ", "- ", "  ", "##"]);
    let mut mover = Mover::new(Rect::new(9, 18, 4, 4));
    assert!(!world.step(&mut mover, fixed!(-9), fixed!(0)).left);
    assert!(!world.step(&mut mover, fixed!(0), fixed!(-18)).ceiling);
    let mut floors = Vec::new();
    for _ in 0..4 {
        assert!(world.step(&mut mover, fixed!(0), fixed!(500)).ground);
        floors.push(mover.area().bottom);
        mover.drop_through();
        world.step(&mut mover, fixed!(0), fixed!(0.1));
    }
    assert_eq!(floors, [16, 24, 40, 40]);
}

#[test]
fn mover_loses_ground_contact_on_jump_and_at_ledge() {
    let world = World::new(TileSize::Eight, &["    ", "#\\  ", "##  ", "####"]);
    let mut mover = Mover::new(Rect::new(8, 4, 4, 4));
    assert!(!world.step(&mut mover, fixed!(3), fixed!(-0.5)).ground);
    assert_eq!(mover.area().bottom, 7);

    let mut mover = Mover::new(Rect::new(8, 4, 4, 4));
    assert!(!world.step(&mut mover, fixed!(12), fixed!(0)).ground);
    assert_eq!(mover.area().bottom, 15);
}

#[test]
fn step_reports_flags_of_traversed_cells() {
    let world = World::new(TileSize::Eight, &["     ~     "]);
    for (speed, within) in [(fixed!(39), TileFlags::NONE), (fixed!(40), WATER), (fixed!(83), WATER)]
    {
        let mut mover = Mover::new(Rect::new(0, 0, 1, 1));
        assert_eq!(world.step(&mut mover, speed, fixed!(0)).within, within);
    }
}

#[test]
fn mover_position_saturates_below_non_wrapping_map() {
    let world = World::new(TileSize::Eight, &[" "]);
    let mut mover = Mover::new(Rect::new(0, 0, 4, 4));
    for _ in 0..3 {
        world.step(&mut mover, fixed!(0), fixed!(20_000));
    }
    assert_eq!(mover.area().top, 32_767);
}

#[test]
fn mover_wraps_on_map_wider_than_fixed_range() {
    let mut world = World::new(TileSize::ThirtyTwo, &[&format!("#{:1497}# ", "")]);
    world.0.wraps = Wrap::Horizontally;
    let mut mover = Mover::new(Rect::new(-10, 0, 4, 4));
    assert!(!world.step(&mut mover, fixed!(-1), fixed!(0)).left);
    assert!(world.step(&mut mover, fixed!(-100), fixed!(0)).left);
    assert_eq!(mover.area().left.rem_euclid(48_000), 48_000 - 32);
}

#[test]
fn mover_walks_the_full_width_of_the_largest_map() {
    let world = World::new(TileSize::ThirtyTwo, &[&format!("#{:2046}#", ""), &"#".repeat(2048)]);
    let mut mover = Mover::new(Rect::new(32, 12, 10, 20));
    for step_count in 1..=15_000 {
        let contacts: Contacts = world.step(&mut mover, fixed!(4.25), fixed!(1));
        assert!(contacts.ground && !contacts.right);
        assert_eq!(Point::from(mover), Point::new(32 + step_count * 17 / 4, 12));
    }
    assert!(world.step(&mut mover, Fixed::MAX, fixed!(1)).right);
    assert_eq!(mover.area().right, 65_536 - 32);
    assert!(!world.step(&mut mover, Fixed::MIN, fixed!(1)).left);
    assert!(world.step(&mut mover, Fixed::MIN, fixed!(1)).left);
    assert_eq!(mover.area().left, 32);
}

#[test]
fn mover_falls_past_the_bottom_of_the_tallest_map_and_respawns() {
    let world = World::new(TileSize::ThirtyTwo, &[" "; 2048]);
    let mut mover = Mover::new(Rect::new(0, 40_000, 4, 4));
    assert_eq!(mover.area().top, 40_000);
    for _ in 0..5 {
        world.step(&mut mover, fixed!(0), fixed!(20_000));
    }
    assert_eq!(mover.area().top, 65_536 + 1024);
    mover.position = Point::new(0, 100).into();
    assert_eq!(mover.area().top, 100);
}

#[test]
fn mover_is_repositioned_beyond_the_range_of_fixed() {
    let mut mover = Mover::new(Rect::new(0, 0, 4, 4));
    mover.move_to((32_767, 50_000));
    mover.move_by(Vec2::new(fixed!(1.5), fixed!(-0.5)));
    assert_eq!(mover.area().top_left(), Point::new(32_768, 49_999));
    mover.position += Vec2::new(fixed!(0.5), fixed!(-9));
    assert_eq!(mover.area().top_left(), Point::new(32_769, 49_990));
}

#[test]
fn huge_queries_and_sweeps_visit_only_the_map() {
    let mut world = World::new(TileSize::Eight, &["  ~", " # "]);
    let plane = Rect { left: i32::MIN, top: i32::MIN, right: i32::MAX, bottom: i32::MAX };
    for wraps in [Wrap::Never, Wrap::Horizontally, Wrap::Vertically, Wrap::Both] {
        world.0.wraps = wraps;
        let solids = Solids::new(&world.0, &world.1, &SHAPES);
        assert!(solids.overlap(Rect { left: 0, top: 0, right: i32::MAX, bottom: 200 }));
        assert!(!solids.overlap(Rect { top: 0, bottom: 8, ..plane }));
        assert_eq!(solids.flags_in(plane), SOLID | WATER);
        let mut mover = Mover::new(Rect::new(-1000, -1000, i32::MAX, i32::MAX));
        assert_eq!(world.step(&mut mover, Fixed::MAX, Fixed::MIN).within, SOLID | WATER);
        for corner in [i32::MIN, i32::MAX - 9] {
            let mut mover = Mover::new(Rect::new(corner, corner, 4, 4));
            let contacts: Contacts = world.step(&mut mover, Fixed::MAX, Fixed::MAX);
            assert!(wraps == Wrap::Both || contacts == Contacts::default());
        }
    }
}

#[test]
fn overlap_equals_a_test_of_each_pixel() {
    let mut rng = Rng::new(5);
    for _ in 0..1500 {
        let mut world =
            World::new(TileSize::Eight, rng.pick(&[["/ ", "  "], ["  ", " L"]]).unwrap());
        let wraps = Wrap::new(rng.chance(1, 2), rng.chance(1, 2));
        world.0.wraps = wraps;
        let solids = Solids::new(&world.0, &world.1, &SHAPES);
        let area =
            Rect::new(rng.range(-40..40), rng.range(-40..40), rng.range(0..40), rng.range(0..40));
        let wrap = |wraps: bool, pixel: i32| if wraps { pixel.rem_euclid(16) } else { pixel };
        let expected: bool = area.points().any(|Point { x, y }| {
            let pixel = Rect::new(wrap(wraps.x(), x), wrap(wraps.y(), y), 1, 1);
            pixel.overlaps(world.0.bounds()) && solids.overlap(pixel)
        });
        assert_eq!(solids.overlap(area), expected, "{area:?}, {wraps:?}");
    }
}
