//! The engine's error type, and the device and file names that errors contain.

use core::fmt::{self, Write};

use super::{CsvError, Decimal, Fault, SaveError};

/// An error that a game can recover from, or return from `main` to have it printed.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// Far memory has no free block of `needed` bytes.
    OutOfMemory {
        /// The requested size, in bytes.
        needed: usize,
        /// The size of the largest free block, in bytes.
        free: usize,
    },
    /// A file or an asset could not be read or written.
    File {
        /// The name of the file or asset, without the directory.
        name: Name,
        /// The kind of file error.
        fault: Fault,
    },
    /// An image file could not be loaded.
    #[doc(alias = "Image")]
    Picture {
        /// The image file's name, without the directory.
        name: Name,
        /// The reason why the image was rejected. Text is linked only into a game that loads
        /// images, and the thin pointer keeps `Error` small.
        cause: &'static &'static str,
    },
    /// A CSV file has an invalid cell.
    Csv(CsvError),
    /// A save is intact, but has a field or a variant that the game's types cannot load.
    Save(SaveError),
    /// The device is already open.
    InUse(Device),
    /// An argument, a capacity or the engine's state violates the limit that the message states.
    #[doc(alias = "InvalidArgument")]
    Limit(&'static str),
}

#[cfg(target_os = "none")]
const _: () =
    assert!(size_of::<Error>() == 24, "Error must be 24 bytes: every fallible call copies it");

/// A device that only one owner can have open at a time. An exit restores the devices in this
/// order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Device {
    /// The sound hardware, which [`Audio`](crate::audio::Audio) owns.
    Sound,
    /// The keyboard, which [`Keyboard`](crate::game::Keyboard) owns.
    Keyboard,
    /// The interval timer, which [`Timer`](crate::game::Timer) owns.
    Timer,
    /// The VGA, which [`Screen`](crate::gfx::Screen) owns.
    Screen,
}

impl Device {
    pub(crate) const COUNT: usize = 4;
}

/// Writes the error message. Every program that returns an error from `main` links this code, so it
/// avoids `write!`.
impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let text = match *self {
            Self::OutOfMemory { needed, free } => {
                formatter.write_str("not enough memory: free at least ")?;
                Decimal((needed - free).div_ceil(1024) as u32).fmt(formatter)?;
                " KB more"
            }
            Self::File { ref name, fault } => name.write_prefix(fault.message(), formatter)?,
            Self::Picture { ref name, cause } => name.write_prefix(cause, formatter)?,
            Self::Csv(ref error) => return error.fmt(formatter),
            Self::Save(ref error) => return error.fmt(formatter),
            Self::InUse(Device::Sound) => "the audio is already open",
            Self::InUse(Device::Keyboard) => "the keyboard is already open",
            Self::InUse(Device::Timer) => "the timer is already open",
            Self::InUse(Device::Screen) => "the screen is already open",
            Self::Limit(message) => message,
        };
        formatter.write_str(text)
    }
}

/// Writes the same message as `Display`, since `fn main() -> Result` prints the `Debug` form.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl core::error::Error for Error {}

/// The name of a file or an asset, truncated to [`Name::CAPACITY`] ASCII characters.
#[doc(alias = "FileName")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Name(pub(crate) [u8; Name::CAPACITY]);

impl Name {
    /// The maximum length of a name, in characters.
    pub const CAPACITY: usize = 19;

    /// Creates a name from the first [`CAPACITY`](Self::CAPACITY) bytes of `name`. Each non-ASCII
    /// byte becomes `?`.
    pub const fn new(name: &str) -> Self {
        let (name, mut bytes, mut index) = (name.as_bytes(), [0; Self::CAPACITY], 0);
        while index < name.len() && index < Self::CAPACITY {
            bytes[index] = if name[index].is_ascii() { name[index] } else { b'?' };
            index += 1;
        }
        Self(bytes)
    }

    /// Writes the name and a colon, and returns `message` for the caller to write.
    fn write_prefix<'a>(
        &self,
        message: &'a str,
        formatter: &mut fmt::Formatter,
    ) -> Result<&'a str, fmt::Error> {
        fmt::Display::fmt(self, formatter)?;
        formatter.write_str(": ").and(Ok(message))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut bytes = self.0.iter().take_while(|&&byte| byte != 0);
        bytes.try_for_each(|&byte| formatter.write_char(byte.into()))
    }
}
