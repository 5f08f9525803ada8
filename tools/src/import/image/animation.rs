//! Composites an animated GIF's partial frames (patches) into full frames.
//!
//! ImageMagick's `-coalesce` does the same, but loses the indices.

use super::{Format, Frame, Picture, Pixel};

/// The duration that browsers use for a frame whose delay is under two centiseconds.
pub const DEFAULT_MILLISECONDS: u32 = 100;

/// The GIF disposal method: what happens to a patch's area when its frame ends.
pub enum Disposal {
    Keep,
    Clear,
    RestorePrevious,
}

/// A rectangle that is drawn over the page (the GIF's logical screen) to produce the next frame.
pub struct Patch {
    pub pixels: Vec<Pixel>,
    pub width: usize,
    /// The patch's left and top edges on the page.
    pub offset: (usize, usize),
    /// The page's width and height.
    pub page: (u16, u16),
    pub palette: Option<Vec<[u8; 3]>>,
    pub has_alpha: bool,
    pub centiseconds: u16,
    pub disposal: Disposal,
}

impl Patch {
    /// Calls `combine` with each pixel of `page` under the patch, and the patch's pixel there.
    fn blit(&self, page: &mut [Pixel], page_width: usize, combine: impl Fn(&mut Pixel, Pixel)) {
        let (left, top) = self.offset;
        for (below, above) in
            page.chunks_mut(page_width).skip(top).zip(self.pixels.chunks(self.width))
        {
            below
                .iter_mut()
                .skip(left)
                .zip(above)
                .for_each(|(below, &above)| combine(below, above));
        }
    }
}

/// Composites `patches` into a picture, which is indexed if they all share one palette. Returns
/// `None` if there are no patches or the page is empty.
pub fn coalesce(patches: Vec<Patch>, format: Format) -> Option<Picture> {
    let first = patches.first()?;
    let (width, height) = first.page;
    if width == 0 || height == 0 {
        return None;
    }
    let palette = first
        .palette
        .clone()
        .filter(|_| patches.iter().all(|patch| patch.palette == first.palette));
    let mut has_alpha = patches.iter().any(|patch| patch.has_alpha);
    let colour = palette.as_ref().and_then(|palette| palette.first().copied()).unwrap_or_default();
    let transparent_pixel = Pixel::new(colour, 0, 0);

    let mut page = vec![transparent_pixel; usize::from(width) * usize::from(height)];
    let mut frames = Vec::new();
    for patch in patches {
        let mut pixels = page.clone();
        patch.blit(&mut pixels, width.into(), |below, above| {
            if above.is_opaque || !below.is_opaque {
                *below = above;
            }
        });
        match patch.disposal {
            Disposal::Keep => page.copy_from_slice(&pixels),
            Disposal::Clear => {
                patch.blit(&mut page, width.into(), |below, _| *below = transparent_pixel)
            }
            Disposal::RestorePrevious => {}
        }
        has_alpha = has_alpha || pixels.iter().any(|pixel| !pixel.is_opaque);
        let milliseconds = match patch.centiseconds {
            0 | 1 => DEFAULT_MILLISECONDS,
            centiseconds => 10 * u32::from(centiseconds),
        };
        frames.push(Frame { pixels, milliseconds });
    }
    Some(Picture { format, width, height, palette, has_alpha, frames })
}
