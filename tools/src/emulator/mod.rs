//! Runs DOS programs in an emulator: headless for tests, or in a window for interactive play.
//!
//! ```no_run
//! use cargo_treize::emulator::{Emulator, Job};
//!
//! let game = std::fs::read("target/dos/GAME.EXE")?;
//! let job = Job::new().file("GAME.EXE", game).run("GAME.EXE", &["/FRAMES:70"]);
//! let outcome = Emulator::dosbox_x().run(&job)?;
//! assert_eq!(outcome.runs()[0].code, 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
mod bochs;
mod bochs_log;
mod card;
mod disk;
mod dosbox;
pub mod floppy;
#[cfg(feature = "test-support")]
mod full_system;
mod job;
mod machine;
mod outcome;
mod pc;
mod process;
mod progress;
mod session;
mod window;

use std::fmt;
use std::path::PathBuf;

pub use card::{Card, Model};
#[cfg(feature = "test-support")]
pub use full_system::FullSystemEmulator;
pub use job::Job;
pub use machine::{Cpu, Machine, Video};
pub use outcome::{Outcome, Run};
pub use pc::Pc;
use progress::Progress;
#[cfg(feature = "test-support")]
pub(crate) use progress::read_frame_count;
pub use window::{Window, has_display};

use crate::base::temp_directory::TempDirectory;
use crate::{Context, Result};

/// A headless emulator and its configuration.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Emulator {
    /// DOSBox-X at full speed, with the integration device through which a program presses keys
    /// and captures the screen.
    DosBoxX(Machine),
    /// DOSBox 0.74 in real time, with `dosbox.conf` and the benchmark settings: the normal core,
    /// 100,000 cycles per millisecond and no sound.
    DosBox,
    /// FreeDOS in Bochs, the only emulator that enforces segment limits: a violation fails the job.
    Bochs {
        /// The path of a FreeDOS boot floppy image, which is not modified.
        freedos: PathBuf,
        /// `JEMMEX.EXE`, to run in virtual 8086 mode under a memory manager.
        jemm: Option<PathBuf>,
    },
}

impl Emulator {
    /// Returns DOSBox-X with the minimum supported hardware: a 386 with VGA and no FPU.
    pub fn dosbox_x() -> Self {
        Self::DosBoxX(Machine::default())
    }

    /// Boots, runs the steps of `job` in order, and shuts down. Threads may run jobs in parallel.
    ///
    /// # Errors
    ///
    /// If the job is invalid, the emulator is missing, or a program does not reach its exit: a
    /// hang, a crash, a CPU error in Bochs. A non-zero exit code is not an error.
    pub fn run(&self, job: &Job) -> Result<Outcome> {
        self.run_with_progress(job, &mut |_| {})
    }

    /// Runs `job` as [`run`](Self::run) does. In DOSBox and DOSBox-X, `report` periodically
    /// receives the number of frames that a test build has presented.
    pub fn run_with_progress(&self, job: &Job, report: &mut dyn FnMut(u32)) -> Result<Outcome> {
        let work_directory = TempDirectory::new()?;
        batch::install_job(job, &work_directory)?;
        let mut progress = Progress::new();
        let watcher = &mut || progress.check(&work_directory, job.frame_timeout, report);
        let session = match self {
            Self::DosBoxX(machine) => {
                dosbox::run_dosbox_x(machine, &work_directory, job.timeout, watcher)
            }
            Self::DosBox => dosbox::run_dosbox(&work_directory, job.timeout, watcher),
            Self::Bochs { freedos, jemm } => {
                bochs::run(freedos, jemm.as_deref(), &work_directory, job)
            }
        };
        session.and_then(|session| Outcome::collect(job, &session, work_directory)).context(self)
    }
}

impl fmt::Display for Emulator {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::DosBoxX(machine) => write!(f, "DOSBox-X ({machine})"),
            Self::DosBox => f.write_str("DOSBox"),
            Self::Bochs { jemm: None, .. } => f.write_str("Bochs (FreeDOS)"),
            Self::Bochs { jemm: Some(_), .. } => f.write_str("Bochs (FreeDOS, JEMM)"),
        }
    }
}
