//! Benchmarks of full-screen drawing, tile layers, grids, terrain and maps.
#![no_std]
#![deny(unsafe_code)]

#[cfg(target_os = "none")]
mod baseline;
mod grids;
mod maps;
mod screens;
mod terrain;

use bench::runner::Runner;
use treize::prelude::*;

fn main() -> Result<(), Error> {
    let runner = &mut Runner::new()?;
    #[cfg(target_os = "none")]
    baseline::run(runner);
    screens::run(runner)?;
    grids::run(runner)?;
    terrain::run(runner)?;
    maps::run(runner)
}
