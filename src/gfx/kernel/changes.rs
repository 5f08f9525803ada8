//! Finds and copies the dwords of a band of rows that differ from a shadow of video memory.

use crate::base::kernel;
use crate::sys::segment::{Segment, SegmentMut};

/// The size of a band of 20 rows.
pub const BAND_BYTES: u16 = 20 * 320;
/// The number of dwords of a band that [`SampleChanges`] compares.
pub const SAMPLE_COUNT: u16 = 16;
/// The distance in bytes between samples, which puts each in its own row and in every fifth dword
/// column.
const SAMPLE_STRIDE: u16 = 4 * 105;
const FIRST_SAMPLE: u16 = 4 * 2;

/// A kernel that counts the samples of the band `from` that differ from those after the band's
/// pixels in `shadow`, and stores the new samples there.
pub struct SampleChanges<'a> {
    pub from: Segment<'a>,
    pub shadow: SegmentMut<'a>,
    pub changed_count: &'a mut u16,
}

// DS is the band, ES:DI the stored sample, and DX the count. All accesses are aligned.
kernel! {
    SampleChanges { from: from, shadow: shadow, changed_count: changed_count }
    where { band: BAND_BYTES, count: SAMPLE_COUNT, stride: SAMPLE_STRIDE, first: FIRST_SAMPLE }
    "mov ds, [bp + {from}]", "mov es, [bp + {shadow}]",
    "mov si, {first}", "mov di, {band}", "xor dx, dx",
    "2:",
    "mov eax, [si]", "scasd", "je 3f",
    "mov es:[di - 4], eax", "inc dx",
    "3:",
    "add si, {stride}", "cmp di, {band} + 4 * {count}", "jb 2b",
    "mov bx, [bp + {changed_count}]", "mov ss:[bx], dx",
}

#[cfg(not(target_os = "none"))]
impl SampleChanges<'_> {
    pub fn run(mut self) {
        *self.changed_count = 0;
        for index in 0..SAMPLE_COUNT {
            let sample: u32 = self.from.dword_unchecked(FIRST_SAMPLE + index * SAMPLE_STRIDE);
            let offset: u16 = BAND_BYTES + 4 * index;
            *self.changed_count +=
                u16::from(self.shadow.shared().dword_unchecked(offset) != sample);
            self.shadow.set_dword_unchecked(offset, sample);
        }
    }
}

/// A kernel that copies each dword of the band `from` that differs from `shadow` to both `to` and
/// `shadow`. On a 386 with an ISA card, it beats a plain copy if under half of the dwords differ.
pub struct CopyChanges<'a> {
    pub to: SegmentMut<'a>,
    pub from: Segment<'a>,
    pub shadow: SegmentMut<'a>,
    /// Receives the number of dwords that were copied. On DOS, only a profiling build counts them.
    pub copied_count: &'a mut u16,
}

// DS is the source, ES the shadow and FS the destination, all at offset SI. All accesses are
// aligned. `repe cmpsd` skips equal dwords. The paragraph of a difference is then compared dword by
// dword, and so is the next while a paragraph's last dword differs.
kernel! {
    CopyChanges { to: to, from: from, shadow: shadow, copied_count: copied_count }
    where { band: BAND_BYTES, is_counting: cfg!(feature = "profiler") as u8 }
    "mov ds, [bp + {from}]", "mov es, [bp + {shadow}]", "mov fs, [bp + {to}]",
    "mov si, -16", "xor dx, dx",
    "2:",
    "add si, 16", "mov di, si", "mov cx, {band}", "sub cx, si", "shr cx, 2",
    "repe cmpsd", "je 5f",
    "dec si", "and si, -16",
    "3:",
    ".irp offset, 0, 4, 8, 12",
    "mov eax, [si + \\offset]", "cmp eax, es:[si + \\offset]",
    ".if \\offset == 12", "je 2b", ".else", "je 4f", ".endif",
    "mov es:[si + \\offset], eax", "mov fs:[si + \\offset], eax",
    ".if {is_counting}", "inc dx", ".endif",
    "4:",
    ".endr",
    "add si, 16", "cmp si, {band}", "jb 3b",
    "5:",
    "mov bx, [bp + {copied_count}]", "mov ss:[bx], dx",
}

#[cfg(not(target_os = "none"))]
impl CopyChanges<'_> {
    pub fn run(mut self) {
        let len = usize::from(BAND_BYTES);
        let (from, _) = self.from.bytes(0, len).as_chunks::<4>();
        let (shadow, _) = self.shadow.bytes_mut(0, len).as_chunks_mut::<4>();
        let (to, _) = self.to.bytes_mut(0, len).as_chunks_mut::<4>();
        *self.copied_count = 0;
        for ((new, old), shown) in from.iter().zip(shadow).zip(to) {
            if new != old {
                (*old, *shown) = (*new, *new);
                *self.copied_count += 1;
            }
        }
    }
}
