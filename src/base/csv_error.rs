//! The error type for CSV files, with the row and the column.

use core::fmt::{self, Display, Formatter};

use super::Decimal;
use crate::{Error, Name};

/// The length of the longest 8.3 file name. A full [`Name`] would leave no space in an [`Error`]
/// for the row and the column.
const FILE_NAME_LENGTH: usize = 12;

/// The reason why a CSV cell was rejected.
///
/// ```
/// use treize::map::csv::{Cause, Csv};
///
/// const TOO_HIGH: &Cause = &Cause::new("heights are up to 9");
/// let mut csv = Csv::new("HILL.CSV", &b"1,2\n3,40\n"[..])?;
/// let result = csv.for_each(&mut |_, height| if height > 9 { Err(TOO_HIGH) } else { Ok(()) });
/// assert_eq!(result.unwrap_err().to_string(), "HILL.CSV, row 2, column 2: heights are up to 9");
/// # Ok::<(), treize::Error>(())
/// ```
#[doc(alias = "CsvErrorMessage")]
#[derive(Debug)]
pub struct Cause {
    text: &'static str,
    /// The formatter, referenced only here so that a game that reads no CSV does not link it.
    format_error: fn(&CsvError, &mut Formatter) -> fmt::Result,
}

impl Cause {
    /// Creates a cause with the message `text`, which should state the problem and, if possible,
    /// the fix.
    pub const fn new(text: &'static str) -> Self {
        Self { text, format_error }
    }

    /// Returns the error message.
    #[doc(alias = "message")]
    pub fn text(&self) -> &'static str {
        self.text
    }
}

impl PartialEq for Cause {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Cause {}

/// An error in a CSV file, with the row and column numbers that a spreadsheet displays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CsvError {
    name: [u8; FILE_NAME_LENGTH],
    /// The row number, from 1, including header rows and empty rows.
    pub row: u16,
    /// The column number, from 1, including padding columns.
    pub column: u16,
    /// The reason why the cell was rejected.
    pub cause: &'static Cause,
}

impl Cause {
    /// Creates the error for this cause at `row` and `column` of the file called `name`.
    pub(crate) fn to_error(&'static self, name: Name, row: u16, column: u16) -> Error {
        let name = core::array::from_fn(|index| name.0[index]);
        Error::Csv(CsvError { name, row, column, cause: self })
    }
}

impl Display for CsvError {
    #[inline]
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        (self.cause.format_error)(self, formatter)
    }
}

fn format_error(error: &CsvError, formatter: &mut Formatter) -> fmt::Result {
    let mut name = Name::new("");
    name.0[..FILE_NAME_LENGTH].copy_from_slice(&error.name);
    let (row, column) = (Decimal(error.row.into()), Decimal(error.column.into()));
    write!(formatter, "{name}, row {row}, column {column}: {}", error.cause.text)
}
