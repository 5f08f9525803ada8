//! Draws runs from left to right: a copy, a fill, or any pixel operation through a span routine.
//!
//! Registers: DS:BX is the current run, and its CX pixels go from DS:SI to ES:DI. No address needs
//! alignment. The inline copy and fill save a call per run, so they are faster at every size.

use super::Runs;
use crate::base::kernel;
use crate::gfx::kernel::span_routine::{
    call_span_routine, copy_span, fill_words, load_span_routine,
};
use crate::gfx::sprite::frame_slice::{Run, field};

/// Whether a slice with both sides visible has its own loop. A COM omits the loop to save code.
const HAS_UNCLIPPED_LOOP: bool = !cfg!(feature = "com");

impl Runs<'_> {
    /// Copies the runs. The pixel operation must be plain.
    #[inline(always)]
    pub fn run(self) {
        RunCopy { runs: self }.run();
    }

    /// Fills the runs. The pixel operation must be a solid colour with no blend.
    #[inline(always)]
    pub fn fill(self) {
        RunFill { runs: self }.run();
    }

    /// Draws the runs through the span routine, with any pixel operation.
    #[inline(always)]
    pub fn paint(self) {
        RunPaint { runs: self }.run();
    }
}

/// Rewrites the fields `stride` and `offset`, so that the pixel at offset `source` in the slice's
/// row `y` belongs at `source + y * stride + offset`. `$slice` is the slice's segment register.
macro_rules! rebase_destination {
    ($slice:literal) => {
        concat!(
            "mov ax, [bp + {slice_width}]
            sub [bp + {stride}], ax
            mov ax, [bp + {left}]
            add ax, ",
            $slice,
            ":[{slice_pixels}]
            sub [bp + {offset}], ax"
        )
    };
}
pub(super) use rebase_destination;

/// Loads the field `first` into `$run`, and reuses that field as `unclipped_end`: the offset after
/// the last run, or 0 if the region clips the slice's sides. Changes AX.
macro_rules! load_first_run {
    ($run:literal) => {
        concat!(
            concat!("mov ", $run, ", [bp + {first}]\n"),
            "mov ax, [bp + {width}]
            cmp ax, [bp + {slice_width}]
            cmc
            sbb ax, ax
            and ax, [bp + {end}]
            mov [bp + {unclipped_end}], ax\n"
        )
    };
}
pub(super) use load_first_run;

/// Clips the run at `$slice`:BX to the region's sides. Leaves the offset of its first visible pixel
/// in `$source` and the pixel count in `$len`, or jumps to `$hidden`. Changes AX.
macro_rules! clip_run {
    ($slice:literal, $source:literal, $len:literal, $hidden:literal) => {
        concat!(
            concat!("mov ", $source, ", ", $slice, "[bx + {pixels}]\n"),
            concat!("mov ", $len, ", ", $slice, "[bx + {len}]\n"),
            concat!("mov ax, ", $slice, "[bx + {x}]\n"),
            "sub ax, [bp + {left}]\n jge 50f\n",
            concat!("add ", $len, ", ax\n jle ", $hidden, "\n"),
            concat!("sub ", $source, ", ax\n xor ax, ax\n"),
            concat!("50: sub ax, [bp + {width}]\n jge ", $hidden, "\n"),
            concat!("add ax, ", $len, "\n jle 50f\n sub ", $len, ", ax\n50:"),
        )
    };
}
pub(super) use clip_run;

/// Runs `$paint` for the visible part of each run. `$paint` must preserve BX. The row is the second
/// operand of each `imul`, whose time on a 386 or 486 grows with that operand.
macro_rules! for_each_run {
    ($paint:expr) => {
        concat!(
            "mov bx, [bp + {first}]
            cmp bx, [bp + {end}]
            je 7f
            mov ds, [bp + {from}]
            mov es, [bp + {segment}]\n",
            rebase_destination!("ds"),
            "\n.if {has_unclipped_loop}
            mov ax, [bp + {width}]
            cmp ax, [bp + {slice_width}]
            jne 3f
            2: mov si, [bx + {pixels}]
            mov cx, [bx + {len}]\n",
            locate_run!(),
            $paint,
            "\nadd bx, {size}
            cmp bx, [bp + {end}]
            jb 2b
            jmp 7f
            .endif
            3:",
            clip_run!("", "si", "cx", "6f"),
            locate_run!(),
            $paint,
            "\n6: add bx, {size}
            cmp bx, [bp + {end}]
            jb 3b
            7:"
        )
    };
}

/// Sets DI to the destination of the pixel at SI in the run at BX.
macro_rules! locate_run {
    () => {
        "mov di, [bp + {stride}]
        imul di, [bx + {y}]
        add di, si
        add di, [bp + {offset}]\n"
    };
}

struct RunCopy<'a> {
    runs: Runs<'a>,
}

kernel! {
    RunCopy {
        offset: runs.to.offset, segment: runs.to.pixels, stride: runs.to.stride, width: runs.to.width,
        from: runs.from, first: runs.first, end: runs.end, left: runs.left, slice_width: runs.slice_width,
    }
    where {
        x: Run::X, y: Run::Y, len: Run::LEN, pixels: Run::PIXELS, size: Run::SIZE,
        slice_pixels: field::PIXELS, has_unclipped_loop: HAS_UNCLIPPED_LOOP as u8,
    }
    for_each_run!(copy_span!()),
}

struct RunFill<'a> {
    runs: Runs<'a>,
}

kernel! {
    RunFill {
        offset: runs.to.offset, segment: runs.to.pixels, stride: runs.to.stride, width: runs.to.width,
        from: runs.from, first: runs.first, end: runs.end, left: runs.left, slice_width: runs.slice_width,
        argument: runs.span_routine.argument,
    }
    where {
        x: Run::X, y: Run::Y, len: Run::LEN, pixels: Run::PIXELS, size: Run::SIZE,
        slice_pixels: field::PIXELS, has_unclipped_loop: HAS_UNCLIPPED_LOOP as u8,
    }
    "mov dx, [bp + {argument}]",
    for_each_run!(fill_words!()),
}

struct RunPaint<'a> {
    runs: Runs<'a>,
}

kernel! {
    RunPaint {
        offset: runs.to.offset, segment: runs.to.pixels, stride: runs.to.stride, width: runs.to.width,
        from: runs.from, first: runs.first, end: runs.end, left: runs.left, slice_width: runs.slice_width,
        routine: runs.span_routine.routine, table: runs.span_routine.table, argument: runs.span_routine.argument,
    }
    where {
        x: Run::X, y: Run::Y, len: Run::LEN, pixels: Run::PIXELS, size: Run::SIZE,
        slice_pixels: field::PIXELS, has_unclipped_loop: HAS_UNCLIPPED_LOOP as u8,
    }
    load_span_routine!(),
    for_each_run!(call_span_routine!()),
}
