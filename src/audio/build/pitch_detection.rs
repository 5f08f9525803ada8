//! Detects a sound's pitch over time, for the PC speaker, which plays only one square wave.

use std::vec::Vec;

use crate::audio::sound::SAMPLES_PER_TONE;
use crate::base::COUNTS_PER_SECOND;

/// The length of the analysis window: two cycles of 80 Hz.
const WINDOW_SECONDS: f64 = 0.025;
/// The fraction of the sound's peak below which the speaker, which has no volume control, is off.
const GATE_THRESHOLD: f64 = 0.15;
/// The fraction of the window's peak that a cycle must cross in both directions, which rejects most
/// overtones.
const HYSTERESIS: f64 = 0.3;
const MIN_HERTZ: f64 = 60.0;
const MAX_HERTZ: f64 = 5000.0;

/// Returns the speaker's period, or 0 for silence, for every [`SAMPLES_PER_TONE`] samples.
///
/// Consecutive periods within 1/64 of each other are replaced by their median, so that a sustained
/// note has no jitter.
pub fn detect_speaker_periods(samples: &[i8], rate: u16) -> impl Iterator<Item = u16> {
    let mut periods: Vec<u16> = measure_periods(samples, rate).collect();
    let mut remaining = &mut periods[..];
    while let Some(&first) = remaining.first() {
        let len =
            remaining.iter().take_while(|period| period.abs_diff(first) <= first / 64).count();
        let (note, after) = remaining.split_at_mut(len);
        let median = *note.select_nth_unstable(len / 2).1;
        note.fill(median);
        remaining = after;
    }
    periods.into_iter()
}

fn measure_periods(samples: &[i8], rate: u16) -> impl Iterator<Item = u16> {
    let (span, half_window) =
        (SAMPLES_PER_TONE as usize, (f64::from(rate) * WINDOW_SECONDS / 2.0) as usize);
    let gate = find_peak(samples) * GATE_THRESHOLD;
    (0..samples.len()).step_by(span).map(move |start| {
        let middle = start + span / 2;
        let half_window = half_window.max(span / 2);
        let window =
            &samples[middle.saturating_sub(half_window)..samples.len().min(middle + half_window)];
        if find_peak(window) <= gate {
            return 0;
        }
        let hertz = measure_cycles_per_sample(window) * f64::from(rate);
        (f64::from(COUNTS_PER_SECOND) / hertz.clamp(MIN_HERTZ, MAX_HERTZ)) as u16
    })
}

fn find_peak(samples: &[i8]) -> f64 {
    samples.iter().map(|sample| sample.unsigned_abs()).max().unwrap_or(0).into()
}

fn measure_cycles_per_sample(window: &[i8]) -> f64 {
    let mean = window.iter().map(|&sample| f64::from(sample)).sum::<f64>() / window.len() as f64;
    let values: Vec<f64> = window.iter().map(|&sample| f64::from(sample) - mean).collect();
    let compute_threshold =
        |select: fn(f64, f64) -> f64| values.iter().copied().fold(0.0, select) * HYSTERESIS;
    let (low, high) = (compute_threshold(f64::min), compute_threshold(f64::max));
    let (mut rising_edges, mut is_low) = (Vec::new(), false);
    for (index, pair) in values.windows(2).enumerate() {
        is_low |= pair[0] < low;
        if is_low && pair[1] > high {
            rising_edges.push(index as f64 + (high - pair[0]) / (pair[1] - pair[0]));
            is_low = false;
        }
    }
    match rising_edges[..] {
        [first, .., last] => (rising_edges.len() - 1) as f64 / (last - first),
        _ => 0.0,
    }
}
