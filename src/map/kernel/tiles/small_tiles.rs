//! Copies the unclipped 8-pixel tiles of an [`OpaqueTileBlit`] with `push`.
//!
//! A row of two dwords is too short for `rep movsd`. A `push` from memory takes 6 clocks on a 386
//! and 5 on a 486, where `movsd` takes 8 on both.

use core::mem::MaybeUninit;

use super::{MAX_REGION_WIDTH, OpaqueTileBlit};
use crate::base::kernel;
use crate::gfx::kernel::ClippedRegion;
use crate::sys::segment::Segment;

const TILE_SIZE: u16 = 8;
/// The region width, in pixels, above which this kernel saves more than its call and its loop cost.
pub const BREAK_EVEN_WIDTH: u16 = 80;

struct SmallTileBlit<'a> {
    /// The destination, whose width is a multiple of the tile size.
    to: ClippedRegion<'a>,
    planes: Segment<'a>,
    plane_paragraphs: u16,
    cells: Segment<'a>,
    row_paragraphs: u16,
    first_column: u16,
    y: u16,
    /// The program's SP and SS, while those registers address the destination.
    stack: MaybeUninit<[u16; 2]>,
}

/// Draws the unclipped tiles of `blit`, which must be wider than [`BREAK_EVEN_WIDTH`]. Returns
/// whether they fill the region.
#[inline(never)]
pub fn draw_unclipped(blit: &mut OpaqueTileBlit) -> bool {
    let OpaqueTileBlit { planes, plane_paragraphs, cells, row_paragraphs, x, y, .. } = *blit;
    let is_aligned: bool = (x | blit.to.width).is_multiple_of(TILE_SIZE);
    let head_width: u16 = if is_aligned { 0 } else { TILE_SIZE - x % TILE_SIZE };
    let width: u16 = (blit.to.width - head_width) / TILE_SIZE * TILE_SIZE;
    let to = blit.to.rows(0, blit.to.height);
    SmallTileBlit {
        to: ClippedRegion { offset: to.offset + head_width, width, ..to },
        planes,
        plane_paragraphs,
        cells,
        row_paragraphs,
        first_column: x / TILE_SIZE + u16::from(!is_aligned),
        y,
        stack: MaybeUninit::uninit(),
    }
    .run();
    is_aligned
}

// Scanlines are written from right to left. An interrupt would push its return address into the
// pixels, so interrupts are disabled for one row of tiles at a time: at most 0.2 ms on a 386DX-40.
//
// Registers: SS:SP is the destination, DI its step between scanlines, and DS:SI the source. FS:BX is
// the cell before the first, and AX the entry point. DX is the next plane, below the complement of
// the scanline count; ECX steps both. GS is the program's stack segment.
// Alignment: none is required. Tiles are read as aligned dwords.
// Break-even: a scanline takes 20 clocks on a 386, and each tile 17 where `movsd` would take 20.
kernel! {
    SmallTileBlit {
        to: to, stride: to.stride, width: to.width, height: to.height, planes: planes,
        plane: plane_paragraphs, cells: cells, row: row_paragraphs, first_column: first_column,
        y: y, stack: stack,
    }
    where { max_tile_count: MAX_REGION_WIDTH / 8, size: TILE_SIZE, tile_bytes: 11 }
    "mov [bp + {stack}], sp", "mov [bp + {stack} + 2], ss", "mov gs, [bp + {stack} + 2]",
    "mov di, [bp + {width}]", "add [bp + {to}], di",
    "mov si, di", "shr si, 3", "imul si, si, -{tile_bytes}", "lea ax, [si + 2f]",
    "add di, [bp + {stride}]",
    "mov bx, [bp + {first_column}]", "dec bx", "add bx, bx",
    "mov ecx, 0x10000", "mov cx, [bp + {plane}]",
    "mov si, [bp + {y}]", "mov dx, {size}", "sub dx, si", "imul si, cx", "add si, [bp + {planes}]",
    // SI is the plane, and DX the number of scanlines to the end of this row of tiles.
    "3:",
    "sub [bp + {height}], dx", "jge 4f",
    "add dx, [bp + {height}]",
    "4:",
    "not dx", "shl edx, 16", "mov dx, si", "mov fs, [bp + {cells}]",
    "cli", "lss sp, [bp + {to}]", "jmp 5f",

    ".set .Lcell, 2 * {max_tile_count}",
    ".rept {max_tile_count}",
    "mov si, fs:[bx + .Lcell]", "push dword ptr [si + 4]", "push dword ptr [si]",
    ".set .Lcell, .Lcell - 2",
    ".endr",
    "2:",
    "add sp, di",
    "5:",
    "mov ds, dx", "add edx, ecx", "jc 6f", "jmp ax",

    "6:",
    "mov gs:[bp + {to}], sp", "lss sp, gs:[bp + {stack}]", "sti",
    "mov si, [bp + {row}]", "add [bp + {cells}], si",
    "mov si, [bp + {planes}]", "mov dx, {size}",
    "cmp word ptr [bp + {height}], 0", "jg 3b",
}
