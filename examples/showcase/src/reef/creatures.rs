//! Sea creatures: recoloured, fogged, translucent and sheared sprites, and a shadow.

use treize::gfx::sprite::{Form, Sheet};
use treize::gfx::{ColourMap, LightTable};
use treize::math::wave;
use treize::prelude::*;

use super::{SEABED_Y, Viewport, WATER_BOUNDS, WIDTH, step_body};
use crate::assets;
use crate::colours::{
    DEEP, GREEN, GREY, ORANGE, PINK, PURPLE, RAMP_LENGTH, STATIC_COLOURS, YELLOW,
};

const fn recolour_map(ramp: u8) -> ColourMap {
    ColourMap::IDENTITY.with_ramp(ORANGE, ramp, RAMP_LENGTH)
}

static RECOLOUR_MAPS: [ColourMap; 4] =
    [recolour_map(YELLOW), recolour_map(PINK), recolour_map(GREEN), recolour_map(PURPLE)];

const JELLIES: [(i32, i32); 4] = [(52, 214), (206, 130), (358, 180), (576, 110)];

pub struct Creatures {
    fish: Sprite,
    angel: Sprite,
    shark: Sprite,
    jelly: Sprite,
    /// The frames from [`render_distant_fish`].
    distant_fish: Sprite,
    distant: [Body; 10],
    clowns: [Body; 18],
    angels: [Body; 4],
    hunter: Body,
}

fn is_moving_left(body: &Body) -> bool {
    body.velocity.x < Fixed::ZERO
}

/// Renders each frame of `fish` scaled down, and faded towards the water's colour for each of two
/// depths. The scale never changes, so it is applied once.
fn render_distant_fish(fish: &Sprite, palette: &Palette) -> Result<Sprite, Error> {
    const SIZE: Point = Point::new(16, 12);
    const ANCHOR: Point = Point::new(8, 6);
    let haze = LightTable::new(palette, STATIC_COLOURS, palette[DEEP + 9], 5)?;
    let cells = Rect::new(0, 0, 2, fish.frame_count() as i32);
    let mut surface = Surface::new(SIZE.x * cells.right, SIZE.y * cells.bottom)?;
    for Point { x: depth, y: index } in cells.points() {
        let frame = fish.frame(index as usize).scaled(fixed!(0.6));
        let position: Point = Point::new(depth * SIZE.x, index * SIZE.y) + ANCHOR;
        surface.canvas().draw(frame.recoloured(&haze.level(1 + depth)), position);
    }
    let (frame, anchor) = (Some(SIZE), Some(ANCHOR));
    Sprite::from_sheet(&surface, &Sheet { frame, anchor, form: Form::Runs, ..Sheet::default() })
}

impl Creatures {
    pub fn load(palette: &Palette, rng: &mut Rng) -> Result<Self, Error> {
        let mut spawn_body = |index: usize, count: usize, max_speed: Fixed| {
            let position = (
                WIDTH * index as i32 / count as i32,
                rng.range(WATER_BOUNDS.top + 40..WATER_BOUNDS.bottom),
            );
            let speed = rng.fixed(max_speed / 2..max_speed);
            Body::new(
                position,
                Vec2::new(if rng.chance(1, 2) { speed } else { -speed }, Fixed::ZERO),
            )
        };
        let fish: Sprite = assets::FISH.load()?;
        Ok(Self {
            distant_fish: render_distant_fish(&fish, palette)?,
            fish,
            angel: assets::ANGEL.load()?,
            shark: assets::SHARK.load()?,
            jelly: assets::JELLY.load()?,
            distant: core::array::from_fn(|index| spawn_body(index, 10, fixed!(0.3))),
            clowns: core::array::from_fn(|index| spawn_body(index, 18, fixed!(0.8))),
            angels: core::array::from_fn(|index| spawn_body(index, 4, fixed!(0.5))),
            hunter: Body::new((290, 222), Vec2::new(fixed!(-0.7), Fixed::ZERO)),
        })
    }

    pub fn tick(&mut self, rng: &mut Rng) {
        // One random fish changes velocity per tick.
        let fish = &mut self.clowns[rng.below(self.clowns.len() as u32) as usize];
        fish.velocity.y = rng.fixed(fixed!(-0.2)..fixed!(0.2));
        if rng.chance(1, 30) {
            fish.velocity.x = -fish.velocity.x;
        }
        let bodies = self.distant.iter_mut().chain(&mut self.clowns).chain(&mut self.angels);
        bodies.chain([&mut self.hunter]).for_each(step_body);
    }

    pub fn draw_distant(&self, canvas: &mut Canvas, viewport: &Viewport) {
        for (index, body) in (0..).zip(&self.distant) {
            if let Some(position) = viewport.to_screen(*body, 12) {
                let frame_index: usize = self.fish.index_at(viewport.milliseconds() + index * 70);
                let frame = self.distant_fish.frame(2 * frame_index + index as usize % 2);
                canvas.draw(frame.flip_x(is_moving_left(body)), position);
            }
        }
        let shark =
            self.shark.frame_at(viewport.milliseconds()).flip_x(is_moving_left(&self.hunter));
        if let Some(position) = viewport.to_screen((self.hunter.point().x, SEABED_Y + 14), 40) {
            let flattened = shark.stretched(Fixed::ONE, fixed!(0.25));
            canvas.draw(flattened.silhouette(GREY + 3).blended(viewport.blend_table), position);
        }
        if let Some(position) = viewport.to_screen(self.hunter, 40) {
            canvas.draw(shark, position);
        }
    }

    pub fn draw_near(&self, canvas: &mut Canvas, viewport: &Viewport) {
        for (index, body) in (0..).zip(&self.clowns) {
            if let Some(position) = viewport.to_screen(*body, 12) {
                let frame = self
                    .fish
                    .frame_at(viewport.milliseconds() + index * 50)
                    .flip_x(is_moving_left(body));
                match RECOLOUR_MAPS.get(index as usize % 8) {
                    Some(colour_map) => canvas.draw(frame.recoloured(colour_map), position),
                    None => canvas.draw(frame, position),
                }
            }
        }
        for body in &self.angels {
            if let Some(position) = viewport.to_screen(*body, 12) {
                canvas.draw(
                    self.angel.frame_at(viewport.milliseconds()).flip_x(is_moving_left(body)),
                    position,
                );
            }
        }
        for (index, (x, y)) in (0..).zip(JELLIES) {
            let ticks = viewport.ticks + index * 47;
            if let Some(position) = viewport.to_screen((x, y + wave(ticks, 280, 14).round()), 24) {
                // A shear makes the tentacles trail in the current.
                let current = Affine { b: wave(ticks, 190, 1) / 4, ..Affine::IDENTITY };
                let frame = self.jelly.frame_at(viewport.milliseconds() + index as u32 * 300);
                canvas.draw(frame.transformed(current).blended(viewport.blend_table), position);
            }
        }
    }
}
