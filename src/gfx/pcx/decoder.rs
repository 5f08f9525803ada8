//! Decoding of a PCX file into rows of pixels.

use super::header::{self, Header, Layout};
use super::runs::{ReadError, RleReader};
use super::{Error, PALETTE_MARKER, Source};
use crate::gfx::{Palette, Rgb};

/// The size of the marker and the 256 colours that end a 256-colour file.
const TRAILER_SIZE: u32 = 1 + 256 * 3;

/// A streaming PCX decoder that reads rows from top to bottom. Its size is under 2 KB, buffer and
/// palette included.
///
/// A file is known to be intact only after its last row. If any row fails, discard the palette and
/// the earlier rows.
pub struct Decoder<S> {
    header: Header,
    colours: [[u8; 3]; 256],
    reader: RleReader<S>,
    next_row: u16,
}

impl<S: Source> Decoder<S> {
    /// Reads and validates the header and the palette of `source`.
    pub fn new(mut source: S) -> Result<Self, Error<S::Error>> {
        let size = source.size().map_err(Error::Source)?;
        let mut bytes = [0; header::SIZE];
        let present = &mut bytes[..header::SIZE.min(size as usize)];
        source.read_at(0, present).map_err(Error::Source)?;
        let header = Header::parse(present)?;

        let mut pixels = header::SIZE as u32..size;
        let mut colours = [[0; 3]; 256];
        if header.layout == Layout::Indexed {
            if pixels.len() < TRAILER_SIZE as usize {
                return Err(Error::NoPalette);
            }
            // A truncated file may have the marker's value here by chance. Its pixel data then
            // overlaps the supposed palette, so ending the data here reports the truncation.
            pixels.end -= TRAILER_SIZE;
            let mut marker = [0];
            source.read_at(pixels.end, &mut marker).map_err(Error::Source)?;
            if marker != [PALETTE_MARKER] {
                return Err(Error::NoPalette);
            }
            source.read_at(pixels.end + 1, colours.as_flattened_mut()).map_err(Error::Source)?;
        } else if let Some(count) = header.colour_count() {
            header::read_colours(&bytes, &mut colours[..count]);
        }
        let reader = RleReader::new(source, pixels, header.compressed);
        Ok(Self { header, colours, reader, next_row: 0 })
    }

    /// Returns the image's width in pixels, from 1 to [`MAX_SIDE`](super::MAX_SIDE).
    pub fn width(&self) -> u16 {
        self.header.width
    }

    /// Returns the image's height in pixels, from 1 to [`MAX_SIDE`](super::MAX_SIDE).
    pub fn height(&self) -> u16 {
        self.header.height
    }

    /// Returns the file's palette padded with black, or `None` for a true-colour image.
    pub fn palette(&self) -> Option<Palette> {
        self.palette_rgb8().map(|_| Palette(self.colours.map(Rgb::from_rgb8)))
    }

    /// Returns the file's 2 to 256 palette entries, with levels of 0 to 255, or `None` for a
    /// true-colour image.
    pub fn palette_rgb8(&self) -> Option<&[[u8; 3]]> {
        self.header.colour_count().map(|count| &self.colours[..count])
    }

    /// Decodes the next row into `row` as palette indices. Returns an error for a true-colour
    /// image.
    ///
    /// If `row` is shorter than the image's width, it receives the leftmost pixels. If it is
    /// longer, the excess elements are unchanged.
    pub fn read_indices(&mut self, row: &mut [u8]) -> Result<(), Error<S::Error>> {
        let row = self.clip_row(row);
        match self.header.layout {
            Layout::Indexed => self.read_planes(row.len(), |reader, _| reader.read(row)),
            Layout::Packed { bits } => {
                let (bits, per_byte) = (u32::from(bits), usize::from(8 / bits));
                let length = row.len().div_ceil(per_byte);
                row.fill(0);
                self.read_planes(length, |reader, plane| {
                    reader.for_each(length, |position, mut byte| {
                        for index in row[position * per_byte..].iter_mut().take(per_byte) {
                            *index |= byte >> (8 - bits) << plane;
                            byte <<= bits;
                        }
                    })
                })
            }
            Layout::TrueColour => Err(Error::TrueColour),
        }
    }

    /// Decodes the next row of any image into `row` as red, green, blue and alpha, from 0 to 255.
    ///
    /// Alpha is 255 unless the file has a plane for it. `row` may have any length, as for
    /// [`read_indices`](Self::read_indices).
    pub fn read_rgba(&mut self, row: &mut [[u8; 4]]) -> Result<(), Error<S::Error>> {
        let row = self.clip_row(row);
        let width = row.len();
        if self.header.layout == Layout::TrueColour {
            row.fill([u8::MAX; 4]);
            return self.read_planes(width, |reader, plane| {
                reader.for_each(width, |x, level| row[x][usize::from(plane)] = level)
            });
        }
        // The indices are decoded into the start of `row`, and expanded from the right so that none
        // is overwritten before it is read.
        self.read_indices(&mut row.as_flattened_mut()[..width])?;
        for x in (0..width).rev() {
            let [red, green, blue] = self.colours[usize::from(row.as_flattened()[x])];
            row[x] = [red, green, blue, u8::MAX];
        }
        Ok(())
    }

    fn clip_row<'a, T>(&self, row: &'a mut [T]) -> &'a mut [T] {
        let length = row.len().min(self.width().into());
        &mut row[..length]
    }

    /// Advances by one row. `read` consumes `length` bytes of each plane, and the rest is skipped.
    fn read_planes(
        &mut self,
        length: usize,
        mut read: impl FnMut(&mut RleReader<S>, u8) -> Result<(), ReadError<S::Error>>,
    ) -> Result<(), Error<S::Error>> {
        let row = self.next_row;
        if row == self.height() {
            return Err(Error::NoMoreRows);
        }
        let padding = usize::from(self.header.bytes_per_line) - length;
        for plane in 0..self.header.planes {
            read(&mut self.reader, plane)
                .and_then(|()| self.reader.for_each(padding, |_, _| ()))
                .map_err(|stop| match stop {
                ReadError::Source(error) => Error::Source(error),
                ReadError::End => Error::CutOff { row },
            })?;
        }
        self.next_row += 1;

        // The supposed palette is trustworthy only if it directly follows the pixel data.
        let palette_follows =
            self.header.layout == Layout::Indexed && self.next_row == self.height();
        if palette_follows && !self.reader.only_padding_remains().map_err(Error::Source)? {
            return Err(Error::StrayData);
        }
        Ok(())
    }
}
