//! The emulators that tests run in, and helpers for their output.

use std::path::PathBuf;

use cargo_treize::base::external::path_from_env;
use cargo_treize::emulator::{Emulator, Job, Machine};

use super::is_full_run;

/// Returns the path in the environment `variable`, without which the test fails.
#[track_caller]
pub fn require_path(variable: &str) -> PathBuf {
    path_from_env(variable).unwrap_or_else(|| panic!("this test needs {variable} to be set"))
}

/// Returns Bochs if `FREEDOS` is set, and for `make test-full` also Bochs under JEMM if `JEMM` is.
pub fn list_available_bochs() -> Vec<Emulator> {
    let jemm = path_from_env("JEMM").filter(|_| is_full_run());
    let memory_managers = [None].into_iter().chain(jemm.map(Some));
    memory_managers
        .filter_map(|jemm| Some(Emulator::Bochs { freedos: path_from_env("FREEDOS")?, jemm }))
        .collect()
}

/// As [`list_available_bochs`], for a test that has no other emulator and so needs `FREEDOS`.
#[track_caller]
pub fn require_bochs() -> Vec<Emulator> {
    require_path("FREEDOS");
    list_available_bochs()
}

/// Returns DOSBox-X as a 386, then [`list_available_bochs`].
pub fn list_emulators() -> Vec<Emulator> {
    [vec![Emulator::dosbox_x()], list_available_bochs()].concat()
}

/// As [`list_emulators`], for a test so slow that it has only DOSBox-X outside `make test-full`.
pub fn list_emulators_for_slow_test() -> Vec<Emulator> {
    if is_full_run() { list_emulators() } else { vec![Emulator::dosbox_x()] }
}

/// Returns DOSBox-X at `cycles` instructions per millisecond.
pub fn create_dosbox_x_at_speed(cycles: u32) -> Emulator {
    Emulator::DosBoxX(Machine { cycles, ..Machine::default() })
}

/// Runs `job`, asserts that its first step exits with 0, and returns that step's standard output.
#[track_caller]
pub fn run_and_read_stdout(emulator: &Emulator, job: &Job) -> String {
    let outcome = emulator.run(job).unwrap();
    let run = &outcome.runs()[0];
    assert_eq!(run.code, 0, "in {emulator}: {}", run.text());
    run.text()
}

/// Parses `text` as exactly `N` whitespace-separated integers.
#[track_caller]
pub fn parse_numbers<const N: usize>(text: &str) -> [u32; N] {
    println!("{text}");
    let numbers: Vec<_> = text.split_whitespace().map(|token| token.parse().unwrap()).collect();
    numbers.try_into().unwrap()
}
