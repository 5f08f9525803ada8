//! Fills each of a grid of equal blocks with the colour of its top-left pixel.

use super::ClippedRegion;
use crate::base::kernel;

/// The maximum width and height of a block, in pixels.
pub const MAX_BLOCK_SIDE: i32 = 16;

pub struct Mosaic<'a> {
    /// The destination, whose width is the blocks' total width. Its height is ignored, because the
    /// blocks may extend beyond its segment.
    pub to: ClippedRegion<'a>,
    pub block_width: u16,
    pub block_height: u16,
    /// The number of blocks in each direction, at least 1.
    pub columns: u16,
    pub rows: u16,
}

// A band's first row is filled in place, by a jump to BX in a chain of stores. That row is then
// copied to the others: DL bytes up to a dword boundary, dwords, and DH bytes. Each row is
// addressed by its own segment.
kernel! {
    Mosaic {
        to: to, stride: to.stride, width: to.width,
        block_width: block_width, block_height: block_height, columns: columns, rows: rows,
    }
    where { words: MAX_BLOCK_SIDE / 2 }
    "les dx, [bp + {to}]", "shr word ptr [bp + {stride}], 4",
    "neg dx", "and dx, 3", "mov cx, [bp + {width}]", "cmp dx, cx", "jbe 2f", "mov dx, cx",
    "2:", "sub cx, dx", "mov dh, cl", "and dh, 3", "shr cx, 2", "mov [bp + {width}], cx",
    "mov ax, [bp + {block_width}]", "lea bx, [5f]", "shr ax, 1", "jnc 2f", "lea bx, [6f]",
    "2:", "sub bx, ax",
    "3:",
    "push es", "pop ds", "mov di, [bp + {to}]", "mov cx, [bp + {columns}]",
    "cmp word ptr [bp + {block_width}], 1", "je 7f",
    "4:", "mov al, [di]", "mov ah, al", "jmp bx",
    ".rept {words}", "stosw", ".endr",
    "5:", "loop 4b", "jmp 7f",
    ".rept {words}", "stosw", ".endr",
    "6:", "stosb", "loop 4b",
    "7:", "mov ax, [bp + {block_height}]", "jmp 9f",
    "8:",
    "mov si, [bp + {to}]", "mov di, si",
    "movzx cx, dl", "rep movsb", "mov cx, [bp + {width}]", "rep movsd", "mov cl, dh", "rep movsb",
    "9:", "mov cx, es", "add cx, [bp + {stride}]", "mov es, cx", "dec ax", "jnz 8b",
    "dec word ptr [bp + {rows}]", "jnz 3b",
}

#[cfg(not(target_os = "none"))]
impl Mosaic<'_> {
    pub fn run(self) {
        let ClippedRegion { offset, mut pixels, stride, width, .. } = self.to;
        assert_eq!(width, self.columns * self.block_width);
        let mut row = std::vec![0; width.into()];
        for y in 0..self.rows * self.block_height {
            let mut pixels = pixels.skip(stride / 16 * y);
            if y % self.block_height == 0 {
                pixels.shared().read_unchecked(offset, &mut row);
                row.chunks_mut(self.block_width.into()).for_each(|block| block.fill(block[0]));
            }
            pixels.write_unchecked(offset, &row);
        }
    }
}
