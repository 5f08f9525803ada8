//! `cargo treize new`.

use std::path::Path;

use cargo_treize::Result;

use super::Command;
use crate::arguments::{Arguments, OptionSpec};

const NAME: OptionSpec =
    OptionSpec::value(&["--name"], "NAME", "The package name; by default the directory's name");

pub const COMMAND: Command = Command {
    name: "new",
    summary: "Create a small runnable game from the template",
    usage: "DIRECTORY [OPTIONS]",
    details: "The game depends on this tool's version of the engine. No file is overwritten.",
    operands: 1..=1,
    forwards_arguments: false,
    options: &[NAME],
    examples: &["new my-game", "new . --name pong"],
    run,
};

fn run(arguments: &Arguments) -> Result<()> {
    let directory = Path::new(&arguments.operands[0]);
    let program = crate::new::create_game(directory, arguments.get_text(&NAME).as_deref())?;
    print_line!("Created a game in {}. Its DOS executable is {program}.", directory.display())?;
    print_line!("In that directory, run it with `cargo treize run`.")
}
