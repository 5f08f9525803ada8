//! Draws runs mirrored horizontally, for a sprite that has no mirrored copy.
//!
//! Registers: DS:BX is the current run, and its CX pixels go from DS:SI to the bytes before ES:DI.
//! No address needs alignment. A stored mirror image is faster at every size.

use super::Runs;
#[cfg(target_os = "none")]
use super::forward::{clip_run, load_first_run};
use crate::base::kernel;
#[cfg(target_os = "none")]
use crate::gfx::kernel::span_routine::{call_span_routine, load_span_routine};
#[cfg(target_os = "none")]
use crate::gfx::sprite::frame_slice::{Run, field};

/// Runs `$paint` for the visible part of each run. `$paint` must preserve BX.
///
/// The field `left` becomes the number of clipped columns in the unmirrored slice. The pixel at
/// offset `source` in row `y` then belongs before `y * stride + offset - source`.
#[cfg(target_os = "none")]
macro_rules! for_each_mirrored_run {
    ($($paint:expr),+ $(,)?) => {
        concat!(
            "mov ds, [bp + {from}]
            mov es, [bp + {segment}]
            mov ax, [bp + {slice_width}]
            add [bp + {stride}], ax
            sub ax, [bp + {left}]
            mov cx, ax
            sub cx, [bp + {width}]
            mov [bp + {left}], cx
            add ax, [{slice_pixels}]
            add [bp + {offset}], ax\n",
            load_first_run!("bx"),
            "jmp 7f
            2: mov si, [bx + {pixels}]
            mov cx, [bx + {len}]
            3: mov di, [bp + {stride}]
            imul di, [bx + {y}]
            sub di, si
            add di, [bp + {offset}]\n",
            $($paint, "\n",)+
            "6: add bx, {size}
            7: cmp bx, [bp + {unclipped_end}]
            jb 2b
            cmp bx, [bp + {end}]
            jae 9f\n",
            clip_run!("", "si", "cx", "6b"),
            "jmp 3b
            9:"
        )
    };
}

/// Copies the CX pixels at DS:SI in reverse order to the bytes before ES:DI. The top half of EAX
/// must be zero. Changes AX, CX, SI and DI.
///
/// An odd pixel is copied first. The first group of eight pairs is then entered partway, through a
/// table in `$section`.
#[cfg(target_os = "none")]
macro_rules! reverse {
    ($section:literal) => {
        concat!(
            concat!(".pushsection .rodata.", $section, ", \"a\"\n"),
            ".balign 2
            22:
            .irp pairs, 0, 1, 2, 3, 4, 5, 6, 7
            .word 5f - 9 * \\pairs
            .endr
            .popsection
            dec di
            test cl, 1
            jz 4f
            lodsb
            mov es:[di], al
            dec di
            4: mov ax, cx
            and ax, 14
            add si, ax
            sub di, ax
            jmp word ptr ss:[eax + 22b]
            4: add si, 16
            sub di, 16
            .set .Lpixel, 16
            .rept 8
            mov ax, [si - .Lpixel]
            xchg al, ah
            mov es:[di + .Lpixel - 1], ax
            .set .Lpixel, .Lpixel - 2
            .endr
            5: sub cx, 16
            jns 4b"
        )
    };
}

impl Runs<'_> {
    /// Copies the runs mirrored horizontally, ignoring the span routine on DOS.
    pub fn copy_mirrored(self) {
        #[cfg(target_os = "none")]
        MirroredCopy { runs: self }.run();
        #[cfg(not(target_os = "none"))]
        self.paint_mirrored();
    }

    /// Draws the runs mirrored horizontally, through the span routine.
    pub fn paint_mirrored(self) {
        #[cfg(target_os = "none")]
        {
            const MAX_WIDTH: usize = crate::gfx::Surface::LARGEST as usize;
            let mut row = crate::sys::segment::AlignedBuffer::<MAX_WIDTH>::uninitialised();
            MirroredPaint { runs: self, row: row.segment_mut() }.run();
        }
        #[cfg(not(target_os = "none"))]
        self.paint_columns(|x, width| width - 1 - x);
    }
}

#[cfg(target_os = "none")]
struct MirroredCopy<'a> {
    runs: Runs<'a>,
}

kernel! {
    MirroredCopy {
        offset: runs.to.offset, segment: runs.to.pixels, stride: runs.to.stride, width: runs.to.width,
        from: runs.from, first: runs.first, unclipped_end: runs.first, end: runs.end, left: runs.left,
        slice_width: runs.slice_width,
    }
    where { x: Run::X, y: Run::Y, len: Run::LEN, pixels: Run::PIXELS, size: Run::SIZE, slice_pixels: field::PIXELS }
    "xor eax, eax",
    for_each_mirrored_run!(reverse!("treize_mirrored_copy")),
}

#[cfg(target_os = "none")]
struct MirroredPaint<'a> {
    runs: Runs<'a>,
    /// A buffer as wide as the region, in which each run is reversed before it is drawn.
    row: crate::sys::segment::SegmentMut<'a>,
}

kernel! {
    MirroredPaint {
        offset: runs.to.offset, segment: runs.to.pixels, stride: runs.to.stride, width: runs.to.width,
        from: runs.from, first: runs.first, unclipped_end: runs.first, end: runs.end, left: runs.left,
        slice_width: runs.slice_width,
        routine: runs.span_routine.routine, table: runs.span_routine.table, argument: runs.span_routine.argument,
        is_solid: runs.span_routine.is_solid, row: row,
    }
    where { x: Run::X, y: Run::Y, len: Run::LEN, pixels: Run::PIXELS, size: Run::SIZE, slice_pixels: field::PIXELS }
    load_span_routine!(), "xor eax, eax",
    for_each_mirrored_run!(
        "sub di, cx", "cmp byte ptr [bp + {is_solid}], 0", "jne 8f",
        "push di", "push cx", "mov es, [bp + {row}]", "mov di, cx",
        reverse!("treize_mirrored_paint"),
        "pop cx", "pop di", "mov es, [bp + {segment}]", "mov ds, [bp + {row}]", "xor si, si",
        "8:",
        call_span_routine!(),
        "mov ds, [bp + {from}]",
    ),
}
