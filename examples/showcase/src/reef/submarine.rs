//! The player: an animation that flips and tilts, a translucent beam, and a pool of bubbles.

use treize::gfx::sprite::Frame;
use treize::math::wave;
use treize::prelude::*;

use super::{Viewport, WATER_BOUNDS, step_body, wrapped_offset};
use crate::assets;
use crate::colours::{CYAN, WHITE};
use crate::scene_runner::RATE;

/// The autopilot takes over after this many ticks without input.
const IDLE_TIMEOUT_TICKS: i32 = 5 * 70;

#[derive(Clone, Copy)]
struct Bubble {
    body: Body,
    age: i32,
}

pub struct Submarine {
    pub body: Body,
    sprite: Sprite,
    bubble: Sprite,
    bubbles: Pool<Bubble, 24>,
    faces_left: bool,
    idle_ticks: i32,
    /// The remaining ticks of the flash that follows a collision.
    flash_ticks: i32,
}

impl Submarine {
    pub fn load() -> Result<Self, Error> {
        Ok(Self {
            body: Body::new((8, 196), Vec2::new(Fixed::ONE, Fixed::ZERO)),
            sprite: assets::SUB.load()?,
            bubble: assets::BUBBLE.load()?,
            bubbles: Pool::new(),
            faces_left: false,
            idle_ticks: IDLE_TIMEOUT_TICKS,
            flash_ticks: 0,
        })
    }

    pub fn tick(&mut self, arrows: Point, goal: Point, rng: &mut Rng) {
        self.idle_ticks =
            if arrows == Point::ZERO { IDLE_TIMEOUT_TICKS.min(self.idle_ticks + 1) } else { 0 };
        self.flash_ticks = (self.flash_ticks - 1).max(0);
        let (steering, power) = match self.idle_ticks {
            IDLE_TIMEOUT_TICKS => (wrapped_offset(self.body, goal), fixed!(0.04)),
            _ => (arrows, fixed!(0.08)),
        };
        let thrust = Vec2::from(steering).normalised() * power;
        self.body.velocity = (self.body.velocity + thrust) * fixed!(0.96);
        if self.body.velocity.x.abs() > fixed!(0.1) {
            self.faces_left = self.body.velocity.x < Fixed::ZERO;
        }
        step_body(&mut self.body);

        if rng.chance(1, 7) {
            let stern = self.body.point() + Point::new(-24 * self.facing_sign(), rng.range(-3..=3));
            let drift = Vec2::new(
                rng.fixed(fixed!(-0.2)..fixed!(0.2)),
                rng.fixed(fixed!(-0.9)..fixed!(-0.4)),
            );
            // If the pool is full, the bubble is dropped.
            let _ = self.bubbles.insert(Bubble { body: Body::new(stern, drift), age: 0 });
        }
        let lifetime = self.bubble.duration();
        self.bubbles.retain(|_, bubble| {
            bubble.body.step();
            bubble.age += 1;
            RATE.milliseconds(bubble.age) < lifetime && WATER_BOUNDS.contains(bubble.body)
        });
    }

    pub fn knock_back(&mut self, knockback: Point) {
        self.body.velocity = Vec2::from(knockback).normalised() * 3;
        self.flash_ticks = 40;
    }

    pub fn is_flashing(&self) -> bool {
        self.flash_ticks > 0
    }

    fn facing_sign(&self) -> i32 {
        if self.faces_left { -1 } else { 1 }
    }

    /// Returns the pitch angle, quantised to 5° steps so that the rotated sprite does not shimmer.
    fn tilt(&self) -> Angle {
        Angle::from_degrees(
            (self.body.velocity.y * 3).round().clamp(-4, 4) * 5 * self.facing_sign(),
        )
    }

    pub fn frame(&self, ticks: i32) -> Frame<'_> {
        let frame = self.sprite.frame_at(RATE.milliseconds(ticks)).flip_x(self.faces_left);
        match self.tilt() {
            Angle::ZERO => frame,
            tilt => frame.rotated(tilt),
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, viewport: &Viewport) {
        for (_, Bubble { body, age }) in self.bubbles.iter() {
            if let Some(position) = viewport.to_screen(*body, 4) {
                let sway = Point::new(wave(*age, 40, 2).round(), 0);
                canvas.draw(self.bubble.frame_at(RATE.milliseconds(*age)), position + sway);
            }
        }
        let Some(position) = viewport.to_screen(self.body, 0) else { return };
        let (tilt, sign): (Angle, i32) = (self.tilt(), self.facing_sign());
        let beam = [(18, -1), (70, -12), (75, 2), (70, 16), (18, 5)]
            .map(|(x, y)| Vec2::from(Point::new(x * sign, y)).rotated(tilt) + position.into());
        canvas.fill_polygon(&beam, Brush::blended(CYAN + 6, viewport.blend_table));
        let frame = self.frame(viewport.ticks);
        canvas.draw(
            if self.flash_ticks & 4 == 0 { frame } else { frame.silhouette(WHITE) },
            position,
        );
    }
}
