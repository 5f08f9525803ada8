//! The keyboard, the mouse, the joystick, bindings and replays.

mod binding;
mod controls;
mod joystick;
mod keyboard;
mod mouse;
mod pointer;
mod replay;
mod snapshot;
mod stick;
mod text_field;
#[cfg(feature = "recorder")]
pub mod transcript;
mod typing;

pub use binding::Binding;
pub use controls::{Action, Bindings, Controls};
pub use joystick::{Calibration, Joystick};
pub use keyboard::{Keyboard, Keys};
pub use mouse::Mouse;
pub use pointer::{Drag, Pointer};
pub use replay::{Recorder, Recording, Replay};
pub use snapshot::Input;
pub use stick::{Joy, Stick};
pub use text_field::TextField;
pub use typing::Typing;

/// The prefix of each line of input that a build with the `recorder` feature prints.
#[cfg(any(feature = "harness", feature = "recorder", not(target_os = "none")))]
pub const RECORD_MARK: char = '\x1E';
