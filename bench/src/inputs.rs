//! The workloads' images and draw positions.

use treize::gfx::sprite::{Form, Sheet};
use treize::prelude::*;

/// The number of draws in a sprite workload.
pub const DRAW_COUNT: usize = 1024;
/// The number of draws in a layer or frame workload.
pub const FRAME_COUNT: usize = 256;

/// Returns the opaque palette index at (`x`, `y`) of test pattern `tile`.
pub fn pattern_colour(x: i32, y: i32, tile: i32) -> u8 {
    (1 + (7 * x + 13 * y + 17 * tile) % 255) as u8
}

/// Returns an opaque square whose side is `size` pixels.
pub fn create_square(size: i32) -> Result<Surface, Error> {
    Surface::from_fn(size, size, |x, y| pattern_colour(x, y, 0))
}

/// Returns a disc whose diameter is `size` pixels, on a transparent background.
pub fn create_disc(size: i32) -> Result<Surface, Error> {
    let is_inside =
        |x: i32, y: i32| (2 * x + 1 - size).pow(2) + (2 * y + 1 - size).pow(2) <= size * size;
    Surface::from_fn(size, size, |x, y| if is_inside(x, y) { pattern_colour(x, y, 0) } else { 0 })
}

/// Converts `image` to the compiled, edge-clipping sprite that the asset pipeline builds when the
/// budget allows.
pub fn compile_sprite(image: &Surface) -> Result<Sprite, Error> {
    Sprite::from_sheet(image, &Sheet { form: Form::Edged, ..Sheet::default() })
}

/// Returns the position of draw number `index`, at which a square of side `size` is fully on
/// screen.
pub fn draw_position(index: usize, size: i32) -> Point {
    Point::new(
        index as i32 * 37 % (Screen::WIDTH - size),
        index as i32 * 23 % (Screen::HEIGHT - size),
    )
}

/// Returns a 37x29 ring of spokes, with several opaque runs per row like a character's limbs.
pub fn create_ragged_image() -> Result<Surface, Error> {
    Surface::from_fn(37, 29, |x, y| {
        let offset = Vec2::from(Point::new(x - 18, (y - 14) * 5 / 4));
        let spoke = (offset.angle() * 7).sin();
        let (inner, outer) = (fixed!(4), fixed!(14) + spoke * 5);
        if (inner..outer).contains(&offset.length()) { pattern_colour(x, y, 0) } else { 0 }
    })
}
