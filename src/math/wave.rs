//! A sine oscillator, for periodic motion.

use super::wide::divide;
use super::{Angle, Fixed};

/// Returns the value at time `ticks` of a sine wave between −`amplitude` and `amplitude`, with a
/// cycle of `period` ticks. The wave rises from 0 at tick 0.
///
/// # Panics
///
/// If `period` is zero.
///
/// ```
/// use treize::math::wave;
///
/// let heights = [0, 10, 20, 30, 40_010, -10].map(|ticks| wave(ticks, 40, 3).round());
/// assert_eq!(heights, [0, 3, 0, -3, 3, -3]);
/// ```
#[doc(alias("oscillate", "sine_wave"))]
pub fn wave(ticks: i32, period: i32, amplitude: i32) -> Fixed {
    let phase = divide(i64::from(ticks.wrapping_rem(period)) << u16::BITS, period);
    Angle::from_bits(phase as u16).sin() * amplitude
}
