//! Repair of the rule violations that painting causes.
//!
//! A repair only advances a cell along the [`Routes`] to the painted terrain, so a cell changes at
//! most seven times and the repair terminates. Progress is always possible: two conflicting cells
//! differ, so one of them can still advance.

use super::map::{cell_to_rect, for_each_border_cell, grow_rect, union_rects};
use super::queries::Influence;
use super::routes::{Routes, UNREACHABLE};
use super::{Environment, Terrain, TerrainMap};
use crate::math::{Point, Rect};

pub(super) struct Repair {
    routes: Routes,
    /// Whether a changed cell bordered a neighbour through a pair that is on no route. Only such a
    /// change can create a hard edge.
    has_crossed_cycle_pair: bool,
    /// The bounding box of the cells whose tiles are out of date.
    pub changed: Rect,
}

impl Repair {
    #[inline(always)]
    pub fn new(routes: Routes, changed: Rect) -> Self {
        Self { routes, has_crossed_cycle_pair: false, changed }
    }

    /// Inserts one ring per intermediate terrain around `ring`, whose route distance is `distance`.
    #[inline(never)]
    pub fn insert_intermediate_rings(
        &mut self,
        map: &mut TerrainMap,
        mut ring: Rect,
        mut distance: u8,
    ) {
        let mut has_changed = !ring.is_empty();
        while core::mem::take(&mut has_changed) {
            (ring, distance) = (grow_rect(ring), distance + 1);
            for_each_border_cell(ring, |position| {
                let is_too_far =
                    |terrain| (distance + 1..UNREACHABLE).contains(&self.routes.distance(terrain));
                if let Some(mut terrain) =
                    map.terrain(position).filter(|&terrain| is_too_far(terrain))
                {
                    while is_too_far(terrain) {
                        terrain = self.routes.next_terrain(terrain);
                    }
                    self.set_terrain(map, position, terrain);
                    has_changed = true;
                }
            });
            if has_changed {
                self.changed = union_rects(self.changed, ring);
            }
        }
    }

    /// If the cell at `position` breaks a rule, advances it or some neighbours towards the painted
    /// terrain.
    #[inline(never)]
    pub fn repair_cell(&mut self, map: &mut TerrainMap, position: Point) {
        let own = map.get_unchecked(position).terrain();
        let is_farther = |influence: &Influence| {
            self.routes.distance(influence.terrain) >= self.routes.distance(own)
        };
        let neighbours = match map.get_influences(position, own) {
            [None, _] => return,
            [Some(only), None] if only.from.minimal_removal() == Environment(0) => return,
            [Some(only), None] if is_farther(&only) => Some(only.from.minimal_removal()),
            // Closing the arc is a local fix. Advancing the cell would break the next cell along a
            // coast or a river, and propagate to its end.
            [Some(only), None] => only.from.minimal_addition().filter(|additions| {
                additions.steps().all(|step| map.terrain(position + step) == Some(own))
            }),
            [Some(first), Some(second)] => {
                let is_second =
                    self.routes.distance(second.terrain) > self.routes.distance(first.terrain);
                Some(if is_second { second } else { first })
                    .filter(is_farther)
                    .map(|influence| influence.from)
            }
        };
        match neighbours {
            Some(neighbours) => {
                neighbours.steps().for_each(|step| self.advance(map, position + step))
            }
            None => self.advance(map, position),
        }
    }

    /// If the repair may have created hard edges in `cells`, advances the more distant side of
    /// each.
    #[inline(never)]
    pub fn remove_hard_edges(&mut self, map: &mut TerrainMap, cells: Rect) {
        if !self.has_crossed_cycle_pair {
            return;
        }
        for position in cells.points() {
            let own = map.get_unchecked(position).terrain();
            let distance = self.routes.distance(own);
            if distance != UNREACHABLE
                && map.any_neighbour(position, &|terrain| {
                    self.routes.distance(terrain) <= distance && !map.set.joins(own, terrain)
                })
            {
                self.advance(map, position);
            }
        }
    }

    #[inline(never)]
    fn advance(&mut self, map: &mut TerrainMap, position: Point) {
        let terrain = self.routes.next_terrain(map.get_unchecked(position).terrain());
        self.set_terrain(map, position, terrain);
        self.changed = union_rects(self.changed, cell_to_rect(position));
        self.insert_intermediate_rings(map, cell_to_rect(position), self.routes.distance(terrain));
    }

    #[inline(never)]
    fn set_terrain(&mut self, map: &mut TerrainMap, position: Point, terrain: Terrain) {
        if self.routes.cycle_pairs != 0 {
            let old = map.get_unchecked(position).terrain();
            self.has_crossed_cycle_pair |= map.any_neighbour(position, &|terrain| {
                map.set.pair_between(old, terrain) & self.routes.cycle_pairs != 0
            });
        }
        map.set_terrain(position, terrain);
    }
}
