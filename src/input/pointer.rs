//! The state of the mouse at one tick.

use crate::Error;
use crate::base::Button;
use crate::gfx::sprite::{Form, Frame, Sheet};
use crate::gfx::{Canvas, Sprite, Surface};
use crate::math::{Point, Rect};

/// The distance from a press, in pixels on either axis, at which a drag starts.
const DRAG_DISTANCE: i32 = 4;

const HELD: u8 = 1;
const CHANGED: u8 = 2;
const DRAGGED: u8 = 4;

/// A mouse movement with a button held down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Drag {
    /// The position at which the button was pressed.
    #[doc(alias = "start")]
    pub from: Point,
    /// The pointer's current position.
    #[doc(alias = "end")]
    pub to: Point,
}

impl Drag {
    /// Returns the smallest rectangle that contains both `from` and `to`, for selection.
    #[doc(alias = "bounding_box")]
    pub fn rect(self) -> Rect {
        let pixel = |point: Point| Rect::new(point.x, point.y, 1, 1);
        pixel(self.from).union(pixel(self.to))
    }
}

/// The state of the [`Mouse`](super::Mouse) at one tick, in screen coordinates.
///
/// A button changes state at most once per tick, and that tick reports the position of the change.
/// A click shorter than a frame is thus a press in one tick and a release in the next.
#[doc(alias("MouseState", "Cursor"))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pointer {
    pub(super) position: Point,
    pub(super) motion: Point,
    pub(super) states: [u8; 3],
    /// The position of each button's last press.
    pub(super) origins: [Point; 3],
}

impl Pointer {
    /// Returns the pointer's position, which is always on the screen.
    #[inline]
    pub fn position(&self) -> Point {
        self.position
    }

    /// Returns the pointer's displacement since the last tick.
    #[doc(alias = "delta")]
    #[inline]
    pub fn motion(&self) -> Point {
        self.motion
    }

    /// Returns whether `button` is down.
    #[doc(alias = "is_down")]
    #[inline]
    pub fn held(&self, button: Button) -> bool {
        self.states[button as usize] & HELD != 0
    }

    /// Returns whether `button` was pressed in this tick.
    #[doc(alias = "is_just_pressed")]
    #[inline]
    pub fn pressed(&self, button: Button) -> bool {
        self.states[button as usize] & (HELD | CHANGED) == HELD | CHANGED
    }

    /// Returns whether `button` was released in this tick.
    #[doc(alias = "is_just_released")]
    #[inline]
    pub fn released(&self, button: Button) -> bool {
        self.states[button as usize] & (HELD | CHANGED) == CHANGED
    }

    /// Returns the position of the press if `button` was released in this tick without a drag.
    pub fn clicked(&self, button: Button) -> Option<Point> {
        (self.states[button as usize] == CHANGED).then_some(self.origins[button as usize])
    }

    /// Returns the drag in progress, if `button` is down and the pointer has moved at least 4
    /// pixels from the press.
    #[doc(alias = "active_drag")]
    pub fn dragging(&self, button: Button) -> Option<Drag> {
        self.get_drag(button).filter(|_| self.held(button))
    }

    /// Returns the drag that the release of `button` ends in this tick, if any.
    #[doc(alias = "finished_drag")]
    pub fn dropped(&self, button: Button) -> Option<Drag> {
        self.get_drag(button).filter(|_| self.released(button))
    }

    /// Draws `sprite` on `canvas` at the pointer's position. The sprite's anchor is the hot spot.
    #[inline(always)]
    pub fn draw<'a>(&self, canvas: &mut Canvas, sprite: impl Into<Frame<'a>>) {
        canvas.draw(sprite, self.position);
    }

    /// Creates an arrow cursor in the colours `fill` and `outline`, for [`draw`](Self::draw). As in
    /// any sprite, colour 0 is transparent.
    #[doc(alias = "default_cursor")]
    pub fn arrow(fill: u8, outline: u8) -> Result<Sprite, Error> {
        const ROWS: [&[u8; 8]; 12] = [
            b"##      ",
            b"#o#     ",
            b"#oo#    ",
            b"#ooo#   ",
            b"#oooo#  ",
            b"#ooooo# ",
            b"#oooooo#",
            b"#oooo###",
            b"#o##o#  ",
            b"## #oo# ",
            b"    #o# ",
            b"    ### ",
        ];
        let image = Surface::from_fn(8, 12, |x, y| match ROWS[y as usize][x as usize] {
            b'o' => fill,
            b'#' => outline,
            _ => 0,
        })?;
        Sprite::from_sheet(&image, &Sheet { form: Form::Runs, ..Sheet::default() })
    }

    fn get_drag(&self, button: Button) -> Option<Drag> {
        let drag = Drag { from: self.origins[button as usize], to: self.position };
        (self.states[button as usize] & DRAGGED != 0).then_some(drag)
    }

    /// Starts a tick with the pointer at `position`. `changes` has the position of each button's
    /// press or release, if any.
    pub(super) fn advance(&mut self, position: Point, changes: [Option<Point>; 3]) {
        let position = changes.iter().flatten().next().copied().unwrap_or(position);
        (self.motion, self.position) = (position - self.position, position);
        for ((state, origin), change) in self.states.iter_mut().zip(&mut self.origins).zip(changes)
        {
            let current = change.unwrap_or(position);
            if *state & HELD == 0 {
                *state = 0;
                *origin = change.unwrap_or(*origin);
            } else if (current.x - origin.x).abs().max((current.y - origin.y).abs())
                >= DRAG_DISTANCE
            {
                *state |= DRAGGED;
            }
            *state = if change.is_some() { (*state ^ HELD) | CHANGED } else { *state & !CHANGED };
        }
    }
}
