//! Single sprite draws: first the workloads with performance targets, then other common cases.

use core::hint::black_box;

use treize::gfx::sprite::{Form, Frame, Sheet};
use treize::gfx::{BlendTable, ColourMap};
use treize::prelude::*;

use bench::inputs::{
    compile_sprite, create_disc, create_ragged_image, create_square, draw_position,
};
use bench::runner::Runner;

/// Returns draw positions that centre `sprite` in a square of side `size`, since scaling and
/// rotation are about the sprite's centre.
fn centred_positions(sprite: &Sprite, size: i32) -> impl Fn(usize) -> Point {
    let margin = Point::new((size - sprite.width()) / 2, (size - sprite.height()) / 2);
    move |index| draw_position(index, size) + margin
}

/// Times `sprite` with the draw options that `apply_options` adds.
fn time_sprite<'a>(
    runner: &mut Runner,
    name: &str,
    sprite: &'a Sprite,
    size: i32,
    apply_options: impl Fn(Frame<'a>) -> Frame<'a>,
) {
    runner.time_draws_at(
        name,
        sprite.memory(),
        &centred_positions(sprite, size),
        |canvas, position| canvas.draw(apply_options(sprite.into()), position),
    );
}

/// Times `sprite` like `time_sprite`, rotating it through 256 angles.
fn time_rotating<'a>(
    runner: &mut Runner,
    name: &str,
    sprite: &'a Sprite,
    size: i32,
    apply_options: impl Fn(Frame<'a>) -> Frame<'a>,
) {
    let mut angle = Angle::ZERO;
    runner.time_draws_at(
        name,
        sprite.memory(),
        &centred_positions(sprite, size),
        |canvas, position| {
            canvas.draw(apply_options(sprite.into()).rotated(angle), position);
            angle += Angle::from_bits(0x100);
        },
    );
}

/// Times `sprite` clipped by each screen edge in turn, by `overhang(index)` pixels.
fn time_clipped(runner: &mut Runner, name: &str, sprite: &Sprite, overhang: fn(i32) -> i32) {
    let edge_position = |index| {
        let (Point { x, y }, overhang) =
            (draw_position(index, sprite.width().max(sprite.height())), overhang(index as i32 / 4));
        let (right, bottom) = (
            Screen::WIDTH - sprite.width() + overhang,
            Screen::HEIGHT - sprite.height() + overhang,
        );
        [(-overhang, y), (right, y), (x, -overhang), (x, bottom)][index % 4].into()
    };
    runner.time_draws_at(name, sprite.memory(), &edge_position, |canvas, position| {
        canvas.draw(sprite, position)
    });
}

pub fn run(runner: &mut Runner) -> Result<(), Error> {
    let average = &BlendTable::from_fn(|over, under| over.midpoint(under))?;
    // `black_box` prevents constant folding of the scale factors, which a game computes at run
    // time.
    let [two, ten] = black_box([fixed!(2), fixed!(10)]);
    let (small, medium) =
        (&compile_sprite(&create_disc(16)?)?, &compile_sprite(&create_disc(32)?)?);
    time_sprite(runner, "opaque16", &compile_sprite(&create_square(16)?)?, 16, |frame| frame);
    time_sprite(runner, "masked16", small, 16, |frame| frame);
    time_sprite(runner, "masked32", medium, 32, |frame| frame);
    time_sprite(runner, "masked64", &compile_sprite(&create_disc(64)?)?, 64, |frame| frame);
    time_clipped(runner, "clipped32", medium, |_| 16);
    time_sprite(runner, "flipped32", medium, 32, |frame| frame.flip_x(true));
    let mut translucent: Sprite = compile_sprite(&create_disc(32)?)?;
    translucent.compile_blending()?;
    time_sprite(runner, "blended32", &translucent, 32, |frame| frame.blended(average));
    drop(translucent);
    time_sprite(runner, "scaled64", medium, 64, |frame| frame.scaled(two));
    time_sprite(runner, "scaled160", small, 160, |frame| frame.scaled(ten));
    time_rotating(runner, "rotated32", medium, 46, |frame| frame);
    time_rotating(runner, "rotozoom32", medium, 92, |frame| frame.scaled(two));
    time_sprite(runner, "blended32-runs", medium, 32, |frame| frame.blended(average));
    time_sprite(runner, "scaled64-flipped", medium, 64, |frame| frame.flip_x(true).scaled(two));
    time_rotating(runner, "rotated16", small, 24, |frame| frame);
    let square: &Sprite = &Sprite::new(&create_square(32)?)?;
    time_rotating(runner, "rotated32-opaque", square, 46, |frame| frame);
    time_large_sprite(runner, average)?;
    let dot = &compile_sprite(&create_square(1)?)?;
    time_sprite(runner, "scaled-one-pixel", dot, 2, |frame| frame.scaled(two));
    time_rotating(runner, "rotated-one-pixel", dot, 2, |frame| frame);
    time_clipped(runner, "clipped32-any-depth", medium, |index| 1 + index % 31);
    time_ragged_sprite(runner, average)
}

/// Times an RLE sprite whose runs are longer than the kernels' unrolled loops.
fn time_large_sprite(runner: &mut Runner, average: &BlendTable) -> Result<(), Error> {
    let sheet: Sheet = Sheet { form: Form::Runs, ..Sheet::default() };
    let sprite: &Sprite = &Sprite::from_sheet(&create_disc(96)?, &sheet)?;
    let [quarter, larger]: [Fixed; 2] = black_box([fixed!(0.25), fixed!(1.25)]);
    time_sprite(runner, "disc96-runs", sprite, 96, |frame| frame);
    time_sprite(runner, "disc96-flipped", sprite, 96, |frame| frame.flip_x(true));
    time_sprite(runner, "disc96-blended", sprite, 96, |frame| frame.blended(average));
    time_sprite(runner, "disc96-scaled-0.25", sprite, 96, |frame| frame.scaled(quarter));
    time_sprite(runner, "disc96-scaled-1.25", sprite, 120, |frame| frame.scaled(larger));
    time_rotating(runner, "disc96-rotated", sprite, 136, |frame| frame);
    Ok(())
}

/// Times an odd-sized sprite with transparent gaps, in each encoding and with each draw option.
fn time_ragged_sprite(runner: &mut Runner, average: &BlendTable) -> Result<(), Error> {
    let image = create_ragged_image()?;
    let (map, size) = (&ColourMap::IDENTITY.with_ramp(16, 32, 16), image.width());
    let [smaller, larger, three] = black_box([fixed!(0.7), fixed!(1.3), fixed!(3)]);
    let sprite = &compile_sprite(&image)?;
    time_sprite(runner, "ragged", sprite, size, |frame| frame);
    time_clipped(runner, "ragged-clipped", sprite, |index| 1 + index % 28);
    time_sprite(runner, "ragged-upside-down", sprite, size, |frame| frame.flip_y(true));
    time_sprite(runner, "ragged-silhouette", sprite, size, |frame| frame.silhouette(9));
    time_sprite(runner, "ragged-recoloured", sprite, size, |frame| frame.recoloured(map));
    time_sprite(runner, "ragged-blended", sprite, size, |frame| frame.blended(average));
    time_sprite(runner, "ragged-shadow", sprite, size, |frame| {
        frame.silhouette(9).blended(average)
    });
    time_sprite(runner, "ragged-scaled-0.7", sprite, size, |frame| frame.scaled(smaller));
    time_sprite(runner, "ragged-scaled-1.3", sprite, 50, |frame| frame.scaled(larger));
    time_sprite(runner, "ragged-scaled-blended", sprite, 50, |frame| {
        frame.scaled(larger).blended(average)
    });
    time_sprite(runner, "ragged-scaled-recoloured", sprite, 50, |frame| {
        frame.scaled(larger).recoloured(map)
    });
    time_sprite(runner, "ragged-scaled-shadow", sprite, 50, |frame| {
        frame.stretched(larger, smaller).silhouette(9).blended(average)
    });
    time_sprite(runner, "ragged-tripled-blended", sprite, 111, |frame| {
        frame.scaled(three).blended(average)
    });
    time_sprite(runner, "ragged-tripled-recoloured", sprite, 111, |frame| {
        frame.scaled(three).recoloured(map)
    });
    time_rotating(runner, "ragged-rotated", sprite, 50, |frame| frame);
    time_rotating(runner, "ragged-rotated-blended", sprite, 50, |frame| frame.blended(average));

    let runs = &Sprite::from_sheet(&image, &Sheet { form: Form::Runs, ..Sheet::default() })?;
    time_sprite(runner, "ragged-runs", runs, size, |frame| frame);
    time_clipped(runner, "ragged-runs-clipped", runs, |index| 1 + index % 28);

    // `Sprite::new` builds the encoding of a PCX that is loaded at run time.
    let loaded = &runner.time_once("ragged-prepare", || Sprite::new(&image))?;
    time_sprite(runner, "ragged-loaded", loaded, size, |frame| frame);
    time_sprite(runner, "ragged-loaded-flipped", loaded, size, |frame| frame.flip_x(true));
    time_sprite(runner, "ragged-loaded-flipped-silhouette", loaded, size, |frame| {
        frame.flip_x(true).silhouette(9)
    });
    time_sprite(runner, "ragged-loaded-flipped-blended", loaded, size, |frame| {
        frame.flip_x(true).blended(average)
    });
    time_clipped(runner, "ragged-loaded-clipped", loaded, |index| 1 + index % 28);

    let mut surface = Surface::new(200, 200)?;
    let mut other_stride = surface.canvas();
    runner.time_draws_at(
        "ragged-on-surface",
        0,
        &|index| draw_position(index, 160),
        |_, position| other_stride.draw(sprite, position),
    );
    runner.time_draws_at(
        "ragged-blit-masked",
        0,
        &|index| draw_position(index, size),
        |canvas, position| {
            canvas.blit_masked(&image, image.bounds(), position);
        },
    );
    runner.time_draws_at(
        "ragged-touches",
        0,
        &|index| draw_position(index, size),
        |_, position| {
            black_box(sprite.frame(0).touches(
                (0, 0),
                sprite,
                (position.x % 64 - 32, position.y % 48 - 24),
            ));
        },
    );
    Ok(())
}
