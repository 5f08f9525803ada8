//! A simulated Linux system whose `PATH` has only the programs that a test adds.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use cargo_treize::base::external::{ALL_PROGRAMS, ExternalProgram, Host};
use cargo_treize::base::temp_directory::TempDirectory;

use super::get_repository_path;

/// Rust, its linker, `make`, and the utilities that the Makefile and the mock programs use.
const BASE_PROGRAMS: &str =
    "cargo rustc rustup cc as ld make sh env true cat ln grep sed dirname readlink rm sleep";

/// Returns the path of the mock program `name` in `tools/tests/mocks`.
pub fn get_mock_program(name: &str) -> PathBuf {
    get_repository_path("tools/tests/mocks").join(name).canonicalize().unwrap()
}

/// Returns the path of this machine's own copy of `program`.
pub fn find_real(program: &ExternalProgram) -> PathBuf {
    program.require().unwrap().path
}

pub struct System(TempDirectory);

impl System {
    /// Returns a system with Rust and no package manager, whose user is root.
    pub fn with_only_rust() -> Self {
        let system = Self(TempDirectory::new().unwrap());
        for name in BASE_PROGRAMS.split(' ') {
            if let Some(path) = Host::current().find_on_path(name) {
                system.add_link(&format!("bin/{name}"), &path);
            }
        }
        system.add_script("bin/id", "echo 0");
        system
    }

    /// Adds a mock apt for `release`, with a stub package for each program except those in
    /// `unavailable`.
    pub fn with_apt(self, release: &str, unavailable: &[&ExternalProgram]) -> Self {
        self.add_link("bin/apt-get", &get_mock_program("apt-get"));
        self.0.write("release", release).unwrap();
        self.0.write("log", "").unwrap();
        for program in ALL_PROGRAMS.iter().filter(|program| !unavailable.contains(program)) {
            for package in program.apt_packages {
                self.0.create_dir(format!("available/{package}")).unwrap();
            }
            self.add_script(&Self::get_package_path(program), "");
        }
        self
    }

    /// Makes apt install this machine's real copy of `program`.
    pub fn with_real_package(self, program: &ExternalProgram) -> Self {
        let launcher = format!("exec '{}' \"$@\"", find_real(program).display());
        self.add_script(&Self::get_package_path(program), &launcher);
        self
    }

    fn get_package_path(program: &ExternalProgram) -> String {
        format!("available/{}/{}", program.apt_packages[0], program.executables[0])
    }

    pub fn get_path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write_file(&self, name: &str, bytes: impl AsRef<[u8]>) {
        self.0.write(name, bytes).unwrap();
    }

    pub fn add_script(&self, name: &str, body: &str) -> PathBuf {
        self.write_file(name, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.get_path(name), fs::Permissions::from_mode(0o755)).unwrap();
        self.get_path(name)
    }

    pub fn add_link(&self, name: &str, target: &Path) {
        self.0.create_dir(Path::new(name).parent().unwrap()).unwrap();
        symlink(target, self.get_path(name)).unwrap();
    }

    /// Returns one line for each installation that apt has done.
    pub fn read_apt_log(&self) -> String {
        fs::read_to_string(self.get_path("log")).unwrap()
    }

    /// Confines `command` to this system, with no display.
    pub fn confine(&self, mut command: Command) -> Command {
        command.current_dir(self.0.path()).env("PATH", self.get_path("bin"));
        for variable in ["APT_STATE", "XDG_CACHE_HOME", "FLATPAK_USER_DIR", "FLATPAK_SYSTEM_DIR"] {
            command.env(variable, self.0.path());
        }
        let overrides = ALL_PROGRAMS.iter().filter_map(|program| program.variable);
        for variable in overrides.chain(["DISPLAY", "WAYLAND_DISPLAY", "FREEDOS"]) {
            command.env_remove(variable);
        }
        command
    }
}
