//! `cargo treize check` and `cargo treize clippy`.

use cargo_treize::Result;

use super::Command;
use super::game::GAME_DIRECTORY;
use crate::arguments::Arguments;

pub const CHECK: Command = Command {
    name: "check",
    summary: "Run `cargo check` for DOS",
    usage: "[OPTIONS] [-- ARGUMENTS]",
    details: "ARGUMENTS go to cargo. Without `treize`, cargo checks the game for the host.",
    operands: 0..=0,
    forwards_arguments: true,
    options: &[GAME_DIRECTORY],
    examples: &["check"],
    run,
};

pub const CLIPPY: Command = Command {
    name: "clippy",
    summary: "Run `cargo clippy` for DOS",
    examples: &["clippy -- -- -D warnings"],
    ..CHECK
};

fn run(arguments: &Arguments) -> Result<()> {
    arguments.open_game()?.run_cargo_for_dos(arguments.command.name, &arguments.forwarded)
}
