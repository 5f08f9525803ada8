//! Which pixels of a sprite are transparent, by file format and option.

use treize::prelude::*;

use super::{BuildOutput, TestDirectory};

/// Returns the number of opaque pixels in frame 0 of the sprite `A`.
fn count_opaque_pixels(built: &BuildOutput) -> usize {
    let sprite: Sprite = built.load("A");
    let points = Rect::new(0, 0, sprite.width(), sprite.height()).points();
    points.filter(|&point| sprite.frame(0).covers((0, 0), point)).count()
}

#[test]
fn png_indexed_by_its_encoder_is_opaque_with_exact_colours() {
    let png = include_bytes!("../pictures/fixtures/opaque-indexed.png");
    let directory = TestDirectory::new("opaque-indexed", "").file("a.png", png);
    let built = directory.build();
    assert_eq!(count_opaque_pixels(&built), 256);

    let (sprite, palette): (Sprite, Palette) = (built.load("A"), built.load("PALETTE"));
    let indices = super::render_pixels(16, 16, |canvas| canvas.draw(&sprite, (0, 0)));
    let source = cargo_treize::import::image::Picture::open(directory.path("a.png")).unwrap();
    assert!(source.colours().eq(indices.into_iter().map(|index| palette[index])));
}

#[test]
fn index_zero_is_transparent_in_pcx_and_bmp_or_when_masked() {
    for (name, option, expected_count) in [
        ("a.pcx", "", 2),
        ("a.bmp", "", 2),
        ("a.gif", "", 3),
        ("a.gif", "masked", 2),
        ("a.bmp", "opaque", 3),
    ] {
        let directory = TestDirectory::new("index-zero", &format!("{name}: {option}"));
        let built = directory.with_image(name, 3, 1, |x, _| 40 * x as u8).build();
        assert_eq!(count_opaque_pixels(&built), expected_count, "{name}: {option}");
    }
}

#[test]
fn single_colour_png_or_gif_is_opaque_unless_masked() {
    for name in ["a.png", "a.gif"] {
        let create = |option: &str| {
            TestDirectory::new("single-colour", &format!("{name}: {option}"))
                .with_converted_image(&format!("-size 4x4 xc:red {name}"))
        };
        assert_eq!(count_opaque_pixels(&create("").build()), 16, "{name}");
        create("masked").assert_build_error(&[name, "no opaque pixel"]);
    }
}

#[test]
fn declared_transparency_needs_no_option() {
    for output in ["png8:a.png", "png32:a.png", "a.gif", "a.bmp"] {
        let arguments = format!("xc:red xc:none xc:blue xc:black +append +repage {output}");
        let built = TestDirectory::new("declared", "").with_converted_image(&arguments).build();
        assert_eq!(count_opaque_pixels(&built), 3, "{output}");
    }
}

#[test]
fn sprite_without_opaque_pixel_returns_error() {
    let create = |options: &str| {
        TestDirectory::new("no-opaque", options).with_image("a.pcx", 2, 1, |x, _| 255 * x as u8)
    };
    create("a.pcx: frames 1x1, count 1").assert_build_error(&["a.pcx", "no opaque pixel"]);
    assert_eq!(count_opaque_pixels(&create("a.pcx: frames 1x1").build()), 0);
    TestDirectory::new("no-opaque", "")
        .with_converted_image("xc:none a.png")
        .assert_build_error(&["a.png", "no opaque pixel"]);

    let palette_only =
        TestDirectory::new("no-opaque", "palette: a.pcx").with_image("a.pcx", 1, 1, |_, _| 0);
    assert_eq!(palette_only.build().load::<Palette>("PALETTE")[255], super::create_palette()[255]);
}
