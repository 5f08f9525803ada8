//! Sprites, fonts, tables, names and the budget.

use cargo_treize::link::Format;
use treize::gfx::BlendTable;
use treize::prelude::*;

use super::{TestDirectory, collect_pixels, create_palette, get_texel, render_pixels};

#[test]
fn sprite_sheet_options_set_frames_anchor_and_durations() {
    let options = "walk.pcx: frames 8x4, count 3, anchor 2 -1, duration 50 70 ms\nsky.pcx: picture";
    let directory = TestDirectory::new("sheet", options).with_image("walk.pcx", 16, 8, get_texel);
    let built = directory.with_image("sky.pcx", 3, 2, |x, _| x as u8).build();
    let walk: Sprite = built.load("WALK");
    assert_eq!((walk.frame_count(), walk.duration()), (3, 190));
    assert_eq!(walk.frame(0).bounds((10, 10)), Rect::new(8, 11, 8, 4));
    let third = render_pixels(8, 4, |canvas| canvas.draw(walk.frame_at(120), (2, -1)));
    assert_eq!(third, collect_pixels(8, 4, |x, y| get_texel(x, y + 4)));

    let sky: Surface = built.load("SKY");
    assert_eq!(render_pixels(3, 2, |canvas| canvas.blit(&sky, (0, 0))), [0, 1, 2, 0, 1, 2]);
    assert!(built.load::<Palette>("PALETTE").0[..251] == create_palette().0[..251]);
}

#[test]
fn equivalent_option_syntax_gives_same_pack() {
    let pack = |options: &str| {
        TestDirectory::new("spellings", options)
            .with_image("art/My bat.pcx", 16, 8, get_texel)
            .build()
            .pack
    };
    let expected = pack("art/My bat.pcx: frames 8x8, anchor 4 7, duration 90");
    assert_ne!(pack(""), expected);
    for options in [
        "\u{FEFF}# bat: x\r\n\r\n ART\\my BAT.PCX :\tFrames 8 X 8; Anchor=(4,7) duration 90ms # : \r\n\x1A",
        "“art/My bat.pcx”: sprite frame 8×8\r  anchor 4 7, # feet: here\r\r\tdurations 90, 90",
        "\"art/My bat.pcx\":\n  frames\u{A0}8 8\n  # a comment\n  anchor 4 7 duration 90\n",
    ] {
        assert!(pack(options) == expected, "{options:?}");
    }
}

#[test]
fn animated_gif_defines_sprite_frames_and_durations() {
    let gif = "-size 4x2 -delay 5 xc:red -delay 20 xc:blue spin.gif";
    let built = TestDirectory::new("gif", "").with_converted_image(gif).build();
    let (spin, palette): (Sprite, Palette) = (built.load("SPIN"), built.load("PALETTE"));
    assert_eq!((spin.frame_count(), spin.width(), spin.duration()), (2, 4, 250));
    let colour =
        |time| palette[render_pixels(1, 1, |canvas| canvas.draw(spin.frame_at(time), (0, 0)))[0]];
    assert_eq!([49, 50].map(colour), [Rgb::new(63, 0, 0), Rgb::new(0, 0, 63)]);

    TestDirectory::new("gif", "spin.gif: count 1")
        .with_converted_image(gif)
        .assert_build_error(&["spin.gif", "its own frames"]);
    TestDirectory::new("gif", "spin.gif: picture")
        .with_converted_image(gif)
        .assert_build_error(&["spin.gif", "only a sprite"]);
}

#[test]
fn sprite_transparency_follows_index_zero_key_or_opaque_option() {
    for (options, expected_transparency) in [
        ("", [true, false, false]),
        ("a.pcx: key #FF00ff", [false, false, true]),
        ("a.pcx: opaque", [false; 3]),
    ] {
        let directory = TestDirectory::new("transparent", options);
        let sprite: Sprite =
            directory.with_image("a.pcx", 3, 1, |x, _| [0, 9, 255][x as usize]).build().load("A");
        let shown = render_pixels(3, 1, |canvas| {
            canvas.clear(1);
            canvas.draw(&sprite, (0, 0));
        });
        assert_eq!([0, 1, 2].map(|x| shown[x] == 1), expected_transparency, "{options}");
    }
}

#[test]
fn font_option_defines_character_set() {
    let glyphs = |x, y| if y == 0 { 9 } else { [9, 4, 9, 5, 6, 9, 7, 7, 7, 9][x as usize] };
    let directory =
        |options| TestDirectory::new("font", options).with_image("f.pcx", 10, 2, glyphs);
    let font: Font = directory("f.pcx: font\n  \":é\" \"\"\"\"").build().load("F");
    assert_eq!([":", "é", "\""].map(|text| font.measure(text).x), [1, 2, 3]);
    directory("f.pcx: font").assert_build_error(&["f.pcx", "lists 95 characters", "fewer glyphs"]);
}

#[test]
fn blend_tables_use_game_palette() {
    let options =
        "palette: a.pcx # fixed\nglass: blend 25%, colours 1-40\nglow: add\nshade: multiply";
    let built = TestDirectory::new("tables", options).with_image("a.pcx", 1, 1, |_, _| 1).build();
    let [glass, glow, shade] =
        ["GLASS", "GLOW", "SHADE"].map(|name| built.load::<BlendTable>(name));
    assert_eq!([glass.get(20, 4), glass.get(60, 60)], [8, 40]);
    assert_eq!([glow.get(20, 4), shade.get(63, 21)], [24, 21]);
}

#[test]
fn budget_selects_cheapest_upgrades_and_is_never_exceeded() {
    let build = |kilobytes: usize, format| {
        let directory = TestDirectory::new("budget", &format!("budget: {kilobytes} KB"));
        directory
            .with_image("big.pcx", 64, 64, get_texel)
            .with_image("small.pcx", 8, 8, get_texel)
            .build_for(format)
    };
    let unoptimised = build(0, Format::Exe);
    assert!(unoptimised.get_report_line("SMALL").contains("RLE"));
    for kilobytes in [1, 4, 16, 64] {
        assert!(
            build(kilobytes, Format::Exe).pack.len() <= unoptimised.pack.len() + kilobytes * 1024
        );
    }
    let partly_optimised = build(2, Format::Exe);
    assert!(
        partly_optimised.get_report_line("SMALL").contains("edge-clipped")
            && partly_optimised.get_report_line("BIG").contains("RLE")
    );
    assert!(build(500, Format::Exe).get_report_line("BIG").contains("mirrored"));
    assert!(build(500, Format::Com).get_report_line("SMALL").contains("compiled;"));
}

#[test]
fn constant_names_follow_paths_and_unknown_files_are_ignored() {
    let mut directory = TestDirectory::new("names", "").file("notes.txt", "1,2");
    directory = directory.file("._ship.pcx", "junk").file("~$level.csv", "junk");
    for name in ["foes/Big bat.PCX", "1up.pcx", "épée.pcx", "v1.2.pcx"] {
        directory = directory.with_image(name, 1, 1, get_texel);
    }
    let built = directory.build();
    for constant in ["FOES_BIG_BAT", "ASSET_1UP", "ÉPÉE", "V1_2"] {
        assert!(built.source.contains(&format!("pub const {constant}: ")), "{}", built.source);
    }
    assert!(built.get_report_line("notes.txt").contains("left out"));
}
