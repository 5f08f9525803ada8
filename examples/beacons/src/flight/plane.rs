//! The seaplane.

use treize::prelude::*;

use super::course::{HIGH_ALTITUDE, LOW_ALTITUDE};
use crate::shell::{SECOND, TickContext};
use crate::sounds::Effect;

const MAX_X: Fixed = fixed!(60);
const INVULNERABLE_TICKS: i32 = 3 * SECOND / 2;

pub struct Plane {
    pub position: Vec2,
    pub velocity: Vec2,
    pub hearts: i32,
    pub max_hearts: i32,
    /// The remaining ticks of invulnerability after a hit.
    pub invulnerable_ticks: i32,
}

impl Plane {
    pub fn new(hearts: i32) -> Self {
        let position = Point::new(0, LOW_ALTITUDE + 4).into();
        Self { position, velocity: Vec2::ZERO, hearts, max_hearts: hearts, invulnerable_ticks: 0 }
    }

    pub fn is_down(&self) -> bool {
        self.hearts == 0
    }

    pub fn tick(&mut self, context: &mut TickContext) {
        let Point { x, y } = if self.is_down() { Point::new(0, 1) } else { context.direction() };
        let target_velocity = Vec2::new(fixed!(2.4) * x, fixed!(-1.8) * y);
        self.velocity = self.velocity.lerp(target_velocity, fixed!(0.25));
        self.position += self.velocity;
        let min_altitude = if self.is_down() { 4 } else { LOW_ALTITUDE - 4 };
        self.position.x = self.position.x.clamp(-MAX_X, MAX_X);
        self.position.y = self
            .position
            .y
            .clamp(Fixed::from_int(min_altitude), Fixed::from_int(HIGH_ALTITUDE + 4));

        self.invulnerable_ticks = (self.invulnerable_ticks - 1).max(0);
        if self.is_shaking() {
            context.tint = Some((
                Rgb::new(63, 8, 8),
                Fixed::ratio(self.invulnerable_ticks - INVULNERABLE_TICKS + 10, 20),
            ));
        }
    }

    /// Returns whether the plane was hit within the last 10 ticks.
    pub fn is_shaking(&self) -> bool {
        self.invulnerable_ticks > INVULNERABLE_TICKS - 10
    }

    pub fn hurt(&mut self, context: &mut TickContext) {
        if self.invulnerable_ticks == 0 && !self.is_down() {
            (self.hearts, self.invulnerable_ticks) = (self.hearts - 1, INVULNERABLE_TICKS);
            context.sounds.play(if self.is_down() { Effect::Lose } else { Effect::Hurt });
        }
    }

    pub fn heal(&mut self) {
        self.hearts = self.max_hearts.min(self.hearts + 1);
    }
}
