//! Benchmarks of whole frames: drawing, and the transfer to video memory.
#![no_std]
#![forbid(unsafe_code)]

use treize::map::{ScrollingBackdrop, TileSize};
use treize::prelude::*;

use bench::inputs::{FRAME_COUNT, compile_sprite, create_disc, draw_position, pattern_colour};
use bench::runner::Runner;
use bench::tile_inputs::{create_layer, create_map, scroll_offset};

/// The positions `draw_position(index, 32)` for successive indices, computed incrementally as in a
/// game.
struct PositionSequence(Point);

impl PositionSequence {
    #[inline(always)]
    fn next(&mut self) -> Point {
        let step = |x: i32, delta, end| if x + delta < end { x + delta } else { x + delta - end };
        let next = Point::new(
            step(self.0.x, 37, Screen::WIDTH - 32),
            step(self.0.y, 23, Screen::HEIGHT - 32),
        );
        core::mem::replace(&mut self.0, next)
    }
}

/// `N` discs that move right by a pixel in each frame, and wrap at the screen's edge.
struct MovingSprites<const N: usize> {
    sprite: Sprite,
    positions: [Point; N],
}

impl<const N: usize> MovingSprites<N> {
    fn new(size: i32) -> Result<Self, Error> {
        let positions = core::array::from_fn(|index| draw_position(index, size));
        Ok(Self { sprite: compile_sprite(&create_disc(size)?)?, positions })
    }

    #[inline(never)]
    fn draw_and_move(&mut self, canvas: &mut Canvas) {
        let end: i32 = Screen::WIDTH - self.sprite.width();
        for position in &mut self.positions {
            canvas.draw(&self.sprite, *position);
            position.x = if position.x + 1 < end { position.x + 1 } else { 0 };
        }
    }
}

fn get_horizontal_scroll(frame: usize) -> Point {
    Point::new(scroll_offset(frame).x, 0)
}

/// Times 20 moving sprites of `sprite_size` over a scrolling backdrop. `draw_backdrop` receives the
/// frame number.
fn time_scrolling<const N: usize>(
    runner: &mut Runner,
    name: &str,
    sprite_size: i32,
    draw_backdrop: &mut dyn FnMut(&mut ScrollingBackdrop<N>, &mut Screen, usize),
) -> Result<(), Error> {
    if runner.is_selected(name) {
        let mut sprites = MovingSprites::<20>::new(sprite_size)?;
        let mut backdrop = ScrollingBackdrop::new(&mut runner.screen)?;
        runner.time_frames(name, sprites.sprite.memory(), FRAME_COUNT, |screen, frame| {
            draw_backdrop(&mut backdrop, screen, frame);
            sprites.draw_and_move(&mut screen.canvas());
        });
        runner.screen.take_backdrop();
    }
    Ok(())
}

/// Times scrolling backdrops with plain, animated and stacked layers, and with a panel.
fn time_scrolling_backdrops(runner: &mut Runner) -> Result<(), Error> {
    for (size, [side, animated]) in [
        (TileSize::Eight, ["scroll-tiles8", "scroll-animated8"]),
        (TileSize::Sixteen, ["frame-side16", "scroll-animated16"]),
    ] {
        let (map, mut tiles) = create_layer(size)?;
        for name in [side, animated] {
            time_scrolling(runner, name, 16, &mut |backdrop, screen, frame| {
                tiles.set_time(frame as u32 * 14);
                let layer = Layer::tiles(&map, &tiles).scrolled(get_horizontal_scroll(frame));
                backdrop.draw(screen, &[layer]);
            })?;
            (0..8).try_for_each(|id| tiles.animate(id * 8, &[id * 8, 1, 2, 3], 100))?;
        }
    }

    let (map, tiles) = create_layer(TileSize::Sixteen)?;
    let horizontal: fn(usize) -> Point = get_horizontal_scroll;
    for (name, sprite_size, get_scroll, is_panning_enabled) in [
        ("frame-side32", 32, horizontal, true),
        ("frame-pan16", 16, scroll_offset, true),
        ("scroll-copied", 16, horizontal, false),
    ] {
        runner.screen.set_hardware_scrolling(is_panning_enabled);
        time_scrolling(runner, name, sprite_size, &mut |backdrop, screen, frame| {
            backdrop.draw(screen, &[Layer::tiles(&map, &tiles).scrolled(get_scroll(frame))]);
        })?;
    }
    runner.screen.set_hardware_scrolling(true);

    let panel = Surface::from_fn(Screen::WIDTH, 24, |x, y| pattern_colour(x, y, 1))?;
    time_scrolling(runner, "scroll-panel", 16, &mut |backdrop, screen, frame| {
        backdrop.draw(screen, &[Layer::tiles(&map, &tiles).scrolled(horizontal(frame))]);
        screen.canvas().blit(&panel, (0, 176));
    })?;

    let discs = TileSet::masked(&create_disc(16)?, TileSize::Sixteen)?;
    let front = create_map(TileSize::Sixteen, 64, &|column, row| {
        if (column + row) % 3 == 0 { Tile::new(0) } else { Tile::EMPTY }
    })?;
    for (name, front_speed) in [("scroll-two-layers", 1), ("scroll-parallax", 2)] {
        time_scrolling(runner, name, 16, &mut |backdrop, screen, frame| {
            let scroll: Point = horizontal(frame);
            let front = Layer::tiles(&front, &discs).scrolled(scroll * front_speed);
            backdrop.draw(screen, &[Layer::tiles(&map, &tiles).scrolled(scroll), front]);
        })?;
    }
    Ok(())
}

/// Times frames that are drawn whole, of which `present` finds the changes.
fn time_redrawn_frames(runner: &mut Runner, image: &Surface) -> Result<(), Error> {
    runner.screen.canvas().blit(image, Point::ZERO);
    runner.time_frames("present", 0, FRAME_COUNT, |_, _| {});

    let mut sprites = MovingSprites::<5>::new(32)?;
    runner.time_frames("frame-redraw", 64_000, FRAME_COUNT, |screen, _| {
        let canvas = &mut screen.canvas();
        canvas.blit(image, Point::ZERO);
        sprites.draw_and_move(canvas);
    });
    // Single pixels are the worst case for the comparison: each is a separate difference.
    for (name, pixel_count) in [("redraw-rain100", 100), ("redraw-rain1000", 1000)] {
        let mut rng = Rng::new(1);
        runner.time_frames(name, 64_000, 32, |screen, _| {
            let canvas = &mut screen.canvas();
            canvas.blit(image, Point::ZERO);
            for _ in 0..pixel_count {
                canvas.set_pixel((rng.range(0..Screen::WIDTH), rng.range(0..Screen::HEIGHT)), 0);
            }
        });
    }
    for (name, width) in [("redraw-quarter", 80), ("redraw-half", 160), ("redraw-most", 240)] {
        runner.time_frames(name, 0, 32, |screen, frame| {
            screen.canvas().fill_rect(Rect::new(0, 0, width, Screen::HEIGHT), frame as u8);
        });
    }

    let (map, tiles) = create_layer(TileSize::Sixteen)?;
    let mut positions = PositionSequence(Point::ZERO);
    let asset_bytes: usize = tiles.memory() + sprites.sprite.memory();
    runner.time_frames("frame-scroll", asset_bytes, FRAME_COUNT, |screen, frame| {
        let canvas = &mut screen.canvas();
        map.draw(canvas, &tiles, scroll_offset(frame));
        (0..50).for_each(|_| canvas.draw(&sprites.sprite, positions.next()));
    });
    Ok(())
}

/// Times sprites over `image` as a static backdrop.
fn time_static_backdrop(runner: &mut Runner, image: Surface) -> Result<(), Error> {
    let sprite = compile_sprite(&create_disc(32)?)?;
    runner.screen.set_backdrop(image)?;
    let (mut positions, asset_bytes) = (PositionSequence(Point::ZERO), 64_000 + sprite.memory());
    runner.time_frames("frame-static", asset_bytes, FRAME_COUNT, |screen, _| {
        let canvas = &mut screen.canvas();
        (0..20).for_each(|_| canvas.draw(&sprite, positions.next()));
    });
    // Sprites move one pixel per frame, as in most games.
    let origins: [Point; 20] = core::array::from_fn(|_| positions.next());
    runner.time_frames("frame-static-drift", asset_bytes, FRAME_COUNT, |screen, frame| {
        let (canvas, drift) = (&mut screen.canvas(), Point::new(frame as i32 % 16, 0));
        origins.iter().for_each(|&origin| canvas.draw(&sprite, origin + drift));
    });
    runner.screen.take_backdrop();
    Ok(())
}

fn main() -> Result<(), Error> {
    let runner = &mut Runner::new()?;
    let image = Surface::from_fn(Screen::WIDTH, Screen::HEIGHT, |x, y| pattern_colour(x, y, 0))?;
    time_redrawn_frames(runner, &image)?;
    time_static_backdrop(runner, image)?;
    time_scrolling_backdrops(runner)
}
