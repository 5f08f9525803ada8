//! Terrain tile sets, drawn or generated, and terrain maps.

use std::collections::{BTreeSet, HashMap};

use cargo_treize::assets::{MapPreview, TerrainReport};
use treize::map::terrain::{Cell, Pair, Terrain, TerrainMap, TerrainSet};
use treize::prelude::*;

use super::{TestDirectory, render_pixels};

const CAVE: &str = "palette: cave.pcx\ncave.pcx: terrain 8, lava, rock, ice, rock over lava surf";

/// Terrain `t` has colours from `40 * t + 1`, and `t + 1` variants.
fn create_textures(side: i32) -> impl Fn(i32, i32) -> u8 {
    move |x, y| {
        if x / side > y / side { 0 } else { (y / side * 40 + 1 + (x * 3 + y * 5) % 23) as u8 }
    }
}

fn read_tile(tiles: &TileSet, id: u16) -> Vec<u8> {
    let side = tiles.size().pixels();
    super::collect_pixels(side, side, |x, y| tiles.pixel(Tile::new(id), (x, y)).unwrap())
}

/// Every side of every tile of a painted map must show the same terrains as the side that it meets.
#[test]
fn generated_transition_tiles_join_seamlessly() {
    for side in [8, 16, 32] {
        let built = TestDirectory::new(
            "terrain-joins",
            &format!("palette: land.pcx\nland.pcx: terrain {side}"),
        )
        .with_image("land.pcx", 6 * side as u16, 6 * side as u16, create_textures(side))
        .build();
        assert!(built.get_report_line("LAND").contains("161 tiles, 140 of them generated"));
        let (tiles, rng) = (built.load::<TileSet>("LAND"), &mut Rng::new(1));
        let set = TerrainSet::new(&[1, 2, 3, 4, 5, 6], TerrainSet::DEFAULT_PAIRS);
        let mut map = TerrainMap::new(&set, tiles.size(), (40, 40), Terrain::MUD).unwrap();
        let terrain_at = |tile, x, y| tiles.pixel(tile, (x, y)).unwrap() / 40;
        let mut actual = BTreeSet::new();
        for round in 0..240 {
            // Each pair in turn, with a little of the rest.
            let pair = TerrainSet::DEFAULT_PAIRS[round % 5];
            map.paint(map.cells(), pair.influenced);
            for stroke in 0..60 {
                let terrain = if stroke % 20 == 0 {
                    Terrain::new(rng.below(6) as u8)
                } else {
                    pair.influencer
                };
                map.paint(
                    Rect::new(rng.range(0..40), rng.range(0..40), rng.range(1..3), 1),
                    terrain,
                );
            }
            for (x, y) in (0..39 * 39).map(|index| (index % 39, index / 39)) {
                let [here, right, below] = [(x, y), (x + 1, y), (x, y + 1)]
                    .map(|position| map.tile_map().get(position).unwrap());
                actual.extend(here.id());
                for along in 0..side {
                    assert_eq!(
                        terrain_at(here, side - 1, along),
                        terrain_at(right, 0, along),
                        "{here:?} {right:?}"
                    );
                    assert_eq!(
                        terrain_at(here, along, side - 1),
                        terrain_at(below, along, 0),
                        "{here:?} {below:?}"
                    );
                }
            }
        }
        assert_eq!(actual.len(), 161);

        let mut outlines = HashMap::new();
        for id in 21..161 {
            let terrains: Vec<_> =
                read_tile(&tiles, id).iter().map(|pixel| usize::from(pixel / 40)).collect();
            let pair = TerrainSet::DEFAULT_PAIRS[usize::from(id - 21) / 28];
            let both = BTreeSet::from([pair.influenced.index(), pair.influencer.index()]);
            assert_eq!(BTreeSet::from_iter(terrains.clone()), both);
            assert!(outlines.insert(terrains, id).is_none() || side == 8, "tile {id} is a copy");
        }
    }
}

#[test]
fn painted_transition_tiles_are_kept_and_blank_tiles_are_generated() {
    // Shape 3 has one variant, and shape 14 has none.
    let get_pixel = |x: i32, y: i32| match (x / 8, y / 8) {
        (_, ..=2) => create_textures(8)(x, y),
        (2, 4) | (13, _) => 255,
        (column, row) => (130 + 4 * column + 2 * (row - 3) + x % 2) as u8,
    };
    let built = TestDirectory::new("terrain-drawn", CAVE)
        .with_image("cave.pcx", 112, 40, get_pixel)
        .build();
    assert!(built.get_report_line("CAVE").contains("34 tiles, 2 of them generated"));
    let tiles: TileSet = built.load("CAVE");
    let plain = [(0, 0), (0, 1), (1, 1), (0, 2), (1, 2), (2, 2)];
    let shapes = (0..26).map(|index| (index / 2, if index == 5 { 3 } else { 3 + index % 2 }));
    for (id, (column, row)) in (0..).zip(plain.into_iter().chain(shapes)) {
        assert_eq!(
            read_tile(&tiles, id),
            super::collect_pixels(8, 8, |x, y| get_pixel(column * 8 + x, row * 8 + y))
        );
    }
    // Rock in the north-east and the south-west.
    assert_eq!([0, 7, 56, 63].map(|corner| read_tile(&tiles, 33)[corner] / 40), [0, 1, 1, 0]);
}

#[test]
fn terrain_map_asset_draws_paints_and_previews() {
    let directory = TestDirectory::new("terrain-map", CAVE)
        .with_image("cave.pcx", 24, 24, create_textures(8))
        .file("den.csv", "0,0,0,34\n0,17,0,32\n");
    let built = directory.build();
    assert!(
        built.get_report_line("DEN").contains("a map of 4x2 for cave.pcx, 3 cells have hard edges")
    );
    assert!(built.source.contains("pub const CAVE_ICE: ::treize::map::terrain::Terrain = "));
    let (mut map, tiles): (TerrainMap, TileSet) = (built.load("DEN"), built.load("CAVE"));
    let [lava, rock] = [0, 1].map(Terrain::new);
    assert_eq!(*map.terrain_set(), TerrainSet::new(&[1, 2, 3], &[Pair::new(lava, rock)]));
    assert!(map.iter().eq([0, 0, 0, 34, 0, 17, 0, 32].map(Cell)));
    // The rock is to the south-east: shape 10.
    assert_eq!(map.tile_map().get((0, 0)).unwrap().id().unwrap() / 2, (6 + 2 * 9) / 2);

    let preview = MapPreview::new(&directory.path("den.csv"), None, "none".as_ref()).unwrap();
    preview.save(&directory.path("../den.pcx")).unwrap();
    let shown = cargo_treize::import::image::Picture::open(directory.path("../den.pcx")).unwrap();
    let frame = render_pixels(32, 16, |canvas| map.tile_map().draw(canvas, &tiles, (0, 0)));
    assert_eq!(cargo_treize::import::image::map_for_preview(&shown).1.frames[0], frame);
    let report = TerrainReport::new(&directory.path("den.csv"), None, "none".as_ref()).unwrap();
    assert_eq!(report.transitions, "52,36,54,0\n40,0,34,0\n");

    map.paint(Rect::new(1, 1, 1, 1), lava);
    assert_eq!(map.tile_map().get((0, 0)), Some(Tile::new(0)));
}

#[test]
fn invalid_terrain_input_returns_error_with_fix() {
    let cave = |options: &str, width, height| {
        TestDirectory::new("terrain-mistakes", options).with_image(
            "cave.pcx",
            width,
            height,
            create_textures(8),
        )
    };
    let line = |rest: &str| cave(&format!("cave.pcx: terrain 8, {rest}"), 24, 24);
    line("lava, rock, rock over lave").assert_build_error(&[
        "line 1",
        "`lave` is not a terrain",
        "did you mean `lava`?",
    ]);
    line("a b, a over b, b over a").assert_build_error(&["`b over a`", "one pair at most"]);
    for rest in ["compiled", "a, b, compiled", "a, b, a over b soft, Fastest"] {
        line(rest).assert_build_error(&["line 1", "terrain tiles are opaque", "`compiled`"]);
    }
    line("a, b, masked").assert_build_error(&["`masked` contradicts the `terrain`"]);
    line("a, b, wrap").assert_build_error(&["`wrap` is only for a map"]);
    assert!(line("ground, patch, map").build().source.contains("CAVE_GROUND"));
    line("a b, a over a").assert_build_error(&["two different terrains"]);
    line("a b, a over b foam").assert_build_error(&["`foam` is not raised, soft or surf"]);
    line("deep water, water").assert_build_error(&["two `water`", "deep_water"]);
    line("a b c d e f g h i j k l m n o p q").assert_build_error(&["17 terrains"]);
    let eight: String = "bcdefghi".chars().map(|name| format!(", {name} over a")).collect();
    line(&format!("a b c d e f g h i{eight}")).assert_build_error(&["`i over a`", "up to 7 pairs"]);
    cave("cave.pcx: masked, terrain 8", 24, 48).assert_build_error(&["contradicts"]);
    cave(CAVE, 24, 32).assert_build_error(&[
        "cave.pcx",
        "24x32",
        "lava, rock, ice",
        "24 tall, or 40",
    ]);
    cave(CAVE, 24, 40).assert_build_error(&["14 shapes"]);
    cave(CAVE, 20, 24).assert_build_error(&["whole tiles"]);

    let den = |text: &str| cave(CAVE, 24, 24).file("den.csv", text);
    den("0,0\n0,18").assert_build_error(&[
        "den.csv, row 2, column 2",
        "no such variant",
        "lava 0, rock 16-17, ice 32-34",
    ]);
    den("The den\n16,0,16").assert_build_error(&[
        "den.csv, row 2, column 2: this lava breaks rule 3",
        "1 cell breaks",
    ]);
    den("0")
        .file("assets.txt", format!("{CAVE}\nden.csv: wrap"))
        .assert_build_error(&["does not wrap"]);
}
