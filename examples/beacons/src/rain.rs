//! Slanting rain, over the whole screen.

use treize::prelude::*;

use crate::assets;

/// The number of raindrops in the heaviest rain.
pub const MAX_RAINDROP_COUNT: i32 = 32;
/// The speed of the drop in the sprite's first frame. Each later frame's drop is faster by 1.
const MIN_SPEED: i32 = 2;

pub struct Rain {
    sprite: Sprite,
    /// Each drop's speed, and its x and y at tick 0.
    drops: [[i16; 3]; MAX_RAINDROP_COUNT as usize],
}

impl Rain {
    pub fn load() -> Result<Self, Error> {
        let (sprite, mut rng): (Sprite, Rng) = (assets::RAIN.load()?, Rng::new(1));
        let speeds = MIN_SPEED..MIN_SPEED + sprite.frame_count() as i32;
        let drops = core::array::from_fn(|_| {
            [speeds.clone(), 0..Screen::WIDTH, 0..Screen::HEIGHT]
                .map(|range| rng.range(range) as i16)
        });
        Ok(Self { sprite, drops })
    }

    /// Draws `drop_count` raindrops. A faster drop is nearer the camera, and has more parallax
    /// against `scroll`.
    pub fn draw(&self, canvas: &mut Canvas, ticks: i32, drop_count: i32, scroll: Point) {
        for &[speed, x, y] in self.drops.iter().take(drop_count as usize) {
            let speed = i32::from(speed);
            let x: i32 = i32::from(x) - ticks * speed - scroll.x * speed / 2;
            let y: i32 = i32::from(y) + ticks * speed * 3 - scroll.y * speed / 2;
            let position = Point::new(x.rem_euclid(Screen::WIDTH), y.rem_euclid(Screen::HEIGHT));
            canvas.draw(self.sprite.frame((speed - MIN_SPEED) as usize), position);
        }
    }
}
