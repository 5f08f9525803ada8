//! Every exit path of a program, and the machine state that each restores.

use cargo_treize::emulator::{Emulator, Job, Run};

use crate::common::{list_emulators, require_bochs};
use crate::{
    MACHINE, MACHINE_COM, PROGRAMS, create_job, find_source_location, run_each, run_machine_mode,
};

/// A COM program that prints the interrupt vector table. A program that uses the engine would see
/// its own handlers there.
#[rustfmt::skip]
const PRINT_VECTORS: &[u8] = &[
    0x31, 0xD2,       // xor dx, dx
    0x8E, 0xDA,       // mov ds, dx
    0xB9, 0x00, 0x04, // mov cx, 1024
    0xBB, 0x01, 0x00, // mov bx, 1
    0xB4, 0x40,       // mov ah, 40h
    0xCD, 0x21,       // int 21h
    0xC3,             // ret
];

/// An exit mode, its expected exit code, and its expected output, in which `*` matches any text.
type ExitCase<'a> = (&'a str, u8, &'a str);

struct MachineState {
    vectors: Vec<u8>,
    devices: String,
    free: u32,
    clock_error: u32,
}

impl MachineState {
    fn from_runs(runs: &[Run]) -> Self {
        let text = runs[1].text();
        let (devices, numbers) = text.trim_end().rsplit_once('\n').unwrap();
        let (free, clock_error) = numbers.split_once(' ').unwrap();
        let (free, clock_error) = (free.parse().unwrap(), clock_error.parse().unwrap());
        Self { vectors: runs[0].stdout.clone(), devices: devices.into(), free, clock_error }
    }
}

fn assert_clean_exits(emulator: &Emulator, job: Job, program: &str, exits: &[ExitCase]) {
    let add_state_probes = |job: Job| job.run("VECTORS.COM", &[]).run(program, &["state"]);
    // The batch file's `CODE` variable uses memory from the second run on.
    let job = add_state_probes(job.file("VECTORS.COM", PRINT_VECTORS).run("VECTORS.COM", &[]));
    let job = exits.iter().fold(job, |job, exit| add_state_probes(job.run(program, &[exit.0])));
    let outcome = emulator.run(&job).unwrap();
    let before = MachineState::from_runs(&outcome.runs()[1..]);
    assert_eq!(before.vectors.len(), 1024);
    let devices = &before.devices;
    assert!(
        devices.starts_with("mode 3, 25 rows\n") && devices.ends_with("typed a\ntimer period fxxx"),
        "{devices}"
    );

    for (&(mode, code, text), runs) in exits.iter().zip(outcome.runs()[3..].chunks(3)) {
        let context = format!("{program} {mode} in {emulator}");
        let output = runs[0].text() + &PROGRAMS[program].functions.describe_faults(&runs[0].text());
        assert!(
            runs[0].code == code && matches_wildcard(text, &output),
            "{context}: {}, {output}",
            runs[0].code
        );
        let after = MachineState::from_runs(&runs[1..]);
        assert!(after.vectors == before.vectors, "a vector has changed after {context}");
        assert_eq!(after.devices, before.devices, "after {context}");
        // The variable's length, and so the environment's, depends on the exit code.
        assert!(after.free.abs_diff(before.free) <= 16, "{} free after {context}", after.free);
        // Only Bochs's real-time clock runs in emulated time. Each reading is rounded.
        let drift = (after.clock_error + 62 - before.clock_error) % 60;
        assert!(
            drift <= 4 || !matches!(emulator, Emulator::Bochs { .. }),
            "{drift} after {context}"
        );
    }
}

fn matches_wildcard(pattern: &str, text: &str) -> bool {
    match pattern.split_once('*') {
        None => pattern == text,
        Some((start, rest)) => (text.strip_prefix(start)).is_some_and(|text| {
            (0..=text.len()).any(|offset| matches_wildcard(rest, &text[offset..]))
        }),
    }
}

#[test]
fn every_exit_restores_machine_state() {
    let advice = "Stack overflow: recurse less, or move large values to a FarArray.\n";
    let overflow = format!("near the end\n{advice}");
    let disk_errors = "Err(VECTORS.COM: disk missing, protected or faulty)\n\
        answer 3\nErr(NONE: not found)\n\
        Err(NONE: disk missing, protected or faulty)\nErr(NONE: not found)\n";
    let format_panic_prefix = |text| {
        format!(
            "panicked at tests/dos/src/bin/{}: ",
            find_source_location("machine/exits.rs", text)
        )
    };
    let exits = [
        ("return", 0, ""),
        ("error", 1, "Error: the screen is already open\n"),
        ("exit", 7, ""),
        ("forget", 0, ""),
        ("panic", 101, &(format_panic_prefix("lost in frame") + "lost in frame 1\n")),
        ("panic-twice", 101, &format_panic_prefix("\"panic-twice\"")),
        ("ctrl-c", 130, ""),
        ("break-in-game", 0, ""),
        ("stuck", 101, "still running\nCtrl-Break at * is in `*"),
        ("critical-error", 130, disk_errors),
        ("recurse", 101, &overflow),
        ("recurse-large", 101, &overflow),
        ("recurse-dyn", 101, &overflow),
        ("exit-deep", 101, advice),
        ("no-memory", 1, "Error: not enough memory: free at least 20 KB more\n"),
        (
            "divide",
            101,
            "CPU fault: divide error at 0000:* is in `machine::faults::divide_by_zero`*",
        ),
        ("opcode", 101, "CPU fault: invalid opcode at * is in `machine::faults::invalid_opcode`*"),
    ];
    let with_overlays = [
        (
            "fault-in-overlay",
            101,
            "CPU fault: invalid opcode at F0* is in `treize::dos::overlay::root`*",
        ),
        ("no-memory-for-code", 1, "Error: not enough memory: free at least 1 KB more\n"),
    ];
    for emulator in list_emulators() {
        assert_clean_exits(
            &emulator,
            create_job(),
            MACHINE,
            &[&exits[..], &with_overlays].concat(),
        );
        assert_clean_exits(&emulator, create_job(), MACHINE_COM, &exits);
    }
}

#[test]
fn exit_restores_50_row_text_mode() {
    let modes = ["small-font", "return", "state"];
    for emulator in list_emulators() {
        let state = run_each(&emulator, MACHINE, &modes)[2].text();
        assert!(state.starts_with("mode 3, 50 rows\n"), "in {emulator}: {state}");
    }
}

#[test]
#[ignore = "needs FREEDOS"]
fn segment_overrun_is_reported_and_restores_machine_state_with_freedos() {
    let exits = [
        ("overrun", 101, "CPU fault: * is in `machine::faults::overrun_a_segment`*"),
        ("overrun-stack", 101, "CPU fault: * is in `machine::faults::overrun_the_stack_segment`*"),
    ];
    for emulator in require_bochs() {
        assert_clean_exits(&emulator, create_job().deliver_cpu_faults(), MACHINE, &exits);
    }
}

#[test]
#[ignore = "needs FREEDOS"]
fn keyboard_ctrl_break_restores_machine_state_with_freedos() {
    for emulator in require_bochs() {
        let exits = [("ctrl-break", 130, "*"), ("typed-ctrl-c", 130, "*")];
        assert_clean_exits(&emulator, create_job(), MACHINE, &exits);
    }
}

#[test]
#[ignore = "needs FREEDOS"]
fn device_interrupt_is_not_reported_as_cpu_fault_with_freedos() {
    for emulator in require_bochs() {
        assert_eq!(
            run_machine_mode(&emulator, "serial"),
            "raised true, served true\n",
            "in {emulator}"
        );
    }
}
