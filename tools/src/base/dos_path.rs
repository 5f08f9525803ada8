//! Validated 8.3 paths, which every DOS accepts and which need no escaping in a batch file.

use std::fmt;
use std::path::PathBuf;

use crate::{Result, bail};

/// A path of upper-case 8.3 names joined by backslashes, relative to the root of a drive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DosPath(String);

impl DosPath {
    /// Validates `path` and converts it to upper case.
    pub fn new(path: &str) -> Result<Self> {
        let upper = path.to_ascii_uppercase();
        if !upper.split('\\').all(treize::fs::is_dos_name) {
            bail!(
                "`{path}` is not a DOS name: use up to 8 letters or digits, then a dot and up to 3 \
                 more, with `\\` after a directory, and no device such as CON or NUL"
            );
        }
        Ok(Self(upper))
    }

    /// Validates `path` as [`new`](Self::new) does, and requires the extension COM or EXE.
    pub fn program(path: &str) -> Result<Self> {
        let program = Self::new(path)?;
        if !matches!(program.0.rsplit_once('.'), Some((_, "COM" | "EXE"))) {
            bail!("`{path}` is not a COM or EXE program");
        }
        Ok(program)
    }

    /// Returns the first component: the name of a file or directory in the root directory.
    pub fn first_component(&self) -> &str {
        self.0.split('\\').next().unwrap_or_default()
    }

    /// Converts the path to a relative path with the host's separators.
    pub fn to_host(&self) -> PathBuf {
        self.0.split('\\').collect()
    }
}

impl fmt::Display for DosPath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}
