//! A sound effect's samples and loop, at the rate at which the game stores them.

use std::ops::Range;
use std::path::Path;

use super::sox::Recording;
use crate::{Error, Result, bail};

const MIN_DEFAULT_RATE: u16 = 1000;
/// The mixer's output rate. A higher sample rate would use more memory for no gain in quality.
const MAX_DEFAULT_RATE: u16 = 22_050;
const MAX_SAMPLE_COUNT: usize = 600 * 1024;
/// One cent, as a relative error in a loop's length.
const MAX_LOOP_DETUNE: f64 = 0.000_58;
const LOOP_OPTION_HINT: &str = "give the sound `loop FIRST-LAST` or `loop all` in assets.txt";

/// A decoded mono sound.
pub struct Samples {
    /// The signed 8-bit samples.
    pub data: Vec<i8>,
    /// The sample rate in hertz.
    pub rate: u16,
    /// The indices in `data` that a looped sound repeats.
    pub loop_range: Range<usize>,
}

/// The source of a sound's loop points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LoopPoints {
    /// The loop in a WAV file's `smpl` chunk, or else the entire sound.
    #[default]
    FromFile,
    /// The entire sound.
    All,
    /// The indices of the first and the last sample, at the file's sample rate.
    Explicit(u64, u64),
}

/// Decodes the file at `path`, whose extension selects the format, and resamples it to `rate`.
/// `None` selects the file's rate, clamped to the range 1,000 to 22,050 Hz.
pub fn read_samples(path: &Path, rate: Option<u16>) -> Result<Samples> {
    read_samples_with_loop(path, rate, LoopPoints::FromFile)
}

/// Decodes the file at `path` as [`read_samples`] does, with the loop that `loop_points` selects.
pub fn read_samples_with_loop(
    path: &Path,
    rate: Option<u16>,
    loop_points: LoopPoints,
) -> Result<Samples> {
    let recording = Recording::open(path)?;
    let add_hint = |error: Error| Error::new(format!("{error}; {LOOP_OPTION_HINT}"));
    let loop_points = match loop_points {
        LoopPoints::FromFile => recording.read_loop_points().map_err(add_hint)?,
        LoopPoints::All => None,
        LoopPoints::Explicit(first, last) => Some((first, last)),
    };
    let source_loop = loop_points.map(|(first, last)| (first as f64, last as f64 + 1.0));
    let mut rate =
        rate.unwrap_or((recording.rate as u16).clamp(MIN_DEFAULT_RATE, MAX_DEFAULT_RATE));
    if let Some((start, end)) = source_loop {
        rate = fit_rate_to_loop(rate, (end - start) / recording.rate);
    }

    let data = recording.decode_samples(rate, MAX_SAMPLE_COUNT + 1)?;
    if data.is_empty() {
        bail!("the file has no samples, or its header declares none; export it again");
    } else if data.len() > MAX_SAMPLE_COUNT {
        bail!(
            "the sound is over {} seconds at {rate} Hz, the limit of {MAX_SAMPLE_COUNT} samples; \
             shorten it, or give it a lower rate in assets.txt, as in `rate 8000`. Music must be \
             a MOD, VGM or IMF file",
            MAX_SAMPLE_COUNT / usize::from(rate)
        );
    }

    let mut loop_range = 0..data.len();
    if let Some((start, end)) = source_loop {
        let scale = f64::from(rate) / recording.rate;
        // Some editors write an exclusive end, and resampling rounds the length.
        let tolerance = 1.0 + 0.5 / scale;
        let source_count = data.len() as f64 / scale;
        if start >= end || start >= source_count || end > source_count + tolerance {
            bail!(
                "the loop at samples {start}-{} is not a range within the sound's \
                 {source_count:.0} samples; {LOOP_OPTION_HINT}",
                end - 1.0
            );
        }
        // The length sets the pitch, so it is rounded once, independently of the start.
        let end = end.min(source_count);
        let length = (((end - start) * scale).round() as usize).clamp(1, data.len());
        let start = ((start * scale).round() as usize).min(data.len() - length);
        loop_range = start..start + length;
    }
    Ok(Samples { data, rate, loop_range })
}

/// Returns `rate`, lowered if a loop of `loop_seconds` would otherwise be rounded out of tune.
fn fit_rate_to_loop(rate: u16, loop_seconds: f64) -> u16 {
    let length = loop_seconds * f64::from(rate);
    if length < 1.0 || (length.round() / length - 1.0).abs() <= MAX_LOOP_DETUNE {
        rate
    } else {
        (length.floor() / loop_seconds).round() as u16
    }
}
