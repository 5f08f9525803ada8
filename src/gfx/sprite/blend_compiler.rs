//! Compiles a slice to machine code that blends its pixels with the destination.
//!
//! Each source colour becomes the displacement of its row in the blend table, so the code loads no
//! source pixel. [`compiled_blend`](crate::gfx::kernel::compiled_blend) runs the code.

use super::compiler::{COMPILED_STRIDE, RETURN};
use super::frame_slice::{FrameSlice, field};
use crate::gfx::kernel::compiled::MAX_COMPILED_HEIGHT;
use crate::gfx::writer::Writer;
use crate::math::Point;

/// The opcode of `add di, imm16`.
pub const ADVANCE: [u8; 2] = [0x81, 0xC7];
/// The code that blends two pixels, without their colours: `mov ax, es:[di]`, `mov bl, al`,
/// `mov al, [bx + 256 * first]`, `mov bl, ah`, `mov ah, [bx + 256 * second]` and `stosw`.
pub const PAIR: [&[u8]; 3] =
    [&[0x26, 0x8B, 0x05, 0x88, 0xC3, 0x8A, 0x87, 0], &[0x88, 0xE3, 0x8A, 0xA7, 0], &[0xAB]];
/// The code that blends one pixel, without its colour: `mov bl, es:[di]`,
/// `mov al, [bx + 256 * colour]` and `stosb`.
pub const SINGLE: [&[u8]; 2] = [&[0x26, 0x8A, 0x1D, 0x8A, 0x87, 0], &[0xAA]];

/// The maximum size of a slice's code in bytes, which keeps it within one segment.
const MAX_CODE_BYTES: usize = 0xFFF0;

/// Appends a section of blending code for `slice`, and links the slice's copy at byte offset
/// `slice_start` to it. Skips a slice that has the code already or is too large.
pub(super) fn compile_blending(slice: FrameSlice, slice_start: usize, out: &mut Writer) {
    let size: Point = slice.size();
    if slice.word::<{ field::BLEND_CODE }>() != 0
        || size.x > COMPILED_STRIDE.into()
        || size.y > MAX_COMPILED_HEIGHT as i32
    {
        return;
    }
    let mut counter: Writer = Writer::new(None);
    write_code(slice, &mut counter);
    if counter.len() <= MAX_CODE_BYTES {
        let code_start: usize = out.start_section();
        write_code(slice, out);
        out.link(slice_start, field::BLEND_CODE, code_start);
    }
}

#[inline(never)]
fn write_code(slice: FrameSlice, out: &mut Writer) {
    let mut destination: u16 = 0;
    for run in slice.runs() {
        let run_start: u16 = run.y * COMPILED_STRIDE + run.x;
        out.bytes(&ADVANCE);
        out.word(run_start - destination);
        destination = run_start + run.len;

        let (mut source, end): (u16, u16) = (run.pixels, run.pixels + run.len);
        while source < end {
            let template: &[&[u8]] = if end - source >= 2 { &PAIR } else { &SINGLE };
            out.bytes(template[0]);
            for code in &template[1..] {
                out.bytes(&[slice.segment().byte_unchecked(source)]);
                out.bytes(code);
                source += 1;
            }
        }
    }
    out.bytes(&[RETURN]);
}
