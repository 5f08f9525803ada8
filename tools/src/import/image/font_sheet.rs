//! Keeps a font sheet's separator colour distinct from its glyphs after palette mapping.

use treize::gfx::Palette;

use super::report::measure_error;
use super::{Mapped, Picture, Pixel, Report};
use crate::{Result, bail};

/// Gives the separator of `picture` an index that no glyph uses, and excludes it from the report.
///
/// The separator is the top-left pixel's colour. It is never drawn, but `mapped` may have merged it
/// with a glyph's colour, which would change the glyph rectangles.
pub fn isolate_separator(picture: &Picture, palette: &Palette, mapped: &mut Mapped) -> Result<()> {
    let (pixels, indices) = (&picture.frames[0].pixels, &mut mapped.frames[0]);
    let (separator_colour, separator_index) = (pixels[0].rgb(), indices[0]);
    if separator_index == 0 {
        return Ok(());
    }
    let is_separator =
        |pixel: Pixel, index: u8| index == separator_index && pixel.rgb() == separator_colour;
    let glyph_pixels: Vec<(Pixel, u8)> = (pixels.iter().copied().zip(indices.iter().copied()))
        .filter(|&(pixel, index)| index != 0 && !is_separator(pixel, index))
        .collect();

    mapped.report = match mapped.report {
        Report::Remapped { .. } => Report::from_errors(
            glyph_pixels.iter().map(|&(pixel, index)| measure_error(pixel.rgb(), palette[index])),
        ),
        _ if glyph_pixels.iter().all(|&(pixel, index)| pixel.index == index) => Report::Kept,
        report => report,
    };

    let is_unused = |&candidate: &u8| glyph_pixels.iter().all(|&(_, index)| index != candidate);
    let Some(unused_index) = (1..=u8::MAX).find(is_unused) else {
        bail!("the glyphs use all 255 colours, and the separator needs one; use fewer colours");
    };
    for (&pixel, index) in pixels.iter().zip(indices) {
        if is_separator(pixel, *index) {
            *index = unused_index;
        }
    }
    Ok(())
}
