//! Draws a row of glyphs: with compiled code at the screen's stride, and otherwise from their runs.

use super::ClippedRegion;
use crate::base::kernel;
use crate::gfx::text::glyph::{Table, entry, run};
use crate::sys::segment::{Segment, SegmentMut};

/// Converts the relative paragraphs in a font's `table` to segments, so that each entry is a
/// callable far pointer. It must run exactly once per table.
#[cfg(target_os = "none")]
pub fn relocate(mut table: SegmentMut) {
    for slot in 0..=u8::MAX {
        let segment = table.shared().skip(Table(table.shared()).field(slot, entry::GLYPH)).number();
        table.write_unchecked(u16::from(slot) * entry::SIZE + entry::GLYPH, &segment.to_le_bytes());
    }
}

#[cfg(not(target_os = "none"))]
pub fn relocate(_: SegmentMut) {}

/// Returns the segment that holds the runs and the code of the glyph in `slot`.
#[inline(always)]
pub fn glyph_segment(table: Table<'_>, slot: u8) -> Segment<'_> {
    let paragraphs = table.field(slot, entry::GLYPH);
    #[cfg(target_os = "none")]
    let paragraphs = paragraphs.wrapping_sub(table.0.number());
    table.0.skip(paragraphs)
}

/// Runs the code of each glyph in `slots`, starting at offset `origin`, until the next glyph's
/// `WIDTH` field would exceed `max_width` columns. Returns the number of glyphs not drawn, and the
/// width drawn.
///
/// A glyph's code stores EAX, or its own pixels, at offsets from DS:DI, and changes no register.
#[cfg(target_os = "none")]
#[inline(always)]
pub fn run_code<const WIDTH: u16>(
    table: Table,
    slots: &[u8],
    colour: u8,
    to: SegmentMut,
    origin: u16,
    max_width: u16,
) -> (usize, u16) {
    let (remaining_count, end): (usize, u32);
    // SAFETY: only the engine's compiler generates this code. The caller has clipped the rows, and
    // the loop clips the columns.
    unsafe {
        core::arch::asm!(
            "push ds", "push si", "mov si, bx",
            "push edi", "pop di", "pop ds",
            "push edx", "pop dx", "pop fs",
            "jcxz 3f",
            "2:",
            "movzx bx, byte ptr ss:[si]", "shl bx, {shift}",
            "sub dx, fs:[bx + {width}]", "jb 3f",
            // `call far fs:[bx + code]`, which LLVM's Intel syntax cannot express reliably.
            ".byte 0x64, 0xFF, 0x5F, {code}",
            "add di, fs:[bx + {width}]",
            "inc si", "loop 2b",
            "3:",
            "pop si", "pop ds",
            shift = const entry::SIZE.ilog2(), width = const WIDTH, code = const entry::CODE,
            in("eax") u32::from(colour) * 0x0101_0101,
            inout("ebx") slots.as_ptr() => _,
            inout("ecx") slots.len() => remaining_count,
            inout("edx") u32::from(table.0.number()) << 16 | u32::from(max_width) => _,
            inout("edi") u32::from(to.shared().number()) << 16 | u32::from(origin) => end,
        );
    }
    (remaining_count, end as u16 - origin)
}

#[cfg(not(target_os = "none"))]
pub fn run_code<const WIDTH: u16>(
    table: Table,
    slots: &[u8],
    colour: u8,
    mut to: SegmentMut,
    mut origin: u16,
    max_width: u16,
) -> (usize, u16) {
    use crate::gfx::sprite::compiler::{SOLID_STORES, STORES};
    let (count, width) = table.measure_fitting::<WIDTH>(slots, max_width);
    for &slot in &slots[..count] {
        let (code, mut code_offset) = (glyph_segment(table, slot), table.field(slot, entry::CODE));
        let starts_with = |code_offset, opcode: &[u8]| {
            (code_offset..)
                .zip(opcode)
                .all(|(code_offset, &b)| code.byte_unchecked(code_offset) == b)
        };
        while let Some(kind) =
            SOLID_STORES.iter().position(|opcode| starts_with(code_offset, opcode))
        {
            code_offset += SOLID_STORES[kind].len() as u16;
            to.bytes_mut(origin + code.word_unchecked(code_offset), STORES[kind].0.into())
                .fill(colour);
            code_offset += 2;
        }
        // The remaining code has a sprite's format: immediate stores, if any, and a return.
        super::compiled::run(code, code_offset, 1, to.skip(0), origin);
        origin += table.field(slot, WIDTH);
    }
    (slots.len() - count, width)
}

/// A kernel that draws glyphs from their runs at any stride. Their total width must equal the
/// region's.
pub struct GlyphRuns<'a> {
    to: ClippedRegion<'a>,
    table: Table<'a>,
    slots: &'a [u8],
    colour: Option<u8>,
    /// The glyph row at the top of the region.
    top: u8,
}

impl<'a> GlyphRuns<'a> {
    #[inline(always)]
    pub fn new(
        to: ClippedRegion<'a>,
        table: Table<'a>,
        slots: &'a [u8],
        colour: Option<u8>,
        top: u8,
    ) -> Self {
        Self { to, table, slots, colour, top }
    }

    #[cfg(target_os = "none")]
    #[inline(always)]
    pub fn run(self) {
        let Self { mut to, table, slots, colour, top } = self;
        to.offset = to.offset.wrapping_sub(u16::from(top).wrapping_mul(to.stride));
        let (bottom, count) = (u16::from(top) + to.height, slots.len() as u16);
        let (is_solid, colour) = (colour.is_some(), colour.unwrap_or(0));
        GlyphRunArguments { to, table, slot: slots.as_ptr(), count, top, bottom, is_solid, colour }
            .run();
    }

    #[cfg(not(target_os = "none"))]
    pub fn run(mut self) {
        let mut x = 0;
        for &slot in self.slots {
            draw_clipped_glyph(
                glyph_segment(self.table, slot),
                self.colour,
                &mut self.to,
                x,
                self.top,
            );
            x += self.table.width(slot) as i16;
        }
        assert_eq!(x as u16, self.to.width);
    }
}

#[cfg(target_os = "none")]
struct GlyphRunArguments<'a> {
    /// The destination, with its offset adjusted to the glyphs' row 0.
    to: ClippedRegion<'a>,
    table: Table<'a>,
    /// A pointer to the first of `count` slots. `count` is at least 1.
    slot: *const u8,
    count: u16,
    top: u8,
    bottom: u16,
    is_solid: bool,
    colour: u8,
}

/// Draws the runs from DS:SI until the `bottom` row, each with `$paint` and its length in CX.
#[cfg(target_os = "none")]
macro_rules! for_each_run {
    ($paint:literal) => {
        concat!(
            "5: imul di, [bp + {stride}]
            add di, dx
            mov cl, [si + {x}]
            add di, cx
            mov cl, [si + {len}]
            add si, {pixels}\n",
            $paint,
            "\n movzx di, byte ptr [si + {y}]
            cmp di, [bp + {bottom}]
            jb 5b"
        )
    };
}

// DX is the glyph's destination offset, FS:BX its table entry, and AL the colour. CH stays 0.
kernel! {
    GlyphRunArguments {
        offset: to.offset, segment: to.pixels, stride: to.stride, table: table, slot: slot,
        count: count, top: top, bottom: bottom, is_solid: is_solid, colour: colour,
    }
    where {
        shift: entry::SIZE.ilog2(), glyph: entry::GLYPH, width: entry::WIDTH,
        x: run::X, y: run::Y, len: run::LEN, pixels: run::PIXELS,
    }
    "mov dx, [bp + {offset}]", "mov es, [bp + {segment}]", "mov fs, [bp + {table}]",
    "mov al, [bp + {colour}]", "mov ah, [bp + {top}]", "xor cx, cx",
    "2:",
    "mov bx, [bp + {slot}]", "movzx bx, byte ptr ss:[bx]", "shl bx, {shift}",
    "mov ds, fs:[bx + {glyph}]", "xor si, si",
    "3:",
    "cmp [si + {y}], ah", "jae 4f",
    "mov cl, [si + {len}]", "add si, cx", "add si, {pixels}", "jmp 3b",
    "4:",
    "movzx di, byte ptr [si + {y}]", "cmp di, [bp + {bottom}]", "jae 7f",
    "cmp [bp + {is_solid}], ch", "je 6f",
    for_each_run!("add si, cx\n rep stosb"),
    "jmp 7f",
    "6:",
    for_each_run!("rep movsb"),
    "7:",
    "add dx, fs:[bx + {width}]",
    "inc word ptr [bp + {slot}]", "dec word ptr [bp + {count}]", "jnz 2b",
}

/// Draws the part of `glyph` that is inside `to`, with the glyph's left edge at column `left` and
/// its row `top` at the top. A line has at most two clipped glyphs, so there is no assembly
/// version.
pub fn draw_clipped_glyph(
    glyph: Segment,
    colour: Option<u8>,
    to: &mut ClippedRegion,
    left: i16,
    top: u8,
) {
    let mut next = 0;
    while let y = glyph.byte_unchecked(next + run::Y)
        && y != run::END
    {
        let (x, len) =
            (glyph.byte_unchecked(next + run::X), u16::from(glyph.byte_unchecked(next + run::LEN)));
        let (pixels, y) = (next + run::PIXELS, u16::from(y).wrapping_sub(top.into()));
        next = pixels + len;
        if y < to.height {
            let (row, start) = (to.offset + y * to.stride, left + i16::from(x));
            for x in start.max(0)..(start + len as i16).min(to.width as i16) {
                let pixel =
                    colour.unwrap_or_else(|| glyph.byte_unchecked(pixels + (x - start) as u16));
                to.pixels.set_byte_unchecked(row + x as u16, pixel);
            }
        }
    }
}
