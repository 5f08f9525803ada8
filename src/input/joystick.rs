//! An analogue joystick or a pad, on the game port.

use super::Stick;
use super::stick::MAX_DEFLECTION;
use crate::sys::joystick::{now, read, start_pulses};
use crate::time::Timer;

const MILLISECOND: u32 = Timer::COUNTS_PER_SECOND / 1000;
/// The timeout of an axis pulse, which never ends without a joystick. A 100 kΩ axis takes 1.1 ms at
/// full deflection.
const PULSE_TIMEOUT: u32 = 4 * MILLISECOND;
/// The minimum interval between measurements. A measurement is slow, so catch-up ticks share one.
const MEASUREMENT_INTERVAL: u32 = 10 * MILLISECOND;
/// The interval between attempts to detect an unplugged joystick.
const DETECTION_INTERVAL: u32 = 1000 * MILLISECOND;
/// The minimum pulse of a centred joystick, in timer counts. A port with no card may read as 0,
/// which measures as a shorter pulse.
const MIN_CENTRE_PULSE: u16 = 100;
const BUTTON_MASK: u8 = 0xF0;

/// The pulse lengths of one axis at both extremes and at the centre, in timer counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Travel {
    low: u16,
    centre: u16,
    high: u16,
}
crate::saved!(struct Travel { low, centre, high });

impl Travel {
    /// Estimates a range around `centre` that is narrower than any joystick's, so that both
    /// extremes are reachable before calibration.
    fn from_centre(centre: u16) -> Self {
        Self { low: centre / 2, centre, high: centre + centre / 2 }
    }

    /// Converts `pulse` to a deflection from −127 to 127. On each side, the first eighth is a dead
    /// zone and the last eighth saturates.
    fn to_deflection(self, pulse: u16) -> i8 {
        let end = if pulse < self.centre { self.low } else { self.high };
        let half_range = i32::from(end.abs_diff(self.centre));
        let offset = i32::from(pulse) - i32::from(self.centre);
        let deflection =
            (offset.abs() - half_range / 8) * MAX_DEFLECTION / (half_range * 3 / 4).max(1);
        (deflection.clamp(0, MAX_DEFLECTION) * offset.signum()) as i8
    }
}

/// The centre and the extremes of a joystick's axes, to save with the settings. The values do not
/// depend on the CPU's speed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Calibration {
    axes: [Travel; 2],
}
crate::saved!(struct Calibration { axes });

/// The first joystick on the game port, with two axes and up to four buttons.
///
/// ```
/// use treize::game::{Joy, Joystick};
/// use treize::prelude::*;
///
/// let mut game = Game::new(&Palette::BLACK)?;
/// let mut joystick = Joystick::open(game.timer());
/// let (mut ship, mut shots) = (Vec2::default(), 0);
/// while game.tick().is_some() {
///     let stick = joystick.poll();
///     ship += stick.position();
///     shots += u32::from(stick.pressed(Joy::Button1));
/// }
/// # Ok::<(), Error>(())
/// ```
#[doc(alias = "Gamepad")]
pub struct Joystick {
    was_detected: bool,
    /// The last measured pulse lengths, or `None` while the joystick is unplugged.
    pulses: Option<[u16; 2]>,
    measurement_time: u32,
    calibration: Calibration,
    is_calibrating: bool,
    stick: Stick,
}

impl Joystick {
    /// Detects a joystick, in at most 4 ms, and starts to [`calibrate`](Self::calibrate) it. If
    /// there is no joystick, [`poll`](Self::poll) never reads the port.
    pub fn open(timer: &Timer) -> Self {
        let mut joystick = Self {
            was_detected: false,
            pulses: None,
            measurement_time: timer.counts(),
            calibration: Calibration::default(),
            is_calibrating: false,
            stick: Stick::default(),
        };
        joystick.calibrate();
        joystick
    }

    /// Returns whether a joystick responded to the last measurement.
    #[doc(alias = "is_connected")]
    pub fn is_present(&self) -> bool {
        self.pulses.is_some()
    }

    /// Detects the joystick again and uses its current position as the centre. Later polls extend
    /// each axis's range to the extremes that they measure.
    pub fn calibrate(&mut self) {
        self.pulses = measure_pulses().filter(|&[x, y]| x.max(y) >= MIN_CENTRE_PULSE);
        self.was_detected |= self.is_present();
        if let Some(centre) = self.pulses {
            (self.calibration.axes, self.is_calibrating) = (centre.map(Travel::from_centre), true);
        }
    }

    /// Returns the current calibration, or `None` if no joystick has been detected.
    pub fn calibration(&self) -> Option<Calibration> {
        self.was_detected.then_some(self.calibration)
    }

    /// Applies a saved `calibration` and stops automatic calibration. `Calibration::default()` is
    /// ignored.
    pub fn set_calibration(&mut self, calibration: Calibration) {
        if calibration != Calibration::default() {
            (self.calibration, self.is_calibrating) = (calibration, false);
        }
    }

    /// Reads the joystick and returns its state for a new logic tick. Call this once per tick.
    pub fn poll(&mut self) -> Stick {
        if !self.was_detected {
            return self.stick;
        }
        let interval = if self.is_present() { MEASUREMENT_INTERVAL } else { DETECTION_INTERVAL };
        if let Some(now) = now().filter(|now| now.wrapping_sub(self.measurement_time) >= interval) {
            (self.pulses, self.measurement_time) = (measure_pulses(), now);
        }
        let (mut axes, mut buttons) = ([0; 2], 0);
        if let Some(pulses) = self.pulses {
            for ((axis, travel), pulse) in
                axes.iter_mut().zip(&mut self.calibration.axes).zip(pulses)
            {
                if self.is_calibrating {
                    (travel.low, travel.high) = (travel.low.min(pulse), travel.high.max(pulse));
                }
                *axis = travel.to_deflection(pulse);
            }
            buttons = !read() & BUTTON_MASK;
        }
        self.stick = self.stick.compute_next_state(axes, buttons);
        self.stick
    }
}

/// A measured pulse length, and the width of the interval in which the pulse ended.
#[derive(Clone, Copy)]
struct Reading {
    pulse: u16,
    uncertainty: u32,
}

/// Measures the pulses of both axes, or returns `None` on timeout. Interrupts stay enabled for the
/// sound, so a measurement is repeated if an interrupt hides a pulse's end.
fn measure_pulses() -> Option<[u16; 2]> {
    const MAX_ATTEMPT_COUNT: u32 = 4;
    let mut best = [Reading { pulse: 0, uncertainty: u32::MAX }; 2];
    for _ in 0..MAX_ATTEMPT_COUNT {
        let min_iteration_time = refine_readings(&mut best)?;
        if best.iter().all(|reading| reading.uncertainty <= 3 * min_iteration_time + 20) {
            break;
        }
    }
    Some([best[0].pulse, best[1].pulse])
}

/// Measures both pulses once, and updates each of `best` whose uncertainty is higher. Returns the
/// duration of the shortest polling iteration, or `None` on timeout.
fn refine_readings(best: &mut [Reading; 2]) -> Option<u32> {
    let start = now()?;
    start_pulses();
    let trigger_time = now()?.wrapping_sub(start);
    // A pulse ends between the time before the previous read and the time after this read.
    let (mut before_previous_read, mut before_read, mut min_iteration_time, mut pending_axes) =
        (0, trigger_time, PULSE_TIMEOUT / 100, 0b11);
    while pending_axes != 0 {
        let ended_axes = pending_axes & !read();
        let after_read = now()?.wrapping_sub(start);
        let uncertainty = after_read.wrapping_sub(before_previous_read).max(trigger_time);
        for (axis, reading) in best.iter_mut().enumerate() {
            if ended_axes & 1 << axis != 0 && uncertainty < reading.uncertainty {
                *reading = Reading {
                    pulse: after_read.midpoint(before_previous_read).min(PULSE_TIMEOUT) as u16,
                    uncertainty,
                };
            }
        }
        pending_axes &= !ended_axes;
        if pending_axes != 0 && before_read >= PULSE_TIMEOUT {
            return None;
        }
        (min_iteration_time, before_previous_read, before_read) =
            (min_iteration_time.min(after_read.wrapping_sub(before_read)), before_read, after_read);
    }
    Some(min_iteration_time)
}
