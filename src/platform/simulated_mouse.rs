//! A simulated mouse driver, for the host and for harness builds.

use super::mouse_report::{Report, clamp_to_screen};
use crate::math::Point;
use crate::sys::simulation;

/// The simulated mouse driver, with the interface of the DOS driver.
pub(crate) struct Driver;

/// Applies `action` to the simulated mouse's state, or returns `None` if there is no mouse.
pub(crate) fn update_state<R>(action: impl FnOnce(&mut Report) -> R) -> Option<R> {
    let mut mouse = simulation::MOUSE.get()?;
    let result = action(&mut mouse);
    simulation::MOUSE.set(Some(mouse));
    Some(result)
}

/// Connects a mouse in its initial state if `is_present`, or else disconnects the mouse.
pub(crate) fn set_present(is_present: bool) {
    simulation::MOUSE.set(is_present.then_some(Report::IDLE));
}

/// Moves the simulated pointer to `position`, clamped to the screen.
#[inline(never)]
pub(crate) fn move_to(position: Point) {
    update_state(|mouse| mouse.position = clamp_to_screen(position));
}

impl Driver {
    pub fn open() -> Self {
        update_state(Report::take);
        Self
    }

    pub fn is_present(&self) -> bool {
        simulation::MOUSE.get().is_some()
    }

    /// Does nothing, to keep a position that a test set before the first tick.
    pub fn fit_to_screen(&self, _: Point) {}

    pub fn move_to(&self, position: Point) {
        move_to(position);
    }

    pub fn report(&self) -> Option<Report> {
        update_state(Report::take)
    }
}
