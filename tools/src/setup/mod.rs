//! Checks the host for Rust and the external programs, and installs what is missing.

mod apt;
mod requirements;
mod rust;
mod unpack;

use std::process::{Command, Stdio};

use apt::Apt;
use cargo_treize::base::external::{ExternalProgram, Host, PackageManager};
use cargo_treize::{Result, bail};
use requirements::{Necessity, Requirement};
pub use requirements::{Purpose, list_requirements};

/// The options of one set-up.
pub struct Setup {
    pub purpose: Purpose,
    /// `false` prints the installation commands and runs none.
    pub may_install: bool,
}

impl Setup {
    /// Installs Rust and `requirements`, and fails if anything required is still missing.
    pub fn run(&self, requirements: &[Requirement]) -> Result<()> {
        let has_rust = rust::install_toolchain(self);
        let mut missing: Vec<&ExternalProgram> = Vec::new();
        for requirement in requirements {
            if requirement.necessity > Necessity::Optional && !is_installed(requirement.program)? {
                missing.push(requirement.program);
            }
        }
        if !missing.is_empty() {
            self.install_programs(&missing);
        }

        self.report_state(
            if has_rust { "ok" } else { "missing" },
            &rust::get_name(),
            "the compiler",
        )?;
        let mut still_missing: Vec<String> = Vec::from_iter((!has_rust).then(rust::get_name));
        for Requirement { program, necessity, reason } in requirements {
            let state = match necessity {
                _ if is_installed(program)? => "ok",
                Necessity::Required => {
                    still_missing.push(format!("{} ({reason})", program.name));
                    "missing"
                }
                Necessity::Recommended | Necessity::Optional => "optional",
            };
            self.report_state(state, program.name, reason)?;
        }
        if !still_missing.is_empty() {
            bail!("still missing: {}; see the steps above", still_missing.join(", "));
        }
        Ok(())
    }

    /// Prints a row of the report. The Makefile's purposes are silent when nothing is missing.
    fn report_state(&self, state: &str, name: &str, reason: &str) -> Result<()> {
        match self.purpose {
            Purpose::Game => print_line!("{state:<10}{name:<14}{reason}"),
            _ => Ok(()),
        }
    }

    /// Installs `programs` where permitted, and otherwise prints how to.
    fn install_programs(&self, programs: &[&'static ExternalProgram]) {
        let unpackaged: Vec<&ExternalProgram> = match PackageManager::detect(&Host::current()) {
            Some(PackageManager::Apt) => {
                let mut unpackaged = Apt::new(self.may_install).install(programs);
                unpackaged.retain(|program| !unpack::try_unpack(program, self.may_install));
                unpackaged
            }
            Some(manager) => {
                if let Some(command) = manager.format_install_command(programs) {
                    print_error_line!("To install the missing programs, run:\n    {command}");
                }
                let has_no_package =
                    |program: &&ExternalProgram| manager.list_packages(program).is_empty();
                programs.iter().copied().filter(has_no_package).collect()
            }
            None => programs.to_vec(),
        };
        unpackaged.into_iter().for_each(print_manual_installation);
    }
}

fn is_installed(program: &ExternalProgram) -> Result<bool> {
    Ok(program.find()?.is_some_and(|executable| apt::has_support_packages(program, &executable)))
}

fn print_manual_installation(program: &ExternalProgram) {
    let ExternalProgram { name, homepage, .. } = program;
    print_error_line!("No package of {name} was found for this system. Get it from {homepage}");
    if let Some(variable) = program.variable {
        print_error_line!(
            "and put it on the PATH, or set {variable} to the path of its executable."
        );
    }
    if let Some(id) = program.flatpak_id.filter(|_| cfg!(target_os = "linux")) {
        print_error_line!(
            "Or set up Flatpak (https://flatpak.org/setup), and run:\n    flatpak install flathub {id}"
        );
    }
}

/// Returns the standard output of `command`, or `None` if it cannot start or fails.
fn capture_output(command: &mut Command) -> Option<String> {
    let output = command.env("LC_ALL", "C").stdin(Stdio::null()).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy_owned(output.stdout))
}

/// Runs `command` with its output on our standard error, and returns whether it succeeds.
fn run_visibly(command: &mut Command) -> bool {
    let status = command.stdin(Stdio::null()).stdout(std::io::stderr()).status();
    status.is_ok_and(|status| status.success())
}
