//! Tile sets, maps, markers and previews.

use cargo_treize::import::image::Picture;
use treize::map::{Markers, Wrap};
use treize::prelude::*;

use super::{TestDirectory, collect_pixels, create_palette, get_texel, render_pixels};
use crate::common::commands::{capture_output, create_tool_command};

#[test]
fn csv_file_builds_map_for_named_tile_set() {
    let options = "a.pcx: tiles 8\nb.pcx: tiles 16x16\nsky.txt: for B.PCX, wrap x\n\
                   maps/cave.csv: for \"a.pcx\" wrap";
    let directory = TestDirectory::new("csv", options).with_image("a.pcx", 24, 8, get_texel);
    let directory = directory.with_image("b.pcx", 16, 16, get_texel).file("sky.txt", "0\t0\n");
    let built = directory.file("maps/cave.csv", "2;-1;-2147483647\r\n").build();

    let (cave, tiles): (TileMap, TileSet) = (built.load("MAPS_CAVE"), built.load("A"));
    let expected = |x, y| [get_texel(16 + x, y), 254, get_texel(31 - x, y)][x as usize / 8];
    assert_eq!(
        render_pixels(24, 8, |canvas| cave.draw(canvas, &tiles, (24, -8))),
        collect_pixels(24, 8, expected)
    );
    let sky: TileMap = built.load("SKY");
    assert_eq!((sky.bounds(), sky.wraps), (Rect::new(0, 0, 32, 16), Wrap::Horizontally));
}

#[test]
fn tile_set_includes_used_flips_and_respects_budget() {
    let size = |options: &str, map: &str| {
        let directory = TestDirectory::new("prepared", options).file("m.csv", map);
        let directory =
            directory.with_image("t.pcx", 32, 32, |x, y| if x > y { 0 } else { get_texel(x, y) });
        directory.build().load::<TileSet>("T").memory()
    };
    assert_eq!(size("t.pcx: tiles 32", "-2147483648") - size("t.pcx: tiles 32", "0"), 32 * 32);
    assert!(size("t.pcx: tiles 32 masked", "0") > size("budget: 0\nt.pcx: tiles 32 masked", "0"));
}

#[test]
fn tile_flags_are_shared_between_sets_and_tile_animations_advance() {
    let options = "a.pcx: tiles 8, flag solid 0-1 3, flag ice_2 1,\n  animate 1 - 3 every 100 ms\n\
                   b.pcx: tiles 8, masked, flag ice_2 0";
    let directory = TestDirectory::new("flags", options).with_image("a.pcx", 32, 8, get_texel);
    let built = directory.with_image("b.pcx", 8, 8, get_texel).build();
    let (mut a, b): (TileSet, TileSet) = (built.load("A"), built.load("B"));
    assert_eq!(([0, 1, 2, 3].map(|id| a.flags(id)), b.flags(0)), ([1, 3, 0, 1], 2));
    assert_eq!((a.is_masked(), b.is_masked()), (false, true));
    assert!(
        built.source.contains("ICE_2: ::treize::map::TileFlags = ::treize::map::TileFlags::bit(1)")
    );
    a.set_time(250);
    assert_eq!([0, 1, 2, 3].map(|id| a.showing(id)), [0, 3, 1, 2]);
}

#[test]
fn map_image_deduplicates_repeated_and_flipped_tiles() {
    let picture = |x: i32, y: i32| match (x / 8, x % 8) {
        (0 | 1, x) => get_texel(x, y),
        (2, x) => get_texel(7 - x, y),
        (3, x) => get_texel(x, 7 - y),
        (4, x) => get_texel(7 - x, 7 - y),
        (5, _) => 0,
        _ => 9,
    };
    for (options, count, transparent_colour) in
        [("p.pcx: map 8", 3, 0), ("p.pcx: map 8, masked, wrap y", 2, 254)]
    {
        let built = TestDirectory::new("cut", options).with_image("p.pcx", 64, 8, picture).build();
        let (map, tiles): (TileMap, TileSet) = (built.load("P"), built.load("P_TILES"));
        let expected =
            collect_pixels(
                64,
                8,
                |x, y| if x / 8 == 5 { transparent_colour } else { picture(x, y) },
            );
        assert_eq!(render_pixels(64, 8, |canvas| map.draw(canvas, &tiles, (0, 0))), expected);
        assert_eq!((tiles.count(), map.get((7, 0))), (count, Some(Tile::new(count - 1))));
        assert_eq!(
            [map.get((5, 0)) == Some(Tile::EMPTY), map.wraps.y()],
            [transparent_colour != 0; 2]
        );
    }
    let blank =
        TestDirectory::new("cut", "p.pcx: map 8 masked").with_image("p.pcx", 8, 8, |_, _| 0);
    assert_eq!(blank.build().load::<TileMap>("P").get((0, 0)), Some(Tile::EMPTY));
}

#[test]
fn opaque_map_uses_flips_only_if_they_save_an_eighth() {
    for (tiles, has_flip) in [(8, true), (9, false)] {
        let picture = |x: i32, y| get_texel(if x < 8 { 15 - x } else { x }, y);
        let directory = TestDirectory::new("few-flips", "p.pcx: map 8").with_image(
            "p.pcx",
            tiles * 8,
            8,
            picture,
        );
        let map: TileMap = directory.build().load("P");
        assert_eq!(map.tiles().any(Tile::is_flipped_x), has_flip);
    }
}

#[test]
fn marker_layer_builds_without_tile_set() {
    let directory =
        TestDirectory::new("markers", "thing: markers 16, door 4, big_bat 9\nt.csv: for Thing");
    let built = directory.file("t.csv", "-1,9\n4,-1\n").build();
    let found: Vec<_> =
        built.load::<Markers<u16>>("T").iter().map(|marker| (marker.kind, marker.area)).collect();
    assert_eq!(found, [(9, Rect::new(16, 0, 16, 16)), (4, Rect::new(0, 16, 16, 16))]);
    assert!(built.source.contains("Markers<Thing>") && built.source.contains("BigBat = 9,"));
}

/// Runs `cargo treize preview`, and returns its output and, on success, the saved image.
fn run_preview_command(directory: &TestDirectory, arguments: &[&str]) -> (String, Option<Picture>) {
    let game = directory.0.parent().unwrap();
    let (code, text, errors) = capture_output(
        create_tool_command("preview -o shown.pcx").args(arguments).current_dir(game),
    );
    (text + &errors, (code == 0).then(|| Picture::open(game.join("shown.pcx")).unwrap()))
}

#[test]
fn map_preview_renders_map_and_downscales_large_map() {
    let directory =
        TestDirectory::new("preview", "a.pcx: tiles 8\nb.pcx: tiles 8\nm.csv: for a.pcx");
    let directory =
        directory.with_image("a.pcx", 16, 8, get_texel).with_image("b.pcx", 8, 8, |_, _| 5);
    let directory =
        directory.file("m.csv", "1,0").file("../wide.csv", "0,".repeat(600) + &"1,".repeat(400));
    let assert_preview = |arguments: &[&str], width, height, get_pixel: &dyn Fn(i32, i32) -> u8| {
        let (text, picture) = run_preview_command(&directory, arguments);
        let expected = collect_pixels(width, height, get_pixel)
            .into_iter()
            .map(|index| create_palette()[index]);
        assert!(picture.expect(&text).colours().eq(expected), "{arguments:?}");
        text
    };
    assert_preview(&["assets/m.csv"], 16, 8, &|x, y| get_texel(x ^ 8, y));
    let shrunk = |x: i32, y: i32| get_texel(x * 2 % 8 + if x < 2400 { 0 } else { 8 }, y * 2);
    let text = assert_preview(&["wide.csv", "--tiles", "a.pcx"], 4000, 4, &shrunk);
    assert!(text.contains("a map of 1000x1 for a.pcx, shrunk 2 times"), "{text}");

    for (arguments, phrase) in [
        (&["wide.csv"][..], "there are: a.pcx, b.pcx"),
        (&["assets/m.csv", "--tiles=b.pcx"], "m.csv, row 1, column 1"),
        (&["wide.csv", "-C", "elsewhere"], "no assets.txt"),
        (&["assets/a.pcx", "--tiles", "a.pcx"], "only for the preview of a map"),
    ] {
        let (text, picture) = run_preview_command(&directory, arguments);
        assert!(picture.is_none() && text.contains(phrase), "{text}");
    }
}

#[test]
fn map_preview_does_not_overwrite_tile_image() {
    let directory =
        TestDirectory::new("own-tiles", "m.pcx: tiles 8").with_image("m.pcx", 16, 8, get_texel);
    let directory = directory.file("m.csv", "1,0");
    let (tiles, map) = (directory.path("m.pcx"), directory.path("m.csv"));
    let before = std::fs::read(&tiles).unwrap();
    let preview = cargo_treize::assets::MapPreview::new(&map, None, &directory.0).unwrap();
    crate::common::assert_error_contains(
        preview.save(&tiles).unwrap_err(),
        &["m.pcx", "would replace"],
    );
    assert_eq!(std::fs::read(&tiles).unwrap(), before);
}
