//! Text in the built-in font and in a font made from an image.

use core::hint::black_box;

use treize::gfx::sprite::Form;
use treize::prelude::*;

use bench::inputs::{DRAW_COUNT, pattern_colour};
use bench::runner::Runner;

const LINE: &str = "The quick brown fox jumps over a lazy do";
const ACCENTED: &str = "Le cœur déçu mais l’âme plutôt naïve, ça";
const CYRILLIC: &str = "Съешь же ещё этих мягких французских бул";
const PARAGRAPH: &str = "It was the best of times, it was the worst of times, it was the age of \
    wisdom, it was the age of foolishness, it was the epoch of belief, it was the epoch of incredulity.";

pub fn run(runner: &mut Runner) -> Result<(), Error> {
    let builtin = runner.time_once("text-build-builtin", Font::builtin)?;
    let image = render_font_image(&builtin)?;
    let ascii: [u8; 95] = core::array::from_fn(|index| b' ' + index as u8);
    let ascii = str::from_utf8(&ascii).unwrap_or_default();
    let shaded = runner
        .time_once("text-build-picture", || Font::from_picture(&image, ascii, Form::Compiled))?;
    let uncompiled = Font::from_picture(&image, ascii, Form::Runs)?;
    let russian: FixedString<190> = {
        let mut list = FixedString::new();
        let characters = (' '..='<').chain('А'..='я').chain(['Ё', 'ё']);
        characters.for_each(|character| list.push(character).unwrap_or_default());
        list
    };
    let russian = Font::from_picture(&image, &russian, Form::Compiled)?;
    let mut panel = Surface::new(336, 200)?;
    let mut panel = panel.canvas();

    let rows: [u8; DRAW_COUNT] = core::array::from_fn(|index| (index * 23 % 192) as u8);
    let line = black_box(LINE);
    macro_rules! time {
        ($name:literal, $font:ident, |$canvas:pat_param, $y:ident| $draw:expr) => {
            runner.time_draws($name, $font.memory(), rows.iter(), |$canvas, &y| {
                let $y = i32::from(y);
                $draw
            })
        };
    }
    let style = |y: i32| builtin.coloured(y as u8);
    time!("text", builtin, |canvas, y| canvas.text(style(y), (0, y), line));
    time!("text-short", builtin, |canvas, y| canvas.text(style(y), (y, y), "Score"));
    time!("text-accents", builtin, |canvas, y| canvas.text(style(y), (0, y), ACCENTED));
    time!("text-cyrillic", russian, |canvas, y| canvas.text(&russian, (0, y), CYRILLIC));
    time!("text-number", builtin, |canvas, y| canvas.text(style(y).right_aligned(), (99, y), y));
    time!("text-centred-short", builtin, |canvas, y| canvas.text(
        style(y).centred(),
        (99, y),
        "Score"
    ));
    time!("text-numbers", builtin, |canvas, y| {
        canvas.text(style(y), (0, y), format_args!("Score {:06}  Lives {}", y * 991, y % 10))
    });
    time!("text-centred", builtin, |canvas, y| canvas.text(style(y).centred(), (160, y), line));
    time!("text-wrapped", builtin, |canvas, y| canvas.text(
        style(y).wrapped(200),
        (9, y / 2),
        PARAGRAPH
    ));
    time!("text-cut-sides", builtin, |canvas, y| {
        canvas.clipped(Rect::new(3, 0, 313, 200)).text(style(y), (0, y), line)
    });
    time!("text-cut-top", builtin, |canvas, y| canvas.text(style(y), (0, -1 - y % 7), line));
    time!("text-surface", builtin, |_, y| panel.text(style(y), (0, y), line));
    time!("text-picture", shaded, |canvas, y| canvas.text(&shaded, (0, y), line));
    time!("text-picture-solid", shaded, |canvas, y| canvas.text(shaded.coloured(7), (0, y), line));
    time!("text-picture-runs", uncompiled, |canvas, y| canvas.text(&uncompiled, (0, y), line));
    Ok(())
}

/// Renders the built-in font's ASCII glyphs as a font image: multicoloured, shadowed and 9 pixels
/// tall.
fn render_font_image(builtin: &Font) -> Result<Surface, Error> {
    let mut image = Surface::new(16 * 9 + 1, 6 * 10 + 1)?;
    let mut canvas = image.canvas();
    canvas.clear(u8::MAX);
    for (index, character) in (0..).zip(' '..='~') {
        let width = if " !',.:;il|".contains(character) { 6 } else { 8 };
        let mut cell = canvas.view(Rect::new(1 + index % 16 * 9, 1 + index / 16 * 10, width, 9));
        cell.clear(0);
        cell.text(builtin.coloured(1), (1, 1), character);
        cell.text(builtin.coloured(pattern_colour(0, 0, index % 8) + 1), (0, 0), character);
    }
    Ok(image)
}
