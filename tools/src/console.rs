//! Terminal output that tolerates a closed pipe, on which `println!` would panic.

use std::io::{
    ErrorKind, Write, {self},
};

use cargo_treize::{Context, Result};

/// Prints a line on standard output, as [`write()`] does.
macro_rules! print_line {
    ($($message:tt)*) => {
        $crate::console::write(&(format!($($message)*) + "\n"))
    };
}

/// Prints a line on standard error, and ignores a write error.
macro_rules! print_error_line {
    ($($message:tt)*) => {{
        use std::io::Write;
        let _ = writeln!(std::io::stderr(), $($message)*);
    }};
}

/// Writes `text` to standard output. A closed pipe, as after `| head`, is not an error.
pub fn write(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("standard output"),
    }
}
