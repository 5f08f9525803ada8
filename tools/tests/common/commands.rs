//! Runs `cargo-treize` and other host programs.

use std::path::Path;
use std::process::Command;
use std::{env, thread};

use cargo_treize::base::external::ALL_PROGRAMS;

/// Returns a `cargo-treize` command with the whitespace-separated `arguments`.
pub fn create_tool_command(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-treize"));
    command.args(arguments.split_whitespace());
    command
}

/// Runs `command`, and returns its exit code, standard output and standard error.
pub fn capture_output(command: &mut Command) -> (i32, String, String) {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let decode = |bytes| String::from_utf8_lossy(bytes).into_owned();
    (output.status.code().unwrap_or(-1), decode(&output.stdout), decode(&output.stderr))
}

/// Asserts that `command` exits with 0, and returns its standard output.
#[track_caller]
pub fn assert_succeeds(command: &mut Command) -> String {
    let (code, stdout, stderr) = capture_output(command);
    assert!(code == 0, "{command:?}\n{stdout}{stderr}");
    stdout
}

/// Asserts that `command` exits with 1 and that its standard error contains each of `phrases`.
#[track_caller]
pub fn assert_fails(command: &mut Command, phrases: &[&str]) {
    let (code, _, stderr) = capture_output(command);
    assert_eq!(code, 1, "{command:?}\n{stderr}");
    super::assert_error_contains(cargo_treize::Error::new(stderr), phrases);
}

/// Runs the space-separated `command_line` in `directory`, and asserts that it succeeds. A program
/// in [`ALL_PROGRAMS`] is located by the tool's own search.
#[track_caller]
pub fn run_in_directory(directory: &Path, command_line: &str) {
    let (program, arguments) = command_line.split_once(' ').unwrap();
    let external_program = ALL_PROGRAMS
        .iter()
        .find(|external_program| external_program.executables.contains(&program));
    let mut command = external_program.map_or(Command::new(program), |external_program| {
        external_program.create_command().unwrap()
    });
    assert_succeeds(command.args(arguments.split(' ')).current_dir(directory));
}

/// The library reads its own process's environment, so `check` runs in a child process: a
/// second run of the current test. `prepare` returns that command with the environment to use.
pub fn check_in_child_process(prepare: impl FnOnce(Command) -> Command, check: impl FnOnce()) {
    const CHILD_VARIABLE: &str = "TREIZE_TEST_CHILD";
    if env::var_os(CHILD_VARIABLE).is_some() {
        return check();
    }
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", thread::current().name().unwrap()]).env(CHILD_VARIABLE, "1");
    assert!(assert_succeeds(&mut prepare(command)).contains(" 1 passed"));
}
