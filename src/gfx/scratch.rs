//! A small canvas on the stack, for two-pass drawing.

use super::Canvas;
use super::kernel::ClippedRegion;
use super::kernel::block::Fill;
use super::kernel::masked::Masked;
use super::kernel::span_routine::SpanRoutine;
use super::surface::stride;
use crate::math::{Point, Rect};
use crate::sys::segment::AlignedBuffer;

const MAX_WIDTH: i32 = 512;

/// A 4 KB pixel buffer on the stack. Larger areas are drawn through it in parts.
pub type ScratchBuffer = SizedScratchBuffer<4096>;

/// A pixel buffer of `BUFFER_BYTES` bytes on the stack.
pub struct SizedScratchBuffer<const BUFFER_BYTES: usize>(AlignedBuffer<BUFFER_BYTES>);

impl<const BUFFER_BYTES: usize> SizedScratchBuffer<BUFFER_BYTES> {
    #[inline(always)]
    pub fn new() -> Self {
        Self(AlignedBuffer::uninitialised())
    }

    /// Returns the size of the largest part of `area` that fits in the buffer.
    pub fn max_part_size(area: Rect) -> Point {
        let width = (area.width() as u32).min(MAX_WIDTH as u32) as i32;
        Point::new(width, Self::max_row_count(width as u16).into())
    }

    /// Returns how many rows of `width` pixels fit in the buffer.
    #[inline(always)]
    pub fn max_row_count(width: u16) -> u16 {
        BUFFER_BYTES as u16 / stride(width)
    }

    /// Returns a region of `width` by `height` pixels, cleared to colour 0.
    #[inline(always)]
    pub fn cleared_region(&mut self, width: u16, height: u16) -> ClippedRegion<'_> {
        let (stride, mut pixels) = (stride(width), self.0.segment_mut());
        let to = ClippedRegion { offset: 0, pixels: pixels.skip(0), stride, width: stride, height };
        Fill { to, colour: 0 }.run();
        ClippedRegion { offset: 0, pixels, stride, width, height }
    }

    /// Returns a canvas, cleared to colour 0, that represents the rectangle `part` of a larger
    /// canvas.
    #[inline(never)]
    pub fn cleared_canvas(&mut self, part: Rect) -> Canvas<'_> {
        let ClippedRegion { pixels, stride, width, height, .. } =
            self.cleared_region(part.width() as u16, part.height() as u16);
        let mut canvas = Canvas::new(pixels, stride, width, height);
        canvas.shift = -part.top_left();
        canvas
    }

    /// Draws the buffer's non-zero pixels to `to`, which must have the size of the last cleared
    /// region.
    #[inline(always)]
    pub fn paint(&mut self, to: ClippedRegion, span_routine: SpanRoutine) {
        let (from, stride) = (self.0.segment_mut(), stride(to.width));
        Masked { to, from: from.shared(), offset: 0, stride, span_routine }.run();
    }
}
