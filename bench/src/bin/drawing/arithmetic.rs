//! The fixed-point operations that a game runs per entity.

use core::hint::black_box;

use treize::math::wave;
use treize::prelude::*;

use bench::inputs::draw_position;
use bench::runner::Runner;

pub fn run(runner: &mut Runner) {
    let mut time = |name, operation: fn(Point) -> Fixed| {
        runner.time_draws_at(name, 0, &|index| draw_position(index, 1), |_, point| {
            black_box(operation(point));
        });
    };
    time("math-ratio", |point| Fixed::ratio(point.x, point.y + 1));
    time("math-root", |point| Fixed::from_int(point.x).sqrt());
    time("math-length", |point| Vec2::from(point).length());
    time("math-normalised", |point| black_box(Vec2::from(point).normalised()).x);
    time("math-angle", |point| Angle::ZERO.turns_to(Vec2::from(point).angle()));
    time("math-wave", |point| wave(point.x, point.y + 1, 3));
}
