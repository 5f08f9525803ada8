//! Undo and redo, in a fixed amount of far memory.

use super::map::{EMPTY_RECT, cell_to_rect, union_rects};
use super::{Cell, TerrainMap};
use crate::Error;
use crate::far::FarArray;
use crate::map::TileMap;
use crate::math::{Point, Rect};

/// An undo record. From bit 0: a cell's byte, 11 bits of column, 11 bits of row, and in bit 31 a
/// flag that starts a step.
#[derive(Clone, Copy)]
struct Change(u32);

impl Change {
    const SIDE: u32 = TileMap::LARGEST as u32;
    const STARTS_STEP: u32 = 1 << 31;

    fn new(position: Point, cell: Cell, starts_step: bool) -> Self {
        let index = position.y as u32 * Self::SIDE + position.x as u32;
        Self((u32::from(starts_step) * Self::STARTS_STEP) | index << 8 | u32::from(cell.0))
    }

    fn position(self) -> Point {
        let index = self.0 >> 8;
        Point::new((index % Self::SIDE) as i32, (index / Self::SIDE % Self::SIDE) as i32)
    }

    fn starts_step(self) -> bool {
        self.0 & Self::STARTS_STEP != 0
    }
}

#[derive(Clone, Copy, PartialEq)]
enum StepState {
    Ended,
    Open,
    /// The step has overflowed the ring buffer, so neither it nor any earlier step can be undone.
    TooLarge,
}

/// A ring buffer of changes. Undo swaps a record's cell with the map's, which turns the record into
/// its redo record.
pub(super) struct History {
    changes: FarArray<Change>,
    /// The index at which the next change is recorded.
    next: usize,
    /// The number of undoable changes, before `next`. `redo_count` counts the undone ones from
    /// `next`.
    undo_count: usize,
    redo_count: usize,
    step: StepState,
}

impl History {
    #[inline(never)]
    pub fn record(&mut self, position: Point, old: Cell) {
        if self.undo_count == self.changes.len() {
            self.discard_oldest_step();
        }
        if self.step != StepState::TooLarge {
            self.changes.set(self.next, Change::new(position, old, self.step == StepState::Ended));
            self.next = self.next_index(self.next);
            (self.undo_count, self.redo_count, self.step) =
                (self.undo_count + 1, 0, StepState::Open);
        }
    }

    /// Discards the oldest step, which starts at `next` because the ring buffer is full.
    #[inline(never)]
    fn discard_oldest_step(&mut self) {
        let mut index = self.next;
        loop {
            (index, self.undo_count) = (self.next_index(index), self.undo_count - 1);
            if self.undo_count == 0 || self.changes.get(index).starts_step() {
                break;
            }
        }
        if self.undo_count == 0 && self.step == StepState::Open {
            self.step = StepState::TooLarge;
        }
    }

    #[inline(always)]
    fn next_index(&self, index: usize) -> usize {
        if index + 1 == self.changes.len() { 0 } else { index + 1 }
    }

    /// Swaps the cell of the record at `next` with the map's cell, and returns the old record.
    #[inline(never)]
    fn swap(&mut self, map: &mut TerrainMap) -> Change {
        let change = self.changes.get(self.next);
        let position = change.position();
        self.changes.set(
            self.next,
            Change::new(position, map.get_unchecked(position), change.starts_step()),
        );
        map.set_unchecked(position, Cell(change.0 as u8));
        change
    }

    fn undo(&mut self, map: &mut TerrainMap) -> Rect {
        let mut changed = EMPTY_RECT;
        while self.undo_count > 0 {
            self.next = self.next.checked_sub(1).unwrap_or(self.changes.len() - 1);
            (self.undo_count, self.redo_count) = (self.undo_count - 1, self.redo_count + 1);
            let change = self.swap(map);
            changed = union_rects(changed, cell_to_rect(change.position()));
            if change.starts_step() {
                break;
            }
        }
        changed
    }

    fn redo(&mut self, map: &mut TerrainMap) -> Rect {
        let mut changed = EMPTY_RECT;
        while self.redo_count > 0
            && (changed.is_empty() || !self.changes.get(self.next).starts_step())
        {
            changed = union_rects(changed, cell_to_rect(self.swap(map).position()));
            (self.next, self.undo_count, self.redo_count) =
                (self.next_index(self.next), self.undo_count + 1, self.redo_count - 1);
        }
        changed
    }
}

impl TerrainMap {
    /// Starts a new undo history for up to `capacity` cell changes, at four bytes each. A
    /// `capacity` of 0, the default, disables the history.
    ///
    /// A full history discards its oldest steps. A step larger than `capacity` empties the history.
    ///
    /// ```
    /// use treize::map::TileSize;
    /// use treize::map::terrain::{Terrain, TerrainMap, TerrainSet};
    /// use treize::prelude::*;
    ///
    /// let mut map = TerrainMap::new(&TerrainSet::default(), TileSize::Eight, (9, 9), Terrain::MUD)?;
    /// map.keep_history(1000)?;
    /// for x in [2, 6] {
    ///     map.paint(Rect::new(x, 4, 1, 1), Terrain::GRASS);
    ///     map.end_step();
    /// }
    /// map.undo();
    /// assert_eq!([2, 6].map(|x| map.terrain((x, 4))), [Some(Terrain::GRASS), Some(Terrain::MUD)]);
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "set_undo_capacity")]
    pub fn keep_history(&mut self, capacity: usize) -> Result<(), Error> {
        self.history = None;
        if capacity > 0 {
            let changes = FarArray::new(capacity, Change(0))?;
            self.history = Some(History {
                changes,
                next: 0,
                undo_count: 0,
                redo_count: 0,
                step: StepState::Ended,
            });
        }
        Ok(())
    }

    /// Groups all changes since the previous step, such as one mouse drag, into one undo step.
    #[doc(alias = "commit")]
    pub fn end_step(&mut self) {
        if let Some(history) = &mut self.history {
            history.step = StepState::Ended;
        }
    }

    /// Returns whether there is a step to undo.
    pub fn can_undo(&self) -> bool {
        self.history.as_ref().is_some_and(|history| history.undo_count > 0)
    }

    /// Returns whether there is a step to redo. Any change to the map discards the redo steps.
    pub fn can_redo(&self) -> bool {
        self.history.as_ref().is_some_and(|history| history.redo_count > 0)
    }

    /// Ends the current step and reverts it, including repairs and variants. Returns the cells
    /// whose tiles may have changed, which is empty if there is no step to undo.
    pub fn undo(&mut self) -> Rect {
        self.apply_history(History::undo)
    }

    /// Reapplies the last undone step. Returns the cells whose tiles may have changed, which is
    /// empty if there is no step to redo.
    pub fn redo(&mut self) -> Rect {
        self.apply_history(History::redo)
    }

    #[inline(always)]
    fn apply_history(&mut self, operation: impl FnOnce(&mut History, &mut Self) -> Rect) -> Rect {
        self.end_step();
        let Some(mut history) = self.history.take() else { return EMPTY_RECT };
        let changed = operation(&mut history, self);
        self.history = Some(history);
        self.resolve_around(changed)
    }
}
