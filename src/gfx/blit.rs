//! Blits: rectangular copies from a surface to a canvas.

use super::canvas::rows_per_segment;
use super::kernel::ClippedRegion;
use super::kernel::block::Copy;
use super::kernel::masked::Masked;
use super::pixel_op::PixelOp;
use super::{Canvas, Surface};
use crate::math::{Point, Rect};

impl Canvas<'_> {
    /// Copies all of `surface`, colour 0 included, with its top-left corner at `position`.
    #[doc(alias = "draw_image")]
    pub fn blit(&mut self, surface: &Surface, position: impl Into<Point>) {
        self.blit_part(surface, surface.bounds(), position);
    }

    /// Copies the rectangle `part` of `surface`, colour 0 included, with the rectangle's top-left
    /// corner at `position`.
    #[doc(alias = "blit_region")]
    pub fn blit_part(&mut self, surface: &Surface, part: Rect, position: impl Into<Point>) {
        self.blit_with(surface, part, position.into(), |to, from| {
            Copy { to, from: surface.row(from.y), offset: from.x as u16, stride: surface.stride() }
                .run();
        });
    }

    /// Copies the rectangle `part` of `surface` to `position`, skipping colour 0. For an image that
    /// does not change, a [`Sprite`](super::Sprite) is several times faster.
    #[doc(alias("color key", "blit_transparent"))]
    pub fn blit_masked(&mut self, surface: &Surface, part: Rect, position: impl Into<Point>) {
        self.blit_with(surface, part, position.into(), |to, from| {
            let (offset, stride) = (from.x as u16, surface.stride());
            Masked {
                to,
                from: surface.row(from.y),
                offset,
                stride,
                span_routine: PixelOp::PLAIN.into(),
            }
            .run();
        });
    }

    /// Clips a blit as [`Self::paint`] does, and calls `draw` with each region and the pixel of
    /// `surface` that belongs at the region's top-left corner.
    fn blit_with(
        &mut self,
        surface: &Surface,
        part: Rect,
        position: Point,
        mut draw: impl FnMut(ClippedRegion, Point),
    ) {
        let Some(source_area) = part.intersection(surface.bounds()) else { return };
        let translation = position - part.top_left();
        let max_size = Point::new(i32::MAX, rows_per_segment(surface.stride()).into());
        self.paint_in_parts(source_area.moved(translation), max_size, |to, corner| {
            draw(to, corner - translation)
        });
    }
}
