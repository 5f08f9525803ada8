//! Tests sound effects: mixing against a reference model, voice stealing and memory release.

use treize::audio::{Format, Renderer};
use treize::far::largest_free;
use treize::prelude::*;

use crate::{MONO, STEREO, render_bytes};

fn create_constant_sound(value: i8, len: usize) -> Sound {
    Sound::from_samples(&vec![value; len], MONO.rate).unwrap()
}

#[test]
fn random_sounds_mix_like_reference_model_with_saturation() {
    let mut clipped_count = 0;
    for seed in 0..200 {
        let rng = &mut Rng::new(seed);
        // With these rates and pitches every step is exact in 16.16.
        let format = Format { rate: 16_384, is_stereo: rng.chance(1, 2) };
        let (channel_count, frames) =
            (1 + usize::from(format.is_stereo), rng.range(1..=1500) as usize);
        let mut renderer = Renderer::open(format).unwrap();
        let (mut model, count) = (vec![0.0; frames * channel_count], rng.range(1..=8));
        for _ in 0..count {
            let len = *rng.pick(&[1, 2, 17, 300, 2000]).unwrap();
            let samples: Vec<i8> = (0..len).map(|_| rng.range(-128..=127) as i8).collect();
            let (rate, pitch) = (rng.range(16..=700) * 64, rng.range(1..=64));
            let (volume, pan) = (*rng.pick(&[4, 4, 4, 3, 1, 0]).unwrap(), rng.range(-4..=4));
            let (sound, is_looped) =
                (Sound::from_samples(&samples, rate as u16).unwrap(), rng.chance(1, 2));
            let cue = sound.pitch(Fixed::ratio(pitch, 16)).volume(Fixed::ratio(volume, 4));
            let cue = cue.pan(Fixed::ratio(pan, 4));
            renderer.play(if is_looped { cue.looped() } else { cue });

            let [left, right] =
                [4 - pan, 4 + pan].map(|side_gain| f64::from(side_gain.min(4) * volume) / 32.0);
            let gains =
                if format.is_stereo { vec![left, right] } else { vec![(left + right) / 2.0] };
            for (frame, sums) in model.chunks_mut(channel_count).enumerate() {
                let index = frame * rate as usize * pitch as usize / (16 * 16_384);
                let sample = samples
                    .get(if is_looped { index % len } else { index })
                    .map_or(0, |&sample| sample);
                sums.iter_mut()
                    .zip(&gains)
                    .for_each(|(sum, gain)| *sum += f64::from(sample) * gain);
            }
        }
        for (index, (byte, sum)) in
            render_bytes(&mut renderer, model.len()).into_iter().zip(model).enumerate()
        {
            let expected = (sum + 128.0).clamp(0.0, 255.0);
            assert!(
                (f64::from(byte) - expected).abs() <= 0.55,
                "seed {seed}, byte {index}: {byte}, not {expected}"
            );
            clipped_count += u32::from(sum.abs() > 140.0);
        }
    }
    assert!(clipped_count > 500, "only {clipped_count} sums were out of range");
}

#[test]
fn eight_full_scale_sounds_saturate_without_overflow() {
    for (value, byte) in [(127, 255), (-128, 0)] {
        let (mut renderer, sound) =
            (Renderer::open(STEREO).unwrap(), create_constant_sound(value, 99));
        for playing in 1..=8 {
            renderer.play(&sound);
            assert!(
                playing < 3 || render_bytes(&mut renderer, 4) == [byte; 4],
                "{playing} of {value}"
            );
        }
    }
}

#[test]
fn sound_larger_than_64_kb_plays_completely() {
    let samples: Vec<i8> = (0..150_000).map(|index| (index % 61 * 2) as i8).collect();
    let mut renderer = Renderer::open(MONO).unwrap();
    renderer.play(&Sound::from_samples(&samples, MONO.rate).unwrap());
    let expected = samples.iter().map(|&sample| 128 + sample as u8 / 2).chain([128]);
    assert!(render_bytes(&mut renderer, 150_001).into_iter().eq(expected));
}

#[test]
fn voice_stealing_replaces_oldest_voice_of_lowest_priority() {
    let (mut audio, sound) = (Renderer::open(MONO).unwrap(), create_constant_sound(1, 99));
    let engine = audio.play(sound.priority(1).looped());
    let mut voices = vec![engine];
    voices.extend([2, 1, 1, 2, 2, 2, 2].map(|priority| audio.play(sound.priority(priority))));
    for (priority, ended) in
        [(0, vec![8]), (1, vec![2, 8]), (2, vec![2, 3, 8]), (2, vec![2, 3, 8, 9])]
    {
        voices.push(audio.play(sound.priority(priority)));
        let actual: Vec<_> =
            (0..voices.len()).filter(|&index| !audio.is_playing(voices[index])).collect();
        assert_eq!(actual, ended);
    }
    // The handle of a stolen voice no longer controls its channel.
    audio.stop(voices[2]);
    assert_eq!(voices.iter().filter(|&&voice| audio.is_playing(voice)).count(), 8);
    audio.stop_sounds();
    assert_eq!(render_bytes(&mut audio, 1), [128]);
}

#[test]
fn pan_volume_and_pitch_changes_apply_to_playing_voice() {
    let mut audio = Renderer::open(STEREO).unwrap();
    let voice = audio.play(&create_constant_sound(80, 7));
    assert_eq!(render_bytes(&mut audio, 2), [168, 168]);
    audio.set_pan(voice, fixed!(-30_000));
    assert_eq!(render_bytes(&mut audio, 2), [168, 128]);
    audio.set_volume(voice, fixed!(0.5));
    audio.set_sound_volume(fixed!(0.5));
    assert_eq!(render_bytes(&mut audio, 2), [138, 128]);
    audio.set_pitch(voice, fixed!(2));
    assert_eq!(render_bytes(&mut audio, 6), [138, 128, 138, 128, 128, 128]);
    assert!(!audio.is_playing(voice));
}

#[test]
fn dropped_sound_is_freed_when_playback_ends() {
    let before_audio = largest_free();
    let mut audio = Renderer::open(MONO).unwrap();
    assert_eq!(Audio::open().err(), Some(Error::InUse(treize::Device::Sound)));
    let before = largest_free();
    let voice = audio.play(&create_constant_sound(80, 500));
    assert!(largest_free() < before);
    assert_eq!(render_bytes(&mut audio, 500), [168; 500]);
    assert!(!audio.is_playing(voice) && largest_free() == before);

    let sound = create_constant_sound(80, 500);
    audio.play(&sound);
    render_bytes(&mut audio, 500);
    drop(sound);
    assert_eq!(largest_free(), before);
    audio.play(create_constant_sound(80, 500).looped());
    audio.play_music(&crate::load_module(&crate::files::create_tune_module()));
    drop(audio);
    assert_eq!(largest_free(), before_audio);
}
