//! Fills one span in each of several adjacent rows, in one colour.

use super::ClippedRegion;
use super::span_routine::SpanRoutine;
use crate::base::kernel;

/// A row's columns with `left <= x < right`. A non-empty extent must be within the region.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Extent {
    pub left: i16,
    pub right: i16,
}

pub struct Rows<'a> {
    pub to: ClippedRegion<'a>,
    /// The first extent's row. `y_step`, 1 or -1, leads to the next extent's row.
    pub y: i16,
    pub y_step: i16,
    /// The span of each row. The slice must not be empty.
    pub extents: &'a [Extent],
    /// The span routine, which must draw a solid colour, blended or not.
    pub span_routine: SpanRoutine<'a>,
}

#[cfg(target_os = "none")]
impl Rows<'_> {
    #[inline(always)]
    pub fn run(self) {
        let Self {
            to: ClippedRegion { offset, pixels, stride, .. },
            y,
            y_step,
            extents,
            span_routine,
        } = self;
        let core::ops::Range { start, end } = extents.as_ptr_range();
        let (offset, step) = (offset + y as u16 * stride, stride.wrapping_mul(y_step as u16));
        ExtentRange { pixels, offset, step, start, end, span_routine }.run();
    }
}

#[cfg(target_os = "none")]
struct ExtentRange<'a> {
    pixels: crate::sys::segment::SegmentMut<'a>,
    offset: u16,
    step: u16,
    start: *const Extent,
    end: *const Extent,
    span_routine: SpanRoutine<'a>,
}

/// Runs `$paint` for the CX pixels at DI of each extent from BX on. SI is the row's offset.
#[cfg(target_os = "none")]
macro_rules! for_each_extent {
    ($($paint:expr),+) => {
        concat!(
            "2: mov di, [bx]
            mov cx, [bx + 2]
            sub cx, di
            jle 3f
            add di, si\n",
            $($paint, "\n",)+
            "3: add si, [bp + {step}]
            add bx, 4
            cmp bx, [bp + {end}]
            jne 2b"
        )
    };
}

kernel! {
    ExtentRange {
        pixels: pixels, offset: offset, step: step, start: start, end: end,
        routine: span_routine.routine, table: span_routine.table, argument: span_routine.argument,
    }
    "mov es, [bp + {pixels}]", "mov si, [bp + {offset}]", "mov bx, [bp + {start}]",
    "cmp word ptr [bp + {table}], 0", "jne 4f",
    super::spans::load_colour!(),
    for_each_extent!(super::spans::fill_span!()),
    "jmp 5f",
    "4:",
    super::span_routine::load_span_routine!(),
    for_each_extent!("push si", super::span_routine::call_span_routine!(), "pop si"),
    "5:",
}

#[cfg(not(target_os = "none"))]
impl Rows<'_> {
    pub fn run(mut self) {
        assert!(!self.extents.is_empty());
        for &Extent { left, right } in self.extents {
            let row = self.to.row(self.y as u16);
            if left < right {
                super::spans::fill(&mut row[left as usize..right as usize], self.span_routine);
            }
            self.y += self.y_step;
        }
    }
}
