//! Reads, writes and prints tab-separated tables.

use std::fs;
use std::path::PathBuf;

use cargo_treize::{Context, Result};

/// The cell of a value that is absent.
pub const ABSENT: &str = "-";

/// Splits `text` into rows of `N` cells.
pub fn parse_rows<const N: usize>(text: &str) -> Result<Vec<[&str; N]>> {
    let parse_row = |line| {
        let cells: Vec<&str> = str::split(line, '\t').collect();
        <[&str; N]>::try_from(&cells[..]).context(format!("expected {N} columns in `{line}`"))
    };
    text.lines().map(parse_row).collect()
}

/// Parses the number in `cell`, or returns `None` if it is [`ABSENT`].
pub fn parse_number(cell: &str) -> Result<Option<f64>> {
    (cell != ABSENT).then(|| cell.parse::<f64>().context(cell)).transpose()
}

/// Writes `table` to the file `name` in the `target` directory.
pub fn write_table(name: &str, table: &str) -> Result<()> {
    let path: PathBuf = crate::get_repository_path("target").join(name);
    fs::create_dir_all(crate::get_repository_path("target"))
        .and_then(|()| fs::write(&path, table))
        .context(path.display())
}

/// Prints `table` in aligned columns, and then an empty line.
pub fn print_table(table: &str) {
    for (name, rest) in table.lines().filter_map(|row| row.split_once('\t')) {
        let cells: String = rest.split('\t').map(|cell| format!("{cell:>12}")).collect();
        println!("{name:<34}{cells}");
    }
    println!();
}

/// Returns the verdict column's cell. `is_met` is `None` if there is no target.
pub fn format_verdict(is_met: Option<bool>) -> &'static str {
    is_met.map_or(ABSENT, |is_met| if is_met { "met" } else { "MISSED" })
}
