//! Drives the mixer with random calls, to compare the DOS kernels with their host implementations.

use treize::audio::{Format, Renderer};
use treize::prelude::*;

/// Returns a checksum of the output from random playback of `song` and `sounds`.
pub fn compute_mix_checksum(song: &Music, sounds: [&Sound; 2]) -> Result<u32, Error> {
    let (mut rng, mut checksum) = (Rng::new(9), 0_u32);
    for is_stereo in [false, true] {
        let mut audio = Renderer::open(Format { rate: 22_050, is_stereo })?;
        audio.play_music(song);
        for _ in 0..150 {
            let mut get_random_ratio =
                |min_numerator| Fixed::ratio(rng.range(min_numerator..=64), 64);
            let (volume, pan, pitch) = (
                get_random_ratio(32),
                get_random_ratio(-64),
                get_random_ratio(1) * get_random_ratio(1) * 16,
            );
            let cue = sounds[rng.below(2) as usize].volume(volume).pan(pan).pitch(pitch);
            match rng.below(10) {
                0 => audio.stop_sounds(),
                1..=2 => _ = audio.play(cue.looped()),
                3..=6 => _ = audio.play(cue),
                _ => {}
            }
            let mut bytes = FarArray::new(rng.below(700) as usize, 0)?;
            audio.render(&mut bytes);
            checksum = bytes
                .iter()
                .fold(checksum, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
        }
    }
    Ok(checksum)
}
