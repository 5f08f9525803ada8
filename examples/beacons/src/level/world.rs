//! The rules of a level, independent of input devices and rendering.

use treize::prelude::*;

use super::effects::Effects;
use super::enemy::{Enemy, Kind};
use super::land::{Land, is_near};
use super::lou::{Lou, REFILL_TICKS};
use crate::assets::Thing;
use crate::colours::{CYAN, ORANGE, PINK, SAND, YELLOW};
use crate::isles::Isle;
use crate::sounds::Effect;

/// The flight duration of a sandbag, in ticks.
pub const BAG_FLIGHT_TICKS: i32 = 10;
const MAX_BAG_COUNT: i32 = 9;
/// Enemies more than this many pixels from Lou are not updated.
const ACTIVATION_DISTANCE: i32 = 176;

/// The player's commands for one tick.
#[derive(Clone, Copy, Default)]
pub struct PlayerInput {
    pub direction: Point,
    pub spark: bool,
    pub sandbag: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum ProjectileKind {
    #[default]
    Spark,
    Ink,
    Sandbag,
}

#[derive(Clone, Copy, Default)]
pub struct Projectile {
    pub kind: ProjectileKind,
    pub body: Body,
    pub remaining_ticks: i32,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Item {
    #[default]
    Ember,
    Heart,
    Sacks,
}

pub struct World {
    pub isle: &'static Isle,
    pub land: Land,
    pub lou: Lou,
    pub enemies: FixedVec<Enemy, 24>,
    pub projectiles: FixedVec<Projectile, 16>,
    pub items: FixedVec<(Item, Vec2), 24>,
    pub effects: Effects,
    pub beacon: Vec2,
    pub embers: i32,
    pub embers_needed: i32,
    pub max_hearts: i32,
    pub is_lit: bool,
}

impl World {
    pub fn load(isle: &'static Isle, hearts: i32) -> Result<Self, Error> {
        let markers = isle.things.load()?;
        let find_marker =
            |kind| markers.first(kind).map_or(Point::ZERO, |marker| marker.area.centre());
        let mut world = Self {
            isle,
            land: Land::load(isle, find_marker(Thing::Beacon))?,
            lou: Lou::new(find_marker(Thing::Lou), hearts),
            enemies: FixedVec::new(),
            projectiles: FixedVec::new(),
            items: FixedVec::new(),
            effects: Effects::default(),
            beacon: find_marker(Thing::Beacon).into(),
            embers: 0,
            embers_needed: 0,
            max_hearts: hearts,
            is_lit: false,
        };
        for marker in markers.iter() {
            let position = marker.area.centre();
            world.embers_needed += i32::from(matches!(marker.kind, Thing::Ember | Thing::Thief));
            let mut add_item = |item| {
                world.items.push((item, position.into())).expect("a level has more than 24 items")
            };
            let mut add_enemy = |kind| {
                world
                    .enemies
                    .push(Enemy::new(kind, position))
                    .expect("a level has more than 24 enemies")
            };
            match marker.kind {
                Thing::Lou | Thing::Beacon => {}
                Thing::Ember => add_item(Item::Ember),
                Thing::Heart => add_item(Item::Heart),
                Thing::Sacks => add_item(Item::Sacks),
                Thing::Crab => add_enemy(Kind::Crab),
                Thing::Thief => add_enemy(Kind::Thief),
                Thing::Squid => add_enemy(Kind::Squid),
                Thing::Spout => add_enemy(Kind::Spout),
            }
        }
        Ok(world)
    }

    pub fn is_over(&self) -> bool {
        self.is_lit || self.lou.hearts <= 0
    }

    pub fn is_at_beacon(&self) -> bool {
        is_near(self.lou.position, self.beacon, 24)
    }

    /// Returns the position of the nearest ember, dropped or carried, or of the beacon if none is
    /// left.
    pub fn goal(&self) -> Vec2 {
        let dropped = self
            .items
            .iter()
            .filter(|(item, _)| *item == Item::Ember)
            .map(|&(_, position)| position);
        let carried = self
            .enemies
            .iter()
            .filter(|enemy| enemy.kind == Kind::Thief)
            .map(|enemy| enemy.position);
        self.find_nearest(dropped.chain(carried)).unwrap_or(self.beacon)
    }

    fn find_nearest(&self, targets: impl Iterator<Item = Vec2>) -> Option<Vec2> {
        targets.min_by_key(|&target| {
            let Point { x, y } = (target - self.lou.position).floor();
            x * x + y * y
        })
    }

    pub fn tick(&mut self, input: PlayerInput) {
        self.effects.tick();
        if self.is_over() {
            return;
        }
        self.lou.tick(input.direction, &mut self.land, &mut self.effects);
        if input.spark && self.lou.cooldown_ticks == 0 {
            self.throw_spark();
        }
        if self.isle.has_sandbags {
            self.handle_sandbags(input.sandbag);
        }
        self.move_projectiles();
        self.move_enemies();
        self.collect_items();
        if self.embers == self.embers_needed && self.is_at_beacon() {
            self.light_beacon();
        }
    }

    /// Throws a spark, auto-aimed at the nearest enemy within 45° of Lou's heading, since Lou faces
    /// only eight directions.
    fn throw_spark(&mut self) {
        let (position, heading) = (self.lou.position, self.lou.heading());
        let in_range = self
            .enemies
            .iter()
            .filter(|enemy| enemy.is_active() && is_near(enemy.position, position, 96));
        let ahead = in_range.map(|enemy| enemy.position).filter(|&target| {
            let direction = target - position;
            direction.dot(heading) > direction.cross(heading).abs()
        });
        let direction =
            self.find_nearest(ahead).map_or(heading, |target| (target - position).normalised());
        let body = Body { position, velocity: direction * 6 };
        let _ = self.projectiles.push(Projectile {
            kind: ProjectileKind::Spark,
            body,
            remaining_ticks: 16,
        });
        self.lou.cooldown_ticks = 9;
        self.effects.queue_sound(Effect::Spark);
    }

    fn handle_sandbags(&mut self, is_throw_requested: bool) {
        let Self { lou, effects, .. } = self;
        lou.refill_ticks = if lou.bags == 0 { lou.refill_ticks + 1 } else { 0 };
        if lou.refill_ticks == REFILL_TICKS {
            lou.bags = 1;
            effects.queue_sound(Effect::Blip);
        }
        // Allow one sandbag in flight, since a second would land in the same cell.
        if !is_throw_requested
            || self.projectiles.iter().any(|projectile| projectile.kind == ProjectileKind::Sandbag)
        {
            return;
        }
        let Some(target) = lou.sandbag_target(&self.land).filter(|_| lou.bags > 0) else {
            return effects.queue_sound(Effect::Reject);
        };
        let velocity = (Vec2::from(target) - lou.position) / BAG_FLIGHT_TICKS;
        let body = Body { position: lou.position, velocity };
        if self
            .projectiles
            .push(Projectile {
                kind: ProjectileKind::Sandbag,
                body,
                remaining_ticks: BAG_FLIGHT_TICKS,
            })
            .is_ok()
        {
            lou.bags -= 1;
            effects.queue_sound(Effect::Throw);
        }
    }

    fn move_projectiles(&mut self) {
        let Self { projectiles, enemies, lou, land, effects, .. } = self;
        projectiles.retain_mut(|Projectile { kind, body, remaining_ticks }| {
            body.step();
            *remaining_ticks -= 1;
            let position = body.position;
            match kind {
                ProjectileKind::Sandbag if *remaining_ticks == 0 => {
                    land.raise_sand(position.floor());
                    effects.queue_sound(Effect::Thud);
                    effects.spawn_particles(position, CYAN, 8);
                    effects.spawn_particles(position, SAND, 8);
                    effects.shake_ticks = 3;
                }
                ProjectileKind::Sandbag => {}
                _ if land.is_blocked(position.floor()) => {
                    effects.spawn_particles(position, ORANGE, 3);
                    *remaining_ticks = 0;
                }
                ProjectileKind::Spark => {
                    let is_hit = |enemy: &&mut Enemy| {
                        is_near(enemy.position, position, 10) && enemy.is_active()
                    };
                    if let Some(enemy) = enemies.iter_mut().find(is_hit) {
                        enemy.hit(body.velocity / 2, effects);
                        *remaining_ticks = 0;
                    }
                }
                ProjectileKind::Ink if is_near(lou.position, position, 6) => {
                    lou.hurt(position - body.velocity, effects);
                    effects.spawn_particles(position, PINK, 6);
                    *remaining_ticks = 0;
                }
                ProjectileKind::Ink => {}
            }
            *remaining_ticks > 0
        });
    }

    fn move_enemies(&mut self) {
        let Self { enemies, projectiles, items, lou, land, effects, .. } = self;
        enemies.retain_mut(|enemy| {
            if is_near(enemy.position, lou.position, ACTIVATION_DISTANCE) {
                if let Some(velocity) = enemy.tick(lou.position, land, effects) {
                    let body = Body { position: enemy.position, velocity };
                    let _ = projectiles.push(Projectile {
                        kind: ProjectileKind::Ink,
                        body,
                        remaining_ticks: 60,
                    });
                    effects.queue_sound(Effect::Throw);
                }
                if enemy.health > 0 && enemy.is_active() && is_near(enemy.position, lou.position, 9)
                {
                    lou.hurt(enemy.position, effects);
                }
            }
            // A crab dies if the sand under it has eroded.
            let walks = matches!(enemy.kind, Kind::Crab | Kind::Thief);
            if enemy.health > 0
                && (!walks || enemy.age % 8 != 0 || land.is_ashore(enemy.position.floor()))
            {
                return true;
            }
            effects.queue_sound(Effect::Pop);
            effects.spawn_puff(enemy.position);
            if enemy.kind == Kind::Thief {
                items.push((Item::Ember, enemy.position)).expect("a level has more than 24 items");
            }
            false
        });
    }

    fn collect_items(&mut self) {
        let Self { items, lou, effects, embers, max_hearts, .. } = self;
        items.retain_mut(|(item, position)| {
            let is_collectable = *item != Item::Heart || lou.hearts < *max_hearts;
            if !is_collectable || !is_near(*position, lou.position, 22) {
                return true;
            }
            if !is_near(*position, lou.position, 6) {
                *position = position.lerp(lou.position, fixed!(0.3));
                return true;
            }
            match item {
                Item::Ember => *embers += 1,
                Item::Heart => lou.hearts += 1,
                Item::Sacks => lou.bags = MAX_BAG_COUNT.min(lou.bags + 5),
            }
            effects.queue_sound(if *item == Item::Ember { Effect::Ember } else { Effect::Pickup });
            effects.spawn_particles(*position, YELLOW, 12);
            false
        });
    }

    fn light_beacon(&mut self) {
        (self.is_lit, self.lou.invulnerable_ticks, self.lou.walk_ticks) = (true, 0, 0);
        self.effects.queue_sound(Effect::Fanfare);
        self.effects.shake_ticks = 10;
        self.enemies.iter().for_each(|enemy| self.effects.spawn_puff(enemy.position));
        self.enemies.clear();
        self.projectiles.clear();
    }
}
