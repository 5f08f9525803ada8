//! The mixer's inner loops: assembly on DOS, each with a reference implementation for the host.
//!
//! A frame's sum is a dword with the left channel in the low word and the right in the high word,
//! so one multiplication, or one lookup in a table of products, scales both.
#![allow(unsafe_code)]

use crate::base::kernel;
use crate::sys::segment::{Segment, SegmentMut};

/// Fills the first `frames` dwords of `sums` with `value`.
///
/// ES:DI addresses `sums` from offset 0, CX is the count, and EAX is `value`.
pub struct ClearAccumulator<'a> {
    pub sums: SegmentMut<'a>,
    pub frames: u16,
    pub value: u32,
}

kernel! {
    ClearAccumulator { sums: sums, frames: frames, value: value }
    "mov es, [bp + {sums}]", "xor di, di", "mov cx, [bp + {frames}]", "mov eax, [bp + {value}]",
    "rep stosd",
}

#[cfg(not(target_os = "none"))]
impl ClearAccumulator<'_> {
    pub fn run(mut self) {
        (0..self.frames).for_each(|frame| self.sums.set_dword_unchecked(frame * 4, self.value));
    }
}

/// The size in bytes of a gain table: a dword for each sample value, indexed as an unsigned byte.
pub const GAIN_TABLE_SIZE: u16 = 256 * 4;

/// Fills the gain table at `offset` in `buffer` with the product of `gains` and each signed sample.
///
/// ES:DI addresses the table, which should be dword-aligned. EAX is the product and EBX is `gains`.
/// On a 386, the table repays its construction after about 120 frames.
pub struct BuildGainTable<'a> {
    pub buffer: SegmentMut<'a>,
    pub offset: u16,
    pub gains: u32,
}

kernel! {
    BuildGainTable { buffer: buffer, table: offset, gains: gains }
    "mov es, [bp + {buffer}]", "mov di, [bp + {table}]", "mov ebx, [bp + {gains}]",
    "xor eax, eax", "mov dx, 2",
    "2:", "mov cx, 128 / 16",
    "3:", ".rept 16", "stosd", "add eax, ebx", ".endr", "loop 3b",
    "neg eax", "dec dx", "jnz 2b",
}

#[cfg(not(target_os = "none"))]
impl BuildGainTable<'_> {
    pub fn run(mut self) {
        for sample in 0..=u8::MAX {
            let product: u32 = self.gains.wrapping_mul(sample as i8 as u32);
            self.buffer.set_dword_unchecked(self.offset + 4 * u16::from(sample), product);
        }
    }
}

/// Adds `frames` signed samples, multiplied by `gains`, to `sums` from index `first`.
///
/// ES:SI addresses `samples`, which needs no alignment, and DS:DI addresses `sums`. EDX is `table`,
/// or `gains` if there is none. The loop is unrolled 16 times.
pub struct MixSamples<'a> {
    pub samples: Segment<'a>,
    /// The first sample's offset, in 16.16 like `step`. The offset must stay below FF00h.
    pub position: u32,
    /// The step, which is at most 64 samples.
    pub step: u32,
    pub gains: u32,
    /// The offset in `sums` of the gain table for `gains`, or 0 to multiply.
    pub table: u16,
    pub sums: SegmentMut<'a>,
    pub first: u16,
    /// The frame count, which must not be 0.
    pub frames: u16,
}

/// Mixes an odd frame, then pairs of frames, and continues at label 9. `$load` reads the sample
/// into the register `\value` and preserves the flags, and `$scale` completes its product. The code
/// for a pair is `$size` bytes. On entry AX is the frame count, and DI the first sum's offset.
#[cfg(target_os = "none")]
macro_rules! mix_frames {
    ($load:literal, $scale:literal, $size:literal) => {
        concat!(
            "shr ax, 1
            jnc 2f
            add esi, ecx\n",
            concat!(".irp value, ebp\n", $load, "\n adc si, 0\n", $scale, "\n .endr\n"),
            "add [di], ebp
            add di, 4\n",
            // AX becomes the number of pairs that the first iteration skips. DI is biased by -4, so
            // that every displacement in the loop is one non-zero byte.
            "2: neg ax
            jz 9f
            mov bp, ax
            sar bp, 3
            shl ebp, 16
            and ax, 7
            mov bp, ax
            shl bp, 3
            sub di, bp
            sub di, 4
            mov bp, di
            mov edi, ebp\n",
            concat!("imul bp, ax, ", $size, "\n"),
            "lea ax, [bp + 3f]
            jmp ax
            3: .irp to, 4, 12, 20, 28, 36, 44, 52, 60
            add esi, ecx\n",
            concat!(".irp value, eax\n", $load, "\n .endr\n"),
            "adc esi, ecx\n",
            concat!(".irp value, ebp\n", $load, "\n .endr\n"),
            "adc si, 0\n",
            concat!(".irp value, eax, ebp\n", $scale, "\n .endr\n"),
            "add [di + \\to], eax
            add [di + \\to + 4], ebp
            .endr
            add di, 64
            add edi, 0x10000
            jnc 3b
            jmp 9f"
        )
    };
}

// ESI and ECX hold the position and the step with their halves swapped, so that SI is the offset,
// plus 64. The fraction runs one step ahead, so its carry completes the next step's addition. The
// top half of EDI counts iterations up to zero. A 32-bit address scales a sample for the table,
// which is faster than shifting it.
kernel! {
    MixSamples {
        samples: samples, position: position, step: step, gains: gains, table: table,
        sums: sums, first: first, frames: frames,
    }
    "mov es, [bp + {samples}]", "mov ds, [bp + {sums}]",
    "mov esi, [bp + {position}]", "rol esi, 16", "mov ecx, [bp + {step}]", "rol ecx, 16",
    "add si, 64", "sub si, cx",
    "mov di, [bp + {first}]", "shl di, 2", "mov ax, [bp + {frames}]",
    "movzx edx, word ptr [bp + {table}]", "test dx, dx", "jz 8f",
    "xor ebx, ebx",
    mix_frames!("mov bl, es:[si - 64]\n mov \\value, [edx + 4 * ebx]", "", 35),
    "8:",
    "mov edx, [bp + {gains}]",
    mix_frames!("movsx \\value, byte ptr es:[si - 64]", "imul \\value, edx", 37),
    "9:",
}

#[cfg(not(target_os = "none"))]
impl MixSamples<'_> {
    pub fn run(mut self) {
        for frame in 0..self.frames {
            let sample_offset = (self.position + self.step * u32::from(frame)) >> 16;
            let sample: u8 = self.samples.byte_unchecked(sample_offset as u16);
            let offset = (self.first + frame) * 4;
            let product: u32 = match self.table {
                0 => self.gains.wrapping_mul(sample as i8 as u32),
                table => self.sums.shared().dword_unchecked(table + 4 * u16::from(sample)),
            };
            self.sums.set_dword_unchecked(
                offset,
                self.sums.shared().dword_unchecked(offset).wrapping_add(product),
            );
        }
    }
}

/// Converts `sums` to unsigned 8-bit samples at `offset` in `to`: both words of each sum for
/// stereo, or the low word for mono.
///
/// DS:SI addresses `sums`, ES:DI addresses `to`, and BX is `stride`. `offset` needs no alignment.
pub struct ConvertToBytes<'a> {
    pub sums: Segment<'a>,
    pub to: SegmentMut<'a>,
    pub offset: u16,
    /// The output byte count, which must not be 0.
    pub bytes: u16,
    /// The distance in bytes between input words: 2 for stereo, or 4 for mono.
    pub stride: u16,
    /// The output gain as a power of 2, at most 8. With 0, the input words are unsigned, and their
    /// high bytes are the output. Otherwise they are signed, and are first shifted with saturation.
    pub shift: u8,
}

kernel! {
    ConvertToBytes {
        sums: sums, to: to, offset_to: offset, bytes: bytes, stride: stride, shift: shift,
    }
    "mov ds, [bp + {sums}]", "mov es, [bp + {to}]", "mov di, [bp + {offset_to}]",
    "mov dx, [bp + {bytes}]", "movzx ebx, word ptr [bp + {stride}]",
    "xor esi, esi", "mov cl, 8", "sub cl, [bp + {shift}]", "cmp cl, 8", "jne 6f",
    // Convert single bytes until the remaining count is a multiple of 16.
    "inc si", "jmp 3f",
    "2:", "mov al, [si]", "add si, bx", "stosb", "dec dx",
    "3:", "test dl, 15", "jnz 2b",
    "mov cx, dx", "shr cx, 4", "jz 9f", "cmp bx, 2", "je 5f",
    "4:",
    ".irp at, 0, 8, 16, 24, 32, 40, 48, 56",
    "mov al, [si + \\at]", "mov ah, [si + \\at + 4]", "stosw",
    ".endr",
    "add si, 64", "loop 4b", "jmp 9f",
    "5:",
    ".irp at, 0, 4, 8, 12, 16, 20, 24, 28",
    "mov al, [si + \\at]", "mov ah, [si + \\at + 2]", "stosw",
    ".endr",
    "add si, 32", "loop 5b", "jmp 9f",
    // Pairs of words are converted while 8 remain before BP + 8. Label 8 converts the last words,
    // and any pair that saturates, one at a time.
    "6:", "lea bp, [di - 8]", "add bp, dx", "jmp 71f",
    "7:",
    ".rept 4",
    "mov ax, [si]", "mov dx, [bx + si]", "sar ax, cl", "sar dx, cl", "sub ax, -128", "sub dx, -128",
    "or ah, dh", "jnz 8f", "mov ah, dl", "stosw", "lea si, [esi + 2 * ebx]",
    ".endr",
    "71:", "cmp di, bp", "jle 7b",
    "lea ax, [di - 8]", "cmp ax, bp", "je 9f",
    "8:",
    "mov ax, [si]", "add si, bx", "sar ax, cl", "sub ax, -128", "test ah, ah", "jz 81f",
    "add ah, ah", "cmc", "sbb al, al",
    "81:", "stosb", "jmp 71b",
    "9:",
}

#[cfg(not(target_os = "none"))]
impl ConvertToBytes<'_> {
    pub fn run(mut self) {
        for index in 0..self.bytes {
            let sum = self.sums.word_unchecked(index * self.stride);
            let unsigned = match self.shift {
                0 => sum,
                shift => (sum as i16).saturating_mul(1 << shift) as u16 ^ 0x8000,
            };
            self.to.set_byte_unchecked(self.offset + index, (unsigned >> 8) as u8);
        }
    }
}
