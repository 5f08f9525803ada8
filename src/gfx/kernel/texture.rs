//! Affine texture mapping: fills a region from a bitmap, skipping colour 0 and texels outside the
//! bitmap.
//!
//! The kernel first scan-converts the bitmap's edges, and the diagonals that cut off its
//! transparent corners, into a table of each row's margins. It then draws the columns between the
//! margins with no bounds test, from DS:SI to ES:DI. No address needs alignment. The table is
//! faster than clipping each row by division from about four rows.

#[cfg(target_os = "none")]
use core::mem::{MaybeUninit, offset_of};

use super::ClippedRegion;
use crate::base::kernel;
use crate::gfx::sprite::frame_slice::{FrameSlice, field};
use crate::math::Point;
#[cfg(target_os = "none")]
use crate::sys::segment::Segment;

/// The maximum height of a region, in pixels.
pub const MAX_HEIGHT: i32 = 252;

/// One texel coordinate in 16.16 fixed point: its value at the region's corner, and its change per
/// column and per row.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Axis {
    pub start: i32,
    pub across: i32,
    pub down: i32,
}

/// Draws the slice's bitmap in `to`.
#[cfg(not(target_os = "none"))]
pub fn draw(mut to: ClippedRegion, frame_slice: FrameSlice, u: Axis, v: Axis) {
    assert!(i32::from(to.height) <= MAX_HEIGHT);
    let (pixels, size): (u16, Point) =
        (frame_slice.word::<{ field::PIXELS }>(), frame_slice.size());
    for y in 0..to.height {
        for (x, pixel) in (0..).zip(to.row(y)) {
            let texel =
                |axis: Axis| (axis.start + axis.across * x + axis.down * i32::from(y)) >> 16;
            let (column, row) = (texel(u), texel(v));
            if (0..size.x).contains(&column) && (0..size.y).contains(&row) {
                let offset: u16 = pixels + (row * size.x + column) as u16;
                let colour: u8 = frame_slice.segment().byte_unchecked(offset);
                *pixel = if colour == 0 { *pixel } else { colour };
            }
        }
    }
}

#[cfg(target_os = "none")]
#[inline(always)]
pub fn draw(to: ClippedRegion, frame_slice: FrameSlice, u: Axis, v: Axis) {
    let size: Point = frame_slice.size();
    Texture {
        columns: to.width.into(),
        to,
        from: frame_slice.segment(),
        locals: MaybeUninit::uninit(),
        u: Band { axis: u, len: size.x << 16 },
        v: Band { axis: v, len: size.y << 16 },
        diagonals: MaybeUninit::uninit(),
        step: MaybeUninit::uninit(),
        margins: MaybeUninit::uninit(),
        carry_step: MaybeUninit::uninit(),
    }
    .run();
}

/// The pixels between two parallel edges: those at which `axis` is in `0..len`.
#[cfg(target_os = "none")]
#[repr(C)]
struct Band {
    axis: Axis,
    len: i32,
}

/// The kernel's local variables. A gap is a band's coordinate, negated if necessary so that it
/// decreases along a row, and relative to an edge so that the margin is `gap / across + 1`.
#[cfg(target_os = "none")]
struct Locals {
    /// The gap at the region's corner, and then the fraction of `v.across` in the high word.
    gap: i32,
    /// The gap's change per row.
    gap_down: i32,
    /// The magnitudes of the gap's change per column and per row.
    across: u32,
    gap_step: u32,
    /// The gap from which the margin is the whole row.
    gap_limit: u32,
    /// The change of the margin per row is `slope + slope_fraction / 2^32`.
    slope_fraction: u32,
    slope: u16,
    /// The offset of the current entry of `margins` from the first row's left margin.
    entry: u16,
    /// The address after the last band, and then the value of DI after the current row.
    end: u16,
    /// The bitmap's width.
    pitch: u16,
}

#[cfg(target_os = "none")]
#[repr(C)]
struct Texture<'a> {
    columns: u32,
    to: ClippedRegion<'a>,
    from: Segment<'a>,
    locals: MaybeUninit<Locals>,
    u: Band,
    v: Band,
    /// The bands between opposite transparent corners.
    diagonals: MaybeUninit<[Band; 2]>,
    /// The increment of ESI per column with no carry from v's fraction.
    step: MaybeUninit<i32>,
    /// The numbers of columns to skip on the left and right of each row, between two sentinel
    /// entries.
    margins: MaybeUninit<[[u16; 2]; MAX_HEIGHT as usize + 2]>,
    /// The increment with a carry, which is 255 dwords after `step`.
    carry_step: MaybeUninit<i32>,
}

#[cfg(target_os = "none")]
const _: () = assert!(offset_of!(Texture, carry_step) == offset_of!(Texture, step) + 4 * 255);

/// Expands to the offset within [`Texture`] of a field of [`Locals`].
#[cfg(target_os = "none")]
macro_rules! local_offset {
    ($field:ident) => {
        offset_of!(Texture, locals) + offset_of!(Locals, $field)
    };
}

kernel! {
    Texture {
        step: step, carry_step: carry_step, from: from, columns: columns, bands: u, diagonals: diagonals,
        row: to.offset, segment: to.pixels, stride: to.stride, height: to.height,
        u: u.axis.start, u_across: u.axis.across, u_down: u.axis.down,
        v: v.axis.start, v_across: v.axis.across, v_down: v.axis.down,
    }
    where {
        band_across: offset_of!(Band, axis.across), band_down: offset_of!(Band, axis.down),
        band_len: offset_of!(Band, len), band_size: size_of::<Band>(),
        gap: local_offset!(gap), gap_down: local_offset!(gap_down), across: local_offset!(across),
        gap_step: local_offset!(gap_step), gap_limit: local_offset!(gap_limit), slope: local_offset!(slope),
        slope_fraction: local_offset!(slope_fraction), entry: local_offset!(entry), end: local_offset!(end),
        v_across_fraction: local_offset!(gap), pitch: local_offset!(pitch), margins: offset_of!(Texture, margins) + 4,
        texel_columns: field::WIDTH, texel_rows: field::HEIGHT, pixels: field::PIXELS,
        corner_cuts: field::CORNER_CUTS[0], cut_size: field::CORNER_CUTS[1] - field::CORNER_CUTS[0],
        sentinel: 0x7FFF, whole_row: 0x3FFF, slack: 1024,
    }
    "movzx ebp, bp", "mov fs, [bp + {from}]", "lea di, [bp + {margins} - 4]", "mov cx, [bp + {height}]",
    "mov edx, {sentinel} * 0x10001", "mov [di], edx", "add di, 4",
    "xor eax, eax", "rep stosd", "mov [di], edx", "mov [bp + {entry}], ax",

    // A diagonal band is (u + v) / 2 or (u - v) / 2, between the two corner cuts at BX. ECX is 0 or
    // -1 for the sign. Halving prevents overflow, and `slack` exceeds its rounding error in any
    // region. A band is used if its two cuts span about 16 columns, from which it repays its cost.
    "lea di, [bp + {diagonals}]", "mov bx, {corner_cuts}", "xor ecx, ecx",
    "2:",
    "mov ax, fs:[bx]", "add ax, fs:[bx + {cut_size}]", "movzx edx, ax", "shl edx, 12",
    "mov eax, [bp + {u_across}]", "add eax, edx", "add edx, edx", "cmp eax, edx", "jae 4f",
    "mov eax, edx", "shr eax, 1", "add eax, [bp + {v_across}]", "cmp eax, edx", "jae 4f",
    "lea si, [bp + {bands}]",
    "3:",
    "mov eax, [si + {band_size}]", "sar eax, 1", "xor eax, ecx", "sub eax, ecx", "mov edx, eax",
    "lodsd", "sar eax, 1", "add eax, edx", "stosd",
    "lea ax, [bp + {bands} + {band_len}]", "cmp si, ax", "jne 3b",
    "mov ax, fs:[{texel_rows}]", "mov dx, ax", "and dx, cx", "sub dx, fs:[bx]",
    "movsx edx, dx", "shl edx, 15", "add edx, {slack}", "add [di - {band_len}], edx",
    "add ax, fs:[{texel_columns}]", "sub ax, fs:[bx]", "sub ax, fs:[bx + {cut_size}]",
    "cwde", "shl eax, 15", "add eax, 2 * {slack}", "stosd",
    "4:",
    "add bx, 2 * {cut_size}", "xor ecx, -1", "jnz 2b",
    "mov [bp + {end}], di",

    // The loop over bands, of which the current one is at SI.
    "lea si, [bp + {bands}]",
    "2:",
    "mov ebx, [si]", "mov ecx, [si + {band_across}]", "mov eax, [si + {band_down}]",
    "sub ebx, [si + {band_len}]", "neg ecx", "jg 3f",
    "mov ebx, [si]", "not ebx", "neg ecx", "neg eax",
    "3:",
    "mov [bp + {gap}], ebx", "mov [bp + {across}], ecx", "mov [bp + {gap_down}], eax",
    "cdq", "xor eax, edx", "sub eax, edx", "mov [bp + {gap_step}], eax", "jecxz 3f",
    "xor edx, edx", "div ecx", "cmp eax, {whole_row}", "jb 4f", "mov ax, {whole_row}",
    "4:", "mov [bp + {slope}], ax", "xor eax, eax", "div ecx", "mov [bp + {slope_fraction}], eax",
    "imul ecx, [bp + {columns}]",
    "3:", "mov [bp + {gap_limit}], ecx",

    // The loop over a band's two edges. An edge is followed from the row in which its margin is
    // widest until the margin is 0. EAX is the gap, DI the margin's address and CX its increment.
    "3:",
    "lea di, [bp + {margins}]", "add di, [bp + {entry}]", "mov cx, 4",
    "mov eax, [bp + {gap}]", "mov ebx, [bp + {gap_down}]", "test ebx, ebx", "jle 5f",
    "movzx edx, word ptr [bp + {height}]", "dec dx", "imul ebx, edx", "add eax, ebx",
    "shl dx, 2", "add di, dx", "neg cx", "jmp 5f",
    "4:",
    "cmp word ptr [di], {sentinel}", "je 8f",
    "mov word ptr [di], {whole_row}", "add di, cx", "sub eax, [bp + {gap_step}]",
    "5:",
    "test eax, eax", "js 8f", "cmp eax, [bp + {gap_limit}]", "jae 4b",
    // The margin is AX, with a fraction in EDX. The fraction is too large by at most 2^-32 per row,
    // which is less than 1 / `across` in any region, so AX is exact.
    "xor edx, edx", "div dword ptr [bp + {across}]", "mov bx, ax",
    "xor eax, eax", "div dword ptr [bp + {across}]", "mov edx, eax", "inc edx", "lea ax, [bx + 1]",
    "push si", "mov si, [bp + {slope}]", "mov ebx, [bp + {slope_fraction}]",
    "4:",
    "cmp [di], ax", "jg 6f", "mov [di], ax", "add di, cx", "sub edx, ebx", "sbb ax, si", "jle 7f",
    "cmp [di], ax", "jg 6f", "mov [di], ax",
    "5:", "add di, cx", "sub edx, ebx", "sbb ax, si", "jg 4b",
    "jmp 7f",
    "6:", "cmp word ptr [di], {sentinel}", "jne 5b",
    "7:", "pop si",
    // The right margin is the left margin of the mirrored region.
    "8:",
    "xor byte ptr [bp + {entry}], 2", "jz 4f",
    "mov eax, [bp + {gap}]", "add eax, [si + {band_len}]", "add eax, [bp + {across}]", "not eax",
    "add eax, [bp + {gap_limit}]", "mov [bp + {gap}], eax", "neg dword ptr [bp + {gap_down}]", "jmp 3b",
    "4:",
    "add si, {band_size}", "cmp si, [bp + {end}]", "jne 2b",

    // The steps are v's fraction above the signed change of the texel's offset. With a zero
    // fraction, a negative change carries every time, so that carry must not add a row.
    "mov es, [bp + {segment}]", "mov ds, [bp + {from}]",
    "mov ax, [{pixels}]", "add [bp + {u} + 2], ax", "mov cx, [{texel_columns}]", "mov [bp + {pitch}], cx",
    "mov bx, cx", "imul bx, [bp + {v_across} + 2]", "add bx, [bp + {u_across} + 2]",
    "mov edx, [bp + {v_across}]", "shl edx, 16", "mov [bp + {v_across_fraction}], edx", "jz 2f",
    "add cx, bx", "jmp 3f",
    "2:", "mov cx, bx",
    "3:",
    "movsx eax, bx", "add eax, edx", "mov [bp + {step}], eax",
    "movsx eax, cx", "add eax, edx", "mov [bp + {carry_step}], eax",
    "add word ptr [bp + {row}], 32",
    "xor ebx, ebx", "xor ecx, ecx", "xor edi, edi", "xor si, si", "jmp 3f",

    // A step is three instructions for any pitch. ESI is the texel's offset with v's fraction above
    // it, and DX is u's fraction, which carries into ESI. The carry out of ESI selects the next step
    // through BL, so v's fraction is kept one step ahead. Only that selection needs a 32-bit
    // address. CH is 0, so that `jcxz` tests the texel.
    ".pushsection .rodata.treize_texture, \"a\"", ".balign 2", "22:", ".popsection",
    "6:",
    ".set .Lcolumn, -32",
    ".rept 32",
    ".pushsection .rodata.treize_texture, \"a\"", ".word 7f", ".popsection",
    "7:", "mov cl, [si]", "jcxz 7f", "mov es:[di + .Lcolumn], cl",
    "7:", "add dx, ax", "adc esi, [ebp + 4 * ebx + {step}]", "sbb bl, bl",
    ".set .Lcolumn, .Lcolumn + 1",
    ".endr",
    "add di, 32", "cmp di, [bp + {end}]", "jne 6b",

    // The loop over rows. DI is the left margin and CX the negated length.
    "2:",
    "mov eax, [bp + {u_down}]", "add [bp + {u}], eax",
    "mov eax, [bp + {v_down}]", "add [bp + {v}], eax",
    "mov ax, [bp + {stride}]", "add [bp + {row}], ax",
    "mov si, [bp + {entry}]", "add si, 4", "mov [bp + {entry}], si",
    "3:",
    "mov di, [bp + si + {margins}]", "mov cx, [bp + si + {margins} + 2]",
    "add cx, di", "sub cx, [bp + {columns}]", "jae 8f",
    "mov edx, [bp + {u_across}]", "imul edx, edi", "add edx, [bp + {u}]",
    "mov esi, [bp + {v_across}]", "imul esi, edi", "add esi, [bp + {v}]",
    "rol esi, 16", "imul si, [bp + {pitch}]", "shld eax, edx, 16", "add si, ax",
    "add esi, [bp + {v_across_fraction}]", "sbb bl, bl",
    // The first iteration is entered partway, to draw the length modulo 32.
    "add di, [bp + {row}]", "mov ax, di", "sub ax, cx", "mov [bp + {end}], ax",
    "and cx, 31", "sub di, cx", "mov ax, [bp + {u_across}]",
    "jmp word ptr ss:[2 * ecx + 22b]",
    "8:",
    "cmp di, {sentinel}", "jne 2b",
}
