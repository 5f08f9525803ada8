//! Overlay loading, and a program's declared memory requirement.

use cargo_treize::emulator::{Emulator, Job};

use crate::common::list_emulators;
use crate::{MACHINE, MACHINE_COM, PROGRAMS, create_job};

#[test]
fn overlaid_code_output_matches_resident_code() {
    let report = &PROGRAMS[MACHINE].report;
    assert!(
        report.overlays.len() >= 5 && PROGRAMS[MACHINE_COM].report.overlays.is_empty(),
        "{report}"
    );
    let job = create_job().run(MACHINE, &["overlays"]).run(MACHINE_COM, &["overlays"]);
    for emulator in list_emulators() {
        let outcome = emulator.run(&job).unwrap();
        let [overlaid, resident] = outcome.runs() else { unreachable!() };
        assert!(
            resident.text().ends_with("took memory false, gave it back true\n"),
            "{resident:?}"
        );
        assert_eq!(
            overlaid.text(),
            resident.text().replace("memory false", "memory true"),
            "in {emulator}"
        );
    }
}

#[test]
fn corrupt_or_truncated_overlay_returns_error() {
    let executable = &PROGRAMS[MACHINE].bytes;
    let read_word = |offset: usize| {
        usize::from(u16::from_le_bytes([executable[offset], executable[offset + 1]]))
    };
    let image_end = read_word(4) * 512 - (512 - read_word(2)) % 512;
    let mut corrupt = executable.clone();
    corrupt[image_end..].iter_mut().step_by(16).for_each(|byte| *byte ^= 4);
    let job =
        Job::new().file("DAMAGED.EXE", corrupt).file("SHORT.EXE", &executable[..image_end + 1]);
    let job = job.run("DAMAGED.EXE", &["overlays"]).run("SHORT.EXE", &["overlays"]);
    let outcome = Emulator::dosbox_x().run(&job).unwrap();
    for (run, cause) in outcome.runs().iter().zip(["damaged", "the file is truncated"]) {
        assert!(
            run.code == 1 && run.text().starts_with(&format!("Error: the program: {cause}")),
            "{}",
            run.text()
        );
    }
}

#[test]
fn program_starts_with_its_reported_memory_requirement() {
    // Under JEMM the shell swaps itself out while a program runs, and cannot reload into so little
    // memory.
    let is_real_mode =
        |emulator: &Emulator| !matches!(emulator, Emulator::Bochs { jemm: Some(_), .. });
    for emulator in list_emulators().into_iter().filter(is_real_mode) {
        let run_with_free_memory = |kilobytes| {
            let job = create_job().with_free_memory(kilobytes).run(MACHINE, &["state"]);
            emulator.run(&job).unwrap().runs()[0].text()
        };
        let error_text = run_with_free_memory(80);
        let words: Vec<_> = error_text.split_whitespace().collect();
        let ["This", "program", "needs", required_kilobytes, "KB", ..] = words[..] else {
            panic!("{error_text}")
        };
        let required_kilobytes: u16 = required_kilobytes.parse().unwrap();
        // The printed requirement includes 2 KB for the environment.
        assert_eq!(run_with_free_memory(required_kilobytes - 3), error_text, "in {emulator}");
        assert!(run_with_free_memory(required_kilobytes).starts_with("mode 3"), "in {emulator}");
    }
}
