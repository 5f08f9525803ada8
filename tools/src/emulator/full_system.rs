//! Boots an unmodified floppy image in an emulated PC that has no other disk.

use std::fs;
use std::time::Duration;

use super::bochs;
use super::disk::FLOPPY_IMAGE;
use super::session::{Session, create_headless_command};
use crate::base::external::{BOCHS, QEMU};
use crate::base::temp_directory::TempDirectory;
use crate::{Context, Result, bail};

/// A full-system emulator, which runs a real BIOS.
#[derive(Clone, Copy, Debug)]
pub enum FullSystemEmulator {
    /// Bochs, which stops at a CPU error.
    Bochs,
    /// QEMU, with SeaBIOS.
    Qemu,
}

impl FullSystemEmulator {
    /// A COM program that shuts the emulator down. The floppy must run it last.
    pub const POWER_OFF: &[u8] = bochs::POWER_OFF;

    /// Boots `image`, waits up to `timeout` for the shutdown, and returns the modified image.
    pub fn boot(self, image: &[u8], timeout: Duration) -> Result<Vec<u8>> {
        let work_directory = TempDirectory::new()?;
        work_directory.write(FLOPPY_IMAGE, image)?;
        let (session, shutdown_marker) = match self {
            Self::Bochs => (
                bochs::start(
                    &BOCHS.require()?,
                    &work_directory,
                    "error: action=report, cpu0=fatal\n",
                    timeout,
                )?,
                "shutdown requested",
            ),
            Self::Qemu => {
                let drive = format!("file={FLOPPY_IMAGE},if=floppy,format=raw");
                let machine =
                    ["-cpu", "486", "-m", "16", "-display", "none", "-nic", "none", "-no-reboot"];
                let disk =
                    ["-drive", &drive, "-boot", "a", "-device", "isa-debug-exit,iobase=0x8900"];
                let mut command = create_headless_command(&QEMU.require()?, &work_directory);
                command.args(machine).args(disk);
                // QEMU's exit status is twice the first byte written (`S`), plus one.
                (Session::run(command, &work_directory, timeout, &mut || None)?, ": 167")
            }
        };
        if !session.exit_reason.contains(shutdown_marker) && !session.log.contains(shutdown_marker)
        {
            bail!("{self:?}: the floppy did not finish: {}", session.exit_reason);
        }
        fs::read(work_directory.path().join(FLOPPY_IMAGE)).context(FLOPPY_IMAGE)
    }
}
