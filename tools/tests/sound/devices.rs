//! Runs the game in `program` on each emulated sound card, and checks DOSBox-X's recording.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use cargo_treize::cargo::Build;
use cargo_treize::emulator::{Card, Emulator, Job, Machine, Model, Outcome};
use cargo_treize::import::sound::read_samples;
use treize::audio::Sound;

use crate::common::packages::create_package;
use crate::common::{is_full_run, list_available_bochs, list_emulators};
use crate::files::{self, TUNE, run_sox};
use crate::signal::{self, extract_channel, find_rising_edges, measure_amplitude, measure_cents};

const GAME: &str = "NOISE.EXE";
const RATE: f64 = 44_100.0;

/// A job whose disk holds the built game, and the checksum of the same mix on the host.
static GAME_FIXTURE: LazyLock<(Job, u32)> = LazyLock::new(|| {
    let (directory, assets) =
        (files::create_test_directory("game"), files::create_test_directory("game/assets"));
    files::create_test_directory("game/src");
    let busy = files::create_module(
        4,
        "428 i1 x448 | 214 i4 x037 | 113 i2 xE93 | 856 i5 xF41, x104 | xA02, *9",
    );
    for (name, bytes) in [
        ("src/random_mix.rs", include_bytes!("program/random_mix.rs").into()),
        ("assets/busy.mod", busy.clone()),
        ("assets/tune.mod", files::create_tune_module()),
        ("assets/tune.vgm", files::encode_vgm(&files::create_tune_log())),
        ("assets/organ.imf", files::encode_imf(&files::create_tune_log(), 560.0, false)),
    ] {
        fs::write(directory.join(name), bytes).unwrap();
    }
    // Each note lasts an integer number of cycles.
    let notes = "synth 0.48 sine 518.75 : synth 0.48 sine 691.667";
    run_sox(&assets, &format!("-n -r 11025 -b 16 beep.wav {notes}"));
    run_sox(&assets, "-n -r 22050 -b 16 level.wav synth 7 noise vol 0.9");

    let [beep, level] = ["beep.wav", "level.wav"].map(|name| {
        let samples = read_samples(&assets.join(name), None).unwrap();
        Sound::from_samples(&samples.data, samples.rate).unwrap()
    });
    let checksum =
        crate::random_mix::compute_mix_checksum(&crate::load_module(&busy), [&beep, &level])
            .unwrap();
    let game = create_package(&directory, "noise", include_str!("program/main.rs"));
    (
        Job::new().file(GAME, game.build(&Build::default()).unwrap().bytes).with_bochs_sound(),
        checksum,
    )
});

fn run_game(emulator: &Emulator, job: Job, lines: &[impl AsRef<str>]) -> Outcome {
    emulator.run(&lines.iter().fold(job, |job, line| job.run(GAME, &[line.as_ref()]))).unwrap()
}

fn create_emulator(model: Model, irq: u8, dma: u8, cycles: u32) -> Emulator {
    Emulator::DosBoxX(Machine { sound: Card { model, irq, dma }, cycles, ..Machine::default() })
}

fn read_stereo_recording(recording: &Path) -> [Vec<f64>; 2] {
    let arguments = format!("{} -t f32 -r {RATE} -", recording.file_name().unwrap().display());
    let wave = signal::from_floats(&run_sox(recording.parent().unwrap(), &arguments));
    [extract_channel(&wave, 0), extract_channel(&wave, 1)]
}

/// Asserts that every cycle of `wave` has one of the two pitches of [`TUNE`], which detects a
/// dropout or a block that is played twice.
fn assert_matches_tune(wave: &[f64], context: &str) {
    let edges = find_rising_edges(wave);
    let (first, last) = (edges[0] / RATE, edges[edges.len() - 1] / RATE);
    assert!(
        first < 0.02 && last > 2.6 && wave.len() as f64 / RATE - last < 0.02,
        "{context}: {first} to {last} s"
    );
    let is_high = |cycles: &[f64]| 4.0 * RATE / (cycles[4] - cycles[0]) > 600.0;
    let mut changes: Vec<usize> = (1..edges.len() - 5)
        .filter(|&index| is_high(&edges[index..]) != is_high(&edges[index - 1..]))
        .collect();
    // While the speaker glides between two notes, the pitch may cross the threshold repeatedly.
    changes.dedup_by(|later, first| *later < *first + 12);
    assert!(changes.len() >= 5, "{context}: {} notes", changes.len());
    for (count, pair) in changes.windows(2).enumerate() {
        let delay = (edges[pair[1]] - edges[changes[0]]) / RATE - (count + 1) as f64 * TUNE.1;
        assert!(delay.abs() < 0.015, "{context}: note {count} is {delay} s late");
        let note = &edges[pair[0] + 12..pair[1] - 8];
        let cycle = (note[note.len() - 1] - note[0]) / (note.len() - 1) as f64;
        let detune = measure_cents(RATE / cycle, TUNE.0[usize::from(is_high(note))]);
        assert!(detune < 8.0, "{context}: note {count} is {detune} cents off");
        let irregular_cycle =
            note.windows(2).find(|pair| ((pair[1] - pair[0]) / cycle - 1.0).abs() > 0.08);
        assert!(
            irregular_cycle.is_none(),
            "{context}: a discontinuity at sample {irregular_cycle:?}"
        );
    }
    let amplitude = measure_amplitude(wave);
    assert!(
        wave.as_chunks::<220>()
            .0
            .iter()
            .skip(4)
            .all(|window| measure_amplitude(window) > amplitude * 0.6),
        "{context}: a dropout"
    );
}

#[test]
fn dos_mixer_checksum_matches_host() {
    for emulator in list_emulators() {
        let outcome = run_game(&emulator, GAME_FIXTURE.0.clone(), &["mix"]);
        assert_eq!(outcome.runs()[0].text(), format!("{}\n", GAME_FIXTURE.1), "in {emulator}");
    }
}

#[test]
fn playback_keeps_pitch_and_tempo_during_asset_loads_on_every_card() {
    // The command line, the expected output, and the ratio of left to right amplitude.
    let on_stereo = [("play music", "Stereo", 3.0), ("play right", "Stereo", 0.5)];
    let on_mono = [("play music", "Mono", 1.0), ("play sound", "Mono", 1.0)];
    let cases = [
        (create_emulator(Model::Blaster16, 5, 1, 8000), &on_stereo[..]),
        (create_emulator(Model::Blaster16, 10, 3, 8000), &on_stereo[..1]),
        (create_emulator(Model::Blaster16, 9, 0, 8000), &on_stereo[..1]),
        (create_emulator(Model::BlasterPro, 7, 1, 8000), &on_stereo),
        (create_emulator(Model::Blaster2, 3, 1, 8000), &on_mono),
        (
            create_emulator(Model::Blaster16, 7, 1, 2500),
            &[("play music", "Stereo", 1.0), on_stereo[1]],
        ),
        (
            create_emulator(Model::AdLib, 7, 1, 3000),
            &[("play music", "AdLib", 1.0), ("play sound", "AdLib", 1.0)],
        ),
        (create_emulator(Model::Blaster16, 7, 1, 3000), &[("play music adlib", "AdLib", 1.0)]),
        (create_emulator(Model::None, 7, 1, 3000), &[("play sound", "Speaker", 1.0)]),
    ];
    for (emulator, playbacks) in cases {
        let outcome = run_game(
            &emulator,
            GAME_FIXTURE.0.clone(),
            &playbacks.iter().map(|playback| playback.0).collect::<Vec<_>>(),
        );
        assert_eq!(outcome.recordings().len(), playbacks.len(), "in {emulator}");
        for (index, (line, output, balance)) in playbacks.iter().enumerate() {
            let context = format!("{line} in {emulator}");
            assert_eq!(outcome.runs()[index].text().trim(), *output, "{context}");
            let [left, right] = read_stereo_recording(&outcome.recordings()[index]);
            assert_matches_tune(&left, &context);
            let actual = measure_amplitude(&left) / measure_amplitude(&right);
            assert!(
                (actual / balance - 1.0).abs() < 0.1,
                "{context}: the left-to-right amplitude ratio is {actual}"
            );
        }
    }
}

#[test]
fn present_misses_no_retrace_while_mixing() {
    let lines = ["frames - stereo", "frames - adlib"];
    let outcome =
        run_game(&create_emulator(Model::Blaster16, 7, 1, 8000), GAME_FIXTURE.0.clone(), &lines);
    assert_eq!(outcome.runs().iter().map(|run| run.text()).collect::<Vec<_>>(), ["0\n"; 2]);
}

#[test]
fn invalid_blaster_variable_falls_back_to_adlib_within_250_ms() {
    let settings = [
        ("A220 I9 D1 H5 P330 T6", "Stereo"),
        ("t6 d1  i2 a220", "Stereo"),
        ("", "AdLib"),
        ("A240 I9 D1", "AdLib"),
        ("A220 I5 D1", "AdLib"),
        ("A220 I10 D1", "AdLib"),
        ("A220 I9 D3", "AdLib"),
        ("A220 I9 D2", "AdLib"),
        ("A220 I0 D1", "AdLib"),
        ("A1F0 I9 D1", "AdLib"),
        ("A220 I9", "AdLib"),
        ("A99999999 I D", "AdLib"),
        ("A220 I9 D1", "Stereo"),
    ];
    let check = |emulator: &Emulator, settings: &[(&str, &str)]| {
        let open = |job: Job, setting: &(&str, _)| {
            job.with_blaster_variable(setting.0).run(GAME, &["open"])
        };
        let outcome = emulator.run(&settings.iter().fold(GAME_FIXTURE.0.clone(), open)).unwrap();
        for (run, (setting, output)) in outcome.runs().iter().zip(settings) {
            let text = run.text();
            let words: Vec<_> = text.split_whitespace().collect();
            let is_fast = words[1].parse::<u32>().unwrap() < 250;
            println!("{setting:?} in {emulator}: {words:?}");
            assert!(
                words[0] == *output && is_fast && words[2] == "5",
                "{setting:?} in {emulator}: {text}"
            );
        }
    };
    check(&create_emulator(Model::Blaster16, 9, 1, 8000), &settings);
    check(&create_emulator(Model::Blaster1, 7, 1, 8000), &[("A220 I7 D1", "AdLib")]);
    check(&create_emulator(Model::None, 7, 1, 3000), &[("A220 I7 D1", "Speaker")]);
    for emulator in list_available_bochs() {
        check(
            &emulator,
            &[("A220 I5 D1", "Stereo"), ("A220 I7 D1", "AdLib"), ("A220 I5 D1", "Stereo")],
        );
    }
}

#[test]
fn every_exit_path_stops_dma_and_silences_devices() {
    let exit_cases = [
        ("return", 0),
        ("error", 1),
        ("exit", 7),
        ("forget", 0),
        ("panic", 101),
        ("ctrl-c", 130),
        ("overflow", 101),
        ("opcode", 101),
        ("overrun", 101),
    ];
    let mut emulators =
        [vec![create_emulator(Model::Blaster16, 5, 1, 8000)], list_available_bochs()].concat();
    emulators.extend(is_full_run().then(|| create_emulator(Model::BlasterPro, 5, 1, 8000)));
    for emulator in emulators {
        let can_record = matches!(emulator, Emulator::DosBoxX(_));
        let listen = if can_record { "listen capture" } else { "listen" };
        let exits = exit_cases
            .iter()
            .flat_map(|exit_case| [(exit_case, "stereo", "Stereo"), (exit_case, "adlib", "AdLib")]);
        let lines = exits.clone().flat_map(|(exit_case, limit, _)| {
            [format!("leave {} {limit}", exit_case.0), listen.into()]
        });
        let lines: Vec<String> = ["listen".into()].into_iter().chain(lines).collect();
        let outcome = run_game(
            &emulator,
            GAME_FIXTURE.0.clone().with_blaster_variable("A220 I5 D1").deliver_cpu_faults(),
            &lines,
        );
        let before = outcome.runs()[0].text();
        assert!(before.starts_with("false"), "{before}");
        for (index, (&(exit_case, code), _, output)) in exits.enumerate() {
            let (exit_run, probe_run) =
                (&outcome.runs()[1 + 2 * index], &outcome.runs()[2 + 2 * index]);
            let context = format!("{exit_case} with {output} in {emulator}: {}", exit_run.text());
            assert!(
                exit_run.code == code && exit_run.text().starts_with(&format!("{output} true\n")),
                "{context}"
            );
            assert_eq!(probe_run.text(), before, "{context}");
            if can_record {
                let [recording, _] = read_stereo_recording(&outcome.recordings()[index]);
                assert!(
                    recording.len() > 4000 && measure_amplitude(&recording) < 0.001,
                    "{context}{}",
                    measure_amplitude(&recording)
                );
            }
        }
    }
}
