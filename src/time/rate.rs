//! The tick rate, and conversions between logic ticks and milliseconds.

use super::Timer;

/// A tick rate, in logic ticks per second, which converts between ticks and milliseconds.
///
/// ```
/// use treize::game::Rate;
///
/// const RATE: Rate = Rate::new(35);
/// const RELOAD: i32 = RATE.ticks(400);
/// assert_eq!((RELOAD, RATE.milliseconds(RELOAD)), (14, 400));
/// ```
#[doc(alias = "TickRate")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rate(u16);

impl Rate {
    /// The default rate of a [`Game`](crate::game::Game): 70 ticks per second, one for each VGA
    /// refresh.
    #[doc(alias = "DEFAULT")]
    pub const USUAL: Self = Self(70);

    /// Creates a rate of `ticks_per_second`, clamped to the range 1 to 560.
    #[inline]
    pub const fn new(ticks_per_second: u16) -> Self {
        const MAX_RATE: u16 = Timer::TICKS_PER_SECOND as u16;
        Self(match ticks_per_second {
            0 => 1,
            MAX_RATE.. => MAX_RATE,
            rate => rate,
        })
    }

    /// Returns the number of logic ticks per second.
    #[inline]
    pub const fn ticks_per_second(self) -> u16 {
        self.0
    }

    /// Converts `ticks` to milliseconds, rounded down. Returns 0 if `ticks` is negative, and wraps
    /// after 49 days.
    #[doc(alias = "ticks_to_milliseconds")]
    #[inline]
    pub const fn milliseconds(self, ticks: i32) -> u32 {
        let (ticks, rate) = (if ticks < 0 { 0 } else { ticks as u32 }, self.0 as u32);
        (ticks / rate).wrapping_mul(1000).wrapping_add(ticks % rate * 1000 / rate)
    }

    /// Converts `milliseconds`, of at most 44 days, to the nearest number of ticks.
    #[doc(alias = "milliseconds_to_ticks")]
    #[inline]
    pub const fn ticks(self, milliseconds: u32) -> i32 {
        let rate = self.0 as u32;
        (milliseconds / 1000 * rate + (milliseconds % 1000 * rate + 500) / 1000) as i32
    }
}

impl From<u16> for Rate {
    #[inline]
    fn from(ticks_per_second: u16) -> Self {
        Self::new(ticks_per_second)
    }
}
