//! Tests tile layers, fills and blits against per-pixel models.
#![no_std]

use dos_tests::{TestSurface, parse_case_count, random_coordinate};
use treize::map::{TileSize, Wrap};
use treize::prelude::*;

fn get_texel(tile: u16, x: i32, y: i32) -> u8 {
    (i32::from(tile) * 17 + i32::from(tile >> 8) + x * 7 + y * 13) as u8
}

fn main() -> Result<(), Error> {
    let mut rng = Rng::new(1);
    let mut changed = 0;
    for size in TestSurface::SIZES {
        let mut test_surface = TestSurface::new(size)?;
        for case in 0..parse_case_count() {
            if case % 8 == 0 {
                changed += check_layer(&mut test_surface, &mut rng, case)?;
            }
            changed += fill(&mut test_surface, &mut rng, case)
                + check_blit(&mut test_surface, &mut rng, case)?;
        }
    }
    println!("{changed} pixels drawn");
    Ok(())
}

fn check_layer(test_surface: &mut TestSurface, rng: &mut Rng, case: u32) -> Result<u32, Error> {
    let size = [TileSize::Eight, TileSize::Sixteen, TileSize::ThirtyTwo][rng.below(3) as usize];
    let side = size.pixels();
    // The larger count makes a tile set of more than a segment.
    let count = if rng.chance(1, 6) { 80_000 / (side * side) } else { rng.range(1..20) };
    let tiles = TileSet::from_fn(size, count as usize, |tile, y, row| {
        (0..).zip(row).for_each(|(x, pixel)| *pixel = get_texel(tile as u16, x, y));
    })?;
    let max_side = if rng.chance(1, 3) { 3 } else { 45 };
    let (columns, rows) = (rng.range(1..=max_side), rng.range(1..=max_side));
    let tile = |column: i32, row: i32| ((column * 131 + row * 977) % count) as u16;
    let mut map = TileMap::new(size, (columns, rows))?;
    for cell in 0..columns * rows {
        let (column, row) = (cell % columns, cell / columns);
        map.set((column, row), tile(column, row));
        assert_eq!(map.get((column, row)), Some(tile(column, row).into()));
    }
    map.wraps = if rng.chance(1, 2) { Wrap::Both } else { Wrap::Never };

    let (width, height) = (columns * side, rows * side);
    let scroll =
        Point::new(random_coordinate(rng, 100, width), random_coordinate(rng, 100, height));
    let on_map = |position: i32, scroll: i32, len: i32| match map.wraps.x() {
        true => Some((position + scroll.rem_euclid(len)) % len),
        false => position.checked_add(scroll).filter(|position| (0..len).contains(position)),
    };
    let mut expected = |position: Point, old_colour| match (
        on_map(position.x, scroll.x, width),
        on_map(position.y, scroll.y, height),
    ) {
        (Some(x), Some(y)) => get_texel(tile(x / side, y / side), x % side, y % side),
        _ => old_colour,
    };
    let (view, everywhere) = (test_surface.random_view(rng), Rect::new(0, 0, 999, 999));
    Ok(test_surface.check(
        case,
        view,
        &mut |canvas| map.draw(canvas, &tiles, scroll),
        everywhere,
        &mut expected,
    ))
}

fn fill(test_surface: &mut TestSurface, rng: &mut Rng, case: u32) -> u32 {
    let view = test_surface.random_view(rng);
    let max_side = if rng.chance(1, 16) { 600 } else { 20 };
    let (width, height) = (rng.range(-1..max_side), rng.range(-1..max_side));
    let (x, y) = (
        random_coordinate(rng, max_side, view.width()),
        random_coordinate(rng, max_side, view.height()),
    );
    let area = Rect::new(x, y, width, height);
    test_surface.check(case, view, &mut |canvas| canvas.fill_rect(area, 8), area, &mut |_, _| 8)
}

fn check_blit(test_surface: &mut TestSurface, rng: &mut Rng, case: u32) -> Result<u32, Error> {
    let view = test_surface.random_view(rng);
    let (width, height) = if case == 1 { (400, 180) } else { (rng.range(1..40), rng.range(1..20)) };
    let transparent_period = rng.range(2..40);
    let image = Surface::from_fn(width, height, |x, y| {
        if (x + y * 3) % transparent_period < 2 { 0 } else { get_texel(0, x, y) }
    })?;
    let part = Rect::new(rng.range(-3..5), rng.range(-3..5), width, height);
    let position = Point::new(
        random_coordinate(rng, width, view.width()),
        random_coordinate(rng, height, view.height()),
    );
    let masked = rng.chance(1, 2);
    let mut draw = |canvas: &mut Canvas| match masked {
        true => canvas.blit_masked(&image, part, position),
        false => canvas.blit_part(&image, part, position),
    };
    let mut expected = |point: Point, old_colour| {
        image
            .pixel(point - position + part.top_left())
            .filter(|&colour| colour != 0 || !masked)
            .unwrap_or(old_colour)
    };
    Ok(test_surface.check(
        case,
        view,
        &mut draw,
        Rect::new(position.x, position.y, width, height),
        &mut expected,
    ))
}
