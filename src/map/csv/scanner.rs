//! The CSV tokeniser, which splits bytes into rows and cells.

use super::Cause;
use super::source::{Cursor, Source};

const NOT_TEXT: &Cause =
    &Cause::new("this is UTF-16 or a workbook, not plain text; save it as CSV in UTF-8");
const UNCLOSED_QUOTE: &Cause = &Cause::new("this cell's quote is never closed");
const TOO_MANY_LINES: &Cause = &Cause::new("a file has up to 65535 lines");

/// The separator value that represents any run of whitespace.
pub const WHITESPACE: u8 = b' ';
/// The separators by increasing priority: an earlier one may be padding or part of a number.
const SEPARATORS: [u8; 4] = [WHITESPACE, b'\t', b',', b';'];
/// The end-of-file marker that DOS editors append.
const CTRL_Z: u8 = 0x1A;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cell {
    Empty,
    Number(i32),
    /// An integer outside the range of `i32`.
    Overflow,
    Text,
}

pub struct Scanner<'a> {
    pub bytes: Cursor<'a>,
    pub separator: u8,
    /// The row of the last cell that was read, from 1. `column` is its column.
    pub row: u16,
    pub column: u16,
    row_has_more: bool,
    /// The last row that had a quoted cell, or 0.
    last_quoted_row: u16,
}

impl<'a> Scanner<'a> {
    pub fn new(source: &'a mut dyn Source, separator: u8) -> Self {
        let mut bytes = Cursor::new(source);
        bytes.consume_prefix("\u{FEFF}".as_bytes());
        Self { bytes, separator, row: 0, column: 0, row_has_more: false, last_quoted_row: 0 }
    }

    /// Advances to the next row that is not a comment. Returns false at the end of the source.
    pub fn next_row(&mut self) -> Result<bool, &'static Cause> {
        while self.row_has_more {
            self.next_cell()?;
        }
        while self.bytes.peek().is_some() {
            self.row = self.row.checked_add(1).ok_or(TOO_MANY_LINES)?;
            // A comment needs the space, because `#REF!` is a spreadsheet's error value.
            if !self.bytes.consume_prefix(b"# ") {
                (self.column, self.row_has_more) = (0, true);
                return Ok(true);
            }
            while self.bytes.next_if(|byte| !ends_line(byte)).is_some() {}
            self.end_line();
        }
        Ok(false)
    }

    /// Returns whether the row just read, whose cells are all empty, had no separator and no quote.
    pub fn is_blank_line(&self) -> bool {
        self.column == 1 && self.last_quoted_row != self.row
    }

    /// Returns the separator that the next row declares, as in Excel's `sep=;`. Consumes nothing.
    pub fn declared_separator(&mut self) -> Option<u8> {
        self.look_ahead(|bytes| {
            bytes.consume(b'"');
            bytes
                .consume_prefix(b"sep=")
                .then(|| bytes.next_if(|byte| b",;\t| ".contains(&byte)))?
        })
    }

    /// Returns the separator of highest priority in the next row. Consumes nothing.
    pub fn detect_separator(&mut self) -> u8 {
        self.look_ahead(|bytes| {
            let (mut best, mut quoted) = (0, false);
            while let Some(byte) = bytes.next_if(|byte| !ends_line(byte)) {
                quoted ^= byte == b'"';
                if !quoted {
                    best = best.max(
                        SEPARATORS.iter().position(|&candidate| candidate == byte).unwrap_or(0),
                    );
                }
            }
            SEPARATORS[best]
        })
    }

    fn look_ahead<T>(&mut self, inspect: impl FnOnce(&mut Cursor) -> T) -> T {
        let start = self.bytes.offset();
        let result = inspect(&mut self.bytes);
        self.bytes.rewind(start);
        result
    }

    /// Returns the next cell, or `None` at the end of the row.
    #[inline]
    pub fn next_cell(&mut self) -> Result<Option<Cell>, &'static Cause> {
        if !self.row_has_more {
            return Ok(None);
        }
        self.column = self.column.saturating_add(1);
        self.skip_blanks();
        let mut cell =
            if self.bytes.consume(b'"') { self.read_quoted_cell()? } else { self.read_integer() };
        let separator = self.separator;
        while !self.bytes.consume(separator) {
            match self.bytes.next_if(|byte| !ends_line(byte)) {
                None => {
                    self.end_line();
                    break;
                }
                Some(0) => return Err(NOT_TEXT),
                Some(byte) if !is_blank(byte) => cell = Cell::Text,
                Some(_) if separator == WHITESPACE => break,
                Some(_) => {}
            }
        }
        Ok(Some(cell))
    }

    /// Reads a cell from after its opening quote, up to and including the closing quote.
    fn read_quoted_cell(&mut self) -> Result<Cell, &'static Cause> {
        self.last_quoted_row = self.row;
        self.skip_blanks();
        let mut cell = self.read_integer();
        loop {
            match self.bytes.next_if(|_| true).ok_or(UNCLOSED_QUOTE)? {
                0 => return Err(NOT_TEXT),
                b'"' if !self.bytes.consume(b'"') => return Ok(cell),
                byte if is_blank(byte) => {}
                _ => cell = Cell::Text,
            }
        }
    }

    /// Reads the longest prefix that can be part of an integer.
    #[inline(always)]
    fn read_integer(&mut self) -> Cell {
        let sign = self.bytes.next_if(|byte| matches!(byte, b'-' | b'+'));
        let Some(first) = self.bytes.next_if(|byte| byte.is_ascii_digit()) else {
            return if sign.is_some() { Cell::Text } else { Cell::Empty };
        };
        let mut magnitude = u32::from(first - b'0');
        while let Some(digit) = self.bytes.next_if(|byte| byte.is_ascii_digit()) {
            magnitude = magnitude.saturating_mul(10).saturating_add((digit - b'0').into());
        }
        // A number format may add `.0` or `.00`. `.000` may be a thousands group, so it is
        // rejected.
        let separator = self.separator;
        if self.bytes.next_if(|byte| byte != separator && matches!(byte, b'.' | b',')).is_some() {
            if !self.bytes.consume(b'0') {
                return Cell::Text;
            }
            self.bytes.consume(b'0');
        }
        let number = match sign {
            Some(b'-') => 0_i32.checked_sub_unsigned(magnitude),
            _ => magnitude.try_into().ok(),
        };
        number.map_or(Cell::Overflow, Cell::Number)
    }

    #[inline(always)]
    fn skip_blanks(&mut self) {
        let separator = self.separator;
        let is_padding = |byte| is_blank(byte) && (byte != separator || byte == WHITESPACE);
        while self.bytes.next_if(is_padding).is_some() {}
    }

    fn end_line(&mut self) {
        self.bytes.consume(b'\r');
        self.bytes.consume(b'\n');
        self.row_has_more = false;
    }
}

#[inline(always)]
fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | CTRL_Z)
}

#[inline(always)]
fn ends_line(byte: u8) -> bool {
    matches!(byte, b'\r' | b'\n')
}
