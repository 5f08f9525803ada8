//! Command-line arguments, standard output and the exit code.

use core::fmt::Arguments;

use crate::base::FixedString;
use crate::sys;

/// Exits with the exit code `code`, after silencing the sound and restoring text mode, the keyboard
/// and the timer.
pub fn exit(code: u8) -> ! {
    sys::process::exit(code)
}

/// Writes the formatted `text` to standard output; see [`println!`](crate::println).
pub fn print(text: Arguments) {
    sys::console::print(text);
}

/// Writes a formatted line to standard output.
///
/// Text never overwrites graphics. While the screen is open, output that is not redirected is
/// buffered, and its last 2 KB are printed when text mode is restored.
#[macro_export]
macro_rules! println {
    () => { $crate::print(format_args!("\n")) };
    ($($text:tt)+) => { $crate::print(format_args!("{}\n", format_args!($($text)+))) };
}

/// Returns the command-line arguments, without the program's name.
///
/// ```
/// let quiet = treize::args().iter().any(|argument| argument.eq_ignore_ascii_case("/QUIET"));
/// # assert!(!quiet);
/// ```
pub fn args() -> Args {
    let mut line = FixedString::new();
    for byte in sys::process::command_line() {
        // DOS allows 126 characters; only the host can have more.
        let _ = line.push(if byte.is_ascii() { byte.into() } else { '?' });
    }
    Args(line)
}

/// The command-line arguments that [`args`] returns. Each non-ASCII byte is replaced with `?`.
pub struct Args(FixedString<126>);

impl Args {
    /// Returns an iterator over the arguments, which are separated by spaces and tabs.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.split_ascii_whitespace()
    }
}
