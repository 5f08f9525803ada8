//! Runs the steps of `docs/tutorial.md`, and checks that the resulting game can be won on DOS.

use std::fs;

use cargo_treize::base::temp_directory::TempDirectory;
use cargo_treize::script::Shot;

use crate::common::commands::{assert_succeeds, run_in_directory};
use crate::common::is_full_run;
use crate::common::manual::{check_manual_image, read_code_blocks};
use crate::install::FROM_GIT;

/// Applies the hunks of `diff` to `text`. Each hunk must match exactly once.
fn apply_diff(mut text: String, diff: &str) -> String {
    for hunk in diff.split("@@\n") {
        let omit_lines = |mark| -> String {
            let lines = hunk.lines().filter(|line| !line.starts_with(mark));
            lines.map(|line| format!("{}\n", line.get(1..).unwrap_or_default())).collect()
        };
        let (old, new) = (omit_lines('+'), omit_lines('-'));
        assert_eq!(text.matches(&old).count(), 1, "matches of hunk:\n{hunk}");
        text = text.replace(&old, &new);
    }
    text
}

#[test]
fn tutorial_steps_produce_a_winnable_game() {
    let compiles_each_step = is_full_run();
    let temp_directory = TempDirectory::new().unwrap();
    let (mut directory, mut output) = (temp_directory.path().to_owned(), String::new());
    for block in read_code_blocks("docs/tutorial.md") {
        let file = directory.join(block.path());
        match &*block.language {
            "sh" => {}
            "diff" => {
                let text = apply_diff(fs::read_to_string(&file).unwrap(), &block.text);
                fs::write(file, text).unwrap();
                continue;
            }
            _ => {
                fs::write(file, &block.text).unwrap();
                continue;
            }
        }
        for line in block.text.lines() {
            match line.split_once(' ').unwrap() {
                ("cd", name) => directory.push(name),
                ("cargo", "treize run" | "treize build") if !compiles_each_step => {}
                // `run` would wait for input, so each step is only compiled, with warnings denied.
                ("cargo", "treize run") => {
                    assert_succeeds(
                        &mut FROM_GIT.create_cargo_command(&directory, "rustc -- -D warnings"),
                    );
                }
                ("cargo", arguments) => {
                    output +=
                        &assert_succeeds(&mut FROM_GIT.create_cargo_command(&directory, arguments))
                }
                _ => run_in_directory(&directory, line),
            }
        }
    }
    assert!(output.contains("test win ... ok"), "{output}");
    assert_succeeds(&mut FROM_GIT.create_cargo_command(&directory, "fmt --check"));
    check_manual_image("tutorial", &Shot::open(&directory.join("tests/win/running.pcx")).unwrap())
        .unwrap();
}
