//! File access by DOS paths such as `SAVES\GAME1.SAV`, relative to the current directory.

mod path;

use core::ops::Range;

pub(crate) use path::Path;
pub use path::is_dos_name;

pub use crate::base::Fault;
use crate::base::panic_with_values;
use crate::far::FarArray;
use crate::sys::file::{self, Handle};
use crate::{Error, Name};

/// An open file, closed on drop.
///
/// ```no_run
/// use treize::fs::File;
///
/// let mut file = File::create("SCORE.DAT")?;
/// file.write(&1300_u32.to_le_bytes())?;
/// file.close()?;
///
/// let mut bytes = [0; 4];
/// File::open("SCORE.DAT")?.read_exact(&mut bytes)?;
/// # Ok::<(), treize::Error>(())
/// ```
pub struct File {
    handle: Handle,
    name: Name,
}

impl File {
    /// Opens the file at `path` for reading.
    pub fn open(path: &str) -> Result<Self, Error> {
        let path = Path::new(path)?;
        Self::from_handle(path.name, Handle::open(path.as_c_str()))
    }

    /// Creates the file at `path` for writing, or truncates an existing file. Fails if that is
    /// open.
    pub fn create(path: &str) -> Result<Self, Error> {
        let path = Path::new(path)?;
        Self::from_handle(path.name, Handle::create(path.as_c_str()))
    }

    fn from_handle(name: Name, handle: Result<Handle, Fault>) -> Result<Self, Error> {
        Ok(Self { handle: handle.map_err(|fault| fault.to_error(name))?, name })
    }

    /// Returns the file's name, without the directory.
    pub fn name(&self) -> Name {
        self.name
    }

    /// Reads into `buffer`, and returns the byte count, which is short only at the end of the file.
    pub fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Error> {
        self.handle.read(buffer).map_err(|fault| fault.to_error(self.name))
    }

    /// Fills `buffer`, or fails with [`Fault::CutShort`] if the file ends first.
    pub fn read_exact(&mut self, buffer: &mut [u8]) -> Result<(), Error> {
        if self.read(buffer)? == buffer.len() {
            Ok(())
        } else {
            Err(Fault::CutShort.to_error(self.name))
        }
    }

    /// Reads directly into `range` of `array`, and returns the byte count as [`read`](Self::read)
    /// does.
    ///
    /// Panics if `range` is out of bounds.
    pub fn read_far(
        &mut self,
        array: &mut FarArray<u8>,
        range: Range<usize>,
    ) -> Result<usize, Error> {
        if range.start > range.end || range.end > array.len() {
            let values = [range.start as i32, range.end as i32, array.len() as i32];
            panic_with_values("far access out of bounds: range ?..?, length ?", &values);
        }
        self.handle.read_far(&mut array.0, range).map_err(|fault| fault.to_error(self.name))
    }

    /// Writes all of `bytes` to the file, or returns an error such as [`Fault::DiskFull`].
    #[doc(alias = "write_all")]
    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.handle.write(bytes).map_err(|fault| fault.to_error(self.name))
    }

    /// Moves the file pointer to `position` bytes from the start.
    pub fn seek(&mut self, position: u32) -> Result<(), Error> {
        self.handle.seek(position).map_err(|fault| fault.to_error(self.name))
    }

    /// Moves the file pointer to the end, and returns the file's size in bytes.
    pub fn seek_end(&mut self) -> Result<u32, Error> {
        self.handle.seek_end().map_err(|fault| fault.to_error(self.name))
    }

    /// Closes the file. Unlike a drop, reports a failure to write the last buffered bytes.
    pub fn close(self) -> Result<(), Error> {
        self.handle.close().map_err(|fault| fault.to_error(self.name))
    }
}

/// Deletes the file at `path`. Fails if the file is open.
#[doc(alias("remove_file", "delete"))]
pub fn remove(path: &str) -> Result<(), Error> {
    let path = Path::new(path)?;
    file::remove(path.as_c_str()).map_err(|fault| fault.to_error(path.name))
}

/// Renames the file `from` to `to`. Fails if `from` is open or `to` exists.
pub fn rename(from: &str, to: &str) -> Result<(), Error> {
    let (from, to) = (Path::new(from)?, Path::new(to)?);
    file::rename(from.as_c_str(), to.as_c_str()).map_err(|fault| fault.to_error(from.name))
}
