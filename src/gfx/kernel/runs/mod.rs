//! Draws a sprite from its run-length-encoded form, with any pixel operation, clip, stride and
//! flip.

#[cfg(target_os = "none")]
mod blend;
#[cfg(target_os = "none")]
mod forward;
mod mirrored;

use super::ClippedRegion;
use super::compiled_blend::CompiledBlend;
use super::span_routine::SpanRoutine;
#[cfg(not(target_os = "none"))]
use crate::gfx::pixel_op::{Colour, PixelOp};
use crate::gfx::sprite::COMPILED_STRIDE;
#[cfg(not(target_os = "none"))]
use crate::gfx::sprite::frame_slice::Run;
use crate::gfx::sprite::frame_slice::{FrameSlice, field};
use crate::sys::segment::Segment;

pub struct Runs<'a> {
    /// The destination, with its offset adjusted to the slice's row 0. The stride may be negative.
    to: ClippedRegion<'a>,
    from: Segment<'a>,
    /// The offset of the first run to draw. `end` is the offset after the last run.
    first: u16,
    end: u16,
    /// The number of columns clipped on the left.
    left: u16,
    slice_width: u16,
    span_routine: SpanRoutine<'a>,
}

impl<'a> Runs<'a> {
    /// Creates the kernel's arguments for filling `to` from the slice's column `left` and row
    /// `top`. With `upside_down`, `top` counts from the slice's bottom.
    #[inline(always)]
    pub fn new(
        mut to: ClippedRegion<'a>,
        frame_slice: FrameSlice<'a>,
        (left, mut top): (u16, u16),
        upside_down: bool,
        span_routine: SpanRoutine<'a>,
    ) -> Self {
        if upside_down {
            top = frame_slice.size().y as u16 - top - to.height;
            to.offset += (to.height - 1) * to.stride;
            to.stride = to.stride.wrapping_neg();
        }
        to.offset = to.offset.wrapping_sub(top.wrapping_mul(to.stride));
        Self {
            from: frame_slice.segment(),
            first: frame_slice.first_run(top),
            end: frame_slice.first_run(top + to.height),
            left,
            slice_width: frame_slice.size().x as u16,
            to,
            span_routine,
        }
    }

    /// Draws the runs, whose pixel operation must be a blend with no recolouring. Uses the slice's
    /// blending code if it has any and is fully visible.
    #[inline(always)]
    pub fn blend(self) {
        let code_distance: u16 = self.from.word_unchecked(field::BLEND_CODE);
        if code_distance == 0
            || self.to.stride != COMPILED_STRIDE
            || self.to.width != self.slice_width
            || self.to.height != FrameSlice(self.from).word::<{ field::HEIGHT }>()
        {
            return self.blend_runs();
        }
        let Self { to: ClippedRegion { pixels, offset, .. }, from, span_routine, .. } = self;
        CompiledBlend { code: from.skip(code_distance), pixels, origin: offset, span_routine }
            .run();
    }
}

#[cfg(not(target_os = "none"))]
impl Runs<'_> {
    pub fn run(self) {
        assert!(matches!(self.span_routine.0, PixelOp { colour: Colour::Own, blend: None }));
        self.paint();
    }

    pub fn fill(self) {
        assert!(matches!(self.span_routine.0, PixelOp { colour: Colour::Solid(_), blend: None }));
        self.paint();
    }

    pub fn paint(self) {
        self.paint_columns(|x, _| x);
    }

    fn blend_runs(self) {
        assert!(matches!(self.span_routine.0, PixelOp { colour: Colour::Own, blend: Some(_) }));
        self.paint();
    }

    /// Draws the runs. `column` maps a pixel's column in the slice, and the slice's width, to the
    /// destination column.
    fn paint_columns(mut self, column: fn(u16, u16) -> u16) {
        for run in (self.first..self.end)
            .step_by(Run::SIZE.into())
            .map(|run_offset| Run::read(self.from, run_offset))
        {
            let row = self.to.offset.wrapping_add(run.y.wrapping_mul(self.to.stride));
            for index in 0..run.len {
                let x = column(run.x + index, self.slice_width).wrapping_sub(self.left);
                if x < self.to.width {
                    self.span_routine.paint(
                        self.from.bytes(run.pixels + index, 1),
                        self.to.pixels.bytes_mut(row + x, 1),
                    );
                }
            }
        }
    }
}
