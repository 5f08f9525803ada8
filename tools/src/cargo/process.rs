//! Runs cargo, and explains its failures.

use std::env;
use std::io::{
    BufRead, BufReader, IsTerminal, Write, {self},
};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::{Context, Result, bail};

/// Substrings of cargo's error messages, each with an explanation for the user.
const CARGO_ERROR_HINTS: [(&str, &str); 4] = [
    (
        "too large for field of 2 bytes",
        "a function has over 32 KB of code, which is further than its jumps can reach.\n\
         Split your longest function, and mark the parts `#[inline(never)]`.",
    ),
    (
        "unable to build with the standard library",
        "Rust's sources are missing; run `cargo treize setup`",
    ),
    (
        "can't find crate for `std`",
        "DOS has no `std`. Start the game with `#![no_std]`, and give the crate that is named above \
         `default-features = false`",
    ),
    (
        "can't find crate for `alloc`",
        "DOS has no heap. Turn off the `alloc` feature of the crate that is named above, and use \
         `FixedVec`, `Pool` or `FarArray`",
    ),
];

/// Returns a command for the cargo that rustup selects in `directory`.
pub fn create_cargo_command(directory: &Path) -> Command {
    // Rustup exports the toolchain that it selected for this process's working directory, which
    // would override the game's `rust-toolchain.toml`. An explicit `+toolchain` or environment
    // variable is kept.
    let source = env::var("RUSTUP_TOOLCHAIN_SOURCE").unwrap_or_default();
    let is_implicit_toolchain = ["default", "toolchain-file", "path-override"].contains(&&*source);
    let inherited_cargo = env::var_os("CARGO").filter(|_| !is_implicit_toolchain);
    let mut command = Command::new(inherited_cargo.unwrap_or("cargo".into()));
    if is_implicit_toolchain {
        command.env_remove("RUSTUP_TOOLCHAIN");
    }
    command.current_dir(directory);
    command
}

/// Runs `command` and forwards its standard error. A failure returns the first matching hint of
/// [`CARGO_ERROR_HINTS`].
pub fn run(command: &mut Command) -> Result<()> {
    if io::stderr().is_terminal() && env::var_os("CARGO_TERM_COLOR").is_none() {
        command.env("CARGO_TERM_COLOR", "always");
    }
    let mut child = command.stderr(Stdio::piped()).spawn().context("cargo")?;
    let messages = BufReader::new(child.stderr.take().expect("standard error is piped"));
    let mut hint = None;
    for line in messages.split(b'\n').map_while(io::Result::ok) {
        let line = String::from_utf8_lossy(&line);
        hint =
            hint.or_else(|| CARGO_ERROR_HINTS.iter().find(|(pattern, _)| line.contains(pattern)));
        let _ = writeln!(io::stderr(), "{line}");
    }
    if !child.wait().context("cargo")?.success() {
        bail!("{}", hint.map_or(FAILURE_MESSAGE, |(_, hint)| hint));
    }
    Ok(())
}

pub fn capture_output(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output().context("cargo")?;
    if !output.status.success() {
        bail!("{FAILURE_MESSAGE}");
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim_end().to_owned())
}

const FAILURE_MESSAGE: &str = "cargo failed; its messages are above";
