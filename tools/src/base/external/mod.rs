//! The external programs that the tool runs: where each is installed, and how to install it.

mod executable;
mod host;
mod packages;
mod search;
mod table;

use std::process::Command;

pub use executable::Executable;
pub use host::{Host, Os, get_cache_directory, path_from_env};
pub use packages::PackageManager;
pub use table::*;

use crate::{Error, Result};

/// One row of the table of external programs.
#[derive(Debug, PartialEq, Eq)]
pub struct ExternalProgram {
    /// The product name, for messages.
    pub name: &'static str,
    /// The environment variable that overrides the search.
    pub variable: Option<&'static str>,
    /// Executable names without an extension, most preferred first.
    pub executables: &'static [&'static str],
    /// Paths relative to a Windows installation directory. The first component may end in `*`.
    windows_paths: &'static [&'static str],
    /// Paths relative to a macOS `Applications` directory.
    macos_paths: &'static [&'static str],
    /// The Flatpak application ID.
    pub flatpak_id: Option<&'static str>,
    /// The apt package that has the executable, followed by the packages that it needs to run.
    pub apt_packages: &'static [&'static str],
    /// Whether only recent releases of Debian and Ubuntu have `apt_packages`.
    pub is_recent_in_apt: bool,
    homebrew_formula: Option<&'static str>,
    winget_id: Option<&'static str>,
    /// Where to get the program without a package manager.
    pub homepage: &'static str,
}

impl ExternalProgram {
    /// Searches this host for the program.
    ///
    /// # Errors
    ///
    /// If the program's environment variable is set and does not name an executable.
    pub fn find(&self) -> Result<Option<Executable>> {
        search::find_executable(self, &Host::current())
    }

    /// Searches this host for the program, and returns installation advice as the error.
    pub fn require(&self) -> Result<Executable> {
        self.find()?.ok_or_else(|| self.create_missing_error(&Host::current()))
    }

    /// Returns a command that runs the program, or the error of [`require`](Self::require).
    pub fn create_command(&self) -> Result<Command> {
        Ok(self.require()?.create_command())
    }

    fn create_missing_error(&self, host: &Host) -> Error {
        let manager = PackageManager::detect(host)
            .filter(|&manager| !(manager == PackageManager::Apt && self.is_recent_in_apt));
        let advice = match manager.and_then(|manager| manager.format_install_command(&[self])) {
            Some(command) => format!("Run `cargo treize setup --all`, or:\n    {command}"),
            None => format!("Run `cargo treize setup --all`, or get it from {}", self.homepage),
        };
        let variable = self.variable.map_or_default(|variable| {
            format!("\nIf it is already installed, set {variable} to the path of its executable.")
        });
        Error::new(format!("{} is not installed. {advice}{variable}", self.name))
    }
}
