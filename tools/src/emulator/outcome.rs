//! The results of a job: exit codes, output, files and captures.

use std::fs::{
    File, {self},
};
use std::io::{
    Read, Seek, SeekFrom, {self},
};
use std::path::{Path, PathBuf};

use super::job::Job;
use super::session::Session;
use super::{batch, dosbox, progress};
use crate::base::dos_path::DosPath;
use crate::base::temp_directory::TempDirectory;
use crate::{Context, Error, Result};

/// The maximum number of final output bytes that an error quotes.
const MAX_QUOTED_BYTES: u64 = 2000;

/// The results of a finished job. Dropping it removes the job's files and captures.
#[derive(Debug)]
pub struct Outcome {
    runs: Vec<Run>,
    captures: Vec<PathBuf>,
    recordings: Vec<PathBuf>,
    work_directory: TempDirectory,
}

/// The result of one step of a job.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    /// The exit code, which is never 0 for a program that DOS could not load.
    pub code: u8,
    /// The raw standard output; empty if the step wrote to the console.
    pub stdout: Vec<u8>,
}

impl Run {
    /// Returns standard output as text, with CR LF converted to `\n`.
    pub fn text(&self) -> String {
        decode_dos_text(&self.stdout)
    }
}

impl Outcome {
    /// Returns the result of each step, in order.
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// Returns the number of frames that the last test build presented.
    pub fn frame_count(&self) -> u32 {
        progress::read_drive_frame_count(&self.work_directory).unwrap_or(0)
    }

    /// Reads the final contents of the file `name` on drive C:.
    pub fn file(&self, name: &str) -> Result<Vec<u8>> {
        let path = DosPath::new(name)?;
        fs::read(self.work_directory.path().join(batch::get_job_path(&path)))
            .context(format!("C:\\{path}"))
    }

    /// Returns the paths of the PNG captures that the programs requested from DOSBox-X, in order.
    ///
    /// DOSBox-X captures at the end of a later video frame, so a program must keep the screen
    /// unchanged for two retraces after its request.
    pub fn captures(&self) -> &[PathBuf] {
        &self.captures
    }

    /// Returns the paths of the WAV recordings that the programs requested from DOSBox-X, in order.
    pub fn recordings(&self) -> &[PathBuf] {
        &self.recordings
    }

    /// Reads every step's result, or returns an error for the first step that did not finish.
    pub(super) fn collect(
        job: &Job,
        session: &Session,
        work_directory: TempDirectory,
    ) -> Result<Self> {
        let mut runs = Vec::new();
        for (index, step) in job.steps.iter().enumerate() {
            let stdout_path = work_directory.path().join(batch::get_stdout_path(index));
            let Some(code) =
                read_exit_code(&work_directory.path().join(batch::get_exit_code_path(index)))
            else {
                let frame = progress::read_drive_frame_count(&work_directory)
                    .map(|frame_count| format!(" frame {}", frame_count + 1));
                let (program, tail, frame) = (&step.program, &step.tail, frame.unwrap_or_default());
                let mut message =
                    format!("`{program}{tail}` did not finish{frame}: {}", session.exit_reason);
                let output = read_output_tail(&stdout_path).unwrap_or_default();
                if !output.is_empty() {
                    message += &format!("\nIts output so far:\n{}", output.trim_end());
                }
                return Err(Error::new(message));
            };
            runs.push(Run { code, stdout: fs::read(stdout_path).unwrap_or_default() });
        }
        let [captures, recordings] =
            ["png", "wav"].map(|extension| dosbox::list_captures(extension, &work_directory));
        Ok(Self { runs, captures, recordings, work_directory })
    }
}

pub(super) fn read_exit_code(path: &Path) -> Option<u8> {
    fs::read_to_string(path).ok()?.trim().parse().ok()
}

/// Reads the end of the output file `path`, which is large if a program hung while printing.
fn read_output_tail(path: &Path) -> io::Result<String> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(MAX_QUOTED_BYTES)))?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    Ok(decode_dos_text(&bytes))
}

fn decode_dos_text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).replace("\r\n", "\n")
}
