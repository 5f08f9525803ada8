//! The built-in font, read from `builtin.txt` at compile time.

use super::Font;
use super::builder::{FontProperties, GlyphSource, RunVisitor};
use crate::Error;
use crate::gfx::sprite::Form;

const SIDE: usize = 8;
/// The font's colour: white in the VGA's default palette.
const SOLID_COLOUR: u8 = 15;

/// The inclusive character ranges in `builtin.txt`, in file order.
const CHARACTER_RANGES: [(char, char); 4] =
    [(' ', '\x7F'), ('\u{A0}', 'ÿ'), ('Œ', 'œ'), ('€', '€')];

/// Each glyph's rows, with the leftmost pixel in the lowest bit.
static GLYPHS: [[u8; SIDE]; 195] = parse(include_bytes!("builtin.txt"));

/// Parses `text`: bands of glyphs separated by spaces, each band under a comment line.
const fn parse<const COUNT: usize>(mut text: &[u8]) -> [[u8; SIDE]; COUNT] {
    let mut glyphs = [[0; SIDE]; COUNT];
    let (mut first, mut x, mut y, mut in_comment) = (0, 0, 0, false);
    while let [byte, rest @ ..] = text {
        match byte {
            b'\n' if in_comment => in_comment = false,
            _ if in_comment => {}
            b';' => in_comment = true,
            b'\n' if y + 1 == SIDE => (first, x, y) = (first + x / SIDE, 0, 0),
            b'\n' => (x, y) = (0, y + 1),
            b'#' | b'.' => {
                glyphs[first + x / SIDE][y] |= ((*byte == b'#') as u8) << (x % SIDE);
                x += 1;
            }
            b' ' | b'\r' => assert!(x % SIDE == 0, "builtin.txt: glyph width is not 8"),
            _ => panic!("builtin.txt: pixel is not `#` or `.`"),
        }
        text = rest;
    }
    assert!(first == COUNT, "builtin.txt: glyph count differs from COUNT");
    glyphs
}

impl Font {
    /// Creates the built-in font: 8 by 8 pixels, in colour 15, with ASCII, Latin-1, `Œ`, `œ` and
    /// `€`.
    #[doc(alias = "default_font")]
    pub fn builtin() -> Result<Self, Error> {
        Self::builtin_as(Form::Compiled)
    }

    /// Creates the [built-in font](Self::builtin) in `form`. With [`Form::Runs`] the font is not
    /// compiled, which saves memory for text that is seldom drawn.
    pub fn builtin_as(form: Form) -> Result<Self, Error> {
        Self::build_builtin(form, &|_| true)
    }

    /// Creates the [built-in font](Self::builtin) in `form`, with only the characters that occur in
    /// `texts`. Other characters are drawn as in any font that lacks them.
    ///
    /// ```
    /// use treize::gfx::sprite::Form;
    /// use treize::prelude::*;
    ///
    /// let digits = Font::builtin_subset(Form::Compiled, &["0123456789"])?;
    /// assert_eq!(digits.measure("42"), Font::builtin()?.measure("42"));
    /// assert!(digits.memory() < Font::builtin()?.memory() / 4);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn builtin_subset(form: Form, texts: &[&str]) -> Result<Self, Error> {
        let is_used =
            |character: char| texts.iter().any(|text| text.chars().any(|other| other == character));
        Self::build_builtin(form, &is_used)
    }

    fn build_builtin(form: Form, is_included: &dyn Fn(char) -> bool) -> Result<Self, Error> {
        FontProperties {
            height: SIDE as u8,
            solid_colour: Some(SOLID_COLOUR),
            is_compiled: form > Form::Runs,
        }
        .build(&|add| {
            let characters = CHARACTER_RANGES.iter().flat_map(|&(first, last)| first..=last);
            for (character, rows) in characters.zip(&GLYPHS).filter(|glyph| is_included(glyph.0)) {
                let for_each_run = &|visit: &mut RunVisitor| for_each_run(rows, visit);
                add(&GlyphSource { character, width: SIDE as u8, for_each_run })?;
            }
            Ok(())
        })
    }
}

fn for_each_run(rows: &[u8; SIDE], visit: &mut RunVisitor) {
    for (y, &row) in rows.iter().enumerate() {
        let mut bits = u32::from(row);
        while bits != 0 {
            let start = bits.trailing_zeros();
            // A carry from the run's first bit clears the run, and sets the bit after it.
            let carried = bits + (1 << start);
            visit(
                y as u8,
                start as u8,
                &[SOLID_COLOUR; SIDE][start as usize..carried.trailing_zeros() as usize],
            );
            bits &= carried;
        }
    }
}
