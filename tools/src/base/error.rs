//! The error type of `cargo-treize`: a message for the user.

use std::fmt;

/// An error message that gives the location, the cause and, where possible, the fix.
pub struct Error(String);

/// The result of a fallible `cargo-treize` operation.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// Creates an error with the text `message`.
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Writes the unquoted message, because `fn main() -> Result` and a failed test print this form.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// An extension of `Result` that adds a location, such as a path, to the error.
pub trait Context<T> {
    /// Prefixes the error's message with `location` and a colon.
    fn context(self, location: impl fmt::Display) -> Result<T>;
}

impl<T, E: fmt::Display> Context<T> for std::result::Result<T, E> {
    fn context(self, location: impl fmt::Display) -> Result<T> {
        self.map_err(|cause| Error(format!("{location}: {cause}")))
    }
}

/// Returns an [`Error`] with a formatted message.
#[macro_export]
macro_rules! bail {
    ($($message:tt)*) => {
        return Err($crate::Error::new(format!($($message)*)))
    };
}
