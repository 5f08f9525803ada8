//! Decimal formatting of fixed-point numbers, without floating point.

use core::fmt;

use super::Fixed;

const ONE: u32 = Fixed::ONE.to_bits() as u32;
const INTEGER_DIGIT_COUNT: usize = 5;
/// The maximum number of decimal places. Each fractional bit needs one, so any further digit is 0.
const MAX_PRECISION: usize = Fixed::FRACTION_BITS as usize;

/// Writes the fewest decimal places that identify the number, or the requested precision, up to 16.
/// Rounding, signs and padding are the same as for floats.
impl fmt::Display for Fixed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let magnitude = self.to_bits().unsigned_abs();
        let (mut integer, mut remainder) = (magnitude / ONE, magnitude % ONE);
        let precision = formatter
            .precision()
            .unwrap_or_else(|| compute_min_precision(remainder))
            .min(MAX_PRECISION);

        let mut text = [b'.'; INTEGER_DIGIT_COUNT + 1 + MAX_PRECISION];
        let fraction = &mut text[INTEGER_DIGIT_COUNT + 1..][..precision];
        let mut last_digit = integer;
        for digit in fraction.iter_mut() {
            (last_digit, remainder) = (remainder * 10 / ONE, remainder * 10 % ONE);
            *digit = b'0' + last_digit as u8;
        }
        // A tie goes to the even digit.
        if remainder + last_digit % 2 > ONE / 2 {
            integer += increment_digits(fraction);
        }

        let mut start = INTEGER_DIGIT_COUNT;
        while integer != 0 || start == INTEGER_DIGIT_COUNT {
            start -= 1;
            text[start] = b'0' + (integer % 10) as u8;
            integer /= 10;
        }
        let end = INTEGER_DIGIT_COUNT + if precision == 0 { 0 } else { 1 + precision };
        let text = str::from_utf8(&text[start..end]).map_err(|_| fmt::Error)?;
        formatter.pad_integral(*self >= Self::ZERO, "", text)
    }
}

impl fmt::Debug for Fixed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// Returns the fewest decimal places that represent `remainder` / 65536 to within 1/131072.
fn compute_min_precision(mut remainder: u32) -> usize {
    let (mut precision, mut step) = (0, 1);
    while 2 * remainder.min(ONE - remainder) >= step {
        remainder = remainder * 10 % ONE;
        step *= 10;
        precision += 1;
    }
    precision
}

/// Increments the number in the ASCII `digits`, and returns the carry.
fn increment_digits(digits: &mut [u8]) -> u32 {
    for digit in digits.iter_mut().rev() {
        if *digit < b'9' {
            *digit += 1;
            return 0;
        }
        *digit = b'0';
    }
    1
}
