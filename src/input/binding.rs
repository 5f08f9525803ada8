//! The keys, buttons and directions that an action can be bound to.

use core::fmt;

use super::Joy;
use crate::base::{Button, Key};
use crate::save::scalars;

/// A key, a mouse button, or a joystick button or direction. `Display` writes the binding's
/// [`name`](Self::name).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Binding {
    Key(Key),
    Mouse(Button),
    Joy(Joy),
}

impl Binding {
    /// Returns the binding's English name, which has at most 12 characters.
    pub fn name(self) -> &'static str {
        const MOUSE_NAMES: [&str; 3] = ["Left click", "Right click", "Middle click"];
        const JOYSTICK_NAMES: [&str; 8] =
            ["Joy left", "Joy right", "Joy up", "Joy down", "Joy 1", "Joy 2", "Joy 3", "Joy 4"];
        match self {
            Self::Key(key) => key.name(),
            Self::Mouse(button) => MOUSE_NAMES[button as usize],
            Self::Joy(joy) => JOYSTICK_NAMES[joy as usize],
        }
    }
}

impl fmt::Display for Binding {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl From<Key> for Binding {
    fn from(key: Key) -> Self {
        Self::Key(key)
    }
}

impl From<Button> for Binding {
    fn from(button: Button) -> Self {
        Self::Mouse(button)
    }
}

impl From<Joy> for Binding {
    fn from(joy: Joy) -> Self {
        Self::Joy(joy)
    }
}

scalars! {
    Binding as Binding: [u8; 2], |&binding| match binding {
        Self::Key(key) => [0, key as u8],
        Self::Mouse(button) => [1, button as u8],
        Self::Joy(joy) => [2, joy as u8],
    }, |bytes| match bytes {
        [0, code] => Key::from_code(code).map(Self::Key),
        [1, index] => Button::ALL.get(usize::from(index)).copied().map(Self::Mouse),
        [2, index] => Joy::ALL.get(usize::from(index)).copied().map(Self::Joy),
        _ => None,
    };
}
