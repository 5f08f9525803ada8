//! Decodes and encodes PCX files in memory, with the engine's decoder and writer.

use treize::gfx::Palette;
use treize::gfx::pcx::{Decoder, Error, WriteError, Writer};

use super::animation::DEFAULT_MILLISECONDS;
use super::{Format, Frame, Picture, Pixel};

pub fn decode(file: &[u8]) -> Result<Picture, Error<!>> {
    let mut decoder = Decoder::new(file)?;
    let (width, height) = (decoder.width(), decoder.height());
    let palette = decoder.palette_rgb8().map(<[_]>::to_vec);
    let (mut indices, mut colours) = (vec![0; width.into()], vec![[0; 4]; width.into()]);
    let mut pixels = Vec::new();
    for _ in 0..height {
        if let Some(palette) = &palette {
            decoder.read_indices(&mut indices)?;
            pixels.extend(
                indices
                    .iter()
                    .map(|&index| Pixel::new(palette[usize::from(index)], index, u8::MAX)),
            );
        } else {
            decoder.read_rgba(&mut colours)?;
            pixels.extend(colours.iter().map(|&[colour @ .., alpha]| Pixel::new(colour, 0, alpha)));
        }
    }
    let has_alpha = pixels.iter().any(|pixel| !pixel.is_opaque);
    let frames = vec![Frame { pixels, milliseconds: DEFAULT_MILLISECONDS }];
    Ok(Picture { format: Format::Pcx, width, height, palette, has_alpha, frames })
}

pub fn encode(
    width: u16,
    height: u16,
    indices: &[u8],
    palette: &Palette,
) -> Result<Vec<u8>, WriteError<!>> {
    let mut file = Vec::new();
    let mut writer = Writer::new(width, height, |bytes: &[u8]| {
        file.extend_from_slice(bytes);
        Ok(())
    })?;
    indices.chunks(width.into()).try_for_each(|row| writer.write_row(row))?;
    writer.finish(palette)?;
    Ok(file)
}
