//! Tests tile sets and maps: asset round trips, animations and limits.

use treize::Error;
use treize::asset::{Asset, Stored, pack};
use treize::gfx::sprite::Form;
use treize::map::{Opacity, TileSize, Wrap};
use treize::prelude::*;

const SIZE: TileSize = TileSize::Eight;

fn round_trip_asset<T: Stored>(asset: &T) -> T {
    let mut writer = pack::Writer::default();
    let (index, _) = writer.add("asset", asset).unwrap();
    Asset::<T>::new(index, writer.finish().leak()).load().unwrap()
}

/// Creates `count` tiles. Tile 0 is blank, tile 1 is partly transparent, and the rest are opaque.
fn create_tiles(count: usize) -> TileSet {
    TileSet::masked_from_fn(SIZE, count, |id, y, row| {
        (0..).zip(row).for_each(|(x, pixel)| {
            *pixel = if id == 0 || id == 1 && x > y { 0 } else { (id as i32 + x + 8 * y) as u8 | 1 }
        });
    })
    .unwrap()
}

fn draw_to_bytes(map: &TileMap, tiles: &TileSet) -> Vec<u8> {
    let mut surface = Surface::new(320, 20).unwrap();
    map.draw(&mut surface.canvas(), tiles, (3, -2));
    surface.to_bytes()
}

#[test]
fn tile_flips_match_tiled_convention() {
    let get_top_left_source = |x, y, diagonal| {
        Tile::new(0).flip_x(x).flip_y(y).flip_diagonal(diagonal).source_pixel(SIZE, 0, 0)
    };
    // A clockwise quarter rotation moves the bottom left to the top left; an anticlockwise one, the
    // top right.
    assert_eq!(get_top_left_source(true, false, true), Point::new(0, 7));
    assert_eq!(get_top_left_source(false, true, true), Point::new(7, 0));
    assert_eq!(get_top_left_source(true, true, false), Point::new(7, 7));
    assert_eq!(Tile::EMPTY.flip_x(true), Tile::EMPTY);
    assert_eq!(format!("{:?}", Tile::new(5).flip_y(true)), "Tile::new(5).flip_y(true)");
}

#[test]
fn tile_map_and_tile_set_survive_asset_round_trip() {
    let mut map = TileMap::new(SIZE, (5, 2)).unwrap();
    map.wraps = Wrap::Horizontally;
    (0..4).for_each(|id| map.set((i32::from(id), 1), Tile::new(id).flip_x(id > 0)));
    let mut set = create_tiles(4);
    set.set_flags(3, 0xBEEF);
    set.animate(2, &[1, 2, 3], 10).unwrap();
    set.set_time(20);

    let (loaded_map, mut loaded) = (
        round_trip_asset(&map),
        round_trip_asset(&set.prepared(map.tiles(), Form::Edged).unwrap()),
    );
    assert!(loaded_map.tiles().eq(map.tiles()));
    assert_eq!((loaded_map.wraps, loaded.flags(3), loaded.showing(2)), (map.wraps, 0xBEEF, 3));
    assert_eq!(
        [0, 1, 2].map(|id| loaded.opacity(id)),
        [Opacity::Blank, Opacity::Partial, Opacity::Opaque]
    );
    for time in [20, 30, 40, u32::MAX] {
        set.set_time(time);
        loaded.set_time(time);
        assert_eq!(draw_to_bytes(&loaded_map, &loaded), draw_to_bytes(&map, &set), "at {time}");
    }
}

#[test]
fn animate_validates_arguments_and_reuses_storage() {
    let mut set = create_tiles(4);
    for (id, frames, time) in [(4, &[0][..], 1), (0, &[4], 1), (0, &[1], 0), (0, &[1; 1014], 1)] {
        assert!(matches!(set.animate(id, frames, time), Err(Error::Limit(_))));
    }
    (0..3).for_each(|_| set.animate(0, &[1; 1013], 1).unwrap());
    assert!(set.animate(1, &[2], 1).is_err());
    set.animate(0, &[], 0).unwrap();
    set.animate(1, &[2], 1).unwrap();
    assert_eq!([0, 1].map(|id| set.showing(id)), [0, 2]);
}

#[test]
fn map_and_tile_set_sizes_out_of_range_return_error() {
    for (columns, rows) in [(0, 1), (1, -1), (2049, 1), (2048, 2048)] {
        assert!(matches!(TileMap::new(SIZE, (columns, rows)), Err(Error::Limit(_))));
    }
    for (size, count) in [(SIZE, 0), (SIZE, 2048), (TileSize::ThirtyTwo, 2047)] {
        assert!(matches!(TileSet::from_fn(size, count, |_, _, _| {}), Err(Error::Limit(_))));
    }
    assert!(matches!(create_tiles(2).prepared([Tile::new(2)], Form::Runs), Err(Error::Limit(_))));
}

#[test]
#[should_panic = "tile 2 is not less than the tile count, 2"]
fn drawing_loaded_map_with_missing_tile_panics() {
    let mut map = TileMap::new(SIZE, (1, 1)).unwrap();
    map.set((0, 0), 2);
    draw_to_bytes(&round_trip_asset(&map), &create_tiles(2));
}

#[test]
#[should_panic = "tile size 8 differs from the map's, 16"]
fn layer_with_mismatched_tile_size_panics() {
    let _ = Layer::tiles(&TileMap::new(TileSize::Sixteen, (1, 1)).unwrap(), &create_tiles(2));
}

#[test]
fn draw_layers_stacks_twelve_layers_at_extreme_scroll() {
    let images: Vec<_> =
        (1..=12).map(|n| Surface::from_fn(13 - n, 4, |_, _| n as u8).unwrap()).collect();
    for camera in [i32::MIN + 1, -70_000, 0, i32::MAX - 12] {
        let layer = |image| Layer::picture(image).scrolled((-camera, -camera));
        let layers: Vec<_> = images.iter().map(layer).collect();
        let (mut surface, mut order) = (Surface::new(12, 4).unwrap(), Vec::new());
        surface
            .canvas()
            .scrolled((camera, camera))
            .draw_layers(&layers, |_, index| order.push(index));
        assert!(order.into_iter().eq(0..12));
        assert!((0..12).all(|x| surface.pixel((x, 3)) == Some(12 - x as u8)), "from {camera}");
    }
}

#[test]
#[should_panic = "cell (5, -1) is outside the 4x3 map"]
fn setting_cell_outside_map_panics() {
    TileMap::new(SIZE, (4, 3)).unwrap().set((5, -1), 0);
}

#[test]
fn animate_error_names_invalid_frame_and_tile_count() {
    let error: Error = create_tiles(4).animate(0, &[1, 70], 10).unwrap_err();
    assert_eq!(error.to_string(), "animate: tile 70 is not less than the tile count, 4");
}
