//! Image assets, mapped to the game's palette.

use treize::asset::Stored;
use treize::gfx::{Palette, Surface};
use treize::math::Point;

use super::catalogue::Catalogue;
use super::directory::{AssetDirectory, File};
use super::options::{ImageOptions, ImageRole};
use crate::import::image::{
    FixedPalette, Mapped, Picture, {self},
};
use crate::{Context, Result, bail};

/// An image file, with its pixels mapped to the game's palette.
pub struct ImageAsset<'a> {
    pub file: &'a File<ImageOptions>,
    pub picture: Picture,
    pub mapped: Mapped,
}

impl<'a> ImageAsset<'a> {
    /// Decodes every image in `directory`, and returns the game's palette and the mapped images.
    pub fn load_all(directory: &'a AssetDirectory) -> Result<(Palette, Vec<Self>)> {
        let files = &directory.pictures;
        let pictures: Vec<_> = files.iter().map(open_image).collect::<Result<_>>()?;
        let transparencies = files.iter().map(|file| file.options.transparency());
        let mut inputs = files.iter().zip(&pictures);
        let fixed_palette =
            inputs.find(|(file, _)| directory.is_palette_file(file)).map(|(file, picture)| {
                FixedPalette::from_picture(picture, file.options.transparency()).palette
            });
        let (palette, mapped) = image::map_to_palette(
            &pictures.iter().zip(transparencies).collect::<Vec<_>>(),
            fixed_palette.as_ref(),
        );
        let mut assets: Vec<Self> = Vec::new();
        for ((file, picture), mut mapped) in files.iter().zip(pictures).zip(mapped) {
            if let ImageRole::Font(_) = file.options.role {
                image::isolate_separator(&picture, &palette, &mut mapped)
                    .context(file.path.display())?;
            }
            assets.push(Self { file, picture, mapped });
        }
        Ok((palette, assets))
    }

    pub fn size(&self) -> Point {
        Point::new(self.picture.width().into(), self.picture.height().into())
    }

    /// Returns the image's dimensions, as context for an error.
    pub fn describe_size(&self) -> String {
        format!("the image is {}x{}", self.picture.width(), self.picture.height())
    }

    /// Adds `asset`, which is derived from this image, under the file's stem and `suffix`.
    pub fn add(
        &self,
        catalogue: &mut Catalogue,
        suffix: &str,
        asset: &impl Stored,
        note: &str,
    ) -> Result<()> {
        let name = format!("{} {suffix}", self.file.stem());
        catalogue.add(&name, &self.file.name, asset, &format!("{note}; {}", self.mapped.report))
    }

    /// Returns a surface with every frame, in as few rows as fit.
    pub fn to_surface(&self) -> Result<Surface> {
        let (Point { x: width, y: height }, frames) = (self.size(), &self.mapped.frames);
        let columns = (frames.len() as i32).min(Surface::LARGEST / width);
        let rows = frames.len().div_ceil(columns as usize) as i32;
        let mut surface = Surface::new(columns * width, rows * height).context("too large")?;
        for (frame, index) in frames.iter().zip(0..) {
            for (row, y) in frame.chunks(width as usize).zip(0..) {
                surface.write_row((index % columns * width, index / columns * height + y), row);
            }
        }
        Ok(surface)
    }
}

fn open_image(file: &File<ImageOptions>) -> Result<Picture> {
    let picture = Picture::open(&file.path)?;
    if picture.durations().len() > 1 && file.options.role != ImageRole::Sprite {
        bail!("{}: only a sprite can be an animation; export one frame", file.path.display());
    }
    Ok(picture)
}
