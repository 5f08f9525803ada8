//! Tests the invariants of painting with repair.

use std::collections::BTreeSet;

use treize::map::TileSize;
use treize::map::terrain::{Cell, Pair, Terrain, TerrainMap, TerrainSet};
use treize::prelude::*;

use crate::maps::{
    copy_map, create_uniform_map, random_set, random_stroke, random_terrain, snapshot_map,
};
use crate::model::assert_matches_model;

/// Paints random strokes and asserts the repair's invariants. Returns each repair's radius, sorted.
pub fn paint_random_strokes(map: &mut TerrainMap, rng: &mut Rng, strokes: u32) -> Vec<i32> {
    let (mut before, mut repair_radii) = (snapshot_map(map), Vec::new());
    for stroke in 0..strokes {
        let (cells, terrain) = random_stroke(map, rng);
        let (redrawn, mut repair_radius) = (map.paint(cells, terrain), 0);
        let after = snapshot_map(map);
        for (position, (old, new)) in map.cells().points().zip(before.iter().zip(&after)) {
            assert!(!cells.contains(position) || new.0.terrain() == terrain);
            assert!(old == new || redrawn.contains(position));
            assert!(old.0 == new.0 || old.0.terrain() != new.0.terrain(), "a variant changed");
            if old.0 != new.0 {
                let (x, y) = (
                    position.x.clamp(cells.left, cells.right - 1),
                    position.y.clamp(cells.top, cells.bottom - 1),
                );
                repair_radius =
                    repair_radius.max((position.x - x).abs()).max((position.y - y).abs());
            }
        }
        assert!(
            redrawn.points().all(|position| map.broken_rule(position).is_none()),
            "stroke {stroke}"
        );
        if stroke % 100 == 0 || stroke == strokes - 1 {
            assert_eq!(assert_matches_model(map), 0);
            assert!(after == snapshot_map(&copy_map(map)));
        }
        before = after;
        repair_radii.push(repair_radius);
    }
    repair_radii.sort();
    repair_radii
}

#[test]
fn ten_thousand_strokes_break_no_rule_and_leave_no_hard_edge() {
    let mut map = create_uniform_map(&TerrainSet::default(), (64, 48), Terrain::DEEP_WATER);
    let rng = &mut Rng::new(2);
    for _ in 0..10 {
        let repair_radii = paint_random_strokes(&mut map, rng, 1000);
        assert!(repair_radii[500] <= 2 && repair_radii[999] <= 6, "repairs go too far");
        assert_eq!(map.hard_edges().count(), 0);
        assert_eq!(map.iter().map(|cell| cell.0 >> 4).collect::<BTreeSet<_>>().len(), 6);
    }
}

/// Returns each terrain's connected component in the pair graph, and whether the graph has a cycle.
fn find_components(set: &TerrainSet) -> (Vec<usize>, bool) {
    let (mut components, mut has_cycle) = (Vec::from_iter(0..16), false);
    for pair in set.pairs() {
        let [a, b] = [pair.influenced, pair.influencer].map(|terrain| components[terrain.index()]);
        components.iter_mut().filter(|group| **group == a).for_each(|group| *group = b);
        has_cycle |= a == b;
    }
    (components, has_cycle)
}

#[test]
fn strokes_break_no_rule_in_any_set() {
    let rng = &mut Rng::new(3);
    for _ in 0..400 {
        let set = random_set(rng);
        let size = if rng.chance(1, 8) { (140, 6) } else { (rng.range(1..32), rng.range(1..32)) };
        let repair_radii = paint_random_strokes(
            &mut create_uniform_map(&set, size, random_terrain(&set, rng)),
            rng,
            100,
        );
        // With a cycle of pairs, a repair may have to follow an entire border.
        assert!(find_components(&set).1 || repair_radii[99] <= 10, "repairs go too far in {set:?}");
    }
}

#[test]
fn paint_leaves_no_hard_edge_with_cyclic_pairs() {
    let (rng, mut sets) = (&mut Rng::new(8), 0);
    while sets < 100 {
        let set = random_set(rng);
        let (components, has_cycle) = find_components(&set);
        if !has_cycle || set.terrains().any(|terrain| components[terrain.index()] != components[0])
        {
            continue;
        }
        let mut map = create_uniform_map(&set, (20, 16), random_terrain(&set, rng));
        for _ in 0..40 {
            let (cells, terrain) = random_stroke(&map, rng);
            map.paint(cells, terrain);
            assert_eq!(map.hard_edges().next(), None, "{set:?}");
        }
        assert_eq!(assert_matches_model(&map), 0);
        sets += 1;
    }
}

#[test]
fn single_cell_repair_is_local_with_cyclic_pairs() {
    for len in 3..=7 {
        // Each terrain influences the previous one, except for the reversed pair that closes the
        // cycle.
        let terrain = |index: u8| Terrain::new(index % len);
        let mut pairs: Vec<_> =
            (1..len).map(|index| Pair::new(terrain(index - 1), terrain(index))).collect();
        pairs.push(Pair::new(terrain(0), terrain(len - 1)));
        let set = TerrainSet::new(&[1; 7][..len.into()], &pairs);
        for (pair, painted) in pairs.iter().flat_map(|a| set.terrains().map(move |b| (a, b))) {
            let mut map = create_uniform_map(&set, (61, 31), pair.influenced);
            map.paint_without_repair(Rect::new(0, 15, 61, 16), pair.influencer);
            map.keep_history(20_000).unwrap();
            for y in 5..26 {
                let redrawn = map.paint(Rect::new(30, y, 1, 1), painted);
                assert!(redrawn.width() <= 15, "{painted:?} at {y} by {pair:?} of {len}");
                map.undo();
            }
        }
    }
}

#[test]
fn repair_of_random_map_terminates_without_new_violations() {
    let rng = &mut Rng::new(4);
    for _ in 0..100 {
        let set = random_set(rng);
        let noise = |_| Ok(Cell::new(random_terrain(&set, rng), 0));
        let mut map = TerrainMap::from_fn(&set, TileSize::Eight, (24, 24), noise).unwrap();
        let broken: Vec<_> = map.broken_cells().map(|violation| violation.0).collect();
        let (cells, terrain) = random_stroke(&map, rng);
        map.paint(cells, terrain);
        assert_matches_model(&map);
        assert!(map.broken_cells().all(|(position, _)| broken.contains(&position)));
    }
}

#[test]
fn single_cell_repair_is_minimal() {
    let paint_centre = |ground, terrain| {
        let mut map = create_uniform_map(&TerrainSet::default(), (9, 9), ground);
        map.paint(Rect::new(4, 4, 1, 1), terrain);
        let row = |y| {
            (0..9).map(|x| map.terrain((x, y)).unwrap().index().to_string()).collect::<String>()
        };
        (row(4), map.iter().filter(|cell| cell.terrain() != ground).count())
    };
    assert_eq!(paint_centre(Terrain::WATER, Terrain::MUD), ("111121111".into(), 1));
    assert_eq!(paint_centre(Terrain::MUD, Terrain::WATER).1, 4);
    assert_eq!(paint_centre(Terrain::DEEP_WATER, Terrain::DARK_GRASS), ("012454210".into(), 49));
    assert_eq!(paint_centre(Terrain::GRASS, Terrain::DRY_MUD), ("442232244".into(), 25));
}

/// Repairing one cell must not break the next, and so propagate along a coast, a river or a road.
#[test]
fn single_cell_repair_is_local_beside_linear_feature() {
    let set = TerrainSet::default();
    for (ground, feature) in set.terrains().flat_map(|a| set.terrains().map(move |b| (a, b))) {
        for (slope, width) in [(1, 0), (0, 1), (1, 1), (1, -1), (2, 1), (1, -2)]
            .into_iter()
            .flat_map(|terrain| [(terrain, 1), (terrain, 2), (terrain, 3)])
        {
            let mut map = create_uniform_map(&set, (61, 61), ground);
            for step in -80..80_i32 {
                map.paint(
                    Rect::new(
                        30 + (step * slope.0).div_euclid(2),
                        30 + (step * slope.1).div_euclid(2),
                        width,
                        width,
                    ),
                    feature,
                );
            }
            map.keep_history(20_000).unwrap();
            for (position, terrain) in Rect::new(26, 29, 10, 2)
                .points()
                .flat_map(|position| set.terrains().map(move |terrain| (position, terrain)))
            {
                let redrawn = map.paint(Rect::new(position.x, position.y, 1, 1), terrain);
                let side = redrawn.width().max(redrawn.height());
                assert!(
                    side <= 15,
                    "{side}: {terrain:?} at {position:?} by {feature:?} {slope:?} on {ground:?}"
                );
                map.undo();
            }
        }
    }
}
