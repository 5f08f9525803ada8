//! The working directory of an emulator run or an external program.

use std::io::ErrorKind;
use std::path::{
    Path, PathBuf, {self},
};
use std::sync::atomic::{AtomicU32, Ordering};
use std::{env, fs, process};

use crate::{Context, Result};

/// A unique temporary directory, removed on drop.
///
/// Emulators run in this directory and receive only relative paths, so special characters in the
/// directory's path need no escaping.
#[derive(Debug)]
pub struct TempDirectory {
    path: PathBuf,
    is_persistent: bool,
}

impl TempDirectory {
    /// Creates a directory with a name that is unique among threads and processes.
    pub fn new() -> Result<Self> {
        static SERIAL: AtomicU32 = AtomicU32::new(0);
        let parent = path::absolute(env::temp_dir()).context("the temporary directory")?;
        loop {
            let serial = SERIAL.fetch_add(1, Ordering::Relaxed);
            let path = parent.join(format!("treize-{}-{serial}", process::id()));
            match fs::create_dir(&path) {
                Ok(()) => return Ok(Self { path, is_persistent: false }),
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                Err(error) => return Err(error).context(path.display()),
            }
        }
    }

    /// Opens or creates the directory `path`, which is not removed on drop.
    pub fn open_persistent(path: &Path) -> Result<Self> {
        let path =
            fs::create_dir_all(path).and_then(|()| path::absolute(path)).context(path.display())?;
        Ok(Self { path, is_persistent: true })
    }

    /// Returns the directory's path, or `None` if the directory is persistent.
    pub fn path_to_delete(&self) -> Option<&Path> {
        (!self.is_persistent).then_some(&self.path)
    }

    /// Returns the directory's absolute path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Creates the subdirectory `name` and its parents.
    pub fn create_dir(&self, name: impl AsRef<Path>) -> Result<()> {
        let path = self.path.join(name);
        fs::create_dir_all(&path).context(path.display())
    }

    /// Writes `bytes` to the relative path `name`, and creates its parent directories.
    pub fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result<()> {
        let path = self.path.join(name);
        self.create_dir(path.parent().unwrap_or(&self.path))?;
        fs::write(&path, bytes).context(path.display())
    }
}

impl Drop for TempDirectory {
    fn drop(&mut self) {
        // A leaked temporary directory does not justify a panic.
        let _ = self.path_to_delete().map(fs::remove_dir_all);
    }
}
