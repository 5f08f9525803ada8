//! Runs a program interactively in an emulator window.

use std::fs::{
    File, {self},
};
use std::io::{
    Read, Write, {self},
};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use treize::toolchain::DOSBOX_CONF;

use super::batch::{
    DRIVE_DIRECTORY, {self},
};
use super::dosbox::{
    DOSBOX_X_OPTIONS, {self},
};
use super::job::Job;
use super::outcome;
use super::pc::Pc;
use super::session::Session;
use crate::base::directory_sync::DirectorySync;
use crate::base::external::{DOSBOX, DOSBOX_X, Executable, path_from_env};
use crate::base::temp_directory::TempDirectory;
use crate::{Context, Result, bail};

/// Returns whether a display is available for a window.
pub fn has_display() -> bool {
    cfg!(any(windows, target_os = "macos"))
        || ["DISPLAY", "WAYLAND_DISPLAY"].into_iter().any(|name| path_from_env(name).is_some())
}

/// An interactive DOSBox or DOSBox-X window, configured by `dosbox.conf`.
pub struct Window {
    /// The PC preset to emulate, which needs DOSBox-X. `None` keeps the speed of `dosbox.conf`.
    pub pc: Option<Pc>,
    /// Whether to use DOSBox-X even if DOSBox is installed.
    pub dosbox_x: bool,
    /// The directory in which drive C: persists between runs.
    pub directory: PathBuf,
}

impl Window {
    /// Returns the host directory that is mounted as drive C:.
    pub fn drive_directory(&self) -> PathBuf {
        self.directory.join(DRIVE_DIRECTORY)
    }

    /// Runs a one-step `job` with no timeout, and streams its standard output to `terminal`.
    /// Returns the exit code, or `None` if the window was closed first.
    pub fn play(&self, job: &Job, terminal: &mut dyn Write) -> Result<Option<u8>> {
        let work_directory = TempDirectory::open_persistent(&self.directory)?;
        let _lock = lock_file(&work_directory.path().join("lock"))?;
        // The previous run's results would be mistaken for this run's.
        let _ = fs::remove_dir_all(work_directory.path().join(batch::get_harness_path("")));
        let originals = self.directory.join("originals");
        DirectorySync { destination: self.drive_directory(), originals, keeps_changes: true }
            .update(&job.files)?;
        batch::install_steps(job, &work_directory)?;

        let mut output = FileFollower {
            path: work_directory.path().join(batch::get_stdout_path(0)),
            file: None,
        };
        let session =
            Session::watch(self.create_command(&work_directory)?, &work_directory, &mut || {
                // A closed terminal must not stop the game.
                let _ = output.copy_appended_bytes(terminal);
                None
            })?;
        let _ = output.copy_appended_bytes(terminal);
        match outcome::read_exit_code(&work_directory.path().join(batch::get_exit_code_path(0))) {
            // The shell creates the output file as it starts the game.
            None if !output.path.exists() => {
                bail!("the game did not start: {}", session.exit_reason)
            }
            None if !session.is_clean_exit => bail!("{}", session.exit_reason),
            code => Ok(code),
        }
    }

    /// Returns the emulator to open, and whether it is DOSBox-X.
    fn select_emulator(&self) -> Result<(Executable, bool)> {
        if let Some(pc) = self.pc {
            let executable: Executable = DOSBOX_X.require().context(format!(
                "only DOSBox-X emulates the video memory speed of a {pc}; without --pc, the game \
                 also runs in DOSBox"
            ))?;
            return Ok((executable, true));
        }
        let dosbox = if self.dosbox_x { None } else { DOSBOX.find()? };
        Ok(match dosbox {
            Some(dosbox) => (dosbox, false),
            None if self.dosbox_x || DOSBOX_X.find()?.is_some() => (DOSBOX_X.require()?, true),
            None => (DOSBOX.require()?, false),
        })
    }

    fn create_command(&self, work_directory: &TempDirectory) -> Result<Command> {
        let (executable, is_dosbox_x) = self.select_emulator()?;
        let emulator_settings: &str = match is_dosbox_x {
            true => "[dosbox]\nquit warning=false\nstartbanner=false\n[cpu]\ncputype=486\n",
            // DOSBox emulates a 486 only with exact paging, under the suffix `_slow`.
            false => "[cpu]\ncputype=486_slow\n",
        };
        let timing_settings: String =
            self.pc.map(|pc| pc.to_machine().format_timing_settings()).unwrap_or_default();
        let settings = format!("{DOSBOX_CONF}\n{emulator_settings}{timing_settings}");
        let mut command = executable.create_command_in(work_directory.path(), &[]);
        command.args(dosbox::write_config(&settings, work_directory)?).stdin(Stdio::null());
        command.args(if is_dosbox_x { DOSBOX_X_OPTIONS } else { &[] });
        Ok(command)
    }
}

fn lock_file(path: &Path) -> Result<File> {
    let file = File::create(path).context(path.display())?;
    if let Err(fs::TryLockError::WouldBlock) = file.try_lock() {
        bail!("the game is already running; close its window first");
    }
    Ok(file)
}

/// An incremental reader of a growing DOS text file, which may not exist yet.
struct FileFollower {
    path: PathBuf,
    file: Option<File>,
}

impl FileFollower {
    fn copy_appended_bytes(&mut self, writer: &mut dyn Write) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(File::open(&self.path)?),
        };
        let mut appended_bytes = Vec::new();
        file.read_to_end(&mut appended_bytes)?;
        appended_bytes.retain(|&byte| byte != b'\r');
        writer.write_all(&appended_bytes).and_then(|()| writer.flush())
    }
}
