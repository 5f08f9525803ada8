//! The saved game.

use treize::prelude::*;
use treize::save::SaveFile;

pub const FILE: SaveFile = SaveFile::new("BEACONS", 1);

#[derive(Clone, Copy, PartialEq)]
pub struct Voyage {
    /// The number of lit beacons.
    pub lit: usize,
    /// Lou's cell on the map.
    pub cell: Point,
    /// The in-game time, in minutes since the first midnight.
    pub minutes: u32,
}

treize::saved!(struct Voyage { lit, cell, minutes });

impl Voyage {
    pub const NEW: Self = Self { lit: 0, cell: Point::new(13, 22), minutes: 17 * 60 };
}

#[test]
fn version_1_save_file_loads() {
    treize::host::set_program_folder(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/version-1"));
    let saved = Voyage { lit: 2, cell: Point::new(21, 17), minutes: 1234 };
    assert!(FILE.load() == Ok(Some(saved)));
}
