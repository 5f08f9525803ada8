//! Paints one row of pixels through a span routine, including colour 0.

use crate::base::kernel;
use crate::gfx::kernel::ClippedRegion;
use crate::gfx::kernel::span_routine::SpanRoutine;
use crate::sys::segment::Segment;

/// A row of source pixels, from offset 0 of `from`, and the routine that paints them.
pub struct PaintRow<'a> {
    /// The destination, which is one row high.
    pub to: ClippedRegion<'a>,
    pub from: Segment<'a>,
    pub span_routine: SpanRoutine<'a>,
}

// ES:DI is the destination, DS:SI the source and CX the width. Neither address needs alignment.
kernel! {
    PaintRow {
        to: to, width: to.width, from: from,
        routine: span_routine.routine, table: span_routine.table, argument: span_routine.argument,
    }
    crate::gfx::kernel::span_routine::load_span_routine!(),
    "les di, [bp + {to}]", "mov ds, [bp + {from}]", "xor si, si", "mov cx, [bp + {width}]",
    crate::gfx::kernel::span_routine::call_span_routine!(),
}

#[cfg(not(target_os = "none"))]
impl PaintRow<'_> {
    pub fn run(mut self) {
        self.span_routine.paint(self.from.bytes(0, self.to.width.into()), self.to.row(0));
    }
}
