//! Four parallax layers with sprites between them, and a sea rippled by per-scanline scrolling.

use core::ops::{ControlFlow, Range};

use treize::asset::Asset;
use treize::math::wave;
use treize::prelude::*;

use super::Autopilot;
use crate::assets;
use crate::scene_runner::{RATE, Scene};

const HORIZON: i32 = 136;
const FLIGHT_BOUNDS: Rect = Rect { left: 30, top: 28, right: 290, bottom: 150 };

/// A layer's map, tile set, speed in 1/16 pixel per tick, and visible scanlines. Clipping to those
/// scanlines is cheaper than occlusion culling.
type LayerDefinition = (Asset<TileMap>, Asset<TileSet>, i32, Range<i32>);

/// The layers, from back to front.
const LAYERS: [LayerDefinition; 4] = [
    (assets::SKY, assets::SKY_TILES, 1, 0..HORIZON),
    (assets::PEAKS, assets::PEAKS_TILES, 4, 54..144),
    (assets::JUNGLE, assets::JUNGLE_TILES, 16, 82..181),
    (assets::SHORE, assets::SHORE_TILES, 32, 49..Screen::HEIGHT),
];
/// The scanlines of the sky's map that show the sea. The jungle hides the rest.
const SEA_SCANLINES: Range<i32> = HORIZON..164;

pub struct Coast {
    autopilot: Autopilot,
    maps: [(TileMap, TileSet); LAYERS.len()],
    gull: Sprite,
    plane: Sprite,
    body: Body,
}

impl Coast {
    pub fn load() -> Result<Self, Error> {
        let autopilot = Autopilot::new("Arrows fly, Space goes on")?;
        let load =
            |index: usize| Ok::<_, Error>((LAYERS[index].0.load()?, LAYERS[index].1.load()?));
        Ok(Self {
            autopilot,
            maps: [load(0)?, load(1)?, load(2)?, load(3)?],
            gull: assets::GULL.load()?,
            plane: assets::PLANE.load()?,
            body: Body::new((90, 70), Vec2::ZERO),
        })
    }
}

impl Scene for Coast {
    fn tick(&mut self, keys: &Keys) -> ControlFlow<()> {
        let scripted_direction = Vec2::new(
            wave(self.autopilot.ticks, 500, 1) / 4,
            wave(self.autopilot.ticks, 230, 1) / 4,
        );
        let direction = self.autopilot.steer(keys, scripted_direction);
        self.body.velocity = self.body.velocity.lerp(direction * 2, fixed!(0.08));
        self.body.step();
        self.body.bounce_within(FLIGHT_BOUNDS);
        self.autopilot.control_flow(keys)
    }

    fn draw(&mut self, canvas: &mut Canvas) {
        let (ticks, time) = (self.autopilot.ticks, RATE.milliseconds(self.autopilot.ticks));
        let ripple = |y: i32| Point::new(wave(ticks + y / 4 * 23, 90, 2).round(), 0);
        let band = |scanlines: &Range<i32>| {
            Rect::new(0, scanlines.start, Screen::WIDTH, scanlines.len() as i32)
        };
        for (index, ((map, tiles), (.., speed, scanlines))) in
            self.maps.iter().zip(&LAYERS).enumerate()
        {
            let layer = Layer::tiles(map, tiles).scrolled((ticks * speed / 16, 0));
            layer.draw(&mut canvas.clipped(band(scanlines)));
            match index {
                0 => layer.line_scroll(&ripple).draw(&mut canvas.clipped(band(&SEA_SCANLINES))),
                1 => {
                    for (x, y) in [(330, 50), (352, 42), (366, 58), (560, 84)] {
                        let position = (
                            (x - ticks / 2).rem_euclid(600) - 96,
                            y + wave(ticks + x, 120, 3).round(),
                        );
                        canvas.draw(self.gull.frame_at(time + x as u32 * 7), position);
                    }
                }
                2 => canvas.draw(self.plane.frame_at(time), self.body),
                _ => {}
            }
        }
        self.autopilot.draw(canvas);
    }
}
