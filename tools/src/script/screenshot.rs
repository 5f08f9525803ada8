//! Screenshots and their comparison.

use std::path::Path;

use treize::gfx::{Palette, Rgb, Screen};
use treize::math::Rect;

use crate::import::image::{
    Picture, {self},
};
use crate::{Result, bail};

const WIDTH: u16 = Screen::WIDTH as u16;
const HEIGHT: u16 = Screen::HEIGHT as u16;
const PIXEL_COUNT: usize = WIDTH as usize * HEIGHT as usize;

/// A screenshot in mode 13h.
#[derive(Clone, PartialEq, Eq)]
pub struct Shot {
    /// 320 by 200 colours, top row first.
    pub pixels: Vec<Rgb>,
}

/// The pixels in which two screenshots differ.
pub struct Difference {
    /// The number of differing pixels.
    pub count: usize,
    /// The bounding box of the differing pixels.
    pub area: Rect,
    /// An image with the differing pixels in magenta and the others in dim grey.
    pub picture: Shot,
}

impl Shot {
    /// Reads the image at `path`, which must have the screen's size.
    pub fn open(path: &Path) -> Result<Self> {
        let picture = Picture::open(path)?;
        let (width, height) = (picture.width(), picture.height());
        if (width, height) != (WIDTH, HEIGHT) {
            bail!(
                "{}: the image is {width}x{height}, and mode 13h is {WIDTH}x{HEIGHT}",
                path.display()
            );
        }
        Ok(Self { pixels: picture.colours().take(PIXEL_COUNT).collect() })
    }

    /// Decodes `bytes`, a test build's dumps of video memory and the DAC, into screenshots.
    pub fn from_dumps(bytes: &[u8]) -> Vec<Self> {
        let shot = |dump: &[u8; PIXEL_COUNT + 768]| {
            let (pixels, levels) = dump.split_at(PIXEL_COUNT);
            let levels: &[[u8; 3]] = levels.as_chunks().0;
            let palette = Palette(std::array::from_fn(|index| {
                Rgb::new(levels[index][0], levels[index][1], levels[index][2])
            }));
            Self { pixels: pixels.iter().map(|&colour| palette[colour]).collect() }
        };
        bytes.as_chunks().0.iter().map(shot).collect()
    }

    /// Writes the screenshot to `path` as PNG, GIF, BMP or PCX, according to the extension.
    pub fn save(&self, path: &Path) -> Result<()> {
        let (indices, palette) = self.indexed();
        image::save(path, WIDTH, HEIGHT, &indices, &palette)
    }

    /// Returns the pixels as palette indices, with a palette of the screenshot's colours.
    pub fn indexed(&self) -> (Vec<u8>, Palette) {
        let mut colours = self.pixels.clone();
        colours.sort_unstable();
        colours.dedup();
        // A screen has at most 256 colours.
        let palette =
            Palette(std::array::from_fn(|index| colours.get(index).copied().unwrap_or_default()));
        let index = |colour| colours.partition_point(|known| known < colour) as u8;
        (self.pixels.iter().map(index).collect(), palette)
    }

    /// Returns the difference from `other`, or `None` if the screenshots are equal.
    pub fn difference(&self, other: &Self) -> Option<Difference> {
        const MAGENTA: Rgb = Rgb::new(63, 0, 63);
        let pairs = || self.pixels.iter().zip(&other.pixels);
        let changed = pairs().zip(0..).filter(|((colour_a, colour_b), _)| colour_a != colour_b);
        let changed: Vec<_> = changed
            .map(|(_, index)| Rect::new(index % Screen::WIDTH, index / Screen::WIDTH, 1, 1))
            .collect();
        let area = changed.iter().copied().reduce(Rect::union)?;
        let marked = pairs().map(|(colour_a, colour_b)| {
            let dim = colour_a.grey().levels()[0] / 2;
            if colour_a == colour_b { Rgb::new(dim, dim, dim) } else { MAGENTA }
        });
        Some(Difference { count: changed.len(), area, picture: Self { pixels: marked.collect() } })
    }
}
