//! Recolours one row of pixels in place, which is faster than a span routine for long rows.

use crate::base::kernel;
use crate::gfx::kernel::ClippedRegion;
use crate::sys::segment::Segment;

/// A row of pixels, of any width and alignment, and the colour map to apply.
pub struct RecolourRow<'a> {
    /// The pixels to recolour, which are one row high.
    pub to: ClippedRegion<'a>,
    /// The 256 bytes of the colour map.
    pub map: Segment<'a>,
}

// Blocks of 16 pixels precede the remainder.
//
// Registers: ES:DI is the pixel, DS the colour map, BX a colour and CX the remaining count.
// Alignment: none is required.
// Break-even: on a 386, a pixel takes 12 clocks in a block and 25 in the remainder.
kernel! {
    RecolourRow { to: to, width: to.width, map: map }
    "les di, [bp + {to}]", "mov ds, [bp + {map}]", "xor bx, bx",
    "mov cx, [bp + {width}]", "sub cx, 16", "jb 3f",
    "2:",
    ".rept 8",
    "mov bl, es:[di]", "mov al, [bx]", "mov bl, es:[di + 1]", "mov ah, [bx]", "stosw",
    ".endr",
    "sub cx, 16", "jae 2b",
    "3:",
    "add cx, 16", "jz 5f",
    "4:", "mov bl, es:[di]", "mov al, [bx]", "stosb", "loop 4b",
    "5:",
}

#[cfg(not(target_os = "none"))]
impl RecolourRow<'_> {
    pub fn run(mut self) {
        self.to
            .row(0)
            .iter_mut()
            .for_each(|pixel| *pixel = self.map.byte_unchecked((*pixel).into()));
    }
}
