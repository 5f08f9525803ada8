//! Generates transition tiles from two terrain textures.

use std::collections::BTreeSet;

use treize::gfx::{Palette, Rgb};
use treize::map::terrain::TransitionShape;

use super::outline::Outline;
use super::sheet::Pixels;
use crate::Result;
use crate::assets::options::Edge;
use crate::base::cache;

/// A generator of one pair's transition tiles. It uses only the two terrains' colours, since other
/// palette entries might cycle or fade.
pub struct Blender<'a> {
    under: Texture<'a>,
    over: Texture<'a>,
    edge: Edge,
    side: usize,
}

impl<'a> Blender<'a> {
    /// Creates a generator. `under` and `over` are the variants of the influenced terrain and of
    /// the influencer, and `side` is the tile size in pixels.
    pub fn new(
        under: &'a [Pixels],
        over: &'a [Pixels],
        edge: Edge,
        side: usize,
        palette: &'a Palette,
    ) -> Self {
        Self { under: Texture::new(under, palette), over: Texture::new(over, palette), edge, side }
    }

    /// Returns the concatenated pixels of both variants of every shape, for the pair at index
    /// `pair`.
    pub fn generate_tiles(&self, pair: usize) -> Result<Pixels> {
        let key = (self.under.cache_key(), self.over.cache_key(), self.edge as u8, pair);
        let variants =
            |shape| [0, 1].map(|variant| self.generate_tile(pair, shape, variant)).concat();
        let [tiles] = cache::get_or_compute_bytes(key, || {
            Ok([TransitionShape::all().flat_map(variants).collect()])
        })?;
        Ok(tiles)
    }

    fn generate_tile(&self, pair: usize, shape: TransitionShape, variant: usize) -> Pixels {
        let outline = Outline::new(pair, shape, variant, self.side);
        // Rims are a sixteenth of a tile wide, but never under a pixel.
        let rim_scale = self.side.min(16) as f32;
        let pixel = |index: usize| {
            let (x, y) = (index % self.side, index / self.side);
            let (distance, dither) = (outline.signed_distance(x, y), outline.dither_noise(x, y));
            let (under, over) = (
                |percent| self.under.get_shaded_pixel(index, percent),
                |percent| self.over.get_shaded_pixel(index, percent),
            );
            match self.edge {
                Edge::Soft if distance + 0.2 * dither < 0.0 => over(100),
                Edge::Soft => under(100),
                Edge::Raised => match (distance + 0.05 * dither) * rim_scale {
                    ..-1.0 => over(100),
                    ..0.0 => over(82),
                    ..1.0 => under(62),
                    ..1.8 => under(84),
                    _ => under(100),
                },
                Edge::Surf => match (distance + 0.025 * dither) * rim_scale {
                    ..-1.4 => over(100),
                    ..0.0 => over(78),
                    ..1.0 => under(200),
                    far @ ..3.0 if far + dither < 2.4 => under(122),
                    _ => under(100),
                },
            }
        };
        (0..self.side * self.side).map(pixel).collect()
    }
}

struct Texture<'a> {
    /// The first variant, as the others may have stones or flowers that an edge would cut.
    pixels: &'a [u8],
    colours: Vec<u8>,
    palette: &'a Palette,
}

impl<'a> Texture<'a> {
    fn new(variants: &'a [Pixels], palette: &'a Palette) -> Self {
        let colours: BTreeSet<_> = variants.iter().flatten().copied().collect();
        Self { pixels: &variants[0], colours: colours.into_iter().collect(), palette }
    }

    /// Returns every input of this texture that affects a generated tile.
    fn cache_key(&self) -> (&[u8], Vec<(u8, [u8; 3])>) {
        (
            self.pixels,
            self.colours.iter().map(|&index| (index, self.palette[index].levels())).collect(),
        )
    }

    /// Returns the texture colour nearest to the pixel at `index` at `percent` of its brightness.
    fn get_shaded_pixel(&self, index: usize, percent: u32) -> u8 {
        let original = self.pixels[index];
        let scaled = |level: u8| (u32::from(level) * percent / 100).min(u8::MAX.into()) as u8;
        let target = Rgb::from_rgb8(self.palette[original].to_rgb8().map(scaled));
        let distance = |&colour: &u8| (self.palette[colour].distance(target), colour != original);
        self.colours.iter().copied().min_by_key(distance).unwrap_or(original)
    }
}
