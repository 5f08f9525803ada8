//! The benchmark's frames, checked against checksums from an independent model. Times are not
//! tested.

mod common;

use cargo_treize::cargo::{Build, Game};
use cargo_treize::emulator::{Emulator, Job};

#[test]
fn workload_checksums_match_targets_on_dos_and_host() {
    let targets = include_str!("../../bench/targets.tsv").lines().skip(1);
    let rows = targets.map(|row| row.split('\t').collect::<Vec<_>>()).filter(|row| row[3] != "-");
    let checksums: Vec<_> = rows.map(|row| (row[0], row[3])).collect();

    // A DOS command line is short, so each workload is selected by a four-letter prefix.
    let mut prefixes: Vec<_> = checksums.iter().map(|(name, _)| &name[..4]).collect();
    prefixes.dedup();
    let game = Game::open(common::get_repository_path("bench")).unwrap();
    let (mut dos_report, mut host_report) = (String::new(), String::new());
    for bin in ["frames", "layers", "drawing"] {
        let build = Build { bin: Some(bin.into()), ..Build::default() };
        let job = Job::new()
            .file("BENCH.EXE", game.build(&build).unwrap().bytes)
            .run("BENCH.EXE", &prefixes);
        dos_report += &common::run_and_read_stdout(&Emulator::dosbox_x(), &job);
        host_report += &common::run_on_host(&game, &build, &prefixes);
    }
    for report in [dos_report, host_report] {
        for (name, checksum) in &checksums {
            let line = report.lines().find(|line| line.split('\t').next() == Some(name));
            assert_eq!(line.and_then(|line| line.split('\t').nth(2)), Some(*checksum), "{name}");
        }
    }
}
