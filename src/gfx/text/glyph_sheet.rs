//! Fonts that are extracted from an image.

use super::Font;
use super::builder::{FontProperties, GlyphSource, RunVisitor};
use crate::Error;
use crate::gfx::Surface;
use crate::gfx::sprite::Form;
use crate::math::Rect;
use crate::storage::create_limit_error;
use crate::sys::segment::Segment;

impl Font {
    /// Creates a proportional font, in any colours, from an `image` that has a glyph for each of
    /// `characters`.
    ///
    /// The image's top-left pixel has the colour that separates the glyphs. Each glyph is a
    /// rectangle of other colours, in which 0 is transparent, and includes its own spacing. Glyphs
    /// are ordered left to right, in top-aligned rows. Any `form` above [`Form::Runs`] compiles the
    /// glyphs.
    ///
    /// ```
    /// use treize::gfx::sprite::Form;
    /// use treize::prelude::*;
    ///
    /// let rows = [[9, 9, 9, 9, 9, 9, 9], [9, 4, 0, 9, 5, 6, 0]];
    /// let picture = Surface::from_fn(7, 2, |x, y| rows[y as usize][x as usize])?;
    /// let font = Font::from_picture(&picture, ".-", Form::Compiled)?;
    /// assert_eq!(font.measure("-.-"), Point::new(8, 1));
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "from_image")]
    pub fn from_picture(image: &Surface, characters: &str, form: Form) -> Result<Self, Error> {
        let sheet = GlyphSheet { image, separator: image.row(0).byte_unchecked(0) };
        sheet.measure_properties(form)?.build(&|add| {
            let (mut characters, mut glyph_count) = (characters.chars(), 0);
            sheet.for_each_glyph(&mut |area| {
                let character = characters.next().ok_or_else(|| {
                    create_limit_error(
                        "font image has more glyphs than the ? listed characters",
                        &[glyph_count],
                    )
                })?;
                glyph_count += 1;
                let for_each_run = &|visit: &mut RunVisitor| sheet.for_each_run(area, visit);
                add(&GlyphSource { character, width: area.width() as u8, for_each_run })
            })?;
            characters.next().map_or(Ok(()), |_| {
                Err(create_limit_error(
                    "font image has fewer glyphs (?) than listed characters",
                    &[glyph_count],
                ))
            })
        })
    }
}

struct GlyphSheet<'a> {
    image: &'a Surface,
    separator: u8,
}

impl GlyphSheet<'_> {
    fn measure_properties(&self, form: Form) -> Result<FontProperties, Error> {
        let (mut height, mut solid_colour, mut has_several) = (0, None, false);
        self.for_each_glyph(&mut |area| {
            if area.width().max(area.height()) > Font::LARGEST_GLYPH {
                return Err(create_limit_error(
                    "glyph size ?x? exceeds 64 by 64; check the separator colour",
                    &[area.width(), area.height()],
                ));
            }
            height = height.max(area.height() as u8);
            self.for_each_run(area, &mut |_, _, pixels| {
                has_several = has_several
                    || pixels.iter().any(|&pixel| *solid_colour.get_or_insert(pixel) != pixel);
            });
            Ok(())
        })?;
        Ok(FontProperties {
            height,
            solid_colour: solid_colour.filter(|_| !has_several),
            is_compiled: form > Form::Runs,
        })
    }

    fn for_each_run(&self, glyph: Rect, visit: &mut RunVisitor) {
        let row = &mut [0; Font::LARGEST_GLYPH as usize][..glyph.width() as usize];
        for y in 0..glyph.height() {
            self.image.row(glyph.top + y).read_unchecked(glyph.left as u16, row);
            let mut x = 0;
            while x < row.len() {
                let start = x;
                while x < row.len() && row[x] != 0 {
                    x += 1;
                }
                if start < x {
                    visit(y as u8, start as u8, &row[start..x]);
                }
                x += 1;
            }
        }
    }

    /// Calls `visit` with each glyph's rectangle, in the reading order of the top-left corners.
    fn for_each_glyph(
        &self,
        visit: &mut dyn FnMut(Rect) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (width, height) = (self.image.width(), self.image.height());
        let is_glyph = |row: Segment, x: i32| row.byte_unchecked(x as u16) != self.separator;
        for top in 0..height {
            let (row, mut right) = (self.image.row(top), 0);
            while right < width {
                let left = right;
                while right < width && is_glyph(row, right) {
                    right += 1;
                }
                if left < right && (top == 0 || !is_glyph(self.image.row(top - 1), left)) {
                    let below = (top..height).find(|&y| !is_glyph(self.image.row(y), left));
                    visit(Rect { left, top, right, bottom: below.unwrap_or(height) })?;
                }
                right += 1;
            }
        }
        Ok(())
    }
}
