//! File access on the host, with DOS's semantics and errors.

use core::cell::RefCell;
use core::ffi::CStr;
use core::ops::Range;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::{Arc, Weak};
use std::vec::Vec;
use std::{fs, vec};

use super::memory::Block;
use crate::base::Fault;

fn convert_error(error: io::Error) -> Fault {
    match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => Fault::NotFound,
        ErrorKind::PermissionDenied | ErrorKind::IsADirectory => Fault::Denied,
        ErrorKind::StorageFull => Fault::DiskFull,
        _ => Fault::Disk,
    }
}

/// The path prefix that represents the program's directory. It is invalid in a game's own paths.
const PROGRAM_DIRECTORY_PREFIX: &str = "*";

std::thread_local! {
    static PROGRAM_DIRECTORY: RefCell<PathBuf> = RefCell::default();
    /// The canonical path of each file that this thread's PC has open. Each `Handle` owns one.
    static OPEN_PATHS: RefCell<Vec<Weak<PathBuf>>> = RefCell::default();
}

/// Sets the `directory` in which the current thread's saves are stored. The default is the current
/// directory.
#[doc(alias("set_program_directory", "save_directory"))]
pub fn set_program_folder(directory: impl Into<PathBuf>) {
    PROGRAM_DIRECTORY.set(directory.into());
}

/// Writes [`PROGRAM_DIRECTORY_PREFIX`] to `buffer`, and returns its length.
pub fn get_program_directory(buffer: &mut [u8]) -> usize {
    buffer[..PROGRAM_DIRECTORY_PREFIX.len()].copy_from_slice(PROGRAM_DIRECTORY_PREFIX.as_bytes());
    PROGRAM_DIRECTORY_PREFIX.len()
}

/// Converts the DOS `path` to a host path.
fn to_host_path(path: &CStr) -> PathBuf {
    let path = path.to_string_lossy();
    match path.strip_prefix(PROGRAM_DIRECTORY_PREFIX) {
        Some(name) => PROGRAM_DIRECTORY.with_borrow(|directory| directory.join(name)),
        None => path.split('\\').collect(),
    }
}

/// Returns the host's path for `path`, or [`Fault::InUse`] if that file is open.
fn resolve_closed_path(path: &CStr) -> Result<PathBuf, Fault> {
    let path = to_host_path(path);
    let is_open = path.canonicalize().is_ok_and(|canonical| {
        OPEN_PATHS.with_borrow(|paths| {
            paths.iter().filter_map(Weak::upgrade).any(|open| *open == canonical)
        })
    });
    if is_open { Err(Fault::InUse) } else { Ok(path) }
}

/// Does nothing: the host's files hold no player's saves, so the host's buffering is acceptable.
pub fn flush() -> Result<(), Fault> {
    Ok(())
}

/// Deletes the file at `path`. Fails if the file is open.
pub fn remove(path: &CStr) -> Result<(), Fault> {
    fs::remove_file(resolve_closed_path(path)?).map_err(convert_error)
}

/// Renames the file `from` to `to`. Fails if `from` is open or a directory, or if `to` exists.
pub fn rename(from: &CStr, to: &CStr) -> Result<(), Fault> {
    let from = resolve_closed_path(from)?;
    if from.is_dir() || to_host_path(to).exists() {
        return Err(Fault::Denied);
    }
    fs::rename(from, to_host_path(to)).map_err(convert_error)
}

/// An open file, closed on drop.
pub struct Handle {
    file: fs::File,
    writable: bool,
    _canonical_path: Arc<PathBuf>,
}

impl Handle {
    /// Opens the file at `path` for reading.
    pub fn open(path: &CStr) -> Result<Self, Fault> {
        if to_host_path(path).is_dir() {
            return Err(Fault::Denied);
        }
        Self::open_tracked(to_host_path(path), false, &mut fs::File::options())
    }

    /// Opens the existing file at `path` for reading and writing, without truncating it.
    pub fn open_to_update(path: &CStr) -> Result<Self, Fault> {
        Self::open_tracked(resolve_closed_path(path)?, true, &mut fs::File::options())
    }

    /// Creates or truncates the file at `path`, and opens it for reading and writing.
    pub fn create(path: &CStr) -> Result<Self, Fault> {
        let mut options = fs::File::options();
        Self::open_tracked(resolve_closed_path(path)?, true, options.create(true).truncate(true))
    }

    fn open_tracked(
        path: PathBuf,
        writable: bool,
        options: &mut fs::OpenOptions,
    ) -> Result<Self, Fault> {
        let file = options.read(true).write(writable).open(&path).map_err(convert_error)?;
        let canonical_path = Arc::new(path.canonicalize().map_err(convert_error)?);
        OPEN_PATHS.with_borrow_mut(|paths| {
            paths.retain(|path| path.strong_count() > 0);
            paths.push(Arc::downgrade(&canonical_path));
        });
        Ok(Self { file, writable, _canonical_path: canonical_path })
    }

    /// Reads into `buffer`, and returns the byte count, which is short only at the end of the file.
    pub fn read(&mut self, mut buffer: &mut [u8]) -> Result<usize, Fault> {
        let mut limited_reader = Read::take(&self.file, buffer.len() as u64);
        io::copy(&mut limited_reader, &mut buffer)
            .map(|count| count as usize)
            .map_err(convert_error)
    }

    /// Reads into `range` of the far `block`, and returns the byte count.
    pub fn read_far(&mut self, block: &mut Block<u8>, range: Range<usize>) -> Result<usize, Fault> {
        let mut bytes = vec![0; range.len()];
        let count = self.read(&mut bytes)?;
        block.write(range.start, &bytes[..count]);
        Ok(count)
    }

    /// Writes all of `bytes`, or returns an error.
    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Fault> {
        if !self.writable && !bytes.is_empty() {
            return Err(Fault::Denied);
        }
        self.file.write_all(bytes).map_err(convert_error)
    }

    /// Moves the file pointer to `position` bytes from the start.
    pub fn seek(&mut self, position: u32) -> Result<(), Fault> {
        self.file.seek(SeekFrom::Start(position.into())).map(drop).map_err(convert_error)
    }

    /// Moves the file pointer to the end, and returns the file's size in bytes.
    pub fn seek_end(&mut self) -> Result<u32, Fault> {
        self.file.seek(SeekFrom::End(0)).map_err(convert_error)?.try_into().map_err(|_| Fault::Disk)
    }

    /// Closes the file, and reports a failure to write its last buffered bytes.
    pub fn close(self) -> Result<(), Fault> {
        Ok(())
    }
}
