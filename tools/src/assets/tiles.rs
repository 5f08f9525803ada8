//! Tile sets: their flags, their animations, and the maps that are drawn with them.

use std::collections::{BTreeSet, HashSet};

use treize::asset::Stored;
use treize::gfx::Palette;
use treize::gfx::sprite::Form;
use treize::map::{Tile, TileFlags, TileMap, TileSet, TileSize};

use super::image_asset::ImageAsset;
use super::options::{ImageRole, is_same_name};
use super::terrain::{
    Terrains, {self},
};
use super::tile_extraction;
use crate::base::cache;
use crate::base::lexer::format_hint;
use crate::import::image::Transparency;
use crate::{Context, Result, bail};

/// All of a game's tile sets.
pub struct TileSets<'a> {
    pub all: Vec<TileSetAsset<'a>>,
    /// The flag names, indexed by bit. A name has the same bit in every tile set.
    pub flags: Vec<&'a str>,
}

pub struct TileSetAsset<'a> {
    pub asset: &'a ImageAsset<'a>,
    pub set: TileSet,
    /// The map extracted from the same image, for an image with the `map` option.
    pub extracted_map: Option<TileMap>,
    /// The terrains, for a terrain tile set.
    pub terrains: Option<Terrains<'a>>,
    /// The tiles and flips that the set is optimised for.
    used_tiles: HashSet<Tile>,
}

impl<'a> TileSets<'a> {
    pub fn new(pictures: &'a [ImageAsset], palette: &Palette) -> Result<Self> {
        let mut sets = Self { all: Vec::new(), flags: Vec::new() };
        for asset in pictures {
            sets.add(asset, palette).context(asset.file.path.display())?;
        }
        Ok(sets)
    }

    /// Returns the tile set called `name`, or the only tile set if `name` is `None`.
    pub fn find_set(&mut self, name: Option<&str>) -> Result<&mut TileSetAsset<'a>> {
        let mut sets: Vec<_> =
            self.all.iter_mut().filter(|set| set.extracted_map.is_none()).collect();
        let set_names: Vec<_> = sets.iter().map(|set| set.name()).collect();
        let names = set_names.join(", ");
        let only = (sets.len() == 1).then_some(0);
        let named = |name| sets.iter().position(|set| is_same_name(set.name(), name));
        match (name.map_or(only, named), name) {
            (Some(index), _) => Ok(sets.swap_remove(index)),
            _ if sets.is_empty() => {
                bail!("a map needs a tile set; write one in assets.txt, as in `cave.pcx: tiles 16`")
            }
            (_, Some(name)) => bail!("`{name}` is not a tile set{}", format_hint(name, &set_names)),
            (_, None) => bail!("say in assets.txt which tile set it is `for`; there are: {names}"),
        }
    }

    fn add(&mut self, asset: &'a ImageAsset, palette: &Palette) -> Result<()> {
        let mut terrains = None;
        let masked = asset.file.options.transparency() != Transparency::None;
        let (set, extracted_map) = match asset.file.options.role {
            ImageRole::Tiles(size) => (self.build_from_sheet(asset, size, masked)?, None),
            ImageRole::Map(size) => {
                let (mut map, set) = cache::get_or_compute_asset_pair(
                    (&asset.mapped.frames, asset.size(), size.pixels(), masked),
                    || {
                        tile_extraction::extract_tiles(asset, size, masked)
                            .context(asset.describe_size())
                    },
                )?;
                map.wraps = asset.file.options.wraps;
                (set, Some(map))
            }
            ImageRole::Terrain(ref options) => {
                let (set, set_terrains) = terrain::build_tile_set(asset, options, palette)?;
                terrains = Some(set_terrains);
                (set, None)
            }
            _ => return Ok(()),
        };
        // A game can put any tile in a cell while it runs.
        let used_tiles = match &extracted_map {
            Some(map) => map.tiles().collect(),
            None => (0..set.count()).map(Tile::new).collect(),
        };
        self.all.push(TileSetAsset { asset, set, extracted_map, terrains, used_tiles });
        Ok(())
    }

    fn build_from_sheet(
        &mut self,
        asset: &'a ImageAsset,
        size: TileSize,
        masked: bool,
    ) -> Result<TileSet> {
        let (options, create_tile_set) =
            (&asset.file.options, if masked { TileSet::masked } else { TileSet::new });
        let mut set = create_tile_set(&asset.to_surface()?, size).context(asset.describe_size())?;
        let flagged = options.flags.iter().map(|(_, ids)| ids);
        let mut named = flagged.chain(options.animations.iter().map(|(ids, _)| ids));
        if let Some(ids) = named.find(|ids| *ids.end() >= set.count()) {
            bail!(
                "assets.txt names tile {}, but its tiles are 0 to {}",
                ids.end(),
                set.count() - 1
            );
        }
        for (name, ids) in &options.flags {
            let flag = self.find_or_insert_flag(name)?.bits();
            ids.clone().for_each(|id| set.set_flags(id, set.flags(id) | flag));
        }
        let mut animated = HashSet::new();
        for (ids, milliseconds) in &options.animations {
            // Each tile's cycle starts at its own frame, so a map can place tiles out of phase.
            let mut frames: Vec<_> = ids.clone().collect();
            for id in ids.clone() {
                if !animated.insert(id) {
                    bail!("assets.txt has tile {id} in two animations");
                }
                set.animate(id, &frames, *milliseconds).context("too many animated tiles")?;
                frames.rotate_left(1);
            }
        }
        Ok(set)
    }

    fn find_or_insert_flag(&mut self, name: &'a str) -> Result<TileFlags> {
        let bit = self.flags.iter().position(|&known| known == name).unwrap_or_else(|| {
            self.flags.push(name);
            self.flags.len() - 1
        });
        if bit == TileFlags::MOST {
            bail!("`{name}` is over the limit of {} flags in a game", TileFlags::MOST);
        }
        Ok(TileFlags::bit(bit))
    }
}

impl<'a> TileSetAsset<'a> {
    pub fn name(&self) -> &'a str {
        &self.asset.file.name
    }

    /// Adds the tiles and flips of `map` to those that the set is optimised for.
    pub fn record_used_tiles(&mut self, map: &TileMap) {
        self.used_tiles.extend(map.tiles());
    }

    /// Returns the tile set encoded in `form`, with the flips that its maps use.
    pub fn build_form(&self, form: Form) -> Result<TileSet> {
        let used_tiles: BTreeSet<_> = self.used_tiles.iter().map(cache::hash).collect();
        cache::get_or_compute_asset((self.set.to_bytes(), used_tiles, form as u8), || {
            self.set
                .prepared(self.used_tiles.iter().copied(), form)
                .context("too large with its flips")
        })
    }
}
