//! An installed program, and the command that starts it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

/// An external program that a search has found.
#[derive(Debug, PartialEq, Eq)]
pub struct Executable {
    /// The program's file, or that of `flatpak` for a Flatpak application.
    pub path: PathBuf,
    pub(super) flatpak_id: Option<&'static str>,
}

impl Executable {
    /// Returns a command for a program that uses only its standard streams or inherits our directory.
    pub fn create_command(&self) -> Command {
        let mut command = Command::new(&self.path);
        command.args(self.flatpak_id.into_iter().flat_map(|id| ["run", id]));
        command
    }

    /// Returns a command that runs in the absolute `directory`, with additional `variables`.
    pub fn create_command_in(&self, directory: &Path, variables: &[(&str, &OsStr)]) -> Command {
        let mut command = Command::new(&self.path);
        command.current_dir(directory);
        let Some(id) = self.flatpak_id else {
            command.envs(variables.iter().copied());
            return command;
        };
        // The sandbox has a private `/tmp`. In `--filesystem`, a colon starts the access mode.
        let directory = directory.to_string_lossy();
        let escaped = directory.replace('\\', "\\\\").replace(':', "\\:");
        command.args(["run", "--die-with-parent"]);
        command.args([format!("--filesystem={escaped}"), format!("--cwd={directory}")]);
        // `flatpak` itself needs the real `HOME` to find a per-user installation.
        for (name, value) in variables {
            command.arg(format!("--env={name}={}", value.display()));
        }
        command.arg(id);
        command
    }
}

impl From<PathBuf> for Executable {
    fn from(path: PathBuf) -> Self {
        Self { path, flatpak_id: None }
    }
}
