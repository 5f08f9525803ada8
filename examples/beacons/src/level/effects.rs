//! A level's cosmetic effects: sounds, particles, smoke puffs and screen shake.

use treize::prelude::*;

use crate::sounds::Effect;

const GRAVITY: Fixed = fixed!(0.25);
/// The lifetime of a smoke puff, in ticks.
pub const PUFF_TICKS: i32 = 15;

#[derive(Default)]
pub struct Particle {
    pub body: Body,
    /// The first index of the palette ramp along which the particle darkens as it ages.
    pub ramp: u8,
    pub remaining_ticks: u8,
}

/// The active effects. An effect that exceeds a capacity is dropped, since the rules never depend
/// on effects.
#[derive(Default)]
pub struct Effects {
    pub sounds: FixedVec<Option<Effect>, 6>,
    pub particles: FixedVec<Particle, 48>,
    /// Each smoke puff's position and age in ticks.
    pub puffs: FixedVec<(Point, i32), 8>,
    /// The remaining ticks of screen shake.
    pub shake_ticks: i32,
    /// The direction of the last particle. It advances by the golden angle, which spreads particles
    /// evenly.
    heading: Angle,
}

impl Effects {
    pub fn queue_sound(&mut self, effect: Effect) {
        let _ = self.sounds.push(Some(effect));
    }

    pub fn spawn_particles(&mut self, origin: Vec2, ramp: u8, count: u8) {
        for index in 0..count {
            self.heading += Angle::from_degrees(137);
            let outwards =
                Vec2::from_angle(self.heading) * Fixed::ratio(2 + i32::from(index % 3), 2);
            let velocity = outwards - Point::new(0, 2).into();
            let _ = self.particles.push(Particle {
                body: Body { position: origin, velocity },
                ramp,
                remaining_ticks: 15,
            });
        }
    }

    pub fn spawn_puff(&mut self, origin: Vec2) {
        let _ = self.puffs.push((origin.floor(), 0));
    }

    pub fn tick(&mut self) {
        self.sounds.clear();
        self.shake_ticks = 0.max(self.shake_ticks - 1);
        self.particles.retain_mut(|particle| {
            particle.body.velocity.y += GRAVITY;
            particle.body.step();
            particle.remaining_ticks -= 1;
            particle.remaining_ticks > 0
        });
        self.puffs.retain_mut(|(_, age)| {
            *age += 1;
            *age < PUFF_TICKS
        });
    }
}
