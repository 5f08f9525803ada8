//! Copies a rectangle of one [tile](super::tiles) with arbitrary destination steps, which flips it.

use crate::base::kernel;
use crate::sys::segment::{Segment, SegmentMut};

/// A flipped copy of a rectangle up to 32 pixels wide. The source is read in row-major order.
pub struct FlippedTileBlit<'a> {
    pub pixels: SegmentMut<'a>,
    /// The destination offset of the first pixel. `across` and `down` are the destination steps for
    /// one source column and one source row.
    pub start: u16,
    pub across: u16,
    pub down: u16,
    /// The rectangle's first plane. `plane_paragraphs` is the distance between planes, and `offset`
    /// is the rectangle's offset in each.
    pub planes: Segment<'a>,
    pub plane_paragraphs: u16,
    pub offset: u16,
    pub width: u16,
    pub height: u16,
    /// Whether colour 0 is transparent.
    pub masked: bool,
}

#[cfg(target_os = "none")]
macro_rules! next_row {
    () => {
        "add di, [bp + {down}]\n dec word ptr [bp + {height}]\n jnz 6b\n jmp 9f"
    };
}

// Each row jumps into one of four unrolled copies: masked; opaque; and, for an opaque untransposed
// row of complete dwords, forwards or mirrored. DX is the plane, and `down` becomes the remainder
// of that step after a row.
kernel! {
    FlippedTileBlit {
        pixels: pixels, start: start, across: across, down: down, planes: planes,
        plane: plane_paragraphs, offset: offset, width: width, height: height, masked: masked,
    }
    "mov es, [bp + {pixels}]", "mov dx, [bp + {planes}]", "mov di, [bp + {start}]",
    "mov bx, [bp + {across}]", "mov si, [bp + {width}]",
    "cmp byte ptr [bp + {masked}], 0", "jne 3f",
    "test si, 3", "jnz 2f",
    "cmp bx, -1", "je 4f",
    "cmp bx, 1", "jne 2f",
    "sub [bp + {down}], si", "shr si, 1", "lea ax, [22f]", "jmp 5f",
    "2:",
    "imul ax, si, 3", "imul si, bx", "sub [bp + {down}], si", "dec bx", "lea si, [23f]",
    "xchg ax, si", "jmp 5f",
    "3:",
    "add [bp + {offset}], si", "imul ax, si, 10", "imul si, bx", "sub [bp + {down}], si",
    "xor cx, cx", "lea si, [25f]", "xchg ax, si", "jmp 5f",
    "4:",
    "sub di, si", "shr si, 2", "imul si, si, 15", "lea ax, [24f]",
    // The entry point is SI bytes before AX, the end of a copy.
    "5:",
    "sub ax, si", "mov [bp + {start}], ax",
    "6:",
    "mov ds, dx", "add dx, [bp + {plane}]", "mov si, [bp + {offset}]", "jmp word ptr [bp + {start}]",

    ".rept 8", "movsd", ".endr",
    "22:", next_row!(),
    ".rept 32", "movsb", "add di, bx", ".endr",
    "23:", next_row!(),
    ".set .Lcolumn, 29",
    ".rept 8",
    "lodsd", "xchg al, ah", "rol eax, 16", "xchg al, ah", "mov es:[di + .Lcolumn], eax",
    ".set .Lcolumn, .Lcolumn - 4",
    ".endr",
    "24:", next_row!(),
    ".set .Lcolumn, -32",
    ".rept 32",
    "mov cl, [si + .Lcolumn]", "jcxz 7f", "mov es:[di], cl", "7:", "add di, bx",
    ".set .Lcolumn, .Lcolumn + 1",
    ".endr",
    "25:", next_row!(),
    "9:",
}

#[cfg(not(target_os = "none"))]
impl FlippedTileBlit<'_> {
    pub fn run(mut self) {
        for y in 0..self.height {
            let row = self.planes.skip(y * self.plane_paragraphs);
            let mut offset = self.start.wrapping_add(y.wrapping_mul(self.down));
            for &colour in row.bytes(self.offset, self.width.into()) {
                if colour != 0 || !self.masked {
                    self.pixels.set_byte_unchecked(offset, colour);
                }
                offset = offset.wrapping_add(self.across);
            }
        }
    }
}
