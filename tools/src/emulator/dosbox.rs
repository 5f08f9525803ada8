//! DOSBox and DOSBox-X, which mount the job's directory as drive C:.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use treize::toolchain::DOSBOX_CONF;

use super::batch::{DRIVE_DIRECTORY, HARNESS_DIRECTORY, MAIN_BATCH_FILE};
use super::machine::Machine;
use super::session::{Session, Watcher, create_headless_command};
use crate::Result;
use crate::base::external::{DOSBOX, DOSBOX_X, ExternalProgram};
use crate::base::files::has_extension;
use crate::base::temp_directory::TempDirectory;

/// Options that take DOSBox-X straight to its `[autoexec]` section.
pub const DOSBOX_X_OPTIONS: &[&str] = &["-fastlaunch", "-nomenu", "-nopromptfolder"];

/// DOSBox Staging also reads the user's settings, whose `[autoexec]` section or automatic drives
/// would take drive C: first. The other DOSBoxes ignore these keys.
const STAGING_SETTINGS: &str = "[dosbox]\nautoexec_section=overwrite\nautomount=false\n";

/// The name of the configuration file in the working directory.
const CONFIG_FILE: &str = "treize.conf";

/// The subdirectory of the working directory in which DOSBox-X saves captures.
const CAPTURE_DIRECTORY: &str = "captures";

/// Runs the installed job in DOSBox 0.74.
pub fn run_dosbox(
    work_directory: &TempDirectory,
    timeout: Duration,
    watcher: Watcher,
) -> Result<Session> {
    let settings = [DOSBOX_CONF, include_str!("benchmark.conf")].concat();
    run(&DOSBOX, &[], &settings, work_directory, timeout, watcher)
}

/// Runs the installed job in DOSBox-X.
pub fn run_dosbox_x(
    machine: &Machine,
    work_directory: &TempDirectory,
    timeout: Duration,
    watcher: Watcher,
) -> Result<Session> {
    let Machine { conventional_kb, joystick, sound, .. } = machine;
    let joystick_type = if *joystick { "2axis" } else { "none" };
    // Zero is no limit.
    let memory_limit = conventional_kb.unwrap_or(0);
    let settings = format!(
        "{}\n\
         [dosbox]\ndos mem limit={memory_limit}\ncaptures={CAPTURE_DIRECTORY}\n\
         [joystick]\njoysticktype={joystick_type}\n{}{}",
        include_str!("dosbox-x.conf"),
        machine.format_timing_settings(),
        sound.format_settings()
    );
    work_directory.create_dir(CAPTURE_DIRECTORY)?;
    run(&DOSBOX_X, DOSBOX_X_OPTIONS, &settings, work_directory, timeout, watcher)
}

/// Returns the captures with `extension`, oldest first. Their numbers restart with each program.
///
/// The log also names the captures, but a wrapper script or a Windows build may discard the log.
pub fn list_captures(extension: &str, work_directory: &TempDirectory) -> Vec<PathBuf> {
    let entries =
        fs::read_dir(work_directory.path().join(CAPTURE_DIRECTORY)).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    paths.retain(|path| has_extension(path, &[extension]));
    paths.sort_by_cached_key(|path| {
        (path.metadata().and_then(|file| file.modified()).ok(), path.clone())
    });
    paths
}

fn run(
    emulator: &ExternalProgram,
    options: &[&str],
    settings: &str,
    work_directory: &TempDirectory,
    timeout: Duration,
    watcher: Watcher,
) -> Result<Session> {
    let mut command = create_headless_command(&emulator.require()?, work_directory);
    command.args(write_config(settings, work_directory)?).args(options);
    Session::run(command, work_directory, timeout, watcher)
}

/// Writes a configuration of `settings` that runs the installed job, and returns the emulator's
/// arguments.
pub fn write_config(settings: &str, work_directory: &TempDirectory) -> Result<[&'static str; 3]> {
    let autoexec = format!(
        "[autoexec]\n@ECHO OFF\nMOUNT C {DRIVE_DIRECTORY}\n\
         CALL C:\\{HARNESS_DIRECTORY}\\{MAIN_BATCH_FILE}\nEXIT\n"
    );
    work_directory.write(CONFIG_FILE, [settings, STAGING_SETTINGS, &autoexec].concat())?;
    // Without `-exit`, DOSBox Staging ignores an `EXIT` in its first 1.5 seconds.
    Ok(["-conf", CONFIG_FILE, "-exit"])
}
