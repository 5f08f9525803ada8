//! Builds colour maps and blend tables from a palette.
//!
//! Each builder computes a target colour, and selects the nearest palette entry among `entries`.

use core::ops::RangeInclusive;

use super::fade::FadeTable;
use super::nearest::NearestColourCache;
use super::{BlendTable, ColourMap, Palette, Rgb};
use crate::Error;
use crate::math::Fixed;

impl ColourMap {
    /// Builds a map from each colour but 0 to the entry among `entries` of `palette` that is
    /// nearest to `target(colour)`. Exclude from `entries` colour 0, which is transparent, and any
    /// cycling colours.
    pub fn matching(
        palette: &Palette,
        entries: RangeInclusive<u8>,
        mut target: impl FnMut(u8) -> Rgb,
    ) -> Self {
        Self::from_fn_preserving_zero(|colour| palette.nearest_in(entries.clone(), target(colour)))
    }

    /// Builds a map that interpolates each colour by `amount` towards `tint`. A black tint gives
    /// shade, and a white tint a flash.
    ///
    /// ```
    /// use treize::gfx::ColourMap;
    /// use treize::prelude::*;
    ///
    /// let mut palette = Palette::BLACK;
    /// palette.set_gradient(1..=64, Rgb::BLACK, Rgb::WHITE);
    /// let shade = ColourMap::tinted(&palette, 1..=255, Rgb::BLACK, Fixed::HALF);
    /// assert_eq!([0, 1, 41].map(|colour| shade.0[colour]), [0, 1, 21]);
    /// ```
    pub fn tinted(
        palette: &Palette,
        entries: RangeInclusive<u8>,
        tint: Rgb,
        amount: Fixed,
    ) -> Self {
        Self::matching(palette, entries, |colour| palette[colour].mixed(tint, amount))
    }

    /// Builds a map from each colour to the grey among `entries` that is nearest in brightness.
    #[doc(alias = "grayscale")]
    pub fn greyscale(palette: &Palette, entries: RangeInclusive<u8>) -> Self {
        Self::matching(palette, entries, |colour| palette[colour].grey())
    }

    /// Builds a map from each colour of the palette `from` to the nearest among `entries` of the
    /// palette `to`.
    #[doc(alias = "remap")]
    pub fn between(from: &Palette, to: &Palette, entries: RangeInclusive<u8>) -> Self {
        Self::matching(to, entries, |colour| from[colour])
    }

    pub(super) fn from_fn_preserving_zero(mut map: impl FnMut(u8) -> u8) -> Self {
        Self(core::array::from_fn(|colour| if colour == 0 { 0 } else { map(colour as u8) }))
    }
}

impl BlendTable {
    /// Builds a table of the colours among `entries` that are nearest to `mix(over, under)`.
    /// Exclude from `entries` colour 0, which is transparent, and any cycling colours.
    ///
    /// Building takes a few seconds on a 386, and temporarily allocates another 48 KB of far
    /// memory.
    pub fn matching(
        palette: &Palette,
        entries: RangeInclusive<u8>,
        mut mix: impl FnMut(Rgb, Rgb) -> Rgb,
    ) -> Result<Self, Error> {
        // The table is allocated first, so that freeing the cache does not fragment far memory.
        let mut table = Self::blank()?;
        let mut cache = NearestColourCache::new(palette, entries)?;
        table.fill(|over, under| cache.nearest(mix(palette[over], palette[under])));
        Ok(table)
    }

    /// Builds an alpha-blending table. The source is invisible at an `opacity` of 0, and opaque at
    /// 1.
    ///
    /// ```
    /// use treize::gfx::BlendTable;
    /// use treize::prelude::*;
    ///
    /// let mut palette = Palette::BLACK;
    /// palette.set_gradient(1..=64, Rgb::BLACK, Rgb::WHITE);
    /// let glass = BlendTable::translucent(&palette, 1..=255, Fixed::ratio(1, 4))?;
    /// assert_eq!(glass.get(41, 1), 11);
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "alpha")]
    pub fn translucent(
        palette: &Palette,
        entries: RangeInclusive<u8>,
        opacity: Fixed,
    ) -> Result<Self, Error> {
        let fade_table = FadeTable::new(opacity);
        Self::matching(palette, entries, |over, under| fade_table.mix_colour(under, over))
    }

    /// Builds an additive table, of the saturated sum of the two colours, for fire and glows.
    pub fn additive(palette: &Palette, entries: RangeInclusive<u8>) -> Result<Self, Error> {
        Self::matching(palette, entries, |over, under| {
            over.combine_channels(under, |over, under| (over + under).min(Rgb::MAX))
        })
    }

    /// Builds a table of the product of the two colours, for shadows and stained glass. A white
    /// source leaves the destination unchanged.
    pub fn multiply(palette: &Palette, entries: RangeInclusive<u8>) -> Result<Self, Error> {
        const FULL: u16 = Rgb::MAX as u16;
        Self::matching(palette, entries, |over, under| {
            over.combine_channels(under, |over, under| {
                ((u16::from(over) * u16::from(under) + FULL / 2) / FULL) as u8
            })
        })
    }
}
