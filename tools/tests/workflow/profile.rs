//! `cargo treize profile`, checked against the known costs of whole-screen string instructions.

use std::process::Command;

use crate::common;
use crate::common::commands::{assert_fails, assert_succeeds, create_tool_command};

/// The cycles of a string instruction over 64,000 bytes, which DOSBox-X restarts after every four
/// iterations.
const CYCLES_PER_SCREEN: f64 = 16_000.0 * 5.0 / 4.0;

fn create_profile_command(options: &[&str]) -> Command {
    let mut command = create_tool_command("profile -C");
    command.arg(common::get_repository_path("examples/hello")).args(options);
    command
}

#[test]
#[ignore = "part of `make test-full`"]
fn profile_measures_clear_and_transfer_on_each_pc_in_full_run() {
    // The 386 finds that the frame is unchanged. The 486 copies it, and waits 2 cycles per dword.
    for (pc, cycles, kernel, transfer_cycles, byte_counts) in [
        ("386", 8_000.0, "CopyChanges", CYCLES_PER_SCREEN, 0.0..500.0),
        ("486", 16_000.0, "block::Copy", CYCLES_PER_SCREEN + 32_000.0, 64_000.0..64_001.0),
    ] {
        let report = assert_succeeds(&mut create_profile_command(&["--pc", pc]));
        let read_number = |marker: &str, column: usize| -> f64 {
            let line = report.lines().find(|line| line.contains(marker)).expect(&report);
            line.split_whitespace().nth(column).unwrap().parse().unwrap()
        };
        assert_eq!(
            [0, 1].map(|column| read_number("all frames", column)),
            [699.0, 70.0],
            "{report}"
        );
        assert!(byte_counts.contains(&read_number("all frames", 2)), "{report}");
        for (name, expected_cycles) in [
            ("whole frame", CYCLES_PER_SCREEN + transfer_cycles),
            (kernel, transfer_cycles),
            ("block::Fill", CYCLES_PER_SCREEN),
        ] {
            let ratio = read_number(name, 0) / (expected_cycles / cycles);
            assert!((0.9..1.15).contains(&ratio), "{name} on a {pc}:\n{report}");
        }
    }
    assert_fails(&mut create_profile_command(&["--frame", "1"]), &["no frame to measure"]);
}
