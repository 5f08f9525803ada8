//! The flight's entities and their layout. Lengths are in texels of the sea; x points right and y
//! points up.

use treize::prelude::*;

/// The plane's forward speed, in texels per tick.
pub const SPEED: i32 = 5;
/// The distance in front of the plane at which entities spawn.
pub const SPAWN_DISTANCE: i32 = 600;
pub const LOW_ALTITUDE: i32 = 18;
pub const HIGH_ALTITUDE: i32 = 50;
const LANE_WIDTH: i32 = 28;
const TICKS_PER_ROW: i32 = 20;
const BURST_TICKS: i32 = 12;

/// The course, as rows of seven lanes, of which the plane can reach the middle five. `o` is a ring
/// and `c` a cloud, at high altitude if upper case; `^` is a sea stack and `b` a boat.
const COURSE: &[u8] = b"\
    b..o... ...o..b ...o... b...o.. ....o.b ...o... b.o.... ..o...^ ^...... ...c... \
    b..o..b ..c.c.. ...o... ^...... ...O..^ ...O... ..^O^.. b...O.. ..C.O.^ .....o. \
    ^..^.o. ....o.b ..c..^. ^..o.C. ..o.c.. .o.^..^ .o..C.. b.O.^.. ...C..^ ...O... \
    .^^.^^. ^..o..^ ..ccc.. ...o... .C..oC. ^.^..o. ...c.O^ ..C.O.. .^.O.^. ^.O.C.. \
    .O.^..^ ...c.c. ^.o.C.. .C.o.^. ..c.o.^ .^^^... ^...O.. .cCcCc. ...o..^ ^.^o^.. \
    .C.o.C. .cc.cc. ^..O..^ ...O... ...o... ";

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    Ring,
    Cloud,
    Stack,
    Boat,
    /// The storm's ball lightning.
    Ball,
    Spark,
    Burst,
}

#[derive(Clone, Copy, Default)]
pub struct Entity {
    pub kind: Kind,
    pub position: Vec2,
    /// The distance in front of the plane.
    pub distance: i32,
    pub velocity: Vec2,
    pub age: i32,
}

/// Returns the entities that spawn at tick number `ticks`.
pub fn spawn_entities(ticks: i32) -> impl Iterator<Item = Entity> {
    let row = COURSE.chunks(8).nth((ticks / TICKS_PER_ROW) as usize);
    let row = row.filter(|_| ticks % TICKS_PER_ROW == 0).unwrap_or_default();
    (-3..).zip(row).filter_map(|(lane, symbol)| {
        let (kind, height) = match symbol {
            b'o' => (Kind::Ring, LOW_ALTITUDE),
            b'O' => (Kind::Ring, HIGH_ALTITUDE),
            b'c' => (Kind::Cloud, LOW_ALTITUDE),
            b'C' => (Kind::Cloud, HIGH_ALTITUDE),
            b'^' => (Kind::Stack, 0),
            b'b' => (Kind::Boat, 0),
            _ => return None,
        };
        Some(Entity::new(kind, Point::new(lane * LANE_WIDTH, height).into(), SPAWN_DISTANCE))
    })
}

impl Entity {
    pub fn new(kind: Kind, position: Vec2, distance: i32) -> Self {
        Self { kind, position, distance, ..Self::default() }
    }

    pub fn tick(&mut self) {
        self.position += self.velocity;
        self.distance -= SPEED;
        self.age += 1;
    }

    /// Returns whether a straight flight from `from` would hit this entity. Rings have the widest
    /// hit box.
    pub fn is_aligned_with(&self, from: Vec2) -> bool {
        let (half_width, half_height) = match self.kind {
            Kind::Ring => (21, 21),
            Kind::Stack => (14, 38),
            Kind::Cloud => (18, 16),
            _ => (12, 11),
        };
        let offset = (from - self.position).round();
        offset.x.abs() < half_width && offset.y.abs() < half_height
    }

    pub fn burst(&mut self) {
        (self.kind, self.age) = (Kind::Burst, 0);
    }

    pub fn is_expired(&self) -> bool {
        self.distance < -4 * SPEED || (self.kind == Kind::Burst && self.age >= BURST_TICKS)
    }
}
