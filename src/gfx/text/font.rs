//! The font type, and the lookup of a character's glyphs.

use super::fallback;
use super::glyph::{CHARACTERS, OWN_TABLE, SOLID_TABLE, Table, header, probe_slots};
use crate::asset::pack::Kind;
use crate::asset::{Bytes, Stored};
use crate::gfx::kernel::glyphs;
use crate::sys::memory::Block;
use crate::sys::segment::Segment;

/// A bitmap font in far memory, for [`Canvas::text`](crate::gfx::Canvas::text).
///
/// A character that the font lacks is drawn as its unaccented letter, or else in the other case, or
/// else as `?`. Typographic quotes and dashes fall back to ASCII.
///
/// ```
/// use treize::prelude::*;
///
/// let font = Font::builtin()?;
/// assert!(font.has('é') && !font.has('ő'));
/// assert_eq!(font.measure("Erdős"), Point::new(40, 8));
/// # Ok::<(), Error>(())
/// ```
pub struct Font {
    block: Block<u8>,
    height: u8,
    /// The font's only colour, or `None` if it has several.
    pub(super) solid_colour: Option<u8>,
    pub(super) is_compiled: bool,
}

impl Font {
    /// The maximum width and height of a glyph, in pixels.
    #[doc(alias = "MAX_GLYPH_SIDE")]
    pub const LARGEST_GLYPH: i32 = 64;

    /// Returns the height of the tallest glyph, which is the default distance between lines.
    #[inline(always)]
    pub fn line_height(&self) -> i32 {
        self.height.into()
    }

    /// Returns whether the font has a glyph for `character`, not counting fallbacks.
    #[doc(alias = "has_glyph")]
    pub fn has(&self, character: char) -> bool {
        self.find_slot(character).is_some()
    }

    /// Returns the number of bytes of far memory that the font uses.
    #[doc(alias = "size_in_bytes")]
    pub fn memory(&self) -> usize {
        self.block.len()
    }

    #[inline(always)]
    pub(super) fn segment(&self) -> Segment<'_> {
        self.block.segment()
    }

    /// Returns the table for drawing in `colour`, or in the font's own colours if `colour` is
    /// `None`.
    #[inline(always)]
    pub(super) fn table(&self, colour: Option<u8>) -> Table<'_> {
        let own = colour.is_none() && self.is_compiled;
        Table(self.segment().skip(if own { OWN_TABLE } else { SOLID_TABLE }))
    }

    /// Calls `visit` with the slot of each glyph that represents `character`.
    #[inline(never)]
    pub(super) fn for_each_slot(&self, character: char, visit: &mut dyn FnMut(u8)) {
        // An ASCII slot already holds the character's glyph or its fallback.
        if character.is_ascii() {
            return visit(character as u8);
        }
        if let Some(slot) = self.find_slot(character) {
            return visit(slot);
        }
        let plain = fallback::to_ascii(character);
        if !plain.is_some_and(|plain| plain.iter().all(|&byte| self.has(byte.into())))
            && let Some(slot) = self.find_slot(fallback::swap_case(character))
        {
            return visit(slot);
        }
        plain.unwrap_or(b"?").iter().for_each(|&slot| visit(slot));
    }

    fn find_slot(&self, character: char) -> Option<u8> {
        for slot in probe_slots(character) {
            match self.segment().dword_unchecked(CHARACTERS + 4 * u16::from(slot)) {
                0 => break,
                stored if stored == character.into() => return Some(slot),
                _ => {}
            }
        }
        None
    }
}

impl Stored for Font {
    const KIND: Kind = Kind::Font;

    fn from_bytes(Bytes(mut block): Bytes) -> Self {
        let byte = |field| block.segment().byte_unchecked(field);
        let (height, is_compiled) = (byte(header::HEIGHT), byte(header::IS_COMPILED) != 0);
        let solid_colour =
            Some(byte(header::SOLID_COLOUR)).filter(|&solid_colour| solid_colour != 0);
        glyphs::relocate(block.segment_mut().into_skipped(SOLID_TABLE));
        if is_compiled && solid_colour.is_none() {
            glyphs::relocate(block.segment_mut().into_skipped(OWN_TABLE));
        }
        Self { block, height, solid_colour, is_compiled }
    }

    #[cfg(not(target_os = "none"))]
    fn to_bytes(&self) -> std::vec::Vec<u8> {
        self.block.bytes().to_vec()
    }
}
