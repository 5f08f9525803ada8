//! The performance overlay of `cargo treize run`: the frame time, the frame rate and the free
//! memory.
//!
//! The meter is written directly to video memory, so the game's buffers never contain it.

use core::fmt::Write;

use crate::Error;
use crate::base::{Decimal, FixedString, Key};
use crate::far::{self, FarArray};
use crate::gfx::{Rgb, Screen};
use crate::input::Keys;
use crate::time::Timer;

const TOGGLE_KEY: Key = Key::Backquote;

const MAX_TEXT_LENGTH: usize = 24;
const WIDTH: usize = 4 * MAX_TEXT_LENGTH + 1;
const HEIGHT: usize = 7;
/// The meter's first row. The beam reaches the bottom long after the copy to video memory does.
const TOP: usize = Screen::HEIGHT as usize - HEIGHT;

/// The interval between updates of the statistics, in timer counts.
const UPDATE_INTERVAL: u32 = Timer::COUNTS_PER_SECOND / 2;

/// The font: each character with its 3×5 bitmap, in which an octal digit is a row.
#[rustfmt::skip]
const GLYPHS: [(u8, u16); 17] = [
    (b'0', 0o75557), (b'1', 0o26227), (b'2', 0o71747), (b'3', 0o71317), (b'4', 0o55711),
    (b'5', 0o74717), (b'6', 0o74757), (b'7', 0o71122), (b'8', 0o75757), (b'9', 0o75717),
    (b'.', 0o00002), (b'B', 0o65656), (b'F', 0o74644), (b'K', 0o55655), (b'M', 0o57755),
    (b'P', 0o65644), (b'S', 0o34216),
];

/// The performance overlay's bitmap and statistics.
pub struct Meter {
    /// The number of columns of `pixels` that are in use.
    width: usize,
    pixels: FarArray<u8>,
    is_enabled: bool,
    is_visible: bool,
    /// The number of frames since `period_start`.
    frame_count: u32,
    /// The longest frame time since `period_start`, in timer counts.
    max_frame_time: u32,
    period_start: u32,
    /// The time at which the frame's work started, excluding the meter's own.
    frame_start: u32,
}

impl Meter {
    pub fn new(timer: &Timer) -> Result<Self, Error> {
        let now = timer.counts();
        Ok(Self {
            width: 0,
            pixels: FarArray::new(WIDTH * HEIGHT, 0)?,
            is_enabled: true,
            is_visible: false,
            frame_count: 0,
            max_frame_time: 0,
            period_start: now,
            frame_start: now,
        })
    }

    /// Toggles the meter if [`TOGGLE_KEY`] was pressed in this tick.
    pub fn process_keys(&mut self, keys: &Keys) {
        self.is_enabled ^= keys.pressed(TOGGLE_KEY);
    }

    /// Ends the measurement of a frame, which excludes the wait for its retrace.
    #[inline(never)]
    pub fn end_work(&mut self, timer: &Timer) {
        self.max_frame_time =
            self.max_frame_time.max(timer.counts().wrapping_sub(self.frame_start));
    }

    /// Starts the measurement of a frame at `now`, in timer counts.
    pub fn start_work(&mut self, now: u32) {
        self.frame_start = now;
    }

    /// Counts the frame that `screen` has just presented, and draws the meter over it.
    #[inline(never)]
    pub fn update(&mut self, screen: &mut Screen, timer: &Timer) {
        let start: u32 = timer.counts();
        self.frame_count += 1;
        let elapsed: u32 = self.frame_start.wrapping_sub(self.period_start);
        if elapsed >= UPDATE_INTERVAL {
            self.render_statistics(elapsed, screen);
            (self.frame_count, self.max_frame_time, self.period_start) = (0, 0, self.frame_start);
        }
        if core::mem::replace(&mut self.is_visible, self.is_enabled) || self.is_enabled {
            self.copy_to_screen(screen);
        }
        self.frame_start = self.frame_start.wrapping_add(timer.counts().wrapping_sub(start));
    }

    /// Renders the statistics of the last `elapsed` timer counts into `pixels`.
    fn render_statistics(&mut self, elapsed: u32, screen: &Screen) {
        let tenths = self.max_frame_time / (Timer::COUNTS_PER_SECOND / 10_000);
        let frame_rate = (self.frame_count * Timer::COUNTS_PER_SECOND + elapsed / 2) / elapsed;
        let [milliseconds, tenth, frame_rate, free_kilobytes] =
            [tenths / 10, tenths % 10, frame_rate, (far::largest_free() / 1024) as u32]
                .map(Decimal);
        let mut text = FixedString::<MAX_TEXT_LENGTH>::new();
        let _ = write!(text, "{milliseconds}.{tenth} MS  {frame_rate} FPS  {free_kilobytes} KB");
        // The width never decreases: over a backdrop, nothing would erase the stale columns.
        self.width = self.width.max(4 * text.len() + 1);

        let palette = screen.palette();
        let brightness = |&colour: &u8| palette[colour].distance(Rgb::BLACK);
        let [background, foreground] =
            [(0..=255).min_by_key(brightness), (0..=255).max_by_key(brightness)];
        self.pixels.fill(background.unwrap_or(0));
        for (index, character) in text.bytes().enumerate() {
            let Some(&(_, rows)) = GLYPHS.iter().find(|glyph| glyph.0 == character) else {
                continue;
            };
            for pixel in (0..15).filter(|pixel| rows & 0o40000 >> pixel != 0) {
                let (x, y) = (1 + 4 * index + pixel % 3, 1 + pixel / 3);
                self.pixels.set(y * WIDTH + x, foreground.unwrap_or(0));
            }
        }
    }

    /// Copies the meter to video memory, or restores the back buffer's pixels when the meter is
    /// disabled.
    fn copy_to_screen(&self, screen: &mut Screen) {
        let row = &mut [0; WIDTH][..self.width];
        for y in 0..HEIGHT {
            if self.is_enabled {
                self.pixels.read(y * WIDTH, row);
            } else {
                screen.surface().read_row((0, (TOP + y) as i32), row);
            }
            screen.write_shown_row(TOP + y, row);
        }
    }
}
