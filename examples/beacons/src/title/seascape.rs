//! The lighthouse at dusk, behind the title and the options.

use treize::map::Wrap;
use treize::math::wave;
use treize::prelude::*;

use crate::shell::RATE;
use crate::{assets, beam};

const CLIFF: Point = Point::new(212, 38);
const LAMP: Point = Point::new(CLIFF.x + 64, CLIFF.y + 25);
/// The y coordinate of each row of waves, from far to near.
const WAVES: [i32; 4] = [136, 146, 160, 176];

pub struct Seascape {
    sky: Surface,
    cloud: Sprite,
    waves: Sprite,
    cliff: Sprite,
    boat: Sprite,
    gull: Sprite,
    ticks: i32,
}

impl Seascape {
    pub fn load() -> Result<Self, Error> {
        Ok(Self {
            sky: assets::TITLE_SKY.load()?,
            cloud: assets::TITLE_CLOUD.load()?,
            waves: assets::TITLE_WAVES.load()?,
            cliff: assets::TITLE_CLIFF.load()?,
            boat: assets::TITLE_BOAT.load()?,
            gull: assets::GULL.load()?,
            ticks: 0,
        })
    }

    pub fn tick(&mut self) {
        self.ticks += 1;
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let ticks = self.ticks;
        Layer::picture(&self.sky).wrapping(Wrap::Horizontally).draw(canvas);
        for (start_x, y, ticks_per_pixel) in [(330, 92, 8), (130, 58, 4)] {
            canvas
                .draw(&self.cloud, ((start_x - ticks / ticks_per_pixel).rem_euclid(464) - 144, y));
        }
        beam::draw(canvas, LAMP, ticks);
        for index in 0..3 {
            let x = (ticks + 60 + index * 23) % 480 - 60;
            let y = 72 + index % 2 * 12 + wave(ticks + index * 20, 90, 5).round();
            canvas.draw(self.gull.frame_at(RATE.milliseconds(ticks + index * 5)), (x, y));
        }
        for (row, top) in (0..).zip(WAVES) {
            let y = top + (wave(ticks + row * 25, 100, row) / 2).round();
            match row {
                1 => canvas.draw(&self.boat, (40, y + 6 + wave(ticks, 70, 1).round())),
                3 => canvas.draw(&self.cliff, CLIFF),
                _ => {}
            }
            let (width, scroll) = (self.waves.width(), ticks * (row + 1) / 4);
            for x in (-(scroll % width)..Screen::WIDTH).step_by(width as usize) {
                canvas.draw(self.waves.frame(row as usize), (x, y));
            }
        }
    }
}
