//! Lines, polygons, circles and flood fills.

use treize::gfx::BlendTable;
use treize::prelude::*;

use bench::inputs::{DRAW_COUNT, FRAME_COUNT, draw_position};
use bench::runner::Runner;

const CENTRE: Point = Point::new(Screen::WIDTH / 2, Screen::HEIGHT / 2);

/// Returns `N` vertices around the screen's centre, alternating between the two `radii`.
fn star_vertices<const N: usize>(radii: [i32; 2]) -> [Vec2; N] {
    core::array::from_fn(|index| {
        let angle = Angle::from_bits((index * 0x1_0000 / N) as u16);
        Vec2::from(CENTRE) + Vec2::from_angle(angle) * radii[index % 2]
    })
}

pub fn run(runner: &mut Runner) -> Result<(), Error> {
    let table = BlendTable::from_fn(|over, under| over.wrapping_add(under))?;
    let blended_brush = Brush::blended(3, &table);
    time_lines(runner, blended_brush);
    time_polygons(runner, blended_brush);
    time_circles(runner, blended_brush);
    time_flood_fills(runner)
}

fn time_lines(runner: &mut Runner, blended_brush: Brush) {
    let top_xs: [i32; DRAW_COUNT] = core::array::from_fn(|index| index as i32 * 37 % 320);
    runner
        .time_draws("line", 0, top_xs.iter(), |canvas, &x| canvas.line((x, 0), (319 - x, 199), 7));
    runner.time_draws("line-blended", 0, top_xs.iter(), |canvas, &x| {
        canvas.line((x, 0), (319 - x, 199), blended_brush)
    });
    runner.time_draws("line-steep", 0, top_xs.iter(), |canvas, &x| {
        canvas.line((x, 0), (x ^ 31, 199), 7)
    });
    runner.time_draws("line-shallow", 0, top_xs.iter(), |canvas, &x| {
        canvas.line((0, 9), (319, x / 8), 7)
    });
    runner.time_draws("line-clipped", 0, top_xs.iter(), |canvas, &x| {
        canvas.line((x - 300, -400), (619 - x, 599), 7)
    });
    let positions = |index| draw_position(index, 40);
    runner.time_draws_at("line-short", 0, &positions, |canvas, position| {
        canvas.line(position, position + Point::new(7, position.x & 7), 7)
    });
    runner.time_draws_at("pixel", 0, &positions, |canvas, position| canvas.set_pixel(position, 7));
    runner.time_draws_at("rect-filled4", 0, &positions, |canvas, position| {
        canvas.fill_rect(Rect::new(position.x, position.y, 4, 4), 7)
    });
    runner.time_draws_at("rect", 0, &positions, |canvas, position| {
        canvas.rect(Rect::new(position.x, position.y, 40, 40), 7)
    });
    runner.time_draws_at("rect-blended", 0, &positions, |canvas, position| {
        canvas.fill_rect(Rect::new(position.x, position.y, 40, 40), blended_brush)
    });
    runner.time_draws("curve", 0, top_xs[..FRAME_COUNT].iter(), |canvas, &x| {
        canvas.curve([(10, 190), (x, 0), (319 - x, 0), (310, 190)], 7)
    });
}

fn time_polygons(runner: &mut Runner, blended_brush: Brush) {
    let subpixel_star = star_vertices::<20>([60, 25]);
    let (star10, star20) =
        (star_vertices::<10>([60, 25]).map(Vec2::round), subpixel_star.map(Vec2::round));
    for (name, vertices) in [
        ("star10", &star10[..]),
        ("star20", &star20),
        ("star100", &star_vertices::<100>([90, 60]).map(Vec2::round)),
        ("star-clipped", &star_vertices::<10>([300, 125]).map(Vec2::round)),
        ("polygon100", &star_vertices::<100>([90, 90]).map(Vec2::round)),
        ("polygon360", &star_vertices::<360>([90, 90]).map(Vec2::round)),
    ] {
        runner.time_draws(name, 0, 0..64, |canvas, _| canvas.fill_polygon(vertices, 7));
    }
    runner.time_draws("star20-subpixel", 0, 0..64, |canvas, _| {
        canvas.fill_polygon(&subpixel_star, 7)
    });
    runner.time_draws("star20-blended", 0, 0..64, |canvas, _| {
        canvas.fill_polygon(&star20, blended_brush)
    });
    runner.time_draws("star20-outline", 0, 0..64, |canvas, _| canvas.polygon(&star20, 7));
    runner.time_draws("star20-outline-blended", 0, 0..64, |canvas, _| {
        canvas.polygon(&star20, blended_brush)
    });
    runner.time_draws_at("triangle10", 0, &|index| draw_position(index, 10), |canvas, position| {
        canvas.fill_triangle(
            position,
            position + Point::new(10, 3),
            position + Point::new(4, 10),
            7,
        )
    });
}

fn time_circles(runner: &mut Runner, blended_brush: Brush) {
    runner.time_draws("circle50", 0, 0..64, |canvas, _| canvas.circle(CENTRE, 50, 7));
    runner.time_draws("circle50-filled", 0, 0..64, |canvas, _| canvas.fill_circle(CENTRE, 50, 7));
    runner.time_draws("circle50-blended", 0, 0..64, |canvas, _| {
        canvas.fill_circle(CENTRE, 50, blended_brush)
    });
    runner.time_draws(
        "circle4-filled",
        0,
        (0..FRAME_COUNT).map(|index| draw_position(index, 4)),
        |canvas, position| canvas.fill_circle(position, 4, 7),
    );
    runner.time_draws("circle-huge", 0, 0..64, |canvas, _| canvas.circle((160, 16_100), 16_000, 7));
    runner.time_draws("arc50", 0, 0..64, |canvas, _| {
        canvas.arc(CENTRE, 50, Angle::ZERO, Angle::HALF, 7)
    });
}

fn time_flood_fills(runner: &mut Runner) -> Result<(), Error> {
    let mut result = Ok(());
    runner.time_draws("flood-screen", 0, 1..9, |canvas, colour| {
        result = result.and(canvas.flood_fill(CENTRE, colour));
    });
    // The worst case: a boundary pixel in every other column of every other row.
    let mut dots = Surface::from_fn(Screen::WIDTH, Screen::HEIGHT, |x, y| (x & y & 1) as u8)?;
    if runner.is_selected("flood-dots") {
        runner.time_once("flood-dots", || dots.canvas().flood_fill(CENTRE, 7))?;
    }
    result
}
