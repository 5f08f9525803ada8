//! Ground tiles, from the blank sheet to the screen, and the maps of a grid.

use std::path::Path;

use cargo_treize::assets::MapPreview;
use cargo_treize::import::image::Picture;
use treize::map::grid::{CellShape, Grid, Ground};
use treize::prelude::*;

use super::{TestDirectory, collect_pixels, get_texel, render_pixels};
use crate::common::commands::{capture_output, create_tool_command};

/// Runs `cargo treize tile` with `arguments`, and returns its standard output or its error.
fn run_tile_command(arguments: &str, output: &Path) -> Result<String, String> {
    let (code, text, errors) =
        capture_output(create_tool_command(&format!("tile {arguments} -o")).arg(output));
    if code == 0 { Ok(text) } else { Err(errors) }
}

#[test]
fn blank_tile_sheet_matches_cell_shape_and_builds_with_printed_options() {
    for (arguments, name, shape) in [
        ("square 5", "t.pcx", CellShape::square(5)),
        ("isometric 32x16", "t.pcx", CellShape::isometric(32, 16)),
        ("Flat-Hex 9", "t.pcx", CellShape::flat_hex(9)),
        ("pointy hex 12", "t.pcx", CellShape::pointy_hex(12)),
        ("isometric hex 16", "t.png", CellShape::isometric_hex(16)),
    ] {
        let directory = TestDirectory::new("blank", "");
        let stdout =
            run_tile_command(&format!("{arguments} --columns 3 --rows 2"), &directory.path(name))
                .unwrap();
        assert!(
            run_tile_command(arguments, &directory.path(name))
                .unwrap_err()
                .contains("already exists")
        );
        let directory = directory.file("assets.txt", stdout.lines().last().unwrap());
        let ground: Ground = directory.build().load("T");
        assert_eq!((ground.shape(), ground.count()), (shape, 6));

        let sprite: Sprite =
            directory.file("assets.txt", format!("{name}: key #FF00FF")).build().load("T");
        let Point { x: width, y: height } = shape.size();
        let is_grey = |x, y| sprite.frame(0).covers((0, 0), (x + width, y + height)).into();
        assert_eq!(
            collect_pixels(width, height, is_grey),
            collect_pixels(width, height, |x, y| shape.covers((x, y)).into())
        );
    }
    let unwritten = TestDirectory::new("blank", "").path("t.pcx");
    for (arguments, cause) in [
        ("hex 16", "flat hex 16, pointy hex 16"),
        ("isometric 33x16", "even"),
        ("isometric 32", "a number is missing"),
        ("flat hex 129", "from 2 to 128"),
        ("square 16 --rows 0", "would be 16x0"),
        ("square 256 --columns 65535", "pixels a side"),
    ] {
        assert!(
            run_tile_command(arguments, &unwritten).unwrap_err().contains(cause),
            "{arguments}"
        );
    }
    assert!(!unwritten.exists());
}

#[test]
fn ground_tiles_are_masked_and_gaps_are_reported_or_patched() {
    let directory = |options: &str| {
        let masked_texel = |x, y| if (x, y) == (12, 2) || x >= 16 { 0 } else { get_texel(x, y) };
        let directory =
            TestDirectory::new("ground", &format!("t.pcx: ground isometric 8x4 {options}"));
        directory.with_image("t.pcx", 24, 4, masked_texel).file("m.csv", "1,0")
    };
    directory("").assert_build_error(&["t.pcx", "tile 1", "1 in all", "x 12, y 2", "`patch`"]);
    directory("")
        .with_image("t.pcx", 9, 4, get_texel)
        .assert_build_error(&["the image is 9x4", "tiles of 8x4"]);
    for (options, gap_colour) in [("patch", get_texel(12, 1)), ("opaque", 0)] {
        let built = directory(options).build();
        assert_eq!(built.get_report_line("T").contains("1 pixels patched"), options == "patch");
        let (ground, map): (Ground, TileMap) = (built.load("T"), built.load("M"));
        let grid = Grid::for_map(ground.shape(), &map).unwrap();
        let expected = |x, y| match grid.cell_at((x, y)).map(|cell| cell.x) {
            None => 254,
            Some(0) if (x, y) == (4, 2) => gap_colour,
            Some(0) => get_texel(x + 8, y),
            Some(_) => get_texel(x - 4, y - 2),
        };
        assert_eq!(
            render_pixels(12, 6, |canvas| ground.draw(canvas, &grid, &map)),
            collect_pixels(12, 6, expected)
        );

        let (directory, palette) = (directory(options), built.load::<Palette>("PALETTE"));
        let preview = MapPreview::new(&directory.path("m.csv"), None, &directory.0).unwrap();
        preview.save(&directory.path("preview.pcx")).unwrap();
        let shown =
            collect_pixels(12, 6, |x, y| grid.cell_at((x, y)).map_or(0, |_| expected(x, y)));
        let picture = Picture::open(directory.path("preview.pcx")).unwrap();
        assert!(picture.colours().eq(shown.into_iter().map(|index| palette[index])));
    }
    directory("patch")
        .file("m.csv", "0,3")
        .assert_build_error(&["m.csv, row 1, column 2", "t.pcx has 3 tiles"]);
}

#[test]
fn scenery_map_indexes_sprite_frames_and_form_option_overrides_budget() {
    let options = "budget: 0\ns.pcx: frames 8x8, anchor 4 8, compiled\nm.csv: for s.pcx\n\
                   f.pcx: fastest";
    let directory = TestDirectory::new("scenery", options).with_image("s.pcx", 16, 8, get_texel);
    let directory = directory.with_image("f.pcx", 8, 8, get_texel).file("m.csv", "-1,-2147483647");
    let built = directory.build();
    assert_eq!(built.load::<TileMap>("M").get((1, 0)), Some(Tile::new(1).flip_x(true)));
    assert!(
        built.get_report_line("S").contains("compiled;")
            && built.get_report_line("F").contains("edge-clipped")
    );
    directory.file("m.csv", "2").assert_build_error(&["row 1, column 1", "s.pcx has 2 tiles"]);
}
