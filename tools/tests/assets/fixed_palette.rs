//! The palette that `palette:` defines, and fonts that are mapped to it.

use cargo_treize::import::image::Picture;
use treize::prelude::*;

use super::{TestDirectory, render_pixels};

const STRIP: &[u8] = include_bytes!("../pictures/fixtures/rgba-strip.png");

fn create_strip_directory(test: &str, options: &str) -> TestDirectory {
    TestDirectory::new(test, &format!("palette: strip.png\n{options}")).file("strip.png", STRIP)
}

#[test]
fn true_colour_strip_fills_entries_from_one_in_order() {
    let directory = create_strip_directory("strip", "");
    let colours: Vec<Rgb> = Picture::open(directory.path("strip.png")).unwrap().colours().collect();
    assert_eq!((colours.len(), colours[0]), (32, Rgb::from_rgb8([0xBE, 0x4A, 0x2F])));

    let built = directory.build();
    assert_eq!(built.load::<Palette>("PALETTE").0[1..=32], colours);
    let sprite: Sprite = built.load("STRIP");
    assert_eq!(render_pixels(32, 1, |canvas| canvas.draw(&sprite, (0, 0))), Vec::from_iter(1..=32));

    let enlarged =
        directory.with_converted_image("strip.png -sample 256x8! png24:strip.png").build();
    assert_eq!(enlarged.load::<Palette>("PALETTE"), built.load("PALETTE"));
}

#[test]
fn indexed_strip_keeps_every_colour_available() {
    let directory = create_strip_directory("indexed-strip", "");
    let built =
        directory.with_converted_image("strip.png -alpha off -type palette strip.png").build();
    assert!(
        built.get_report_line("PALETTE").contains("entry 255 repeats entry 0"),
        "{}",
        built.report
    );
    assert!(built.get_report_line("STRIP").contains("became 255, with a colour error of 0 "));
}

#[test]
fn true_colour_palette_of_255_or_256_colours_keeps_its_order() {
    for (colour_count, first_entry) in [(255, 1), (256, 0)] {
        let directory = TestDirectory::new("full-strip", "palette: a.png");
        let directory = directory.with_image("a.png", colour_count, 1, |x, _| x as u8);
        let palette: Palette =
            directory.with_converted_image("a.png png24:a.png").build().load("PALETTE");
        assert_eq!(palette.0[first_entry..], super::create_palette().0[..colour_count.into()]);
    }
}

#[test]
fn font_separator_has_no_colour_error_and_never_merges_with_glyphs() {
    // The palette has no magenta, and its nearest colour to #F8F8F8 is the glyphs' white.
    for separator in ["magenta", "#F8F8F8"] {
        let directory = create_strip_directory("separator", "f.png: font \"ab\"");
        let sheet = format!(
            "xc:{separator} xc:white xc:{separator} xc:white xc:none +append +repage png32:f.png"
        );
        let built = directory.with_converted_image(&sheet).build();
        assert!(built.get_report_line("F").ends_with("with exact colours"), "{}", built.report);
        let font: Font = built.load("F");
        assert_eq!(render_pixels(3, 1, |canvas| canvas.text(&font, (0, 0), "ab")), [20, 20, 254]);
        assert_eq!(["a", "b"].map(|text| font.measure(text).x), [1, 2]);
    }
}
