//! Reports the index changes and the colour error of palette mapping.

use std::fmt;

use treize::gfx::Rgb;

/// The effect of palette mapping on a picture's opaque pixels.
///
/// A pixel's error is the largest change in any of its channels, in VGA levels from 0 to 63.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Report {
    /// Every pixel kept its index and its colour.
    Kept,
    /// Every pixel kept its index and its colour, except that index 0 was remapped.
    MovedZero {
        /// The index that replaced index 0.
        to: u8,
        /// The colour error of the remapped pixels.
        error: u8,
    },
    /// Every pixel was remapped to the nearest palette entry.
    Remapped {
        /// The mean error per pixel.
        mean_error: f64,
        /// The maximum error of any pixel.
        largest_error: u8,
    },
}

impl Report {
    /// Returns the report of a remapped image, given the error of each opaque pixel.
    pub(super) fn from_errors(errors: impl Iterator<Item = u8>) -> Self {
        let (mut count, mut sum, mut largest_error) = (0_u32, 0.0, 0);
        for error in errors {
            count += 1;
            sum += f64::from(error);
            largest_error = largest_error.max(error);
        }
        Self::Remapped { mean_error: sum / f64::from(count.max(1)), largest_error }
    }
}

/// Returns the largest difference between a channel of `source` and that of `mapped`.
pub(super) fn measure_error(source: Rgb, mapped: Rgb) -> u8 {
    source.levels().into_iter().zip(mapped.levels()).map(|(a, b)| a.abs_diff(b)).fold(0, u8::max)
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Kept => f.write_str("kept its indices"),
            Self::MovedZero { to, error } => write!(
                f,
                "kept its indices, but opaque 0 became {to}, with a colour error of {error} in 63"
            ),
            Self::Remapped { largest_error: 0, .. } => f.write_str("remapped, with exact colours"),
            Self::Remapped { mean_error, largest_error } => write!(
                f,
                "remapped, with a colour error of {mean_error:.2} in 63 on average and \
                 {largest_error} at most"
            ),
        }
    }
}
