//! Sines, cosines and arctangents.

use core::f64::consts::{FRAC_PI_2, TAU};

use super::{Angle, Fixed};

const QUARTER: u16 = Angle::QUARTER.to_bits();
const HALF: u16 = Angle::HALF.to_bits();

const SAMPLE_COUNT: usize = 256;
const SAMPLE_SPACING: u16 = QUARTER / SAMPLE_COUNT as u16;

/// The fractional bits of the sine over a quarter turn. The endpoint is omitted, as 1 would not
/// fit.
pub static QUARTER_WAVE: [u16; SAMPLE_COUNT] = {
    let mut wave = [0; SAMPLE_COUNT];
    let mut index = 0;
    while index < SAMPLE_COUNT {
        let radians = FRAC_PI_2 * index as f64 / SAMPLE_COUNT as f64;
        wave[index] = Fixed::from_f64(taylor_sine(radians)).to_bits() as u16;
        index += 1;
    }
    wave
};

/// The coefficients of x⁹, x⁷, … x in a polynomial for the arctangent of 0 to 1, in angle bits
/// (Abramowitz and Stegun's).
const ARCTANGENT_COEFFICIENTS: [Fixed; 5] = {
    const fn to_angle_bits(radians: f64) -> Fixed {
        Fixed::from_f64(radians / TAU * (1 << u16::BITS) as f64)
    }
    [
        to_angle_bits(0.0208351),
        to_angle_bits(-0.0851330),
        to_angle_bits(0.1801410),
        to_angle_bits(-0.3302995),
        to_angle_bits(0.9998660),
    ]
};

impl Angle {
    /// Returns the sine, which is accurate to 1.25/65536 and exact at multiples of a quarter turn.
    pub fn sin(self) -> Fixed {
        let phase = self.to_bits() % HALF;
        let magnitude = quarter_sine(phase.min(HALF - phase));
        if self.to_bits() < HALF { magnitude } else { -magnitude }
    }

    /// Returns the cosine, which is as accurate as the [sine](Self::sin).
    #[inline]
    pub fn cos(self) -> Fixed {
        (self + Self::QUARTER).sin()
    }

    /// Returns the direction of (`x`, `y`) from the origin, accurate to 0.01 degrees, or zero for
    /// the origin.
    pub fn atan2(y: Fixed, x: Fixed) -> Self {
        let (rise, run) = (y.to_bits().unsigned_abs(), x.to_bits().unsigned_abs());
        let octant_angle = octant_arctangent(rise.min(run), rise.max(run));
        let quadrant_angle = if rise > run { Self::QUARTER - octant_angle } else { octant_angle };
        let half_plane_angle =
            if x < Fixed::ZERO { Self::HALF - quadrant_angle } else { quadrant_angle };
        if y < Fixed::ZERO { -half_plane_angle } else { half_plane_angle }
    }
}

const fn taylor_sine(radians: f64) -> f64 {
    let (mut sum, mut term, mut power) = (0.0, radians, 1.0);
    while term.abs() > f64::EPSILON {
        sum += term;
        term *= -radians * radians / ((power + 1.0) * (power + 2.0));
        power += 2.0;
    }
    sum
}

/// Returns the sine of `phase`, which is at most a quarter turn, by interpolation in the table.
fn quarter_sine(phase: u16) -> Fixed {
    let sample = |index: usize| {
        QUARTER_WAVE.get(index).map_or(Fixed::ONE, |&bits| Fixed::from_bits(bits.into()))
    };
    let index = usize::from(phase / SAMPLE_SPACING);
    let progress = Fixed::from_int((phase % SAMPLE_SPACING).into()) / i32::from(SAMPLE_SPACING);
    let before = sample(index);
    before + (sample(index + 1) - before) * progress
}

/// Returns the arctangent of `rise` / `run`, where `rise` is at most `run`.
fn octant_arctangent(rise: u32, run: u32) -> Angle {
    if rise == 0 {
        return Angle::ZERO;
    }
    // Only the top 16 bits of `rise` and `run` are used, which keeps the division in 32 bits.
    let excess = Fixed::FRACTION_BITS.saturating_sub(run.leading_zeros());
    let slope = ((rise >> excess) << Fixed::FRACTION_BITS) / (run >> excess);
    let slope = Fixed::from_bits(slope as i32);
    let square = slope * slope;
    let factor = ARCTANGENT_COEFFICIENTS.iter().fold(Fixed::ZERO, |sum, &term| sum * square + term);
    Angle::from_bits((factor * slope).round() as u16)
}
