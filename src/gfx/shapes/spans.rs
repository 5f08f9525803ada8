//! Batches horizontal spans, so that one kernel call fills many.

use crate::gfx::kernel::ClippedRegion;
use crate::gfx::kernel::span_routine::SpanRoutine;
use crate::gfx::kernel::spans::{Span, Spans};

/// A buffer of spans in one region, which is flushed when full and on drop.
pub struct SpanBatch<'a> {
    to: ClippedRegion<'a>,
    span_routine: SpanRoutine<'a>,
    spans: [Span; 32],
    len: usize,
}

impl<'a> SpanBatch<'a> {
    #[inline(always)]
    pub fn new(to: ClippedRegion<'a>, span_routine: SpanRoutine<'a>) -> Self {
        Self { to, span_routine, spans: [Span { offset: 0, len: 0 }; _], len: 0 }
    }

    #[inline(never)]
    fn flush(&mut self) {
        if let Some(spans @ [_, ..]) = self.spans.get(..self.len) {
            Spans { pixels: self.to.pixels.skip(0), spans, span_routine: self.span_routine }.run();
        }
    }

    /// Adds columns `left..right` of the region's row `y`, unless that range is empty.
    #[inline(always)]
    pub fn push(&mut self, y: i32, left: i32, right: i32) {
        if left < right {
            debug_assert!(0 <= left && right <= self.to.width.into());
            debug_assert!((0..self.to.height.into()).contains(&y));
            if self.len >= self.spans.len() {
                self.flush();
                self.len = 0;
            }
            let offset = self.to.offset + y as u16 * self.to.stride + left as u16;
            self.spans[self.len] = Span { offset, len: (right - left) as u16 };
            self.len += 1;
        }
    }
}

impl Drop for SpanBatch<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.flush();
    }
}
