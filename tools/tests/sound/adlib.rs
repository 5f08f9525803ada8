//! Tests AdLib playback, from song files to the chip's registers.

use std::time::Duration;

use cargo_treize::import::sound::{read_imf, read_vgm};
use treize::asset::Stored;
use treize::audio::build::{Log, Write};
use treize::audio::{Output, Position};
use treize::host;
use treize::prelude::*;

use crate::files;

const SECONDS_PER_TICK: f64 = 2128.0 / 1_193_182.0;

/// Creates a log from random phrases of writes, most of which repeat.
fn create_random_log(rng: &mut Rng) -> Log {
    let mut write = |_| {
        let delay = *rng.pick(&[0, 0, 0, 0, 1, 2, 23, 24, 70, 300]).unwrap();
        (rng.range(0xA0..=0xB8) as u8, rng.below(256) as u8, delay)
    };
    let phrases: Vec<Vec<_>> =
        (1..6).map(|len| (0..len * len * 6).map(&mut write).collect()).collect();
    let (mut log, mut ticks) = (Log::default(), 0);
    for _ in 0..20 {
        for &(register, value, delay) in rng.pick(&phrases).unwrap() {
            log.writes.push(Write {
                seconds: f64::from(ticks) * SECONDS_PER_TICK,
                register,
                value,
            });
            ticks += delay;
        }
    }
    log.seconds = f64::from(ticks + 2) * SECONDS_PER_TICK;
    log.loop_write = rng.below(log.writes.len() as u32) as usize;
    log.loop_seconds = log.writes[log.loop_write].seconds;
    log
}

/// A model of the OPL2's registers, updated from the writes that the simulated PC receives.
struct RegisterFile([u8; 256]);

impl RegisterFile {
    fn advance_seconds(&mut self, seconds: f64) -> &[u8; 256] {
        host::pass_time(Duration::from_secs_f64(seconds + 1e-8));
        host::take_adlib_writes()
            .iter()
            .for_each(|&(register, value)| self.0[usize::from(register)] = value);
        &self.0
    }
}

#[test]
fn adlib_stream_writes_each_register_on_its_tick_across_loops() {
    for seed in 0..10 {
        let log = create_random_log(&mut Rng::new(seed));
        let song = Music::from_versions(None, Some(&log)).unwrap();
        assert!(
            song.to_bytes().len() < log.writes.len() * 2,
            "repeated phrases are not compressed"
        );
        let mut audio = Audio::open().unwrap();
        audio.play_music(&song);
        let loop_duration = log.seconds - log.loop_seconds;
        let repeat_writes = |loop_count: f64| {
            let repeated = log.writes[log.loop_write..].iter();
            repeated.map(move |write| Write {
                seconds: write.seconds + loop_count * loop_duration,
                ..*write
            })
        };
        let mut writes = log
            .writes
            .iter()
            .copied()
            .chain(repeat_writes(1.0))
            .chain(repeat_writes(2.0))
            .peekable();
        let (mut chip, mut model, mut tick) = (RegisterFile([0xFF; 256]), [0; 256], 0);
        while writes.peek().is_some() {
            while let Some(write) = writes
                .next_if(|write| (write.seconds / SECONDS_PER_TICK).round() <= f64::from(tick))
            {
                model[usize::from(write.register)] = write.value;
            }
            let is_last = writes.peek().is_none();
            assert!(
                is_last || chip.advance_seconds(SECONDS_PER_TICK)[0x20..0xF6] == model[0x20..0xF6],
                "seed {seed}, tick {tick}"
            );
            tick += 1;
        }
    }
}

#[test]
fn vgm_and_imf_readers_return_encoded_writes() {
    let log = create_random_log(&mut Rng::new(1));
    let vgm = read_vgm(&files::encode_vgm(&log)).unwrap();
    assert_eq!(vgm.loop_write, log.loop_write);
    let parse_imf = |rate, has_length| {
        read_imf(&files::encode_imf(&log, f64::from(rate), has_length), rate).unwrap()
    };
    for parsed_log in [vgm, parse_imf(560, false), parse_imf(700, true)] {
        let writes: Vec<_> = parsed_log.writes.iter().filter(|write| write.register > 1).collect();
        assert!(
            writes.len() == log.writes.len() && (parsed_log.seconds - log.seconds).abs() < 0.001
        );
        for (actual, expected) in writes.iter().zip(&log.writes) {
            assert_eq!((actual.register, actual.value), (expected.register, expected.value));
            assert!((actual.seconds - expected.seconds).abs() < 0.001);
        }
    }
}

#[test]
fn adlib_fade_attenuates_only_carriers_and_pause_releases_keys() {
    let write = |seconds, register, value| Write { seconds, register, value };
    // Channel 0 uses FM, channel 1 is additive, and operator 11h is the hi-hat.
    let start =
        [(0x40, 0x85), (0x43, 0x45), (0x41, 5), (0x51, 5), (0xC1, 1), (0xBD, 0x21), (0xB0, 0x31)];
    let mut writes = start.map(|(register, value)| write(0.0, register, value)).to_vec();
    writes.extend([write(7.0, 0xA0, 7), write(9.0, 0xA0, 9)]);
    let log = Log { writes, seconds: 10.0, ..Log::default() };
    let (mut audio, mut chip) = (Audio::open_up_to(Output::AdLib).unwrap(), RegisterFile([0; 256]));
    let mut advance_seconds = |seconds| {
        let registers = chip.advance_seconds(seconds);
        [0x40, 0x43, 0x41, 0x51, 0xBD, 0xB0, 0x83, 0xA0].map(|register| registers[register])
    };
    audio.play_music_once(&Music::from_versions(None, Some(&log)).unwrap());
    assert_eq!(advance_seconds(0.1), [0x85, 0x45, 5, 5, 0x21, 0x31, 0, 0]);
    // Half volume is 6 dB, or eight attenuation steps.
    audio.fade_music(fixed!(0.5), 500);
    assert_eq!(advance_seconds(0.6), [0x85, 0x4D, 13, 13, 0x21, 0x31, 0, 0]);
    audio.pause_music();
    assert_eq!(advance_seconds(20.0), [0x85, 0x7F, 63, 63, 0x20, 0x11, 0x0F, 0]);
    audio.resume_music();
    assert_eq!(advance_seconds(0.0), [0x85, 0x4D, 13, 13, 0x21, 0x31, 0, 0]);
    audio.jump_music(1);
    assert_eq!(advance_seconds(0.3), [0x85, 0x4D, 13, 13, 0x21, 0x31, 0, 7]);
    assert_eq!(audio.music_position(), Some(Position { order: 1, row: 2 }));
    assert_eq!(advance_seconds(2.0), [0x85, 0x7F, 63, 63, 0x20, 0x11, 0x0F, 9]);
    assert_eq!(audio.music_position(), None);
}
