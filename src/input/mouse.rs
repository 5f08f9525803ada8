//! The mouse, with keyboard emulation when there is no driver.

use super::{Keys, Pointer};
use crate::base::{Button, Key};
use crate::math::Point;
use crate::platform::mouse_report::{ButtonTransitions, Report, clamp_to_screen};
use crate::sys::mouse::Driver;

/// The maximum number of queued clicks per button after a long frame.
const MAX_QUEUED_CLICKS: u16 = 4;
/// The number of ticks after which a held arrow key moves the pointer one more pixel per tick.
const TICKS_PER_ACCELERATION_STEP: u8 = 12;
/// The maximum number of speed increases of the emulated pointer while an arrow key is held.
const MAX_ACCELERATION_STEPS: u8 = 3;

/// The mouse. Without a driver, the arrow keys move the pointer and other keys emulate the buttons.
///
/// ```
/// use treize::game::{Button, Mouse, Pointer};
/// use treize::prelude::*;
///
/// let mut game = Game::new(&Palette::BLACK)?;
/// let (mut mouse, arrow) = (Mouse::open(), Pointer::arrow(15, 8)?);
/// let mut target = None;
/// while let Some(keys) = game.tick() {
///     let pointer = mouse.poll(keys);
///     target = pointer.clicked(Button::Left).or(target);
/// }
/// mouse.pointer().draw(&mut game.canvas(), &arrow);
/// game.present();
/// # Ok::<(), Error>(())
/// ```
pub struct Mouse {
    /// The keys that emulate the left, right and middle buttons when there is no driver.
    pub button_keys: [&'static [Key]; 3],
    driver: Driver,
    pointer: Pointer,
    /// For each button, the presses and the releases that no tick has reported yet.
    queued_edges: [[ButtonTransitions; 2]; 3],
    /// The state of the mouse that the keyboard emulates.
    emulated_mouse: Report,
    moving_tick_count: u8,
    is_range_set: bool,
}

impl Mouse {
    /// Opens the mouse and resets the driver, if any, which takes a second with some mice. Keep
    /// only one `Mouse` open, because each click is reported to only one.
    pub fn open() -> Self {
        Self {
            button_keys: [
                &[Key::Space, Key::Enter, Key::PadEnter, Key::Pad5],
                &[Key::Backspace, Key::Pad0],
                &[Key::Insert],
            ],
            driver: Driver::open(),
            pointer: Pointer { position: Report::IDLE.position, ..Pointer::default() },
            queued_edges: Report::IDLE.edges,
            emulated_mouse: Report::IDLE,
            moving_tick_count: 0,
            is_range_set: false,
        }
    }

    /// Returns whether a mouse driver is installed. Without one, the arrow keys and
    /// [`button_keys`](Self::button_keys) control the pointer, and a game should not bind them to
    /// anything else.
    pub fn has_driver(&self) -> bool {
        self.driver.is_present()
    }

    /// Returns the mouse state for a new logic tick. Call this once per tick, with that tick's
    /// `keys`.
    pub fn poll(&mut self, keys: &Keys) -> Pointer {
        // Entering mode 13h, possibly after `open`, resets the driver's coordinate range.
        let is_first_poll = !core::mem::replace(&mut self.is_range_set, true);
        if is_first_poll {
            self.driver.fit_to_screen(self.pointer.position);
        }
        let report = self.driver.report().unwrap_or_else(|| self.emulate_report(keys));
        let changes = Button::ALL.map(|button| self.dequeue_change(button, &report));
        self.pointer.advance(report.position, changes);
        #[cfg(feature = "recorder")]
        if self.has_driver() {
            super::transcript::print_mouse(&self.pointer, is_first_poll);
        }
        self.pointer
    }

    /// Returns the mouse state from the last [`poll`](Self::poll).
    pub fn pointer(&self) -> &Pointer {
        &self.pointer
    }

    /// Moves the pointer to `position`, clamped to the screen. The move does not count as
    /// [motion](Pointer::motion).
    #[doc(alias("set_position", "warp"))]
    pub fn move_to(&mut self, position: impl Into<Point>) {
        let position = clamp_to_screen(position.into());
        (self.pointer.position, self.emulated_mouse.position) = (position, position);
        self.driver.move_to(position);
    }

    /// Updates the emulated mouse from `keys`, and returns its report.
    fn emulate_report(&mut self, keys: &Keys) -> Report {
        let (direction, mouse) = (keys.arrows(), &mut self.emulated_mouse);
        self.moving_tick_count = match direction {
            Point::ZERO => 0,
            _ => (self.moving_tick_count + 1)
                .min(TICKS_PER_ACCELERATION_STEP * MAX_ACCELERATION_STEPS),
        };
        let speed = 1 + self.moving_tick_count / TICKS_PER_ACCELERATION_STEP;
        mouse.position = clamp_to_screen(mouse.position + direction * speed.into());
        for (button, button_keys) in Button::ALL.into_iter().zip(self.button_keys) {
            mouse.set(button, button_keys.iter().any(|&key| keys.held(key)));
        }
        mouse.take()
    }

    /// Dequeues the next press or release of `button` and returns its position, or returns `None`
    /// if the button does not change in this tick.
    fn dequeue_change(&mut self, button: Button, report: &Report) -> Option<Point> {
        let queued_edges = &mut self.queued_edges[button as usize];
        for (queued, new) in queued_edges.iter_mut().zip(&report.edges[button as usize]) {
            if new.count > 0 {
                (queued.count, queued.at) = (queued.count.saturating_add(new.count), new.at);
            }
        }
        // Presses and releases are dropped in pairs, so that the button's final state is correct.
        let excess =
            queued_edges[0].count.min(queued_edges[1].count).saturating_sub(MAX_QUEUED_CLICKS);
        queued_edges.iter_mut().for_each(|edges| edges.count -= excess);

        let held = self.pointer.held(button);
        let next = &mut queued_edges[usize::from(held)];
        if next.count > 0 {
            next.count -= 1;
            return Some(next.at);
        }
        // Any remaining edge is unmatched, such as the release of a button that was down at
        // startup.
        queued_edges[usize::from(!held)].count = 0;
        (held && report.held & 1 << button as u8 == 0).then_some(report.position)
    }
}
