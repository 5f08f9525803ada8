//! Finds the range of entries in which two palettes differ.

use core::ops::Range;

use crate::base::kernel;
use crate::gfx::Palette;

/// Returns the range of entries that spans every dword in which `first_palette` and
/// `second_palette` differ, or `None` if they are equal.
#[inline(always)]
pub fn find_changed_range(first_palette: &Palette, second_palette: &Palette) -> Option<Range<u16>> {
    let mut dwords = DwordRange { start: 0, end: 0 };
    PaletteDiff { first_palette, second_palette, dwords: &mut dwords }.run();
    (dwords.end != 0).then(|| dwords.start * 4 / 3..(dwords.end * 4).div_ceil(3))
}

struct DwordRange {
    start: u16,
    end: u16,
}

struct PaletteDiff<'a> {
    first_palette: &'a Palette,
    second_palette: &'a Palette,
    /// The output: the range of differing dwords. It is unchanged if the palettes are equal.
    dwords: &'a mut DwordRange,
}

// SI and DI scan the two palettes, forwards and then backwards. On a mismatch, CX is the number of
// dwords beyond the one that differs.
kernel! {
    PaletteDiff { first_palette: first_palette, second_palette: second_palette, dwords: dwords }
    where {
        count: size_of::<Palette>() / 4,
        start: core::mem::offset_of!(DwordRange, start), end: core::mem::offset_of!(DwordRange, end),
    }
    "mov si, [bp + {first_palette}]", "mov di, [bp + {second_palette}]", "mov cx, {count}", "repe cmpsd", "je 2f",
    "mov bx, [bp + {dwords}]", "mov ax, {count} - 1", "sub ax, cx", "mov [bx + {start}], ax",
    "shl cx, 2", "sub cx, 4", "add si, cx", "add di, cx",
    "mov cx, {count}", "std", "repe cmpsd", "cld",
    "inc cx", "mov [bx + {end}], cx",
    "2:",
}

#[cfg(not(target_os = "none"))]
impl PaletteDiff<'_> {
    fn run(self) {
        let level = |palette: &Palette, offset: usize| palette.0[offset / 3].levels()[offset % 3];
        let differs =
            |offset| level(self.first_palette, offset) != level(self.second_palette, offset);
        let bytes = || 0..size_of::<Palette>();
        if let Some((first, last)) = bytes().position(differs).zip(bytes().rposition(differs)) {
            *self.dwords = DwordRange { start: first as u16 / 4, end: last as u16 / 4 + 1 };
        }
    }
}
