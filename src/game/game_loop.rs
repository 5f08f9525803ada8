//! The game loop: logic at a fixed timestep, and as many frames as the PC can draw.

use super::pacer::{Pacer, TickSchedule};
use super::{Keyboard, Keys, Rate, Timer};
use crate::Error;
use crate::base::COUNTS_PER_TICK;
use crate::gfx::{Canvas, Palette, Screen};
use crate::harness::Hooks;

/// The duration of one logic tick, in the units of [`Game::time_accumulator`].
const TICK_DURATION: i32 = Timer::TICKS_PER_SECOND as i32;
/// The maximum frame time that the logic catches up on, in timer ticks. Any excess is discarded.
const MAX_CATCH_UP_TIME: u32 = Timer::TICKS_PER_SECOND / 4;

/// The rate at which a tick lasts two refreshes. It is the only rate that paces lockstep frames.
const HALF_RATE: Rate = Rate::new(35);

/// The game loop, which owns the screen, the keyboard and the timer. Dropping a `Game` restores
/// those devices for DOS.
///
/// In each frame, run the logic while [`tick`](Self::tick) returns `Some`, draw on the
/// [`canvas`](Self::canvas), and call [`present`](Self::present). The [crate documentation](crate)
/// has an example.
pub struct Game {
    /// The screen, with the palette, the backdrop and the back buffer.
    pub screen: Screen,
    keyboard: Keyboard,
    timer: Timer,
    rate: Rate,
    pacer: Pacer,
    /// A function pointer, so that a game at the default rate does not link the scheduling code.
    count_refreshes: Option<fn(&Self) -> u32>,
    is_lockstep: bool,
    /// The number of logic ticks to run before the next frame.
    pending_tick_count: u32,
    /// The elapsed time that no logic tick has consumed, in timer ticks multiplied by the rate.
    time_accumulator: i32,
    /// The timer's tick count when the last frame's transfer to the VGA started.
    last_frame_time: u32,
    frame_count: u32,
    /// The number of logic ticks since the rate was last set.
    tick_count: i32,
    /// The logic time, in milliseconds, when the rate was last set.
    base_milliseconds: u32,
    hooks: Hooks,
}

impl Game {
    /// Enters mode 13h with `palette`, and opens the timer and the keyboard. The tick rate is 70
    /// per second.
    #[inline]
    pub fn new(palette: &Palette) -> Result<Self, Error> {
        let screen = Screen::open(palette)?;
        let timer = Timer::open()?;
        Ok(Self {
            pacer: Pacer::new(&screen, &timer),
            screen,
            keyboard: Keyboard::open()?,
            last_frame_time: timer.ticks(),
            hooks: Hooks::open(&timer)?,
            timer,
            count_refreshes: None,
            rate: Rate::USUAL,
            is_lockstep: false,
            pending_tick_count: 1,
            time_accumulator: 0,
            frame_count: 0,
            tick_count: 0,
            base_milliseconds: 0,
        })
    }

    /// Sets the number of logic ticks per second to `rate`, from 1 to 560.
    ///
    /// From 18 to 65 ticks per second, each frame is displayed for the duration of a tick, even if
    /// it is ready sooner. At 35, for example, every frame lasts two refreshes.
    #[doc(alias = "set_tick_rate")]
    pub fn set_rate(&mut self, rate: impl Into<Rate>) {
        (self.base_milliseconds, self.tick_count, self.rate) =
            (self.milliseconds(), 0, rate.into());
        self.count_refreshes = Some(Self::count_refreshes);
    }

    /// Enables or disables lockstep mode, which runs one logic tick per frame regardless of elapsed
    /// time, so that frame N is the same on every PC.
    pub fn set_lockstep(&mut self, is_lockstep: bool) {
        self.is_lockstep = is_lockstep;
    }

    /// Discards the time since the last frame, so that the logic does not catch up on it. Call this
    /// after loading. Exactly one tick is then pending.
    #[doc(alias = "reset_frame_clock")]
    pub fn resume(&mut self) {
        (self.last_frame_time, self.time_accumulator, self.pending_tick_count) =
            (self.timer.ticks(), 0, 1);
        self.pacer.start_frame(self.timer.counts(), false);
        self.hooks.note_loading();
    }

    /// Starts the next logic tick and returns its keyboard state, or returns `None` if no tick is
    /// pending and the game should draw.
    #[doc(alias = "update")]
    pub fn tick(&mut self) -> Option<&Keys> {
        self.pending_tick_count = self.pending_tick_count.checked_sub(1)?;
        self.tick_count = self.tick_count.wrapping_add(1);
        self.keyboard.poll();
        self.hooks.process_input(self.frame_count.wrapping_add(1), &mut self.keyboard);
        Some(self.keyboard.keys())
    }

    /// Returns the canvas for drawing the next frame; see [`Screen::canvas`].
    #[inline]
    pub fn canvas(&mut self) -> Canvas<'_> {
        self.screen.canvas()
    }

    /// Displays the frame, and computes the number of pending logic ticks.
    ///
    /// A frame is displayed at the vertical retrace at which it is due. A late frame is displayed
    /// immediately, unless the next retrace is near.
    #[doc(alias("flip", "swap_buffers", "next_frame"))]
    pub fn present(&mut self) {
        self.frame_count = self.frame_count.wrapping_add(1);
        let refresh_count: u32 = self.count_refreshes.map_or(1, |count| count(self));
        let (screen, timer, previous_frame_time) =
            (&mut self.screen, &self.timer, self.last_frame_time);

        self.hooks.end_work(screen, timer, self.frame_count, self.rate);
        screen.present_frame(self.pacer.wait_until_due(timer, refresh_count), |is_in_retrace| {
            let now: u32 = timer.counts();
            self.last_frame_time = timer.ticks();
            self.pacer.start_frame(now, is_in_retrace);
            self.hooks.start_work(now);
        });
        self.hooks.end_transfer(screen, timer, self.frame_count, self.rate);

        let elapsed: u32 = self.last_frame_time.wrapping_sub(previous_frame_time);
        self.pending_tick_count = if self.is_lockstep() {
            1
        } else {
            self.accumulate_time(elapsed.min(MAX_CATCH_UP_TIME))
        };
    }

    #[inline(always)]
    fn is_lockstep(&self) -> bool {
        self.is_lockstep || Hooks::FORCES_LOCKSTEP
    }

    /// Returns the number of refreshes from the previous frame to the current frame.
    fn count_refreshes(&self) -> u32 {
        let is_lockstep: bool = self.is_lockstep();
        if !Hooks::select_pacing(!is_lockstep || self.rate == HALF_RATE) {
            return 1;
        }
        let to_counts =
            |time: i32| time * i32::from(COUNTS_PER_TICK) / i32::from(self.rate.ticks_per_second());
        let lag: i32 = if is_lockstep { 0 } else { to_counts(self.time_accumulator) };
        let schedule = TickSchedule { period: to_counts(TICK_DURATION), lag, is_lockstep };
        self.pacer.count_refreshes(&self.timer, schedule)
    }

    /// Returns the number of frames that have been presented.
    #[doc(alias = "frame_count")]
    pub fn frames(&self) -> u32 {
        self.frame_count
    }

    /// Returns the total duration of the logic ticks so far, in milliseconds, for animation. Unlike
    /// the timer's time, this value is the same at frame N of every test run.
    #[doc(alias = "elapsed_milliseconds")]
    #[inline]
    pub fn milliseconds(&self) -> u32 {
        self.base_milliseconds.wrapping_add(self.rate.milliseconds(self.tick_count))
    }

    /// Returns the timer, for measuring real time.
    pub fn timer(&self) -> &Timer {
        &self.timer
    }

    /// Adds `elapsed` timer ticks to the accumulator, and removes and returns the number of logic
    /// ticks to run.
    ///
    /// The result is 1 while the error is under three quarters of a tick. Rounding alone would
    /// alternate between 0 and 2 whenever the timer and the retrace nearly coincide.
    fn accumulate_time(&mut self, elapsed: u32) -> u32 {
        self.time_accumulator += elapsed as i32 * i32::from(self.rate.ticks_per_second());
        let is_steady = (self.time_accumulator - TICK_DURATION).abs() < TICK_DURATION * 3 / 4;
        let ticks = if is_steady {
            1
        } else {
            (self.time_accumulator + TICK_DURATION / 2).max(0) / TICK_DURATION
        };
        self.time_accumulator -= ticks * TICK_DURATION;
        ticks as u32
    }
}
