//! Diagnostics for a terrain map: its transitions, rule violations and hard edges, as text.

use std::path::Path;

use treize::map::TileSize;
use treize::map::terrain::{Terrain, TerrainMap};
use treize::math::Point;

use super::Terrains;
use crate::assets::directory::AssetDirectory;
use crate::assets::options::{ImageRole, TerrainOptions, is_same_name};
use crate::assets::remove_far_memory_limit;
use crate::{Context, Result, bail};

/// The limit of hard edges in a report. They may be intentional, and a map can have hundreds.
const MAX_REPORTED_EDGE_COUNT: usize = 20;

/// A message for each cell that breaks a rule, and for each that starts a hard edge.
pub struct Diagnostics {
    pub broken: Vec<String>,
    hard_edges: Vec<String>,
}

impl Diagnostics {
    /// Checks `map`, whose terrains are called `names`. `row_origins` has the row and column in the
    /// file `path` at which each map row starts.
    pub fn new(
        map: &TerrainMap,
        names: &[String],
        path: &Path,
        row_origins: &[(u16, u16)],
    ) -> Self {
        let name = |cell: Point| map.terrain(cell).map_or("", |terrain| &names[terrain.index()]);
        let format_location = |cell: Point| {
            let (row, column) = row_origins[cell.y as usize];
            format!("row {row}, column {}", i32::from(column) + cell.x)
        };
        let format_prefix =
            |cell| format!("{}, {}: this {}", path.display(), format_location(cell), name(cell));
        let broken = map.broken_cells().map(|(cell, rule)| {
            format!("{} breaks rule {}: {}", format_prefix(cell), rule.number(), rule.fault())
        });
        let mut edges: Vec<_> = map.hard_edges().collect();
        edges.dedup_by_key(|(cell, _)| *cell);
        let hard_edges = edges.into_iter().map(|(cell, other)| {
            let (start, name, location) =
                (format_prefix(cell), name(other), format_location(other));
            format!("{start} has a hard edge with the {name} at {location}, as they form no pair")
        });
        Self { broken: broken.collect(), hard_edges: hard_edges.collect() }
    }

    /// Returns the counts of rule violations and hard edges, each after a comma, omitting a zero
    /// count.
    pub fn summary(&self) -> String {
        let clause = |count, singular: &str, plural: &str| match count {
            0 => String::new(),
            1 => format!(", 1 cell {singular}"),
            _ => format!(", {count} cells {plural}"),
        };
        clause(self.broken.len(), "breaks a rule", "break a rule")
            + &clause(self.hard_edges.len(), "has a hard edge", "have hard edges")
    }
}

/// The output of `cargo treize terrain`.
pub struct TerrainReport {
    /// The transition bytes as CSV, with the variant bit clear.
    pub transitions: String,
    /// A message for each cell that breaks a rule.
    pub broken: Vec<String>,
    /// Warnings about valid but possibly unintended content, such as hard edges.
    pub notes: Vec<String>,
}

impl TerrainReport {
    /// Computes the transitions and diagnostics of the CSV file `map`.
    ///
    /// The default terrains apply, unless `tiles` names a set in `assets` or the map's asset
    /// directory assigns a set.
    pub fn new(map: &Path, tiles: Option<&str>, assets: &Path) -> Result<Self> {
        remove_far_memory_limit();
        let options = find_terrain_options(map, tiles, assets)?
            .unwrap_or(TerrainOptions::new(TileSize::Eight));
        let terrains = Terrains { options: &options, set: options.to_terrain_set(), generated: 0 };
        let (grid, Diagnostics { broken, hard_edges: mut notes }) = terrains.read(map)?;
        if let omitted_count @ 1.. = notes.len().saturating_sub(MAX_REPORTED_EDGE_COUNT) {
            notes.truncate(MAX_REPORTED_EDGE_COUNT);
            notes.push(format!("{}: and {omitted_count} more with hard edges", map.display()));
        }
        if grid.iter().all(|cell| cell.terrain() == Terrain::new(0))
            && grid.iter().any(|cell| cell.0 != 0)
        {
            let (map, first) = (map.display(), &options.names[0]);
            notes.push(format!(
                "{map}: every cell is {first}; a cell is its terrain times 16, plus its variant"
            ));
        }
        let row = |y| {
            let bytes = (0..grid.cells().right).filter_map(|x| grid.transition((x, y)));
            bytes
                .map(|transition| (transition.bits() & !1).to_string())
                .collect::<Vec<_>>()
                .join(",")
                + "\n"
        };
        Ok(Self { transitions: (0..grid.cells().bottom).map(row).collect(), broken, notes })
    }
}

fn find_terrain_options(
    map: &Path,
    tiles: Option<&str>,
    assets: &Path,
) -> Result<Option<TerrainOptions>> {
    let Some(path) = AssetDirectory::find_enclosing(map).or(tiles.map(|_| assets.into())) else {
        return Ok(None);
    };
    let directory = AssetDirectory::read(&path).context("looking for the map's terrains")?;
    let legend = tiles.or(directory.find_legend(map));
    let sets = directory.pictures.iter().filter_map(|file| match &file.options.role {
        ImageRole::Terrain(options) => Some((&*file.name, options)),
        _ => None,
    });
    let mut named =
        sets.clone().filter(|(name, _)| legend.is_none_or(|legend| is_same_name(legend, name)));
    let names = sets.map(|(name, _)| name).collect::<Vec<_>>().join(", ");
    match (named.next(), named.next(), legend) {
        (None, _, Some(name)) => {
            bail!("{}: `{name}` is not a terrain tile set in {}", map.display(), path.display())
        }
        (_, Some(_), _) => bail!(
            "{}: say which terrains it is for with --tiles; there are: {names}",
            map.display()
        ),
        (only, ..) => Ok(only.map(|(_, options)| options.clone())),
    }
}
