//! Writes a job's drive C:, with the batch file that runs the steps and records their results.

use std::path::{Path, PathBuf};

use super::job::{Job, Stdout};
use crate::base::dos_path::DosPath;
use crate::base::temp_directory::TempDirectory;
use crate::{Result, bail};

/// The subdirectory of the working directory that is drive C:.
pub const DRIVE_DIRECTORY: &str = "c";

/// The directory on drive C: for the batch files, helper programs and results.
pub const HARNESS_DIRECTORY: &str = "_HARNESS";

/// The batch file in [`HARNESS_DIRECTORY`] that an emulator calls after booting.
pub const MAIN_BATCH_FILE: &str = "JOB.BAT";

/// The maximum command tail length, in bytes, that no DOS shell truncates.
const MAX_TAIL_LENGTH: usize = 125;

/// A COM program that runs before each step, because in DOSBox a program that fails to load leaves
/// the previous exit code unchanged.
const EXIT_255: &[u8] = &[
    0xB8, 0xFF, 0x4C, // mov ax, 4CFFh
    0xCD, 0x21, // int 21h
];

/// Returns a terminate-and-stay-resident COM program that leaves only `kilobytes` of memory free.
#[rustfmt::skip]
fn create_memory_limiter(kilobytes: u16) -> [u8; 20] {
    // The free block starts with a one-paragraph memory control block.
    let [low, high] = (kilobytes * 64 + 1).to_le_bytes();
    [
        0x8B, 0x16, 0x02, 0x00, //       mov dx, [2]     ; end segment of its memory
        0x8C, 0xC8,             //       mov ax, cs
        0x29, 0xC2,             //       sub dx, ax
        0x81, 0xEA, low, high,  //       sub dx, paragraphs
        0x72, 0x05,             //       jc less
        0xB8, 0x00, 0x31,       //       mov ax, 3100h   ; stay resident in DX paragraphs
        0xCD, 0x21,             //       int 21h
        0xC3,                   // less: ret
    ]
}

/// Validates `job`, and writes its files and batch files to drive C:.
pub fn install_job(job: &Job, work_directory: &TempDirectory) -> Result<()> {
    for (name, bytes) in &job.files {
        work_directory.write(get_job_path(&DosPath::new(name)?), bytes)?;
    }
    install_steps(job, work_directory)
}

/// Validates `job` and writes its batch files, for a drive that already has the job's files.
pub fn install_steps(job: &Job, work_directory: &TempDirectory) -> Result<()> {
    for (name, _) in &job.files {
        if DosPath::new(name)?.first_component() == HARNESS_DIRECTORY {
            bail!("`{name}`: the directory {HARNESS_DIRECTORY} is reserved");
        }
    }
    let mut lines = vec!["@ECHO OFF".into(), "C:".into()];
    if let Some(kilobytes) = job.free_kilobytes {
        work_directory.write(get_harness_path("MEMLIMIT.COM"), create_memory_limiter(kilobytes))?;
        lines.push(format!("C:\\{HARNESS_DIRECTORY}\\MEMLIMIT.COM"));
    }
    for (index, step) in job.steps.iter().enumerate() {
        let program = DosPath::program(&step.program)?;
        if !work_directory.path().join(get_job_path(&program)).is_file() {
            bail!("`{program}` is not among the job's files");
        }
        let redirection = match step.stdout {
            Stdout::Recorded => format!(">C:\\{HARNESS_DIRECTORY}\\{index}.OUT "),
            #[cfg(feature = "test-support")]
            Stdout::Console => String::new(),
        };
        if let Some(value) = &step.blaster {
            if !value.chars().all(|c| c.is_ascii_alphanumeric() || c == ' ') {
                bail!("BLASTER value {value:?} must have only letters, digits and spaces");
            }
            lines.push(format!("SET BLASTER={value}"));
        }
        let mut command = format!("C:\\{program}");
        if let Some((directory, name)) = command.rsplit_once('\\').filter(|_| step.is_on_path) {
            lines.push(format!("SET PATH={directory}"));
            command = name.into();
        }
        lines.extend([
            "CD \\".into(),
            format!("C:\\{HARNESS_DIRECTORY}\\EXIT255.COM"),
            // The redirection comes first, so that an unmatched quote in the arguments cannot
            // disable it.
            format!("{redirection}{command}{}", escape_tail(&step.program, &step.tail)?),
            format!("CALL C:\\{HARNESS_DIRECTORY}\\CODE.BAT"),
            format!("ECHO %CODE% >C:\\{HARNESS_DIRECTORY}\\{index}.END"),
        ]);
    }
    work_directory.write(get_harness_path(MAIN_BATCH_FILE), join_dos_lines(lines))?;
    install_exit_code_search(work_directory)?;
    work_directory.write(get_harness_path("EXIT255.COM"), EXIT_255)
}

/// Converts `path` on drive C: to a host path relative to the working directory.
pub fn get_job_path(path: &DosPath) -> PathBuf {
    Path::new(DRIVE_DIRECTORY).join(path.to_host())
}

/// Returns the path of `name` in [`HARNESS_DIRECTORY`], relative to the working directory.
pub fn get_harness_path(name: &str) -> PathBuf {
    [DRIVE_DIRECTORY, HARNESS_DIRECTORY, name].iter().collect()
}

/// Returns the path of the file that receives the standard output of step `index`.
pub fn get_stdout_path(index: usize) -> PathBuf {
    get_harness_path(&format!("{index}.OUT"))
}

/// Returns the path of the file that receives the decimal exit code of step `index`.
pub fn get_exit_code_path(index: usize) -> PathBuf {
    get_harness_path(&format!("{index}.END"))
}

/// Joins `lines` into a DOS text file, with CR LF after each line.
pub fn join_dos_lines(lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().map(|line| line + "\r\n").collect()
}

/// Writes `CODE.BAT`, which sets `CODE` to the last exit code.
///
/// DOSBox 0.74 has only `IF ERRORLEVEL`, which means "at least", and FreeDOS reopens a batch file
/// for every line. A two-level search, with 16 comparisons per level, runs 33 lines instead of 256.
fn install_exit_code_search(work_directory: &TempDirectory) -> Result<()> {
    let format_comparison = |code: u8| format!("IF ERRORLEVEL {code} SET CODE={code}");
    let bases = (0..=u8::MAX).step_by(16);
    for base in bases.clone() {
        let fine = (base..=base + 15).map(format_comparison);
        work_directory.write(get_harness_path(&format!("CODE{base}.BAT")), join_dos_lines(fine))?;
    }
    let coarse =
        bases.map(format_comparison).chain([format!("C:\\{HARNESS_DIRECTORY}\\CODE%CODE%.BAT")]);
    work_directory.write(get_harness_path("CODE.BAT"), join_dos_lines(coarse))
}

/// Validates the command `tail` of `program`, and escapes it for a batch file.
pub fn escape_tail(program: &str, tail: &str) -> Result<String> {
    if let Some(c) = tail.chars().find(|&c| !matches!(c, ' '..='~') || "<>|".contains(c)) {
        bail!("{program}: DOS cannot pass {c:?} in the arguments {:?}", tail.trim_start());
    }
    if tail.len() > MAX_TAIL_LENGTH {
        bail!(
            "{program}: the arguments are {} bytes, and DOS's limit is {MAX_TAIL_LENGTH}",
            tail.len()
        );
    }
    Ok(tail.replace('%', "%%"))
}
