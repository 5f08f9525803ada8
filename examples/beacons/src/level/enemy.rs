//! The enemies and their behaviour.

use treize::prelude::*;

use super::effects::Effects;
use super::land::{Land, is_near, move_and_slide};
use crate::colours::{CYAN, YELLOW};
use crate::sounds::Effect;

/// The tick of a squid's cycle at which it surfaces.
pub const SQUID_RISE_TICK: i32 = 35;
/// The tick of a squid's cycle at which it spits.
pub const SQUID_SPIT_TICK: i32 = 62;
/// The length of a squid's cycle, at the end of which it dives.
pub const SQUID_CYCLE_TICKS: i32 = 100;
/// The ticks until a scattered waterspout respawns.
pub const SPOUT_RESPAWN_TICKS: i32 = 140;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    /// Patrols, and rushes at Lou.
    #[default]
    Crab,
    /// A tougher crab, which carries an ember.
    Thief,
    /// Spits ink from the water. Sand buries it.
    Squid,
    /// Avoids natural land and erodes raised sand. Sparks scatter it only temporarily.
    Spout,
}

impl Kind {
    fn health(self) -> i32 {
        match self {
            Self::Crab | Self::Squid => 2,
            Self::Spout => 3,
            Self::Thief => 5,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Enemy {
    pub kind: Kind,
    pub position: Vec2,
    pub health: i32,
    /// The remaining ticks of stun after a hit.
    pub stun_ticks: i32,
    /// The age in ticks, which is negative while a waterspout is scattered.
    pub age: i32,
    velocity: Vec2,
}

impl Enemy {
    pub fn new(kind: Kind, spawn_point: Point) -> Self {
        let health = kind.health();
        // The spawn point sets the phase, so that enemies do not move in unison.
        let age = (spawn_point.x + spawn_point.y * 3) % SQUID_CYCLE_TICKS;
        Self {
            kind,
            position: spawn_point.into(),
            health,
            stun_ticks: 0,
            age,
            velocity: Vec2::ZERO,
        }
    }

    /// Returns whether the enemy can deal and take damage.
    pub fn is_active(&self) -> bool {
        if self.kind == Kind::Squid {
            self.age % SQUID_CYCLE_TICKS >= SQUID_RISE_TICK
        } else {
            self.age >= 0
        }
    }

    pub fn hit(&mut self, knockback: Vec2, effects: &mut Effects) {
        (self.health, self.stun_ticks, self.velocity) = (self.health - 1, 4, knockback);
        effects.queue_sound(Effect::Hit);
        effects.spawn_particles(self.position, YELLOW, 5);
        if self.kind == Kind::Spout && self.health == 0 {
            (self.health, self.age) = (self.kind.health(), -SPOUT_RESPAWN_TICKS);
            effects.queue_sound(Effect::Pop);
            effects.spawn_puff(self.position);
        }
    }

    /// Advances the enemy by one tick. Returns the velocity of the ink that a squid spits, if any.
    pub fn tick(&mut self, lou: Vec2, land: &mut Land, effects: &mut Effects) -> Option<Vec2> {
        self.age += 1;
        self.stun_ticks = 0.max(self.stun_ticks - 1);
        let position = self.position;
        let towards = |speed: Fixed| (lou - position).normalised() * speed;
        // Steering only every 16 ticks lets the player dodge.
        let should_steer = self.stun_ticks == 1 || (self.stun_ticks == 0 && self.age % 16 == 0);
        let patrol_velocity = Vec2::from(Point::new(self.age / 48 % 2 * 2 - 1, 0)) / 2;
        match self.kind {
            Kind::Crab | Kind::Thief => {
                if should_steer {
                    let speed = if self.kind == Kind::Crab { fixed!(1.5) } else { fixed!(1.2) };
                    self.velocity =
                        if is_near(lou, position, 72) { towards(speed) } else { patrol_velocity };
                }
                move_and_slide(&mut self.position, self.velocity, &|point| land.can_stand(point));
            }
            Kind::Squid if land.is_ashore(position.floor()) => self.health = 0,
            Kind::Squid => {
                let spits =
                    self.age % SQUID_CYCLE_TICKS == SQUID_SPIT_TICK && is_near(lou, position, 100);
                return spits.then(|| towards(fixed!(2.2)));
            }
            Kind::Spout if !self.is_active() => {}
            Kind::Spout => {
                if should_steer {
                    let is_chasing = is_near(lou, position, 120) && !land.is_natural(lou.floor());
                    let circling_velocity = Vec2::from_angle(Angle::from_degrees(3) * self.age);
                    self.velocity =
                        if is_chasing { towards(fixed!(1.4)) } else { circling_velocity };
                }
                move_and_slide(&mut self.position, self.velocity, &|point| !land.is_natural(point));
                if self.age % 8 == 0 && land.erode_sand(self.position.floor()) {
                    effects.queue_sound(Effect::Splash);
                    effects.spawn_particles(self.position, CYAN, 8);
                }
            }
        }
        None
    }
}
