//! Full-screen workloads: clearing and tile layers.

use treize::gfx::sprite::Form;
use treize::map::{TileSize, Wrap};
use treize::prelude::*;

use bench::inputs::{FRAME_COUNT, create_disc, pattern_colour};
use bench::runner::Runner;
use bench::tile_inputs::{
    create_layer, create_map, create_opaque_tiles, pattern_tile, scroll_offset,
};

fn time_layer(runner: &mut Runner, name: &str, map: &TileMap, tiles: &TileSet) {
    runner.time_draws(name, tiles.memory(), 0..FRAME_COUNT, |canvas, frame| {
        map.draw(canvas, tiles, scroll_offset(frame))
    });
}

/// Times single layers of various map and tile set sizes, with flipped, empty and animated cells.
fn time_single_layers(runner: &mut Runner) -> Result<(), Error> {
    use TileSize::{Eight, Sixteen, ThirtyTwo};

    let tiles = create_opaque_tiles(Sixteen, 64)?;
    // Both maps draw the same pixels along the same scroll path, which never reaches an edge.
    for (name, side) in [("tiles-map32", 32), ("tiles-map256", 256)] {
        let map = create_map(Sixteen, side, &pattern_tile)?;
        runner.time_draws(name, map.memory(), 0..FRAME_COUNT, |canvas, frame| {
            map.draw(canvas, &tiles, (frame as i32 * 3 % 192, frame as i32));
        });
    }
    for (name, side) in [("tiles-wrap1", 1), ("tiles-wrap4", 4), ("tiles-wrap12", 12)] {
        time_layer(runner, name, &create_map(Sixteen, side, &pattern_tile)?, &tiles);
    }
    for (name, size, count) in [
        ("tiles8-1024", Eight, 1024),
        ("tiles16-1024", Sixteen, 1024),
        ("tiles32-256", ThirtyTwo, 256),
    ] {
        let varied = |column, row| Tile::new(((column + row * 41) % count) as u16);
        time_layer(
            runner,
            name,
            &create_map(size, 64, &varied)?,
            &create_opaque_tiles(size, count as usize)?,
        );
    }

    let discs = TileSet::masked(&create_disc(32)?, ThirtyTwo)?;
    let upside_down = |column: i32, _| Tile::new(0).flip_y(true).flip_x(column % 2 == 0);
    time_layer(
        runner,
        "tiles32-masked-unprepared",
        &create_map(ThirtyTwo, 32, &upside_down)?,
        &discs,
    );
    let tiles32 = create_opaque_tiles(ThirtyTwo, 1)?;
    time_layer(runner, "tiles32-unprepared", &create_map(ThirtyTwo, 32, &upside_down)?, &tiles32);

    for (size, [flipped, unprepared, animated, holes]) in [
        (Eight, ["tiles8-flipped", "tiles8-unprepared", "tiles8-animated", "tiles8-holes"]),
        (Sixteen, ["tiles16-flipped", "tiles16-unprepared", "tiles16-animated", "tiles16-holes"]),
    ] {
        let mut tiles = create_opaque_tiles(size, 64)?;
        let flipped_map = create_map(size, 64, &|column, row| {
            pattern_tile(column, row).flip_x(column % 2 == 0).flip_diagonal(row % 3 == 0)
        })?;
        time_layer(
            runner,
            flipped,
            &flipped_map,
            &tiles.prepared(flipped_map.tiles(), Form::Runs)?,
        );
        time_layer(runner, unprepared, &flipped_map, &tiles);
        let chequered = |column, row| {
            if (column + row) % 2 == 0 { pattern_tile(column, row) } else { Tile::EMPTY }
        };
        time_layer(runner, holes, &create_map(size, 64, &chequered)?, &tiles);

        let map = create_map(size, 64, &pattern_tile)?;
        (0..8).try_for_each(|id| tiles.animate(id * 8, &[id * 8, 1, 2, 3], 100))?;
        runner.time_draws(animated, tiles.memory(), 0..FRAME_COUNT, |canvas, frame| {
            tiles.set_time(frame as u32 * 14);
            map.draw(canvas, &tiles, scroll_offset(frame));
        });
    }
    Ok(())
}

/// Times parallax stacks, per-scanline scrolling and image layers.
fn time_stacked_layers(runner: &mut Runner, image: &Surface) -> Result<(), Error> {
    let size = TileSize::Sixteen;
    let (back, tiles) = create_layer(size)?;
    let front = create_map(size, 64, &|column, row| {
        if (column + row) % 3 == 0 { Tile::new(0) } else { Tile::EMPTY }
    })?;
    let discs = TileSet::masked(&create_disc(16)?, size)?;
    for (name, form) in [
        ("parallax", Form::Edged),
        ("parallax-compiled", Form::Compiled),
        ("parallax-runs", Form::Runs),
    ] {
        let discs = discs.prepared(front.tiles(), form)?;
        runner.time_draws(
            name,
            tiles.memory() + discs.memory(),
            0..FRAME_COUNT,
            |canvas, frame| {
                back.draw(canvas, &tiles, scroll_offset(frame));
                front.draw(canvas, &discs, scroll_offset(frame) * 2);
            },
        );
    }

    // Hills with a period of ten cells, topped by slope tiles.
    let hills = |level: i32| {
        create_map(size, 40, &|column, row| match row - level - (column % 10 - 5).abs() / 2 {
            ..0 => Tile::EMPTY,
            0 => Tile::new(0).flip_x(column % 10 > 5),
            _ => Tile::new(1 + (column + row) as u16 % 3),
        })
    };
    let (ranges, wall) = ([hills(2)?, hills(5)?, hills(8)?], hills(-1)?);
    let earth =
        Surface::from_fn(
            64,
            16,
            |x, y| if x + y < 15 && y < 8 { 0 } else { pattern_colour(x, y, 0) },
        )?;
    let earth = TileSet::masked(&earth, size)?.prepared(ranges[0].tiles(), Form::Edged)?;
    let landscape = |frame: usize| {
        let range = |index: usize| {
            Layer::tiles(&ranges[index], &earth).scrolled(((frame * (index + 1)) as i32, 5))
        };
        [Layer::tiles(&back, &tiles).scrolled((frame as i32 / 2, 0)), range(0), range(1), range(2)]
    };
    runner.time_draws("layers-four", 0, 0..FRAME_COUNT, |canvas, frame| {
        canvas.draw_layers(&landscape(frame), |_, _| {})
    });
    runner.time_draws("layers-four-overdrawn", 0, 0..FRAME_COUNT, |canvas, frame| {
        landscape(frame).iter().for_each(|layer| layer.draw(canvas));
    });

    let occluded_layers = |frame: usize| {
        let [sky, far, middle, _] = landscape(frame);
        [sky, far, middle, Layer::tiles(&wall, &earth).scrolled((3 * frame as i32, 5))]
    };
    runner.time_draws("layers-wall", 0, 0..FRAME_COUNT, |canvas, frame| {
        canvas.draw_layers(&occluded_layers(frame), |_, _| {})
    });
    runner.time_draws("layers-wall-overdrawn", 0, 0..FRAME_COUNT, |canvas, frame| {
        occluded_layers(frame).iter().for_each(|layer| layer.draw(canvas));
    });

    let cloud = Sprite::new(&create_disc(96)?)?;
    let (wave, steps) = (|y: i32| Point::new(y & 15, 0), |y: i32| Point::new(y & !15, 0));
    let image_layer = Layer::picture(image).wrapping(Wrap::Both);
    for (name, layer) in [
        ("layers-picture", image_layer),
        ("layers-sprite", Layer::sprite(&cloud).wrapping(Wrap::Both)),
        ("layers-lines", Layer::tiles(&back, &tiles).line_scroll(&wave)),
        ("layers-lines-strips", Layer::tiles(&back, &tiles).line_scroll(&steps)),
        ("layers-lines-masked", Layer::tiles(&ranges[1], &earth).line_scroll(&wave)),
        ("layers-lines-picture", image_layer.line_scroll(&wave)),
    ] {
        runner.time_draws(name, 0, 0..FRAME_COUNT, |canvas, frame| {
            layer.scrolled((scroll_offset(frame).x, 0)).draw(canvas)
        });
    }
    Ok(())
}

pub fn run(runner: &mut Runner) -> Result<(), Error> {
    time_single_layers(runner)?;
    runner.time_draws("clear", 0, 0..FRAME_COUNT, |canvas, _| canvas.clear(7));
    let image = Surface::from_fn(Screen::WIDTH, Screen::HEIGHT, |x, y| pattern_colour(x, y, 0))?;

    for (name, size) in [
        ("tiles16", TileSize::Sixteen),
        ("tiles8", TileSize::Eight),
        ("tiles32", TileSize::ThirtyTwo),
    ] {
        let (map, tiles) = create_layer(size)?;
        time_layer(runner, name, &map, &tiles);
    }
    time_stacked_layers(runner, &image)
}
