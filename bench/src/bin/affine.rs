//! Benchmarks of affine layers, the perspective floor (Mode 7), mosaic and transitions.
#![no_std]
#![forbid(unsafe_code)]

use treize::gfx::{BlendTable, LightTable, Transition, Wipe};
use treize::map::{AffineLayer, AffineMap, Floor, Fog, Tile, TileSize, Viewpoint, Wrap};
use treize::prelude::*;

use bench::inputs::{FRAME_COUNT, compile_sprite, create_disc, create_square, pattern_colour};
use bench::runner::Runner;

/// The frame count of a workload that has no performance target.
const SHORT_FRAME_COUNT: usize = 16;
const SCREEN: Rect = Rect::new(0, 0, Screen::WIDTH, Screen::HEIGHT);

/// Returns `count` angles evenly spaced over 360°.
fn angles(count: usize) -> impl ExactSizeIterator<Item = Angle> {
    (0..count).map(move |frame| Angle::from_bits((frame * 0x1_0000 / count) as u16))
}

fn rotated_viewpoint(angle: Angle) -> Viewpoint {
    Viewpoint { angle, ..Viewpoint::new(Point::new(128, 128), SCREEN.centre()) }
}

fn time_rotation(
    runner: &mut Runner,
    name: &str,
    count: usize,
    asset_bytes: usize,
    layer: AffineLayer,
) {
    runner.time_draws(name, asset_bytes, angles(count), |canvas, angle| {
        layer.draw(canvas, rotated_viewpoint(angle))
    });
}

/// Times 140 scanlines of floor: workload `plain` without fog, and `foggy` with fog on most.
fn time_floors(
    runner: &mut Runner,
    [plain, foggy]: [&str; 2],
    layer: AffineLayer,
) -> Result<(), Error> {
    let floor = |heading| Floor { horizon: 60, ..Floor::new(Vec2::ZERO, fixed!(24), heading) };
    runner.time_draws(plain, 0, angles(SHORT_FRAME_COUNT), |canvas, heading| {
        floor(heading).draw(canvas, layer)
    });
    let table = &LightTable::new(&grey_palette(), 1..=64, Rgb::WHITE, 16)?;
    let fog = Fog { table, near: fixed!(30), far: fixed!(400) };
    runner.time_draws(foggy, 0, angles(SHORT_FRAME_COUNT), |canvas, heading| {
        floor(heading).draw_in_fog(canvas, layer, fog)
    });
    Ok(())
}

fn grey_palette() -> Palette {
    let mut palette = Palette::BLACK;
    palette.set_gradient(1..=64, Rgb::BLACK, Rgb::WHITE);
    palette
}

fn create_map(size: TileSize, side: i32, count: i32) -> Result<AffineMap, Error> {
    let tiles = TileSet::from_fn(size, count as usize, |tile, y, row| {
        (0..).zip(row).for_each(|(x, pixel)| *pixel = pattern_colour(x, y, tile as i32));
    })?;
    let tile = |cell: Point| Tile::new(((cell.x * 5 + cell.y * 11) % count) as u16);
    let mut map = AffineMap::from_fn(&tiles, (side, side), tile)?;
    map.wraps = Wrap::Both;
    Ok(map)
}

fn time_image_layers(runner: &mut Runner) -> Result<(), Error> {
    for (name, side) in [
        ("affine-512", 512),
        ("affine-200", 200),
        ("affine-128", 128),
        ("affine-32", 32),
        ("affine-24", 24),
    ] {
        let layer = &create_square(side)?;
        time_rotation(
            runner,
            name,
            SHORT_FRAME_COUNT,
            (side * side) as usize,
            AffineLayer::new(layer).wrapping(Wrap::Both),
        );
    }
    let sea = Surface::from_fn(256, 128, |x, y| pattern_colour(x, y, 0))?;
    let sea = AffineLayer::new(&sea).wrapping(Wrap::Both);
    time_rotation(runner, "affine-256x128", SHORT_FRAME_COUNT, 1 << 15, sea);
    time_floors(runner, ["affine-256x128-floor", "affine-256x128-floor-fog"], sea)?;
    for (names, side) in [
        (["affine-50-floor", "affine-50-floor-fog"], 50),
        (["affine-300-floor", "affine-300-floor-fog"], 300),
    ] {
        time_floors(runner, names, AffineLayer::new(&create_square(side)?).wrapping(Wrap::Both))?;
    }
    let (image, masked_image) = (create_square(256)?, create_disc(256)?);
    let layer = AffineLayer::new(&image).wrapping(Wrap::Both);
    time_rotation(runner, "affine", FRAME_COUNT, 1 << 16, layer);
    time_rotation(runner, "affine-unwrapped", SHORT_FRAME_COUNT, 1 << 16, AffineLayer::new(&image));
    let masked = AffineLayer::new(&masked_image).wrapping(Wrap::Both).masked(true);
    time_rotation(runner, "affine-masked", SHORT_FRAME_COUNT, 1 << 16, masked);
    let average = BlendTable::from_fn(u8::midpoint)?;
    time_rotation(runner, "affine-blended", SHORT_FRAME_COUNT, 2 << 16, layer.blended(&average));
    runner.time_draws("affine-lines", 0, angles(SHORT_FRAME_COUNT), |canvas, angle| {
        let matrix = rotated_viewpoint(angle).matrix();
        layer.draw_lines(canvas, |_| Some(matrix));
    });
    runner.time_draws("affine-mosaic4", 0, angles(SHORT_FRAME_COUNT), |canvas, angle| {
        let matrix = rotated_viewpoint(angle).matrix();
        canvas.mosaic_of(SCREEN, 4, |canvas| layer.draw(canvas, matrix));
    });
    time_floors(runner, ["affine-floor", "affine-floor-fog"], layer)
}

fn time_map_layers(runner: &mut Runner) -> Result<(), Error> {
    for (name, size, side, count) in [
        ("affine-map16", TileSize::Sixteen, 256, 200),
        ("affine-map32", TileSize::ThirtyTwo, 64, 64),
        ("affine-map-150", TileSize::Eight, 150, 256),
        ("affine-map-1024-tiles", TileSize::Eight, 128, 1024),
    ] {
        let map = create_map(size, side, count)?;
        time_rotation(runner, name, SHORT_FRAME_COUNT, map.memory(), map.layer());
    }
    let map = create_map(TileSize::Eight, 128, 256)?;
    time_rotation(runner, "affine-map", FRAME_COUNT, map.memory(), map.layer());
    for (name, texels_per_pixel) in [
        ("affine-map-zoom-half", Fixed::HALF),
        ("affine-map-zoom2", fixed!(2)),
        ("affine-map-zoom8", fixed!(8)),
    ] {
        runner.time_draws(name, map.memory(), angles(SHORT_FRAME_COUNT), |canvas, angle| {
            map.layer().draw(canvas, Viewpoint { texels_per_pixel, ..rotated_viewpoint(angle) });
        });
    }
    time_rotation(
        runner,
        "affine-map-unwrapped",
        SHORT_FRAME_COUNT,
        map.memory(),
        map.layer().wrapping(Wrap::Never),
    );
    time_rotation(
        runner,
        "affine-map-masked",
        SHORT_FRAME_COUNT,
        map.memory(),
        map.layer().masked(true),
    );
    runner.time_frames("affine-map-frame", map.memory(), SHORT_FRAME_COUNT, |screen, frame| {
        let canvas = &mut screen.canvas();
        map.layer().draw(canvas, rotated_viewpoint(Angle::from_degrees(23) * frame as i32));
    });
    time_floors(runner, ["affine-map-floor", "affine-map-floor-fog"], map.layer())
}

fn time_mosaics(runner: &mut Runner) -> Result<(), Error> {
    runner.time_draws("mosaic", 0, 0..FRAME_COUNT, |canvas, _| canvas.mosaic(SCREEN, 4));
    for (name, blocks) in [
        ("mosaic2", (2, 2)),
        ("mosaic3", (3, 3)),
        ("mosaic7", (7, 7)),
        ("mosaic16", (16, 16)),
        ("mosaic2x1", (2, 1)),
    ] {
        runner.time_draws(name, 0, 0..SHORT_FRAME_COUNT, |canvas, _| canvas.mosaic(SCREEN, blocks));
    }
    let sprite = compile_sprite(&create_disc(32)?)?;
    runner.time_draws("mosaic-sprite32", sprite.memory(), 0..FRAME_COUNT, |canvas, _| {
        canvas.mosaic_of(Rect::new(50, 50, 32, 32), 4, |canvas| canvas.draw(&sprite, (50, 50)));
    });
    Ok(())
}

fn time_transitions(runner: &mut Runner) {
    let palette = grey_palette();
    for (name, mut transition) in [
        ("transition-fade", Transition::fade(Rgb::BLACK, 32)),
        ("transition-mosaic", Transition::mosaic(32)),
        ("transition-wipe", Transition::wipe(Wipe::Right, 0, 32)),
    ] {
        runner.time_screen_calls(name, 64, |screen| {
            let _ = transition.tick();
            transition.apply(screen, &palette);
        });
    }
}

fn main() -> Result<(), Error> {
    let runner = &mut Runner::new()?;
    time_image_layers(runner)?;
    time_map_layers(runner)?;
    time_mosaics(runner)?;
    time_transitions(runner);
    Ok(())
}
