//! Benchmarks of sprites, shapes, text, skeletal animation, arithmetic, palettes and PCX files.
#![no_std]
#![forbid(unsafe_code)]

mod arithmetic;
mod palettes;
mod pcx;
mod puppets;
mod shapes;
mod sprites;
mod text;

use bench::runner::Runner;
use treize::prelude::*;

treize::assets!();

fn main() -> Result<(), Error> {
    let runner = &mut Runner::new()?;
    sprites::run(runner)?;
    shapes::run(runner)?;
    text::run(runner)?;
    puppets::run(runner)?;
    arithmetic::run(runner);
    palettes::run(runner)?;
    pcx::run(runner)
}
