//! Scripted pointer input that plays the scene while the player is idle.

use treize::prelude::*;

use super::VIEW;
use super::land::Land;
use super::unit::Unit;

/// The hover duration before a click, in ticks: on a unit, and on a goal cell.
const HOVER_TICKS: [i32; 2] = [14, 60];
/// The pointer's bounds: the view without its edges.
const POINTER_BOUNDS: Rect =
    Rect { left: 4, top: 4, right: VIEW.right - 3, bottom: VIEW.bottom - 3 };

#[derive(Default)]
pub struct Demo {
    /// The number of clicks so far. Two clicks send a unit to its other waypoint.
    click_count: usize,
    hover_ticks: i32,
}

impl Demo {
    /// Restarts the demo with the next unit.
    pub fn restart(&mut self) {
        (self.click_count, self.hover_ticks) = (self.click_count.next_multiple_of(2), 0);
    }

    /// Moves `pointer` and `camera`. Returns whether the demo clicks in this tick.
    pub fn tick(
        &mut self,
        pointer: &mut Point,
        camera: &mut Camera,
        land: &Land,
        units: &[Unit],
    ) -> bool {
        if units.iter().any(Unit::is_walking) {
            return false;
        }
        let (unit, phase) = (&units[self.click_count / 2 % units.len()], self.click_count % 2);
        let waypoint = unit.kind.waypoints[usize::from(unit.cell == unit.kind.waypoints[0])];
        let [from, to] = [unit.cell, waypoint].map(|cell| land.grid.centre(cell));
        camera.follow(if phase == 0 {
            from
        } else {
            Point::new((from.x + to.x) / 2, (from.y + to.y) / 2)
        });

        let target = POINTER_BOUNDS.clamp(camera.to_screen([from, to][phase]));
        let ease = |distance: i32| (distance / 8 + distance.signum()).clamp(-2, 2);
        let is_waiting_for_range = phase == 1 && self.hover_ticks < 0;
        if !is_waiting_for_range {
            *pointer += Point::new(ease(target.x - pointer.x), ease(target.y - pointer.y));
        }
        self.hover_ticks += i32::from(is_waiting_for_range || *pointer == target);
        if self.hover_ticks < HOVER_TICKS[phase] {
            return false;
        }
        (self.click_count, self.hover_ticks) =
            (self.click_count + 1, if phase == 0 { -40 } else { 0 });
        true
    }
}
