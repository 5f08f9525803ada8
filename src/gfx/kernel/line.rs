//! Plots straight lines with Bresenham's algorithm.

use crate::base::kernel;
use crate::sys::segment::{Segment, SegmentMut};

/// The Bresenham parameters of the visible part of a line.
///
/// Each step adds `along` to the offset and `rise` to `error`. When `error` reaches `run`, the step
/// subtracts `run` from it and also adds `across` to the offset. Either `along` or `across` is 1.
#[repr(C)]
pub struct Steps<'a> {
    /// The offset of the first pixel. `offset` and `pixels` form a far pointer.
    pub offset: u16,
    pub pixels: SegmentMut<'a>,
    /// The number of pixels, at least 1.
    pub count: u16,
    pub along: u16,
    pub across: u16,
    pub rise: u32,
    pub run: u32,
    pub error: u32,
}

#[cfg(not(target_os = "none"))]
impl Steps<'_> {
    fn step_line(mut self, mut visit: impl FnMut(u16, &mut u8)) {
        let mut error = u64::from(self.error);
        for _ in 0..self.count {
            visit(self.offset, &mut self.pixels.bytes_mut(self.offset, 1)[0]);
            self.offset = self.offset.wrapping_add(self.along);
            error += u64::from(self.rise);
            if error >= self.run.into() {
                error -= u64::from(self.run);
                self.offset = self.offset.wrapping_add(self.across);
            }
        }
    }
}

/// Implements [`Steps`] exactly, running `$plot` for each pixel at DS:DI. AX and BX are preserved.
#[cfg(target_os = "none")]
macro_rules! step_line {
    ($plot:literal) => {
        concat!(
            "mov cx, [bp + {count}]
            mov esi, [bp + {rise}]
            mov edx, [bp + {error}]
            sub edx, [bp + {run}]
            2:",
            $plot,
            "
            add edx, esi
            jnc 3f
            sub edx, [bp + {run}]
            add di, [bp + {across}]
            3: add di, [bp + {along}]
            dec cx
            jnz 2b"
        )
    };
}

/// Runs `$first`, then `$step` CX times in a loop unrolled 16 times, and jumps to label 9. `$step`
/// is `$size` bytes of code, and the carry flag is preserved between steps. BX is clobbered.
#[cfg(target_os = "none")]
macro_rules! unrolled {
    ($first:literal, $size:literal, $step:literal) => {
        concat!(
            "mov bx, cx
            neg bx
            and bx, 15
            add cx, bx
            shr cx, 4
            imul bx, bx, ",
            $size,
            "\n lea bx, [bx + 2f]\n",
            $first,
            "
            jmp bx
            2: .rept 16\n",
            $step,
            "
            .endr
            dec cx
            jnz 2b
            jmp 9f"
        )
    };
}

/// The pixel count up to which the fast path's two divisions are not worthwhile. This also excludes
/// a single pixel, whose `run` may be zero.
#[cfg(target_os = "none")]
const MAX_SHORT_LINE_PIXELS: u16 = 6;

/// A kernel that draws a line in an opaque `colour`.
pub struct SolidLine<'a> {
    pub steps: Steps<'a>,
    pub colour: u8,
}

// The error and the rise become binary fractions of the run, in EDX and ESI, so that the carry flag
// signals a step across. They are just under (error + 1) / run and rise / run, so with n bits they
// select the same pixels as `Steps` while count × run is under 2ⁿ. If 16 bits suffice, a steep line
// keeps the fraction in the top half of EDI, one step ahead, and each step is a single addition.
kernel! {
    SolidLine {
        start: steps.offset, count: steps.count, along: steps.along, across: steps.across,
        rise: steps.rise, run: steps.run, error: steps.error, colour: colour,
    }
    where { max_short_pixels: MAX_SHORT_LINE_PIXELS }
    "lds di, [bp + {start}]",
    "movzx ecx, word ptr [bp + {count}]",
    "cmp cx, {max_short_pixels}", "jbe 8f",
    "mov ebx, [bp + {run}]",
    "mov eax, ebx", "mul ecx", "jc 8f",
    "push eax",
    "xor eax, eax", "mov edx, [bp + {rise}]", "sub edx, 1", "jc 2f", "dec eax", "div ebx",
    "2:", "mov esi, eax",
    "or eax, -1", "mov edx, [bp + {error}]", "div ebx", "mov edx, eax",
    "pop ebx",
    "mov al, [bp + {colour}]",
    "cmp word ptr [bp + {along}], 1", "je 5f",
    "shr ebx, 16", "jnz 4f",
    "mov dx, di", "xor si, si",
    unrolled!(
        "add edx, esi\n mov edi, edx\n mov si, [bp + {along}]",
        5, "mov [di], al\n adc edi, esi"
    ),
    "4:",
    unrolled!("", 8, "mov [di], al\n add edx, esi\n adc di, [bp + {along}]"),
    "5:",
    "mov es, [bp + {start} + 2]",
    unrolled!("", 9, "stosb\n add edx, esi\n jnc 3f\n add di, [bp + {across}]\n 3:"),
    "8:",
    "mov al, [bp + {colour}]",
    step_line!("mov [di], al"),
    "9:",
}

#[cfg(not(target_os = "none"))]
impl SolidLine<'_> {
    pub fn run(self) {
        self.steps.step_line(|_, pixel| *pixel = self.colour);
    }
}

/// A kernel that replaces each pixel of a line through `blend_row`, which it addresses as ES:BX.
pub struct BlendedLine<'a> {
    pub steps: Steps<'a>,
    /// The blended result for each of the 256 destination colours.
    pub blend_row: Segment<'a>,
}

kernel! {
    BlendedLine {
        start: steps.offset, count: steps.count, along: steps.along, across: steps.across,
        rise: steps.rise, run: steps.run, error: steps.error, blend_row: blend_row,
    }
    "lds di, [bp + {start}]", "mov es, [bp + {blend_row}]", "xor bx, bx",
    step_line!("mov bl, [di]\n mov al, es:[bx]\n mov [di], al"),
}

#[cfg(not(target_os = "none"))]
impl BlendedLine<'_> {
    pub fn run(self) {
        self.steps.step_line(|_, pixel| *pixel = self.blend_row.byte_unchecked((*pixel).into()));
    }
}

/// A bit set of blended pixels, with a bit for each offset below [`Visited::OFFSET_COUNT`].
#[repr(transparent)]
pub struct Visited([u16; Self::OFFSET_COUNT as usize / 16]);

impl Visited {
    pub const OFFSET_COUNT: u16 = 0x4000;
    pub const NONE: Self = Self([0; _]);
}

/// A [`BlendedLine`] kernel for lines that may overlap, which skips and updates the `visited`
/// pixels.
pub struct BlendedOnce<'a> {
    pub steps: Steps<'a>,
    pub blend_row: Segment<'a>,
    pub visited: &'a mut Visited,
}

kernel! {
    BlendedOnce {
        start: steps.offset, count: steps.count, along: steps.along, across: steps.across,
        rise: steps.rise, run: steps.run, error: steps.error, blend_row: blend_row, visited: visited,
    }
    "lds di, [bp + {start}]", "mov es, [bp + {blend_row}]",
    step_line!(
        "mov bx, [bp + {visited}]
        bts word ptr ss:[bx], di
        jc 4f
        movzx bx, byte ptr [di]
        mov al, es:[bx]
        mov [di], al
        4:"
    ),
}

#[cfg(not(target_os = "none"))]
impl BlendedOnce<'_> {
    pub fn run(self) {
        self.steps.step_line(|offset, pixel| {
            let (word, bit) = (&mut self.visited.0[usize::from(offset / 16)], 1 << (offset % 16));
            if *word & bit == 0 {
                *word |= bit;
                *pixel = self.blend_row.byte_unchecked((*pixel).into());
            }
        });
    }
}
