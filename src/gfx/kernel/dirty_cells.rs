//! Marks, shifts and copies the dirty cells of a full-screen buffer.
//!
//! A cell is an aligned dword of video memory by four rows, and the dirty mask has one bit per cell.
//! A band of rows has three dwords of the mask. A row of a panned screen overlaps 81 cells, of which
//! the last is also the first of the next row.

use crate::base::kernel;
use crate::gfx::Screen;
use crate::gfx::sprite::frame_slice::{FrameSlice, field};
use crate::sys::segment::{Segment, SegmentMut};

pub const BAND_ROWS: u16 = 4;
pub const CELL_BYTES: u16 = 4 * BAND_ROWS;
/// The size in bytes of one band's mask. `MASK_BYTES` is that of the screen's.
const BAND_MASK_BYTES: u16 = 12;
pub const MASK_BYTES: u16 = Screen::HEIGHT as u16 / BAND_ROWS * BAND_MASK_BYTES;
const STRIDE: u16 = Screen::WIDTH as u16;
const COLUMN_COUNT: u16 = STRIDE / 4 + 1;

/// A kernel that marks the cells of the pixels from (`left`, `top`) to (`right`, `bottom`)
/// inclusive.
pub struct MarkCells<'a> {
    pub mask: SegmentMut<'a>,
    pub left: u16,
    pub top: u16,
    pub right: u16,
    pub bottom: u16,
}

// DS is the mask. For each dword of a band, EAX is the bits to set, SI and DI the offsets in the
// first and last bands, and DX the last column relative to that dword's first.
kernel! {
    MarkCells { mask: mask, left: left, top: top, right: right, bottom: bottom }
    where { band: BAND_MASK_BYTES }
    "mov ds, [bp + {mask}]",
    "mov cx, [bp + {left}]", "mov dx, [bp + {right}]",
    "mov ax, cx", "and al, 128", "sub dx, ax", "shr dx, 2", "shr ax, 5", "shr cx, 2",
    // A band's offset is three times its first row.
    "mov si, [bp + {top}]", "and si, -4", "lea si, [esi + 2 * esi]", "add si, ax",
    "mov di, [bp + {bottom}]", "and di, -4", "lea di, [edi + 2 * edi]", "add di, ax",
    "or eax, -1", "shl eax, cl",
    "2:",
    "mov cx, 31", "sub cx, dx", "jbe 3f",
    "shl eax, cl", "shr eax, cl",
    "3:",
    "mov bx, si",
    "4:",
    "or [bx], eax", "add bx, {band}", "cmp bx, di", "jbe 4b",
    "sub dx, 32", "jb 5f",
    "or eax, -1", "add si, 4", "add di, 4", "jmp 2b",
    "5:",
}

/// The maximum width of a shape for [`MarkShape`], whose cells then fit in a dword of the mask.
pub const MAX_SHAPE_WIDTH: u16 = 96;
/// The bytes after the mask that [`MarkShape`] reads and rewrites.
pub const MASK_PADDING_BYTES: u16 = 4;

/// A kernel that marks the cells that `slice` draws on, with its anchor at (`x`, `y`).
///
/// The slice must have a [table of band extents](field::BAND_EXTENTS). Its entry n is two bytes: the
/// first and the last column that rows n - 3 to n cover.
pub struct MarkShape<'a> {
    pub mask: SegmentMut<'a>,
    pub slice: FrameSlice<'a>,
    pub x: u16,
    pub y: u16,
}

// DS:SI is the band's extents, and ES:DI the byte of its mask that holds the slice's left edge. DL
// and DH are the position of that edge from the byte's first cell, and BP the last band's byte.
kernel! {
    MarkShape { mask: mask, slice: slice, x: x, y: y }
    where {
        band: BAND_MASK_BYTES, rows: BAND_ROWS,
        left: field::LEFT, top: field::TOP, height: field::HEIGHT, extents: field::BAND_EXTENTS,
    }
    "mov es, [bp + {mask}]", "mov ds, [bp + {slice}]",
    "mov ax, [bp + {x}]", "add ax, [{left}]", "mov dl, al", "shr ax, 5", "and dl, 31", "mov dh, dl",
    "mov di, [bp + {y}]", "add di, [{top}]",
    "mov si, di", "not si", "and si, 3", "add si, si", "add si, [{extents}]",
    "lea bp, [di - 1]", "add bp, [{height}]",
    // A band's offset is three times its first row.
    "and di, -4", "lea di, [edi + 2 * edi]", "add di, ax",
    "and bp, -4", "lea bp, [ebp + 2 * ebp]", "add bp, ax",
    "2:",
    "mov cx, [si]", "add cx, dx", "shr cx, 2",
    "or eax, -1", "lea ebx, [eax + eax]", "shl eax, cl", "mov cl, ch", "shl ebx, cl", "xor eax, ebx",
    "or es:[di], eax",
    "add si, 2 * {rows}", "add di, {band}", "cmp di, bp", "jbe 2b",
}

#[cfg(not(target_os = "none"))]
impl MarkShape<'_> {
    pub fn run(mut self) {
        let left: u16 = self.x.wrapping_add(self.slice.word::<{ field::LEFT }>());
        let top: u16 = self.y.wrapping_add(self.slice.word::<{ field::TOP }>());
        let end: u16 = top + self.slice.word::<{ field::HEIGHT }>() + BAND_ROWS - 1;
        for row in (top | (BAND_ROWS - 1)..end).step_by(BAND_ROWS.into()) {
            let offset: u16 = self.slice.word::<{ field::BAND_EXTENTS }>() + 2 * (row - top);
            let entry: [u8; 2] = self.slice.segment().word_unchecked(offset).to_le_bytes();
            let [left, right] = entry.map(|column| left + u16::from(column));
            MarkCells { mask: self.mask.skip(0), left, top: row, right, bottom: row }.run();
        }
    }
}

/// Calls `edit` with the bits of each band of `mask` that starts at one of `rows`.
#[cfg(not(target_os = "none"))]
fn edit_bands(
    mask: &mut SegmentMut,
    rows: core::ops::RangeInclusive<u16>,
    edit: impl Fn(u128) -> u128,
) {
    for band in rows.start() / BAND_ROWS..=rows.end() / BAND_ROWS {
        let bits: u128 = edit(read_band(mask.shared(), band)) & ((1 << COLUMN_COUNT) - 1);
        mask.write_unchecked(band * BAND_MASK_BYTES, &bits.to_le_bytes()[..BAND_MASK_BYTES.into()]);
    }
}

#[cfg(not(target_os = "none"))]
fn read_band(mask: Segment, band: u16) -> u128 {
    let mut bytes = [0; 16];
    mask.read_unchecked(band * BAND_MASK_BYTES, &mut bytes[..BAND_MASK_BYTES.into()]);
    u128::from_le_bytes(bytes)
}

#[cfg(not(target_os = "none"))]
impl MarkCells<'_> {
    pub fn run(mut self) {
        assert!(
            self.left <= self.right && self.right / 4 < COLUMN_COUNT && self.top <= self.bottom
        );
        let bits: u128 = (2 << (self.right / 4)) - (1 << (self.left / 4));
        edit_bands(&mut self.mask, self.top..=self.bottom, |band| band | bits);
    }
}

/// A kernel that moves every mark `column_count` cells to the left, from -31 to 31.
pub struct ShiftCells<'a> {
    pub mask: SegmentMut<'a>,
    pub column_count: i16,
}

// DS:BX is a band, EAX, EDX and ESI its bits from the left, and CL the distance.
kernel! {
    ShiftCells { mask: mask, column_count: column_count }
    where { band: BAND_MASK_BYTES, end: MASK_BYTES, last_bits: (1_u32 << (COLUMN_COUNT - 64)) - 1 }
    "mov ds, [bp + {mask}]", "mov bx, {end} - {band}",
    "mov cx, [bp + {column_count}]", "test cx, cx", "js 3f",
    "2:",
    "mov edx, [bx + 4]", "mov esi, [bx + 8]",
    "shrd [bx], edx, cl", "shrd edx, esi, cl", "shr esi, cl",
    "mov [bx + 4], edx", "mov [bx + 8], esi",
    "sub bx, {band}", "jae 2b", "jmp 5f",
    "3:",
    "neg cx",
    "4:",
    "mov eax, [bx]", "mov edx, [bx + 4]", "mov esi, [bx + 8]",
    "shld esi, edx, cl", "shld edx, eax, cl", "shl eax, cl", "and esi, {last_bits}",
    "mov [bx], eax", "mov [bx + 4], edx", "mov [bx + 8], esi",
    "sub bx, {band}", "jae 4b",
    "5:",
}

#[cfg(not(target_os = "none"))]
impl ShiftCells<'_> {
    pub fn run(mut self) {
        let count: i16 = self.column_count;
        assert!(count.abs() < 32);
        let shift = |band: u128| if count < 0 { band << -count } else { band >> count };
        edit_bands(&mut self.mask, 0..=Screen::HEIGHT as u16 - 1, shift);
    }
}

/// A kernel that copies the dirty cells from one buffer to another, from the top down. A run of
/// cells costs about as much as four dwords of ISA video memory, beside its own.
pub struct CopyDirtyCells<'a> {
    /// The destination. `to_offset` is that of its first cell, and is aligned in video memory.
    pub to: SegmentMut<'a>,
    pub to_offset: u16,
    pub from: Segment<'a>,
    pub from_offset: u16,
    /// The first dirty mask. A cell is copied if its bit is set in either mask.
    pub mask: Segment<'a>,
    pub other_mask: Segment<'a>,
    /// The number of copied cells is added here. On DOS, only a profiling build counts them.
    pub copied_count: &'a mut u16,
}

// FS:SI and GS:SI are the band's masks, and BP its first cell in DS. The stack holds the
// distance to the destination in ES. EDX is the bits that remain in a dword of the
// mask, BX a run's first bit, and AX its width.
kernel! {
    CopyDirtyCells {
        to: to, to_offset: to_offset, from: from, from_offset: from_offset,
        mask: mask, other_mask: other_mask, copied_count: copied_count,
    }
    where {
        stride: STRIDE, rows: BAND_ROWS, band: BAND_MASK_BYTES, end: MASK_BYTES,
        is_counting: cfg!(feature = "profiler") as u8,
    }
    "mov es, [bp + {to}]", "mov ds, [bp + {from}]", "mov fs, [bp + {mask}]", "mov gs, [bp + {other_mask}]",
    ".if {is_counting}", "push word ptr [bp + {copied_count}]", ".endif",
    "mov ax, [bp + {to_offset}]", "mov bp, [bp + {from_offset}]", "sub ax, bp", "push ax",
    "xor si, si",
    "2:",
    ".irp third, 0, 1, 2",
    "mov edx, fs:[si + 4 * \\third]", "or edx, gs:[si + 4 * \\third]", "jz 6f",
    "push si",
    // Filling the bits below a run and adding one clears the run and sets the next bit.
    "3:",
    "bsf ebx, edx", "lea ecx, [edx - 1]", "or ecx, edx",
    "4:",
    "inc ecx",
    ".if \\third < 2",
    "jnz 5f",
    // The run continues in the next dword, in which its first bit is negative.
    "pop si", "push si", "sub bx, 32",
    "mov edx, fs:[si + 4 * \\third + 4]", "or edx, gs:[si + 4 * \\third + 4]",
    "mov ecx, edx", "jmp 4f",
    ".endif",
    "5:",
    "bsf eax, ecx", "sub ax, bx",
    ".if {is_counting}", "mov si, [esp + 4]", "add ss:[si], ax", ".endif",
    "lea si, [ebp + 4 * ebx + 128 * \\third]", "mov di, [esp + 2]", "add di, si",
    "mov bx, {stride} / 4", "sub bx, ax", "shl bx, 2",
    "and edx, ecx",
    // `mov` and `lea` keep the flags of the `and`.
    ".rept {rows} - 1", "mov cx, ax", "rep movsd", "lea si, [bx + si]", "lea di, [bx + di]", ".endr",
    "mov cx, ax", "rep movsd",
    "jnz 3b",
    "pop si",
    "6:",
    ".endr",
    "add bp, {stride} * {rows}", "add si, {band}", "cmp si, {end}", "jb 2b",
    "add sp, 2 + 2 * {is_counting}",
}

#[cfg(not(target_os = "none"))]
impl CopyDirtyCells<'_> {
    pub fn run(mut self) {
        for band in 0..MASK_BYTES / BAND_MASK_BYTES {
            let bits: u128 = read_band(self.mask, band) | read_band(self.other_mask, band);
            for column in (0..COLUMN_COUNT).filter(|column| bits >> column & 1 != 0) {
                *self.copied_count += 1;
                for y in band * BAND_ROWS..(band + 1) * BAND_ROWS {
                    let offset: u16 = y * STRIDE + 4 * column;
                    let pixels: &[u8] = self.from.bytes(self.from_offset + offset, 4);
                    self.to.write_unchecked(self.to_offset + offset, pixels);
                }
            }
        }
    }
}
