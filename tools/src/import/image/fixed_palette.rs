//! Derives a game's palette from the image that `palette:` names.

use std::collections::HashSet;

use treize::gfx::{Palette, Rgb};

use super::transparency::TransparencyMask;
use super::{Format, Picture, Pixel, Transparency, map_for_preview};

const ENTRY_COUNT: usize = 256;

/// The palette of an image, laid out for sprites, which cannot draw index 0.
pub struct FixedPalette {
    /// The palette. Entries that the image does not define are black.
    pub palette: Palette,
    /// A description of the layout for the asset report, or `None` if it matches the file's
    /// palette.
    pub layout: Option<String>,
}

impl FixedPalette {
    /// Returns the palette of `picture`, whose transparent pixels `transparency` selects.
    pub fn from_picture(picture: &Picture, transparency: Transparency) -> Self {
        let mask = TransparencyMask::resolve(picture, transparency);
        let opaque_pixels = picture.pixels().filter(|&pixel| !mask.is_transparent(pixel));
        match picture.palette().zip(picture.palette.as_ref()) {
            // Index 0 is transparent by convention in these formats, so it holds no sprite colour.
            Some((palette, _)) if matches!(picture.format, Format::Pcx | Format::Bmp) => {
                Self { palette, layout: None }
            }
            Some((palette, entries)) => Self::from_indexed(palette, entries.len(), opaque_pixels),
            None => Self::from_true_colour(picture, opaque_pixels),
        }
    }

    /// Keeps every index, and copies an opaque entry 0 to the last entry if that is undefined.
    fn from_indexed(
        mut palette: Palette,
        defined_count: usize,
        mut opaque_pixels: impl Iterator<Item = Pixel>,
    ) -> Self {
        if palette.0[1..].contains(&palette[0]) || !opaque_pixels.any(|pixel| pixel.index == 0) {
            return Self { palette, layout: None };
        }
        let layout = if defined_count < ENTRY_COUNT {
            palette[u8::MAX] = palette[0];
            "entry 255 repeats entry 0, for sprites"
        } else {
            "sprites cannot draw the colour of entry 0"
        };
        Self { palette, layout: Some(layout.into()) }
    }

    /// Assigns the distinct colours to consecutive entries, in reading order.
    fn from_true_colour(picture: &Picture, opaque_pixels: impl Iterator<Item = Pixel>) -> Self {
        let mut seen: HashSet<[u8; 3]> = HashSet::new();
        let distinct = opaque_pixels.filter(|pixel| seen.insert(pixel.colour));
        let colours: Vec<Rgb> = distinct.map(Pixel::rgb).take(ENTRY_COUNT + 1).collect();
        let mut palette = Palette::BLACK;
        let layout = match colours.len() {
            count @ ..ENTRY_COUNT => {
                palette.0[1..=count].copy_from_slice(&colours);
                format!("the image's {count} colours start at entry 1")
            }
            ENTRY_COUNT => {
                palette.0.copy_from_slice(&colours);
                "the image's colours start at entry 0, which sprites cannot draw".into()
            }
            _ => {
                palette = map_for_preview(picture).0;
                "quantised from an image of over 256 colours".into()
            }
        };
        Self { palette, layout: Some(layout) }
    }
}
