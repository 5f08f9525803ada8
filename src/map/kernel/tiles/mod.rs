//! Fills a region with opaque tiles, one complete scanline at a time.
//!
//! A tile set is stored as planes: row 0 of every tile, then row 1, and so on. A map's cell is its
//! tile's offset in a plane. With DS on a plane, a tile's row is one load and one copy. The
//! destination is written sequentially, and no tile set is too large for a segment.

#[cfg(target_os = "none")]
mod small_tiles;

use core::mem::MaybeUninit;
#[cfg(target_os = "none")]
use core::mem::offset_of;

use crate::base::kernel;
use crate::gfx::kernel::ClippedRegion;
use crate::sys::segment::Segment;

/// The maximum width of the destination, in pixels.
pub const MAX_REGION_WIDTH: i32 = 320;

/// A copy of unflipped, opaque tiles to a region of any alignment, up to [`MAX_REGION_WIDTH`] wide.
pub struct OpaqueTileBlit<'a> {
    pub to: ClippedRegion<'a>,
    /// The first plane. `plane_paragraphs` is the distance between planes.
    pub planes: Segment<'a>,
    pub plane_paragraphs: u16,
    /// The tile size in pixels: 8, 16 or 32.
    pub size: u16,
    /// The first row of cells to draw. `row_paragraphs` is the distance between rows.
    pub cells: Segment<'a>,
    pub row_paragraphs: u16,
    /// The region's left edge on the map, in pixels. Each row must have a spare cell after its
    /// last.
    pub x: u16,
    /// The region's top edge within the first row of tiles.
    pub y: u16,
    #[cfg_attr(not(target_os = "none"), expect(dead_code, reason = "only assembly needs it"))]
    pub temporaries: MaybeUninit<Temporaries>,
}

#[cfg(target_os = "none")]
const TEMPORARIES: usize = offset_of!(OpaqueTileBlit, temporaries);

/// The assembly's temporaries that do not fit in registers.
#[repr(C, align(4))]
pub struct Temporaries {
    /// The unclipped tiles and the last tile of the current row, at the end of the array.
    row_cells: [u16; ROW_CELL_COUNT],
    /// The first plane and the loop counter of a row of tiles that has all its scanlines.
    row_start: [u16; 2],
    /// The number of dwords to copy to `row_cells`, and their destination.
    copy_count: u16,
    copy_start: u16,
    /// The offsets, in a row of cells, of the clipped first tile and of the first cell to copy.
    head_cell: u16,
    first_cell: u16,
    /// The offset of the first tile's visible part, in the current row of tiles.
    source: u16,
    /// The dword count and the byte count of the first tile. `tail` holds those of the last tile.
    head: [u8; 2],
    tail: [u8; 2],
    /// The code address that starts a scanline. `entry` is the entry point of the unrolled copies.
    line: u16,
    entry: u16,
    /// The value that turns a number of scanlines into the initial loop counter, by exclusive or.
    counter_mask: u16,
}

const ROW_CELL_COUNT: usize = MAX_REGION_WIDTH as usize / 16 + 2;

// The unrolled copies have a fixed size only if every displacement from BP is one byte.
#[cfg(target_os = "none")]
const _: () = assert!(size_of::<OpaqueTileBlit>() <= 128);

/// Emits `$count` unrolled copies of a tile's row, which end at label 2.
#[cfg(target_os = "none")]
macro_rules! copy_unclipped_tiles {
    ($count:literal) => {
        concat!(
            ".set .Lcell, {last_cell} - 2 * (",
            $count,
            ")\n.rept ",
            $count,
            r"
            mov si, [bp + .Lcell]
            mov cl, (1 << \shift) / 4
            rep movsd
            .set .Lcell, .Lcell + 2
            .endr
            2:"
        )
    };
}

/// Copies the visible part of the first tile's row.
#[cfg(target_os = "none")]
macro_rules! copy_head {
    () => {
        "mov si, [bp + {source}]
        mov cl, [bp + {head} + 1]
        rep movsb
        mov cl, [bp + {head}]
        rep movsd"
    };
}

// A scanline is the end of a first tile, unclipped tiles, and the start of a last tile. A
// tile-aligned region uses a loop without the two ends. Each row of cells is copied to the stack,
// from where a load needs no segment prefix. The unclipped 8-pixel tiles of a wide region are
// skipped: `small_tiles` draws them.
//
// Registers: ES:DI is the destination, AX the gap between its rows, and DS:SI the source. DX is the
// next plane, below a counter of the scanlines in this row of tiles; EBX steps both. The counter
// ends by turning negative. If a scanline runs all the unrolled copies it counts down, and the
// carry selects a direct jump to the first copy; otherwise it counts up.
// Alignment: none is required. Unclipped tiles are read as aligned dwords.
// Break-even: on a 386, `rep movsd` takes 10 + 4n clocks with its count, and unrolled `movsd` 8n.
kernel! {
    OpaqueTileBlit {
        to: to, gap: to.stride, width: to.width, height: to.height, planes: planes,
        plane: plane_paragraphs, size: size, cells: cells, row: row_paragraphs, x: x, y: y,
    }
    where {
        max_width: MAX_REGION_WIDTH, max_small_width: small_tiles::BREAK_EVEN_WIDTH,
        tile_code_shift: 3,
        last_cell: TEMPORARIES + 2 * (ROW_CELL_COUNT - 1),
        row_start: TEMPORARIES + offset_of!(Temporaries, row_start),
        copy_count: TEMPORARIES + offset_of!(Temporaries, copy_count),
        copy_start: TEMPORARIES + offset_of!(Temporaries, copy_start),
        head_cell: TEMPORARIES + offset_of!(Temporaries, head_cell),
        first_cell: TEMPORARIES + offset_of!(Temporaries, first_cell),
        source: TEMPORARIES + offset_of!(Temporaries, source),
        head: TEMPORARIES + offset_of!(Temporaries, head),
        tail: TEMPORARIES + offset_of!(Temporaries, tail),
        line: TEMPORARIES + offset_of!(Temporaries, line),
        entry: TEMPORARIES + offset_of!(Temporaries, entry),
        counter_mask: TEMPORARIES + offset_of!(Temporaries, counter_mask),
    }
    "mov si, [bp + {width}]", "sub [bp + {gap}], si",
    "mov bx, [bp + {x}]",
    ".irp shift, 4, 3, 5",
    r".if \shift == 3", ".set .Ltile_count, {max_small_width} / 8",
    ".else", r".set .Ltile_count, {max_width} / (1 << \shift)", ".endif",
    r"cmp word ptr [bp + {size}], (1 << \shift)", "jne 8f",
    "mov ax, bx", r"shr bx, \shift", "add bx, bx", "mov [bp + {head_cell}], bx",
    "or ax, si", r"test al, (1 << \shift) - 1", "jz 3f",

    r"and word ptr [bp + {x}], (1 << \shift) - 1",
    r"mov ax, (1 << \shift)", "sub ax, [bp + {x}]", "sub si, ax", "jae 2f",
    "add ax, si", "xor si, si",
    "2:",
    "ror ax, 2", "shr ah, 6", "mov [bp + {head}], ax",
    "mov ax, si", r"and ax, (1 << \shift) - 1", "ror ax, 2", "shr ah, 6", "mov [bp + {tail}], ax",
    r"shr si, \shift", "lea dx, [6f]",
    r".if \shift == 3",
    "cmp word ptr [bp + {width}], {max_small_width}", "jbe 22f",
    "add bx, si", "add bx, si", "shl si, 3", "mov [bp + {width}], si",
    "xor cx, cx", "xor di, di", "lea ax, [24f]", "mov si, 1", "jmp 4f",
    "22:",
    ".endif",
    // Cells are copied as dwords, so an odd number of them is extended to the first tile's.
    "lea cx, [si - .Ltile_count + 2]", "mov di, si", "lea ax, [2f]",
    "shr si, 1", "jnc 22f", "add bx, 2", "22:", "lea si, [2 * esi + 1]", "jmp 4f",
    r".if \shift == 3", "24:", "add di, [bp + {width}]", "jmp 2f", ".endif",
    "23:",
    copy_head!(), copy_unclipped_tiles!(".Ltile_count - 1"),
    "mov si, [bp + {last_cell}]",
    "mov cl, [bp + {tail}]", "rep movsd", "mov cl, [bp + {tail} + 1]", "rep movsb",
    "add di, ax",
    "6:",
    "mov ds, dx", "add edx, ebx", "jc 23b", "js 7f",
    copy_head!(), "jmp word ptr [bp + {entry}]",

    "3:",
    r"shr si, \shift", "lea dx, [6f]",
    "lea cx, [si - .Ltile_count + 1]", "mov di, si", "lea ax, [2f]", "jmp 4f",
    "23:",
    copy_unclipped_tiles!(".Ltile_count"),
    "add di, ax",
    "6:",
    "mov ds, dx", "add edx, ebx", "jc 23b", "js 7f",
    "jmp word ptr [bp + {entry}]",
    "8:",
    ".endr",

    // DI tiles are copied by the code that ends at AX, and CX is 1 if that is all of the code. The
    // cells to copy start at BX, which is SI cells before the last tile's.
    "4:",
    "shl di, {tile_code_shift}", "sub ax, di", "mov [bp + {entry}], ax", "mov [bp + {line}], dx",
    "mov [bp + {first_cell}], bx",
    "lea ax, [bp + {last_cell}]", "sub ax, si", "sub ax, si", "mov [bp + {copy_start}], ax",
    "inc si", "shr si, 1", "mov [bp + {copy_count}], si",
    "mov ebx, 0x10000", "mov ax, 0x7FFF", "loop 2f",
    "neg ebx", "xor ax, ax",
    "2:",
    "mov [bp + {counter_mask}], ax", "mov bx, [bp + {plane}]", "mov di, [bp + {to}]",
    "xor ax, [bp + {size}]", "mov [bp + {row_start} + 2], ax",
    "mov cx, [bp + {planes}]", "mov [bp + {row_start}], cx",
    "mov ax, [bp + {y}]", "mov dx, [bp + {size}]", "sub dx, ax", "imul ax, bx", "add ax, cx",
    "sub [bp + {height}], dx", "jge 5f",
    // AX is the plane, and DX the number of scanlines to the end of this row of tiles.
    "3:",
    "add dx, [bp + {height}]", "jle 9f",
    "5:",
    "xor dx, [bp + {counter_mask}]", "shl edx, 16", "mov dx, ax", "jmp 2f",
    "7:",
    "mov ax, [bp + {row}]", "add [bp + {cells}], ax",
    "mov dx, [bp + {size}]", "mov ax, [bp + {planes}]", "sub [bp + {height}], dx", "jl 3b",
    "mov edx, [bp + {row_start}]",
    "2:",
    "mov ds, [bp + {cells}]",
    "mov si, [bp + {head_cell}]", "mov ax, [si]", "add ax, [bp + {x}]", "mov [bp + {source}], ax",
    "mov ax, ss", "mov es, ax", "mov ax, di",
    "mov si, [bp + {first_cell}]", "mov di, [bp + {copy_start}]", "mov cx, [bp + {copy_count}]",
    "rep movsd",
    "mov di, ax", "mov es, [bp + {to} + 2]", "mov ax, [bp + {gap}]",
    "jmp word ptr [bp + {line}]",
    "9:",
}

#[cfg(target_os = "none")]
impl OpaqueTileBlit<'_> {
    #[inline(always)]
    pub fn draw(mut self) {
        let has_small_tiles: bool = self.size == 8 && self.to.width > small_tiles::BREAK_EVEN_WIDTH;
        if !has_small_tiles || !small_tiles::draw_unclipped(&mut self) {
            self.run();
        }
    }
}

#[cfg(not(target_os = "none"))]
impl OpaqueTileBlit<'_> {
    pub fn draw(mut self) {
        for line in 0..self.to.height {
            let y = self.y + line;
            let cells = self.cells.skip(y / self.size * self.row_paragraphs);
            let plane = self.planes.skip(y % self.size * self.plane_paragraphs);
            for (x, pixel) in (u32::from(self.x)..).zip(self.to.row(line)) {
                let (column, inside) = (x / u32::from(self.size), x % u32::from(self.size));
                *pixel =
                    plane.byte_unchecked(cells.word_unchecked(column as u16 * 2) + inside as u16);
            }
        }
    }
}
