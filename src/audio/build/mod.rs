//! Builds sounds and songs on the host, for the asset pipeline and for tests.

mod module;
mod pitch_detection;
mod repeat;
mod stream;

use core::ops::Range;
use std::vec::Vec;

pub use module::{Module, Sample};
pub use stream::{Log, Write};

pub use super::music::Cell;
use super::music::Field;
use super::{Music, Sound, sound};
use crate::Error;
use crate::storage::create_limit_error;
use crate::sys::memory::Block;
use crate::sys::shared::Shared;

/// A buffer for the bytes of a sound or music asset under construction.
struct AssetWriter(Vec<u8>);

impl AssetWriter {
    fn size(&self) -> u32 {
        self.0.len() as u32
    }

    fn push(&mut self, dwords: &[u32]) {
        self.0.extend(dwords.iter().flat_map(|dword| dword.to_le_bytes()));
    }

    fn write_at(&mut self, offset: u32, dwords: &[u32]) {
        let bytes = dwords.iter().flat_map(|dword| dword.to_le_bytes());
        self.0[offset as usize..].iter_mut().zip(bytes).for_each(|(old, new)| *old = new);
    }

    fn set(&mut self, field: Field, value: u32) {
        self.write_at(field.offset(), &[value]);
    }

    fn to_shared(&self) -> Result<Shared, Error> {
        // Every read is a dword, so the last byte needs three bytes of padding.
        let mut block = Block::filled(self.0.len() + 3, 0)?;
        block.write(0, &self.0);
        Ok(Shared::new(block))
    }
}

impl Sound {
    /// Creates a sound from signed mono `samples` at `rate` hertz, and derives its PC speaker
    /// tones.
    pub fn from_samples(samples: &[i8], rate: u16) -> Result<Self, Error> {
        Self::from_samples_with_loop(samples, rate, 0..samples.len())
    }

    /// Creates a sound as [`from_samples`](Self::from_samples) does, with loop points. When
    /// [looped](Self::looped), the sound plays to the end of `loop_range` and then repeats that
    /// range of `samples`.
    pub fn from_samples_with_loop(
        samples: &[i8],
        rate: u16,
        loop_range: Range<usize>,
    ) -> Result<Self, Error> {
        if samples.is_empty() || rate == 0 {
            let template = "Sound: sample count ? and rate ? must both be above 0";
            return Err(create_limit_error(template, &[samples.len() as i32, rate.into()]));
        } else if loop_range.is_empty() || loop_range.end > samples.len() {
            let template = "Sound: loop_range ?..? is empty or exceeds the sample count, ?";
            let values = [loop_range.start, loop_range.end, samples.len()].map(to_message_value);
            return Err(create_limit_error(template, &values));
        }
        let mut writer = AssetWriter(Vec::new());
        writer.push(&[0, rate.into()]);
        let indices = [samples.len(), loop_range.start, loop_range.end];
        writer.push(&indices.map(|index| sound::SAMPLES_OFFSET + index as u32));
        writer.0.extend(samples.iter().map(|&sample| sample as u8));
        writer.0.extend(
            pitch_detection::detect_speaker_periods(samples, rate).flat_map(u16::to_le_bytes),
        );
        writer.to_shared().map(Self)
    }
}

impl Music {
    /// Creates a song from `module`, its Sound Blaster version, and `log`, its AdLib version. At
    /// least one must be `Some`.
    pub fn from_versions(module: Option<&Module>, log: Option<&Log>) -> Result<Self, Error> {
        let mut writer = AssetWriter(std::vec![0; Field::End.offset() as usize]);
        match (module, log) {
            (Some(module), _) => module.write(&mut writer)?,
            (None, Some(log)) => writer.set(Field::OrderCount, log.order_count()),
            (None, None) => return Err(Error::Limit("Music: module and log are both None")),
        }
        if let Some(log) = log {
            log.write(&mut writer)?;
        }
        writer.to_shared().map(Self)
    }

    /// Returns the song's duration in seconds until it repeats, or `None` if that exceeds an hour.
    #[doc(alias = "duration")]
    pub fn seconds(&self) -> Option<f64> {
        if Field::TrackCount.read(&self.0) == 0 {
            stream::measure_seconds(&self.0)
        } else {
            module::simulate_playback(&self.0, |_, _, _| {})
        }
    }
}

/// The exact timer tick rate in hertz.
const TICK_RATE: f64 = crate::base::COUNTS_PER_SECOND as f64 / crate::base::COUNTS_PER_TICK as f64;
const SECONDS_PER_HOUR: f64 = 3600.0;

/// Converts `count` for an error message, with saturation.
fn to_message_value(count: usize) -> i32 {
    count.try_into().unwrap_or(i32::MAX)
}

fn to_ticks(seconds: f64) -> u32 {
    (seconds * TICK_RATE).round() as u32
}
