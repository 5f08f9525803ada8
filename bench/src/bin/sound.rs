//! Mixer benchmarks. Each operation renders one second at 22,050 Hz, in sound-card-sized blocks.
#![no_std]
#![forbid(unsafe_code)]

use bench::runner::Runner;
use treize::audio::{Format, Renderer};
use treize::prelude::*;

treize::assets!();

const RATE: u16 = 22_050;

fn main() -> Result<(), Error> {
    let runner = &mut Runner::new()?;
    let (noise, song) = (assets::NOISE.load()?, assets::SONG.load()?);
    // Each row has a name, an effect count, their volume in percent, and flags for music and
    // stereo.
    for (name, effect_count, volume, has_song, is_stereo) in [
        ("mix0", 0, 0, false, false),
        ("mix4", 4, 50, false, false),
        ("mix4-stereo", 4, 50, false, true),
        ("mix4-clipping", 4, 100, false, false),
        ("mix8", 8, 25, false, false),
        ("mix8-stereo-clipping", 8, 100, false, true),
        ("mix-song", 0, 0, true, false),
        ("mix-song-stereo", 0, 0, true, true),
        ("mix-song-stereo-effects", 2, 100, true, true),
    ] {
        let mut renderer = Renderer::open(Format { rate: RATE, is_stereo })?;
        for index in 0..effect_count {
            let request = noise.looped().volume(Fixed::ratio(volume, 100));
            renderer.play(
                request.pitch(Fixed::ratio(10 + 7 * index, 10)).pan(Fixed::ratio(index - 2, 5)),
            );
        }
        if has_song {
            renderer.play_music(&song);
        }
        let mut buffer = FarArray::new(usize::from(RATE) << u8::from(is_stereo), 0)?;
        let seconds = if has_song { 54 } else { 8 };
        runner.time_screen_calls(name, seconds, |_| renderer.render(&mut buffer));
    }
    Ok(())
}
