//! The keyboard state, and the decoder of scan codes.

use crate::Error;
use crate::base::OVERRUN;
use crate::base::key::{EXTENDED_PREFIX, Key, PAUSE_PREFIX, TOP_BIT};
use crate::math::Point;
use crate::sys::{self, DeviceGuard};

const HELD: u8 = 1;
const PRESSED: u8 = 2;
const RELEASED: u8 = 4;

/// The state of every key at one tick.
///
/// A key that is pressed and released within one tick counts as pressed, released and held in that
/// tick.
#[doc(alias = "KeyboardState")]
#[derive(Clone)]
pub struct Keys {
    pub(super) states: [u8; 256],
    /// Whether any key may have been pressed or released in this tick.
    pub(super) has_changed: bool,
}

impl PartialEq for Keys {
    fn eq(&self, other: &Self) -> bool {
        self.states == other.states
    }
}

impl Eq for Keys {}

impl Keys {
    /// The state in which no key is down.
    pub const NONE: Self = Self { states: [0; 256], has_changed: false };

    /// Returns whether `key` is down.
    #[doc(alias("is_down", "is_key_down"))]
    #[inline]
    pub fn held(&self, key: Key) -> bool {
        self.states[key as usize] & (HELD | PRESSED) != 0
    }

    /// Returns whether `key` was pressed since the last tick. Auto-repeat is ignored.
    #[doc(alias("is_just_pressed", "is_key_pressed"))]
    #[inline]
    pub fn pressed(&self, key: Key) -> bool {
        self.states[key as usize] & PRESSED != 0
    }

    /// Returns whether `key` was released since the last tick.
    #[doc(alias("is_just_released", "is_key_released"))]
    #[inline]
    pub fn released(&self, key: Key) -> bool {
        self.states[key as usize] & RELEASED != 0
    }

    /// Returns whether any key was pressed since the last tick.
    pub fn any_pressed(&self) -> bool {
        self.has_changed && self.states.iter().any(|state| state & PRESSED != 0)
    }

    /// Returns the direction of the held arrow keys, including the keypad's: −1, 0 or 1 on each
    /// axis.
    #[doc(alias = "arrow_direction")]
    pub fn arrows(&self) -> Point {
        let held = |arrow, pad| i32::from(self.held(arrow) | self.held(pad));
        Point::new(
            held(Key::Right, Key::Pad6) - held(Key::Left, Key::Pad4),
            held(Key::Down, Key::Pad2) - held(Key::Up, Key::Pad8),
        )
    }

    /// Returns whether `key` is down at the end of the tick. Unlike [`held`](Self::held), the
    /// result is false after a press and release within the tick.
    #[cfg(feature = "recorder")]
    pub(super) fn is_down(&self, key: Key) -> bool {
        self.states[key as usize] & HELD != 0
    }

    fn set_key_state(&mut self, key: u8, is_down: bool) {
        let state = &mut self.states[usize::from(key)];
        if is_down != (*state & HELD != 0) {
            *state = (*state ^ HELD) | if is_down { PRESSED } else { RELEASED };
            self.has_changed = true;
        }
    }
}

/// The keyboard, whose interrupt the engine handles instead of the BIOS until this value is
/// dropped. Each [`Game`](crate::game::Game) owns a `Keyboard`.
pub struct Keyboard {
    guard: DeviceGuard,
    keys: Keys,
    /// The prefix byte of the incomplete scan code, or 0.
    prefix: u8,
}

impl Keyboard {
    /// Installs the keyboard's interrupt handler. Returns [`Error::InUse`] if the keyboard is
    /// already open.
    #[inline]
    pub fn open() -> Result<Self, Error> {
        let keys = Keys { states: [0; 256], has_changed: false };
        Ok(Self { guard: sys::keyboard::open()?, keys, prefix: 0 })
    }

    /// Starts a new tick, decodes the scan codes received since the last tick, and returns the key
    /// states.
    pub fn poll(&mut self) -> &Keys {
        if core::mem::take(&mut self.keys.has_changed) {
            self.keys.states.iter_mut().for_each(|state| *state &= HELD);
        }
        while let Some(byte) = sys::keyboard::next_byte(&self.guard) {
            self.decode_byte(byte);
        }
        &self.keys
    }

    /// Returns the key states from the last [`poll`](Self::poll).
    pub fn keys(&self) -> &Keys {
        &self.keys
    }

    /// Decodes one `byte` of a scan code, and updates the key states.
    pub(crate) fn decode_byte(&mut self, byte: u8) {
        const CTRL: u8 = Key::LeftCtrl as u8;
        const SHIFTS: [u8; 2] = [Key::LeftShift as u8, Key::RightShift as u8];
        let (code, is_down) = (byte & !TOP_BIT, byte & TOP_BIT == 0);
        match (core::mem::take(&mut self.prefix), byte) {
            (_, EXTENDED_PREFIX | PAUSE_PREFIX) => self.prefix = byte,
            // The lost bytes may include a release, so every key is released.
            (_, OVERRUN | 0) => (0..u8::MAX).for_each(|key| self.keys.set_key_state(key, false)),
            (0, _) => self.keys.set_key_state(code, is_down),
            (PAUSE_PREFIX, _) if code == CTRL => self.prefix = PAUSE_PREFIX,
            // With Num Lock on or a Shift down, the keyboard sends fake Shift codes around the
            // navigation keys.
            _ if SHIFTS.contains(&code) => {}
            _ => self.keys.set_key_state(code | TOP_BIT, is_down),
        }
    }
}
