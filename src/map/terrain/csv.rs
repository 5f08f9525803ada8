//! Loading of terrain maps from CSV files.

use super::{Cell, TerrainMap, TerrainSet};
use crate::Error;
use crate::map::TileSize;
use crate::map::csv::{Cause, Csv, Source};

const NO_BYTE: &Cause = &Cause::new("a cell is 0 to 255: its terrain times 16, plus its variant");
const NO_TERRAIN: &Cause =
    &Cause::new("there is no such terrain; a cell is its terrain times 16, plus its variant");
const NO_VARIANT: &Cause = &Cause::new(
    "its terrain has no such variant; a cell is its terrain times 16, plus its variant",
);

impl TerrainMap {
    /// Reads a map from the CSV file at the DOS path `path`, whose numbers are [`Cell`]s. Rule
    /// violations are not repaired.
    pub fn load_csv(path: &str, set: &TerrainSet, size: TileSize) -> Result<Self, Error> {
        Self::from_csv(&mut Csv::open(path)?, set, size)
    }

    /// Reads a map from `csv`, as [`load_csv`](Self::load_csv) does from a file.
    pub fn from_csv(
        csv: &mut Csv<impl Source>,
        set: &TerrainSet,
        size: TileSize,
    ) -> Result<Self, Error> {
        let mut map = Self::new_unresolved(set, size, csv.size())?;
        csv.for_each(&mut |position, number| match u8::try_from(number).map(Cell) {
            Err(_) => Err(NO_BYTE),
            Ok(cell) if set.variants(cell.terrain()) == 0 => Err(NO_TERRAIN),
            Ok(cell) if !set.contains(cell) => Err(NO_VARIANT),
            Ok(cell) => {
                map.set_unchecked(position, cell);
                Ok(())
            }
        })?;
        map.resolve(map.cells());
        Ok(map)
    }
}
