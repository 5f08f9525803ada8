//! A simulated game port. Each read advances the simulated clock, as a read takes time on a PC.

use core::cell::Cell;

use super::timer::NOW;

/// A joystick on the simulated game port.
#[derive(Clone, Copy, Debug)]
pub struct GamePort {
    /// The resistance of the x and y axes, from 0 to about 100,000 ohms, or `None` if unplugged.
    #[doc(alias = "resistance")]
    pub ohms: Option<[u32; 2]>,
    /// The state of each of the four buttons: `true` if pressed.
    pub buttons: [bool; 4],
    /// The duration of a port read in timer counts (1,193,182 Hz): 2 on a fast PC, 30 on a slow PC.
    pub counts_per_read: u32,
    /// The period and the duration, in timer counts, of a simulated interrupt that delays reads.
    pub interrupts: Option<(u32, u32)>,
}

impl GamePort {
    /// A game port with no joystick, which is the initial state.
    #[doc(alias = "UNPLUGGED")]
    pub const EMPTY: Self =
        Self { ohms: None, buttons: [false; 4], counts_per_read: 5, interrupts: None };
    /// A joystick with both axes centred and no button pressed.
    #[doc(alias = "CENTERED")]
    pub const CENTRED: Self = Self { ohms: Some([50_000; 2]), ..Self::EMPTY };
}

std::thread_local! {
    static PORT: Cell<GamePort> = const { Cell::new(GamePort::EMPTY) };
    static PULSE_START_TIME: Cell<u64> = const { Cell::new(0) };
}

/// Sets the current thread's simulated joystick to `port`, to plug it in or to move it.
#[doc(alias = "set_joystick")]
pub fn set_game_port(port: GamePort) {
    PORT.set(port);
}

/// Triggers the axis timers. Each axis bit stays set for a time that grows with its resistance.
pub fn start_pulses() {
    PULSE_START_TIME.set(NOW.get());
}

/// Reads the game port: bits 0 to 3 are the axes, and bits 4 to 7 the buttons, 0 when pressed.
pub fn read() -> u8 {
    let GamePort { ohms, buttons, counts_per_read, interrupts } = PORT.get();
    let (before, after) = (NOW.get(), NOW.get() + u64::from(counts_per_read));
    let interrupt =
        interrupts.filter(|&(period, _)| before / u64::from(period) != after / u64::from(period));
    NOW.set(after + interrupt.map_or(0, |(_, counts)| counts.into()));
    // A pulse lasts for 24.2 µs, and 0.011 more for each ohm.
    let microseconds = (NOW.get() - PULSE_START_TIME.get()) as f64 / 1.193_182;
    let is_axis_high =
        |axis: usize| ohms.is_none_or(|ohms| microseconds < 24.2 + 0.011 * f64::from(ohms[axis]));
    let bits =
        [is_axis_high(0), is_axis_high(1), true, true].into_iter().chain(buttons.map(|down| !down));
    bits.rev().fold(0, |byte, bit| byte << 1 | u8::from(bit))
}

/// Returns the simulated time in timer counts.
pub fn now() -> Option<u32> {
    Some(NOW.get() as u32)
}
