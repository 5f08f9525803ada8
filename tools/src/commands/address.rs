//! `cargo treize address`.

use super::Command;
use super::game::{BIN, COM, GAME_DIRECTORY, OPT_LEVEL};

pub const COMMAND: Command = Command {
    name: "address",
    summary: "Print the function at the address in a CPU fault's message",
    usage: "SEGMENT:OFFSET [OPTIONS]",
    details: "Use the sources and the options that the faulting program was built from.",
    operands: 1..=1,
    forwards_arguments: false,
    options: &[COM, OPT_LEVEL, BIN, GAME_DIRECTORY],
    examples: &["address 0000:1A2B"],
    run: |arguments| {
        let address = arguments.operands[0].to_string_lossy().parse()?;
        let linked = arguments.open_game()?.build(&arguments.parse_build_options()?)?;
        print_line!("{}", linked.functions.describe(address)?)
    },
};
