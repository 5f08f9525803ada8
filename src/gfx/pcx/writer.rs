//! Encoding of rows of pixels as a 256-colour PCX file.

use super::{MAX_SIDE, PALETTE_MARKER, RUN_FLAG, WriteError, header};
use crate::gfx::Palette;

const BUFFER_SIZE: usize = 512;
const MAX_RUN_LENGTH: usize = !RUN_FLAG as usize;

/// A streaming encoder that writes a 256-colour image from top to bottom, and passes the file to a
/// closure in chunks.
///
/// The file is complete only after [`finish`](Self::finish).
#[doc(alias = "Encoder")]
pub struct Writer<F> {
    sink: F,
    width: u16,
    rows_left: u16,
    buffer: [u8; BUFFER_SIZE],
    buffered: usize,
}

impl<E, F: FnMut(&[u8]) -> Result<(), E>> Writer<F> {
    /// Starts a file that is written to `sink`. `width` and `height` must be from 1 to
    /// [`MAX_SIDE`].
    pub fn new(width: u16, height: u16, sink: F) -> Result<Self, WriteError<E>> {
        if ![width, height].iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            return Err(WriteError::Size);
        }
        let buffer = [0; BUFFER_SIZE];
        let mut writer = Self { sink, width, rows_left: height, buffer, buffered: 0 };
        writer.append(&header::encode_indexed(width, height))?;
        Ok(writer)
    }

    /// Encodes the next `row`, whose length must equal the image's width.
    pub fn write_row(&mut self, row: &[u8]) -> Result<(), WriteError<E>> {
        if row.len() != usize::from(self.width) || self.rows_left == 0 {
            return Err(WriteError::Rows);
        }
        self.rows_left -= 1;
        let mut start = 0;
        while let Some(&value) = row.get(start) {
            let mut count = 1;
            while count < MAX_RUN_LENGTH && row.get(start + count) == Some(&value) {
                count += 1;
            }
            match (count, value) {
                (1, ..RUN_FLAG) => self.append(&[value])?,
                _ => self.append(&[RUN_FLAG | count as u8, value])?,
            }
            start += count;
        }
        if !self.width.is_multiple_of(2) {
            self.append(&[0])?;
        }
        Ok(())
    }

    /// Appends `palette` and flushes the buffer. All rows must have been written.
    pub fn finish(mut self, palette: &Palette) -> Result<(), WriteError<E>> {
        if self.rows_left != 0 {
            return Err(WriteError::Rows);
        }
        self.append(&[PALETTE_MARKER])?;
        for colour in &palette.0 {
            self.append(&colour.to_rgb8())?;
        }
        self.flush()
    }

    #[inline(always)]
    fn append<const N: usize>(&mut self, bytes: &[u8; N]) -> Result<(), WriteError<E>> {
        if self.buffered + N > BUFFER_SIZE {
            self.flush()?;
        }
        self.buffer[self.buffered..][..N].copy_from_slice(bytes);
        self.buffered += N;
        Ok(())
    }

    fn flush(&mut self) -> Result<(), WriteError<E>> {
        let length = core::mem::take(&mut self.buffered);
        (self.sink)(&self.buffer[..length]).map_err(WriteError::Sink)
    }
}
