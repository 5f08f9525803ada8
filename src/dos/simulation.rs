//! The simulated input devices that a harness build's script drives instead of the hardware.

use super::global::Global;
use crate::platform::mouse_report::Report;
use crate::platform::simulated_typing::Strokes;

pub(crate) static MOUSE: Global<Option<Report>> = Global::new(None);
pub(crate) static STROKES: Global<Option<Strokes>> = Global::new(None);

pub mod mouse {
    pub(crate) use crate::platform::simulated_mouse::Driver;
}

pub mod typing {
    pub(crate) use crate::platform::simulated_typing::Translator;
}
