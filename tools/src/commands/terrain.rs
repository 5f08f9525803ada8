//! `cargo treize terrain`.

use std::path::Path;

use cargo_treize::assets::TerrainReport;
use cargo_treize::{Result, bail};

use super::Command;
use super::game::{GAME_DIRECTORY, TILES};
use crate::arguments::Arguments;

pub const COMMAND: Command = Command {
    name: "terrain",
    summary: "Print a terrain map's transitions, and check its rules",
    usage: "MAP.csv [OPTIONS]",
    details: "\
A cell is its terrain times 16, plus its variant. The transitions are printed as
CSV, each as pair * 32 + shape * 2. Rule violations and hard edges go to
standard error, and a violation sets the exit code to 1. A map in a game's
assets has the terrains set in assets.txt; any other has the default six.",
    operands: 1..=1,
    forwards_arguments: false,
    options: &[TILES, GAME_DIRECTORY],
    examples: &["terrain assets/island.csv", "terrain draft.csv --tiles cave.pcx"],
    run,
};

fn run(arguments: &Arguments) -> Result<()> {
    let (map, tiles) = (Path::new(&arguments.operands[0]), arguments.get_text(&TILES));
    let report = TerrainReport::new(map, tiles.as_deref(), &arguments.get_asset_directory())?;
    crate::console::write(&report.transitions)?;
    report.notes.iter().for_each(|note| print_error_line!("note: {note}"));
    if !report.broken.is_empty() {
        bail!("{}", report.broken.join("\nerror: "));
    }
    Ok(())
}
