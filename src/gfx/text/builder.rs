//! Encodes a font, in the asset pipeline or on DOS. See [`glyph`](super::glyph) for the layout.

use super::Font;
use super::glyph::{
    CHARACTERS, NEVER_FITS, OWN_TABLE, SLOT_COUNT, SOLID_TABLE, Table, entry, header, probe_slots,
    run,
};
use crate::Error;
use crate::asset::{Bytes, Stored};
use crate::gfx::sprite::compiler::{COMPILED_STRIDE, RETURN, write_pixel_stores};
use crate::gfx::writer::{self, Writer};
use crate::storage::create_limit_error;

/// The source image of one character.
pub struct GlyphSource<'a> {
    pub character: char,
    pub width: u8,
    /// A function that passes each of the glyph's runs to a visitor, row by row.
    pub for_each_run: &'a dyn Fn(&mut RunVisitor),
}

/// A callback that receives the row, the column and the pixels of a run.
pub type RunVisitor<'a> = dyn FnMut(u8, u8, &[u8]) + 'a;

impl GlyphSource<'_> {
    fn write_runs(&self, out: &mut Writer) {
        (self.for_each_run)(&mut |y, x, pixels| {
            out.bytes(&[y, x, pixels.len() as u8]);
            out.bytes(pixels);
        });
        out.bytes(&[run::END]);
    }

    /// Writes code that draws the glyph at DS:DI, and returns the code's offset. The code stores
    /// the glyph's pixels if `own_colours` is true, and otherwise EAX.
    fn write_code(&self, own_colours: bool, out: &mut Writer) -> u16 {
        let start = out.offset();
        (self.for_each_run)(&mut |y, x, pixels| {
            let offset = u16::from(y) * COMPILED_STRIDE + u16::from(x);
            write_pixel_stores(offset, pixels, !own_colours, out);
        });
        out.bytes(&[RETURN]);
        start
    }
}

/// A callback that adds one glyph to the font.
pub type AddGlyph<'a> = dyn FnMut(&GlyphSource) -> Result<(), Error> + 'a;

/// The properties of a font that are known before its glyphs are encoded.
#[derive(Clone, Copy)]
pub struct FontProperties {
    pub height: u8,
    /// The font's only colour, or `None` if it has several.
    pub solid_colour: Option<u8>,
    pub is_compiled: bool,
}

impl FontProperties {
    /// Builds a font from the glyphs that `glyphs` adds. `glyphs` runs twice and must add the same
    /// glyphs each time.
    pub fn build(self, glyphs: &dyn Fn(&mut AddGlyph) -> Result<(), Error>) -> Result<Font, Error> {
        let block = writer::build("font size is not under 1 MB", |out| {
            let mut builder = FontBuilder::new(self, out);
            glyphs(&mut |source| builder.add(source))?;
            builder.finish();
            Ok(())
        })?;
        Ok(Font::from_bytes(Bytes(block)))
    }

    /// Returns the paragraph of each of the font's tables.
    fn tables(self) -> &'static [u16] {
        if self.is_compiled && self.solid_colour.is_none() {
            &[SOLID_TABLE, OWN_TABLE]
        } else {
            &[SOLID_TABLE]
        }
    }
}

/// The location and the width of an encoded glyph.
#[derive(Clone, Copy)]
struct EncodedGlyph {
    character: char,
    paragraph: u16,
    /// The offset of the glyph's code for each table.
    code: [u16; 2],
    width: u8,
}

struct FontBuilder<'a, 'b> {
    properties: FontProperties,
    out: &'a mut Writer<'b>,
    slots: [Option<EncodedGlyph>; SLOT_COUNT as usize],
}

impl<'a, 'b> FontBuilder<'a, 'b> {
    fn new(properties: FontProperties, out: &'a mut Writer<'b>) -> Self {
        out.reserve(
            16 * (usize::from(SOLID_TABLE)
                + properties.tables().len() * usize::from(Table::PARAGRAPHS)),
        );
        out.set(header::HEIGHT.into(), &[properties.height]);
        out.set(header::SOLID_COLOUR.into(), &[properties.solid_colour.unwrap_or(0)]);
        out.set(header::IS_COMPILED.into(), &[properties.is_compiled.into()]);
        Self { properties, out, slots: [None; _] }
    }

    fn add(&mut self, source: &GlyphSource) -> Result<(), Error> {
        let limit_error = |template| create_limit_error(template, &[source.character as i32]);
        if matches!(source.character, '\0' | '\n' | '\r') {
            return Err(limit_error("font character code ? is reserved (NUL, CR or LF)"));
        }
        for slot in probe_slots(source.character).map(usize::from) {
            match self.slots[slot] {
                Some(glyph) if glyph.character == source.character => {
                    return Err(limit_error("font character code ? is listed more than once"));
                }
                Some(_) => {}
                None => {
                    self.slots[slot] = Some(self.write(source));
                    let character = u32::from(source.character).to_le_bytes();
                    self.out.set(usize::from(CHARACTERS) + 4 * slot, &character);
                    return Ok(());
                }
            }
        }
        Err(limit_error("font character code ? exceeds the limit of 128 non-ASCII characters"))
    }

    fn write(&mut self, source: &GlyphSource) -> EncodedGlyph {
        let paragraph = (self.out.start_section() / 16) as u16;
        source.write_runs(self.out);
        let mut code = [0; 2];
        if self.properties.is_compiled {
            for (code, &table) in code.iter_mut().zip(self.properties.tables()) {
                *code = source.write_code(table == OWN_TABLE, self.out);
            }
        }
        EncodedGlyph { character: source.character, paragraph, code, width: source.width }
    }

    /// Writes the tables, with a fallback for every slot that has no glyph.
    fn finish(&mut self) {
        let empty_glyph =
            self.write(&GlyphSource { character: '\0', width: 0, for_each_run: &|_| () });
        let own_glyph = |slot: u8| self.slots[usize::from(slot)];
        let space = own_glyph(b' ')
            .unwrap_or(EncodedGlyph { width: self.properties.height.div_ceil(2), ..empty_glyph });
        for slot in 0..=u8::MAX {
            let fallback = || match slot {
                b' ' | b'\t' => Some(space),
                _ if slot.is_ascii_alphabetic() => own_glyph(slot ^ (b'a' ^ b'A')),
                _ => None,
            };
            let glyph =
                own_glyph(slot).or_else(fallback).or(own_glyph(b'?')).unwrap_or(empty_glyph);
            let width = u16::from(glyph.width);
            let is_drawn = slot.is_ascii() && !matches!(slot, b'\n' | b'\r');
            let utf8_width = if is_drawn { width } else { NEVER_FITS };
            for (code, &table) in glyph.code.into_iter().zip(self.properties.tables()) {
                let offset = 16 * table + u16::from(slot) * entry::SIZE;
                let words = [code, glyph.paragraph.wrapping_sub(table), width, utf8_width];
                self.out.set(offset.into(), words.map(u16::to_le_bytes).as_flattened());
            }
        }
    }
}
