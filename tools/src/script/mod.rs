//! Input scripts: the key events, mouse events and screenshots that a test build replays.

mod drag;
mod file;
mod gif;
#[cfg(feature = "test-support")]
mod key_replay;
mod operands;
mod play;
mod recording;
mod screenshot;
mod test;

use drag::DragPath;
pub use file::{LAST_FRAME, ScriptFile};
pub use play::{PlaybackResult, Player};
pub use recording::Recording;
pub use screenshot::{Difference, Shot};
pub use test::{MismatchAction, Test};
use treize::game::{Button, Key};
use treize::harness::{Action, Event};
use treize::math::Point;

/// A list of input events and screenshots by frame. Frames start at 1, and by default the run ends
/// at the last screenshot.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Script {
    arguments: Vec<String>,
    input: Vec<Event>,
    shots: Vec<u32>,
    /// The minimum number of frames to run.
    min_frame_count: u32,
    /// Whether the game may exit with code 0 before the last frame.
    may_end_early: bool,
    /// The frame by which the game must exit, and the expected exit code.
    exit: Option<(u32, u8)>,
}

impl Script {
    /// Creates a script that starts the program with `arguments`.
    pub fn new(arguments: &[impl AsRef<str>]) -> Self {
        Self {
            arguments: arguments.iter().map(|word| word.as_ref().into()).collect(),
            ..Self::default()
        }
    }

    /// Holds `key` down during `frames`.
    pub fn hold(self, key: Key, frames: std::ops::Range<u32>) -> Self {
        self.set_key(key, true, frames.start).set_key(key, false, frames.end)
    }

    fn set_key(mut self, key: Key, is_down: bool, frame: u32) -> Self {
        let event = |byte| Event { frame, action: Action::ScanCode(byte) };
        self.input.extend(key.scan_codes(is_down).map(event));
        self
    }

    fn set_button(self, button: Button, is_down: bool, frame: u32) -> Self {
        self.push_mouse_event(frame, Action::Button(button, is_down))
    }

    /// Moves the mouse to the pixel `to` at `frame`. A script with no mouse event runs with no
    /// mouse driver.
    pub fn move_mouse(self, to: impl Into<Point>, frame: u32) -> Self {
        self.push_mouse_event(frame, Action::MoveMouse(to.into()))
    }

    /// Holds the mouse `button` down during `frames`.
    pub fn hold_button(self, button: Button, frames: std::ops::Range<u32>) -> Self {
        self.set_button(button, true, frames.start).set_button(button, false, frames.end)
    }

    /// Presses `button` at `position` in `frame`, and releases it in the next frame.
    pub fn click(self, button: Button, position: impl Into<Point>, frame: u32) -> Self {
        self.move_mouse(position, frame).hold_button(button, frame..frame + 1)
    }

    /// Drags in a straight line, from a press at the first of `frames` to a release at their end.
    pub fn drag(
        mut self,
        button: Button,
        from: impl Into<Point>,
        to: impl Into<Point>,
        frames: std::ops::Range<u32>,
    ) -> Self {
        let path = DragPath::new(from.into(), to.into(), frames.len());
        self = self.move_mouse(path.get_position(0), frames.start).set_button(
            button,
            true,
            frames.start,
        );
        for step in path.iter_moving_steps() {
            let frame: u32 = frames.end.min(frames.start.saturating_add(step));
            self = self.push_mouse_event(frame, Action::DragMouse(path.get_position(step)));
        }
        self.push_mouse_event(frames.end, Action::EndDrag).set_button(button, false, frames.end)
    }

    /// Types `text` into an open `Typing`, one character per frame from `frame`. `\n` is Enter.
    pub fn type_text(mut self, text: &str, frame: u32) -> Self {
        let events = (frame..).zip(text.chars().map(Action::Type));
        self.input.extend(events.map(|(frame, action)| Event { frame, action }));
        self
    }

    fn push_mouse_event(mut self, frame: u32, action: Action) -> Self {
        let plug = Event { frame: 0, action: Action::PlugMouse };
        if self.input.first() != Some(&plug) {
            self.input.insert(0, plug);
        }
        self.input.push(Event { frame, action });
        self
    }

    /// Takes a screenshot of `frame`.
    pub fn shot(mut self, frame: u32) -> Self {
        self.shots.push(frame);
        self.shots.sort_unstable();
        self
    }

    /// Extends the run to at least `frame`.
    pub fn until(self, frame: u32) -> Self {
        Self { min_frame_count: self.min_frame_count.max(frame), ..self }
    }

    /// Runs to `frame`, unless the game exits earlier with code 0.
    pub fn run_at_most_until(self, frame: u32) -> Self {
        Self { min_frame_count: frame, may_end_early: true, ..self }
    }

    /// Requires the game to exit with `code` in or before `frame`.
    pub fn exits_by(self, frame: u32, code: u8) -> Self {
        Self { exit: Some((frame, code)), ..self }
    }

    /// Returns the frame after which the game is stopped.
    pub fn last_frame(&self) -> u32 {
        match self.exit {
            Some((frame, _)) => frame + 1,
            None => self.shots.last().copied().unwrap_or(1).max(self.min_frame_count),
        }
    }

    /// Serialises the script for a test build, with `screenshot_action` for each screenshot.
    pub fn to_bytes(&self, screenshot_action: Action) -> Vec<u8> {
        let shots = self.shots.iter().map(|&frame| Event { frame, action: screenshot_action });
        let exit = Event { frame: self.last_frame(), action: Action::Exit };
        let mut events: Vec<_> = self.input.iter().copied().chain(shots).chain([exit]).collect();
        events.sort_by_key(|event| event.frame);
        events.into_iter().flat_map(Event::to_bytes).collect()
    }
}
