//! Checks that with a backdrop, video memory equals a full redraw after every kind of drawing.
#![no_std]

use dos_tests::{parse_case_count, pattern, random_coordinate};
use treize::gfx::sprite::{Form, Sheet};
use treize::map::TileSize;
use treize::prelude::*;

struct Drawables {
    sprite: Sprite,
    font: Font,
    image: Surface,
    map: TileMap,
    tiles: TileSet,
}

impl Drawables {
    /// Draws up to 11 random primitives. The same `seed` draws the same pixels.
    fn draw(&self, canvas: &mut Canvas, seed: u32) {
        let rng = &mut Rng::new(seed);
        for _ in 0..rng.below(12) {
            let area = Rect::new(
                rng.range(-9..300),
                rng.range(-9..190),
                rng.range(0..200),
                rng.range(0..90),
            );
            let canvas = &mut canvas.view(if rng.chance(1, 3) { area } else { canvas.clip() });
            let position = Point::new(
                random_coordinate(rng, 20, canvas.width()),
                random_coordinate(rng, 20, canvas.height()),
            );
            let (nearby_point, colour) = (
                position + Point::new(rng.range(-30..30), rng.range(-30..30)),
                2 * rng.below(99) as u8,
            );
            let frame = self.sprite.frame(0).flip_x(rng.chance(1, 2));
            match rng.below(15) {
                0..=2 => canvas.draw(frame, position),
                3 => canvas.draw(frame.silhouette(colour), position),
                4 => canvas.draw(frame.rotated(rng.angle()), position),
                5 => canvas.draw(frame.scaled(fixed!(1.7)).silhouette(colour), position),
                6 => canvas.set_pixel(position, colour),
                7 => canvas.line(position, nearby_point, colour),
                8 => canvas.circle(position, rng.range(0..20), colour),
                9 => canvas.fill_triangle(
                    position,
                    nearby_point,
                    Point::new(position.x, nearby_point.y),
                    colour,
                ),
                10 => canvas.text(
                    self.font.coloured(colour),
                    position,
                    ["Treize", "déjà\nvu"][rng.below(2) as usize],
                ),
                11 => canvas.blit(&self.image, position),
                12 => self.map.draw(canvas, &self.tiles, -position),
                13 => canvas.clipped(area).clear(colour),
                _ => canvas.rect(area, colour),
            }
        }
    }
}

fn main() -> Result<(), Error> {
    let image =
        Surface::from_fn(21, 13, |x, y| if (x + y) % 7 == 0 { 0 } else { (2 * x * y) as u8 })?;
    let mut map = TileMap::new(TileSize::Eight, (3, 2))?;
    (0..6).for_each(|cell| map.set((cell % 3, cell / 3), 0));
    let drawables = Drawables {
        sprite: Sprite::from_sheet(&image, &Sheet { form: Form::Edged, ..Sheet::default() })?,
        font: Font::builtin()?,
        image,
        map,
        tiles: TileSet::from_fn(TileSize::Eight, 1, |_, y, row| row.fill(2 * y as u8))?,
    };
    let mut screen = Screen::open(&Palette::BLACK)?;
    let mut backdrop = Surface::from_fn(Screen::WIDTH, Screen::HEIGHT, pattern)?;
    let mut expected = Surface::from_fn(Screen::WIDTH, Screen::HEIGHT, pattern)?;
    screen.set_backdrop(Surface::from_fn(Screen::WIDTH, Screen::HEIGHT, pattern)?)?;

    let (mut actual_row, mut expected_row, mut backdrop_row, mut changed_row_count) =
        ([0; 320], [0; 320], [0; 320], 0);
    for case in 0..parse_case_count() {
        if case % 16 == 5 {
            screen.edit_backdrop(|canvas| drawables.draw(canvas, !case));
            drawables.draw(&mut backdrop.canvas(), !case);
        }
        drawables.draw(&mut screen.canvas(), case);
        screen.present_now();

        expected.canvas().blit(&backdrop, Point::ZERO);
        drawables.draw(&mut expected.canvas(), case);
        for y in 0..Screen::HEIGHT {
            screen.read_shown_row(y, &mut actual_row);
            expected.read_row((0, y), &mut expected_row);
            backdrop.read_row((0, y), &mut backdrop_row);
            assert!(actual_row == expected_row, "case {case}: row {y} differs");
            changed_row_count += u32::from(actual_row != backdrop_row);
        }
    }
    println!("{changed_row_count} rows drawn on");
    Ok(())
}
