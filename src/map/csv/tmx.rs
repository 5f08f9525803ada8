//! Detects layer data copied from a Tiled `.tmx` file, whose tile numbers start at 1.

use super::scanner::{Cell, Scanner};
use super::{Cause, Layout};

const TMX_DATA: &Cause = &Cause::new(
    "every row but the last ends with a comma, as in a .tmx file, whose tiles count from 1; in Tiled, use File > Export As > CSV, or if they count from 0, remove those commas",
);

impl Layout {
    /// Returns an error if no number is negative and every row but the last ends with a comma. The
    /// rows end at the end of the file, or at text such as `</data>`. `read_rows` reports any other
    /// error.
    pub(super) fn reject_tmx_data(self, scanner: &mut Scanner) -> Result<(), &'static Cause> {
        let mut has_final_row: bool = false;
        'rows: while scanner.next_row()? {
            if scanner.row < self.first_row {
                continue;
            }
            let mut has_number: bool = false;
            while let Some(cell) = scanner.next_cell()? {
                match cell {
                    Cell::Empty => {}
                    Cell::Text if has_final_row => break 'rows,
                    Cell::Number(0..) | Cell::Overflow if !has_final_row => has_number = true,
                    _ => return Ok(()),
                }
            }
            has_final_row |= has_number && scanner.column == self.last_column;
        }
        if !has_final_row {
            return Ok(());
        }
        (scanner.row, scanner.column) = (self.first_row, self.last_column + 1);
        Err(TMX_DATA)
    }
}
