//! Loading and saving of PCX files at run time.

use super::pcx::{self, Decoder, WriteError, Writer};
use super::{Palette, Screen, Surface};
use crate::base::FixedString;
use crate::fs::{self, Fault, File, Path};
use crate::{Error, Name};

const MAX_WIDTH: usize = pcx::MAX_SIDE as usize;
const _: () = assert!(MAX_WIDTH == Surface::LARGEST as usize);
/// The name under which an image is written, in the destination directory, until it is complete.
const TEMPORARY_NAME: &str = "TREIZE.$$$";

impl pcx::Source for File {
    type Error = Error;

    fn size(&mut self) -> Result<u32, Error> {
        self.seek_end()
    }

    fn read_at(&mut self, offset: u32, buffer: &mut [u8]) -> Result<(), Error> {
        self.seek(offset)?;
        self.read_exact(buffer)
    }
}

impl Surface {
    /// Loads the PCX file at `path`, of up to 256 colours, and returns its pixels and palette.
    /// Palette indices are preserved.
    ///
    /// ```no_run
    /// use treize::prelude::*;
    ///
    /// let (title, palette) = Surface::load_pcx("ART\\TITLE.PCX")?;
    /// let mut screen = Screen::open(&palette)?;
    /// screen.canvas().blit(&title, (0, 0));
    /// screen.present();
    /// screen.save_pcx("SHOT.PCX")?;
    /// # Ok::<(), Error>(())
    /// ```
    pub fn load_pcx(path: &str) -> Result<(Self, Palette), Error> {
        let file = File::open(path)?;
        let name = file.name();
        let with_name = |error| convert_read_error(name, error);
        let mut decoder = Decoder::new(file).map_err(with_name)?;
        let palette = decoder.palette().ok_or_else(|| with_name(pcx::Error::TrueColour))?;
        let mut surface = Self::new(decoder.width().into(), decoder.height().into())
            .map_err(|_| Error::Picture { name, cause: &"too large for the free memory" })?;
        let row = &mut [0; MAX_WIDTH][..decoder.width().into()];
        for y in 0..surface.height() {
            decoder.read_indices(row).map_err(with_name)?;
            surface.write_row((0, y), row);
        }
        Ok((surface, palette))
    }

    /// Saves the surface with `palette` as a 256-colour PCX file. An existing file at `path` is
    /// replaced only once the new file is complete.
    pub fn save_pcx(&self, path: &str, palette: &Palette) -> Result<(), Error> {
        let size = (self.width() as u16, self.height() as u16);
        save(path, size, palette, &mut |y, row| self.read_row((0, y), row))
    }
}

impl Screen {
    /// Saves the last presented frame with the current palette to `path`, as [`Surface::save_pcx`]
    /// does.
    #[doc(alias = "screenshot")]
    pub fn save_pcx(&mut self, path: &str) -> Result<(), Error> {
        let (size, palette) = ((Self::WIDTH as u16, Self::HEIGHT as u16), self.palette());
        save(path, size, &palette, &mut |y, row| {
            row.as_chunks_mut().0.iter_mut().for_each(|row| self.read_shown_row(y, row));
        })
    }
}

fn convert_read_error(name: Name, error: pcx::Error<Error>) -> Error {
    match error {
        pcx::Error::Source(error) => error,
        _ => Error::Picture { name, cause: error.cause() },
    }
}

type ReadRow<'a> = &'a mut dyn FnMut(i32, &mut [u8]);

fn save(path: &str, size: (u16, u16), palette: &Palette, read_row: ReadRow) -> Result<(), Error> {
    let name = Path::new(path)?.name;
    let separator_index = path.bytes().rposition(|byte| matches!(byte, b'\\' | b'/' | b':'));
    let mut temporary_path = FixedString::<96>::new();
    for part in
        [separator_index.and_then(|last| path.get(..last + 1)).unwrap_or_default(), TEMPORARY_NAME]
    {
        temporary_path.push_str(part).map_err(|_| Fault::BadName.to_error(name))?;
    }
    let result = match write_file(&temporary_path, size, palette, read_row)
        .and_then(|()| remove_if_exists(path))
    {
        Ok(()) => fs::rename(&temporary_path, path),
        Err(error) => {
            // A failed cleanup must not hide the original error.
            let _ = fs::remove(&temporary_path);
            Err(error)
        }
    };
    result.map_err(|error| match error {
        Error::File { fault, .. } => fault.to_error(name),
        other => other,
    })
}

fn remove_if_exists(path: &str) -> Result<(), Error> {
    match fs::remove(path) {
        Err(Error::File { fault: Fault::NotFound, .. }) => Ok(()),
        result => result,
    }
}

fn write_file(
    path: &str,
    (width, height): (u16, u16),
    palette: &Palette,
    read_row: ReadRow,
) -> Result<(), Error> {
    let mut file = File::create(path)?;
    let mut write = || {
        let mut writer = Writer::new(width, height, |bytes: &[u8]| file.write(bytes))?;
        let row = &mut [0; MAX_WIDTH][..width.into()];
        for y in 0..height {
            read_row(y.into(), row);
            writer.write_row(row)?;
        }
        writer.finish(palette)
    };
    let written = write().map_err(|error| match error {
        WriteError::Sink(error) => error,
        WriteError::Size | WriteError::Rows => unreachable!(),
    });
    written.and(file.close())
}
