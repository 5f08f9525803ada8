//! Tests of the emulator runner, with minimal COM programs.

mod common;

use std::time::{Duration, Instant};
use std::{fs, thread};

use cargo_treize::emulator::{Cpu, Emulator, Job, Machine, Video};

/// Machine code that prints the command tail.
#[rustfmt::skip]
const ECHO: &[u8] = &[
    0xB4, 0x40,                   // mov ah, 40h       ; write
    0xBB, 0x01, 0x00,             // mov bx, 1         ; to standard output
    0x8A, 0x0E, 0x80, 0x00,       // mov cl, [80h]     ; the tail's length
    0xB5, 0x00,                   // mov ch, 0
    0xBA, 0x81, 0x00,             // mov dx, 81h       ; the tail
    0xCD, 0x21,                   // int 21h
];

/// Exits with the code in AL.
#[rustfmt::skip]
const EXIT_WITH_AL: &[u8] = &[
    0xB4, 0x4C,                   // mov ah, 4Ch
    0xCD, 0x21,                   // int 21h
];

const HANG: &[u8] = &[0xEB, 0xFE]; // jmp $

/// Reads a word that straddles the end of the data segment.
const OVERRUN: &[u8] = &[0xA1, 0xFF, 0xFF]; // mov ax, [0FFFFh]

/// Copies `sub\in.dat` to standard output and to `sub\out.dat`.
#[rustfmt::skip]
const COPY: &[u8] = &[
    0xB8, 0x00, 0x3D,             // mov ax, 3D00h     ; open
    0xBA, 0x32, 0x01,             // mov dx, source
    0xCD, 0x21,                   // int 21h
    0x93,                         // xchg bx, ax
    0xB4, 0x3C,                   // mov ah, 3Ch       ; create
    0x31, 0xC9,                   // xor cx, cx
    0xBA, 0x3D, 0x01,             // mov dx, target
    0xCD, 0x21,                   // int 21h
    0x50,                         // push ax
    0xB4, 0x3F,                   // mov ah, 3Fh       ; read
    0xB5, 0x10,                   // mov ch, 10h
    0xBA, 0x00, 0x02,             // mov dx, 200h
    0xCD, 0x21,                   // int 21h
    0x91,                         // xchg cx, ax
    0x5B,                         // pop bx
    0xB4, 0x40,                   // mov ah, 40h       ; write
    0xCD, 0x21,                   // int 21h
    0xB4, 0x3E,                   // mov ah, 3Eh       ; close
    0xCD, 0x21,                   // int 21h
    0xB4, 0x40,                   // mov ah, 40h       ; write
    0xBB, 0x01, 0x00,             // mov bx, 1         ; to standard output
    0xCD, 0x21,                   // int 21h
    0xB8, 0x00, 0x4C,             // mov ax, 4C00h
    0xCD, 0x21,                   // int 21h
    b's', b'u', b'b', b'\\', b'i', b'n', b'.', b'd', b'a', b't', 0,       // source
    b's', b'u', b'b', b'\\', b'o', b'u', b't', b'.', b'd', b'a', b't', 0, // target
];

/// Waits for three ticks of the BIOS clock: a dozen video frames.
#[rustfmt::skip]
const WAIT: &[u8] = &[
    0xB9, 0x03, 0x00,             //       mov cx, 3
    0xF4,                         // tick: hlt
    0xE2, 0xFD,                   //       loop tick
];

/// Asks DOSBox-X's integration device for a screenshot.
#[rustfmt::skip]
const CAPTURE: &[u8] = &[
    0x66, 0xB8, 0x10, 0x40, 0xC5, 0x00, // mov eax, 0C54010h
    0x66, 0xE7, 0x28,                   // out 28h, eax
    0x66, 0xB8, 0x01, 0x00, 0x00, 0x00, // mov eax, 1
    0x66, 0xE7, 0x29,                   // out 29h, eax
];

/// Leaves in AL the top four bits of FLAGS, after trying to set them to 0111.
#[rustfmt::skip]
const PROBE_CPU: &[u8] = &[
    0xB8, 0x00, 0x72,             // mov ax, 7200h
    0x50, 0x9D,                   // push ax; popf
    0x9C, 0x58,                   // pushf; pop ax
    0xB1, 0x0C,                   // mov cl, 12
    0xD3, 0xE8,                   // shr ax, cl
];

/// Leaves in AL the video mode that the BIOS is in.
#[rustfmt::skip]
const PROBE_MODE: &[u8] = &[
    0xB4, 0x0F,                   // mov ah, 0Fh
    0xCD, 0x10,                   // int 10h
];

/// Leaves in AL the end of the program's memory, in units of 4 KB.
const PROBE_MEMORY: &[u8] = &[0xA0, 0x03, 0x00]; // mov al, [3]

fn encode_exit(code: u8) -> Vec<u8> {
    [&[0xB0, code], EXIT_WITH_AL].concat() // mov al, code
}

fn encode_set_mode(mode: u8) -> Vec<u8> {
    vec![0xB8, mode, 0x00, 0xCD, 0x10] // mov ax, mode; int 10h
}

fn create_single_program_job(program: &[&[u8]], arguments: &[&str]) -> Job {
    Job::new().file("TEST.COM", program.concat()).run("TEST.COM", arguments)
}

/// Calls `check` for every emulator in parallel, each in a thread named after the emulator.
fn for_each_emulator(check: impl Fn(&Emulator) + Sync) {
    thread::scope(|scope| {
        for emulator in common::list_emulators().into_iter().chain([Emulator::DosBox]) {
            let (thread, check) = (thread::Builder::new().name(emulator.to_string()), &check);
            thread.spawn_scoped(scope, move || check(&emulator)).unwrap();
        }
    });
}

#[track_caller]
fn assert_job_fails(emulator: &Emulator, job: &Job, phrases: &[&str]) {
    common::assert_error_contains(emulator.run(job).unwrap_err(), phrases);
}

#[test]
fn exit_codes_are_reported_exactly_and_in_order() {
    let codes = [255, 0, 1, 15, 16, 128, 254];
    let job = codes.iter().fold(Job::new(), |job, &code| {
        let name = format!("SUB\\{code}.COM");
        job.file(&name, encode_exit(code)).run(&name, &[])
    });
    for_each_emulator(|emulator| {
        let outcome = emulator.run(&job).unwrap();
        assert_eq!(outcome.runs().iter().map(|run| run.code).collect::<Vec<_>>(), codes);
    });
}

#[test]
fn arguments_reach_the_program_unexpanded() {
    let longest = "x".repeat(124);
    let lines: [&[&str]; 5] = [
        &[],
        &["/SCENE:x", "2"],
        &["%PATH%", "%1", "50%", "%%"],
        &["/?", "a=b;c,&^*", "it's", "\"a"],
        &[&longest],
    ];
    // The program is named after a shell command, which must not run in its place.
    let job = Job::new().file("ECHO.COM", [ECHO, &encode_exit(0)].concat());
    let job = lines.iter().fold(job, |job, arguments| job.run("echo.com", arguments));
    let job = job.run_on_console("ECHO.COM", &["unrecorded"]);
    for_each_emulator(|emulator| {
        let outcome = emulator.run(&job).unwrap();
        let (console, recorded) = outcome.runs().split_last().unwrap();
        for (run, arguments) in recorded.iter().zip(lines) {
            assert_eq!(run.text().trim_start(), arguments.join(" "));
        }
        assert_eq!((console.code, console.text().as_str()), (0, ""));
    });
}

#[test]
fn files_and_stdout_preserve_every_byte() {
    let bytes: Vec<u8> = (0..=u8::MAX).collect();
    let large_file = vec![13; 5 << 20];
    let job = create_single_program_job(&[COPY], &[])
        .file("SUB\\IN.DAT", &*bytes)
        .file("BIG", &*large_file);
    for_each_emulator(|emulator| {
        let outcome = emulator.run(&job).unwrap();
        assert_eq!(outcome.runs()[0].stdout, bytes);
        assert_eq!(outcome.file("SUB\\OUT.DAT").unwrap(), bytes);
        assert!(outcome.file("BIG").unwrap() == large_file);
        assert!(outcome.file("NONE.DAT").unwrap_err().to_string().contains("C:\\NONE.DAT"));
    });
}

#[test]
fn unloadable_program_has_nonzero_exit_code() {
    // An MZ header that requires 960 KB.
    let mut huge = b"MZ\x24\0\x01\0\0\0\x02\0\0\xF0\xFF\xFF".to_vec();
    huge.resize(32, 0);
    huge.extend(EXIT_WITH_AL);
    let job = create_single_program_job(&[&encode_exit(0)], &[])
        .file("HUGE.EXE", huge)
        .run("HUGE.EXE", &[]);
    for_each_emulator(|emulator| assert_ne!(emulator.run(&job).unwrap().runs()[1].code, 0));
}

#[test]
fn captures_are_ordered_and_deleted_with_the_outcome() {
    let encode_capture =
        |mode| [&encode_set_mode(mode), WAIT, CAPTURE, WAIT, &encode_exit(0)].concat();
    let job = Job::new().file("Z.COM", encode_capture(0x13)).file("A.COM", encode_capture(0x12));
    let job = job.run("Z.COM", &[]).run("A.COM", &[]).run("Z.COM", &[]);
    let outcome = Emulator::dosbox_x().run(&job).unwrap();
    let captures = outcome.captures().to_vec();

    let png_size = |path| {
        let png = fs::read(path).unwrap();
        [16, 20].map(|offset| u32::from_be_bytes(png[offset..offset + 4].try_into().unwrap()))
    };
    let sizes: Vec<_> = captures.iter().map(png_size).collect();
    assert_eq!(sizes, [[320, 200], [640, 480], [320, 200]]);
    drop(outcome);
    assert!(!captures[0].exists());
}

#[test]
fn machine_settings_select_cpu_video_and_memory() {
    let probe = |machine, code: &[u8]| {
        let job = create_single_program_job(&[code, EXIT_WITH_AL], &[]);
        Emulator::DosBoxX(machine).run(&job).unwrap().runs()[0].code
    };
    let default_machine = Machine::default();
    for (cpu, flags) in [(Cpu::I8086, 0b1111), (Cpu::I286, 0b0000), (Cpu::I386, 0b0111)] {
        assert_eq!(probe(Machine { cpu, ..default_machine }, PROBE_CPU), flags, "{cpu}");
    }
    // A card ignores an unsupported mode, so the last supported mode stays set.
    let best_mode =
        [&encode_set_mode(0x04), &encode_set_mode(0x0D), &encode_set_mode(0x13), PROBE_MODE]
            .concat();
    for (video, mode) in [(Video::Cga, 0x04), (Video::Ega, 0x0D), (Video::Vga, 0x13)] {
        assert_eq!(probe(Machine { video, ..default_machine }, &best_mode), mode, "{video}");
    }
    let end = probe(Machine { conventional_kb: Some(200), ..default_machine }, PROBE_MEMORY);
    assert!((196..=200).contains(&(u32::from(end) * 4)), "memory ends at {end} x 4 KB");
}

#[test]
fn timeout_error_includes_partial_output() {
    for_each_emulator(|emulator| {
        // Bochs boots FreeDOS first, which can take several seconds on a busy machine.
        let timeout =
            Duration::from_secs(if matches!(emulator, Emulator::Bochs { .. }) { 20 } else { 6 });
        let job = create_single_program_job(&[ECHO, HANG], &["partial output"]).timeout(timeout);
        let start = Instant::now();
        assert_job_fails(
            emulator,
            &job,
            &["TEST.COM", &format!("timeout of {timeout:?}"), "so far:\n partial output"],
        );
        assert!(start.elapsed() < timeout * 2);
    });
}

#[test]
fn full_emulator_log_stops_job_before_timeout() {
    let invalid_opcode = &[0x0F, 0x0B]; // ud2
    let start = Instant::now();
    assert_job_fails(
        &Emulator::dosbox_x(),
        &create_single_program_job(&[invalid_opcode], &[]),
        &["flooded its log"],
    );
    assert!(start.elapsed() < Duration::from_secs(30));
}

#[test]
#[ignore = "needs FREEDOS"]
fn bochs_stops_at_segment_overrun_with_freedos() {
    let job = create_single_program_job(&[ECHO, OVERRUN, &encode_exit(0)], &["before"]);
    for emulator in common::require_bochs() {
        let phrases = ["CPU error", "limit", ":0110", "ds:0xffff", "so far:\n before"];
        assert_job_fails(&emulator, &job, &phrases);
    }
}

#[test]
fn invalid_dos_names_and_arguments_return_errors() {
    let emulator = Emulator::dosbox_x();
    for name in
        ["", "NINECHARS.A", "A.FOUR", "A.B.C", "A.", "A B", "..\\A", "A/B", "É", "%1", "nul.x"]
    {
        assert_job_fails(&emulator, &Job::new().file(name, []), &["not a DOS name"]);
    }
    for argument in ["a>b", "<a", "a|b", "a\r\nEXIT", "é"] {
        assert_job_fails(&emulator, &create_single_program_job(&[], &[argument]), &["cannot pass"]);
    }
    assert_job_fails(
        &emulator,
        &create_single_program_job(&[], &[&"x".repeat(125)]),
        &["126 bytes"],
    );
    assert_job_fails(&emulator, &Job::new().run("NONE.EXE", &[]), &["not among the job's files"]);
    assert_job_fails(&emulator, &Job::new().file("A.BAT", []).run("A.BAT", &[]), &["COM or EXE"]);
    assert_job_fails(&emulator, &Job::new().file("_harness\\A", []), &["reserved"]);
}
