//! `cargo treize terrain`, the reference tables, and terrain maps on DOS.

mod common;

use std::fs;
use std::path::Path;

use common::commands::{capture_output, create_tool_command};
use treize::map::terrain::Environment;

/// Runs `cargo treize terrain` on `map`, and returns the exit code, standard output and standard
/// error.
fn run_terrain_command(map: &Path) -> (i32, String, String) {
    capture_output(create_tool_command("terrain").arg(map))
}

fn run_terrain_command_on_text(name: &str, text: &str) -> (i32, String, String) {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::write(&path, text).unwrap();
    run_terrain_command(&path)
}

#[test]
#[ignore = "needs ../shared"]
fn all_256_neighbour_masks_match_reference_with_shared_files() {
    let directory = common::require_shared("maps");
    let table = fs::read_to_string(directory.join("environments.tsv")).unwrap();
    assert_eq!(table.lines().count(), 1 + 256);
    for line in table.lines().skip(1) {
        let [mask, _, shape, rule] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let environment = Environment(mask.parse().unwrap());
        let broken = environment.broken_rule().map_or("-".into(), |rule| rule.number().to_string());
        assert_eq!((&*environment.shape().number().to_string(), &*broken), (shape, rule), "{line}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_csv_dialect_gives_reference_transitions_with_shared_files() {
    let directory = common::require_shared("maps");
    let expected = fs::read_to_string(directory.join("island.transitions.csv")).unwrap();
    for suffix in [
        ".csv",
        "-padded.csv",
        "-quoted.csv",
        "-semicolons-bom-crlf.csv",
        "-tabs.txt",
        "-titled.csv",
    ] {
        let actual = run_terrain_command(&directory.join(format!("island{suffix}")));
        assert_eq!(actual, (0, expected.clone(), String::new()), "island{suffix}");
    }
}

#[test]
fn terrain_command_output_is_independent_of_csv_dialect() {
    for text in [
        "16,16,16\n17,33,16\n16,16,18\n",
        "\u{FEFF}The islet;;\r\n;;\r\n16;16;16\r\n17;33;16\r\n16;16;18",
        "\"16\"\t\"16\"\t\"16\"\t\t\n\n17\t33\t16\n16\t16\t18\n\n",
    ] {
        assert_eq!(
            run_terrain_command_on_text("islet.csv", text),
            (0, "84,68,86\n72,0,66\n78,80,74\n".into(), String::new())
        );
    }
}

#[test]
fn terrain_command_prints_transitions_and_reports_rule_violations() {
    let text = "Straits\n\n,32,16,32,32,64\n\n,32,16,16,32,32\n,32,16,16,32,48\n";
    let (code, stdout, stderr) = run_terrain_command_on_text("straits.csv", text);
    assert_eq!((code, &*stdout), (1, "0,94,0,136,0\n0,94,88,126,126\n0,66,72,104,0\n"));
    let expected = [
        "straits.csv, row 3, column 3: this water breaks rule 3",
        "straits.csv, row 5, column 3: this water breaks rule 4",
        "straits.csv, row 5, column 5: this mud breaks rule 2",
        "straits.csv, row 5, column 6: this mud breaks rule 2",
    ];
    assert_eq!(stderr.lines().count(), expected.len(), "{stderr}");
    assert!(
        stderr.lines().zip(expected).all(|(line, expected)| line.contains(expected)),
        "{stderr}"
    );
}

#[test]
fn terrain_command_warns_on_hard_edge_and_rejects_unknown_terrain() {
    let (code, stdout, stderr) = run_terrain_command_on_text("cliff.csv", &"16,64\n".repeat(30));
    assert_eq!((code, stdout), (0, "0,0\n".repeat(30)));
    assert!(
        stderr.contains(
            "row 1, column 1: this water has a hard edge with the grass at row 1, column 2"
        )
    );
    assert!(stderr.lines().count() == 21 && stderr.contains("and 39 more"), "{stderr}");

    assert!(
        run_terrain_command_on_text("small.csv", "0,1,2\n").2.contains("every cell is deep_water")
    );
    let (code, stdout, stderr) = run_terrain_command_on_text("lava.csv", "0,96\n");
    assert!(
        code == 1
            && stdout.is_empty()
            && stderr.contains("row 1, column 2: there is no such terrain")
    );
}

#[test]
fn terrain_painting_matches_on_dos_and_host() {
    let report = common::assert_passes_on_host_and_emulators(
        "terrain",
        &[if common::is_full_run() { "2000" } else { "150" }],
    );
    assert_eq!(report.lines().count(), 4, "{report}");
}
