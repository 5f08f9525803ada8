//! A job: the files on the emulated disk, and the programs to run.

use std::time::Duration;

use crate::cargo::Program;

/// Files for drive C:, and the programs to run from `C:\`, in order, in one boot.
///
/// Names and arguments are checked by [`Emulator::run`](super::Emulator::run).
#[derive(Clone, Debug)]
#[must_use]
pub struct Job {
    pub(super) files: Vec<(String, Vec<u8>)>,
    pub(super) steps: Vec<Step>,
    pub(super) timeout: Duration,
    pub(super) frame_timeout: Duration,
    pub(super) stops_at_cpu_error: bool,
    pub(super) floppy_is_protected: bool,
    pub(super) free_kilobytes: Option<u16>,
    pub(super) bochs_has_sound: bool,
    blaster: Option<String>,
}

/// One program invocation of a job.
#[derive(Clone, Debug)]
pub(super) struct Step {
    pub program: String,
    /// The command line after the program's name, with a space before each argument.
    pub tail: String,
    pub stdout: Stdout,
    /// Whether DOS must find the program through `PATH`.
    pub is_on_path: bool,
    /// The value to assign to the `BLASTER` variable before the program runs.
    pub blaster: Option<String>,
}

/// The destination of a program's standard output.
#[derive(Clone, Copy, Debug)]
pub(super) enum Stdout {
    Recorded,
    #[cfg(feature = "test-support")]
    Console,
}

impl Job {
    /// Creates an empty job with a timeout of one minute.
    pub fn new() -> Self {
        Self {
            files: Vec::new(),
            steps: Vec::new(),
            timeout: Duration::from_secs(60),
            frame_timeout: Duration::MAX,
            stops_at_cpu_error: true,
            floppy_is_protected: false,
            free_kilobytes: None,
            bochs_has_sound: false,
            blaster: None,
        }
    }

    /// Adds a file under an 8.3 name such as `GAME.EXE` or `DATA\LEVEL1.MAP`.
    pub fn file(mut self, name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.files.push((name.into(), bytes.into()));
        self
    }

    /// Adds a step that runs the job's COM or EXE file `program` and records its standard output.
    ///
    /// DOS passes a single command tail, so `arguments` are joined by spaces. They must be
    /// printable ASCII other than `<`, `>` and `|`, which a batch file cannot escape.
    pub fn run(self, program: &str, arguments: &[&str]) -> Self {
        self.add_step(program, arguments, Stdout::Recorded)
    }

    /// Sets the wall-clock timeout of the whole job, including the boot.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Sets the maximum wall-clock time between two frames of a test build.
    ///
    /// Bochs's disk cannot be polled, so Bochs has only the job's timeout.
    pub fn frame_timeout(self, frame_timeout: Duration) -> Self {
        Self { frame_timeout, ..self }
    }

    fn add_step(mut self, program: &str, arguments: &[&str], stdout: Stdout) -> Self {
        let tail = arguments.iter().flat_map(|argument| [" ", argument]).collect();
        self.steps.push(Step {
            program: program.into(),
            tail,
            stdout,
            is_on_path: false,
            blaster: self.blaster.take(),
        });
        self
    }
}

/// Options that only the package's tests use.
#[cfg(feature = "test-support")]
impl Job {
    /// Adds a step as [`run`](Self::run) does, but leaves standard output on the emulated screen.
    pub fn run_on_console(self, program: &str, arguments: &[&str]) -> Self {
        self.add_step(program, arguments, Stdout::Console)
    }

    /// Adds a step as [`run`](Self::run) does, but DOS finds `program` by searching `PATH`.
    pub fn run_through_path(self, program: &str, arguments: &[&str]) -> Self {
        let mut job = self.run(program, arguments);
        job.steps.last_mut().expect("`run` adds a step").is_on_path = true;
        job
    }

    /// Makes Bochs deliver a segment overrun to the program, like a real CPU, and continue.
    pub fn deliver_cpu_faults(self) -> Self {
        Self { stops_at_cpu_error: false, ..self }
    }

    /// Write-protects Bochs's floppy, drive A:.
    pub fn protect_floppy(self) -> Self {
        Self { floppy_is_protected: true, ..self }
    }

    /// Limits free conventional memory to `kilobytes`, as on a PC with many drivers.
    pub fn with_free_memory(self, kilobytes: u16) -> Self {
        Self { free_kilobytes: Some(kilobytes.min(640)), ..self }
    }

    /// Adds a Sound Blaster 16 to Bochs, at `A220 I5 D1`.
    pub fn with_bochs_sound(self) -> Self {
        Self { bochs_has_sound: true, ..self }
    }

    /// Sets the `BLASTER` variable for later steps. `value` has only letters, digits and spaces.
    pub fn with_blaster_variable(self, value: &str) -> Self {
        Self { blaster: Some(value.into()), ..self }
    }
}

impl Default for Job {
    fn default() -> Self {
        Self::new()
    }
}

impl Program {
    /// Creates a job that has the program's files and runs it once with `arguments`.
    pub fn create_job(&self, arguments: &[String]) -> Job {
        let job = self.files.iter().fold(Job::new(), |job, (name, bytes)| job.file(name, &**bytes));
        job.run(&self.name, &arguments.iter().map(String::as_str).collect::<Vec<_>>())
    }
}
