//! Writes screenshots as a GIF that plays at the game's speed.

use std::path::Path;

use treize::gfx::Screen;
use treize::math::Point;

use super::PlaybackResult;
use crate::Result;
use crate::import::image;

/// The shortest GIF frame delay that browsers honour; they lengthen a shorter one.
const MIN_DELAY_CENTISECONDS: f64 = 2.0;

impl PlaybackResult {
    /// The frame limit of a GIF. ImageMagick holds every frame in memory, and Debian's resource
    /// limits allow only slightly more.
    pub const MAX_GIF_FRAME_COUNT: u32 = 2000;

    /// Writes the screenshots, which are `step` frames apart, as a GIF at `path`, and returns the
    /// GIF's frame count. A screenshot within the minimum delay of the previous one is skipped.
    pub fn save_gif(&self, path: &Path, step: u16) -> Result<usize> {
        // GIF delays are integer centiseconds, so each frame compensates for the previous rounding
        // error.
        let (mut time, mut written_time, mut pictures) = (0.0, 0.0, Vec::new());
        for (shot, &rate) in self.shots.iter().zip(&self.rates) {
            let is_due = written_time - time < 0.5;
            time += 100.0 * f64::from(step) / f64::from(rate);
            if is_due {
                let centiseconds = (time - written_time).round().max(MIN_DELAY_CENTISECONDS);
                written_time += centiseconds;
                pictures.push((shot, centiseconds as u16));
            }
        }
        let frames = pictures.iter().map(|&(shot, centiseconds)| {
            let (indices, palette) = shot.indexed();
            Ok((indices, palette, centiseconds))
        });
        image::save_animated_gif(path, Point::new(Screen::WIDTH, Screen::HEIGHT), frames)?;
        Ok(pictures.len())
    }
}
