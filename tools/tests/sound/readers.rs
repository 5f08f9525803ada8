//! Tests valid and invalid sound files through the asset pipeline.

use std::fs;
use std::path::Path;
use std::time::Duration;

use cargo_treize::assets::Assets;
use cargo_treize::import::sound::{read_imf, read_module, read_samples, read_vgm};
use cargo_treize::link::Format;
use treize::prelude::*;

use crate::common::commands::run_in_directory;
use crate::common::{assert_error_contains, is_full_run};
use crate::files::{self, create_test_directory, run_sox};
use crate::signal::{measure_amplitude, measure_cents, measure_frequency};

fn build_report(directory: &Path) -> cargo_treize::Result<String> {
    Assets::from_directory(directory, Format::Exe).map(|assets| assets.report)
}

#[test]
fn wav_flac_and_ogg_decode_with_original_pitch_amplitude_and_length() {
    let directory = create_test_directory("forms");
    for (form, rate) in [
        ("-r 11025 -b 8 a.wav", 11_025),
        ("-r 48000 -c 2 -b 24 b.WAV", 22_050),
        ("-r 8000 -e float c.wav", 8000),
        ("-r 44100 -c 2 d.flac", 22_050),
        ("-r 16000 e.ogg", 16_000),
    ] {
        run_sox(&directory, &format!("-n {form} synth 0.5 sine 440 vol 0.5"));
        // SoX would run this file name as a command if it were passed as an argument.
        let path = directory.join(format!("|no {}", form.rsplit(' ').next().unwrap()));
        fs::rename(directory.join(form.rsplit(' ').next().unwrap()), &path).unwrap();
        for (requested_rate, rate) in [(None, rate), (Some(6000), 6000)] {
            let samples = read_samples(&path, requested_rate).unwrap();
            let wave: Vec<_> =
                samples.data.iter().map(|&sample| f64::from(sample) / 128.0).collect();
            assert!(
                samples.rate == rate && wave.len().abs_diff(usize::from(rate / 2)) <= 1,
                "{form}"
            );
            assert!(
                measure_cents(measure_frequency(&wave) * f64::from(rate), 440.0) < 2.0,
                "{form}"
            );
            assert!(
                (measure_amplitude(&wave) - 0.5).abs() < 0.02,
                "{form}: {}",
                measure_amplitude(&wave)
            );
        }
    }
}

#[test]
fn song_files_with_same_stem_merge_into_one_asset() {
    let (directory, log) = (create_test_directory("versions"), files::create_tune_log());
    run_sox(&directory, "-n -r 44100 Jump.wav synth 0.25 sine 440");
    for (name, bytes) in [
        ("theme.mod", files::create_module(4, "428 i1 xE00")),
        ("Theme.vgm", files::encode_vgm(&log)),
        ("lone.mod", files::create_module(6, "428 i1, xB00")),
        ("keen.imf", files::encode_imf(&log, 560.0, false)),
        ("duke.imf", files::encode_imf(&log, 280.0, false)),
        ("wolf.wlf", files::encode_imf(&log, 700.0, true)),
        ("packed", files::encode_vgm(&log)),
        ("assets.txt", b"duke.imf: rate 280\r\nJUMP.WAV: Rate = 8000 Hz\r\n".to_vec()),
    ] {
        fs::write(directory.join(name), bytes).unwrap();
    }
    run_in_directory(&directory, "gzip -S .vgz packed");
    let report = build_report(&directory).unwrap();
    let get_report_note = |name: &str| {
        let line = report.lines().find(|line| line.split_whitespace().next() == Some(name));
        line.and_then(|line| line.split_once("bytes  ")).unwrap_or_else(|| panic!("{report}")).1
    };
    let both = "7.7 s in 4 channels; the Amiga's filter (E00) is ignored; 1.0 s on an AdLib";
    assert_eq!((get_report_note("THEME"), get_report_note("JUMP")), (both, "0.25 s at 8000 Hz"));
    assert_eq!(get_report_note("LONE"), "0.2 s in 6 channels; silent on an AdLib");
    assert_eq!(["KEEN", "DUKE", "WOLF", "PACKED"].map(get_report_note), ["1.0 s on an AdLib"; 4]);

    fs::write(directory.join("theme.imf"), files::encode_imf(&log, 560.0, true)).unwrap();
    assert_error_contains(
        self::build_report(&directory).unwrap_err(),
        &["theme.imf", "would both be"],
    );
}

#[test]
fn invalid_sound_file_error_names_file_and_cause() {
    let (module, log) = (files::create_tune_module(), files::create_tune_log());
    let (vgm, imf) = (files::encode_vgm(&log), files::encode_imf(&log, 560.0, true));
    let source = create_test_directory("sources");
    let recording = |name: &str, rest| {
        run_sox(&source, &format!("-n -r 22050 -b 16 {name} synth {rest}"));
        fs::read(source.join(name)).unwrap()
    };
    let (wav, flac) = (recording("a.wav", "1 sine 440"), recording("a.flac", "1 noise"));
    run_sox(&source, "a.flac a.ogg");
    let ogg = fs::read(source.join("a.ogg")).unwrap();
    let patch_bytes = |file: &[u8], offset: usize, bytes: &[u8]| {
        [&file[..offset], bytes, &file[offset + bytes.len()..]].concat()
    };
    for (name, bytes, cause) in [
        ("a.mod", vec![], "within its header"),
        ("a.mod", module[..2000].to_vec(), "its patterns end at byte 3132"),
        ("a.mod", module[..module.len() - 1500].to_vec(), "1500 bytes of its samples"),
        ("a.mod", patch_bytes(&module, 1080, b"12CH"), "12 channels"),
        ("a.mod", patch_bytes(&module, 1080, b"FLT8"), "FLT8"),
        ("a.mod", patch_bytes(&module, 950, &[0]), "order count, 0,"),
        ("a.mod", patch_bytes(&module, 1084 + 32, &[0x40]), "pattern 0, row 2 has instrument 64"),
        ("a.mod", patch_bytes(&[7; 2000], 0, b"Extended Module: "), "XM module"),
        ("a.mod", vec![b'x'; 5000], "no signature"),
        ("a.vgm", module.clone(), "not a VGM file"),
        ("a.vgm", vgm[..vgm.len() - 3].to_vec(), "truncated"),
        ("a.vgm", patch_bytes(&vgm, 0x50, &[0; 4]), "not for an OPL2"),
        ("a.vgm", patch_bytes(&vgm, 0x50, &500_000_u32.to_le_bytes()), "clock, 500000 Hz"),
        ("a.vgm", patch_bytes(&vgm, 0x83, &[0x52]), "byte 131 is command 52h"),
        ("a.vgm", patch_bytes(&vgm, 0x83, &[0xAA, 0xB0, 0x20]), "tenth channel"),
        ("a.vgm", patch_bytes(&vgm, 0x1C, &[0x65]), "its loop"),
        ("a.vgz", b"\x1F\x8B\x08\0cut short".to_vec(), "gzip"),
        ("a.imf", imf[..22].to_vec(), "declares 40 bytes"),
        ("a.imf", vec![0; 64], "no note"),
        ("a.imf", [&[0, 0, 0, 0][..], &[0xB0, 0x20, 0xFF, 0xFF].repeat(20)].concat(), "30 minutes"),
        ("a.imf", vgm.clone(), "a VGM file, not an IMF"),
        ("a.wav", module.clone(), "not a WAV file"),
        ("a.wav", wav[..9000].to_vec(), "truncated"),
        ("a.flac", flac[..flac.len() / 2].to_vec(), "truncated"),
        ("a.ogg", ogg[..ogg.len() - 2000].to_vec(), "truncated"),
        ("a.ogg", wav.clone(), "not an Ogg Vorbis file"),
        ("a.wav", recording("long.wav", "30 sine 440"), "over 27 seconds"),
    ] {
        let directory = create_test_directory("bad");
        fs::write(directory.join(name), bytes).unwrap();
        assert_error_contains(build_report(&directory).expect_err(cause), &[name, cause]);
    }
}

#[test]
fn mutated_song_returns_error_or_plays_within_bounds() {
    let module = files::create_module(
        4,
        "428 i1 x448 | 320 i4 x904 | xE62 | 214 i2 xE93, xF02, xD05 / i5, +7, xB00",
    );
    let (vgm, imf) = (
        files::encode_vgm(&files::create_tune_log()),
        files::encode_imf(&files::create_tune_log(), 560.0, true),
    );
    let (mut audio, mut outcomes) = (Audio::open().unwrap(), [[0; 2]; 3]);
    for seed in 0..if is_full_run() { 6000 } else { 900 } {
        let (rng, kind) = (&mut Rng::new(seed), seed as usize % 3);
        let mut file = [&module, &vgm, &imf][kind].clone();
        for _ in 0..rng.range(1..=if kind == 0 { 60 } else { 3 }) {
            // Any sample data is valid, so mutate only a module's headers and first rows.
            let start = if kind == 0 && rng.chance(9, 10) { 1084 } else { 0 };
            let offset = start
                + rng.below(file.len().min(if start == 0 { 1084 } else { 64 }) as u32) as usize;
            file[offset] =
                rng.below(if start != 0 && offset.is_multiple_of(4) { 16 } else { 256 }) as u8;
        }
        if rng.chance(1, 8) {
            file.truncate(rng.below(file.len() as u32) as usize);
        }
        let song = match kind {
            0 => read_module(&file).map(|parsed| Music::from_versions(Some(&parsed.module), None)),
            1 => read_vgm(&file).map(|log| Music::from_versions(None, Some(&log))),
            _ => read_imf(&file, 560).map(|log| Music::from_versions(None, Some(&log))),
        };
        outcomes[kind][usize::from(matches!(song, Ok(Ok(_))))] += 1;
        if let Ok(Ok(song)) = song {
            audio.play_music(&song);
            treize::host::pass_time(Duration::from_millis(700));
            audio.jump_music(1);
            assert!(
                audio.music_position().is_some_and(|position| position.row < 64),
                "seed {seed}"
            );
        }
    }
    assert!(outcomes.as_flattened().iter().all(|&count| count > 20), "{outcomes:?}");
}
