//! `cargo treize tile`.

use cargo_treize::Result;
use cargo_treize::assets::{parse_cell_shape, write_blank_tiles};

use super::Command;
use crate::arguments::{Arguments, OptionSpec};

const OUTPUT: OptionSpec = OptionSpec::output("F.png", "The output image, which must not exist");
const COLUMNS: OptionSpec =
    OptionSpec::value(&["--columns"], "N", "Tiles across the sheet (default 1)");
const ROWS: OptionSpec = OptionSpec::value(&["--rows"], "N", "Tiles down the sheet (default 1)");

pub const COMMAND: Command = Command {
    name: "tile",
    summary: "Save blank tiles of a grid's exact shape, for an artist to paint on",
    usage: "SHAPE SIZE -o F.png [OPTIONS]",
    details: "\
The shapes are `square 16`, `isometric 32x16`, `flat hex 16`, `pointy hex 16`
and `isometric hex 16`. A hexagon's size is its side, seen from above.
Paint over all the grey. The build discards pixels in the magenta area.",
    operands: 1..=4,
    forwards_arguments: false,
    options: &[OUTPUT, COLUMNS, ROWS],
    examples: &[
        "tile isometric hex 16 -o assets/land.png",
        "tile isometric 64x32 --columns 8 --rows 2 -o assets/land.pcx",
    ],
    run,
};

fn run(arguments: &Arguments) -> Result<()> {
    let tokens: Vec<_> = arguments.operands.iter().map(|token| token.to_string_lossy()).collect();
    let shape_name = tokens.join(" ").to_lowercase().replace(['-', '_'], " ");
    let shape =
        parse_cell_shape(&tokens.join(" ")).map_err(|error| arguments.usage_error(error))?;
    let output = arguments.require_path(&OUTPUT)?;
    let cells =
        (arguments.parse_value(&COLUMNS)?.unwrap_or(1), arguments.parse_value(&ROWS)?.unwrap_or(1));
    write_blank_tiles(output, shape, cells)?;
    let (size, anchor) = (shape.size(), shape.anchor());
    print_line!(
        "{}: each tile is {}x{}, with its centre at {} {}. In assets.txt, write:\n\
         {}: ground {shape_name}, key #FF00FF",
        output.display(),
        size.x,
        size.y,
        anchor.x,
        anchor.y,
        output.file_name().unwrap_or_default().display()
    )
}
