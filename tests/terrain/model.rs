//! A direct implementation of the five transition rules, as a reference for the engine.

use std::collections::BTreeSet;

use treize::map::terrain::{Cell, Environment, Pair, Terrain, TerrainMap, TerrainSet};
use treize::prelude::*;

use crate::maps::{copy_map, create_uniform_map, random_set, random_stroke, random_terrain};

pub const COMPASS: [(&str, i32, i32); 8] = [
    ("NW", -1, -1),
    ("N", 0, -1),
    ("NE", 1, -1),
    ("E", 1, 0),
    ("SE", 1, 1),
    ("S", 0, 1),
    ("SW", -1, 1),
    ("W", -1, 0),
];

/// Returns the shape for the neighbours in `names`, or the number of the rule that they break.
pub fn model_shape(names: &[&str]) -> Result<u8, u8> {
    let has = |name| names.contains(&name);
    if has("N") && has("S") || has("E") && has("W") {
        return Err(3);
    }
    let corners: [(&[&str], u8); 7] = [
        (&[], 0),
        (&["NW"], 5),
        (&["NE"], 7),
        (&["SE"], 10),
        (&["SW"], 11),
        (&["NW", "SE"], 13),
        (&["NE", "SW"], 14),
    ];
    if let Some((_, shape)) = corners.iter().find(|(listed, _)| *listed == names) {
        return Ok(*shape);
    }
    if !(0..8).any(|start| (start..start + names.len()).all(|index| has(COMPASS[index % 8].0))) {
        return Err(4);
    }
    Ok([("N", 8), ("E", 4), ("S", 2), ("W", 1)]
        .iter()
        .filter(|direction| has(direction.0))
        .map(|direction| direction.1)
        .sum())
}

/// Returns the pair number of a cell, from 1, and its shape or the number of its broken rule.
pub fn model_transition(map: &TerrainMap, position: Point) -> (u8, Result<u8, u8>) {
    let own = map.terrain(position).unwrap();
    let mut transitions =
        map.terrain_set().pairs().zip(1..).filter(|(pair, _)| pair.influenced == own).filter_map(
            |(pair, number)| {
                let is_there = |direction: &&(_, i32, i32)| {
                    map.terrain(position + (direction.1, direction.2).into())
                        == Some(pair.influencer)
                };
                let names: Vec<_> =
                    COMPASS.iter().filter(is_there).map(|direction| direction.0).collect();
                (!names.is_empty()).then(|| (number, model_shape(&names)))
            },
        );
    match (transitions.next(), transitions.next()) {
        (Some((pair, _)), Some(_)) => (pair, Err(2)),
        (first, _) => first.unwrap_or((0, Ok(0))),
    }
}

/// Asserts that every transition, rule and tile matches the model. Returns the violation count.
pub fn assert_matches_model(map: &TerrainMap) -> usize {
    let (set, mut broken) = (map.terrain_set(), Vec::new());
    let tiles_before =
        |end| set.terrains().take(end).map(|terrain| u16::from(set.variants(terrain))).sum::<u16>();
    for position in map.cells().points() {
        let ((pair, shape), cell) = (model_transition(map, position), map.get(position).unwrap());
        let transition = map.transition(position).unwrap();
        assert_eq!(transition.bits() & !1, pair << 5 | shape.unwrap_or(15) << 1, "at {position:?}");
        let tile = match shape {
            Ok(shape @ 1..) => {
                tiles_before(16)
                    + u16::from(28 * (pair - 1) + 2 * (shape - 1) + transition.variant())
            }
            _ => tiles_before(cell.terrain().index()) + u16::from(cell.variant()),
        };
        assert_eq!(map.tile_map().get(position), Some(Tile::new(tile)), "at {position:?}");
        assert!(set.contains(cell) && tile < set.tile_count());
        broken.extend(shape.err().map(|rule| (position, rule)));
    }
    assert!(
        map.broken_cells()
            .map(|(position, rule)| (position, rule.number()))
            .eq(broken.iter().copied())
    );
    broken.len()
}

#[test]
fn rules_allow_38_neighbour_masks_and_14_shapes() {
    let mut shapes = Vec::new();
    for bits in 0..=u8::MAX {
        let around = || {
            COMPASS
                .iter()
                .zip(0..)
                .filter(|(_, bit)| bits >> bit & 1 != 0)
                .map(|direction| direction.0)
        };
        let expected = model_shape(&around().map(|direction| direction.0).collect::<Vec<_>>());
        let environment = Environment(bits);
        assert_eq!(environment.shape().number(), expected.unwrap_or(15));
        assert_eq!(environment.broken_rule().map(|rule| rule.number()), expected.err());
        shapes.extend(expected.ok().filter(|&shape| shape != 0));

        let mut map = create_uniform_map(&TerrainSet::default(), (3, 3), Terrain::WATER);
        around().for_each(|direction| {
            _ = map.set((1 + direction.1, 1 + direction.2), Cell::new(Terrain::MUD, 3))
        });
        assert_matches_model(&map);
    }
    assert_eq!((shapes.len(), BTreeSet::from_iter(shapes).len()), (38, 14));
}

#[test]
fn random_terrain_maps_resolve_to_model_tiles() {
    let rng = &mut Rng::new(1);
    let sizes =
        [(1, 1), (1, 9), (9, 1), (16, 7), (127, 4), (128, 4), (129, 4), (300, 5), (2048, 3)];
    for size in sizes.into_iter().cycle().take(45) {
        let set = random_set(rng);
        let mut map = create_uniform_map(&set, size, random_terrain(&set, rng));
        for _ in 0..size.0 * size.1 / 6 + 1 {
            let (cells, terrain) = random_stroke(&map, rng);
            map.paint_without_repair(cells, terrain);
        }
        assert_matches_model(&map);
        assert_matches_model(&copy_map(&map));
        let touching = map.cells().points().flat_map(|position| {
            COMPASS.map(|direction| (position, position + (direction.1, direction.2).into()))
        });
        let is_hard = |&(a, b): &_| {
            let (Some(a), Some(b)) = (map.terrain(a), map.terrain(b)) else { return false };
            a != b && !set.pairs().any(|pair| pair == Pair::new(a, b) || pair == Pair::new(b, a))
        };
        assert!(map.hard_edges().all(|edge| is_hard(&edge)));
        assert_eq!(2 * map.hard_edges().count(), touching.filter(is_hard).count());
    }
}
