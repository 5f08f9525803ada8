//! The layout of a font in far memory.
//!
//! A font has 256 slots. An ASCII character's slot is its code, so a `&str` can be drawn as it is;
//! the others share the upper half. The block holds, in order:
//!
//! - the header below;
//! - each slot's character, as a dword;
//! - a [`Table`] for drawing in one colour;
//! - another for the font's own colours, if it has several and is compiled;
//! - the glyphs, each paragraph-aligned: its runs, then any machine code.

use crate::sys::segment::Segment;

pub const SLOT_COUNT: u16 = 256;

/// The offsets of the header's fields, each a byte.
pub mod header {
    pub const HEIGHT: u16 = 0;
    /// The font's only colour, or 0 if it has several.
    pub const SOLID_COLOUR: u16 = 1;
    pub const IS_COMPILED: u16 = 2;
}

/// The offset of the array of each slot's character.
pub const CHARACTERS: u16 = 16;
/// The paragraphs at which the tables start.
pub const SOLID_TABLE: u16 = (CHARACTERS + 4 * SLOT_COUNT) / 16;
pub const OWN_TABLE: u16 = SOLID_TABLE + Table::PARAGRAPHS;

/// The offsets of the fields of a slot's entry in a [`Table`], each a word.
pub mod entry {
    /// The offset of the glyph's code. `CODE` and `GLYPH` form a far pointer.
    pub const CODE: u16 = 0;
    /// The distance in paragraphs from the table to the glyph. On DOS, relocation replaces it with
    /// the glyph's segment.
    pub const GLYPH: u16 = 2;
    pub const WIDTH: u16 = 4;
    /// The width if this UTF-8 byte is a drawable character, and otherwise `NEVER_FITS`.
    pub const UTF8_WIDTH: u16 = 6;
    pub const SIZE: u16 = 8;
}

/// A width greater than that of any canvas, which stops the drawing loop.
pub const NEVER_FITS: u16 = u16::MAX;

/// The offsets of a run's fields, each a byte. Runs are sorted by row, and a `Y` of `END` ends the
/// list.
pub mod run {
    pub const Y: u16 = 0;
    pub const X: u16 = 1;
    pub const LEN: u16 = 2;
    /// The run's pixels, which the next run follows.
    pub const PIXELS: u16 = 3;
    pub const END: u8 = u8::MAX;
}

/// A font's glyph table, with an entry for each slot.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Table<'a>(pub Segment<'a>);

impl Table<'_> {
    pub const PARAGRAPHS: u16 = SLOT_COUNT * entry::SIZE / 16;

    #[inline(always)]
    pub fn field(self, slot: u8, field: u16) -> u16 {
        self.0.word_unchecked(u16::from(slot) * entry::SIZE + field)
    }

    #[inline(always)]
    pub fn width(self, slot: u8) -> i32 {
        self.field(slot, entry::WIDTH).into()
    }

    /// Returns how many leading `slots` fit in `max_width` columns, and their total width.
    #[inline(always)]
    pub fn measure_fitting<const WIDTH: u16>(self, slots: &[u8], max_width: u16) -> (usize, u16) {
        let (mut count, mut remaining) = (0, max_width);
        for &slot in slots {
            let Some(next_remaining) = remaining.checked_sub(self.field(slot, WIDTH)) else {
                break;
            };
            (count, remaining) = (count + 1, next_remaining);
        }
        (count, max_width - remaining)
    }
}

/// Returns the hash table's probe sequence for `character`. A Latin-1 character is in the first
/// slot.
#[inline(always)]
pub fn probe_slots(character: char) -> impl Iterator<Item = u8> {
    /// The probe step. It is odd so that every slot is visited, and large because an alphabet fills
    /// adjacent slots.
    const PROBE_STEP: u32 = 49;
    let (probe_count, high_bit) = if character.is_ascii() { (1, 0) } else { (0x80, 0x80) };
    (0..probe_count)
        .map(move |step: u32| (u32::from(character) + step * PROBE_STEP) as u8 | high_bit)
}
