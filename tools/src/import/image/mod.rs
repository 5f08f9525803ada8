//! Reads images, maps them to a game's single palette, and saves them.
//!
//! PCX goes through the engine's decoder and writer; PNG, GIF and BMP go through ImageMagick.

mod animation;
mod fixed_palette;
mod font_sheet;
mod format;
mod header;
mod magick;
mod mapping;
mod miff;
mod palette_allocator;
mod pcx;
mod quantise;
mod report;
mod transparency;

use std::fs;
use std::path::Path;

pub use fixed_palette::FixedPalette;
pub use font_sheet::isolate_separator;
pub use format::Format;
pub use mapping::{Mapped, map_for_preview, map_to_palette};
pub use report::Report;
pub use transparency::Transparency;
pub use treize::gfx::pcx::MAX_SIDE;
use treize::gfx::{Palette, Rgb};
use treize::math::Point;

use crate::base::files;
use crate::{Context, Result};

/// The maximum frame count of an animated image.
pub const MAX_FRAMES: usize = 1024;

/// The maximum total pixel count of an animated image's frames.
pub const MAX_PIXELS: usize = 1 << 25;

/// A still or animated image, in its file's original colours.
#[derive(Clone)]
pub struct Picture {
    format: Format,
    width: u16,
    height: u16,
    /// At most 256 entries, or `None` for true colour.
    palette: Option<Vec<[u8; 3]>>,
    /// Whether the file has alpha or a transparent index, even if no pixel uses it.
    has_alpha: bool,
    frames: Vec<Frame>,
}

#[derive(Clone)]
struct Frame {
    pixels: Vec<Pixel>,
    milliseconds: u32,
}

#[derive(Clone, Copy)]
struct Pixel {
    colour: [u8; 3],
    /// The palette index, which is meaningless in a true-colour picture.
    index: u8,
    is_opaque: bool,
}

impl Pixel {
    /// Creates a pixel that is opaque if `alpha` is at least 128.
    fn new(colour: [u8; 3], index: u8, alpha: u8) -> Self {
        Self { colour, index, is_opaque: alpha > u8::MAX / 2 }
    }

    fn rgb(self) -> Rgb {
        Rgb::from_rgb8(self.colour)
    }
}

impl Picture {
    /// Reads the PCX, PNG, GIF or BMP file at `path`, whose extension selects the format.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let format = Format::from_path(path)?;
        let file = fs::read(path).context(path.display())?;
        match format {
            Format::Pcx => pcx::decode(&file).context(path.display()),
            _ => magick::decode(&file, format).context(path.display()),
        }
    }

    /// Returns the width in pixels, from 1 to [`MAX_SIDE`].
    pub fn width(&self) -> u16 {
        self.width
    }

    /// Returns the height in pixels, from 1 to [`MAX_SIDE`].
    pub fn height(&self) -> u16 {
        self.height
    }

    /// Returns each frame's duration in milliseconds. A still image has one frame of 100 ms.
    pub fn durations(&self) -> impl ExactSizeIterator<Item = u32> {
        self.frames.iter().map(|frame| frame.milliseconds)
    }

    /// Returns the file's palette, padded with black, or `None` for true colour.
    pub fn palette(&self) -> Option<Palette> {
        let mut palette = Palette::BLACK;
        for (entry, &colour) in palette.0.iter_mut().zip(self.palette.as_ref()?) {
            *entry = Rgb::from_rgb8(colour);
        }
        Some(palette)
    }

    /// Returns every pixel's VGA colour, frame by frame and top row first.
    pub fn colours(&self) -> impl Iterator<Item = Rgb> {
        self.pixels().map(Pixel::rgb)
    }

    fn pixels(&self) -> impl Iterator<Item = Pixel> {
        self.frames.iter().flat_map(|frame| &frame.pixels).copied()
    }
}

/// Writes `frames` of `size` to `path` as a looping GIF. Each frame is its palette indices, its
/// palette, and its duration in centiseconds.
pub fn save_animated_gif(
    path: &Path,
    size: Point,
    frames: impl Iterator<Item = Result<(Vec<u8>, Palette, u16)>>,
) -> Result<()> {
    // With true-colour input, ImageMagick would quantise again, which takes fifty times as long.
    let mut stream = Vec::new();
    for frame in frames {
        let (indices, palette, centiseconds) = frame?;
        miff::append(&mut stream, size, &indices, &palette, centiseconds);
    }
    let file = magick::encode_gif(&stream).context(path.display())?;
    files::write(path, file)
}

/// Writes `indices`, top row first, to `path` as PCX, PNG, GIF or BMP, selected by the extension.
///
/// Every format keeps the exact colours. ImageMagick renumbers a PNG's indices, and the other
/// formats keep them.
pub fn save(
    path: impl AsRef<Path>,
    width: u16,
    height: u16,
    indices: &[u8],
    palette: &Palette,
) -> Result<()> {
    let path = path.as_ref();
    let format = Format::from_path(path)?;
    let mut file = pcx::encode(width, height, indices, palette).context(path.display())?;
    if format != Format::Pcx {
        file = magick::convert_from_pcx(&file, format).context(path.display())?;
    }
    files::write(path, file)
}
