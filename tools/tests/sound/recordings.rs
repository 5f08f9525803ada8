//! Unusual WAV files, loop points, and truncated recordings.

use std::fs;
use std::ops::Range;
use std::path::PathBuf;

use cargo_treize::Format;
use cargo_treize::assets::Assets;
use cargo_treize::import::sound::{LoopPoints, Samples, read_samples, read_samples_with_loop};
use treize::audio::{Renderer, Sound};
use treize::math::Rng;

use crate::common::assert_error_contains;
use crate::files::{create_test_directory, read_fixture, run_sox};
use crate::signal::{measure_amplitude, measure_cents, measure_frequency};
use crate::{MONO, render_bytes};

/// The offsets of the `smpl` chunk in `loop-points.wav`, and of its loop's type, start and end.
const SMPL_OFFSET: usize = 8864;
const LOOP_FIELDS: Range<usize> = SMPL_OFFSET + 48..SMPL_OFFSET + 60;

fn write_file(test_name: &str, file_name: &str, bytes: &[u8]) -> PathBuf {
    let path = create_test_directory(test_name).join(file_name);
    fs::write(&path, bytes).unwrap();
    path
}

/// Returns `loop-points.wav` with this loop type, first sample and last sample.
fn create_looped_wav(fields: [u32; 3]) -> Vec<u8> {
    let mut file = read_fixture("wav/loop-points.wav");
    file[LOOP_FIELDS].copy_from_slice(fields.map(u32::to_le_bytes).as_flattened());
    file
}

#[test]
fn padded_streamed_and_looped_wavs_decode_to_expected_sine() {
    for (name, loop_range) in
        [("24-in-32", 0..4410), ("streamed", 0..4410), ("loop-points", 2205..4410)]
    {
        let path = write_file("unusual-wav", "a.wav", &read_fixture(&format!("wav/{name}.wav")));
        let samples = read_samples(&path, None).unwrap();
        assert_eq!((samples.data.len(), samples.rate), (4410, 22_050), "{name}");
        assert_eq!(samples.loop_range, loop_range, "{name}");
        let wave: Vec<f64> = samples.data.iter().map(|&sample| f64::from(sample) / 128.0).collect();
        assert!(measure_cents(measure_frequency(&wave) * 22_050.0, 440.0) < 2.0, "{name}");
        assert!((measure_amplitude(&wave) - 0.6).abs() < 0.01, "{name}");
    }
}

#[test]
fn resampling_scales_loop_points_and_keeps_loop_duration() {
    let path = write_file("resampled-loop", "a.wav", &read_fixture("wav/loop-points.wav"));
    assert_eq!(read_samples(&path, Some(8000)).unwrap().loop_range, 800..1600);
    for seed in 0..8 {
        let mut rng = Rng::new(seed);
        let (first, length) = (rng.below(2000), 20 + rng.below(2000 >> (seed % 4 * 2)));
        fs::write(&path, create_looped_wav([0, first, first + length - 1])).unwrap();
        let max_rate = 4000 + rng.below(18_000) as u16;
        let Samples { rate, loop_range, .. } = read_samples(&path, Some(max_rate)).unwrap();
        let scale = f64::from(rate) / 22_050.0;
        assert!(rate <= max_rate, "seed {seed}");
        assert!((loop_range.start as f64 - f64::from(first) * scale).abs() <= 0.5, "seed {seed}");
        assert!(
            measure_cents(loop_range.len() as f64, f64::from(length) * scale) <= 1.01,
            "seed {seed}"
        );
    }
}

#[test]
fn mixer_repeats_loop_range_only_when_looped() {
    for seed in 0..50 {
        let mut rng = Rng::new(seed);
        let samples: Vec<i8> = (0..300).map(|_| (rng.below(128) * 2) as i8).collect();
        let start = rng.below(300) as usize;
        let range = start..start + 1 + rng.below(300 - start as u32) as usize;
        let sound = Sound::from_samples_with_loop(&samples, MONO.rate, range.clone()).unwrap();
        let mut renderer = Renderer::open(MONO).unwrap();
        let convert_sample = |&sample: &i8| (128 + i16::from(sample) / 2) as u8;

        renderer.play(&sound);
        let expected = samples.iter().chain(&[0; 100]).map(convert_sample);
        assert!(expected.eq(render_bytes(&mut renderer, 400)), "seed {seed}");
        renderer.play(sound.looped());
        let expected = samples[..start].iter().chain(samples[range].iter().cycle()).take(2000);
        assert!(expected.map(convert_sample).eq(render_bytes(&mut renderer, 2000)), "seed {seed}");
    }
    assert!(Sound::from_samples_with_loop(&[0; 4], 8000, 2..5).is_err());
    assert!(Sound::from_samples_with_loop(&[0; 4], 8000, 2..2).is_err());
}

#[test]
fn asset_pipeline_applies_smpl_chunk_and_loop_option() {
    let path = write_file("loop-option", "a.wav", &read_fixture("wav/loop-points.wav"));
    let build_report = |options: &str| {
        fs::write(path.with_file_name("assets.txt"), options).unwrap();
        Assets::from_directory(path.parent().unwrap(), Format::Exe).map(|assets| assets.report)
    };
    for (options, expected) in [
        ("", "22050 Hz; loops over samples 2205-4409\n"),
        ("a.wav: loop all", "22050 Hz\n"),
        ("a.wav: rate 11025, loop 100-299", "11025 Hz; loops over samples 50-149\n"),
    ] {
        let report = build_report(options).unwrap() + "\n";
        assert!(report.contains(expected), "{report}");
    }
    for (options, cause) in [
        ("a.wav: loop 100-5000", "100-5000 is not a range within the sound's 4410 samples"),
        ("a.wav: loop 100", "last sample"),
        ("a.wav: loop all, loop all", "twice"),
    ] {
        assert_error_contains(build_report(options).unwrap_err(), &[cause]);
    }
}

#[test]
fn unplayable_or_unreported_loop_returns_error() {
    let comment = [&b"ICMT"[..], &900_u32.to_le_bytes(), &[b'x'; 900]].concat().repeat(3);
    let list = [&b"LIST"[..], &(comment.len() as u32 + 4).to_le_bytes(), b"INFO", &comment];
    let mut with_metadata = read_fixture("wav/loop-points.wav");
    with_metadata.splice(SMPL_OFFSET..SMPL_OFFSET, list.concat());
    let riff_size = with_metadata.len() as u32 - 8;
    with_metadata[4..8].copy_from_slice(&riff_size.to_le_bytes());
    for (bytes, cause) in [
        (create_looped_wav([1, 100, 200]), "has type 1"),
        (create_looped_wav([0, 300, 200]), "300-200 is not a range"),
        (create_looped_wav([0, 100, 4420]), "100-4420 is not a range"),
        (with_metadata, "too much metadata"),
    ] {
        let path = write_file("bad-loop", "a.wav", &bytes);
        assert_error_contains(
            read_samples(&path, None).err().expect(cause),
            &[cause, "`loop all`"],
        );
        let samples = read_samples_with_loop(&path, None, LoopPoints::All).unwrap();
        assert_eq!(samples.loop_range, 0..4410);
    }
    for (fields, expected) in [([0, 0, 0], 0..4410), ([0, 1, 4410], 1..4410)] {
        let path = write_file("bad-loop", "a.wav", &create_looped_wav(fields));
        assert_eq!(read_samples(&path, None).unwrap().loop_range, expected);
    }
}

#[test]
fn truncated_recording_returns_error() {
    let directory = create_test_directory("truncation-sources");
    run_sox(&directory, "-n -r 22050 -b 16 a.wav synth 2 noise vol 0.5");
    run_sox(&directory, "a.wav a.flac");
    run_sox(&directory, "a.wav a.ogg");
    fs::write(directory.join("padded.wav"), read_fixture("wav/24-in-32.wav")).unwrap();
    let mut rng = Rng::new(1);
    // The markers start a FLAC frame and an Ogg page.
    for (name, marker) in [
        ("a.wav", &b"data"[..]),
        ("padded.wav", b"data"),
        ("a.flac", b"\xFF\xF8"),
        ("a.ogg", b"OggS"),
    ] {
        let file = fs::read(directory.join(name)).unwrap();
        let boundary = file.windows(marker.len()).rposition(|bytes| bytes == marker).unwrap();
        let random_lengths = [(); 4].map(|()| 100 + rng.below(file.len() as u32 - 110) as usize);
        for length in random_lengths.into_iter().chain([boundary]) {
            let result = read_samples(&write_file("truncation", name, &file[..length]), None);
            let error = result.err().unwrap_or_else(|| panic!("{name} of {length} bytes"));
            assert_error_contains(error, &["truncated"]);
        }
    }
}
