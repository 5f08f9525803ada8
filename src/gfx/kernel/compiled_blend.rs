//! Runs the machine code that blends a sprite. The host implementation interprets the same bytes.
//!
//! Registers: DS is the blend table, ES:DI the destination and BH 0. The code changes AX, BL and
//! DI. No address needs alignment. The code is faster than blending from runs at every size.

use super::span_routine::SpanRoutine;
use crate::base::kernel;
use crate::sys::segment::{Segment, SegmentMut};

/// A kernel that runs `code` for a fully visible slice whose top-left corner is at offset `origin`
/// in `pixels`. `span_routine` must be a blend with no recolouring.
pub struct CompiledBlend<'a> {
    pub code: Segment<'a>,
    pub pixels: SegmentMut<'a>,
    pub origin: u16,
    pub span_routine: SpanRoutine<'a>,
}

kernel! {
    CompiledBlend { code: code, pixels: pixels, origin: origin, table: span_routine.table }
    "mov ds, [bp + {table}]", "mov es, [bp + {pixels}]", "mov di, [bp + {origin}]",
    "xor bx, bx", "push word ptr [bp + {code}]", "push bx", "mov bp, sp",
    ".byte 0xFF, 0x5E, 0", // `call far [bp]`
    "pop eax",
}

#[cfg(not(target_os = "none"))]
impl CompiledBlend<'_> {
    pub fn run(mut self) {
        use crate::gfx::sprite::blend_compiler::{ADVANCE, PAIR, SINGLE};
        use crate::gfx::sprite::compiler::RETURN;

        let (mut code_offset, mut destination): (u16, u16) = (0, self.origin);
        while self.code.byte_unchecked(code_offset) != RETURN {
            let opcode: &[u8] = self.code.bytes(code_offset, 2);
            if opcode == ADVANCE {
                destination += self.code.word_unchecked(code_offset + 2);
                code_offset += 4;
                continue;
            }
            let template: &[&[u8]] = if PAIR[0].starts_with(opcode) { &PAIR } else { &SINGLE };
            for (index, &expected) in template.iter().enumerate() {
                if index > 0 {
                    let colour: &[u8] = self.code.bytes(code_offset, 1);
                    self.span_routine.paint(colour, self.pixels.bytes_mut(destination, 1));
                    (code_offset, destination) = (code_offset + 1, destination + 1);
                }
                assert_eq!(self.code.bytes(code_offset, expected.len()), expected);
                code_offset += expected.len() as u16;
            }
        }
    }
}
