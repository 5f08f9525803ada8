//! The game loop, scenes, input and fixed-capacity collections.

mod curtain;
mod game_loop;
mod pacer;

pub use curtain::Curtain;
pub use game_loop::Game;

pub use crate::base::{Button, FixedString, FixedVec, Full, Handle, Key, Pool, Stroke};
pub use crate::input::{
    Action, Binding, Bindings, Calibration, Controls, Drag, Input, Joy, Joystick, Keyboard, Keys,
    Mouse, Pointer, Recorder, Recording, Replay, Stick, TextField, Typing,
};
pub use crate::time::{Rate, Timer};
