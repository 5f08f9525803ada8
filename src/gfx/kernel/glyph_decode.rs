//! Decodes UTF-8 to a font's slots and sums their widths, for characters that need no hash probing.

use crate::base::kernel;
use crate::gfx::text::glyph::{CHARACTERS, Table, entry};
use crate::sys::segment::Segment;

/// The bytes that [`decode_glyph_slots`] consumed, and the count and total width of their glyphs.
#[derive(Default)]
pub struct DecodeProgress {
    pub bytes: u16,
    pub glyphs: u16,
    pub width: u16,
}

/// Decodes a prefix of `text`, of at most `slots.len()` bytes, into `slots`.
///
/// The kernel accepts ASCII other than CR and LF, and a two-byte character that `font` has in the
/// first slot of its probe sequence. It stops at any other character, or before exceeding
/// `max_width` columns.
#[cfg(not(target_os = "none"))]
pub fn decode_glyph_slots(
    font: Segment,
    table: Table,
    text: &str,
    slots: &mut [u8],
    max_width: u16,
) -> DecodeProgress {
    let mut progress = DecodeProgress::default();
    for character in text[..text.floor_char_boundary(slots.len())].chars() {
        let slot =
            crate::gfx::text::glyph::probe_slots(character).next().expect("empty probe sequence");
        let width = match character.len_utf8() {
            1 => table.field(slot, entry::UTF8_WIDTH),
            2 if font.dword_unchecked(CHARACTERS + 4 * u16::from(slot)) == character.into() => {
                table.field(slot, entry::WIDTH)
            }
            _ => break,
        };
        if width > max_width - progress.width {
            break;
        }
        slots[usize::from(progress.glyphs)] = slot;
        progress.bytes += character.len_utf8() as u16;
        progress.glyphs += 1;
        progress.width += width;
    }
    progress
}

#[cfg(target_os = "none")]
#[inline(always)]
pub fn decode_glyph_slots(
    font: Segment,
    table: Table,
    text: &str,
    slots: &mut [u8],
    max_width: u16,
) -> DecodeProgress {
    let (len, mut progress) = (text.len().min(slots.len()) as u16, DecodeProgress::default());
    let (text, slots) = (text.as_ptr(), slots.as_mut_ptr());
    GlyphDecode { font, table, text, slots, len, max_width, progress: &mut progress }.run();
    progress
}

#[cfg(target_os = "none")]
struct GlyphDecode<'a> {
    font: Segment<'a>,
    table: Table<'a>,
    text: *const u8,
    slots: *mut u8,
    len: u16,
    max_width: u16,
    progress: &'a mut DecodeProgress,
}

// CX is the remaining byte count and DX the remaining width. The top half of EAX stays zero.
kernel! {
    GlyphDecode { font: font, table: table, text: text, slots: slots, len: len, max_width: max_width, progress: progress }
    where {
        characters: CHARACTERS, shift: entry::SIZE.ilog2(), size: entry::SIZE,
        width: entry::WIDTH, utf8_width: entry::UTF8_WIDTH,
        progress_bytes: core::mem::offset_of!(DecodeProgress, bytes),
        progress_glyphs: core::mem::offset_of!(DecodeProgress, glyphs),
        progress_width: core::mem::offset_of!(DecodeProgress, width),
    }
    "mov gs, [bp + {font}]", "mov fs, [bp + {table}]", "mov si, [bp + {text}]", "mov di, [bp + {slots}]",
    "mov cx, [bp + {len}]", "mov dx, [bp + {max_width}]", "xor eax, eax", "jcxz 5f",
    "2:",
    "movzx bx, byte ptr [si]", "shl bx, {shift}", "sub dx, fs:[bx + {utf8_width}]", "jb 3f",
    "movsb", "loop 2b", "jmp 5f",
    "3:",
    "add dx, fs:[bx + {utf8_width}]", "dec cx", "jz 5f",
    // A two-byte UTF-8 sequence is 110xxxxx 10xxxxxx.
    "mov ah, [si]", "sub ah, 0xC0", "cmp ah, 0x20", "jae 5f",
    "mov al, [si + 1]", "shl al, 2", "shr ax, 2",
    "movzx bx, al", "or bl, 0x80", "shl bx, 2", "cmp gs:[bx + {characters}], eax", "jne 5f",
    "imul bx, bx, {size} / 4", "cmp dx, fs:[bx + {width}]", "jb 5f",
    "sub dx, fs:[bx + {width}]", "or al, 0x80", "stosb", "add si, 2", "loop 2b",
    "5:",
    "mov bx, [bp + {progress}]",
    "sub si, [bp + {text}]", "mov [bx + {progress_bytes}], si",
    "sub di, [bp + {slots}]", "mov [bx + {progress_glyphs}], di",
    "sub dx, [bp + {max_width}]", "sub [bx + {progress_width}], dx",
}
