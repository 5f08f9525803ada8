//! Every device's state at one tick.

use super::{Binding, Joy, Keys, Pointer, Stick};
use crate::base::{Button, Key, Stroke};

/// The state of every input device at one tick, which [`Controls`](super::Controls) read and a
/// [`Recorder`](super::Recorder) stores.
///
/// ```
/// use treize::game::{Input, Joystick, Mouse};
/// use treize::prelude::*;
///
/// let mut game = Game::new(&Palette::BLACK)?;
/// let (mut mouse, mut joystick) = (Mouse::open(), Joystick::open(game.timer()));
/// while let Some(keys) = game.tick() {
///     let input = Input { pointer: mouse.poll(keys), stick: joystick.poll(), ..keys.into() };
///     assert!(input.first_pressed().is_none());
/// }
/// # Ok::<(), Error>(())
/// ```
#[doc(alias = "InputState")]
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Input<'a> {
    /// The keyboard state.
    pub keys: &'a Keys,
    /// The mouse state.
    pub pointer: Pointer,
    /// The joystick state.
    pub stick: Stick,
    /// The keystroke that was typed in this tick, if any.
    pub stroke: Option<Stroke>,
}

/// Creates an input with only `keys`: the other devices are idle.
impl<'a> From<&'a Keys> for Input<'a> {
    fn from(keys: &'a Keys) -> Self {
        Self { keys, pointer: Pointer::default(), stick: Stick::default(), stroke: None }
    }
}

impl Input<'_> {
    /// Returns the first key, button or direction that was pressed in this tick, for a prompt such
    /// as "Press a key for Jump".
    pub fn first_pressed(&self) -> Option<Binding> {
        let key = Key::ALL.iter().find(|&&key| self.keys.pressed(key));
        let button = Button::ALL.iter().find(|&&button| self.pointer.pressed(button));
        let joy = Joy::ALL.iter().find(|&&joy| self.stick.pressed(joy));
        key.map(|&key| key.into())
            .or(button.map(|&button| button.into()))
            .or(joy.map(|&joy| joy.into()))
    }

    /// Returns the `[held, pressed, released]` state of `binding`.
    pub(super) fn get_binding_state(&self, binding: Binding) -> [bool; 3] {
        let Self { keys, pointer, stick, .. } = self;
        match binding {
            Binding::Key(key) => [keys.held(key), keys.pressed(key), keys.released(key)],
            Binding::Mouse(button) => {
                [pointer.held(button), pointer.pressed(button), pointer.released(button)]
            }
            Binding::Joy(joy) => [stick.held(joy), stick.pressed(joy), stick.released(joy)],
        }
    }
}
