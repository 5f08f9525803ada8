//! Blends runs in their own colours, with no call per run.
//!
//! Registers: DS is the blend table, FS:BP the source and ES:DI the destination. BX and SI index
//! the table. CX is the offset of the next run, and DX points to the arguments. No address needs
//! alignment. The kernel is faster than the span routine at every size.

use super::Runs;
use super::forward::{clip_run, load_first_run, rebase_destination};
use crate::base::kernel;
use crate::gfx::kernel::span_routine::{blend_pair, blend_span};
use crate::gfx::sprite::frame_slice::{Run, field};

impl Runs<'_> {
    #[inline(always)]
    pub(super) fn blend_runs(self) {
        RunBlend { runs: self }.run();
    }
}

struct RunBlend<'a> {
    runs: Runs<'a>,
}

kernel! {
    RunBlend {
        offset: runs.to.offset, segment: runs.to.pixels, stride: runs.to.stride, width: runs.to.width,
        from: runs.from, first: runs.first, end: runs.end, left: runs.left, slice_width: runs.slice_width,
        table: runs.span_routine.table, unclipped_end: runs.first,
    }
    where { x: Run::X, y: Run::Y, len: Run::LEN, pixels: Run::PIXELS, size: Run::SIZE, slice_pixels: field::PIXELS }
    "mov ds, [bp + {table}]", "mov fs, [bp + {from}]", "mov es, [bp + {segment}]",
    rebase_destination!("fs"),
    "mov dx, bp", load_first_run!("cx"), "jmp 8f",

    blend_span!(table = "", source = "fs:", pointer = "bp", index = "si", section = "treize_run_blend"),

    "8:",
    "mov bx, cx", "mov bp, dx", "add cx, {size}", "cmp bx, [bp + {unclipped_end}]", "jae 9f",
    "mov di, [bp + {stride}]", "imul di, fs:[bx + {y}]", "add di, [bp + {offset}]",
    "mov bp, fs:[bx + {pixels}]", "mov bx, fs:[bx + {len}]", "add di, bp",
    "cmp bx, 32", "ja 2b",
    "add bx, bx", "jmp word ptr ss:[bx + 22b]",

    "9:",
    "cmp bx, [bp + {end}]", "jae 9f",
    clip_run!("fs:", "si", "di", "8b"),
    "mov ax, [bp + {stride}]", "imul ax, fs:[bx + {y}]", "add ax, [bp + {offset}]",
    "mov bx, di", "mov bp, si", "add ax, si", "mov di, ax",
    "cmp bx, 32", "ja 2b",
    "add bx, bx", "jmp word ptr ss:[bx + 22b]",
    "9:",
}
