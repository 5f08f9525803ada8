//! Checks that with a scrolling backdrop, the displayed frame equals a full redraw over seeded
//! scrolls, jumps, edits and sprites.
//!
//! With no argument, it is a game of the same frames, whose screen a test captures.
#![no_std]

use dos_tests::{parse_case_count, pattern, random_coordinate};
use treize::gfx::sprite::{Form, Sheet};
use treize::map::{ScrollingBackdrop, TileSize, Wrap};
use treize::prelude::*;

/// The number of frames for which the layers and the kind of motion stay the same.
const PHASE_FRAME_COUNT: u32 = 24;

struct World {
    rng: Rng,
    image: Surface,
    map: TileMap,
    tiles: TileSet,
    sprite: Sprite,
    scroll: Point,
    velocity: Point,
    /// The speed of the image relative to the map's, in halves.
    image_speed: i32,
}

fn create_layer(rng: &mut Rng) -> Result<(TileMap, TileSet), Error> {
    let size = [TileSize::Eight, TileSize::Sixteen, TileSize::ThirtyTwo][rng.below(3) as usize];
    let fill = |tile: usize, y: i32, row: &mut [u8]| {
        (0..).zip(row).for_each(|(x, pixel)| *pixel = ((x * y + 9 * tile as i32) % 61 * 3) as u8);
    };
    let is_plain = rng.chance(1, 3);
    let mut tiles = if is_plain {
        TileSet::from_fn(size, 6, fill)?
    } else {
        TileSet::masked_from_fn(size, 6, fill)?
    };
    let mut map = TileMap::new(size, (rng.range(1..70), rng.range(1..40)))?;
    for index in 0..map.cells().width() * map.cells().height() {
        let cell = (index % map.cells().width(), index / map.cells().width());
        map.set(cell, if is_plain { Tile::new(rng.below(6) as u16) } else { create_tile(rng) });
    }
    if !is_plain {
        tiles.animate(1, &[1, 2, 3], 50)?;
    }
    map.wraps = [Wrap::Never, Wrap::Horizontally, Wrap::Both, Wrap::Both][rng.below(4) as usize];
    Ok((map, tiles))
}

fn create_tile(rng: &mut Rng) -> Tile {
    if rng.chance(1, 4) {
        Tile::EMPTY
    } else {
        Tile::new(rng.below(6) as u16).flip_x(rng.chance(1, 4))
    }
}

impl World {
    fn new() -> Result<Self, Error> {
        let mut rng = Rng::new(13);
        let (map, tiles) = create_layer(&mut rng)?;
        let image = Surface::from_fn(21, 13, |x, y| ((x + y) % 7 * (x + 9)) as u8)?;
        Ok(Self {
            rng,
            image: Surface::from_fn(75, 47, pattern)?,
            map,
            tiles,
            sprite: Sprite::from_sheet(&image, &Sheet { form: Form::Edged, ..Sheet::default() })?,
            scroll: Point::ZERO,
            velocity: Point::ZERO,
            image_speed: 2,
        })
    }

    /// Scrolls and edits the world for `frame`, and sometimes disturbs `screen`.
    fn update(&mut self, screen: &mut Screen, frame: u32) -> Result<(), Error> {
        let rng = &mut self.rng;
        if frame.is_multiple_of(PHASE_FRAME_COUNT) {
            if rng.chance(1, 2) {
                (self.map, self.tiles) = create_layer(rng)?;
            }
            let speed = [2, 8, 122][rng.below(3) as usize];
            let vertical_speed = if rng.chance(1, 4) { rng.range(-26..27) } else { 0 };
            self.velocity = Point::new(rng.range(-speed..speed + 1), vertical_speed);
            self.image_speed = if rng.chance(1, 10) { 1 } else { 2 };
            screen.set_hardware_scrolling(!rng.chance(1, 8));
        }
        self.scroll += self.velocity + Point::new(rng.range(-1..2), 0);
        match rng.below(90) {
            0 => self.scroll = Point::new(rng.range(-400..900), rng.range(-100..300)),
            1 => self.scroll.y += rng.range(-3..4),
            2 => self.image.canvas().set_pixel((rng.range(0..75), rng.range(0..47)), 7),
            3 => screen.edit_backdrop(|canvas| canvas.circle((160, 100), 30, 9)),
            4 if rng.chance(1, 4) => drop(screen.take_backdrop()),
            5..10 if rng.chance(1, 4) => screen.set_scrolling_backdrop()?,
            10..40 => {
                let cells = self.map.cells();
                for _ in 0..rng.below(40) {
                    let cell = (rng.range(0..cells.right), rng.range(0..cells.bottom));
                    self.map.set(cell, Tile::new(rng.below(6) as u16));
                }
            }
            _ => {}
        }
        self.tiles.set_time(14 * frame);
        Ok(())
    }

    fn get_layers(&self) -> [Layer<'_>; 2] {
        let image_scroll = Point::new(self.scroll.x * self.image_speed / 2, self.scroll.y + 5);
        [
            Layer::picture(&self.image).wrapping(Wrap::Horizontally).scrolled(image_scroll),
            Layer::tiles(&self.map, &self.tiles).scrolled(self.scroll),
        ]
    }

    /// Draws sprites, shapes and sometimes a panel. The same `seed` draws the same pixels.
    fn draw_sprites(&self, canvas: &mut Canvas, seed: u32) {
        let rng = &mut Rng::new(seed);
        for _ in 0..rng.below(12) {
            let position =
                Point::new(random_coordinate(rng, 20, 320), random_coordinate(rng, 20, 200));
            let colour = rng.below(256) as u8;
            match rng.below(10) {
                0..5 => canvas.draw(self.sprite.frame(0).flip_x(rng.chance(1, 4)), position),
                5 => canvas.set_pixel(position, colour),
                6 => canvas.line(position, position + Point::new(rng.range(-99..99), 9), colour),
                7 => canvas.draw(self.sprite.frame(0).rotated(rng.angle()), position),
                8 => canvas.mosaic(Rect::new(position.x, position.y, 40, 20), 3),
                _ => canvas.fill_rect(Rect::new(0, 180, 320, 20), colour),
            }
        }
    }
}

/// Plays frames until a test script ends the program.
fn play(mut world: World) -> Result<(), Error> {
    let palette =
        Palette(core::array::from_fn(|index| Rgb::new(index as u8 / 4, index as u8 % 64, 9)));
    let mut game = Game::new(&palette)?;
    let mut backdrop = ScrollingBackdrop::new(&mut game.screen)?;
    loop {
        let frame = game.frames();
        world.update(&mut game.screen, frame)?;
        backdrop.draw(&mut game.screen, &world.get_layers());
        world.draw_sprites(&mut game.canvas(), frame);
        game.present();
    }
}

fn main() -> Result<(), Error> {
    let mut world = World::new()?;
    if treize::args().iter().next().is_none() {
        return play(world);
    }
    let mut screen = Screen::open(&Palette::BLACK)?;
    let mut backdrop = ScrollingBackdrop::new(&mut screen)?;
    let mut expected = Surface::new(Screen::WIDTH, Screen::HEIGHT)?;
    let (mut actual_row, mut expected_row, mut drawn_row_count) = ([0; 320], [0; 320], 0);
    for case in 0..parse_case_count() {
        world.update(&mut screen, case)?;
        backdrop.draw(&mut screen, &world.get_layers());
        if case % 61 == 7 {
            // A second scroll in a frame, with or without sprites between the two.
            world.draw_sprites(
                &mut screen.canvas().clipped(Rect::new(0, 0, 320, case as i32 % 2 * 200)),
                !case,
            );
            world.scroll.x += 5;
            backdrop.draw(&mut screen, &world.get_layers());
        }
        world.draw_sprites(&mut screen.canvas(), case);

        let mut canvas = expected.canvas();
        canvas.clear(0);
        canvas.draw_layers(&world.get_layers(), |_, _| {});
        world.draw_sprites(&mut canvas, case);
        for y in (0..Screen::HEIGHT).filter(|_| case % 37 == 3) {
            screen.surface().read_row((0, y), &mut actual_row);
            expected.read_row((0, y), &mut expected_row);
            assert!(actual_row == expected_row, "case {case}: back buffer row {y} differs");
        }
        screen.present_now();
        for y in 0..Screen::HEIGHT {
            screen.read_shown_row(y, &mut actual_row);
            expected.read_row((0, y), &mut expected_row);
            assert!(actual_row == expected_row, "case {case}: row {y} differs");
            drawn_row_count += u32::from(actual_row != [0; 320]);
        }
    }
    println!("{drawn_row_count} rows drawn on");
    Ok(())
}
