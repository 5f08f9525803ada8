//! The DOS runtime, through the programs `portable` and `machine` of `tests/dos`.

#[path = "../common/mod.rs"]
mod common;
mod exits;
mod overlays;

use std::collections::BTreeMap;
use std::fs;
use std::sync::LazyLock;

use cargo_treize::cargo::Build;
use cargo_treize::emulator::{Cpu, Emulator, Job, Machine, Run, Video};
use cargo_treize::link::{Format, Linked};
use common::{
    create_dosbox_x_at_speed, get_repository_path, list_emulators, open_test_program,
    require_bochs, run_on_host_with_subdirectories,
};

const PORTABLE: &str = "PORTABLE.EXE";
const MACHINE: &str = "MACHINE.EXE";
const MACHINE_COM: &str = "MACHINE.COM";

static PROGRAMS: LazyLock<BTreeMap<String, Linked>> = LazyLock::new(|| {
    let program = |(bin, format)| {
        let (game, build) = open_test_program(bin);
        let build = Build { format, ..build };
        (game.dos_name(&build), game.build(&build).unwrap())
    };
    [("portable", Format::Exe), ("machine", Format::Exe), ("machine", Format::Com)]
        .map(program)
        .into()
});

/// Creates a job that has the test programs' files and no steps.
fn create_job() -> Job {
    PROGRAMS.iter().fold(Job::new(), |job, (name, linked)| job.file(name, &*linked.bytes))
}

/// Runs `program` once with each of `lines` as its command line, in one boot.
fn run_each(emulator: &Emulator, program: &str, lines: &[&str]) -> Vec<Run> {
    let job = lines.iter().fold(create_job(), |job, line| job.run(program, &[line]));
    emulator.run(&job).unwrap().runs().to_vec()
}

/// Runs `machine` in `mode`, asserts that it succeeds, and returns its output.
fn run_machine_mode(emulator: &Emulator, mode: &str) -> String {
    common::run_and_read_stdout(emulator, &create_job().run(MACHINE, &[mode]))
}

fn read_measurements<const N: usize>(emulator: &Emulator, mode: &str) -> [u32; N] {
    common::parse_numbers(&run_machine_mode(emulator, mode))
}

/// Returns `FILE:LINE` for the line of `file` that contains `text`, as a panic message prints it.
fn find_source_location(file: &str, text: &str) -> String {
    let source = fs::read_to_string(get_repository_path("tests/dos/src/bin").join(file)).unwrap();
    format!("{file}:{}", source.lines().position(|line| line.contains(text)).unwrap() + 1)
}

#[test]
fn unsupported_pc_prints_one_line_error_and_exits_with_1() {
    let default_machine = Machine::default();
    for (machine, line) in [
        (Machine { cpu: Cpu::I8086, ..default_machine }, "This program needs a 386 or up.\n"),
        (Machine { cpu: Cpu::I286, ..default_machine }, "This program needs a 386 or up.\n"),
        (Machine { video: Video::Ega, ..default_machine }, "This program needs a VGA card.\n"),
        (Machine { video: Video::Cga, ..default_machine }, "This program needs a VGA card.\n"),
        (Machine { conventional_kb: Some(100), ..default_machine }, "This program needs  "),
        (
            Machine { conventional_kb: Some(160), ..default_machine },
            "Error: not enough memory: free at least",
        ),
    ] {
        let job = create_job().run(MACHINE, &["return"]).run(MACHINE_COM, &["return"]);
        for run in Emulator::DosBoxX(machine).run(&job).unwrap().runs() {
            let text = run.text();
            assert!(text.starts_with(line) && text.lines().count() == 1, "{machine}: {text}");
            assert_eq!(run.code, 1, "{machine}");
        }
    }
}

#[test]
fn memory_math_files_and_arguments_match_the_host() {
    let longest_line = format!("echo {}", "x".repeat(119));
    let lines =
        ["far", "memory", "math", "routines", "files", "echo", "echo /A:1   b,c", &longest_line];
    let (game, build) = open_test_program("portable");
    let expected =
        lines.map(|line| run_on_host_with_subdirectories(&["SUB"], &game, &build, &[line]));
    assert_eq!(expected[4], "gone.sav: not found\ndone\n");
    assert_eq!(expected[6], "[/A:1]\n[b,c]\ndone\n");

    let job = create_job().file("SUB\\KEEP", []);
    let job = lines.iter().fold(job, |job, line| job.run(PORTABLE, &[line]));
    for emulator in list_emulators() {
        let outcome = emulator.run(&job).unwrap();
        for ((run, expected), line) in outcome.runs().iter().zip(&expected).zip(lines) {
            assert_eq!((run.code, &run.text()), (0, expected), "{line} in {emulator}");
        }
        assert_eq!(outcome.file("OTHER").unwrap(), b"13");
    }
}

#[test]
fn removing_open_file_is_rejected_and_keeps_saves() {
    let job = create_job().file("SUB\\KEEP", []).run(PORTABLE, &["open-files"]);
    for emulator in [list_emulators(), vec![Emulator::DosBox]].concat() {
        assert_eq!(common::run_and_read_stdout(&emulator, &job), "done\n", "in {emulator}");
    }
}

#[test]
fn exit_codes_reach_dos() {
    let runs = run_each(&Emulator::dosbox_x(), PORTABLE, &["exit 0", "exit 13", "exit 255"]);
    assert_eq!(runs, [0, 13, 255].map(|code| Run { code, stdout: Vec::new() }));
}

#[test]
fn far_access_out_of_bounds_panics_at_the_call_site() {
    let lines = ["beyond get", "beyond set", "beyond read", "beyond write"];
    for (run, line) in run_each(&Emulator::dosbox_x(), PORTABLE, &lines).iter().zip(lines) {
        let location = find_source_location(
            "portable/far.rs",
            &format!("\"{}\" =>", &line["beyond ".len()..]),
        );
        let text = run.text();
        assert!(
            text.ends_with(&format!("{location}: far access out of bounds\n")),
            "{line}: {text}"
        );
        assert_eq!(run.code, 101);
    }
}

#[test]
#[ignore = "needs FREEDOS"]
fn write_to_full_disk_returns_error_with_freedos() {
    for emulator in require_bochs() {
        let runs = run_each(&emulator, PORTABLE, &["fill A:\\FULL"]);
        assert_eq!((runs[0].code, &*runs[0].text()), (0, "done\n"), "in {emulator}");
    }
}

#[test]
fn console_output_is_deferred_until_text_mode() {
    let job = ["print", "panic"].iter().fold(create_job(), |job, mode| {
        job.run_on_console(MACHINE, &[mode]).run(MACHINE, &["screen"])
    });
    let last_lines: String = (281..=300).map(|line| format!("line {line}\n")).collect();
    for emulator in list_emulators() {
        let outcome = emulator.run(&job).unwrap();
        let [printed, after_print, _, after_panic] = outcome.runs() else { unreachable!() };
        assert_eq!(printed.code, 0, "in {emulator}: {}", after_print.text());
        assert!(after_print.text().contains(&last_lines), "in {emulator}: {}", after_print.text());
        assert!(after_panic.text().contains(": lost in frame 1\n"), "in {emulator}");
    }
}

#[test]
fn keyboard_interrupt_reports_held_pressed_and_released_keys() {
    let expected = "\
        the BIOS holds 2\n\
        left over: [] +[] -[]\n\
        three down: [A, Space, Up] +[A, Space, Up] -[]\n\
        repeat: [A, Space, Up] +[] -[]\n\
        two up: [Space] +[] -[A, Up]\n\
        tap: [A, Space] +[A] -[A]\n\
        false shift: [Space, Up] +[Up] -[]\n\
        pause: [Space, Up, Pause] +[Pause] -[Pause]\n\
        overrun: [] +[] -[Space, Up]\n\
        after: [A] +[A] -[]\n\
        the BIOS holds 0\n";
    for emulator in list_emulators() {
        assert_eq!(run_machine_mode(&emulator, "keyboard"), expected, "in {emulator}");
    }
}

#[test]
fn timer_and_bios_clock_keep_their_rates() {
    for emulator in list_emulators() {
        // Each emulator has one other clock that runs in emulated time.
        let is_bochs = matches!(emulator, Emulator::Bochs { .. });
        let [ticks, bios, milliseconds] =
            read_measurements(&emulator, if is_bochs { "pace-by-rtc" } else { "pace-by-retrace" });
        assert!((1119..=1123).contains(&ticks) && (36..=37).contains(&bios), "in {emulator}");
        assert!(milliseconds.abs_diff(2000) <= 4, "in {emulator}");
    }
}

#[test]
fn timer_count_is_monotonic_and_skips_no_tick() {
    for emulator in
        [list_emulators(), vec![create_dosbox_x_at_speed(1000), create_dosbox_x_at_speed(100_000)]]
            .concat()
    {
        let [longest_step] = read_measurements(&emulator, "counts");
        assert!((1..1000).contains(&longest_step), "in {emulator}");
    }
}

#[test]
fn retrace_wait_returns_at_start_of_next_retrace() {
    // A frame is 17,025 counts, and its retrace lasts for 76.
    for delay in read_measurements::<5>(&create_dosbox_x_at_speed(50_000), "retrace") {
        assert!(delay.abs_diff(17_025) < 20, "{delay}");
    }
}

#[test]
fn frame_takes_two_refreshes_at_35_ticks_per_second() {
    for time in read_measurements::<2>(&create_dosbox_x_at_speed(8000), "half-rate") {
        assert!(time.abs_diff(2 * 17_025) < 200, "{time}");
    }
}
