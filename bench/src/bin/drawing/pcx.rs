//! Saving and loading PCX files of 64,000 pixels.

use treize::prelude::*;

use bench::inputs::pattern_colour;
use bench::runner::Runner;

const PATH: &str = "BENCH.PCX";

pub fn run(runner: &mut Runner) -> Result<(), Error> {
    for (save, load, run_length) in
        [("save-pcx-noisy", "load-pcx-noisy", 1), ("save-pcx-flat", "load-pcx-flat", 12)]
    {
        if runner.is_selected(save) || runner.is_selected(load) {
            let image = Surface::from_fn(320, 200, |x, y| pattern_colour(x / run_length, y, 0))?;
            runner.time_once(save, || image.save_pcx(PATH, &Palette::BLACK))?;
            runner.time_once(load, || Surface::load_pcx(PATH))?;
            treize::fs::remove(PATH)?;
        }
    }
    Ok(())
}
