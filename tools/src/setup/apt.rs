//! Installs programs with apt, or prints the command if that needs a password.

use std::process::Command;

use cargo_treize::base::external::{Executable, ExternalProgram, Host, PackageManager};

use super::{capture_output, run_visibly};

const INSTALL_ARGUMENTS: [&str; 2] = ["install", "--no-install-recommends"];

pub struct Apt {
    is_root: bool,
    /// Whether installation is both requested and possible without a password.
    may_install: bool,
}

impl Apt {
    pub fn new(is_requested: bool) -> Self {
        let is_root =
            capture_output(Command::new("id").arg("-u")).is_some_and(|id| id.trim() == "0");
        let has_sudo = || capture_output(Command::new("sudo").args(["-n", "true"])).is_some();
        Self { is_root, may_install: is_requested && (is_root || has_sudo()) }
    }

    /// Installs `programs` or prints how to. Returns those that apt has no package for.
    pub fn install(&self, programs: &[&'static ExternalProgram]) -> Vec<&'static ExternalProgram> {
        if self.may_install {
            // One unreachable third-party source fails the update, but the other lists are usable.
            run_visibly(self.create_privileged_command().args(["update", "-qq"]));
        }
        let has_package_lists = capture_output(Command::new("apt-get").arg("indextargets"))
            .is_some_and(|targets| !targets.trim().is_empty());

        // One unknown package would fail the whole installation, so each is simulated alone.
        let mut available: Vec<&ExternalProgram> = Vec::new();
        let mut unpackaged: Vec<&ExternalProgram> = Vec::new();
        for &program in programs {
            match list_removals(program).as_deref() {
                Some([]) => available.push(program),
                Some(removals) => print_error_line!(
                    "To install {}, apt would remove {}. If you accept that, run:\n    {}",
                    program.name,
                    removals.join(" "),
                    self.format_command(&[program])
                ),
                None if !has_package_lists && !program.is_recent_in_apt => available.push(program),
                None => unpackaged.push(program),
            }
        }
        if !available.is_empty() && !(self.may_install && self.install_packages(&available)) {
            print_error_line!(
                "To install the missing programs, run:\n    {}",
                self.format_command(&available)
            );
        }
        unpackaged
    }

    fn install_packages(&self, programs: &[&ExternalProgram]) -> bool {
        let packages: Vec<&str> =
            programs.iter().flat_map(|program| program.apt_packages).copied().collect();
        print_error_line!("Installing {}", packages.join(" "));
        let mut command = self.create_privileged_command();
        run_visibly(
            command.args(INSTALL_ARGUMENTS).args(["--yes", "--no-remove", "-qq"]).args(packages),
        )
    }

    fn create_privileged_command(&self) -> Command {
        let mut command = Command::new(if self.is_root { "apt-get" } else { "sudo" });
        command.env("DEBIAN_FRONTEND", "noninteractive");
        if !self.is_root {
            // `sudo` resets the environment.
            command.args(["-n", "env", "DEBIAN_FRONTEND=noninteractive", "apt-get"]);
        }
        command
    }

    fn format_command(&self, programs: &[&ExternalProgram]) -> String {
        let command = PackageManager::Apt.format_install_command(programs).unwrap_or_default();
        // A minimal system has no `sudo`.
        if self.is_root { command.replace("sudo ", "") } else { command }
    }
}

/// Returns the packages that installing `program` would remove, or `None` if apt cannot install it.
fn list_removals(program: &ExternalProgram) -> Option<Vec<String>> {
    let mut command = Command::new("apt-get");
    let plan = capture_output(
        command.args(INSTALL_ARGUMENTS).arg("--simulate").args(program.apt_packages),
    )?;
    let removals = plan.lines().filter_map(|line| line.strip_prefix("Remv ")?.split(' ').next());
    Some(removals.map(String::from).collect())
}

/// Returns `false` if `executable` is from apt, and a package that it needs to run is missing.
pub fn has_support_packages(program: &ExternalProgram, executable: &Executable) -> bool {
    let support_packages = &program.apt_packages[1..];
    let is_from_apt = executable.path.starts_with("/usr/bin")
        && Host::current().find_on_path("apt-get").is_some();
    if support_packages.is_empty() || !is_from_apt {
        return true;
    }
    let mut query = Command::new("dpkg-query");
    query.args(["--show", "--showformat=${db:Status-Status}\n"]).args(support_packages);
    capture_output(&mut query)
        .is_some_and(|states| states.lines().all(|state| state == "installed"))
}
