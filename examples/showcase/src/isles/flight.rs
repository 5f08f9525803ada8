//! The island map as a perspective floor (Mode 7), with fog and scaled sprites.

use core::ops::ControlFlow;

use treize::gfx::LightTable;
use treize::map::{AffineMap, Floor, Fog, Projection};
use treize::math::wave;
use treize::prelude::*;

use super::{Autopilot, MAP_SIZE, load_islands, wrap_position};
use crate::assets;
use crate::colours::{ORANGE, STATIC_COLOURS};
use crate::scene_runner::Scene;

const HORIZON: i32 = 68;
/// The row of the sky image at which its painted sea starts.
const SKY_HORIZON: i32 = 136;
const HAZE_COLOUR: u8 = ORANGE + 14;
const MAX_DEPTH: Fixed = fixed!(480);

/// Each landmark's x, y and altitude. Altitude 0 is a lighthouse, and any other is a balloon.
#[rustfmt::skip]
const LANDMARKS: [(i32, i32, i32); 11] = [
    (436, 530, 0), (582, 128, 0), (712, 414, 0), (470, 700, 0), (968, 372, 0), (212, 684, 0),
    (300, 440, 34), (420, 330, 44), (816, 176, 40), (770, 712, 30), (560, 300, 26),
];

pub struct Flight {
    autopilot: Autopilot,
    haze: LightTable,
    islands: AffineMap,
    sky: (TileMap, TileSet),
    plane: Sprite,
    tower: Sprite,
    balloon: Sprite,
    floor: Floor,
    /// The bank angle, from −1 (full left) to 1 (full right).
    bank: Fixed,
}

impl Flight {
    pub fn load(palette: &Palette) -> Result<Self, Error> {
        Ok(Self {
            autopilot: Autopilot::new("Arrows steer, Space goes on")?,
            haze: LightTable::new(palette, STATIC_COLOURS, palette[HAZE_COLOUR], 12)?,
            islands: load_islands()?,
            sky: (assets::SKY.load()?, assets::SKY_TILES.load()?),
            plane: assets::FLYER.load()?,
            tower: assets::TOWER.load()?,
            balloon: assets::BALLOON.load()?,
            floor: Floor {
                horizon: HORIZON,
                ..Floor::new(Point::new(340, 700).into(), fixed!(48), -Angle::QUARTER)
            },
            bank: Fixed::ZERO,
        })
    }

    /// Returns each landmark's projection, if visible, and altitude, sorted from far to near.
    fn project_landmarks(&self) -> FixedVec<(Option<Projection>, i32), { LANDMARKS.len() }> {
        let (camera, half) =
            (self.floor.position, Vec2::from(Point::new(MAP_SIZE / 2, MAP_SIZE / 2)));
        let mut landmarks = FixedVec::new();
        for (x, y, height) in LANDMARKS {
            let nearest =
                wrap_position(Vec2::from(Point::new(x, y)) - camera + half) - half + camera;
            let projection = self
                .floor
                .project(nearest)
                .filter(|projection| (fixed!(12)..MAX_DEPTH).contains(&projection.depth));
            let depth =
                |projection: Option<Projection>| projection.map(|projection| projection.depth);
            let index = landmarks.partition_point(|&(other, _)| depth(other) > depth(projection));
            let _ = landmarks.insert(index, (projection, height));
        }
        landmarks
    }
}

impl Scene for Flight {
    fn tick(&mut self, keys: &Keys) -> ControlFlow<()> {
        let scripted_direction =
            Vec2::new(wave(self.autopilot.ticks, 1300, 1) * fixed!(0.6), Fixed::ZERO);
        let Vec2 { x: turn, y: climb } = self.autopilot.steer(keys, scripted_direction);
        self.bank = self.bank.lerp(turn, fixed!(0.1));
        let floor = &mut self.floor;
        floor.heading += Angle::from_turns(self.bank / 600);
        floor.height = (floor.height + climb / 2).clamp(fixed!(12), fixed!(110));
        floor.position = wrap_position(floor.position + Vec2::from_angle(floor.heading));
        self.autopilot.control_flow(keys)
    }

    fn draw(&mut self, canvas: &mut Canvas) {
        // The sky wraps twice per revolution, so that a sun shows both north and south.
        let (map, tiles) = &self.sky;
        let scroll_x =
            i32::from((self.floor.heading + Angle::QUARTER).to_bits()) * 2 * map.bounds().right;
        let sky = &mut canvas.clipped(Rect::new(0, 0, Screen::WIDTH, HORIZON));
        map.draw(sky, tiles, (scroll_x >> 16, SKY_HORIZON - HORIZON));

        let fog = Fog { table: &self.haze, near: fixed!(170), far: fixed!(900) };
        self.floor.draw_in_fog(canvas, self.islands.layer(), fog);
        for &(projection, height) in self.project_landmarks().iter() {
            let Some(Projection { at: position, scale, depth }) = projection else { continue };
            let sprite = if height == 0 { &self.tower } else { &self.balloon };
            let colours = self.haze.level(fog.level(depth));
            let position = position - Point::new(0, (scale * height).round());
            canvas
                .draw(sprite.frame(0).scaled(scale * fixed!(0.75)).recoloured(&colours), position);
        }

        let bob = wave(self.autopilot.ticks, 110, 2).round();
        let frame = self.plane.frame((1 + (self.bank * fixed!(1.3)).round()) as usize);
        canvas.draw(frame, (Screen::WIDTH / 2 + (self.bank * 16).round(), 150 + bob));
        self.autopilot.draw(canvas);
    }
}
