//! A lighthouse's beam.

use treize::math::wave;
use treize::prelude::*;

use crate::colours::{ORANGE, YELLOW};

/// Draws the beam from `lamp` on alternate scanlines. The beam is seen from the side, so its length
/// oscillates with `ticks`.
pub fn draw(canvas: &mut Canvas, lamp: Point, ticks: i32) {
    const HALF_HEIGHT: i32 = 14;
    let length = -wave(ticks + 10, 210, 300).round();
    for y in (-HALF_HEIGHT..=HALF_HEIGHT).step_by(2) {
        // The outer lines start later and end sooner, which makes a cone.
        let (start, end) = (length * y.abs() / (HALF_HEIGHT + 8), length - length * y * y / 800);
        let colour =
            if y.abs() <= 6 { YELLOW + 14 - y.unsigned_abs() as u8 / 2 } else { ORANGE + 11 };
        let line = Rect::new(start.min(end), y, (end - start).abs(), 1);
        canvas.fill_rect(line.moved(lamp), colour);
    }
}
