//! Palette fades and colour table construction.

use core::hint::black_box;

use treize::gfx::{BlendTable, ColourMap, LightTable};
use treize::prelude::*;

use bench::runner::Runner;

pub fn run(runner: &mut Runner) -> Result<(), Error> {
    let (ramps, noise) = (create_ramp_palette(), create_noise_palette());
    let one_third = black_box(Fixed::ratio(1, 3));
    runner.time_screen_calls("palette-set-same", 64, |screen| screen.set_palette(&ramps));
    let mut cycled = ramps;
    runner.time_screen_calls("palette-cycle", 64, |screen| {
        cycled.cycle(240..=247, 1);
        screen.set_palette(&cycled);
    });
    let mut alternating = [&ramps, &noise].into_iter().cycle();
    runner.time_screen_calls("palette-set-other", 64, |screen| {
        screen.set_palette(alternating.next().unwrap_or(&ramps));
    });
    let time = |name, work: &dyn Fn() -> Result<(), Error>| match runner.is_selected(name) {
        true => runner.time_once(name, work),
        false => Ok(()),
    };
    time("palette-fade", &|| consume(ramps.faded(Rgb::BLACK, one_third)))?;
    time("palette-mix", &|| consume(ramps.mixed(&noise, one_third)))?;
    time("palette-nearest", &|| consume(ramps.nearest(black_box(Rgb::WHITE))))?;
    time("palette-tint", &|| consume(ColourMap::tinted(&ramps, 1..=255, Rgb::BLACK, one_third)))?;
    time("palette-light32", &|| consume(LightTable::new(&ramps, 1..=255, Rgb::BLACK, 32)?))?;
    time("palette-translucent", &|| consume(BlendTable::translucent(&ramps, 1..=255, one_third)?))?;
    time("palette-additive", &|| consume(BlendTable::additive(&ramps, 1..=255)?))?;
    time("palette-multiply", &|| consume(BlendTable::multiply(&ramps, 1..=255)?))?;
    time("palette-blend-noise", &|| consume(BlendTable::translucent(&noise, 1..=255, one_third)?))?;
    // Closely spaced entries are the worst case of the nearest-colour search.
    let dim = noise.faded(Rgb::BLACK, Fixed::ratio(7, 8));
    time("palette-blend-crowded", &|| consume(BlendTable::translucent(&dim, 1..=255, one_third)?))
}

fn consume<T>(result: T) -> Result<(), Error> {
    black_box(&result);
    Ok(())
}

/// Returns 16 hues in 16 shades each, like a typical game palette.
fn create_ramp_palette() -> Palette {
    let (mut palette, hues) = (Palette::BLACK, create_noise_palette());
    for hue in 0..16 {
        let bright = hues[hue].mixed(Rgb::WHITE, Fixed::ratio(1, 4));
        palette.set_gradient(16 * hue..=16 * hue + 15, Rgb::new(2, 2, 4), bright);
    }
    palette
}

fn create_noise_palette() -> Palette {
    let mut rng = Rng::new(1);
    Palette(core::array::from_fn(|_| Rgb::from_rgb8([(); 3].map(|()| rng.below(256) as u8))))
}
