//! Pixel-perfect collision tests between frames.

use super::frame::Frame;
use crate::gfx::Canvas;
use crate::gfx::pixel_op::PixelOp;
use crate::gfx::scratch::ScratchBuffer;
use crate::math::{Point, Rect};

impl Frame<'_> {
    /// Returns whether this frame drawn at `position` and `other` drawn at `other_position` share
    /// an opaque pixel.
    ///
    /// The test is exact for any flip, scale and rotation, and fast when the two
    /// [`bounds`](Self::bounds) are disjoint. To test only rectangles, use [`Rect::overlaps`].
    ///
    /// ```
    /// use treize::prelude::*;
    ///
    /// let slash = Sprite::new(&Surface::from_fn(8, 8, |x, y| u8::from(x == y))?)?;
    /// assert!(!slash.frame(0).touches((0, 0), &slash, (1, 0)));
    /// assert!(slash.frame(0).touches((0, 0), slash.frame(0).flip_x(true), (1, 0)));
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias("overlaps_pixels", "collides"))]
    #[inline]
    pub fn touches<'b>(
        self,
        position: impl Into<Point>,
        other: impl Into<Frame<'b>>,
        other_position: impl Into<Point>,
    ) -> bool {
        frames_overlap([(&self, position.into()), (&other.into(), other_position.into())])
    }

    /// Returns whether this frame, drawn at `position`, has an opaque pixel at `point`.
    #[doc(alias("is_opaque_at", "hit_test"))]
    pub fn covers(self, position: impl Into<Point>, point: impl Into<Point>) -> bool {
        let (position, point) = (position.into(), point.into());
        self.bounds(position).contains(point) && {
            let mut scratch = ScratchBuffer::new();
            draw_to_scratch((&self, position), &mut scratch, Rect::new(point.x, point.y, 1, 1))
                .pixel(point)
                != Some(0)
        }
    }
}

/// Draws `frame` without recolouring or blending on a cleared canvas for `part`, and returns the
/// canvas.
#[inline(never)]
fn draw_to_scratch<'s>(
    (frame, position): (&Frame, Point),
    scratch: &'s mut ScratchBuffer,
    part: Rect,
) -> Canvas<'s> {
    let (mut canvas, mut frame) = (scratch.cleared_canvas(part), *frame);
    frame.pixel_op = PixelOp::PLAIN;
    canvas.draw(frame, position);
    canvas
}

/// Draws both frames over the intersection of their bounds, one part at a time, and returns whether
/// any pixel is opaque in both.
#[inline(never)]
fn frames_overlap([first, second]: [(&Frame, Point); 2]) -> bool {
    /// Returns a mask with the top bit set in each non-zero byte of `pixels`.
    #[inline(always)]
    fn opaque_mask(pixels: u32) -> u32 {
        (((pixels & 0x7F7F_7F7F) + 0x7F7F_7F7F) | pixels) & 0x8080_8080
    }
    let Some(area) = first.0.bounds(first.1).intersection(second.0.bounds(second.1)) else {
        return false;
    };
    let (mut own, mut other, max_size) =
        (ScratchBuffer::new(), ScratchBuffer::new(), ScratchBuffer::max_part_size(area));
    (area.top..area.bottom).step_by(max_size.y as usize).any(|top| {
        (area.left..area.right).step_by(max_size.x as usize).any(|left| {
            let part =
                Rect::new(left, top, max_size.x, max_size.y).intersection(area).unwrap_or_default();
            let (own, other) =
                (draw_to_scratch(first, &mut own, part), draw_to_scratch(second, &mut other, part));
            let (end, own, other) =
                (own.stride * part.height() as u16, own.pixels.shared(), other.pixels.shared());
            (0..end / 4).any(|index| {
                let pixels = own.dword_unchecked(4 * index);
                pixels != 0
                    && opaque_mask(pixels) & opaque_mask(other.dword_unchecked(4 * index)) != 0
            })
        })
    })
}
