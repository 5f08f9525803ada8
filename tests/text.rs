//! Fonts, fallbacks and layout. `tests/dos` compares seeded cases with a per-pixel reference.

use std::cell::Cell;
use std::fmt::{self, Display};

use treize::asset::{Asset, pack};
use treize::gfx::pcx;
use treize::gfx::sprite::Form;
use treize::gfx::text::{Style, Text};
use treize::host;
use treize::prelude::*;

fn read_pixels(surface: &Surface) -> Vec<u8> {
    surface.bounds().points().map(|point| surface.pixel(point).unwrap()).collect()
}

fn render<'a>(style: impl Into<Style<'a>>, text: impl Text) -> Vec<u8> {
    let mut surface = Surface::new(320, 80).unwrap();
    surface.canvas().text(style, (100, 0), text);
    read_pixels(&surface)
}

/// Creates a font of `count` one-pixel glyphs, in colours 1, 2 and so on, for `characters`.
fn create_dot_font(characters: &str, count: i32) -> Result<Font, Error> {
    let image =
        Surface::from_fn(
            2 * count + 1,
            1,
            |x, _| if x % 2 == 0 { 255 } else { (x / 2 + 1) as u8 },
        )?;
    Font::from_picture(&image, characters, Form::Compiled)
}

/// Returns the characters whose glyphs a font with only `characters` draws for `text`.
fn resolve_glyphs(characters: &str, text: &str) -> String {
    let characters: Vec<char> = characters.chars().collect();
    let font = create_dot_font(&String::from_iter(&characters), characters.len() as i32).unwrap();
    let row = &render(&font, text)[100..][..font.measure(text).x as usize];
    row.iter()
        .map(|&dot| dot.checked_sub(1).map_or('_', |dot| characters[usize::from(dot)]))
        .collect()
}

fn load_showcase_font() -> Font {
    let file = include_bytes!("../examples/showcase/assets/letters.pcx");
    let mut decoder = pcx::Decoder::new(file.as_slice()).unwrap();
    let mut image = Surface::new(decoder.width().into(), decoder.height().into()).unwrap();
    let mut row = vec![0; decoder.width().into()];
    for y in 0..image.height() {
        decoder.read_indices(&mut row).unwrap();
        image.write_row((0, y), &row);
    }
    let characters: String = (' '..='~').chain("àâçèéêëîïôùûüÉ".chars()).collect();
    Font::from_picture(&image, &characters, Form::Compiled).unwrap()
}

#[test]
fn builtin_font_glyphs_match_source_file() {
    let font = Font::builtin().unwrap();
    let mut characters = (' '..='\x7F').chain('\u{A0}'..='ÿ').chain("Œœ€".chars());
    let lines: Vec<&str> = include_str!("../src/gfx/text/builtin.txt").lines().collect();
    for band in lines.chunks(9) {
        let text: String = characters.by_ref().take(16).collect();
        let art: Vec<String> = band[1..].iter().map(|row| row.replace(' ', "")).collect();
        for (pixels, art) in render(&font, text.as_str()).chunks(320).zip(art) {
            let row = pixels[100..][..art.len()]
                .iter()
                .map(|&colour| if colour == 15 { '#' } else { '.' });
            assert_eq!(row.collect::<String>(), art, "in {text}");
        }
    }
    assert_eq!(characters.next(), None);
}

#[test]
fn missing_characters_use_fallback_glyphs() {
    assert_eq!(resolve_glyphs("éeÉE?", "éèÉÈ"), "éeÉE");
    assert_eq!(resolve_glyphs("eÉ?", "éÉE"), "eÉe");
    assert_eq!(resolve_glyphs("ÉEZ?", "éèežŽ#語"), "ÉEEZZ??");
    assert_eq!(resolve_glyphs("'\"-.?", "‘’“”«»–—…"), "''\"\"\"\"--...");
    assert_eq!(resolve_glyphs("OESA?", "œßÆe\u{301}"), "OESSAEE");
    assert_eq!(resolve_glyphs("ŒŁЖΩŸ?", "œłжωÿ"), "ŒŁЖΩŸ");
    assert_eq!(resolve_glyphs("ΣҐ?", "ςґ"), "ΣҐ");
    assert_eq!(resolve_glyphs("1?", "1 1\u{A0}1\t1\r"), "1_1_1_1");
    assert_eq!(resolve_glyphs("1", "1x1"), "11");
}

#[test]
fn case_fallback_matches_unicode_case_mapping() {
    let latin = ('À'..='ž').filter(|letter| !"İı".contains(*letter));
    for capital in latin.chain('Ά'..='Ϋ').chain('Ѐ'..='Я').filter(|letter| letter.is_uppercase())
    {
        let (capital, small) = (capital.to_string(), capital.to_lowercase().to_string());
        assert_eq!(
            (resolve_glyphs(&capital, &small), resolve_glyphs(&small, &capital)),
            (capital, small)
        );
    }
}

#[test]
fn font_holds_128_colliding_non_ascii_characters() {
    let colliding_characters =
        |count| (1..=count).filter_map(|n| char::from_u32(0x1_F000 + 128 * n));
    let characters: String = colliding_characters(128).collect();
    assert_eq!(resolve_glyphs(&characters, &characters), characters);
    assert!(!create_dot_font(&characters, 128).unwrap().has('é'));
    let error = create_dot_font(&colliding_characters(129).collect::<String>(), 129).err().unwrap();
    assert!(error.to_string().contains("limit of 128"));
}

#[test]
fn invalid_font_image_or_character_list_returns_error() {
    let free = treize::far::largest_free();
    let message = |font: Result<Font, Error>| font.err().unwrap().to_string();
    assert!(message(create_dot_font("ab", 3)).contains("more glyphs than the 2 listed"));
    assert!(message(create_dot_font("abcd", 3)).contains("fewer glyphs (3)"));
    assert!(message(create_dot_font("aba", 3)).contains("code 97 is listed more than once"));
    assert!(message(create_dot_font("a\nb", 3)).contains("LF"));
    let wide = Surface::from_fn(66, 1, |x, _| u8::from(x == 0)).unwrap();
    assert!(message(Font::from_picture(&wide, "a", Form::Runs)).contains("65x1 exceeds 64 by 64"));
    drop(wide);
    assert_eq!(treize::far::largest_free(), free);
    host::set_far_memory(1000);
    assert!(matches!(Font::builtin(), Err(Error::OutOfMemory { .. })));
}

#[test]
fn wrapped_text_breaks_at_spaces_and_inside_long_words() {
    let font = Font::builtin().unwrap();
    for (text, lines) in [
        ("one two three", "one\ntwo\nthree"),
        ("a b c d e", "a b c\nd e"),
        ("exact   fit  ", "exact\nfit"),
        ("a abcdefghijkl m", "a\nabcde\nfghij\nkl m"),
        ("a 10\u{A0}km", "a\n10 km"),
        ("  ab cd\r\n\r\nef", "  ab\ncd\n\nef"),
    ] {
        let style = font.centred();
        assert!(render(style.wrapped(40), text) == render(style, lines), "{text:?}");
        assert_eq!(style.wrapped(40).measure(text), style.measure(lines), "{text:?}");
    }
    assert_eq!(font.wrapped(0).measure("abc"), Point::new(8, 24));
    assert_eq!(font.measure(""), Point::new(0, 8));
    assert_eq!(font.spaced(11).measure("ab \n"), Point::new(24, 19));
}

#[test]
fn text_accepts_display_values_of_any_length() {
    struct CallCounter<'a>(&'a Cell<u32>, usize);
    impl Display for CallCounter<'_> {
        fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
            self.0.update(|calls| calls + 1);
            write!(f, "{}end", "x".repeat(self.1))
        }
    }
    let font = Font::builtin().unwrap();
    assert!(render(&font, -13) == render(&font, "-13"));
    assert!(render(&font, format_args!("{:03}é", 7)) == render(&font, "007é"));

    let (style, calls) = (font.right_aligned(), &Cell::new(0));
    assert!(render(style, &CallCounter(calls, 253)) == render(style, &CallCounter(calls, 100_000)));
    assert_eq!(calls.get(), 3);
    assert_eq!(style.measure(&CallCounter(calls, 100_000)).x, 800_024);
}

#[test]
fn font_round_trips_through_asset_pack() {
    let (font, mut writer) = (load_showcase_font(), pack::Writer::default());
    let (index, _) = writer.add("letters", &font).unwrap();
    let loaded = Asset::<Font>::new(index, writer.finish().leak()).load().unwrap();
    assert!(loaded.has('É') && loaded.measure("i").x < loaded.measure("W").x);
    assert!(render(&loaded, "Été ~") == render(&font, "Été ~"));
    assert!(render(loaded.coloured(3), "Été ~") == render(font.coloured(3), "Été ~"));
}

#[test]
fn text_over_backdrop_is_presented_then_erased() {
    let font = Font::builtin().unwrap();
    let mut screen = Screen::open(&Palette::BLACK).unwrap();
    screen.set_backdrop(Surface::new(320, 200).unwrap()).unwrap();
    for text in ["", "One pass", "Two\nlines", "Déjà", &"wide ".repeat(20), ""] {
        screen.canvas().view(Rect::new(30, 20, 250, 90)).text(&font, (5, 7), text);
        let frame = read_pixels(screen.surface());
        screen.present();
        assert!(host::shown_pixels()[..] == frame, "{text:?}");
        assert!(read_pixels(screen.surface()).iter().all(|&pixel| pixel == 0), "{text:?}");
    }
}
