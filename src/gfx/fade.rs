//! Palette operations that are fast enough for every frame: fades, cycling and gradients.

use core::ops::RangeInclusive;

use super::{Palette, Rgb};
use crate::math::Fixed;

const LEVEL_COUNT: usize = Rgb::MAX as usize + 1;

/// A lookup table from the difference of two levels to the interpolated step, so that a fade needs
/// no multiplication.
pub(super) struct FadeTable([i8; 256]);

impl FadeTable {
    pub fn new(amount: Fixed) -> Self {
        let mut steps = [0; 256];
        for distance in -i32::from(Rgb::MAX)..LEVEL_COUNT as i32 {
            steps[usize::from(distance as u8)] = scale_distance(distance, amount);
        }
        Self(steps)
    }

    #[inline(always)]
    pub fn mix_level(&self, from: u8, to: u8) -> u8 {
        from.wrapping_add_signed(self.0[usize::from(to.wrapping_sub(from))])
    }

    #[inline(always)]
    pub fn mix_colour(&self, from: Rgb, to: Rgb) -> Rgb {
        from.combine_channels(to, |from, to| self.mix_level(from, to))
    }
}

#[inline(always)]
fn scale_distance(distance: i32, amount: Fixed) -> i8 {
    let amount = amount.to_bits().clamp(0, Fixed::ONE.to_bits());
    ((distance * amount + Fixed::HALF.to_bits()) >> Fixed::FRACTION_BITS) as i8
}

impl Rgb {
    /// Interpolates linearly towards `other`. Returns exactly `self` if `amount` is at most 0, and
    /// `other` if `amount` is at least 1.
    #[doc(alias = "lerp")]
    pub fn mixed(self, other: Self, amount: Fixed) -> Self {
        self.combine_channels(other, |from, to| {
            from.wrapping_add_signed(scale_distance(i32::from(to) - i32::from(from), amount))
        })
    }
}

impl Palette {
    /// Returns the palette with every entry [interpolated](Rgb::mixed) by `amount` to the colour
    /// `towards`.
    ///
    /// ```
    /// use treize::prelude::*;
    ///
    /// let dawn = Palette::BLACK.faded(Rgb::new(60, 40, 20), Fixed::HALF);
    /// assert_eq!(dawn[7], Rgb::new(30, 20, 10));
    /// assert_eq!(dawn.faded(Rgb::BLACK, Fixed::ONE), Palette::BLACK);
    /// ```
    #[must_use]
    pub fn faded(&self, towards: Rgb, amount: Fixed) -> Self {
        // A lookup table for each channel. The padding makes any byte a valid index, which removes
        // the bounds checks.
        let mut ramps = [0; 2 * LEVEL_COUNT + 256];
        for (ramp, to) in ramps.as_chunks_mut::<LEVEL_COUNT>().0.iter_mut().zip(towards.levels()) {
            for (from, level) in (0..).zip(ramp) {
                *level =
                    (from as u8).wrapping_add_signed(scale_distance(i32::from(to) - from, amount));
            }
        }
        let mut faded = *self;
        for colour in &mut faded.0 {
            let [red, green, blue] = colour.levels_mut();
            *red = ramps[usize::from(*red)];
            *green = ramps[LEVEL_COUNT + usize::from(*green)];
            *blue = ramps[2 * LEVEL_COUNT + usize::from(*blue)];
        }
        faded
    }

    /// Returns the palette with every entry [interpolated](Rgb::mixed) by `amount` to the same
    /// entry of `other`.
    #[doc(alias("lerp", "crossfade"))]
    #[must_use]
    pub fn mixed(&self, other: &Self, amount: Fixed) -> Self {
        let (mut mixed, fade_table) = (*self, FadeTable::new(amount));
        for (colour, other) in mixed.0.iter_mut().zip(&other.0) {
            let ([red, green, blue], other) = (colour.levels_mut(), other.levels());
            *red = fade_table.mix_level(*red, other[0]);
            *green = fade_table.mix_level(*green, other[1]);
            *blue = fade_table.mix_level(*blue, other[2]);
        }
        mixed
    }

    /// Rotates the colours in `entries` by `steps` indices: upwards, or downwards if `steps` is
    /// negative.
    ///
    /// ```
    /// use treize::prelude::*;
    ///
    /// let mut palette = Palette::BLACK;
    /// palette.set_gradient(16..=19, Rgb::new(0, 0, 30), Rgb::new(0, 0, 60));
    /// palette.cycle(16..=19, 1);
    /// assert_eq!([16, 17, 18, 19].map(|entry| palette[entry].levels()[2]), [60, 30, 40, 50]);
    /// ```
    #[doc(alias("rotate", "color cycling"))]
    pub fn cycle(&mut self, entries: RangeInclusive<u8>, steps: i32) {
        if let colours @ [_, ..] = self.entries_mut(entries) {
            // `rotate_right` would link several times as much code as three reversals.
            let split = steps.rem_euclid(colours.len() as i32) as usize;
            colours.reverse();
            let (wrapped, moved) = colours.split_at_mut(split);
            wrapped.reverse();
            moved.reverse();
        }
    }

    /// Fills `entries` with a linear gradient from `first` to `last`. A single entry is set to
    /// `first`.
    pub fn set_gradient(&mut self, entries: RangeInclusive<u8>, first: Rgb, last: Rgb) {
        let colours = self.entries_mut(entries);
        let steps = (colours.len() as i32 - 1).max(1);
        for (step, colour) in (0..).zip(colours) {
            *colour = first.mixed(last, Fixed::ratio(step, steps));
        }
    }

    fn entries_mut(&mut self, entries: RangeInclusive<u8>) -> &mut [Rgb] {
        let (first, last) = (usize::from(*entries.start()), usize::from(*entries.end()));
        self.0.get_mut(first..last + 1).unwrap_or_default()
    }
}
