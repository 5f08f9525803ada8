//! The samplers for images that step u and v separately, fastest first.

use super::SampleRegion;
#[cfg(not(target_os = "none"))]
use crate::map::kernel::recolour::RecolourRow;
use crate::sys::segment::Segment;

/// A sampler for an image with a stride of 256 bytes. Both axes wrap implicitly at 256.
///
/// If v changes along a row, u may exceed the exact value by 1/65536 of a texel per pixel.
pub struct Square256Sampler<'a> {
    pub region: SampleRegion<'a>,
    pub from: Segment<'a>,
}

// Two additions step both coordinates, because each carries into the other. ECX is u's fraction
// above v in 8.8. EBX is v's last 8 bits, one step ahead, above the address. EDX and ESI step them.
sampler! {
    Square256Sampler {} where { unroll: 4 }
    prepare: [
        "mov dx, [bp + {u_across}]", "shl edx, 16", "mov dx, [bp + {v_across} + 1]",
        "mov si, [bp + {v_across}]", "shl esi, 24", "movzx si, byte ptr [bp + {u_across} + 2]",
    ],
    seed: [
        "mov cx, [bp + {u}]", "shl ecx, 16", "mov cx, [bp + {v} + 1]",
        "mov al, [bp + {v}]", "add al, [bp + {v_across}]", "lahf",
        "mov bl, al", "shl ebx, 24", "mov bl, [bp + {u} + 2]", "sahf",
    ],
    fetch: ["mov bh, ch", r"mov \pixel, [bx]", "adc ecx, edx", "adc ebx, esi"],
}

#[cfg(not(target_os = "none"))]
impl Square256Sampler<'_> {
    pub fn run(self) {
        let (u_across, v_across) = (self.region.u.across as u32, self.region.v.across as u32);
        let first_half = |u: u32, v: u32| u << 16 | (v >> 8 & 0xFFFF);
        let second_half = |u: u32, v: u32| v << 24 | (u >> 16 & 0xFF);
        self.region.for_each_row(|row, u, v| {
            let (ahead, mut carry) = (v as u8).overflowing_add(v_across as u8);
            let (mut first, mut second) = (first_half(u, v), second_half(u, ahead.into()));
            for pixel in row {
                second = second & !0xFF00 | first & 0xFF00;
                *pixel = self.from.byte_unchecked(second as u16);
                (first, carry) = first.carrying_add(first_half(u_across, v_across), carry);
                (second, carry) = second.carrying_add(second_half(u_across, v_across), carry);
            }
        });
    }
}

/// A sampler for an image 256 wide, whose height is a power of two up to 128. Both axes wrap
/// implicitly.
pub struct Width256Sampler<'a> {
    pub region: SampleRegion<'a>,
    pub from: Segment<'a>,
    /// The offset of the last row.
    pub last_row: u16,
}

/// A [`Width256Sampler`] that recolours each texel by the 256 bytes at `map`.
pub struct RecolouringWidth256Sampler<'a> {
    pub region: SampleRegion<'a>,
    pub from: Segment<'a>,
    pub last_row: u16,
    pub map: Segment<'a>,
}

/// Defines the kernel of a sampler for a width of 256. `$v_step` is the operand that holds v's
/// fractional step in its top half, and `$load` loads `\pixel` from the texel at `[bx + si]`.
///
/// EBX is v's fraction above the column, and ESI is u's fraction above the row's offset. ECX steps
/// ESI: its low byte is all ones, which passes v's carry up to the row. A row's top bit is spare, so
/// nothing carries from there into u.
macro_rules! width_256_sampler {
    ($job:ident { $($field:ident),* }, $prepare:expr, $v_step:literal, $load:expr) => {
        sampler! {
            $job { last_row: last_row $(, $field: $field)* } where { unroll: 4 }
            prepare: [
                "mov cx, [bp + {u_across}]", "shl ecx, 16",
                "mov ch, [bp + {v_across} + 2]", "and cx, [bp + {last_row}]", "mov cl, 0xFF",
                "shl dword ptr [bp + {v_across}], 16", $prepare,
            ],
            seed: [
                "mov si, [bp + {u}]", "shl esi, 16", "mov si, [bp + {v} + 1]",
                "mov ebx, [bp + {v}]", "shl ebx, 16", "mov bl, [bp + {u} + 2]",
            ],
            fetch: [
                "and si, [bp + {last_row}]", $load,
                concat!("add ebx, ", $v_step), "adc esi, ecx", "adc bl, [bp + {u_across} + 2]",
            ],
        }
    };
}

width_256_sampler!(
    Width256Sampler {},
    "mov edx, [bp + {v_across}]",
    "edx",
    r"mov \pixel, [bx + si]"
);

// GS is the colour map. EDX is a colour, as a 32-bit index because no 16-bit base register is free.
width_256_sampler!(
    RecolouringWidth256Sampler { map },
    "mov gs, [bp + {map}]\n xor edx, edx",
    "[bp + {v_across}]",
    "mov dl, [bx + si]\n mov \\pixel, gs:[edx]"
);

#[cfg(not(target_os = "none"))]
impl Width256Sampler<'_> {
    pub fn run(self) {
        let Self { region, from, last_row } = self;
        region.fill_pixels(|column, row| from.byte_unchecked(row << 8 & last_row | column & 0xFF));
    }
}

#[cfg(not(target_os = "none"))]
impl RecolouringWidth256Sampler<'_> {
    pub fn run(self) {
        let Self { region: SampleRegion { mut to, u, v }, from, last_row, map } = self;
        let region = SampleRegion::new(to.rows(0, to.height), u, v);
        Width256Sampler { region, from, last_row }.run();
        (0..to.height).for_each(|y| RecolourRow { to: to.rows(y, 1), map }.run());
    }
}

/// A sampler for an image within one segment, with power-of-two sides and contiguous rows. Both
/// axes wrap implicitly.
pub struct PowerOfTwoSampler<'a> {
    pub region: SampleRegion<'a>,
    pub from: Segment<'a>,
    /// The base-2 logarithm of the width.
    pub shift: u8,
    /// The offset of the last texel.
    pub last: u16,
}

// EDX is v. EBX is u with its integer bits at the top, from where they are shifted in below v's.
sampler! {
    PowerOfTwoSampler { shift: shift, last: last } where { unroll: 4 }
    prepare: [
        "mov cl, 16", "sub cl, [bp + {shift}]",
        "shl dword ptr [bp + {u}], cl", "shl dword ptr [bp + {u_across}], cl",
        "shl dword ptr [bp + {u_down}], cl", "mov cl, [bp + {shift}]",
    ],
    seed: ["mov ebx, [bp + {u}]", "mov edx, [bp + {v}]"],
    fetch: [
        "shld esi, edx, 16", "shld esi, ebx, cl", "and si, [bp + {last}]", r"mov \pixel, [si]",
        "add ebx, [bp + {u_across}]", "add edx, [bp + {v_across}]",
    ],
}

#[cfg(not(target_os = "none"))]
impl PowerOfTwoSampler<'_> {
    pub fn run(self) {
        let Self { region, from, shift, last } = self;
        region.fill_pixels(|column, row| {
            from.byte_unchecked((row << shift | column & ((1 << shift) - 1)) & last)
        });
    }
}

/// A sampler for an image of any size within one segment, which wraps on both axes. The coordinates
/// must start inside the image, the steps must be less than its size, and the row steps must not be
/// negative.
pub struct RepeatingSampler<'a> {
    pub region: SampleRegion<'a>,
    pub from: Segment<'a>,
    pub pitch: u16,
    /// The width and the height, in 16.16.
    pub size: [i32; 2],
}

// BX.CX is u and EDX is v. Each step is converted to a subtraction, so that a borrow signals a
// wrap.
sampler! {
    RepeatingSampler { pitch: pitch, size: size } where { unroll: 3 }
    prepare: [
        "neg dword ptr [bp + {u_across}]", "jns 8f",
        "mov eax, [bp + {size}]", "add [bp + {u_across}], eax", "8:",
        "neg dword ptr [bp + {v_across}]", "jns 8f",
        "mov eax, [bp + {size} + 4]", "add [bp + {v_across}], eax", "8:",
    ],
    seed: [
        "mov eax, [bp + {u}]", "sub eax, [bp + {size}]", "jb 8f", "mov [bp + {u}], eax", "8:",
        "mov eax, [bp + {v}]", "sub eax, [bp + {size} + 4]", "jb 8f", "mov [bp + {v}], eax", "8:",
        "mov cx, [bp + {u}]", "mov bx, [bp + {u} + 2]", "mov edx, [bp + {v}]",
    ],
    fetch: [
        "shld esi, edx, 16", "imul si, [bp + {pitch}]", r"mov \pixel, [bx + si]",
        "sub cx, [bp + {u_across}]", "sbb bx, [bp + {u_across} + 2]",
        "jnc 8f", "add bx, [bp + {size} + 2]", "8:",
        "sub edx, [bp + {v_across}]", "jnc 8f", "add edx, [bp + {size} + 4]", "8:",
    ],
}

#[cfg(not(target_os = "none"))]
impl RepeatingSampler<'_> {
    pub fn run(self) {
        self.region.fill_repeating(self.from, self.pitch, self.size);
    }
}

/// A non-wrapping sampler for an image of any size, with a stride of `paragraphs` paragraphs.
pub struct GeneralSampler<'a> {
    pub region: SampleRegion<'a>,
    pub from: Segment<'a>,
    pub paragraphs: u16,
}

// BX.DX is u. SI is the row's segment and CX is v's fraction; v's integer step is scaled to
// paragraphs.
sampler! {
    GeneralSampler { paragraphs: paragraphs } where { unroll: 4 }
    prepare: [
        "mov ax, [bp + {v_across} + 2]", "imul ax, [bp + {paragraphs}]", "mov [bp + {v_across} + 2], ax",
    ],
    seed: [
        "mov dx, [bp + {u}]", "mov bx, [bp + {u} + 2]", "mov cx, [bp + {v}]",
        "mov si, [bp + {v} + 2]", "imul si, [bp + {paragraphs}]", "add si, [bp + {from}]",
    ],
    fetch: [
        "mov ds, si", r"mov \pixel, [bx]",
        "add dx, [bp + {u_across}]", "adc bx, [bp + {u_across} + 2]",
        "add si, [bp + {v_across} + 2]", "add cx, [bp + {v_across}]",
        "jnc 8f", "add si, [bp + {paragraphs}]", "8:",
    ],
}

#[cfg(not(target_os = "none"))]
impl GeneralSampler<'_> {
    pub fn run(self) {
        self.region.fill_pixels(|column, row| {
            self.from.skip(row * self.paragraphs).byte_unchecked(column)
        });
    }
}
