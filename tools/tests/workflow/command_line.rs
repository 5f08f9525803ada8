//! Command-line behaviour that needs no compilation: help, usage errors and output files.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use cargo_treize::base::suggestions::nearest;
use cargo_treize::base::temp_directory::TempDirectory;
use treize::math::Rng;

use crate::common::commands::{
    assert_fails, assert_succeeds, capture_output, {self},
};

fn create_command(temp_directory: &TempDirectory, arguments: &str) -> Command {
    let mut command = commands::create_tool_command(arguments);
    command.current_dir(temp_directory.path());
    command
}

#[test]
fn every_help_example_parses() {
    let temp_directory = TempDirectory::new().unwrap();
    let overview = assert_succeeds(&mut create_command(&temp_directory, "treize --help"));
    let listed = overview.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names: Vec<_> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(
        ["new", "setup", "build", "run", "test", "shot"].iter().all(|name| names.contains(name))
    );
    for name in names {
        let page = assert_succeeds(&mut create_command(&temp_directory, &format!("{name} -h")));
        assert_eq!(
            page,
            assert_succeeds(&mut create_command(&temp_directory, &format!("help {name}")))
        );
        let (_, examples) = page.split_once("Examples:\n").unwrap();
        assert!(!examples.is_empty(), "{name} has no example");
        for example in examples.lines().map(|line| line.trim().trim_start_matches("cargo ")) {
            // Arguments are parsed from left to right, so a final `--help` works only if the rest
            // is valid.
            let own_arguments = example.split(" -- ").next().unwrap();
            assert_eq!(
                assert_succeeds(&mut create_command(
                    &temp_directory,
                    &format!("{own_arguments} --help")
                )),
                page
            );
        }
    }
    let version = format!("cargo-treize {}\n", env!("CARGO_PKG_VERSION"));
    assert_eq!(assert_succeeds(&mut create_command(&temp_directory, "--version")), version);
}

#[test]
fn repository_config_does_not_shadow_installed_tool() {
    let installed = Path::new(env!("CARGO_BIN_EXE_cargo-treize")).with_file_name("");
    let path = env::var_os("PATH").unwrap();
    let path = env::join_paths([installed].into_iter().chain(env::split_paths(&path))).unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["treize", "--version"]).env("PATH", path).current_dir(env!("CARGO_MANIFEST_DIR"));
    let (code, _, stderr) = capture_output(&mut cargo);
    assert_eq!((code, &*stderr), (0, ""));
}

#[test]
fn usage_error_states_cause_and_fix() {
    let temp_directory = TempDirectory::new().unwrap();
    for (arguments, phrase) in [
        ("biuld", "did you mean `build`?"),
        ("--verison", "did you mean `--version`?"),
        ("test --acept", "did you mean `--accept`?"),
        ("build --frame 3", "build has no option --frame\nSee `cargo treize build --help`."),
        ("build --com=yes", "--com takes no value"),
        ("build extra", "unexpected argument `extra`"),
        ("new", "missing from `new DIRECTORY"),
        ("shot -o a.png", "shot needs --frame N"),
        ("shot --frame 0 -o a.png", "a range from 1 to"),
        ("shot --frame 1-9 -o a.png", "ends in .gif"),
        ("shot --frame 1-4001 -o a.gif", "2001 images, and a GIF's limit is 2000"),
        ("shot --frame 1-4000 -o a.gif", "there is no game"),
        ("shot --frame 1 -o a.jpg", "not an image file extension"),
        ("shot --frame", "--frame needs a value"),
        ("run --pc 286", "386, 486 or pentium"),
        ("-C . build", "create a game with `cargo treize new NAME`"),
    ] {
        assert_fails(&mut create_command(&temp_directory, arguments), &[phrase]);
    }
}

#[test]
fn name_with_one_typo_is_suggested() {
    const NAMES: [&str; 5] = ["build", "preview", "--accept", "Backspace", "épée_longue"];
    let mut rng = Rng::new(7);
    for _ in 0..1000 {
        let name = NAMES[rng.below(5) as usize];
        let mut misspelt: Vec<_> = name.to_uppercase().chars().collect();
        let index = rng.below(misspelt.len() as u32 - 1) as usize;
        match rng.below(4) {
            0 => misspelt.swap(index, index + 1),
            1 => misspelt.insert(index, 'z'),
            2 => misspelt[index] = 'z',
            _ => drop(misspelt.remove(index)),
        }
        assert_eq!(nearest(&String::from_iter(misspelt), NAMES), Some(name));
    }
    assert_eq!(nearest("launch", NAMES), None);
}

#[test]
fn new_command_overwrites_no_file() {
    let temp_directory = TempDirectory::new().unwrap();
    let read = |path| fs::read_to_string(temp_directory.path().join(path)).unwrap();
    temp_directory.write("taken/src/robot.rs", "mine").unwrap();
    assert_fails(&mut create_command(&temp_directory, "new taken"), &["robot.rs already exists"]);
    assert_eq!(read("taken/src/robot.rs"), "mine");
    assert_eq!(fs::read_dir(temp_directory.path().join("taken")).unwrap().count(), 1);

    temp_directory.write("README.md", "mine").unwrap();
    assert!(
        assert_succeeds(&mut create_command(&temp_directory, "new . --name space-invaders"))
            .contains("SPACEINV.EXE")
    );
    assert_eq!(read("README.md"), "mine");
    assert!(read("Cargo.toml").contains("name = \"space-invaders\""));
}

#[test]
fn closed_stdout_pipe_is_not_an_error() {
    let (temp_directory, (reader, writer)) =
        (TempDirectory::new().unwrap(), std::io::pipe().unwrap());
    drop(reader);
    for arguments in ["--help", "tile square 8 -o a.pcx"] {
        assert_succeeds(
            create_command(&temp_directory, arguments).stdout(writer.try_clone().unwrap()),
        );
    }
}

#[test]
fn output_modifies_no_input_or_hard_link() {
    let temp_directory = TempDirectory::new().unwrap();
    let path = |name| temp_directory.path().join(name);
    assert_succeeds(&mut create_command(&temp_directory, "tile square 8 -o art/a.pcx"));
    temp_directory.write("mine", "mine").unwrap();
    fs::hard_link(path("mine"), path("b.pcx")).unwrap();
    assert_succeeds(&mut create_command(&temp_directory, "preview art/a.pcx -o b.pcx"));
    assert_fails(
        &mut create_command(&temp_directory, "preview b.pcx -o art/../b.pcx"),
        &["would replace"],
    );
    assert_fails(
        &mut create_command(&temp_directory, "disk --freedos b.pcx --mouse mine -o mine"),
        &["would replace"],
    );
    assert_eq!(fs::read_to_string(path("mine")).unwrap(), "mine");
    assert_eq!(fs::read_dir(temp_directory.path()).unwrap().count(), 3);
}

#[test]
fn data_file_with_executable_name_returns_error() {
    let temp_directory = TempDirectory::new().unwrap();
    temp_directory.write("Cargo.toml", "[package]\nname = 'pong'\nedition = '2024'").unwrap();
    temp_directory.write("src/main.rs", "").unwrap();
    temp_directory.write("files/pong.exe", "").unwrap();
    assert_fails(
        &mut create_command(&temp_directory, "build"),
        &["pong.exe: the game's executable has the same DOS name, PONG.EXE"],
    );
}
