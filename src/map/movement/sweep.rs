//! Swept collision for one step of a box, in integer pixels.
//!
//! The box moves along one axis at a time, and only into pixels that have just been tested as free.
//! That invariant prevents both penetration and tunnelling.

use super::{Contacts, Solids};
use crate::map::{TileFlags, TileSize};
use crate::math::{Point, Rect};

/// The maximum distance in pixels along one axis before the other axis moves.
const MAX_SUBSTEP: u32 = TileSize::Eight as u32;

pub struct Sweep<'a> {
    solids: &'a Solids<'a>,
    area: Rect,
    /// Whether the box snaps to the ground, which is false while it rises.
    snaps_to_ground: bool,
    contacts: Contacts,
}

impl<'a> Sweep<'a> {
    pub fn new(solids: &'a Solids, area: Rect, snaps_to_ground: bool) -> Self {
        Self { solids, area, snaps_to_ground, contacts: Contacts::default() }
    }

    pub fn leave_platform(&mut self) {
        if self.get_ground_flags(0).is_some()
            && !self.solids.overlap(self.get_rows_rect(self.area.bottom, 1))
        {
            self.translate(0, 1);
        }
    }

    /// Moves the box by as much of `displacement` as is free. Returns its top left and its
    /// contacts.
    pub fn move_by(mut self, mut displacement: Point) -> (Point, Contacts) {
        let substep_count = displacement
            .x
            .unsigned_abs()
            .max(displacement.y.unsigned_abs())
            .div_ceil(MAX_SUBSTEP)
            .max(1);
        for remaining_substeps in (1..substep_count as i32 + 1).rev() {
            let substep = Point::new(
                displacement.x / remaining_substeps,
                displacement.y / remaining_substeps,
            );
            displacement -= substep;
            if let Err(flags) = self.move_horizontally(substep.x) {
                (self.contacts.left, self.contacts.right, displacement.x) =
                    (substep.x < 0, substep.x > 0, 0);
                self.contacts.against |= flags;
            }
            if let Err(flags) = self.slide(substep.y, Self::try_move_y) {
                (self.contacts.ceiling, displacement.y) = (substep.y < 0, 0);
                self.contacts.against |= flags;
            }
            self.contacts.within |= self.solids.flags_in(self.area);
            if remaining_substeps > 1 && self.try_skip_remainder(displacement) {
                break;
            }
        }
        if let Some(flags) = self.snaps_to_ground.then(|| self.get_ground_flags(0)).flatten() {
            self.contacts.ground = true;
            self.contacts.against |= flags;
        }
        (self.area.top_left(), self.contacts)
    }

    /// Completes the step at once if `remainder` is zero or its entire path misses the map. Returns
    /// whether the step is complete.
    #[inline(never)]
    fn try_skip_remainder(&mut self, remainder: Point) -> bool {
        let path: Rect = self.area.union(self.area.moved(remainder));
        // A slope in the row below the box affects its movement too.
        let path = Rect { bottom: path.bottom + 1, ..path };
        let can_skip: bool = remainder == Point::ZERO || self.solids.clip_area(path).is_empty();
        if can_skip {
            self.translate(remainder.x, remainder.y);
        }
        can_skip
    }

    /// Moves `distance` to the right, following slopes. An error holds the blocking tiles' flags.
    fn move_horizontally(&mut self, distance: i32) -> Result<(), TileFlags> {
        if distance == 0 {
            return Ok(());
        }
        let Rect { left, top, right, bottom } = self.area;
        let (left, right) = (left + distance.min(0), right + distance.max(0));
        let nearby = self.solids.flags_in(Rect { left, top, right, bottom: bottom + 1 });
        if !self.solids.may_include_slope(nearby) {
            return self.slide(distance, Self::try_move_x);
        }
        (0..distance.abs()).try_for_each(|_| self.follow_ground(distance.signum()))
    }

    /// Moves one pixel in `direction`, and one pixel up or down if the ground slopes.
    fn follow_ground(&mut self, direction: i32) -> Result<(), TileFlags> {
        if let Err(flags) = self.try_move_x(direction) {
            self.try_move_y(-1).or(Err(flags))?;
            return self.try_move_x(direction).inspect_err(|_| self.translate(0, 1));
        }
        if self.snaps_to_ground
            && self.get_ground_flags(0).is_none()
            && self.get_ground_flags(1).is_some()
        {
            self.translate(0, 1);
        }
        Ok(())
    }

    /// Moves `distance` in one `attempt` if possible, or else one pixel at a time until blocked.
    #[inline(always)]
    fn slide(
        &mut self,
        distance: i32,
        attempt: impl Fn(&mut Self, i32) -> Result<(), TileFlags>,
    ) -> Result<(), TileFlags> {
        if distance == 0 || distance.abs() > 1 && attempt(self, distance).is_ok() {
            return Ok(());
        }
        (0..distance.abs()).try_for_each(|_| attempt(self, distance.signum()))
    }

    fn try_move_x(&mut self, distance: i32) -> Result<(), TileFlags> {
        let left = if distance < 0 { self.area.left + distance } else { self.area.right };
        let ahead = Rect { left, right: left + distance.abs(), ..self.area };
        self.solids
            .get_blocking_flags(ahead, false)
            .map_or(Ok(()), Err)
            .map(|()| self.translate(distance, 0))
    }

    fn try_move_y(&mut self, distance: i32) -> Result<(), TileFlags> {
        let top = if distance < 0 { self.area.top + distance } else { self.area.bottom };
        let obstacles =
            self.solids.get_blocking_flags(self.get_rows_rect(top, distance.abs()), distance > 0);
        obstacles.map_or(Ok(()), Err).map(|()| self.translate(0, distance))
    }

    /// Returns the flags of the tiles that would support the box if it were `depth` pixels lower.
    fn get_ground_flags(&self, depth: i32) -> Option<TileFlags> {
        self.solids.get_blocking_flags(self.get_rows_rect(self.area.bottom + depth, 1), true)
    }

    fn get_rows_rect(&self, top: i32, count: i32) -> Rect {
        Rect { top, bottom: top + count, ..self.area }
    }

    fn translate(&mut self, x: i32, y: i32) {
        self.area = self.area.moved((x, y));
    }
}
