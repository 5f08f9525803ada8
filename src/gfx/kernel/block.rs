//! Fills and copies of rectangles.
//!
//! Each row is written as bytes up to a dword boundary of the destination, then dwords, then bytes.
//! Strides are multiples of four, so the same three counts apply to every row. Contiguous rows are
//! written as one run of dwords.

use super::ClippedRegion;
use crate::base::kernel;
use crate::sys::segment::Segment;

/// Splits the region's width into BL leading bytes, DX dwords and BH trailing bytes, for the
/// destination in DI.
#[cfg(target_os = "none")]
macro_rules! split_row {
    () => {
        "mov dx, [bp + {width}]
        sub [bp + {to_stride}], dx
        mov bx, di
        neg bx
        and bx, 3
        cmp bx, dx
        jbe 2f
        mov bx, dx
        2: sub dx, bx
        mov bh, dl
        and bh, 3
        shr dx, 2
        xor cx, cx"
    };
}

/// A kernel that fills the region `to` with `colour`. The stride must be a multiple of 4.
pub struct Fill<'a> {
    pub to: ClippedRegion<'a>,
    pub colour: u8,
}

// ES:DI is the destination, EAX the colour in all four bytes, and SI the remaining row count.
kernel! {
    Fill { to: to, to_stride: to.stride, width: to.width, height: to.height, colour: colour }
    "les di, [bp + {to}]",
    "movzx eax, byte ptr [bp + {colour}]", "imul eax, eax, 0x01010101",
    "mov cx, [bp + {width}]", "cmp cx, [bp + {to_stride}]", "jne 2f",
    "shr cx, 2", "imul cx, [bp + {height}]", "rep stosd", "jmp 4f",
    "2:",
    split_row!(),
    "mov si, [bp + {height}]",
    "3:",
    "mov cl, bl", "rep stosb", "mov cx, dx", "rep stosd", "mov cl, bh", "rep stosb",
    "add di, [bp + {to_stride}]",
    "dec si", "jnz 3b",
    "4:",
}

#[cfg(not(target_os = "none"))]
impl Fill<'_> {
    pub fn run(mut self) {
        (0..self.to.height).for_each(|y| self.to.row(y).fill(self.colour));
    }
}

/// A kernel that fills the region `to` from the rows at `offset` in `from`, which are `stride`
/// bytes apart. The source is read through DS:SI, and the destination written through ES:DI.
pub struct Copy<'a> {
    pub to: ClippedRegion<'a>,
    pub from: Segment<'a>,
    pub offset: u16,
    pub stride: u16,
}

kernel! {
    Copy {
        to: to, to_stride: to.stride, width: to.width, height: to.height,
        from: from, offset: offset, stride: stride,
    }
    "les di, [bp + {to}]",
    "mov ds, [bp + {from}]", "mov si, [bp + {offset}]",
    "mov cx, [bp + {width}]", "cmp cx, [bp + {to_stride}]", "jne 2f", "cmp cx, [bp + {stride}]", "jne 2f",
    "shr cx, 2", "imul cx, [bp + {height}]", "rep movsd", "jmp 4f",
    "2:",
    split_row!(),
    "mov ax, [bp + {stride}]", "sub ax, [bp + {width}]",
    "3:",
    "mov cl, bl", "rep movsb", "mov cx, dx", "rep movsd", "mov cl, bh", "rep movsb",
    "add si, ax", "add di, [bp + {to_stride}]",
    "dec word ptr [bp + {height}]", "jnz 3b",
    "4:",
}

#[cfg(not(target_os = "none"))]
impl Copy<'_> {
    pub fn run(mut self) {
        for y in 0..self.to.height {
            self.from.read_unchecked(self.offset + y * self.stride, self.to.row(y));
        }
    }
}

/// A kernel that copies a column of `to.height` dwords, as [`Copy`] does with a width of 4. Up to
/// two such columns are faster than one `Copy`.
pub struct CopyColumn<'a> {
    pub copy: Copy<'a>,
}

// DS:SI is the source, ES:DI the destination, and AX and DX their gaps. Any alignment is allowed.
kernel! {
    CopyColumn {
        to: copy.to, to_stride: copy.to.stride, height: copy.to.height,
        from: copy.from, offset: copy.offset, stride: copy.stride,
    }
    "les di, [bp + {to}]", "mov ds, [bp + {from}]", "mov si, [bp + {offset}]",
    "mov ax, [bp + {stride}]", "sub ax, 4", "mov dx, [bp + {to_stride}]", "sub dx, 4",
    "mov cx, [bp + {height}]",
    "2:", "movsd", "add si, ax", "add di, dx", "loop 2b",
}

#[cfg(not(target_os = "none"))]
impl CopyColumn<'_> {
    pub fn run(self) {
        assert_eq!(self.copy.to.width, 4);
        self.copy.run();
    }
}
