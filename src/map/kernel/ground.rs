//! Draws a row of a grid's ground tiles.
//!
//! All tiles have one shape, so one generated routine copies any tile, and a tile stores only its
//! pixels. The span table copies horizontally clipped tiles, and all tiles at other strides.

use core::ops::Range;

use crate::base::kernel;
use crate::gfx::kernel::ClippedRegion;
use crate::gfx::sprite::COMPILED_STRIDE;
use crate::gfx::sprite::compiler::{END_OF_GROUP, RETURN};
use crate::gfx::writer::Writer;
use crate::math::Point;
use crate::sys::segment::Segment;

/// The offsets of the header's words, after five words that hold the shape.
pub mod header {
    pub const COUNT: u16 = 10;
    pub const FIRST_TILE: u16 = 12;
    /// The offset of the table that maps each tile to the paragraph of its current image.
    pub const IMAGE_TABLE: u16 = 14;
    /// The offset of the code for an unclipped tile.
    pub const UNCLIPPED_CODE: u16 = 16;
    pub const SPANS: u16 = 18;
}

/// One row of the shape. In memory a fourth word follows: the row's entry point in the row-counting
/// code.
pub struct Span {
    pub left: u16,
    pub right: u16,
    /// The offset in a tile that corresponds to column 0 of this row.
    pub source: u16,
}

impl Span {
    const SIZE: u16 = 8;
    const ENTRY: u16 = 6;

    pub fn read(ground: Segment, y: u16) -> Self {
        let word = |index: u16| ground.word_unchecked(header::SPANS + y * Self::SIZE + 2 * index);
        Self { left: word(0), right: word(1), source: word(2) }
    }
}

/// Writes the rest of the header, the spans, space for the tile table, and the code.
pub fn write_tables(spans: &[Range<u16>], tiles: usize, out: &mut Writer) {
    out.reserve(usize::from(header::SPANS - header::FIRST_TILE));
    let mut pixel_count = 0_u16;
    for span in spans {
        let fields = [span.start, span.end, pixel_count.wrapping_sub(span.start), 0];
        fields.into_iter().for_each(|field| out.word(field));
        pixel_count = pixel_count.wrapping_add(span.end - span.start);
    }
    let image_table = out.reserve(2 * tiles);
    out.set_word(header::IMAGE_TABLE, image_table);
    out.set_word(header::UNCLIPPED_CODE, out.offset());
    write_code(spans, false, out);
    write_code(spans, true, out);
}

/// Emits code that copies rows from DS:SI to ES:DI, both at a row's first pixel. If `counted`, the
/// code stops after CX rows. Otherwise CX must be less than 256.
fn write_code(spans: &[Range<u16>], counted: bool, out: &mut Writer) {
    const MOVSD: [u8; 2] = [0x66, 0xA5];
    const MOVSW: u8 = 0xA5;
    const MOVSB: u8 = 0xA4;
    const ADD_DI: [u8; 2] = [0x81, 0xC7];
    /// The approximate break-even dword count of `rep` on a 386, which is higher if CX must be
    /// saved.
    const MIN_REP_DWORDS: u16 = 4;
    const MIN_REP_DWORDS_IF_COUNTED: u16 = 7;
    for (y, span) in spans.iter().enumerate() {
        if counted {
            out.set_word(header::SPANS + y as u16 * Span::SIZE + Span::ENTRY, out.offset());
        }
        let len = span.end - span.start;
        if !counted && len / 4 >= MIN_REP_DWORDS {
            // `mov cl, dwords`, `rep movsd`.
            out.bytes(&[0xB1, (len / 4) as u8, 0xF3, MOVSD[0], MOVSD[1]]);
        } else if len / 4 >= MIN_REP_DWORDS_IF_COUNTED {
            // `push cx`, `mov cx, dwords`, `rep movsd`, `pop cx`.
            out.bytes(&[0x51, 0xB9, (len / 4) as u8, 0, 0xF3, MOVSD[0], MOVSD[1], 0x59]);
        } else {
            (0..len / 4).for_each(|_| out.bytes(&MOVSD));
        }
        out.bytes(&[MOVSW][..usize::from(len & 2 != 0)]);
        out.bytes(&[MOVSB][..usize::from(len & 1)]);
        if let Some(next) = spans.get(y + 1) {
            out.bytes(&END_OF_GROUP[..if counted { END_OF_GROUP.len() } else { 0 }]);
            out.bytes(&ADD_DI);
            out.word(COMPILED_STRIDE + next.start - span.end);
        }
    }
    out.bytes(&[RETURN]);
}

/// Returns the number of columns and rows of `to` at which an unclipped image of `size` can start.
#[inline(always)]
pub fn get_unclipped_limits(to: &ClippedRegion, size: Point) -> [u16; 2] {
    let width = if to.stride == COMPILED_STRIDE { to.width } else { 0 };
    [width.saturating_sub(size.x as u16 - 1), to.height.saturating_sub(size.y as u16 - 1)]
}

/// A range of cells in one map row, from an even column. The cells may lie outside `to`.
#[repr(C)]
pub struct GroundRow<'a> {
    pub to: ClippedRegion<'a>,
    /// The kernel's temporaries. The last word and `ground` form a far pointer to code.
    pub scratch: [u16; 3],
    pub ground: Segment<'a>,
    pub cells: Segment<'a>,
    /// The offset of the first cell. `end` is the offset after the last cell.
    pub next: u16,
    pub end: u16,
    /// The right shift that converts a cell to its tile number plus one, or to 0 if the cell is
    /// empty.
    pub shift: u16,
    /// The position of the first tile's image in `to`. `size` is the size of an image.
    pub position: [i16; 2],
    pub size: [i16; 2],
    /// The result of [`get_unclipped_limits`].
    pub unclipped_limits: [u16; 2],
    /// The pixel offsets to the next column, from an even column and from an odd column.
    pub column_steps: [[i16; 2]; 2],
}

#[cfg(target_os = "none")]
macro_rules! clip_left {
    () => {
        "cmp di, ax\n jge 4f\n mov di, ax\n 4:"
    };
}

#[cfg(target_os = "none")]
macro_rules! clip_right {
    ($end:literal) => {
        concat!("cmp cx, ", $end, "\n jle 4f\n mov cx, ", $end, "\n 4:")
    };
}

/// Copies the spans from BX to the second scratch word, after each `$clip` has narrowed DI..CX.
#[cfg(target_os = "none")]
macro_rules! copy_spans {
    ($($clip:expr),+) => {
        concat!(
            "6: mov di, fs:[bx]
            mov cx, fs:[bx + 2]\n",
            $($clip, "\n",)+
            "sub cx, di
            jle 5f
            mov si, fs:[bx + 4]
            add si, di
            add di, dx
            shr cx, 1
            jnc 4f
            movsb
            4: shr cx, 1
            jnc 4f
            movsw
            4: rep movsd
            5: add dx, [bp + {stride}]
            add bx, {span}
            cmp bx, [bp + {scratch} + 2]
            jb 6b"
        )
    };
}

// FS is the ground, GS the cells and DS the tile. AX and DX are the x and y of the tile's image.
kernel! {
    GroundRow {
        offset: to.offset, segment: to.pixels, stride: to.stride, width: to.width, height: to.height,
        scratch: scratch, ground: ground, cells: cells, next: next, end: end, shift: shift,
        position: position,
        size: size, unclipped_limits: unclipped_limits, column_steps: column_steps,
    }
    where {
        image_table: header::IMAGE_TABLE, unclipped_code: header::UNCLIPPED_CODE,
        spans: header::SPANS, span: Span::SIZE,
        entry: Span::ENTRY, compiled: COMPILED_STRIDE,
    }
    "mov es, [bp + {segment}]", "mov fs, [bp + {ground}]", "mov gs, [bp + {cells}]",
    "mov ax, [bp + {position}]", "mov dx, [bp + {position} + 2]", "mov bx, [bp + {next}]",

    "2:",
    "mov si, gs:[bx]", "mov cl, [bp + {shift}]", "shr si, cl", "jz 8f",
    "add si, si", "add si, fs:[{image_table}]", "mov cx, fs", "add cx, fs:[si - 2]", "mov ds, cx",
    // The common case: the tile is unclipped.
    "cmp ax, [bp + {unclipped_limits}]", "jae 3f", "cmp dx, [bp + {unclipped_limits} + 2]", "jae 3f",
    "imul di, dx, {compiled}", "add di, ax", "add di, [bp + {offset}]", "add di, fs:[{spans}]",
    "xor si, si", "mov cx, fs:[{unclipped_code}]", "mov [bp + {scratch} + 4], cx", "xor cx, cx",
    ".byte 0xFF, 0x5E, {scratch} + 4", // `call far [bp + scratch + 4]`

    "8:",
    "mov si, bx", "and si, 2", "add si, si",
    "add ax, [bp + si + {column_steps}]", "add dx, [bp + si + {column_steps} + 2]",
    "add bx, 2", "cmp bx, [bp + {end}]", "jb 2b",
    "jmp 9f",

    // SI is the first visible row, and CX the number of visible rows.
    "3:",
    "mov di, [bp + {width}]", "sub di, ax", "jle 8b",
    "mov cx, ax", "add cx, [bp + {size}]", "jle 8b",
    "mov cx, [bp + {height}]", "sub cx, dx", "cmp cx, [bp + {size} + 2]", "jle 4f",
    "mov cx, [bp + {size} + 2]",
    "4:",
    "xor si, si", "test dx, dx", "jns 4f",
    "sub si, dx",
    "4:",
    "sub cx, si", "jle 8b",
    "push ax", "push bx", "push dx",
    "imul bx, si, {span}", "add bx, {spans}",
    "add dx, si", "imul dx, [bp + {stride}]", "add dx, ax", "add dx, [bp + {offset}]",
    "neg ax", "jg 5f",
    "cmp di, [bp + {size}]", "jl 5f",
    "cmp word ptr [bp + {stride}], {compiled}", "jne 5f",
    "mov di, fs:[bx]", "mov si, fs:[bx + 4]", "add si, di", "add di, dx",
    "mov ax, fs:[bx + {entry}]", "mov [bp + {scratch} + 4], ax",
    ".byte 0xFF, 0x5E, {scratch} + 4",
    "jmp 7f",

    // Each span is clipped to the image columns from AX to the first scratch word.
    "5:",
    "mov [bp + {scratch}], di", "imul cx, cx, {span}", "add cx, bx", "mov [bp + {scratch} + 2], cx",
    "cmp di, [bp + {size}]", "jge 20f", "test ax, ax", "jg 30f",
    "mov ax, di", copy_spans!(clip_right!("ax")), "jmp 7f",
    "30:", copy_spans!(clip_left!(), clip_right!("[bp + {scratch}]")), "jmp 7f",
    "20:", copy_spans!(clip_left!()),
    "7:",
    "pop dx", "pop bx", "pop ax", "jmp 8b",
    "9:",
}

#[cfg(not(target_os = "none"))]
impl GroundRow<'_> {
    pub fn run(mut self) {
        let [mut left, mut top] = self.position;
        for cell in (self.next..self.end).step_by(2) {
            if let Some(tile) = (self.cells.word_unchecked(cell) >> self.shift).checked_sub(1) {
                let paragraph = self
                    .ground
                    .word_unchecked(self.ground.word_unchecked(header::IMAGE_TABLE) + 2 * tile);
                self.copy_tile(self.ground.skip(paragraph), left, top);
            }
            let [x, y] = self.column_steps[usize::from(cell / 2 % 2)];
            (left, top) = (left + x, top + y);
        }
    }

    fn copy_tile(&mut self, tile: Segment, left: i16, top: i16) {
        for y in (-top).max(0)..self.size[1].min(self.to.height as i16 - top) {
            let span = Span::read(self.ground, y as u16);
            let start = (span.left as i16).max(-left);
            let end = (span.right as i16).min(self.to.width as i16 - left);
            if start < end {
                let pixels =
                    tile.bytes(span.source.wrapping_add(start as u16), (end - start) as usize);
                self.to.row((top + y) as u16)[(left + start) as usize..(left + end) as usize]
                    .copy_from_slice(pixels);
            }
        }
    }
}
