//! A simulated mouse, which tests drive.

pub(crate) use simulated_mouse::Driver;

use crate::base::Button;
use crate::math::Point;
use crate::platform::simulated_mouse;

/// Sets whether the current thread's PC has a mouse driver. The default is `true`.
pub fn set_mouse_driver(is_present: bool) {
    simulated_mouse::set_present(is_present);
}

/// Moves the simulated mouse pointer to `position`, clamped to the screen.
pub fn move_mouse(position: impl Into<Point>) {
    simulated_mouse::move_to(position.into());
}

/// Simulates a press of the mouse `button`, which stays down until [`release_button`].
#[doc(alias = "mouse_down")]
pub fn press_button(button: Button) {
    simulated_mouse::update_state(|mouse| mouse.set(button, true));
}

/// Simulates a release of the mouse `button`.
#[doc(alias = "mouse_up")]
pub fn release_button(button: Button) {
    simulated_mouse::update_state(|mouse| mouse.set(button, false));
}
