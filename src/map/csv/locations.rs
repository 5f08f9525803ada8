//! The source locations of a grid's rows, for the error messages of `cargo-treize`.

use std::vec::Vec;

use super::{Csv, Source, scan};
use crate::Error;

impl<S: Source> Csv<S> {
    /// Returns the file row and column of each grid row's first cell, numbered as in a spreadsheet.
    /// Available only on the host.
    #[doc(hidden)]
    pub fn places(&mut self) -> Result<Vec<(u16, u16)>, Error> {
        let (layout, mut locations) = (self.layout, Vec::new());
        scan(self.name, &mut self.source, layout.separator, |scanner| {
            while scanner.next_row()? {
                if scanner.row >= layout.first_row
                    && layout.read_row(scanner, 0, 1, &mut |_, _| Ok(()))?
                {
                    locations.push((scanner.row, layout.margin + 1));
                }
            }
            Ok(locations)
        })
    }
}
