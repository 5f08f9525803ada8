//! The storm: the boss that approaches during the course and then attacks.

use treize::math::wave;
use treize::prelude::*;

use super::course::{Entity, Kind, SPEED};
use crate::shell::{SECOND, TickContext};
use crate::sounds::Effect;

/// The tick at which the fight starts, in time with the music.
pub const FIGHT_START_TICK: i32 = 38 * SECOND;
/// The storm's distance in front of the plane during the fight.
pub const FIGHT_DISTANCE: i32 = 200;
pub const MAX_HEALTH: i32 = 60;
/// The ticks between attacks, for each third of the storm's health.
const ATTACK_INTERVALS: [i32; 3] = [48, 36, 26];
/// The ticks before an attack during which the mouth is open.
const WARNING_TICKS: i32 = 12;

/// The storm's expression, in the order of the face sprite's frames.
#[derive(Clone, Copy)]
pub enum Mood {
    Grinning,
    Blowing,
    Wincing,
}

pub struct Storm {
    pub position: Vec2,
    pub distance: i32,
    pub health: i32,
    /// The remaining ticks of the flash after a hit.
    pub flash_ticks: i32,
    /// The remaining ticks of the stun that follows the loss of each third of the health.
    stun_ticks: i32,
    attack_countdown: i32,
    rng: Rng,
}

impl Storm {
    pub fn new() -> Self {
        let (position, rng) = (Vec2::ZERO, Rng::new(13));
        Self {
            position,
            distance: FIGHT_START_TICK,
            health: MAX_HEALTH,
            flash_ticks: 0,
            stun_ticks: 0,
            attack_countdown: SECOND,
            rng,
        }
    }

    pub fn is_defeated(&self) -> bool {
        self.health == 0
    }

    pub fn is_fighting(&self) -> bool {
        self.distance == FIGHT_DISTANCE
    }

    pub fn mood(&self) -> Mood {
        match self.attack_countdown {
            _ if self.stun_ticks > 0 || self.is_defeated() => Mood::Wincing,
            ..WARNING_TICKS => Mood::Blowing,
            _ => Mood::Grinning,
        }
    }

    /// Advances the storm by one tick. Returns the projectile or debris that it spawns, if any.
    pub fn tick(&mut self, ticks: i32, plane: Vec2, context: &mut TickContext) -> Option<Entity> {
        (self.flash_ticks, self.stun_ticks) =
            ((self.flash_ticks - 1).max(0), (self.stun_ticks - 1).max(0));
        if self.is_defeated() {
            self.distance += self.distance / 32;
        } else {
            let (ticks_until_fight, fight_ticks) =
                ((FIGHT_START_TICK - ticks).max(0), ticks - FIGHT_START_TICK);
            self.distance = FIGHT_DISTANCE + ticks_until_fight;
            self.position = Vec2::new(wave(ticks, 230, 58), wave(ticks, 150, 12) + fixed!(62));
            self.position.y += Fixed::from_int(ticks_until_fight / 10);
            match fight_ticks.rem_euclid(6 * SECOND) {
                0 => context.sounds.play(Effect::Thunder),
                elapsed @ 1..8 => context.tint = Some((Rgb::WHITE, Fixed::ratio(8 - elapsed, 20))),
                _ => {}
            }
        }
        if let Mood::Wincing = self.mood() {
            let offset = Point::new(self.rng.range(-80..80), self.rng.range(-30..50));
            let debris =
                Entity::new(Kind::Burst, self.position + offset.into(), self.distance - SPEED);
            return (ticks % 3 == 0).then_some(debris);
        }
        self.attack_countdown -= i32::from(self.is_fighting());
        (self.attack_countdown == 0).then(|| self.attack(plane, context))
    }

    /// Returns a projectile aimed at the current position `plane`, so that a moving plane evades
    /// it.
    fn attack(&mut self, plane: Vec2, context: &mut TickContext) -> Entity {
        self.attack_countdown =
            ATTACK_INTERVALS[((MAX_HEALTH - self.health) * 3 / MAX_HEALTH) as usize];
        context.sounds.play(Effect::Throw);
        let kind = if self.rng.chance(1, 4) { Kind::Cloud } else { Kind::Ball };
        let mouth = self.position - Point::new(0, 22).into();
        Entity {
            velocity: (plane - mouth) / (FIGHT_DISTANCE / SPEED),
            ..Entity::new(kind, mouth, FIGHT_DISTANCE)
        }
    }

    /// Returns whether a spark at position `spark` hits the face, and applies any damage.
    pub fn try_hit(&mut self, spark: Vec2, context: &mut TickContext) -> bool {
        let offset = (spark - self.position).round();
        let is_hit = self.is_fighting() && offset.x.abs() < 44 && offset.y.abs() < 50;
        if is_hit && self.stun_ticks == 0 && !self.is_defeated() {
            (self.health, self.flash_ticks) = (self.health - 1, 2);
            let is_stunned = self.health % (MAX_HEALTH / 3) == 0;
            self.stun_ticks = if is_stunned { SECOND } else { 0 };
            context.sounds.play(if is_stunned { Effect::Thunder } else { Effect::Hit });
            if self.is_defeated() {
                context.sounds.play(Effect::Fanfare);
            }
        }
        is_hit
    }
}
