//! The state of the joystick at one tick.

use crate::math::{Fixed, Point, Vec2};

/// The value of an axis at full deflection.
pub(super) const MAX_DEFLECTION: i32 = 127;
/// The deflection above which a direction is pressed.
const PRESS_THRESHOLD: i32 = MAX_DEFLECTION / 2;
/// The deflection at which a direction is released. The hysteresis prevents jitter.
const RELEASE_THRESHOLD: i32 = MAX_DEFLECTION / 3;

/// A direction or a button of the joystick.
#[doc(alias("JoystickInput", "GamepadButton"))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Joy {
    Left,
    Right,
    Up,
    Down,
    Button1,
    Button2,
    Button3,
    Button4,
}

impl Joy {
    /// Every joystick direction and button.
    pub const ALL: [Self; 8] = {
        use Joy::*;
        [Left, Right, Up, Down, Button1, Button2, Button3, Button4]
    };
}

/// The state of the [`Joystick`](super::Joystick) at one tick. Without a joystick, the axes are
/// centred and no button is down.
#[doc(alias = "JoystickState")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stick {
    pub(super) axes: [i8; 2],
    /// A bit for each [`Joy`] that is held in this tick.
    pub(super) held: u8,
    /// The value of `held` in the previous tick.
    pub(super) was_held: u8,
}

impl Stick {
    /// Returns the deflection: from −1 to 1 on each axis, and exactly 0 in the central dead zone.
    pub fn position(&self) -> Vec2 {
        let [x, y] = self.axes.map(|axis| Fixed::from_int(axis.into()) / MAX_DEFLECTION);
        Vec2::new(x, y)
    }

    /// Returns the digital direction: −1, 0 or 1 on each axis, like
    /// [`Keys::arrows`](super::Keys::arrows).
    pub fn direction(&self) -> Point {
        let held = |joy| i32::from(self.held(joy));
        Point::new(held(Joy::Right) - held(Joy::Left), held(Joy::Down) - held(Joy::Up))
    }

    /// Returns whether the button `joy` is down, or the stick is deflected over half way in the
    /// direction `joy`.
    #[doc(alias = "is_down")]
    #[inline]
    pub fn held(&self, joy: Joy) -> bool {
        self.held & 1 << joy as u8 != 0
    }

    /// Returns whether `joy` became [`held`](Self::held) in this tick.
    #[doc(alias = "is_just_pressed")]
    #[inline]
    pub fn pressed(&self, joy: Joy) -> bool {
        self.held & !self.was_held & 1 << joy as u8 != 0
    }

    /// Returns whether `joy` stopped being [`held`](Self::held) in this tick.
    #[doc(alias = "is_just_released")]
    #[inline]
    pub fn released(&self, joy: Joy) -> bool {
        !self.held & self.was_held & 1 << joy as u8 != 0
    }

    /// Returns the next tick's state for `axes` and `buttons`, which has a bit for each button from
    /// bit 4.
    pub(super) fn compute_next_state(self, axes: [i8; 2], buttons: u8) -> Self {
        let [x, y] = axes.map(i32::from);
        let mut held = buttons;
        for (joy, deflection) in Joy::ALL.into_iter().zip([-x, x, -y, y]) {
            held |= u8::from(
                deflection > if self.held(joy) { RELEASE_THRESHOLD } else { PRESS_THRESHOLD },
            ) << joy as u8;
        }
        Self { axes, held, was_held: self.held }
    }
}
