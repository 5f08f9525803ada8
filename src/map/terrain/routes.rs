//! The route of pairs from each terrain to the painted terrain: a spanning tree of the pair graph.
//!
//! If pairs form a cycle, one pair is on no route, and a repair that touches a border of that pair
//! may have to follow the border to its end. The tree therefore prefers pairs whose borders are
//! near the brush.

use super::map::{for_each_border_cell, grow_rect};
use super::{Pair, Terrain, TerrainMap, TerrainSet};
use crate::math::{Point, Rect};

/// The distance of a terrain that no chain of pairs connects to the painted terrain.
pub(super) const UNREACHABLE: u8 = u8::MAX;
/// The distance from the brush, in cells, within which borders are searched for.
const BORDER_SEARCH_RADIUS: u8 = 6;

pub(super) struct Routes {
    /// For each terrain, the number of pairs on its route.
    distances: [u8; Terrain::MOST],
    /// For each terrain, the next terrain on its route, or the painted terrain if there is no
    /// route.
    next_terrain: [Terrain; Terrain::MOST],
    /// A bit for each pair that would close a cycle.
    pub cycle_pairs: u8,
}

impl Routes {
    /// Computes the routes for painting `cells`, which must be inside the map and not yet painted.
    #[inline(never)]
    pub fn for_stroke(map: &TerrainMap, cells: Rect, painted: Terrain) -> Self {
        let mut borders = [BORDER_SEARCH_RADIUS; Pair::MOST + 1];
        let routes = Self::new(&map.set, painted, painted, &borders);
        let Some(ground) = map.terrain(cells.top_left()).filter(|_| routes.cycle_pairs != 0) else {
            return routes;
        };
        let mut ring = cells;
        for distance in 0..BORDER_SEARCH_RADIUS {
            ring = grow_rect(ring);
            for_each_border_cell(ring, |position| {
                for step in [Point::new(1, 0), Point::new(0, 1)] {
                    if let Some((a, b)) = map.terrain(position).zip(map.terrain(position + step)) {
                        // If the terrains form no pair, this is the spare index after the last
                        // pair.
                        let pair = (map.set.pair_between(a, b) | 1 << Pair::MOST).trailing_zeros();
                        borders[pair as usize] = borders[pair as usize].min(distance);
                    }
                }
            });
        }
        Self::new(&map.set, painted, ground, &borders)
    }

    /// Grows a spanning tree from `painted`. Pairs are ranked by their distance in `borders`, then
    /// by route length, then by whether they lead to `ground`, the terrain under the brush.
    #[inline(never)]
    fn new(
        set: &TerrainSet,
        painted: Terrain,
        ground: Terrain,
        borders: &[u8; Pair::MOST + 1],
    ) -> Self {
        let (mut distances, mut next_terrain) =
            ([UNREACHABLE; Terrain::MOST], [painted; Terrain::MOST]);
        distances[painted.index()] = 0;
        let mut used = 0;
        loop {
            let (mut best, mut lowest, mut reached) = (None, u16::MAX, 0);
            for (index, (pair, &border)) in set.pairs().zip(borders).enumerate() {
                let (mut near, mut far) = (pair.influenced, pair.influencer);
                if distances[near.index()] == UNREACHABLE {
                    (near, far) = (far, near);
                }
                let distance = distances[near.index()];
                if distances[far.index()] != UNREACHABLE {
                    reached |= 1 << index;
                } else if distance != UNREACHABLE {
                    let cost = u16::from_be_bytes([border, 2 * distance + u8::from(far != ground)]);
                    if cost < lowest {
                        (best, lowest) = (Some((near, far)), cost);
                    }
                }
            }
            let Some((near, far)) = best else {
                return Self { distances, next_terrain, cycle_pairs: reached & !used };
            };
            (distances[far.index()], next_terrain[far.index()]) =
                (distances[near.index()] + 1, near);
            used |= set.pair_between(near, far);
        }
    }

    #[inline(always)]
    pub fn distance(&self, terrain: Terrain) -> u8 {
        self.distances[terrain.index()]
    }

    #[inline(always)]
    pub fn next_terrain(&self, terrain: Terrain) -> Terrain {
        self.next_terrain[terrain.index()]
    }
}
