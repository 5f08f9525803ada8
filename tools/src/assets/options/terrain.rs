//! The terrains and pairs of a terrain tile set.

use treize::map::TileSize;
use treize::map::terrain::{Cell, Pair, Terrain, TerrainSet};

use super::image::parse_tile_size;
use super::tokens::TokenStream;
use crate::base::lexer::format_hint;
use crate::base::suggestions::did_you_mean;
use crate::{Error, Result, bail};

const EXAMPLE: &str = "terrain 16, lava, rock, rock over lava";
/// The options that end a terrain list. Other option names, such as `ground`, are valid terrain
/// names.
const TERMINATING_OPTIONS: [&str; 5] = ["compiled", "fastest", "masked", "opaque", "wrap"];
const DEFAULT_NAMES: [&str; 6] = ["deep_water", "water", "mud", "dry_mud", "grass", "dark_grass"];
const DEFAULT_EDGES: [Edge; 5] = [Edge::Soft, Edge::Surf, Edge::Soft, Edge::Raised, Edge::Soft];

/// The edge style of a pair's generated transition tiles.
#[derive(Clone, Copy, PartialEq)]
pub enum Edge {
    /// The influencer casts a shadow.
    Raised,
    /// The two terrains are dithered together.
    Soft,
    /// The influenced terrain is brighter along the edge.
    Surf,
}

#[derive(Clone, PartialEq)]
pub struct TerrainOptions {
    pub size: TileSize,
    pub names: Vec<String>,
    pub pairs: Vec<Pair>,
    /// The edge style of each of `pairs`.
    pub edges: Vec<Edge>,
}

impl TerrainOptions {
    pub fn new(size: TileSize) -> Self {
        let names = DEFAULT_NAMES.map(String::from).into();
        Self { size, names, pairs: TerrainSet::DEFAULT_PAIRS.into(), edges: DEFAULT_EDGES.into() }
    }

    /// Parses the tokens after `terrain`.
    pub(super) fn parse(tokens: &mut TokenStream) -> Result<Self> {
        let mut options = Self::new(parse_tile_size(tokens, EXAMPLE)?);
        let (mut names, mut pairs) = (Vec::new(), Vec::new());
        while !tokens.is_at_keyword(&TERMINATING_OPTIONS)
            && let Some(name) = tokens.parse_option_name()?
        {
            if tokens.skip_keyword(&["over"]) {
                let influenced = tokens.parse_name(EXAMPLE)?;
                let edges = [("raised", Edge::Raised), ("soft", Edge::Soft), ("surf", Edge::Surf)];
                let edge = edges.into_iter().find(|(word, _)| tokens.skip_keyword(&[word]));
                pairs.push((influenced, name, edge.map_or(Edge::Raised, |(_, edge)| edge)));
            } else if !pairs.is_empty() {
                bail!(
                    "`{name}` is not raised, soft or surf; a terrain's name goes before the pairs{}",
                    did_you_mean(&name, ["raised", "soft", "surf"])
                );
            } else if names.contains(&name) {
                bail!(
                    "there are two `{name}`; join the words of a name with `_`, as in `deep_water`"
                );
            } else {
                names.push(name);
            }
        }
        if names.len() > Terrain::MOST {
            bail!("there are {} terrains, and a set has up to {}", names.len(), Terrain::MOST);
        } else if names.is_empty() && pairs.is_empty() {
            return Ok(options);
        } else if !names.is_empty() {
            options.names = names;
        }
        (options.pairs, options.edges) = (Vec::new(), Vec::new());
        for (influenced, influencer, edge) in pairs {
            options.pairs.push(Pair::new(
                options.find_terrain(&influenced)?,
                options.find_terrain(&influencer)?,
            ));
            options.edges.push(edge);
            TerrainSet::checked(&vec![1; options.names.len()], &options.pairs).map_err(
                |cause| Error::new(format!("`{influencer} over {influenced}`: {cause}")),
            )?;
        }
        Ok(options)
    }

    /// Returns the terrain set of these options, with every variant allowed.
    pub fn to_terrain_set(&self) -> TerrainSet {
        TerrainSet::new(&vec![Cell::MOST_VARIANTS; self.names.len()], &self.pairs)
    }

    fn find_terrain(&self, name: &str) -> Result<Terrain> {
        match self.names.iter().position(|known| known == name) {
            Some(index) => Ok(Terrain::new(index as u8)),
            None => bail!("`{name}` is not a terrain{}", format_hint(name, &self.names)),
        }
    }
}
