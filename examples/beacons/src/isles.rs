//! The three islands.

use treize::asset::Asset;
use treize::map::Markers;
use treize::map::terrain::TerrainMap;
use treize::prelude::*;

use crate::assets::{self, Thing};
use crate::settings::Move;

pub struct Isle {
    pub name: &'static str,
    /// The map cell of the island's beacon.
    pub cell: Point,
    /// The action that the level teaches, and the hint text that follows the key's name.
    pub hint: (Move, &'static str),
    pub has_sandbags: bool,
    pub is_stormy: bool,
    pub tiles: Asset<TileSet>,
    pub land: Asset<TerrainMap>,
    pub props: Asset<Sprite>,
    /// The tile map that positions the props.
    pub prop_map: Asset<TileMap>,
    pub things: Asset<Markers<Thing>>,
}

pub static ALL: [Isle; 3] = [
    Isle {
        name: "Crab Cove",
        cell: Point::new(11, 14),
        hint: (Move::Spark, "throws sparks. Win back the embers!"),
        has_sandbags: false,
        is_stormy: false,
        tiles: assets::LEVEL_COVE,
        land: assets::LEVEL_COVE_LAND,
        props: assets::LEVEL_COVE_PROPS,
        prop_map: assets::LEVEL_COVE_PLACES,
        things: assets::LEVEL_COVE_THINGS,
    },
    Isle {
        name: "Inkwell Fen",
        cell: Point::new(21, 17),
        hint: (Move::Sandbag, "throws a sandbag. Face the water and build a way across!"),
        has_sandbags: true,
        is_stormy: false,
        tiles: assets::LEVEL_FEN,
        land: assets::LEVEL_FEN_LAND,
        props: assets::LEVEL_FEN_PROPS,
        prop_map: assets::LEVEL_FEN_PLACES,
        things: assets::LEVEL_FEN_THINGS,
    },
    Isle {
        name: "Howling Skerry",
        cell: Point::new(18, 9),
        hint: (Move::Spark, "scatters waterspouts for a while. They wash your sand away!"),
        has_sandbags: true,
        is_stormy: true,
        tiles: assets::LEVEL_SKERRY,
        land: assets::LEVEL_SKERRY_LAND,
        props: assets::LEVEL_SKERRY_PROPS,
        prop_map: assets::LEVEL_SKERRY_PLACES,
        things: assets::LEVEL_SKERRY_THINGS,
    },
];
