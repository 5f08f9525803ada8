//! A reader for grids of integers in CSV files, from Tiled, a spreadsheet or a text editor.
//!
//! The asset pipeline and a running game use the same reader. The reader streams, so a file of any
//! size uses one kilobyte of stack and no far memory.

#[cfg(not(target_os = "none"))]
mod locations;
mod scanner;
mod source;
mod tiles;
mod tmx;

use scanner::{Cell, Scanner, WHITESPACE};
pub use source::Source;

use super::TileMap;
pub use crate::base::{Cause, CsvError};
use crate::fs::File;
use crate::math::Point;
use crate::{Error, Name};

const NO_INTEGERS: &Cause =
    &Cause::new("no row has integers between commas, semicolons, tabs or spaces");
const NOT_AN_INTEGER: &Cause =
    &Cause::new("not an integer in plain digits, or the separator changes here");
const INTEGER_OVERFLOW: &Cause =
    &Cause::new("this number is too large for an i32; in Tiled, use File > Export As > CSV");
const EMPTY_CELL: &Cause =
    &Cause::new("this cell is empty; write its number (-1 is no tile, but not in a terrain map)");
const EMPTY_ROW: &Cause = &Cause::new(
    "this row of empty cells is inside the map; fill it (-1 is no tile, but not in a terrain map) or delete it",
);
const ROW_TOO_SHORT: &Cause = &Cause::new("this row is shorter than the first");
const ROW_TOO_LONG: &Cause = &Cause::new("this row is longer than the first");
const AMBIGUOUS_TITLE: &Cause =
    &Cause::new("words where numbers belong; if this is a title, start it with `# `");
const MAP_TOO_LARGE: &Cause = &Cause::new("a map has up to 2048 columns and 2048 rows");

/// A callback that receives a cell's position, from (0, 0), and its value, and may reject the cell.
pub type Visit<'a, T> = &'a mut dyn FnMut(Point, T) -> Result<(), &'static Cause>;

/// A validated CSV file that holds a rectangular grid of integers.
///
/// ```
/// use treize::map::csv::Csv;
/// use treize::math::Point;
///
/// let mut csv = Csv::new("HILL.CSV", &b"The hill;;\r\n1;2;3\r\n4;5;6\r\n"[..])?;
/// assert_eq!(csv.size(), Point::new(3, 2));
/// let mut last_column = 0;
/// csv.for_each(&mut |cell, height| Ok(last_column += if cell.x == 2 { height } else { 0 }))?;
/// assert_eq!(last_column, 9);
/// # Ok::<(), treize::Error>(())
/// ```
pub struct Csv<S> {
    source: S,
    name: Name,
    layout: Layout,
    row_count: i32,
}

impl Csv<File> {
    /// Opens and validates the file at the DOS path `path`.
    pub fn open(path: &str) -> Result<Self, Error> {
        let file = File::open(path)?;
        Self::with_name(file.name(), file)
    }
}

impl<S: Source> Csv<S> {
    /// Validates `source`. Error messages use `name` as the file name.
    pub fn new(name: &str, source: S) -> Result<Self, Error> {
        Self::with_name(Name::new(name), source)
    }

    fn with_name(name: Name, mut source: S) -> Result<Self, Error> {
        let layout = scan(name, &mut source, WHITESPACE, Layout::detect)?;
        if layout.has_trailing_comma {
            scan(name, &mut source, layout.separator, |scanner| layout.reject_tmx_data(scanner))?;
        }
        let mut csv = Self { source, name, layout, row_count: TileMap::LARGEST };
        csv.row_count = csv.read_rows(&mut |_, _| Ok(()))?;
        Ok(csv)
    }

    /// Returns the column count and the row count, each from 1 to [`TileMap::LARGEST`].
    #[doc(alias = "dimensions")]
    pub fn size(&self) -> Point {
        Point::new((self.layout.last_column - self.layout.margin).into(), self.row_count)
    }

    /// Calls `visit` for each number, row by row. A [`Cause`] from `visit` becomes an error at that
    /// cell.
    pub fn for_each(&mut self, visit: Visit<i32>) -> Result<(), Error> {
        self.read_rows(visit).map(drop)
    }

    fn read_rows(&mut self, visit: Visit<i32>) -> Result<i32, Error> {
        let Self { name, layout, row_count, .. } = *self;
        scan(name, &mut self.source, layout.separator, |scanner| {
            layout.read_rows(scanner, row_count, visit)
        })
    }
}

/// Runs `pass` over `source` from the start, and adds the scanner's row and column to any error.
fn scan<T>(
    name: Name,
    source: &mut dyn Source,
    separator: u8,
    pass: impl FnOnce(&mut Scanner) -> Result<T, &'static Cause>,
) -> Result<T, Error> {
    let mut scanner = Scanner::new(source, separator);
    let result = pass(&mut scanner);
    scanner.bytes.check_status()?;
    result.map_err(|cause| cause.to_error(name, scanner.row, scanner.column))
}

/// The position of the grid in its file, detected from the first row of numbers.
#[derive(Clone, Copy)]
struct Layout {
    separator: u8,
    first_row: u16,
    /// The number of empty columns to the left of the grid.
    margin: u16,
    last_column: u16,
    /// Whether the first row ends with exactly one comma.
    has_trailing_comma: bool,
}

impl Layout {
    fn detect(scanner: &mut Scanner) -> Result<Self, &'static Cause> {
        let mut declared = None;
        while scanner.next_row()? {
            declared = declared.or_else(|| scanner.declared_separator());
            scanner.separator = declared.unwrap_or_else(|| scanner.detect_separator());
            let RowExtent { margin, last_column, has_numbers } = RowExtent::scan_row(scanner)?;
            if has_numbers {
                let (separator, first_row) = (scanner.separator, scanner.row);
                let has_trailing_comma = separator == b',' && scanner.column - last_column == 1;
                return Ok(Self { separator, first_row, margin, last_column, has_trailing_comma });
            }
        }
        (scanner.row, scanner.column) = (1, 1);
        Err(NO_INTEGERS)
    }

    /// Visits up to `max_row_count` rows, and returns the number of rows that were read.
    fn read_rows(
        self,
        scanner: &mut Scanner,
        max_row_count: i32,
        visit: Visit<i32>,
    ) -> Result<i32, &'static Cause> {
        let mut y = 0;
        // A row of empty cells is padding unless a row of numbers follows it.
        let mut first_empty_row: Option<u16> = None;
        while scanner.next_row()? {
            if scanner.row < self.first_row {
                self.check_title(scanner)?;
            } else if self.read_row(scanner, y, max_row_count, visit)? {
                if let Some(row) = first_empty_row {
                    (scanner.row, scanner.column) = (row, self.margin + 1);
                    return Err(EMPTY_ROW);
                }
                y += 1;
            } else if !scanner.is_blank_line() {
                first_empty_row.get_or_insert(scanner.row);
            }
        }
        Ok(y)
    }

    /// Rejects a title row that has numbers or is as wide as the grid. Such a row may be column
    /// headings, or tiles that Tiled exported by name.
    fn check_title(self, scanner: &mut Scanner) -> Result<(), &'static Cause> {
        let is_declaration = scanner.declared_separator().is_some();
        let title = RowExtent::scan_row(scanner)?;
        let is_as_wide = title.last_column - title.margin == self.last_column - self.margin;
        scanner.column = title.margin + 1;
        if !is_declaration && (title.has_numbers || is_as_wide) {
            Err(AMBIGUOUS_TITLE)
        } else {
            Ok(())
        }
    }

    /// Visits the cells of grid row `y`. Returns false if the row is empty.
    fn read_row(
        self,
        scanner: &mut Scanner,
        y: i32,
        max_row_count: i32,
        visit: Visit<i32>,
    ) -> Result<bool, &'static Cause> {
        let mut last_read_column = self.margin;
        while let Some(cell) = scanner.next_cell()? {
            let x = i32::from(last_read_column - self.margin);
            match cell {
                Cell::Empty => continue,
                Cell::Text => return Err(NOT_AN_INTEGER),
                Cell::Overflow => return Err(INTEGER_OVERFLOW),
                _ if scanner.column <= self.margin => {
                    scanner.row = self.first_row;
                    return Err(EMPTY_CELL);
                }
                _ if last_read_column == self.last_column => return Err(ROW_TOO_LONG),
                _ if scanner.column - last_read_column > 1 => {
                    scanner.column = last_read_column + 1;
                    return Err(EMPTY_CELL);
                }
                _ if x == TileMap::LARGEST || y == max_row_count => return Err(MAP_TOO_LARGE),
                Cell::Number(number) => visit(Point::new(x, y), number)?,
            }
            last_read_column += 1;
        }
        if last_read_column != self.margin && last_read_column < self.last_column {
            scanner.column = last_read_column + 1;
            return Err(ROW_TOO_SHORT);
        }
        Ok(last_read_column != self.margin)
    }
}

/// The range of a row's non-empty cells.
#[derive(Default)]
struct RowExtent {
    margin: u16,
    last_column: u16,
    has_numbers: bool,
}

impl RowExtent {
    fn scan_row(scanner: &mut Scanner) -> Result<Self, &'static Cause> {
        let mut extent = Self::default();
        while let Some(cell) = scanner.next_cell()? {
            if cell == Cell::Empty {
                continue;
            }
            let is_first = extent.last_column == 0;
            if is_first {
                extent.margin = scanner.column - 1;
            }
            extent.last_column = scanner.column;
            // When split at whitespace, a title such as `Level 1` also has a number.
            extent.has_numbers |=
                cell != Cell::Text && (is_first || scanner.separator != WHITESPACE);
        }
        Ok(extent)
    }
}
