//! Clouds, gulls, rain and lightning. Layers nearer the camera have larger parallax factors.

use treize::math::wave;
use treize::prelude::*;

use super::Level;
use crate::rain::MAX_RAINDROP_COUNT;
use crate::shell::{RATE, SECOND, TickContext};
use crate::sounds::Effect;

pub fn update_lightning(ticks: i32, context: &mut TickContext) {
    let elapsed = (ticks + 6 * SECOND) % (9 * SECOND);
    if elapsed == 0 {
        context.sounds.play(Effect::Thunder);
    }
    if elapsed < 8 {
        context.tint = Some((Rgb::new(52, 56, 63), Fixed::ratio(8 - elapsed, 24)));
    }
}

/// Wraps `position` into the screen, extended by `margin` at the top and left.
fn wrap_position(position: Point, margin: Point) -> Point {
    let (width, height) = (Screen::WIDTH + margin.x, Screen::HEIGHT + margin.y);
    Point::new(position.x.rem_euclid(width), position.y.rem_euclid(height)) - margin
}

impl Level<'_> {
    /// Draws two clouds. `frame` is 0 for white clouds, and 1 for shadows or storm clouds.
    fn draw_clouds(&self, canvas: &mut Canvas, frame: usize, scroll: Point) {
        for start in [Point::new(330, 110), Point::new(90, 290)] {
            let position =
                wrap_position(start + Point::new(self.ticks / 3, 0) - scroll, Point::new(200, 150));
            canvas.draw(self.graphics.cloud.frame(frame), position);
        }
    }

    fn is_raining(&self) -> bool {
        self.world.isle.is_stormy && !self.world.is_lit
    }

    pub(super) fn draw_cloud_shadows(&self, canvas: &mut Canvas) {
        if !self.is_raining() {
            self.draw_clouds(canvas, 1, self.camera.scroll());
        }
    }

    pub(super) fn draw_weather(&self, canvas: &mut Canvas) {
        let ticks = self.ticks;
        let [clouds, gulls] =
            [fixed!(1.5), fixed!(1.25)].map(|factor| self.camera.parallax(factor, factor));
        if self.is_raining() {
            self.draw_clouds(canvas, 1, clouds);
            return self.graphics.rain.draw(
                canvas,
                ticks,
                MAX_RAINDROP_COUNT,
                self.camera.scroll(),
            );
        }
        for index in 0..3 {
            let y = index % 2 * 14 + wave(ticks + index * 20, 90, 6).round();
            let position =
                wrap_position(Point::new(ticks + index * 19, y) - gulls, Point::new(240, 100));
            canvas
                .draw(self.graphics.gull.frame_at(RATE.milliseconds(ticks + index * 5)), position);
        }
        self.draw_clouds(canvas, 0, clouds);
    }
}
