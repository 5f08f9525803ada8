//! The sampler for an image of any size within one segment, which steps a single texel offset.

use core::mem::MaybeUninit;

use super::SampleRegion;
use crate::base::kernel;
use crate::sys::segment::Segment;

/// A sampler that splits each row where it wraps, with the preconditions of a
/// [`RepeatingSampler`](super::RepeatingSampler).
pub struct LinearSampler<'a> {
    region: SampleRegion<'a>,
    from: Segment<'a>,
    pitch: u16,
    /// The width and the height, in 16.16.
    size: [i32; 2],
    #[cfg_attr(not(target_os = "none"), expect(dead_code, reason = "only assembly needs it"))]
    temporaries: MaybeUninit<Temporaries>,
}

/// The assembly's temporaries. Each array of two dwords is for u and v.
#[allow(dead_code)]
struct Temporaries {
    /// The magnitude of each step.
    magnitudes: [u32; 2],
    /// The distance from the first texel after the next wrap to the far edge.
    distances: [u32; 2],
    /// The pixels that remain in the row at the next wrap, or at most 0 if the row ends first.
    wrap_counts: [i32; 2],
    /// The value that a wrap subtracts from the texel offset, then -1 if the step is negative.
    wrap_offsets: [[i16; 2]; 2],
    /// The change of the texel offset per pixel, with and without a carry from v's fraction.
    offset_steps: [u16; 2],
    /// The pixels that remain in the row after the current span.
    remaining_count: i32,
    span_end: u16,
}

impl<'a> LinearSampler<'a> {
    /// The mean span length, in pixels, below which a wrap test per pixel is faster.
    pub const MIN_SPAN_LENGTH: u32 = 5;

    #[inline(always)]
    pub fn new(region: SampleRegion<'a>, from: Segment<'a>, pitch: u16, size: [i32; 2]) -> Self {
        Self { region, from, pitch, size, temporaries: MaybeUninit::uninit() }
    }
}

/// Expands to the offset of a field of [`Temporaries`] in the arguments.
#[cfg(target_os = "none")]
macro_rules! temporary {
    ($field:ident) => {
        core::mem::offset_of!(LinearSampler, temporaries)
            + core::mem::offset_of!(Temporaries, $field)
    };
}

/// Locates the next wrap of the axis at byte `\axis` of each pair, from the distance to the edge in
/// EAX and the step's magnitude in EBX.
#[cfg(target_os = "none")]
macro_rules! find_next_wrap {
    () => {
        r"xor edx, edx
        div ebx
        not eax
        add eax, [bp + {remaining_count}]
        mov [bp + {wrap_counts} + \axis], eax
        sub edx, ebx
        add edx, [bp + {size} + \axis]
        mov [bp + {distances} + \axis], edx"
    };
}

// A span runs to the next wrap of either axis, which changes the offset by a constant.
//
// Registers: DS:SI is the texel. CX is v's fraction and the top half of EDI is u's; AX and EDX step
// them. EBX is -1 after a carry from v's fraction, and as a 32-bit index selects the offset's step.
// Alignment: none is required.
// Break-even: on a 386, a pixel takes 23 clocks and a span about 180. See `MIN_SPAN_LENGTH`.
kernel! {
    LinearSampler {
        to: region.to, stride: region.to.stride, width: region.to.width, height: region.to.height,
        u: region.u.start, u_across: region.u.across, u_down: region.u.down,
        v: region.v.start, v_across: region.v.across, v_down: region.v.down,
        from: from, pitch: pitch, size: size,
    }
    where {
        magnitudes: temporary!(magnitudes), distances: temporary!(distances),
        wrap_counts: temporary!(wrap_counts), wrap_offsets: temporary!(wrap_offsets),
        offset_steps: temporary!(offset_steps), remaining_count: temporary!(remaining_count),
        span_end: temporary!(span_end), pixel_bytes: 14, unroll: 16,
    }
    "movzx ebp, bp", "mov es, [bp + {to} + 2]", "mov ds, [bp + {from}]",
    // `movsb` adds 1 to the offset.
    "mov ax, [bp + {v_across} + 2]", "imul ax, [bp + {pitch}]", "add ax, [bp + {u_across} + 2]",
    "dec ax", "mov [bp + {offset_steps} + 2], ax", "add ax, [bp + {pitch}]", "mov [bp + {offset_steps}], ax",
    "mov bx, [bp + {size} + 2]", "mov eax, [bp + {u_across}]",
    ".irp axis, 0, 4",
    r".if \axis",
    "mov bx, [bp + {size} + 6]", "imul bx, [bp + {pitch}]", "mov eax, [bp + {v_across}]",
    ".endif",
    "cdq", "xor eax, edx", "sub eax, edx", "xor bx, dx", "sub bx, dx",
    r"mov [bp + {magnitudes} + \axis], eax", r"mov [bp + {wrap_offsets} + \axis], bx",
    r"mov [bp + {wrap_offsets} + \axis + 2], dx",
    ".endr",
    "shl dword ptr [bp + {u_across}], 16",

    "2:",
    "movzx eax, word ptr [bp + {width}]", "mov [bp + {remaining_count}], eax",
    ".irp axis, 0, 4",
    r".set .Lstart, {u} + \axis / 4 * ({v} - {u})",
    "mov eax, [bp + .Lstart]", r"sub eax, [bp + {size} + \axis]", "jb 3f",
    "mov [bp + .Lstart], eax", r"sub eax, [bp + {size} + \axis]",
    "3:",
    r"mov ebx, [bp + {magnitudes} + \axis]", r"mov [bp + {wrap_counts} + \axis], ebx",
    "test ebx, ebx", "jz 4f",
    "not eax", r"cmp word ptr [bp + {wrap_offsets} + \axis + 2], 0", "je 3f",
    "mov eax, [bp + .Lstart]",
    "3:",
    find_next_wrap!(),
    "4:",
    ".endr",
    "mov si, [bp + {v} + 2]", "imul si, [bp + {pitch}]", "add si, [bp + {u} + 2]",
    "mov cx, [bp + {v}]", "mov di, [bp + {u}]", "shl edi, 16", "mov di, [bp + {to}]",

    "5:",
    "mov edx, [bp + {wrap_counts}]", "mov eax, [bp + {wrap_counts} + 4]", "cmp edx, eax", "jge 3f",
    "mov edx, eax",
    "3:",
    "mov eax, edx", "sar eax, 31", "not ax", "and dx, ax",
    "mov bx, dx", "sub bx, [bp + {remaining_count}]", "mov [bp + {remaining_count}], dx",
    "mov ax, di", "sub ax, bx", "mov [bp + {span_end}], ax",
    "and bx, {unroll} - 1", "imul bx, bx, {pixel_bytes}", "lea bx, [bx + 6f]",
    "mov ax, [bp + {v_across}]", "mov edx, [bp + {u_across}]", "jmp bx",
    "6:",
    ".rept {unroll}",
    "movsb", "add cx, ax", "sbb ebx, ebx", "add edi, edx",
    "adc si, [ebp + 2 * ebx + {offset_steps} + 2]",
    ".endr",
    "cmp di, [bp + {span_end}]", "jne 6b",
    "cmp word ptr [bp + {remaining_count}], 0", "je 7f",
    ".irp axis, 0, 4",
    "mov eax, [bp + {remaining_count}]", r"cmp eax, [bp + {wrap_counts} + \axis]", "jne 3f",
    r"sub si, [bp + {wrap_offsets} + \axis]",
    r"mov eax, [bp + {distances} + \axis]", r"mov ebx, [bp + {magnitudes} + \axis]",
    find_next_wrap!(),
    "3:",
    ".endr",
    "jmp 5b",

    "7:",
    "mov eax, [bp + {u_down}]", "add [bp + {u}], eax",
    "mov eax, [bp + {v_down}]", "add [bp + {v}], eax",
    "mov ax, [bp + {stride}]", "add [bp + {to}], ax",
    "dec word ptr [bp + {height}]", "jnz 2b",
}

#[cfg(not(target_os = "none"))]
impl LinearSampler<'_> {
    pub fn run(self) {
        self.region.fill_repeating(self.from, self.pitch, self.size);
    }
}
