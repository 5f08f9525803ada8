//! Draws the non-zero pixels of a rectangle, scanning for runs while drawing.

use super::ClippedRegion;
use super::span_routine::SpanRoutine;
use crate::base::kernel;
use crate::sys::segment::Segment;

/// A kernel that draws the non-zero pixels of the rows at `offset` in `from`, which are `stride`
/// bytes apart, to the region `to`.
pub struct Masked<'a> {
    pub to: ClippedRegion<'a>,
    pub from: Segment<'a>,
    pub offset: u16,
    pub stride: u16,
    pub span_routine: SpanRoutine<'a>,
}

// BX is the next source pixel to scan. `scasb` reads through ES, so ES alternates between the
// source and the destination.
kernel! {
    Masked {
        to_offset: to.offset, to_stride: to.stride,
        width: to.width, height: to.height, from: from, offset: offset, stride: stride,
        routine: span_routine.routine, table: span_routine.table, argument: span_routine.argument,
    }
    super::span_routine::load_span_routine!(),
    "mov ds, [bp + {from}]",
    "2:",
    "mov bx, [bp + {offset}]",
    "3:",
    "mov cx, [bp + {offset}]", "add cx, [bp + {width}]", "sub cx, bx", "jz 5f",
    "mov es, [bp + {from}]", "mov di, bx", "xor al, al",
    "repe scasb", "je 5f",
    "lea si, [di - 1]",
    "repne scasb", "jne 4f",
    "dec di",
    "4:",
    "mov bx, di", "mov cx, di", "sub cx, si",
    "les di, [bp + {to_offset}]", "add di, si", "sub di, [bp + {offset}]",
    super::span_routine::call_span_routine!(),
    "jmp 3b",
    "5:",
    "mov ax, [bp + {stride}]", "add [bp + {offset}], ax",
    "mov ax, [bp + {to_stride}]", "add [bp + {to_offset}], ax",
    "dec word ptr [bp + {height}]", "jnz 2b",
}

#[cfg(not(target_os = "none"))]
impl Masked<'_> {
    pub fn run(mut self) {
        for y in 0..self.to.height {
            let from = self.from.bytes(self.offset + y * self.stride, self.to.width.into());
            for (&from, to) in from.iter().zip(self.to.row(y)).filter(|&(&from, _)| from != 0) {
                self.span_routine.paint(&[from], core::slice::from_mut(to));
            }
        }
    }
}
