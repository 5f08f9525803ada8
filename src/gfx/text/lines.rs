//! Breaks text into lines of glyphs as it is formatted. Measuring and drawing both start here.

use core::fmt::{self, Write};
use core::ops::Range;

use super::glyph::{NEVER_FITS, Table};
use super::{Font, Style, Text};
use crate::gfx::kernel::glyph_decode;

/// The capacity of the ring buffer of the most recent glyphs.
const RING_CAPACITY: usize = 256;

/// One laid-out line of text.
pub struct Line<'a> {
    pub width: i32,
    /// The line's distance in pixels below the first line.
    pub top: i32,
    /// The indices of the line's glyphs, from the start of the text.
    glyphs: Range<usize>,
    /// The ring buffer of recent glyphs, or `None` if the line's first glyph has been overwritten.
    ring: Option<&'a [u8; RING_CAPACITY]>,
    font: &'a Font,
    text: &'a dyn Text,
}

impl Line<'_> {
    /// Calls `part` with consecutive chunks of the line's glyph slots.
    pub fn for_each_part(&self, part: &mut dyn FnMut(&[u8])) {
        if let Some(ring) = self.ring {
            let (wrapped, first) = ring.split_at(self.glyphs.start % RING_CAPACITY);
            let len = self.glyphs.len();
            part(&first[..len.min(first.len())]);
            if len > first.len() {
                part(&wrapped[..len - first.len()]);
            }
        } else {
            let filter = LineFilter { count: 0, glyph_range: self.glyphs.clone(), part };
            self.text.write_to(&mut GlyphDecoder { font: self.font, out: filter });
        }
    }
}

/// Calls `visit` with each line of `text`. Empty text has one line, and each `\n` starts another.
pub fn for_each_line(style: &Style, text: &dyn Text, visit: &mut dyn FnMut(&Line)) {
    let breaker = LineBreaker {
        style,
        text,
        visit,
        table: style.font.table(style.colour),
        wrap_width: style.wrap.unwrap_or(i32::MAX),
        ring: [0; RING_CAPACITY],
        top: 0,
        first: 0,
        pen: Cursor::default(),
        spaces: Cursor::default(),
        word: Cursor::default(),
    };
    let mut decoder = GlyphDecoder { font: style.font, out: breaker };
    text.write_to(&mut decoder);
    decoder.out.push_line_feed();
}

/// A consumer of text that has been decoded to a font's glyphs.
trait GlyphSink {
    /// Consumes a prefix of the text by a fast path, if possible, and returns its length in bytes.
    fn consume_prefix(&mut self, _text: &str) -> usize {
        0
    }

    /// Consumes the glyph in `slot`, which is part of a word.
    fn push_letter(&mut self, slot: u8);
    fn push_space(&mut self);
    fn push_line_feed(&mut self);
}

/// A formatter sink that decodes UTF-8 to glyph slots.
struct GlyphDecoder<'a, G> {
    font: &'a Font,
    out: G,
}

impl<G: GlyphSink> Write for GlyphDecoder<'_, G> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let mut rest = text.chars();
        loop {
            let consumed_bytes = self.out.consume_prefix(rest.as_str());
            rest = rest.as_str().get(consumed_bytes..).unwrap_or_default().chars();
            match rest.next() {
                None => return Ok(()),
                Some(' ') => self.out.push_space(),
                Some('\n') => self.out.push_line_feed(),
                Some('\r') => {}
                Some(character) => {
                    self.font.for_each_slot(character, &mut |slot| self.out.push_letter(slot))
                }
            }
        }
    }
}

/// A position between two glyphs.
#[derive(Clone, Copy, Default)]
struct Cursor {
    /// The number of preceding glyphs in the text.
    count: usize,
    /// The distance in pixels from the start of the line.
    x: i32,
}

/// A glyph sink that breaks text into lines, at line feeds and at the wrap width.
struct LineBreaker<'a> {
    style: &'a Style<'a>,
    text: &'a dyn Text,
    visit: &'a mut dyn FnMut(&Line),
    table: Table<'a>,
    wrap_width: i32,
    ring: [u8; RING_CAPACITY],
    /// The current line's top. `first` is the index of its first glyph.
    top: i32,
    first: usize,
    pen: Cursor,
    /// The start of the line's last run of spaces. `word` is the start of the word after them. Both
    /// are initially the start of the line.
    spaces: Cursor,
    word: Cursor,
}

impl LineBreaker<'_> {
    /// Appends the glyph in `slot` at the pen position.
    #[inline(always)]
    fn push_glyph(&mut self, slot: u8) {
        self.ring[self.pen.count % RING_CAPACITY] = slot;
        self.pen = Cursor { count: self.pen.count + 1, x: self.end_of(slot) };
    }

    /// Returns `cursor` moved back over spaces if `over_spaces` is true and otherwise over letters,
    /// no further than the glyph index `first`.
    #[inline(never)]
    fn scan_back(&self, mut cursor: Cursor, first: usize, over_spaces: bool) -> Cursor {
        while cursor.count > first
            && let slot = self.ring[(cursor.count - 1) % RING_CAPACITY]
            && (slot == b' ') == over_spaces
        {
            cursor = Cursor { count: cursor.count - 1, x: cursor.x - self.table.width(slot) };
        }
        cursor
    }

    #[inline(always)]
    fn record_space(&mut self, start: Cursor, end: Cursor) {
        if self.word.count != start.count {
            self.spaces = start;
        }
        self.word = end;
    }

    /// Returns the column after the glyph in `slot`, if it is drawn at the pen position.
    #[inline(always)]
    fn end_of(&self, slot: u8) -> i32 {
        self.pen.x.saturating_add(self.table.width(slot))
    }

    /// Ends the current line at `end`, and starts the next line at `next`.
    fn break_line(&mut self, end: Cursor, next: Cursor) {
        (self.visit)(&Line {
            width: end.x,
            top: self.top,
            glyphs: self.first..end.count,
            ring: (self.pen.count - self.first <= RING_CAPACITY).then_some(&self.ring),
            font: self.style.font,
            text: self.text,
        });
        self.top = self.top.saturating_add(self.style.line_height);
        self.pen.x -= next.x;
        let start = Cursor { count: next.count, x: 0 };
        (self.first, self.spaces, self.word) = (start.count, start, start);
    }
}

impl GlyphSink for LineBreaker<'_> {
    /// Consumes the leading characters that need no slot search and cause no line break.
    #[inline(always)]
    fn consume_prefix(&mut self, text: &str) -> usize {
        let Cursor { count, x } = self.pen;
        // Only the slow path uses saturating arithmetic.
        if x > self.wrap_width.min(i32::MAX / 2) {
            return 0;
        }
        let max_width = (self.wrap_width - x).min(i32::from(NEVER_FITS) - 1) as u16;
        let (font, slots) = (self.style.font.segment(), &mut self.ring[count % RING_CAPACITY..]);
        let progress = glyph_decode::decode_glyph_slots(font, self.table, text, slots, max_width);
        self.pen = Cursor {
            count: count + usize::from(progress.glyphs),
            x: x + i32::from(progress.width),
        };
        if self.style.wrap.is_some() {
            let word = self.scan_back(self.pen, count, false);
            if word.count > count {
                self.record_space(self.scan_back(word, count, true), word);
            }
        }
        progress.bytes.into()
    }

    fn push_letter(&mut self, slot: u8) {
        if self.end_of(slot) > self.wrap_width {
            if self.spaces.count > self.first {
                self.break_line(self.spaces, self.word);
            }
            if self.end_of(slot) > self.wrap_width && self.pen.x > 0 {
                self.push_line_feed();
            }
        }
        self.push_glyph(slot);
    }

    fn push_space(&mut self) {
        let start = self.pen;
        self.push_glyph(b' ');
        self.record_space(start, self.pen);
    }

    fn push_line_feed(&mut self) {
        let drops_spaces = self.style.wrap.is_some() && self.word.count == self.pen.count;
        self.break_line(if drops_spaces { self.spaces } else { self.pen }, self.pen);
    }
}

/// A sink that selects one line's glyphs while the whole text is formatted again.
struct LineFilter<'a> {
    count: usize,
    glyph_range: Range<usize>,
    part: &'a mut dyn FnMut(&[u8]),
}

impl GlyphSink for LineFilter<'_> {
    fn push_letter(&mut self, slot: u8) {
        if self.glyph_range.contains(&self.count) {
            (self.part)(&[slot]);
        }
        self.count += 1;
    }

    fn push_space(&mut self) {
        self.push_letter(b' ');
    }

    fn push_line_feed(&mut self) {}
}
