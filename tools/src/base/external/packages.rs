//! The installation commands of apt, Homebrew and winget.

use super::{ExternalProgram, Host, Os};

/// A system's package manager.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PackageManager {
    /// Debian's and Ubuntu's.
    Apt,
    /// The usual one on macOS, which also runs on Linux.
    Homebrew,
    /// The one that Windows includes.
    Winget,
}

impl PackageManager {
    /// Returns the package manager of `host`, or `None` on a Linux with neither apt nor Homebrew.
    pub fn detect(host: &Host) -> Option<Self> {
        match host.os {
            Os::Windows => Some(Self::Winget),
            Os::MacOs => Some(Self::Homebrew),
            Os::Linux => (host.find_on_path("apt-get").map(|_| Self::Apt))
                .or_else(|| host.find_on_path("brew").map(|_| Self::Homebrew)),
        }
    }

    /// Returns this manager's packages for `program`, which may be none.
    pub fn list_packages(self, program: &ExternalProgram) -> &[&'static str] {
        match self {
            Self::Apt => program.apt_packages,
            Self::Homebrew => program.homebrew_formula.as_slice(),
            Self::Winget => program.winget_id.as_slice(),
        }
    }

    /// Returns the shell command that installs those of `programs` that have a package, if any does.
    ///
    /// Each line after the first is indented by four spaces.
    pub fn format_install_command(self, programs: &[&ExternalProgram]) -> Option<String> {
        let packages: Vec<&str> =
            programs.iter().flat_map(|program| self.list_packages(program)).copied().collect();
        let (prefix, separator) = match self {
            Self::Apt => {
                ("sudo apt-get update && sudo apt-get install --no-install-recommends ", " ")
            }
            Self::Homebrew => ("brew install ", " "),
            Self::Winget => ("winget install --exact --id ", "\n    winget install --exact --id "),
        };
        (!packages.is_empty()).then(|| format!("{prefix}{}", packages.join(separator)))
    }
}
