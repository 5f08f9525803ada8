//! Queries of a cell's neighbourhood: its transition, rule violations and hard edges.

use super::cell::hash_position;
use super::resolver::{get_influence_mask, get_pair_and_shape};
use super::{Environment, Pair, Rule, Terrain, TerrainMap, TerrainTransition, TransitionShape};
use crate::math::Point;

/// The neighbours of one terrain that influence a cell.
#[derive(Clone, Copy)]
pub(super) struct Influence {
    pub terrain: Terrain,
    pub from: Environment,
}

impl TerrainMap {
    /// Returns the transition of the cell at `position`, or `None` if `position` is outside the
    /// map.
    pub fn transition(&self, position: impl Into<Point>) -> Option<TerrainTransition> {
        let position = position.into();
        let influences = get_influence_mask(&self.set, self.terrain(position)?);
        let influencer_mask = |x, y| {
            self.terrain(position + Point::new(x, y))
                .map_or(0, |other_terrain| self.set.influencer_mask(other_terrain))
        };
        let column =
            |x| (-1..2).fold(0, |column, y| column << 8 | u32::from(influencer_mask(x, y)));
        let columns = [-1, 0, 1].map(column);
        let [below, beside, above, _] =
            ((columns[0] | columns[1] | columns[2]) & influences).to_le_bytes();
        let first_pair = (below | beside | above).trailing_zeros() as u8 + 1;
        Some(match get_pair_and_shape(columns, influences) {
            (_, TransitionShape::NONE) => TerrainTransition::NONE,
            (_, shape) => TerrainTransition::new(first_pair, shape, hash_position(position, 2)),
        })
    }

    /// Returns the first rule that the cell at `position` breaks, if any. Such a cell shows its
    /// plain tile.
    #[doc(alias = "rule_violation")]
    pub fn broken_rule(&self, position: impl Into<Point>) -> Option<Rule> {
        let position = position.into();
        match self.get_influences(position, self.terrain(position)?) {
            [_, Some(_)] => Some(Rule::OneInfluencer),
            [first, None] => first?.from.broken_rule(),
        }
    }

    /// Returns each cell that breaks a rule, with that rule, row by row.
    #[doc(alias = "rule_violations")]
    pub fn broken_cells(&self) -> impl Iterator<Item = (Point, Rule)> {
        self.cells().points().filter_map(|position| Some((position, self.broken_rule(position)?)))
    }

    /// Returns every two adjacent cells, including diagonal ones, whose terrains differ and form no
    /// pair. A hard edge breaks no rule. The two cells are in row-major order.
    pub fn hard_edges(&self) -> impl Iterator<Item = (Point, Point)> {
        const EAST_TO_SOUTH_WEST: core::ops::Range<usize> = 3..7;
        let touching = |position| {
            EAST_TO_SOUTH_WEST.map(move |bit| (position, position + Environment::step(bit)))
        };
        self.cells().points().flat_map(touching).filter(|&(position, other)| {
            self.terrain(other).is_some_and(|other_terrain| {
                !self.set.joins(other_terrain, self.get_unchecked(position).terrain())
            })
        })
    }

    /// Returns whether `predicate` accepts the terrain of any of the eight neighbours of
    /// `position`.
    #[inline(never)]
    pub(super) fn any_neighbour(
        &self,
        position: Point,
        predicate: &dyn Fn(Terrain) -> bool,
    ) -> bool {
        (0..8).any(|bit| self.terrain(position + Environment::step(bit)).is_some_and(predicate))
    }

    /// Returns the first two terrains that influence the cell at `position`, whose terrain is
    /// `own`.
    #[inline(never)]
    pub(super) fn get_influences(&self, position: Point, own: Terrain) -> [Option<Influence>; 2] {
        let mut influences = [None::<Influence>; 2];
        if self.set.influenced_mask(own) == 0 {
            return influences;
        }
        for bit in 0..8 {
            let neighbour = self.terrain(position + Environment::step(bit));
            let Some(terrain) =
                neighbour.filter(|&other_terrain| self.set.has_pair(Pair::new(own, other_terrain)))
            else {
                continue;
            };
            if let Some(slot) = influences
                .iter_mut()
                .find(|slot| slot.is_none_or(|influence| influence.terrain == terrain))
            {
                slot.get_or_insert(Influence { terrain, from: Environment(0) }).from.0 |= 1 << bit;
            }
        }
        influences
    }
}
