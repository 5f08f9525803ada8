//! The command table. Each command has a file with its options, help and examples, and an entry in
//! [`ALL`].

mod address;
mod build;
mod check;
mod disk;
mod game;
mod new;
mod preview;
mod preview_animation;
mod profile;
mod run;
mod setup;
mod shot;
mod terrain;
mod test;
mod tile;

use std::ops::RangeInclusive;

use cargo_treize::Result;

use crate::arguments::{Arguments, OptionSpec};

/// All commands, in the order in which the help lists them.
#[rustfmt::skip]
pub static ALL: &[Command] = &[
    setup::COMMAND,
    new::COMMAND,
    build::COMMAND,
    run::COMMAND,
    test::COMMAND,
    shot::COMMAND,
    profile::COMMAND,
    preview::COMMAND,
    disk::COMMAND,
    tile::COMMAND,
    address::COMMAND,
    terrain::COMMAND,
    check::CHECK,
    check::CLIPPY,
];

pub struct Command {
    pub name: &'static str,
    /// A one-line description, with no full stop.
    pub summary: &'static str,
    /// The syntax after the command's name, such as `FILE -o F.png [OPTIONS]`.
    pub usage: &'static str,
    /// Further text for the command's help page, in lines of up to 80 characters; may be empty.
    pub details: &'static str,
    /// The permitted number of operands (positional arguments).
    pub operands: RangeInclusive<usize>,
    /// Whether the arguments after `--` go to another program. Otherwise they are operands.
    pub forwards_arguments: bool,
    pub options: &'static [OptionSpec],
    /// Example arguments for `cargo treize`. The first example is also in the overview.
    pub examples: &'static [&'static str],
    pub run: fn(&Arguments) -> Result<()>,
}
