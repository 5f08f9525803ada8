//! Clips lines of text, and chooses the fastest way to draw each glyph.

use super::glyph::{NEVER_FITS, Table, entry};
use super::{Alignment, Style, Text, lines};
use crate::gfx::Canvas;
use crate::gfx::kernel::ClippedRegion;
use crate::gfx::kernel::glyphs::{self, GlyphRuns};
use crate::gfx::sprite::COMPILED_STRIDE;
use crate::math::{Point, Rect};

impl Canvas<'_> {
    /// Draws `text` in `style`, which is a [`Font`](super::Font) or a [`Style`]. `position` is the
    /// top of the first line, and the left, centre or right of every line, according to the
    /// alignment.
    #[doc(alias("draw_text", "print"))]
    #[inline(always)]
    pub fn text<'a>(
        &mut self,
        style: impl Into<Style<'a>>,
        position: impl Into<Point>,
        text: impl Text,
    ) {
        let (style, position) = (style.into(), position.into());
        if let (Some(plain), None) = (text.as_plain(), style.wrap) {
            let is_left = style.alignment == Alignment::Left;
            if let Some(start) =
                if is_left { Some(position) } else { align_ascii_line(&style, position, plain) }
                && self.try_draw_ascii_line(&style, start, plain)
            {
                return;
            }
        }
        self.draw_text_lines(&style, position, &text);
    }

    /// Draws the common case, one fully visible line of ASCII, without layout. Returns false for
    /// other text, after drawing only glyphs that the full layout draws too.
    #[inline(never)]
    fn try_draw_ascii_line(&mut self, style: &Style, position: Point, text: &str) -> bool {
        let (corner, height) = (position + self.shift, style.font.line_height());
        let starts_inside = (corner.x as u32) < self.visible.x as u32
            && (corner.y as u32) < self.visible.y as u32
            && corner.y + height <= self.visible.y;
        let Some(offset) = self.direct().filter(|_| starts_inside && style.font.is_compiled) else {
            return false;
        };
        let (remaining_count, width) = glyphs::run_code::<{ entry::UTF8_WIDTH }>(
            style.font.table(style.colour),
            text.as_bytes(),
            style.colour.unwrap_or(0),
            self.pixels.skip(0),
            offset + corner.y as u16 * COMPILED_STRIDE + corner.x as u16,
            (self.visible.x - corner.x) as u16,
        );
        if let (Some(dirty_mask), 0, 1..) = (&mut self.dirty_mask, remaining_count, width) {
            dirty_mask.mark(corner + self.corner, Point::new(width.into(), height));
        }
        remaining_count == 0
    }

    #[inline(never)]
    fn draw_text_lines(&mut self, style: &Style, position: Point, text: &dyn Text) {
        let (font, colour) = (style.font, style.colour);
        lines::for_each_line(style, text, &mut |line| {
            let left = style.alignment.left_edge(position.x, line.width);
            let area = Rect::new(
                left,
                position.y.saturating_add(line.top),
                line.width,
                font.line_height(),
            );
            self.paint(area, |to, corner| {
                let is_full_height = i32::from(to.height) == font.line_height();
                let mut renderer = LineRenderer {
                    uses_code: font.is_compiled && is_full_height && to.stride == COMPILED_STRIDE,
                    to,
                    table: font.table(colour),
                    colour,
                    x: area.left - corner.x,
                    top: (corner.y - area.top) as u8,
                };
                line.for_each_part(&mut |slots| renderer.draw(slots));
            });
        });
    }
}

/// Returns the top-left corner of `text` aligned at `position`, if `text` is one line of ASCII.
#[inline(never)]
fn align_ascii_line(style: &Style, position: Point, text: &str) -> Option<Point> {
    let table = style.font.table(style.colour);
    let (count, width) =
        table.measure_fitting::<{ entry::UTF8_WIDTH }>(text.as_bytes(), NEVER_FITS - 1);
    (count == text.len())
        .then(|| Point::new(style.alignment.left_edge(position.x, width.into()), position.y))
}

/// The state for drawing the visible part of one line.
struct LineRenderer<'a> {
    to: ClippedRegion<'a>,
    table: Table<'a>,
    colour: Option<u8>,
    uses_code: bool,
    /// The region's column for the next glyph. `top` is the glyph row at the region's top.
    x: i32,
    top: u8,
}

impl LineRenderer<'_> {
    fn draw(&mut self, mut slots: &[u8]) {
        let end = i32::from(self.to.width);
        while let [slot, rest @ ..] = slots
            && self.x < end
        {
            let right = self.x + self.table.width(*slot);
            if self.x >= 0 && right <= end {
                slots = self.draw_unclipped(slots, (end - self.x) as u16);
                continue;
            }
            if right > 0 {
                let glyph = glyphs::glyph_segment(self.table, *slot);
                glyphs::draw_clipped_glyph(
                    glyph,
                    self.colour,
                    &mut self.to,
                    self.x as i16,
                    self.top,
                );
            }
            (slots, self.x) = (rest, right);
        }
    }

    /// Draws as many of `slots` as fit in `max_width` columns, and returns the remaining slots.
    #[inline(always)]
    fn draw_unclipped<'s>(&mut self, slots: &'s [u8], max_width: u16) -> &'s [u8] {
        let (table, colour, offset) = (self.table, self.colour, self.to.offset + self.x as u16);
        let (remaining_count, width) = if self.uses_code {
            let (colour, to) = (colour.unwrap_or(0), self.to.pixels.skip(0));
            glyphs::run_code::<{ entry::WIDTH }>(table, slots, colour, to, offset, max_width)
        } else {
            let (count, width) = table.measure_fitting::<{ entry::WIDTH }>(slots, max_width);
            let to = ClippedRegion { offset, width, pixels: self.to.pixels.skip(0), ..self.to };
            GlyphRuns::new(to, table, &slots[..count], colour, self.top).run();
            (slots.len() - count, width)
        };
        self.x += i32::from(width);
        &slots[slots.len() - remaining_count..]
    }
}
