//! Measures the amplitude and the frequency of recordings.

/// Converts unsigned 8-bit samples to values from −1 to 1.
pub fn from_bytes(bytes: &[u8]) -> Vec<f64> {
    bytes.iter().map(|&byte| f64::from(byte) / 128.0 - 1.0).collect()
}

pub fn from_floats(bytes: &[u8]) -> Vec<f64> {
    bytes.as_chunks().0.iter().map(|&float| f32::from_le_bytes(float).into()).collect()
}

pub fn extract_channel(stereo: &[f64], channel: usize) -> Vec<f64> {
    stereo.iter().skip(channel).step_by(2).copied().collect()
}

fn compute_mean(wave: &[f64]) -> f64 {
    wave.iter().sum::<f64>() / wave.len() as f64
}

/// Returns the amplitude of a sine wave with the same power as `wave`.
pub fn measure_amplitude(wave: &[f64]) -> f64 {
    let mean = compute_mean(wave);
    (2.0 * compute_mean(&wave.iter().map(|value| (value - mean).powi(2)).collect::<Vec<_>>()))
        .sqrt()
}

/// Returns the time of each rising edge of `wave`, in samples.
pub fn find_rising_edges(wave: &[f64]) -> Vec<f64> {
    let (mean, margin) = (compute_mean(wave), measure_amplitude(wave) / 4.0);
    let (mut edges, mut is_low) = (Vec::new(), false);
    for (index, pair) in wave.windows(2).enumerate() {
        is_low |= pair[0] < mean - margin;
        if is_low && pair[1] > mean + margin {
            edges.push(index as f64 + (mean + margin - pair[0]) / (pair[1] - pair[0]));
            is_low = false;
        }
    }
    edges
}

/// Returns the frequency of `wave` in cycles per sample, or 0 if it has fewer than two rising
/// edges.
pub fn measure_frequency(wave: &[f64]) -> f64 {
    match find_rising_edges(wave)[..] {
        ref edges @ [first, .., last] => (edges.len() - 1) as f64 / (last - first),
        _ => 0.0,
    }
}

/// Returns the interval between the frequencies `a` and `b`, in hundredths of a semitone.
pub fn measure_cents(a: f64, b: f64) -> f64 {
    (a / b).log2().abs() * 1200.0
}
