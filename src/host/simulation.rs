//! The state of the simulated mouse and text input, which a DOS harness build also has.

use core::cell::Cell;

use crate::platform::mouse_report::Report;
use crate::platform::simulated_typing::Strokes;

std::thread_local! {
    pub static MOUSE: Cell<Option<Report>> = const { Cell::new(Some(Report::IDLE)) };
    pub static STROKES: Cell<Option<Strokes>> = const { Cell::new(None) };
}
