//! Frame pacing: chooses the retrace at which a frame is displayed, or displays a late frame at
//! once.
//!
//! All times are in timer counts, and wrap.

use core::num::NonZeroU32;

use crate::base::{COUNTS_PER_REFRESH, COUNTS_PER_TICK};
use crate::gfx::{Screen, Timing};
use crate::sys::video;
use crate::time::Timer;

/// The minimum time from which polling still catches a retrace: 0.2 ms.
const POLL_MARGIN: u32 = 240;
/// The longest tick, in refreshes, for which each frame is held until the next tick. Holding a
/// longer tick's frame would delay the response to input.
const MAX_HELD_REFRESH_COUNT: i32 = 4;

/// The times of the logic's ticks, at the start of the current frame.
#[derive(Clone, Copy)]
pub struct TickSchedule {
    /// The duration of a tick.
    pub period: i32,
    /// The time that the logic lags by. It is negative if the logic is ahead.
    pub lag: i32,
    /// Whether every frame has a tick.
    pub is_lockstep: bool,
}

/// A prediction of the monitor's retraces, and the start of the current frame.
pub struct Pacer {
    refresh_period: NonZeroU32,
    /// The time of the last retrace before the frame's start, observed or predicted.
    last_retrace: u32,
    /// The time from `last_retrace` to the start of the previous frame's transfer to the VGA.
    start_phase: u32,
}

impl Pacer {
    /// Measures the monitor's refresh period, which takes up to two refreshes.
    pub fn new(screen: &Screen, timer: &Timer) -> Self {
        const NOMINAL_PERIOD: NonZeroU32 = NonZeroU32::new(COUNTS_PER_REFRESH).unwrap();
        let observe_retrace = || {
            video::wait_for_retrace(screen.claim());
            timer.counts()
        };
        let (first, last_retrace): (u32, u32) = (observe_retrace(), observe_retrace());
        // An interrupt may hide a retrace, so only rates from 47 to 140 Hz are accepted.
        let plausible_periods = COUNTS_PER_REFRESH / 2..COUNTS_PER_REFRESH * 3 / 2;
        let refresh_period: NonZeroU32 = NonZeroU32::new(last_retrace.wrapping_sub(first))
            .filter(|period| plausible_periods.contains(&period.get()))
            .unwrap_or(NOMINAL_PERIOD);
        Self { refresh_period, last_retrace, start_phase: 0 }
    }

    /// Starts a frame at the time `now`, which is a retrace if `is_in_retrace`.
    pub fn start_frame(&mut self, now: u32, is_in_retrace: bool) {
        self.start_phase = if is_in_retrace {
            0
        } else {
            now.wrapping_sub(self.last_retrace) % self.refresh_period
        };
        self.last_retrace = now.wrapping_sub(self.start_phase);
    }

    /// Waits until the next retrace is `refresh_count` refreshes after the previous frame's, and
    /// returns when to transfer the frame.
    pub fn wait_until_due(&self, timer: &Timer, refresh_count: u32) -> Timing {
        let period: u32 = self.refresh_period.get();
        let retrace: u32 = self.get_nearest_retrace() + refresh_count * period;
        let now: u32 = timer.counts().wrapping_sub(self.last_retrace);
        let work_time: u32 = now.wrapping_sub(self.start_phase);
        if now < retrace - POLL_MARGIN && work_time < refresh_count * period {
            timer.wait_until(self.last_retrace.wrapping_add(retrace - period * 5 / 8));
            return Timing::Retrace;
        }
        // A late frame waits for a near retrace only if frames of its duration would then stay on
        // the retraces, which ends the tearing at little cost.
        let is_near = |time: u32| (POLL_MARGIN..period / 4).contains(&(period - time % period));
        if is_near(now) && is_near(work_time) { Timing::Retrace } else { Timing::Late }
    }

    /// Returns the number of refreshes for which the previous frame is displayed under `schedule`.
    pub fn count_refreshes(&self, timer: &Timer, schedule: TickSchedule) -> u32 {
        let (period, tick): (i32, i32) = (self.refresh_period.get() as i32, schedule.period);
        let lag: i32 = schedule.lag + self.get_nearest_retrace() as i32 - self.start_phase as i32;
        let round_to_refreshes = |time: i32| (time + period / 2) / period;
        let frame_start: u32 = self.last_retrace.wrapping_add(self.start_phase);
        let work_time = timer.counts().wrapping_sub(frame_start) as i32;
        let count: i32 = if tick < period + period / 16 || work_time > tick {
            1
        } else if schedule.is_lockstep || tick <= MAX_HELD_REFRESH_COUNT * period {
            // The usual count is kept until its error is 3/4 of a refresh. Rounding alone would
            // alternate whenever a tick is due midway between two retraces.
            let usual_count: i32 = round_to_refreshes(tick);
            let is_steady: bool = (usual_count * period + lag - tick).abs() < period * 3 / 4;
            if is_steady { usual_count } else { round_to_refreshes(tick - lag) }
        } else {
            // Frames without a tick are drawn, unless a slow one would delay the next tick. That
            // tick runs once the lag reaches a quarter of its period.
            let time_to_tick: i32 = tick / 4 - lag + i32::from(COUNTS_PER_TICK);
            let would_delay: bool = work_time > period && (time_to_tick - period) / 2 < work_time;
            if would_delay { time_to_tick / period + 1 } else { 1 }
        };
        count.max(1) as u32
    }

    /// Returns the time from `last_retrace` to the retrace that is nearest to the frame's start.
    fn get_nearest_retrace(&self) -> u32 {
        let period: u32 = self.refresh_period.get();
        if self.start_phase < period / 2 { 0 } else { period }
    }
}
