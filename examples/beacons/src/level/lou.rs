//! The player character in a level.

use treize::prelude::*;

use super::effects::Effects;
use super::land::{Land, cell_at, centre, move_and_slide};
use crate::colours::{CYAN, RED};
use crate::shell::SECOND;
use crate::sounds::Effect;

/// The duration of invulnerability after a hit, in ticks.
pub const INVULNERABLE_TICKS: i32 = 3 * SECOND / 2;
/// The ticks to refill one sandbag when none are left, so that Lou is never stranded.
pub const REFILL_TICKS: i32 = 2 * SECOND;

pub struct Lou {
    pub position: Vec2,
    /// The facing direction: −1, 0 or 1 on each axis, and never 0 on both.
    pub facing: Point,
    /// The ticks since Lou last stood still.
    pub walk_ticks: usize,
    pub hearts: i32,
    pub bags: i32,
    pub refill_ticks: i32,
    pub invulnerable_ticks: i32,
    /// The ticks until the next throw.
    pub cooldown_ticks: i32,
    knockback: Vec2,
    /// Lou's last position on natural land.
    respawn_point: Point,
}

impl Lou {
    pub fn new(spawn_point: Point, hearts: i32) -> Self {
        Self {
            position: spawn_point.into(),
            facing: Point::new(1, 0),
            walk_ticks: 0,
            hearts,
            bags: 0,
            refill_ticks: 0,
            invulnerable_ticks: 0,
            cooldown_ticks: 0,
            knockback: Vec2::ZERO,
            respawn_point: spawn_point,
        }
    }

    /// Returns the facing direction as a vector of approximately unit length.
    pub fn heading(&self) -> Vec2 {
        let is_diagonal = self.facing.x != 0 && self.facing.y != 0;
        Vec2::from(self.facing) * if is_diagonal { fixed!(0.75) } else { Fixed::ONE }
    }

    /// Returns the centre of the water cell in which a thrown sandbag would land.
    pub fn sandbag_target(&self, land: &Land) -> Option<Point> {
        let ahead = |distance: i32| (self.position + self.heading() * distance).floor();
        let point = [26, 12, 40].into_iter().map(ahead).find(|&point| land.is_water(point))?;
        Some(centre(cell_at(point)))
    }

    pub fn tick(&mut self, direction: Point, land: &mut Land, effects: &mut Effects) {
        (self.invulnerable_ticks, self.cooldown_ticks) =
            (0.max(self.invulnerable_ticks - 1), 0.max(self.cooldown_ticks - 1));
        let mut step = self.knockback;
        self.knockback = if self.invulnerable_ticks > INVULNERABLE_TICKS - 8 {
            self.knockback * fixed!(0.75)
        } else {
            Vec2::ZERO
        };
        if direction == Point::ZERO {
            self.walk_ticks = 0;
        } else {
            (self.facing, self.walk_ticks) = (direction, self.walk_ticks + 1);
            step += self.heading() * 2;
            if self.walk_ticks % 8 == 1 {
                effects.queue_sound(Effect::Step);
            }
        }
        move_and_slide(&mut self.position, step, &|point| land.can_stand(point));

        let point = self.position.floor();
        if !land.is_ashore(point) {
            effects.queue_sound(Effect::Splash);
            effects.spawn_particles(self.position, CYAN, 14);
            self.hurt(self.position, effects);
            (self.position, self.knockback) = (self.respawn_point.into(), Vec2::ZERO);
            // Erosion may also have removed the shore at the respawn point.
            land.raise_sand(self.respawn_point);
            effects.spawn_puff(self.position);
        } else if land.is_natural(point) && !land.is_water(point) {
            self.respawn_point = point;
        }
    }

    /// Removes a heart and knocks Lou away from the position `from`, unless Lou is invulnerable.
    pub fn hurt(&mut self, from: Vec2, effects: &mut Effects) {
        if self.invulnerable_ticks == 0 {
            (self.hearts, self.invulnerable_ticks) = (self.hearts - 1, INVULNERABLE_TICKS);
            self.knockback = (self.position - from).normalised() * 6;
            effects.queue_sound(if self.hearts > 0 { Effect::Hurt } else { Effect::Lose });
            effects.spawn_particles(self.position, RED, 8);
            effects.shake_ticks = 8;
        }
    }
}
