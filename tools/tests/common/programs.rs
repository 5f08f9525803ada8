//! Runs programs on the host's simulated PC, and compares their output with the emulators'.

use std::env;
use std::process::Command;
use std::time::Duration;

use cargo_treize::cargo::{Build, Game};
use cargo_treize::emulator::Job;

use super::commands::assert_succeeds;
use super::{
    create_empty_directory, get_repository_path, is_full_run, list_emulators, run_and_read_stdout,
};

/// Returns the package in `tests/dos`, and the build options for its binary `bin`.
pub fn open_test_program(bin: &str) -> (Game, Build) {
    let game = Game::open(get_repository_path("tests/dos")).unwrap();
    (game, Build { bin: Some(bin.into()), ..Build::default() })
}

/// Runs a program on the host's simulated PC in an empty directory, asserts that it exits with 0,
/// and returns its standard output.
pub fn run_on_host(game: &Game, build: &Build, arguments: &[&str]) -> String {
    run_on_host_with_subdirectories(&[], game, build, arguments)
}

/// Runs a program as [`run_on_host`] does, after creating the empty `subdirectories` beside it.
pub fn run_on_host_with_subdirectories(
    subdirectories: &[&str],
    game: &Game,
    build: &Build,
    arguments: &[&str],
) -> String {
    let name = format!("{}-{:?}", game.dos_name(build), std::thread::current().id());
    let directory = create_empty_directory(&name.replace(['(', ')'], ""));
    subdirectories.iter().for_each(|name| std::fs::create_dir(directory.join(name)).unwrap());
    let program = directory.join("program").with_extension(env::consts::EXE_EXTENSION);
    game.build_for_host(build, &program).unwrap();
    assert_succeeds(Command::new(program).args(arguments).current_dir(&directory))
}

/// Runs the binary `bin` of `tests/dos` on the host and in each of [`list_emulators`]. Asserts that
/// every run exits with 0 and prints the same output, and returns that output.
pub fn assert_passes_on_host_and_emulators(bin: &str, arguments: &[&str]) -> String {
    let (game, build) = open_test_program(bin);
    let expected = run_on_host(&game, &build, arguments);
    let name = game.dos_name(&build);
    let job = Job::new().file(&name, game.build(&build).unwrap().bytes).run(&name, arguments);
    let job = job.timeout(Duration::from_secs(400));
    for emulator in list_emulators() {
        assert_eq!(run_and_read_stdout(&emulator, &job), expected, "in {emulator}");
    }
    expected
}

/// Runs the binary `bin`, which compares drawing calls with a reference implementation. It runs
/// `case_count` cases on the host and in the emulators (five times as many for `make test-full`),
/// and twenty times as many on the host alone.
pub fn assert_drawing_matches_reference(bin: &str, case_count: u32) {
    let (game, build) = open_test_program(bin);
    run_on_host(&game, &build, &[&(case_count * 20).to_string()]);
    let report = assert_passes_on_host_and_emulators(
        bin,
        &[&(case_count * if is_full_run() { 5 } else { 1 }).to_string()],
    );
    let drawn_count: u32 = report.split(' ').next().and_then(|count| count.parse().ok()).unwrap();
    assert!(drawn_count > 10 * case_count, "too few pixels were drawn: {report}");
}

/// Asserts that the `/TIMEDEMO` `output` has one scene for each of `expected_tick_counts`, with that
/// duration at `tick_rate` and at most one frame per tick.
pub fn assert_timedemo_ticks(output: &str, tick_rate: u32, expected_tick_counts: &[u32]) {
    /// The measurement starts after the scene's first frame, and ends with a whole frame.
    const TOLERANCE_TICKS: u32 = 5;
    assert_eq!(output.lines().count(), expected_tick_counts.len(), "{output}");
    for (line, &expected) in output.lines().zip(expected_tick_counts) {
        let numbers: Vec<u32> = line.split(' ').filter_map(|word| word.parse().ok()).collect();
        let (frame_count, tick_count): (u32, u32) = (numbers[0], numbers[1] * tick_rate / 1000);
        assert!(tick_count.abs_diff(expected) <= TOLERANCE_TICKS, "{output}");
        assert!((1..=expected).contains(&frame_count), "{output}");
    }
}
