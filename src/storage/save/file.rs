//! A save's main and backup copies, written in an order that always leaves one of them intact.

use super::format::Workspace;
use super::stream::CheckedFile;
use super::{Reader, Saved, Writer};
use crate::Error;
use crate::fs::{Fault, Path};
use crate::sys::file;

/// A file for a saved game or settings, stored by default in the executable's directory.
///
/// The file is `NAME.SAV`, with a backup copy in `NAME.SA2` that is read only if `NAME.SAV` is
/// corrupt.
#[derive(Clone, Copy)]
pub struct SaveFile<'a> {
    directory: Option<&'a str>,
    name: &'a str,
    version: u16,
}

impl<'a> SaveFile<'a> {
    /// Identifies the save called `name`, which has up to 8 characters and no extension.
    ///
    /// Increase `version` when the saved types change, so that older releases of the game neither
    /// load nor replace the save.
    pub const fn new(name: &'a str, version: u16) -> Self {
        Self { directory: None, name, version }
    }

    /// Returns this save relocated to the existing `directory`, such as `C:\REEF` for a game on a
    /// CD.
    #[doc(alias("in_directory", "with_directory"))]
    #[must_use]
    pub const fn in_folder(self, directory: &'a str) -> Self {
        Self { directory: Some(directory), ..self }
    }

    /// Saves `value` atomically: after any failure, a load returns `value` or the previous value,
    /// intact.
    ///
    /// # Errors
    ///
    /// Fails with [`Fault::TooNew`] if the existing save has a higher version. To replace such a
    /// save, call [`remove`](Self::remove) first.
    pub fn save(&self, value: &impl Saved) -> Result<(), Error> {
        self.save_with(|writer| value.write(writer))
    }

    /// Saves the values that `write` passes to the [`Writer`]. `write` is called once for each
    /// copy.
    pub fn save_with(&self, write: impl Fn(&mut Writer)) -> Result<(), Error> {
        let (paths, workspace) = (self.get_paths()?, &mut Workspace::new());
        let name = paths.main.name;
        let state =
            paths.check_state(self.version, workspace).map_err(|fault| fault.to_error(name))?;
        let mut write_copy = |path: &Path, len| {
            let mut writer = Writer::open(path, len, workspace)?;
            write(&mut writer);
            writer.finish(self.version)
        };
        paths.replace(state, &mut write_copy).map_err(|fault| fault.to_error(name))
    }

    /// Loads the saved value, or returns `None` if there is no save.
    pub fn load<T: Saved>(&self) -> Result<Option<T>, Error> {
        self.load_with(|reader| {
            T::read(reader).filter(|_| reader.is_at_end()).ok_or_else(|| reader.error())
        })
    }

    /// Calls `read` with a [`Reader`] of the save and returns its result, or `None` if there is no
    /// save. `read` need not consume every value.
    pub fn load_with<R>(
        &self,
        read: impl FnOnce(&mut Reader) -> Result<R, Error>,
    ) -> Result<Option<R>, Error> {
        let workspace = &mut Workspace::new();
        let Some(mut reader) = self.open(workspace)? else { return Ok(None) };
        let value = read(&mut reader)?;
        reader.finish().and(Ok(Some(value)))
    }

    /// Deletes both copies of the save. A missing save is not an error.
    #[doc(alias = "delete")]
    pub fn remove(&self) -> Result<(), Error> {
        let paths = self.get_paths()?;
        paths.remove().map_err(|fault| fault.to_error(paths.main.name))
    }

    fn open<'b>(&self, workspace: &'b mut Workspace) -> Result<Option<Reader<'b>>, Error> {
        let CopyPaths { main, backup } = &self.get_paths()?;
        let file = match CheckedFile::open(main, &mut workspace.buffer) {
            // The player deleted the save deliberately, so the backup must not restore it.
            Err(Fault::NotFound) => return Ok(None),
            Err(fault) => CheckedFile::open(backup, &mut workspace.buffer).or(Err(fault)),
            intact => intact,
        };
        match file {
            Ok(file) if file.header.is_newer_than(self.version) => {
                Err(Fault::TooNew.to_error(main.name))
            }
            Ok(file) => Ok(Some(Reader::new(file, main.name, workspace))),
            Err(fault) => Err(fault.to_error(main.name)),
        }
    }

    fn get_paths(&self) -> Result<CopyPaths, Error> {
        let path = |extension| Path::in_directory(self.directory, self.name, extension);
        Ok(CopyPaths { main: path(".SAV")?, backup: path(".SA2")? })
    }
}

struct CopyPaths {
    main: Path,
    backup: Path,
}

/// The state of the main copy before a save.
#[derive(Clone, Copy, PartialEq)]
enum MainCopyState {
    Missing,
    Intact,
    /// The main copy is unreadable, so only the backup can hold the data.
    Corrupt,
}

impl CopyPaths {
    /// Returns the main copy's state. Fails if the copy that a load would read is newer than
    /// `version`.
    fn check_state(&self, version: u16, workspace: &mut Workspace) -> Result<MainCopyState, Fault> {
        let mut read_header =
            |path: &Path| CheckedFile::open(path, &mut workspace.buffer).map(|file| file.header);
        let (state, header) = match read_header(&self.main) {
            Ok(header) => (MainCopyState::Intact, header),
            Err(Fault::NotFound) => return Ok(MainCopyState::Missing),
            Err(fault) => match read_header(&self.backup) {
                Ok(header) => (MainCopyState::Corrupt, header),
                Err(_) if fault == Fault::Invalid => return Ok(MainCopyState::Corrupt),
                // The main copy may be intact after all, and would then be the only copy.
                Err(_) => return Err(fault),
            },
        };
        if header.is_newer_than(version) { Err(Fault::TooNew) } else { Ok(state) }
    }

    /// Writes both copies. The copy that a load would read is written last, once the other is on
    /// disk.
    ///
    /// `write` takes a path and the payload length, or 0 if unknown, and returns the payload
    /// length.
    fn replace(
        &self,
        state: MainCopyState,
        write: &mut impl FnMut(&Path, u32) -> Result<u32, Fault>,
    ) -> Result<(), Fault> {
        if state == MainCopyState::Corrupt {
            let len = write(&self.main, 0)?;
            return write(&self.backup, len).map(drop).or_else(|_| self.discard_backup(Ok(())));
        }
        let len = write(&self.backup, 0).or_else(|fault| self.discard_backup(Err(fault)))?;
        let result = write(&self.main, len).map(drop);
        if result.is_err() && state == MainCopyState::Missing {
            let _ = self.remove();
        }
        result
    }

    /// Deletes a partly written backup, which may have filled the disk, and returns `result`.
    fn discard_backup<T>(&self, result: Result<T, Fault>) -> Result<T, Fault> {
        let _ = remove_if_exists(&self.backup);
        result
    }

    fn remove(&self) -> Result<(), Fault> {
        remove_if_exists(&self.main).and_then(|()| remove_if_exists(&self.backup))
    }
}

fn remove_if_exists(path: &Path) -> Result<(), Fault> {
    match file::remove(path.as_c_str()) {
        Ok(()) => file::flush(),
        Err(Fault::NotFound) => Ok(()),
        failure => failure,
    }
}
