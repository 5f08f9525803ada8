//! The operating system and the environment variables that a search depends on.

use std::env;
use std::path::{Path, PathBuf};

/// A family of operating systems with common installation conventions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Os {
    /// Microsoft Windows.
    Windows,
    /// Apple macOS.
    MacOs,
    /// Linux, and any other Unix.
    Linux,
}

impl Os {
    /// The system that the tool was compiled for.
    pub const CURRENT: Self = cfg_select! {
        windows => Self::Windows,
        target_os = "macos" => Self::MacOs,
        _ => Self::Linux,
    };
}

/// Returns the value of the named environment variable.
type VariableReader = Box<dyn Fn(&str) -> Option<PathBuf>>;

/// The machine on which programs are searched for.
pub struct Host {
    pub(super) os: Os,
    pub(super) read_variable: VariableReader,
}

impl Host {
    /// Returns the machine that the tool is running on.
    pub fn current() -> Self {
        Self { os: Os::CURRENT, read_variable: Box::new(path_from_env) }
    }

    /// Returns the path of the executable `name` in the first `PATH` directory that has one.
    pub fn find_on_path(&self, name: &str) -> Option<PathBuf> {
        self.list_path_candidates(name).into_iter().find(|path| is_executable(path))
    }

    /// Returns each path at which `PATH` would supply the executable `name`.
    pub(super) fn list_path_candidates(&self, name: &str) -> Vec<PathBuf> {
        let search_path = (self.read_variable)("PATH").unwrap_or_default();
        // An editor started from the Dock does not have Homebrew or MacPorts on its `PATH`.
        let package_prefixes: &[&str] = match self.os {
            Os::MacOs => &["/opt/homebrew/bin", "/usr/local/bin", "/opt/local/bin"],
            _ => &[],
        };
        let file_name = match self.os {
            Os::Windows => format!("{}.exe", name.trim_suffix(".exe")),
            _ => name.into(),
        };
        env::split_paths(&search_path)
            .chain(package_prefixes.iter().map(PathBuf::from))
            // A relative entry would run a file from the game's own directory.
            .filter(|directory| directory.is_absolute())
            .map(|directory| directory.join(&file_name))
            .collect()
    }

    /// Returns `relative_path` inside the directory that `variable` names, if that is set.
    pub(super) fn join_variable(&self, variable: &str, relative_path: &str) -> Option<PathBuf> {
        Some((self.read_variable)(variable)?.join(relative_path))
    }

    pub(super) fn get_cache_directory(&self) -> Option<PathBuf> {
        self.join_variable("XDG_CACHE_HOME", "treize")
            .or_else(|| self.join_variable("HOME", ".cache/treize"))
    }
}

/// Returns the directory into which the set-up unpacks programs that apt does not have.
pub fn get_cache_directory() -> Option<PathBuf> {
    Host::current().get_cache_directory()
}

/// Returns the path in an environment variable. An empty variable counts as unset.
pub fn path_from_env(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
}

pub(super) fn is_executable(path: &Path) -> bool {
    cfg_select! {
        unix => {
            use std::os::unix::fs::PermissionsExt;
            const EXECUTE_BITS: u32 = 0o111;
            path.metadata().is_ok_and(|metadata| {
                metadata.is_file() && metadata.permissions().mode() & EXECUTE_BITS != 0
            })
        }
        _ => path.is_file(),
    }
}
