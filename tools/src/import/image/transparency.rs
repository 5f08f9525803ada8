//! Selects a picture's transparent pixels.

use treize::gfx::Rgb;

use super::{Format, Picture, Pixel};

/// The rule that selects which pixels of a picture become index 0, which sprites do not draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Transparency {
    /// No transparency, as for a background.
    None,
    /// No transparency, and no pixel keeps index 0, as for a solid sprite.
    Solid,
    /// As [`Masked`](Self::Masked) for PCX and BMP. A PNG or GIF has only the transparency that it
    /// declares, because its encoder may have chosen which colour is index 0.
    #[default]
    Auto,
    /// The pixels that the file's alpha or transparent index marks, if it has either; otherwise
    /// index 0 of an indexed image, and none in true colour.
    Masked,
    /// The pixels of this colour key, with levels from 0 to 255, and those that the file marks.
    ///
    /// If no pixel matches the key exactly, pixels with the same VGA colour match, since DOS
    /// programs often store full intensity as 252.
    Key([u8; 3]),
}

/// A [`Transparency`], resolved for one picture.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TransparencyMask {
    None,
    Solid,
    Alpha,
    IndexZero,
    ExactKey([u8; 3]),
    VgaKey(Rgb),
}

impl TransparencyMask {
    pub fn resolve(picture: &Picture, transparency: Transparency) -> Self {
        match transparency {
            Transparency::Auto | Transparency::Masked if picture.has_alpha => Self::Alpha,
            Transparency::Auto if matches!(picture.format, Format::Png | Format::Gif) => {
                Self::Solid
            }
            Transparency::Auto | Transparency::Masked if picture.palette.is_some() => {
                Self::IndexZero
            }
            Transparency::Auto | Transparency::Masked | Transparency::Solid => Self::Solid,
            Transparency::None => Self::None,
            Transparency::Key(key) if picture.pixels().any(|pixel| pixel.colour == key) => {
                Self::ExactKey(key)
            }
            Transparency::Key(key) => Self::VgaKey(Rgb::from_rgb8(key)),
        }
    }

    pub fn is_transparent(self, pixel: Pixel) -> bool {
        match self {
            Self::None | Self::Solid => false,
            Self::Alpha => !pixel.is_opaque,
            Self::IndexZero => pixel.index == 0,
            Self::ExactKey(key) => !pixel.is_opaque || pixel.colour == key,
            Self::VgaKey(key) => !pixel.is_opaque || pixel.rgb() == key,
        }
    }
}
