//! `FORMAT2.SAV`, which has every token and value type of save format 2.

use treize::game::{Button, Controls, Handle, Joy};
use treize::map::terrain::Terrain;
use treize::prelude::*;
use treize::saved;

use crate::{Move, load_sample};

#[derive(Debug, PartialEq)]
enum Order {
    Idle,
    Walk(Point, u8),
    Attack { target: Handle<Order> },
}
saved!(enum Order { Idle, Walk(goal, speed), Attack { target } });

#[derive(Debug, PartialEq)]
struct Scalars {
    unsigned: (u8, u16, u32, u64),
    signed: (i8, i16, i32, i64),
    text: (bool, char, FixedString<8>, usize),
    geometry: (Fixed, Angle, Vec2, Rect),
    engine: (Rgb, Tile, Terrain, Key),
    rng: Rng,
    lists: (FixedVec<Option<u8>, 4>, [u16; 200]),
}
saved!(struct Scalars { unsigned, signed, text, geometry, engine, rng, lists });

fn create_scalars() -> Scalars {
    Scalars {
        unsigned: (1, 2000, 3_000_000, 4 << 40),
        signed: (-1, -2000, -3_000_000, -4 << 40),
        text: (true, 'é', "Zoé".try_into().unwrap(), 70_000),
        geometry: (
            fixed!(1.5),
            Angle::from_bits(0x4000),
            Vec2::new(fixed!(2), fixed!(-3)),
            Rect::new(1, 2, 3, 4),
        ),
        engine: (Rgb::new(1, 2, 63), Tile::new(300).flip_y(true), Terrain::GRASS, Key::Up),
        rng: Rng::new(13),
        lists: (
            FixedVec::try_from_iter([Some(7), None]).unwrap(),
            std::array::from_fn(|index| index as u16 * 300),
        ),
    }
}

type Sample = (Scalars, Pool<Order, 6>, (Handle<Order>, Controls<Move>), [u8; 3]);

#[test]
fn format_2_sample_loads_every_value_type() {
    let (scalars, orders, (stale, controls), raw_bytes): Sample = load_sample("FORMAT2");
    assert_eq!((scalars, &raw_bytes), (create_scalars(), b"raw"));

    let (handles, items): (Vec<_>, Vec<_>) = orders.iter().unzip();
    let (walk, attack) = (Order::Walk(Point::new(5, -6), 2), Order::Attack { target: handles[0] });
    assert_eq!(items, [&walk, &Order::Idle, &Order::Idle, &attack]);
    assert_eq!(orders.get(stale), None);

    let bindings =
        [Move::Jump, Move::Fire].map(|action| controls.bindings(action).collect::<Vec<_>>());
    assert_eq!(bindings, [vec![Key::Up.into(), Joy::Button2.into()], vec![Button::Right.into()]]);
}
