//! Converts CSV files to tile maps and marker lists.

use std::fs;
use std::path::Path;

use treize::asset::pack::Kind;
use treize::map::csv::Csv;
use treize::map::grid::Legend;
use treize::map::{Markers, TileMap, Wrap};
use treize::math::Point;

use super::catalogue::{Catalogue, type_name};
use super::directory::File;
use super::options::{GridOptions, MarkerSet, is_same_name};
use super::tiles::{TileSetAsset, TileSets};
use crate::{Context, Error, Result, bail};

/// The cell limit of a map: at two bytes per cell, a larger map exceeds conventional memory.
const MAX_CELL_COUNT: i32 = 512 * 512;

pub fn add_map(
    file: &File<GridOptions>,
    tile_sets: &mut TileSets,
    marker_sets: &[MarkerSet],
    catalogue: &mut Catalogue,
) -> Result<()> {
    let (path, legend) = (&file.path, file.options.legend.as_deref());
    if let Some(set) =
        marker_sets.iter().find(|set| legend.is_some_and(|name| is_same_name(name, &set.name)))
    {
        return add_markers(file, set, catalogue);
    }
    let tiles = tile_sets.find_set(legend).context(path.display())?;
    if let Some(terrains) = &tiles.terrains {
        return terrains.add_map(file, tiles.name(), catalogue);
    }
    let mut map = read_tile_map(path, tiles)?;
    map.wraps = file.options.wraps;
    tiles.record_used_tiles(&map);
    let note = format!("{} for {}", describe_map(&map), tiles.name());
    catalogue.add(file.stem(), &file.name, &map, &note)
}

/// Adds a grid map whose numbers index the ground tiles or sprite frames of the image `name`.
pub fn add_for_grid(
    file: &File<GridOptions>,
    name: &str,
    legend: Legend,
    catalogue: &mut Catalogue,
) -> Result<()> {
    if file.options.wraps != Wrap::Never {
        bail!("{}: a grid does not wrap; remove `wrap` from assets.txt", file.path.display());
    }
    let map = read_for_grid(&file.path, name, legend)?;
    catalogue.add(file.stem(), &file.name, &map, &format!("{} for {name}", describe_map(&map)))
}

fn add_markers(file: &File<GridOptions>, set: &MarkerSet, catalogue: &mut Catalogue) -> Result<()> {
    if file.options.wraps != Wrap::Never {
        bail!("{}: markers do not wrap; remove `wrap` from assets.txt", file.path.display());
    }
    let is_named = |number| set.kinds.iter().any(|&(_, named)| named == number);
    let markers = with_csv(&file.path, &format!("assets.txt lists `{}`", set.name), |csv| {
        Markers::<u16>::from_csv_of(csv, set.size, &is_named)
    })?;
    let path = format!("{}<{}>", Kind::Markers.type_path(), type_name(&set.name));
    catalogue.add_as(
        &path,
        file.stem(),
        &file.name,
        &markers,
        &format!("{} markers", markers.len()),
    )
}

/// Reads the CSV file at `path` as a map of `tiles`.
pub fn read_tile_map(path: &Path, tiles: &TileSetAsset) -> Result<TileMap> {
    let legend = format!("{} has {} tiles", tiles.name(), tiles.set.count());
    with_csv(path, &legend, |csv| TileMap::from_csv(csv, &tiles.set))
}

pub fn read_for_grid(path: &Path, name: &str, legend: Legend) -> Result<TileMap> {
    let (Legend::Ground(count) | Legend::Scenery(count)) = legend;
    with_csv(path, &format!("{name} has {count} tiles"), |csv| legend.read_csv(csv))
}

pub fn describe_map(map: &TileMap) -> String {
    let wrapping = if map.wraps == Wrap::Never { "" } else { "wrapping " };
    format!("a {wrapping}map of {}x{}", map.cells().right, map.cells().bottom)
}

/// Opens the CSV file at `path`, validates its size and passes it to `read`. `legend` describes the
/// valid values, and is appended to an error from `read`.
pub fn with_csv<T>(
    path: &Path,
    legend: &str,
    read: impl FnOnce(&mut Csv<&[u8]>) -> std::result::Result<T, treize::Error>,
) -> Result<T> {
    let file_name = path.display();
    // The engine's message truncates the file name to DOS's length, so it is rebuilt here.
    let convert_error = |error, help: &str| match error {
        treize::Error::Csv(csv_error) => {
            let (row, column, cause) = (csv_error.row, csv_error.column, csv_error.cause.text());
            Error::new(format!("{file_name}, row {row}, column {column}: {cause}{help}"))
        }
        _ => Error::new(format!("{file_name}: {error}")),
    };
    let bytes = fs::read(path).context(&file_name)?;
    let mut csv = Csv::new("", &*bytes).map_err(|error| convert_error(error, ""))?;
    let Point { x: columns, y: rows } = csv.size();
    if columns * rows > MAX_CELL_COUNT {
        bail!(
            "{file_name}: the map is {columns}x{rows}, and a map has up to {MAX_CELL_COUNT} cells; \
             split it"
        );
    }
    read(&mut csv).map_err(|error| convert_error(error, &format!(" ({legend})")))
}
