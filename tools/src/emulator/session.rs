//! One run of an emulator, polled until it ends.

use std::ffi::OsStr;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::process::Process;
use crate::base::external::Executable;
use crate::base::temp_directory::TempDirectory;
use crate::{Context, Result};

/// The number of final log lines that an error quotes.
const QUOTED_LINE_COUNT: usize = 5;

const WATCH_INTERVAL: Duration = Duration::from_millis(50);

/// DOSBox 0.74 logs this before a fatal error's cause, and then exits with status 0.
const DOSBOX_FATAL_PREFIX: &str = "Exit to error";

/// A callback that is polled while an emulator runs. It returns a reason to stop the emulator.
pub type Watcher<'a> = &'a mut dyn FnMut() -> Option<String>;

/// The result of an emulator process that has ended.
pub struct Session {
    /// The emulator's own standard output and error.
    pub log: String,
    /// Why the emulator ended, for the error if the job is incomplete.
    pub exit_reason: String,
    /// Whether the watcher stopped the emulator. The end of the log then describes only that.
    pub was_stopped: bool,
    /// Whether the emulator exited by itself and reported no error.
    pub is_clean_exit: bool,
}

/// Returns a command that runs `emulator` headless in `work_directory`, with no input.
pub fn create_headless_command(emulator: &Executable, work_directory: &TempDirectory) -> Command {
    let dummy = OsStr::new("dummy");
    let variables = [
        // Keeps the user's own emulator settings unread and unwritten.
        ("HOME", work_directory.path().as_os_str()),
        ("SDL_VIDEODRIVER", dummy),
        ("SDL_AUDIODRIVER", dummy),
    ];
    let mut command = emulator.create_command_in(work_directory.path(), &variables);
    command.env_remove("XDG_CONFIG_HOME").stdin(Stdio::null());
    command
}

impl Session {
    /// Runs `command` as [`watch`](Self::watch) does, and also stops the emulator after `timeout`.
    pub fn run(
        command: Command,
        work_directory: &TempDirectory,
        timeout: Duration,
        watcher: Watcher,
    ) -> Result<Self> {
        let start = Instant::now();
        Self::watch(command, work_directory, &mut || {
            let has_timed_out = start.elapsed() >= timeout;
            has_timed_out
                .then(|| format!("the timeout of {timeout:?} expired"))
                .or_else(&mut *watcher)
        })
    }

    /// Runs `command` until it exits, fills its log or `watcher` stops it.
    pub fn watch(
        command: Command,
        work_directory: &TempDirectory,
        watcher: Watcher,
    ) -> Result<Self> {
        let context = format!("cannot run {}", command.get_program().display());
        let mut process =
            Process::start(command, work_directory.path_to_delete()).context(&context)?;
        let mut reason: Option<String> = None;
        while reason.is_none() && !process.is_log_full() && !process.wait_for_exit(WATCH_INTERVAL) {
            reason = watcher();
        }
        let status = process.stop().context(&context)?;
        let is_log_full = process.is_log_full();
        let log = process.take_log();

        let has_failed = !status.success() || log.contains(DOSBOX_FATAL_PREFIX);
        let was_stopped = reason.is_some();
        let is_clean_exit = !has_failed && !is_log_full && !was_stopped;
        let exit_reason = reason.unwrap_or_else(|| {
            let tail = get_last_lines(&log);
            match is_log_full {
                true => format!("the program crashed, and the emulator flooded its log:\n{tail}"),
                false => format!("the emulator stopped ({status}):\n{tail}"),
            }
        });
        Ok(Self { log, exit_reason, was_stopped, is_clean_exit })
    }
}

fn get_last_lines(log: &str) -> String {
    let lines: Vec<&str> = log.lines().collect();
    lines[lines.len().saturating_sub(QUOTED_LINE_COUNT)..].join("\n")
}
