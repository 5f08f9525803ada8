//! `cargo treize setup`.

use cargo_treize::Result;
use cargo_treize::cargo::{find_package_directory, toolchain};

use super::Command;
use super::game::GAME_DIRECTORY;
use crate::arguments::{Arguments, OptionSpec};
use crate::setup::{Setup, list_requirements};

const ALL: OptionSpec = OptionSpec::flag(&["--all"], "Also install the optional programs");
const CHECK: OptionSpec =
    OptionSpec::flag(&["--check"], "Install nothing, and print the installation commands");
const PURPOSE: OptionSpec = OptionSpec::value(
    &["--for"],
    "build|run|disk|engine",
    "Install only the requirements of that command, or of the engine's tests",
);

pub const COMMAND: Command = Command {
    name: "setup",
    summary: "Install Rust's sources, the emulators and the programs that the assets need",
    usage: "[OPTIONS]",
    details: "\
The command installs with rustup, and with apt if that needs no password.
Otherwise it prints the apt, Homebrew or winget command. It fails if a required
program is missing. In a game, run it again after adding a new kind of asset.",
    operands: 0..=0,
    forwards_arguments: false,
    options: &[ALL, CHECK, PURPOSE, GAME_DIRECTORY],
    examples: &["setup", "setup --all --check", "setup --for build"],
    run,
};

fn run(arguments: &Arguments) -> Result<()> {
    let purpose = arguments.parse_value(&PURPOSE)?.unwrap_or_default();
    let game_directory = find_package_directory(arguments.get_game_directory())?;
    let assets_directory =
        game_directory.as_ref().map(|game| game.join("assets")).filter(|assets| assets.is_dir());
    let requirements =
        list_requirements(purpose, assets_directory.as_deref(), arguments.has_option(&ALL))?;
    Setup { purpose, may_install: !arguments.has_option(&CHECK) }.run(&requirements)?;
    match game_directory.filter(|_| assets_directory.is_some()) {
        Some(directory) => toolchain::check_pinned_version(&directory),
        None => Ok(()),
    }
}
