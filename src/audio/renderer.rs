//! Offline rendering: the mixer without a sound card.

use core::ops::{Deref, DerefMut};

use super::{Audio, Format};
use crate::base::BLOCK_FRAME_COUNT;
use crate::far::FarArray;
use crate::storage::create_limit_error;
use crate::{Error, sys};

/// An [`Audio`] that mixes into memory on demand, for tests, tools and benchmarks.
///
/// The output is the unsigned 8-bit PCM that a Sound Blaster would receive. An AdLib song does not
/// advance.
///
/// ```
/// use treize::audio::{Format, Renderer, Sound};
/// use treize::far::FarArray;
///
/// let mut renderer = Renderer::open(Format { rate: 8000, is_stereo: false })?;
/// renderer.play(&Sound::from_samples(&[100, -100], 8000)?);
/// let mut bytes = FarArray::new(3, 0)?;
/// renderer.render(&mut bytes);
/// assert!(bytes.iter().eq([128 + 50, 128 - 50, 128]));
/// # Ok::<(), treize::Error>(())
/// ```
pub struct Renderer(Audio);

impl Renderer {
    /// Opens a renderer that mixes in `format`. Returns an error if `format.rate` is below 4,000
    /// Hz, or if an [`Audio`] is already open.
    pub fn open(format: Format) -> Result<Self, Error> {
        if format.rate < 4000 {
            let template = "Renderer::open: rate ? is below 4000";
            return Err(create_limit_error(template, &[format.rate.into()]));
        }
        let audio = Audio(sys::sound::open_without_devices()?);
        audio.with_player(|player| player.set_dac(Some(format)))?;
        Ok(Self(audio))
    }

    /// Mixes as many complete frames as fit in `bytes`, and advances playback by that count.
    pub fn render(&mut self, bytes: &mut FarArray<u8>) {
        self.0.with_player(|player| {
            let frame_size = player.format().byte_count(1);
            let (mut remaining_frame_count, mut paragraphs) =
                (bytes.len() / usize::from(frame_size), 0);
            while remaining_frame_count > 0 {
                let frames = remaining_frame_count.min(BLOCK_FRAME_COUNT.into());
                player.render(Some(bytes.0.segment_mut().into_skipped(paragraphs)), frames as u16);
                remaining_frame_count -= frames;
                paragraphs += frame_size * (BLOCK_FRAME_COUNT / 16);
            }
        });
    }
}

impl Deref for Renderer {
    type Target = Audio;

    fn deref(&self) -> &Audio {
        &self.0
    }
}

impl DerefMut for Renderer {
    fn deref_mut(&mut self) -> &mut Audio {
        &mut self.0
    }
}
