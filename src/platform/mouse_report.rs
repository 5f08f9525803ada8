//! The state that a mouse driver reports, whether real or simulated.

use crate::base::{Button, SCREEN_HEIGHT, SCREEN_WIDTH};
use crate::math::{Point, Rect};

/// The pointer's initial position, at the centre of the screen.
pub(crate) const SCREEN_CENTRE: Point = Point::new(SCREEN_WIDTH / 2, SCREEN_HEIGHT / 2);

/// Returns the screen pixel nearest to `position`.
pub(crate) fn clamp_to_screen(position: Point) -> Point {
    Rect::new(0, 0, SCREEN_WIDTH, SCREEN_HEIGHT).clamp(position)
}

/// The number of presses, or of releases, of a button, and the pointer's position at the last one.
#[derive(Clone, Copy)]
pub(crate) struct ButtonTransitions {
    pub count: u16,
    pub at: Point,
}

/// The mouse's current state, and its button transitions since the previous report.
#[derive(Clone, Copy)]
pub(crate) struct Report {
    pub position: Point,
    /// The mask of pressed buttons, with a bit for each [`Button`].
    pub held: u8,
    /// The presses (index 0) and releases (index 1) of each button.
    pub edges: [[ButtonTransitions; 2]; 3],
}

impl Report {
    /// The initial state: the pointer centred, and no button activity.
    pub const IDLE: Self = Self {
        position: SCREEN_CENTRE,
        held: 0,
        edges: [[ButtonTransitions { count: 0, at: SCREEN_CENTRE }; 2]; 3],
    };

    /// Records a press of `button` if `is_down`, or else a release, at the current position.
    pub fn set(&mut self, button: Button, is_down: bool) {
        let bit = 1 << button as u8;
        if is_down != (self.held & bit != 0) {
            self.held ^= bit;
            let edges = &mut self.edges[button as usize][usize::from(!is_down)];
            *edges = ButtonTransitions { count: edges.count.saturating_add(1), at: self.position };
        }
    }

    /// Returns a copy of the report, and clears the transitions for the next report.
    pub fn take(&mut self) -> Self {
        core::mem::replace(self, Self { edges: Self::IDLE.edges, ..*self })
    }
}
