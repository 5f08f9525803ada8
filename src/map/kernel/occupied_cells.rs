//! Finds the next cell of a map that is not empty, in the depth order of a grid's visible cells.
//!
//! The cell centres lie at even intervals on evenly spaced scanlines. The kernel steps through
//! them in doubled cell coordinates, which change by a constant amount per step in every layout.

use crate::base::kernel;
use crate::sys::segment::Segment;

/// A cell centre, or the offset between two.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Centre {
    /// The x in pixels. For a position it is relative to the right bound, so visible is negative.
    pub x: i32,
    /// The doubled column and row, modulo 65,536. Their halves, rounded down, are the cell.
    pub doubled: [u16; 2],
}

/// The state of a traversal, which persists between calls of the kernel.
#[repr(C)]
pub struct Traversal {
    /// The last centre that was visited. After a call, it is the centre that was found.
    pub current: Centre,
    /// The first centre of the current scanline.
    pub first: Centre,
    /// The offset to the next centre on a scanline. Its x is positive.
    pub along: Centre,
    /// The offset to a centre on the next scanline. Its x is from 0 to less than that of `along`.
    pub down: Centre,
    /// The least x at which a centre has a visible centre to its left.
    pub second_x: i32,
    /// The number of scanlines after the current one. It is negative once the traversal has ended.
    pub remaining_scanline_count: i32,
    /// Twice the map's column count and row count.
    pub doubled_size: [u16; 2],
    pub row_paragraphs: u16,
    /// If `along` is one column to the right, at least the number of centres on a scanline, and
    /// otherwise 0.
    pub row_scan_length: u16,
}

/// A traversal, and the map's cells from row 0.
pub struct FindOccupiedCell<'a> {
    pub traversal: &'a mut Traversal,
    pub cells: Segment<'a>,
}

// BP is the traversal and DX the cells' segment. EAX is the centre's x, SI its doubled column and
// DI its doubled row. ES:BX is its cell, which is word-aligned. Along a map row, `repe scasw` skips
// the empty cells, which breaks even with the general loop at the second cell.
kernel! {
    FindOccupiedCell { traversal: traversal, cells: cells }
    where {
        current: core::mem::offset_of!(Traversal, current),
        first: core::mem::offset_of!(Traversal, first),
        along: core::mem::offset_of!(Traversal, along),
        down: core::mem::offset_of!(Traversal, down),
        second_x: core::mem::offset_of!(Traversal, second_x),
        scanlines: core::mem::offset_of!(Traversal, remaining_scanline_count),
        size: core::mem::offset_of!(Traversal, doubled_size),
        paragraphs: core::mem::offset_of!(Traversal, row_paragraphs),
        scan_length: core::mem::offset_of!(Traversal, row_scan_length),
    }
    "mov dx, [bp + {cells}]", "mov bp, [bp + {traversal}]", "mov cx, [bp + {scan_length}]",
    "mov eax, [bp + {current}]", "mov si, [bp + {current} + 4]", "mov di, [bp + {current} + 6]",

    "2:",
    "add si, [bp + {along} + 4]", "add di, [bp + {along} + 6]", "add eax, [bp + {along}]", "jns 5f",
    "3:",
    "cmp si, [bp + {size}]", "jae 2b", "cmp di, [bp + {size} + 2]", "jae 2b",
    "mov bx, di", "shr bx, 1", "imul bx, [bp + {paragraphs}]", "add bx, dx", "mov es, bx",
    "mov bx, si", "and bl, 0xFE", "cmp word ptr es:[bx], 0", "jne 7f",
    "jcxz 2b",

    // Scan from this empty cell, to the end of the scanline or of the row.
    "push ax", "push di",
    "mov ax, [bp + {size}]", "sub ax, bx", "shr ax, 1", "cmp cx, ax", "jbe 4f", "mov cx, ax",
    "4:",
    "mov di, bx", "xor ax, ax", "repe scasw", "lea cx, [di - 2]",
    "pop di", "pop ax", "je 40f",
    "sub cx, bx", "add si, cx", "shr cx, 1", "movzx ecx, cx", "imul ecx, [bp + {along}]",
    "add eax, ecx", "js 7f",
    "40:",
    "mov cx, [bp + {scan_length}]",

    "5:",
    "dec dword ptr [bp + {scanlines}]", "js 7f",
    "mov eax, [bp + {first}]", "mov si, [bp + {first} + 4]", "mov di, [bp + {first} + 6]",
    "add eax, [bp + {down}]", "add si, [bp + {down} + 4]", "add di, [bp + {down} + 6]",
    "cmp eax, [bp + {second_x}]", "jl 6f",
    "sub eax, [bp + {along}]", "sub si, [bp + {along} + 4]", "sub di, [bp + {along} + 6]",
    "6:",
    "mov [bp + {first}], eax", "mov [bp + {first} + 4], si", "mov [bp + {first} + 6], di",
    "test eax, eax", "js 3b", "jmp 5b",

    "7:",
    "mov [bp + {current}], eax", "mov [bp + {current} + 4], si", "mov [bp + {current} + 6], di",
}

#[cfg(not(target_os = "none"))]
impl FindOccupiedCell<'_> {
    pub fn run(self) {
        let Traversal { along, down, second_x, doubled_size, row_paragraphs, .. } = *self.traversal;
        let Traversal { current, first, remaining_scanline_count, .. } = self.traversal;
        let add_scaled = |centre: Centre, offset: Centre, factor: i16| Centre {
            x: centre.x + offset.x * i32::from(factor),
            doubled: [0, 1].map(|axis| {
                centre.doubled[axis].wrapping_add(offset.doubled[axis].wrapping_mul(factor as u16))
            }),
        };
        loop {
            *current = add_scaled(*current, along, 1);
            while current.x >= 0 {
                *remaining_scanline_count -= 1;
                if *remaining_scanline_count < 0 {
                    return;
                }
                *first = add_scaled(*first, down, 1);
                if first.x >= second_x {
                    *first = add_scaled(*first, along, -1);
                }
                *current = *first;
            }
            let [column, row]: [u16; 2] = current.doubled;
            if column < doubled_size[0]
                && row < doubled_size[1]
                && self.cells.skip(row / 2 * row_paragraphs).word_unchecked(column & !1) != 0
            {
                return;
            }
        }
    }
}
