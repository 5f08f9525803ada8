//! Save files under DOS errors and disk failures.

use std::fs;

use cargo_treize::emulator::{Emulator, Job};
use treize::far::FarArray;
use treize::save::SaveFile;

use crate::common::commands::run_in_directory;
use crate::common::{
    list_emulators, list_emulators_for_slow_test, parse_numbers, require_bochs, run_and_read_stdout,
};
use crate::{PROGRAM, build_program, create_save_directory, run_input_mode};

#[test]
fn save_is_written_beside_executable_and_loads_on_host() {
    const PROGRAM_PATH: &str = "GAMES\\REEF\\INPUT.EXE";
    let job = Job::new().file(PROGRAM_PATH, build_program());
    let job = job.run(PROGRAM_PATH, &["save-map"]).run(PROGRAM_PATH, &["save-map"]);
    let directory = create_save_directory("map");
    for emulator in list_emulators() {
        let outcome = emulator.run(&job).unwrap();
        assert_eq!(
            parse_numbers::<3>(&outcome.runs()[1].text())[0],
            80_000 % 65_536,
            "in {emulator}"
        );
        fs::write(directory.join("SLOT.SAV"), outcome.file("GAMES\\REEF\\SLOT.SAV").unwrap())
            .unwrap();
        let map: FarArray<u16> = SaveFile::new("SLOT", 1).load().unwrap().unwrap();
        assert!(map.iter().eq((0..=u16::MAX).map(|index| index.wrapping_mul(2))));
    }
}

#[test]
fn save_survives_failure_of_any_dos_call() {
    for emulator in list_emulators_for_slow_test() {
        // For each failure type, the counts of old and new saves that survived; then of failed and
        // successful loads.
        let counts = parse_numbers::<10>(&run_input_mode(&emulator, "failing-calls"));
        assert!(counts.iter().all(|&count| count > 1), "in {emulator}");
    }
}

#[test]
#[ignore = "needs FREEDOS"]
fn save_survives_power_loss_at_any_disk_write_with_freedos() {
    for emulator in require_bochs() {
        let [old, new, corrupt_plain_files] =
            parse_numbers(&run_input_mode(&emulator, "power-cuts"));
        assert!(old > 10 && new > 10 && corrupt_plain_files > 0, "in {emulator}");
    }
}

#[test]
#[ignore = "needs FREEDOS"]
fn full_floppy_keeps_previous_save_with_freedos() {
    let expected = "\
        same size: Ok(()) Ok(Some(800))\n\
        larger: Err(SLOT.SAV: the disk is full) Ok(Some(800))\n\
        room for one copy: Err(SLOT.SAV: the disk is full) Ok(Some(800))\n\
        first, with room for one copy: Err(SLOT.SAV: the disk is full) Ok(None)\n\
        room for both: Ok(()) Ok(Some(5000))\n";
    for emulator in require_bochs() {
        assert_eq!(run_input_mode(&emulator, "full-floppy"), expected, "in {emulator}");
    }
}

#[test]
#[ignore = "needs FREEDOS"]
fn write_protected_floppy_keeps_previous_save_with_freedos() {
    let expected = "\
        save: Err(SLOT.SAV: disk missing, protected or faulty) Ok(Some(13))\n\
        remove: Err(SLOT.SAV: disk missing, protected or faulty) Ok(Some(13))\n\
        hard disk: Ok(()) Ok(Some(13))\n";
    let directory = create_save_directory("protected");
    SaveFile::new("SLOT", 1).save(&13_u16).unwrap();
    for emulator in require_bochs() {
        let Emulator::Bochs { freedos, jemm } = emulator else { unreachable!() };
        let floppy = directory.join("a.img");
        fs::write(&floppy, fs::read(freedos).unwrap()).unwrap();
        run_in_directory(&directory, "mcopy -i a.img SLOT.SAV SLOT.SA2 ::");
        let job = Job::new().file(PROGRAM, build_program()).run(PROGRAM, &["protected-floppy"]);
        let emulator = Emulator::Bochs { freedos: floppy, jemm };
        assert_eq!(
            run_and_read_stdout(&emulator, &job.protect_floppy()),
            expected,
            "in {emulator}"
        );
    }
}
