//! `cargo treize build`.

use cargo_treize::base::files;
use cargo_treize::cargo::{Build, Game};
use cargo_treize::{Context, Result, assets, link};

use super::Command;
use super::game::{BIN, COM, GAME_DIRECTORY, OPT_LEVEL};

pub const COMMAND: Command = Command {
    name: "build",
    summary: "Write target/dos/NAME.EXE and print its memory use",
    usage: "[OPTIONS]",
    details: "The assets are embedded. The contents of `files` are copied beside the EXE.",
    operands: 0..=0,
    forwards_arguments: false,
    options: &[COM, OPT_LEVEL, BIN, GAME_DIRECTORY],
    examples: &["build", "build --com --opt-level z"],
    run: |arguments| build_and_write(&arguments.open_game()?, &arguments.parse_build_options()?),
};

/// Builds the executable, writes it to [`Game::output_path`], and prints its memory report.
fn build_and_write(game: &Game, build: &Build) -> Result<()> {
    let (data_files, elf) = (game.read_data_files(build)?, game.compile(build)?);
    let linked = link::link(&elf, build.format).context(game.dos_name(build))?;
    let path = game.output_path(build);
    game.create_data_file_sync().update(&data_files)?;
    files::write(&path, &linked.bytes)?;
    print_line!("{}: {} bytes\n{}", path.display(), linked.bytes.len(), linked.report)?;
    let report = assets::read_report(&elf);
    if !report.is_empty() {
        print_line!("assets\n{}", report.trim_end())?;
    }
    Ok(())
}
