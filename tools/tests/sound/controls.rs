//! Tests the music controls and the PC speaker on each output.

use std::time::Duration;

use cargo_treize::import::sound::read_module;
use treize::audio::{Output, Position, Renderer};
use treize::host;
use treize::prelude::*;

use crate::signal::{self, measure_cents};
use crate::{MONO, files, load_module, render_bytes};

const OUTPUTS: [Output; 5] =
    [Output::Silent, Output::Speaker, Output::AdLib, Output::Mono, Output::Stereo];

fn advance_milliseconds(milliseconds: u64) {
    host::pass_time(Duration::from_millis(milliseconds));
}

#[test]
fn music_position_follows_play_pause_and_jump_on_every_output() {
    let module =
        read_module(&files::create_module(4, "428 i1, +6, xF03, xD00 / +7, xB00")).unwrap().module;
    let log = treize::audio::build::Log { seconds: 1.44, ..files::create_tune_log() };
    let song = Music::from_versions(Some(&module), Some(&log)).unwrap();
    let create_position = |order, row| Some(Position { order, row });
    for output in OUTPUTS {
        host::set_sound_card(output);
        let mut audio = Audio::open().unwrap();
        assert_eq!((audio.output(), audio.music_position()), (output, None));
        audio.play_music_once(&song);
        advance_milliseconds(420);
        assert_eq!(audio.music_position(), create_position(0, 3), "{output:?}");
        audio.pause_music();
        advance_milliseconds(1000);
        audio.resume_music();
        advance_milliseconds(120);
        assert_eq!(audio.music_position(), create_position(0, 4), "{output:?}");
        // Order 1 is reached at twice the speed.
        audio.jump_music(1);
        audio.jump_music(2);
        advance_milliseconds(210);
        assert_eq!(audio.music_position(), create_position(1, 3), "{output:?}");

        audio.play_music_once(&song);
        advance_milliseconds(1400);
        assert_eq!(audio.music_position(), create_position(1, 7), "{output:?}");
        advance_milliseconds(80);
        assert_eq!(audio.music_position(), None, "{output:?}");
        audio.play_music(&song);
        advance_milliseconds(1440 + 150);
        assert_eq!(audio.music_position(), create_position(0, 2), "{output:?}");
        audio.stop_music();
        assert_eq!(audio.music_position(), None);
        assert_eq!(host::take_adlib_writes().is_empty(), output != Output::AdLib);
    }
}

#[test]
fn music_fade_is_linear_and_pause_keeps_effects_playing() {
    let mut audio = Renderer::open(MONO).unwrap();
    let measure_next_100_ms = |audio: &mut Renderer| {
        signal::measure_amplitude(&signal::from_bytes(&render_bytes(audio, 2205)))
    };
    audio.play_music(&load_module(&files::create_module(4, "428 i1")));
    let full = measure_next_100_ms(&mut audio);
    audio.fade_music(Fixed::ZERO, 1000);
    for step in 0..12 {
        let expected = (0.95 - f64::from(step) / 10.0).max(0.0);
        assert!((measure_next_100_ms(&mut audio) / full - expected).abs() < 0.03, "at step {step}");
    }
    audio.fade_music(Fixed::ONE, 0);
    audio.set_music_volume(fixed!(0.5));
    assert!((measure_next_100_ms(&mut audio) / full - 0.5).abs() < 0.02);

    audio.pause_music();
    audio.play(&Sound::from_samples(&[80; 300], MONO.rate).unwrap());
    assert_eq!(render_bytes(&mut audio, 600), [[168; 300], [128; 300]].concat());
    audio.resume_music();
    assert!((measure_next_100_ms(&mut audio) / full - 0.5).abs() < 0.02);
}

#[test]
fn speaker_tone_follows_pitch_of_highest_ranked_voice() {
    let create_tone = |hertz: f64, overtone: f64| {
        let phases =
            (0..2205).map(move |index| f64::from(index) * hertz / 11_025.0 * std::f64::consts::TAU);
        phases.map(move |phase| (phase.sin() * 70.0 + (phase * 3.0).sin() * overtone) as i8)
    };
    let samples: Vec<i8> =
        create_tone(220.0, 25.0).chain([0; 2205]).chain(create_tone(1500.0, 0.0)).collect();
    let notes = Sound::from_samples(&samples, 11_025).unwrap();
    let hum = Sound::from_samples(&create_tone(100.0, 0.0).collect::<Vec<_>>(), 11_025).unwrap();
    let assert_tone_after = |milliseconds, expected: Option<f64>| {
        advance_milliseconds(milliseconds);
        let actual = host::speaker_tone().map(f64::from);
        let is_match =
            actual.zip(expected).map_or(actual == expected, |(a, b)| measure_cents(a, b) < 25.0);
        assert!(is_match, "{actual:?}, not {expected:?}");
    };
    let mut audio = Audio::open_up_to(Output::Speaker).unwrap();
    audio.play(&notes);
    [Some(220.0), None, Some(1500.0), None].into_iter().for_each(|tone| {
        assert_tone_after(100, tone);
        advance_milliseconds(100);
    });
    audio.play(notes.pitch(fixed!(2)));
    audio.play(hum.looped());
    assert_tone_after(50, Some(440.0));
    assert_tone_after(400, Some(100.0));
    audio.play(hum.pitch(fixed!(3)).priority(1));
    audio.play(&notes);
    assert_tone_after(30, Some(300.0));
    audio.set_sound_volume(Fixed::ZERO);
    assert_tone_after(20, None);
}
