//! Terrain tile sets and terrain maps.
//!
//! `sheet` reads the tile sheet, `outline` and `blend` generate its missing transition tiles, and
//! `diagnostics` validates a map.

mod blend;
mod diagnostics;
mod outline;
mod sheet;

use std::path::Path;

use diagnostics::Diagnostics;
pub use diagnostics::TerrainReport;
pub use sheet::build_tile_set;
use treize::map::Wrap;
use treize::map::terrain::{TerrainMap, TerrainSet};

use super::catalogue::Catalogue;
use super::directory::File;
use super::maps::{describe_map, with_csv};
use super::options::{GridOptions, TerrainOptions};
use crate::{Result, bail};

const MODULE: &str = "::treize::map::terrain";

/// A terrain tile set's terrains, which a terrain map's numbers refer to.
pub struct Terrains<'a> {
    pub options: &'a TerrainOptions,
    pub set: TerrainSet,
    /// The number of generated transition tiles.
    pub generated: usize,
}

impl Terrains<'_> {
    /// Declares constants for the set and for each terrain, prefixed with the stem of `file`.
    pub fn declare<O>(&self, file: &File<O>, catalogue: &mut Catalogue) -> Result<()> {
        let terrain = |index: usize| format!("{MODULE}::Terrain::new({index})");
        for (index, name) in self.options.names.iter().enumerate() {
            let origin = format!("the terrain `{name}` of {}", file.name);
            let (name, path) = (format!("{} {name}", file.stem()), format!("{MODULE}::Terrain"));
            catalogue.add_constant(&name, &origin, &path, &terrain(index))?;
        }
        let variants: Vec<_> =
            self.set.terrains().map(|terrain| self.set.variants(terrain)).collect();
        let pairs = self.set.pairs().map(|pair| {
            let [a, b] = [pair.influenced, pair.influencer].map(|member| terrain(member.index()));
            format!("{MODULE}::Pair::new({a}, {b}), ")
        });
        catalogue.add_constant(
            &format!("{} terrains", file.stem()),
            &format!("the terrains of {}", file.name),
            &format!("{MODULE}::TerrainSet"),
            &format!("{MODULE}::TerrainSet::new(&{variants:?}, &[{}])", pairs.collect::<String>()),
        )
    }

    /// Adds the terrain map `file` for the tile set called `tiles`. Fails if a cell violates a
    /// rule.
    pub fn add_map(
        &self,
        file: &File<GridOptions>,
        tiles: &str,
        catalogue: &mut Catalogue,
    ) -> Result<()> {
        if file.options.wraps != Wrap::Never {
            bail!(
                "{}: a terrain map does not wrap; remove `wrap` from assets.txt",
                file.path.display()
            );
        }
        let (map, diagnostics) = self.read(&file.path)?;
        if let Some(first) = diagnostics.broken.first() {
            bail!(
                "{first}\n{}; `cargo treize terrain` lists them",
                diagnostics.summary().trim_start_matches(", ")
            );
        }
        let note = format!("{} for {tiles}{}", describe_map(map.tile_map()), diagnostics.summary());
        catalogue.add(file.stem(), &file.name, &map, &note)
    }

    pub fn read(&self, path: &Path) -> Result<(TerrainMap, Diagnostics)> {
        let ranges = self.set.terrains().zip(&self.options.names).map(|(terrain, name)| {
            match (16 * terrain.index(), usize::from(self.set.variants(terrain))) {
                (first, 1) => format!("{name} {first}"),
                (first, count) => format!("{name} {first}-{}", first + count - 1),
            }
        });
        let (map, row_origins) = with_csv(path, &ranges.collect::<Vec<_>>().join(", "), |csv| {
            Ok((TerrainMap::from_csv(csv, &self.set, self.options.size)?, csv.places()?))
        })?;
        let diagnostics = Diagnostics::new(&map, &self.options.names, path, &row_origins);
        Ok((map, diagnostics))
    }
}
