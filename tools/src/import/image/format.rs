//! The image file formats and their extensions.

use std::path::Path;

use crate::{Result, bail};

/// An image file format.
#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Format {
    Pcx,
    Png,
    Gif,
    Bmp,
}

impl Format {
    /// Returns the format that the extension of `path` names, ignoring letter case.
    pub fn from_path(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default();
        let mut formats = [Self::Pcx, Self::Png, Self::Gif, Self::Bmp].into_iter();
        match formats.find(|format| extension.eq_ignore_ascii_case(format.name())) {
            Some(format) => Ok(format),
            None => {
                bail!(
                    "{}: not an image file extension; use .pcx, .png, .gif or .bmp",
                    path.display()
                )
            }
        }
    }

    /// Returns the extension in upper case, which is also ImageMagick's name for the format.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pcx => "PCX",
            Self::Png => "PNG",
            Self::Gif => "GIF",
            Self::Bmp => "BMP",
        }
    }
}
