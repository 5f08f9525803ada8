//! The bottom layer: errors, collections, and the plain types that devices report.

mod button;
mod collections;
mod colour;
mod csv_error;
mod error;
mod fault;
mod hardware;
pub mod hash;
mod kernel_macro;
pub mod key;
mod key_names;
mod message;
mod save_error;
mod sound;
mod stored_name;
mod stroke;

pub use button::Button;
pub use collections::{FixedString, FixedVec, Full, Handle, Pool};
pub use colour::{Palette, Rgb};
pub use csv_error::{Cause, CsvError};
pub use error::{Device, Error, Name};
pub use fault::Fault;
#[cfg(not(all(target_os = "none", feature = "com")))]
pub use hardware::BusTimes;
pub use hardware::{
    COUNTS_PER_REFRESH, COUNTS_PER_SECOND, COUNTS_PER_TICK, SCREEN_HEIGHT, SCREEN_WIDTH,
    TICKS_PER_SECOND,
};
pub(crate) use kernel_macro::kernel;
pub use key::Key;
pub(crate) use key::OVERRUN;
pub use message::{Decimal, Message, panic_with_values};
pub use save_error::{Mismatch, SaveError};
pub use sound::{BLOCK_FRAME_COUNT, Format, Hardware, Output};
pub use stored_name::StoredName;
pub use stroke::Stroke;
