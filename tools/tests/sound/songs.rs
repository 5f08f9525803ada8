//! The dialects of MOD, VGM and IMF files. MOD durations are those of `openmpt123` and `xmp`.

use std::time::Duration;

use cargo_treize::import::sound::{read_imf, read_module, read_vgm};
use treize::audio::build::{Cell, Log, Module, Sample, Write};
use treize::audio::{Format, Renderer};
use treize::prelude::*;

use crate::common::assert_error_contains;
use crate::files::{self, read_fixture};
use crate::signal::measure_cents;
use crate::{load_module, render_bytes};

const ADLIB_CLOCK: f64 = 3_579_545.0;

#[test]
fn mod_fixtures_play_for_expected_seconds() {
    for (name, expected, tolerance, channel_count) in [
        ("eight-channels-as-mk", 1.92, 0.001, 8),
        ("f00-mid-song", 4.8, 0.001, 4),
        ("returns-to-an-order", 3.84, 0.001, 4),
        ("short-last-sample", 1.92, 0.001, 4),
        ("soundtracker-tempo", 5.28, 0.01, 4),
        ("vblank", 308.04, 0.001, 4),
    ] {
        let file = read_fixture(&format!("mod/{name}.mod"));
        assert_eq!(read_module(&file).unwrap().module.channels, channel_count, "{name}");
        let music = load_module(&file);
        let seconds = music.seconds().unwrap();
        assert!((seconds - expected).abs() < tolerance, "{name} lasts {seconds} s");

        let mut renderer = Renderer::open(Format { rate: 4000, is_stereo: false }).unwrap();
        renderer.play_music_once(&music);
        let mut hundredth_count: u32 = 0;
        while renderer.music_position().is_some() && hundredth_count < 40_000 {
            render_bytes(&mut renderer, 40);
            hundredth_count += 1;
        }
        let played_seconds = f64::from(hundredth_count) / 100.0;
        assert!((played_seconds - expected).abs() < 0.02, "{name} plays for {played_seconds} s");
    }
}

#[test]
fn short_last_sample_is_padded_with_silence() {
    let reading = read_module(&read_fixture("mod/short-last-sample.mod")).unwrap();
    let data = &reading.module.samples[0].data;
    assert_eq!((data.len(), &data[3800..]), (4000, &[0; 200][..]));
    assert_eq!(reading.remarks, ["200 missing bytes of the last sample are silence"]);
}

#[test]
fn mod_signature_selects_speed_or_tempo_for_high_fxx_argument() {
    let mut file = files::create_module(4, "428 i1 xF40, xB00");
    let tempo_seconds = 0.02 + 11.0 * 2.5 / 64.0;
    for (signature, expected) in [(b"M.K.", tempo_seconds), (b"N.T.", 2.56), (b"FLT4", 1.24)] {
        file[1080..1084].copy_from_slice(signature);
        assert!((load_module(&file).seconds().unwrap() - expected).abs() < 1e-6, "{expected}");
    }
}

#[test]
fn long_song_with_slow_tempo_keeps_cia_timing() {
    let mut file = files::create_module(4, "428 i1 xF50");
    file[950] = 50;
    assert!((load_module(&file).seconds().unwrap() - 600.0).abs() < 0.02);
}

#[test]
fn ultimate_soundtracker_effects_are_converted_unless_later_effects_occur() {
    let mut file = read_fixture("mod/soundtracker-tempo.mod");
    let mut convert_effects = |effects: [(u8, u8); 3]| {
        for (channel, (effect, argument)) in effects.into_iter().enumerate() {
            file[602 + channel * 4..][..2].copy_from_slice(&[effect, argument]);
        }
        let cells = read_module(&file).unwrap().module.patterns.remove(0);
        [0, 1, 2].map(|channel| (cells[channel].effect, cells[channel].argument))
    };
    assert_eq!(convert_effects([(1, 0x37), (2, 0x03), (2, 0x40)]), [(0, 0x37), (1, 3), (2, 4)]);
    assert_eq!(convert_effects([(1, 8), (2, 3), (0xC, 9)]), [(1, 8), (2, 3), (0xC, 9)]);
}

#[test]
fn infinite_pattern_loop_ends_when_played_once() {
    let music = load_module(&files::create_module(4, "428 i1, xE61, +1, xE61"));
    assert!((music.seconds().unwrap() - 6.0 * 0.12).abs() < 1e-6);
    let mut audio = Audio::open().unwrap();
    audio.play_music_once(&music);
    treize::host::pass_time(Duration::from_secs(1));
    assert_eq!(audio.music_position(), None);
}

#[test]
fn instrument_without_note_switches_sample_at_end_of_loop_cycle() {
    // At this rate and period, a frame is one sample and a row is 1,064 frames.
    let (format, period) = (Format { rate: 8867, is_stereo: false }, 400);
    for cycle_len in [6, 30, 100, 254, 300] {
        let create_sample = |value: i8| Sample {
            data: vec![value; cycle_len],
            repeat: 0..cycle_len,
            volume: 64,
            finetune: 0,
        };
        let mut cells = vec![Cell::default(); 64];
        cells[0] = Cell { period, instrument: 1, ..Cell::default() };
        cells[1].instrument = 2;
        let samples = vec![create_sample(100), create_sample(-100)];
        let module = Module {
            channels: 1,
            samples,
            patterns: vec![cells],
            orders: vec![0],
            ..Module::default()
        };
        let mut renderer = Renderer::open(format).unwrap();
        renderer.play_music(&Music::from_versions(Some(&module), None).unwrap());
        let switch_frame = render_bytes(&mut renderer, 2000).iter().position(|&byte| byte < 128);
        assert_eq!(switch_frame, Some(1064_usize.next_multiple_of(cycle_len)));
    }
}

/// Returns the frequency in hertz at the end of each instant at which channel 0 is keyed on.
fn list_frequencies(log: &Log, clock: f64) -> Vec<f64> {
    let mut registers = [0_u8; 256];
    let play_instant = |writes: &[Write]| {
        writes.iter().for_each(|write| registers[usize::from(write.register)] = write.value);
        let (low, high) = (registers[0xA0], registers[0xB0]);
        let scaled_f_number = u32::from(u16::from_le_bytes([low, high & 3])) << (high >> 2 & 7);
        (high & 0x20 != 0).then(|| f64::from(scaled_f_number) * clock / 72.0 / f64::from(1 << 20))
    };
    log.writes.chunk_by(|a, b| a.seconds == b.seconds).filter_map(play_instant).collect()
}

#[test]
fn vgm_fixtures_are_retuned_to_expected_frequencies() {
    for (name, expected) in
        [("opl2-clock", [290.8, 326.4, 366.2]), ("opl3l-clock", [259.2, 290.9, 326.4])]
    {
        let log = read_vgm(&read_fixture(&format!("vgm/{name}.vgm"))).unwrap();
        let frequencies = list_frequencies(&log, ADLIB_CLOCK);
        assert_eq!((log.seconds, frequencies.len()), (1.5, 3), "{name}");
        // Half a step of the F-number is 0.38 Hz in this block.
        let is_in_tune = frequencies.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.43);
        assert!(is_in_tune, "{name}: {frequencies:?}");
    }
}

fn create_vgm_with_clock(log: &Log, clock: u32) -> Vec<u8> {
    let mut file = files::encode_vgm(log);
    file[0x50..0x54].copy_from_slice(&clock.to_le_bytes());
    file
}

#[test]
fn retuning_preserves_pitch_keys_and_loop_for_random_writes() {
    for seed in 0..200 {
        let mut rng = Rng::new(seed);
        let mut log = Log { seconds: 3.0, loop_write: 20, loop_seconds: 1.0, ..Log::default() };
        for index in 0..30 {
            let key_bit = if index == 0 || rng.chance(3, 4) { 0x20 } else { 0 };
            let high = key_bit | rng.below(7) << 2 | (1 + rng.below(3));
            let mut pair = [(0xA0, rng.below(256) as u8), (0xB0, high as u8)];
            pair.rotate_left(rng.below(2) as usize);
            let count = if index <= 10 { 2 } else { 1 + rng.below(2) as usize };
            let seconds = f64::from(index) / 10.0;
            let writes = pair.map(|(register, value)| Write { seconds, register, value });
            log.writes.extend(&writes[..count]);
        }
        let clock = 2_500_000 + rng.below(3_000_000);
        let retuned = read_vgm(&create_vgm_with_clock(&log, clock)).unwrap();
        let expected = list_frequencies(&log, clock.into());
        let actual = list_frequencies(&retuned, ADLIB_CLOCK);
        assert_eq!(actual.len(), expected.len(), "seed {seed}");
        assert!(
            actual.iter().zip(expected).all(|(&a, b)| measure_cents(a, b) < 5.0),
            "seed {seed}"
        );
        let loop_write = retuned.writes.iter().position(|write| write.seconds >= 1.0);
        assert_eq!((Some(retuned.loop_write), retuned.loop_seconds), (loop_write, 1.0));
    }
}

#[test]
fn note_above_adlib_range_returns_error() {
    let writes = [(0xA0, 0xFF), (0xB0, 0x3F)];
    let writes = writes.map(|(register, value)| Write { seconds: 0.0, register, value }).into();
    let file = create_vgm_with_clock(&Log { writes, seconds: 1.0, ..Log::default() }, 4_000_000);
    assert_error_contains(
        read_vgm(&file).unwrap_err(),
        &["channel 0 at 0.00 s", "above an AdLib's range"],
    );
}

#[test]
fn imf_without_leading_zeros_is_read_with_and_without_length() {
    let commands = read_fixture("imf/no-leading-zeros.imf");
    let log = read_imf(&commands, 560).unwrap();
    // The reader adds one write, which enables the waveforms.
    assert_eq!((log.seconds, log.writes.len() - 1), (12.0, 80));
    for footer in [&b""[..], b"\x1Atitle"] {
        let file = [&320_u16.to_le_bytes(), &commands[..], footer].concat();
        assert_eq!(read_imf(&file, 560).unwrap(), log);
        assert_error_contains(read_imf(&file[..200], 560).unwrap_err(), &["declares 320 bytes"]);
    }
}
