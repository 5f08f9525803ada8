//! The timer and the tick rate.

mod rate;
mod timer;

pub use rate::Rate;
pub use timer::Timer;
