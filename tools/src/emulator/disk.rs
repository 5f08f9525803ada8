//! Creates and reads Bochs's disk images with mtools.

use std::ffi::{OsStr, OsString};
use std::fs::{
    File, {self},
};
use std::path::Path;
use std::process::Stdio;

use super::batch::DRIVE_DIRECTORY;
use crate::base::external::MTOOLS;
use crate::base::temp_directory::TempDirectory;
use crate::{Context, Error, Result, bail};

/// The file name of drive A:'s image in the working directory.
pub const FLOPPY_IMAGE: &str = "a.img";
/// The file name of drive C:'s image in the working directory.
pub const HARD_DISK_IMAGE: &str = "c.img";

/// The hard disk's cylinder count. The disk holds 63 MB, in a sparse file.
pub const CYLINDER_COUNT: u64 = 128;
/// The hard disk's head count.
pub const HEAD_COUNT: u64 = 16;
/// The hard disk's sectors per track.
pub const SECTORS_PER_TRACK: u64 = 63;
const TOTAL_SECTOR_COUNT: u64 = CYLINDER_COUNT * HEAD_COUNT * SECTORS_PER_TRACK;
const SECTOR_SIZE: u64 = 512;

/// Searches every directory of the floppy for the file `name`, and returns its DOS path.
pub fn find_on_floppy(work_directory: &TempDirectory, name: &str) -> Result<String> {
    run_mtools(work_directory, "mdir", &["-/", "-a", "-b", "a:"])?
        .lines()
        .map(|path| path.to_ascii_uppercase().replace('/', "\\"))
        .find(|path| path.rsplit('\\').next() == Some(name))
        .ok_or_else(|| Error::new(format!("the floppy has no {name}")))
}

/// Writes `text` to the file `name` in the floppy's root directory, replacing any existing file.
pub fn write_to_floppy(work_directory: &TempDirectory, name: &str, text: &str) -> Result<()> {
    work_directory.write(name, text)?;
    run_mtools(work_directory, "mcopy", &["-o", name, "a:"]).map(drop)
}

/// Moves the contents of drive C:'s directory into a new hard disk image.
pub fn pack_hard_disk(work_directory: &TempDirectory) -> Result<()> {
    File::create(work_directory.path().join(HARD_DISK_IMAGE))
        .and_then(|image| image.set_len(TOTAL_SECTOR_COUNT * SECTOR_SIZE))
        .context(HARD_DISK_IMAGE)?;
    let [cylinders, heads, sectors, volume] =
        [CYLINDER_COUNT, HEAD_COUNT, SECTORS_PER_TRACK, TOTAL_SECTOR_COUNT - SECTORS_PER_TRACK]
            .map(|count| count.to_string());
    let track = ["-h", &heads, "-s", &sectors];
    run_mtools(
        work_directory,
        "mpartition",
        &[&track[..], &["-t", &cylinders, "-I", "-c", "p:"]].concat(),
    )?;
    run_mtools(
        work_directory,
        "mformat",
        &[&track[..], &["-T", &volume, "-H", &sectors, "c:"]].concat(),
    )?;

    let mut copy = vec![OsString::from("-s")];
    for entry in
        fs::read_dir(work_directory.path().join(DRIVE_DIRECTORY)).context(DRIVE_DIRECTORY)?
    {
        copy.push(
            Path::new(DRIVE_DIRECTORY).join(entry.context(DRIVE_DIRECTORY)?.file_name()).into(),
        );
    }
    copy.push("c:/".into());
    run_mtools(work_directory, "mcopy", &copy)?;
    fs::remove_dir_all(work_directory.path().join(DRIVE_DIRECTORY)).context(DRIVE_DIRECTORY)
}

/// Extracts the hard disk image into drive C:'s directory.
pub fn unpack_hard_disk(work_directory: &TempDirectory) -> Result<()> {
    work_directory.create_dir(DRIVE_DIRECTORY)?;
    run_mtools(work_directory, "mcopy", &["-s", "c:/*", DRIVE_DIRECTORY]).map(drop)
}

/// Runs the mtools command `tool` with the images as `a:` and `c:`, and returns its standard
/// output.
pub fn run_mtools(
    work_directory: &TempDirectory,
    tool: &str,
    arguments: &[impl AsRef<OsStr>],
) -> Result<String> {
    // mtools 4.0.32 cannot format through `partition=`, so `p:` serves only to write the table,
    // and `c:` finds the volume by its offset: one track in.
    let drives = format!(
        "drive a: file=\"{FLOPPY_IMAGE}\"\n\
         drive c: file=\"{HARD_DISK_IMAGE}\" offset={}\n\
         drive p: file=\"{HARD_DISK_IMAGE}\" partition=1\n",
        SECTORS_PER_TRACK * SECTOR_SIZE
    );
    work_directory.write("mtoolsrc", drives)?;
    let output = MTOOLS
        .create_command()?
        .args(["-c", tool])
        .args(arguments)
        .current_dir(work_directory.path())
        .env("MTOOLSRC", "mtoolsrc")
        .stdin(Stdio::null())
        .output()
        .context(tool)?;
    if !output.status.success() {
        bail!("{tool}: {}", String::from_utf8_lossy(&output.stderr).trim());
    }
    Ok(String::from_utf8_lossy_owned(output.stdout))
}
