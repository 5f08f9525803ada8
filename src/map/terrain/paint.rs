//! The methods that change a terrain map's cells.

use super::map::{EMPTY_RECT, assert_in_set, cell_to_rect, choose_variant, union_rects};
use super::repair::Repair;
use super::resolver::Resolver;
use super::routes::Routes;
use super::{Cell, Terrain, TerrainMap};
use crate::map::panics::panic_cell_outside_map;
use crate::math::{Point, Rect};

impl TerrainMap {
    /// Paints `terrain` on the part of `cells` that is inside the map, and repairs the
    /// surroundings: inserts intermediate terrains, widens thin features and fills narrow gaps.
    /// Returns the cells whose tiles may have changed.
    ///
    /// A map with no rule violation still has none, and terrains that a chain of pairs connects get
    /// no new hard edge. A cell that keeps its terrain keeps its variant. Panics if the set lacks
    /// `terrain`.
    #[inline(never)]
    #[track_caller]
    pub fn paint(&mut self, cells: Rect, terrain: Terrain) -> Rect {
        let routes = Routes::for_stroke(self, self.clip_to_map(cells), terrain);
        let painted = self.fill(cells, terrain);
        let mut repair = Repair::new(routes, painted);
        repair.insert_intermediate_rings(self, painted, 0);
        let (mut resolver, mut dirty_cells) = (Resolver::new(), EMPTY_RECT);
        resolver.load_tables(self);
        while !repair.changed.is_empty() {
            let affected = self.affected_by(core::mem::replace(&mut repair.changed, EMPTY_RECT));
            dirty_cells = union_rects(dirty_cells, affected);
            resolver.start(affected);
            while let Some(position) = resolver.next_violation(self) {
                repair.repair_cell(self, position);
            }
            repair.remove_hard_edges(self, affected);
        }
        dirty_cells
    }

    /// Paints `terrain` on `cells` and changes no other cell, which may leave
    /// [`broken_cells`](Self::broken_cells). Returns the cells whose tiles may have changed.
    #[track_caller]
    pub fn paint_without_repair(&mut self, cells: Rect, terrain: Terrain) -> Rect {
        let painted = self.fill(cells, terrain);
        self.resolve_around(painted)
    }

    /// Stores `cell` at `position`, with no repair. Panics if `position` is outside the map, or the
    /// set lacks the cell's terrain or variant.
    #[track_caller]
    pub fn set(&mut self, position: impl Into<Point>, cell: Cell) -> Rect {
        let position = position.into();
        self.set_recorded(position, cell);
        self.resolve_around(cell_to_rect(position))
    }

    /// Copies the cells of `other` with their top left at `position`, clipped to the map and with
    /// no repair. Panics if the set lacks a copied cell's terrain or variant.
    #[inline(never)]
    #[track_caller]
    pub fn paste(&mut self, other: &Self, position: impl Into<Point>) -> Rect {
        let corner = position.into();
        let cells = self.clip_to_map(other.cells().moved(corner));
        for position in cells.points() {
            self.set_recorded(position, other.get_unchecked(position - corner));
        }
        self.resolve_around(cells)
    }

    #[inline(never)]
    #[track_caller]
    fn set_recorded(&mut self, position: Point, cell: Cell) {
        assert_in_set(&self.set, cell);
        let Some(old) = self.get(position) else {
            panic_cell_outside_map(position, self.tiles.dimensions())
        };
        if old != cell {
            self.replace(position, old, cell);
        }
    }

    /// Sets the part of `cells` that is inside the map to `terrain`, and returns that part.
    #[inline(never)]
    #[track_caller]
    fn fill(&mut self, cells: Rect, terrain: Terrain) -> Rect {
        assert_in_set(&self.set, Cell::new(terrain, 0));
        let cells = self.clip_to_map(cells);
        cells.points().for_each(|position| self.set_terrain(position, terrain));
        cells
    }

    #[inline(never)]
    pub(super) fn set_terrain(&mut self, position: Point, terrain: Terrain) {
        let old = self.get_unchecked(position);
        if old.terrain() != terrain {
            self.replace(position, old, choose_variant(&self.set, terrain, position));
        }
    }

    #[inline(always)]
    fn replace(&mut self, position: Point, old: Cell, new: Cell) {
        if let Some(history) = &mut self.history {
            history.record(position, old);
        }
        self.set_unchecked(position, new);
    }
}
