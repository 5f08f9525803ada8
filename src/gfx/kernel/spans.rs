//! Fills a list of horizontal spans in one colour.

use super::span_routine::SpanRoutine;
use crate::base::kernel;
use crate::sys::segment::SegmentMut;

/// Stores EAX, which holds the colour in all four bytes, to the CX pixels at ES:DI. CX may be zero.
#[cfg(target_os = "none")]
macro_rules! fill_span {
    () => {
        "shr cx, 1
        jnc 70f
        stosb
        70: shr cx, 1
        jnc 71f
        stosw
        71: rep stosd"
    };
}

/// Loads EAX for [`fill_span`] from a solid span routine's field named `argument`.
#[cfg(target_os = "none")]
macro_rules! load_colour {
    () => {
        "movzx eax, byte ptr [bp + {argument}]
        imul eax, eax, 0x01010101"
    };
}

#[cfg(target_os = "none")]
pub(super) use {fill_span, load_colour};

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Span {
    pub offset: u16,
    /// The number of pixels, at least 1.
    pub len: u16,
}

pub struct Spans<'a> {
    pub pixels: SegmentMut<'a>,
    /// The spans to fill. The slice must not be empty.
    pub spans: &'a [Span],
    /// The span routine, which must draw a solid colour, blended or not.
    pub span_routine: SpanRoutine<'a>,
}

#[cfg(target_os = "none")]
impl Spans<'_> {
    #[inline(always)]
    pub fn run(self) {
        let Self { pixels, spans, span_routine } = self;
        let core::ops::Range { start, end } = spans.as_ptr_range();
        SpanRange { pixels, start, end, span_routine }.run();
    }
}

/// The assembly's arguments. The spans are a pointer range because a slice has no stable layout.
#[cfg(target_os = "none")]
struct SpanRange<'a> {
    pixels: SegmentMut<'a>,
    start: *const Span,
    end: *const Span,
    span_routine: SpanRoutine<'a>,
}

// BX points to the current span, which is filled as CX pixels at ES:DI.
kernel! {
    SpanRange {
        pixels: pixels, start: start, end: end,
        routine: span_routine.routine, table: span_routine.table, argument: span_routine.argument,
    }
    "mov es, [bp + {pixels}]", "mov bx, [bp + {start}]",
    "cmp word ptr [bp + {table}], 0", "jne 3f",
    load_colour!(),
    "2:",
    "mov di, [bx]", "mov cx, [bx + 2]",
    fill_span!(),
    "add bx, 4", "cmp bx, [bp + {end}]", "jne 2b",
    "jmp 5f",
    "3:",
    super::span_routine::load_span_routine!(),
    "4:",
    "mov di, [bx]", "mov cx, [bx + 2]",
    super::span_routine::call_span_routine!(),
    "add bx, 4", "cmp bx, [bp + {end}]", "jne 4b",
    "5:",
}

#[cfg(not(target_os = "none"))]
impl Spans<'_> {
    pub fn run(mut self) {
        assert!(!self.spans.is_empty());
        for &Span { offset, len } in self.spans {
            assert!(len > 0);
            fill(self.pixels.bytes_mut(offset, len.into()), self.span_routine);
        }
    }
}

#[cfg(not(target_os = "none"))]
pub(super) fn fill(pixels: &mut [u8], span_routine: SpanRoutine) {
    pixels.chunks_mut(1).for_each(|pixel| span_routine.paint(&[0], pixel));
}
