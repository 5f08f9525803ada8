//! Compiles sprites, glyphs and tiles to machine code that stores their pixels. No other module
//! encodes these stores.
//!
//! A sprite's stores are in groups of four rows or four columns. The code can be entered at any
//! group and counts groups in CX, so it draws a clipped sprite without being patched.

use core::ops::Range;

use super::builder::SliceSource;
use crate::gfx::writer::Writer;

/// The only stride that compiled code supports: the screen's.
pub const COMPILED_STRIDE: u16 = 320;
/// The number of rows or columns in a group.
pub const GROUP_SIZE: u16 = 4;

/// The pixel count and the opcode of `mov [di + disp16], imm`, for each operand size.
pub const STORES: [(u16, &[u8]); 3] =
    [(4, &[0x66, 0xC7, 0x85]), (2, &[0xC7, 0x85]), (1, &[0xC6, 0x85])];
/// The opcode of `mov [di + disp16], eax`, `ax` and `al`: [`STORES`] for a solid colour.
pub const SOLID_STORES: [&[u8]; 3] = [&[0x66, 0x89, 0x85], &[0x89, 0x85], &[0x88, 0x85]];
/// The opcode of `retf`.
pub const RETURN: u8 = 0xCB;
/// The code that ends a group: a `loop` that jumps over a `retf`.
pub const END_OF_GROUP: [u8; 3] = [0xE2, 0x01, RETURN];
/// `dec cx`, and the opcode of a short `jz` to a nearby `retf`. With its displacement, this ends a
/// group in 5 clocks on a 386, where [`END_OF_GROUP`] takes 12.
pub const END_OF_GROUP_JUMP: [u8; 2] = [0x49, 0x74];

/// Compiles `source` in groups of rows, and returns the offset of the table of entry points.
pub(super) fn compile_rows(source: &SliceSource, out: &mut Writer) -> u16 {
    let (width, height) = source.size();
    write_groups(height, out, |rows, out| write_area_stores(source, 0..width, rows, out))
}

/// Compiles `source` in groups of columns, and returns the offset of the table of entry points. No
/// store extends into the next group.
pub(super) fn compile_columns(source: &SliceSource, out: &mut Writer) -> u16 {
    let (width, height) = source.size();
    write_groups(width, out, |columns, out| write_area_stores(source, columns, 0..height, out))
}

fn write_groups(
    line_count: u16,
    out: &mut Writer,
    mut write_group: impl FnMut(Range<u16>, &mut Writer),
) -> u16 {
    let count = line_count.div_ceil(GROUP_SIZE);
    let table = out.reserve(2 * usize::from(count));
    for index in 0..count {
        out.set_word(table.wrapping_add(2 * index), out.offset());
        write_group(index * GROUP_SIZE..line_count.min((index + 1) * GROUP_SIZE), out);
        out.bytes(if index + 1 < count { &END_OF_GROUP } else { &[RETURN] });
    }
    table
}

fn write_area_stores(
    source: &SliceSource,
    columns: Range<u16>,
    rows: Range<u16>,
    out: &mut Writer,
) {
    for y in rows {
        source.for_each_run(y, columns.clone(), &mut |run| {
            let write_pixels = |columns, out: &mut Writer| source.write_pixels(y, columns, out);
            write_run_stores(y * COMPILED_STRIDE, run, false, write_pixels, out);
        });
    }
}

/// Writes the instructions that store the run `pixels` at DI + `offset`. With `is_solid`, they
/// store the colour in EAX instead of the pixels' values.
#[inline(always)]
pub fn write_pixel_stores(offset: u16, pixels: &[u8], is_solid: bool, out: &mut Writer) {
    write_run_stores(
        offset,
        0..pixels.len() as u16,
        is_solid,
        #[inline(always)]
        |columns, out| out.bytes(&pixels[columns.start.into()..columns.end.into()]),
        out,
    );
}

/// Writes the instructions that store the columns `run` of the row at DI + `row_offset`. Unless
/// `is_solid`, `write_pixels` appends each instruction's immediate operand, given its columns.
#[inline(always)]
fn write_run_stores(
    row_offset: u16,
    run: Range<u16>,
    is_solid: bool,
    write_pixels: impl Fn(Range<u16>, &mut Writer),
    out: &mut Writer,
) {
    split_run_into_stores(
        run,
        #[inline(always)]
        |x, kind| {
            let (len, opcode) = STORES[kind];
            out.bytes(if is_solid { SOLID_STORES[kind] } else { opcode });
            out.word(row_offset + x);
            if !is_solid {
                write_pixels(x..x + len, out);
            }
        },
    );
}

/// Splits `run` into the fewest stores, and calls `store` with each store's column and index in
/// [`STORES`].
#[inline(always)]
fn split_run_into_stores(run: Range<u16>, mut store: impl FnMut(u16, usize)) {
    let mut x = run.start;
    while x < run.end {
        // Three trailing pixels of a long run use one overlapping dword store instead of two
        // stores.
        let max_len = if run.len() >= 4 && run.end - x == 3 { 4 } else { run.end - x };
        let kind = usize::from(max_len < 4) + usize::from(max_len < 2);
        let len = STORES[kind].0;
        x = x.min(run.end - len);
        store(x, kind);
        x += len;
    }
}
