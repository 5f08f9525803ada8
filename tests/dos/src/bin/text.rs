//! Compares text with a per-pixel reference implementation that has its own layout code.
#![no_std]

use core::fmt::{self, Display};

use dos_tests::{TestSurface, parse_case_count, random_coordinate};
use treize::gfx::sprite::Form;
use treize::gfx::text::{Alignment, Style};
use treize::prelude::*;

/// The characters of every test font. The first four are ASCII, and `œ` and `Ó` hash to the same
/// slot.
const CHARACTERS: [char; 9] = ['a', 'W', 'g', '@', ' ', '\u{A0}', 'œ', 'Ó', '€'];
const SEPARATOR: u8 = 255;

/// A font, with an image of the same glyphs.
struct Typeface {
    font: Font,
    image: Surface,
    glyphs: [Rect; CHARACTERS.len()],
}

impl Typeface {
    /// Returns the built-in font, with an image of single characters, whose pixels the host's tests
    /// verify.
    fn builtin() -> Result<Self, Error> {
        let (font, mut image) = (Font::builtin()?, Surface::new(99, 8)?);
        let glyphs = core::array::from_fn(|index| Rect::new(8 * index as i32, 0, 8, 8));
        for (character, glyph) in CHARACTERS.into_iter().zip(glyphs) {
            image.canvas().text(&font, glyph.top_left(), character);
        }
        Ok(Self { font, image, glyphs })
    }

    fn random(rng: &mut Rng) -> Result<Self, Error> {
        let max_side = if rng.chance(1, 6) { Font::LARGEST_GLYPH } else { 12 };
        let glyphs: [Rect; _] = core::array::from_fn(|index| {
            let (x, y) = (index as i32 % 3 * (max_side + 1), index as i32 / 3 * (max_side + 1));
            Rect::new(x + 1, y + 1, rng.range(1..=max_side), rng.range(1..=max_side))
        });
        let (transparent_eighths, colours) =
            (rng.below(8), if rng.chance(1, 3) { 6..7 } else { 1..255 });
        let mut image = Surface::new(3 * (max_side + 1), 3 * (max_side + 1))?;
        let mut canvas = image.canvas();
        canvas.clear(SEPARATOR);
        for position in glyphs.into_iter().flat_map(Rect::points) {
            let colour =
                if rng.chance(transparent_eighths, 8) { 0 } else { rng.range(colours.clone()) };
            canvas.set_pixel(position, colour as u8);
        }
        let form = if rng.chance(1, 4) { Form::Runs } else { Form::Compiled };
        let font = Font::from_picture(&image, "aWg@ \u{A0}œÓ€", form)?;
        Ok(Self { font, image, glyphs })
    }

    fn glyph(&self, character: char) -> Rect {
        self.glyphs[CHARACTERS.iter().position(|&known| known == character).unwrap()]
    }

    fn width(&self, text: &str) -> i32 {
        text.chars().map(|character| self.glyph(character).width()).sum()
    }

    fn height(&self) -> i32 {
        self.glyphs.iter().map(|glyph| glyph.height()).max().unwrap()
    }

    /// Splits the paragraph `text` into its first line and the remainder, if any.
    fn split_first_line<'a>(&self, text: &'a str, wrap: Option<i32>) -> (&'a str, Option<&'a str>) {
        let Some(limit) = wrap else { return (text, None) };
        let mut width = 0;
        let overflow = text.char_indices().find(|&(offset, character)| {
            width += self.glyph(character).width();
            width > limit && character != ' ' && offset > 0
        });
        let Some((overflow, _)) = overflow else { return (text.trim_end_matches(' '), None) };
        let word = text[..overflow].rfind(' ').map_or(0, |space| space + 1);
        let next = if text[..word].trim_end_matches(' ').is_empty() { overflow } else { word };
        (text[..next].trim_end_matches(' '), Some(&text[next..]))
    }
}

/// A `Display` wrapper that writes its text one character at a time.
struct PerCharacter<'a>(&'a str);

impl Display for PerCharacter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.chars().try_for_each(|character| character.fmt(f))
    }
}

fn main() -> Result<(), Error> {
    let mut rng = Rng::new(1);
    let mut changed = 0;
    let builtin = Typeface::builtin()?;
    for size in TestSurface::SIZES {
        let (mut test_surface, mut reference) =
            (TestSurface::new(size)?, Surface::new(size.0, size.1)?);
        for batch in 0..parse_case_count() / 10 {
            let random = Typeface::random(&mut rng)?;
            for case in 10 * batch..10 * (batch + 1) {
                let typeface = if case % 3 == 0 { &builtin } else { &random };
                changed +=
                    check_random_text(&mut test_surface, &mut reference, typeface, &mut rng, case);
            }
        }
    }
    println!("{changed} pixels drawn");
    Ok(())
}

fn random_text(rng: &mut Rng) -> FixedString<1800> {
    let len = if rng.chance(1, 10) { rng.range(250..600) } else { rng.range(0..24) };
    let alphabet = &CHARACTERS[..if rng.chance(1, 2) { 4 } else { CHARACTERS.len() }];
    let [spaces, line_feeds] =
        [[0, 60, 200], [0, 0, 1 + 400 / (len as u32 + 1)]].map(|rates| *rng.pick(&rates).unwrap());
    let mut text = FixedString::new();
    for _ in 0..len {
        let character = match () {
            _ if rng.chance(line_feeds, 400) => '\n',
            _ if rng.chance(spaces, 400) => ' ',
            _ => *rng.pick(alphabet).unwrap(),
        };
        text.push(character).unwrap();
    }
    text
}

fn check_random_text(
    test_surface: &mut TestSurface,
    reference: &mut Surface,
    face: &Typeface,
    rng: &mut Rng,
    case: u32,
) -> u32 {
    let (view, text) = (test_surface.random_view(rng), random_text(rng));
    let colour = rng.chance(1, 2).then(|| rng.below(4) as u8 * 80);
    let (alignment, halves) = match rng.below(4) {
        0 => (Alignment::Centre, 1),
        1 => (Alignment::Right, 2),
        _ => (Alignment::Left, 0),
    };
    let max_wrap_width = if rng.chance(1, 5) { 3000 } else { 120 };
    let wrap = rng.chance(1, 3).then(|| rng.range(-2..max_wrap_width));
    let step = if rng.chance(1, 4) { rng.range(0..20) } else { face.height() };
    let mut position = Point::new(
        random_coordinate(rng, 60, view.width()),
        random_coordinate(rng, face.height(), view.height()),
    );
    if text.len() > 250 && wrap.is_none() && halves == 0 {
        position.x = -rng.range(0..2500);
    }

    let mut canvas = reference.canvas();
    canvas.clear(0);
    let mut canvas = canvas.view(view);
    let (mut top, mut size) = (0, Point::ZERO);
    for paragraph in text.split('\n') {
        let mut rest = Some(paragraph);
        while let Some(text) = rest {
            let line;
            (line, rest) = face.split_first_line(text, wrap);
            let mut left = -(face.width(line) * halves / 2);
            for glyph in line.chars().map(|character| face.glyph(character)) {
                let destination =
                    Rect::new(left, top, glyph.width(), glyph.height()).moved(position);
                for to in destination.intersection(canvas.clip()).into_iter().flat_map(Rect::points)
                {
                    if let Some(glyph_colour @ 1..) =
                        face.image.pixel(to - destination.top_left() + glyph.top_left())
                    {
                        canvas.set_pixel(to, colour.map_or(glyph_colour, |_| 1));
                    }
                }
                left += glyph.width();
            }
            size = Point::new(size.x.max(face.width(line)), top + face.height());
            top += step;
        }
    }

    let style = Style::from(&face.font).aligned(alignment).spaced(step as u16);
    let style = colour.map_or(style, |colour| style.coloured(colour));
    let style = wrap.map_or(style, |width| style.wrapped(width));
    assert!(style.measure(&text) == size, "case {case}: measured size differs from the reference");
    let is_plain = rng.chance(2, 3);
    let mut draw = |canvas: &mut Canvas| match is_plain {
        true => canvas.text(style, position, &*text),
        false => canvas.text(style, position, &PerCharacter(&text)),
    };
    let mut expected = |point: Point, under| match reference.pixel(point + view.top_left()) {
        Some(glyph_colour @ 1..) => colour.unwrap_or(glyph_colour),
        _ => under,
    };
    test_surface.check(case, view, &mut draw, style.bounds(position, &text), &mut expected)
}
