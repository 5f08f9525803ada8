//! FreeDOS in Bochs, booted from a copy of the user's floppy, with the job on a hard disk.

use std::fs::{
    File, {self},
};
use std::path::Path;
use std::time::Duration;

use super::batch::{HARNESS_DIRECTORY, MAIN_BATCH_FILE, get_harness_path, join_dos_lines};
use super::bochs_log::describe_fatal_error;
use super::disk::{
    CYLINDER_COUNT, FLOPPY_IMAGE, HARD_DISK_IMAGE, HEAD_COUNT, SECTORS_PER_TRACK, {self},
};
use super::job::Job;
use super::session::{Session, create_headless_command};
use crate::base::external::{BOCHS, Executable};
use crate::base::temp_directory::TempDirectory;
use crate::{Context, Result};

/// Upstream added the extension in 3.0. Debian's 3.0 and 3.1 keep the old name, and their built-in
/// default does not exist. Only Bochs knows `$BXSHARE`, so both names are tried.
const VGA_BIOS_NAMES: [&str; 2] = ["VGABIOS-lgpl-latest", "VGABIOS-lgpl-latest.bin"];

const DEBUGGER_INPUT: &str = "debugger.txt";

/// A resident COM program that commits standard output after every write (INT 21h, function 40h).
/// FreeDOS would otherwise still hold the output in a buffer when a program hangs or faults.
#[rustfmt::skip]
const COMMIT_STDOUT: &[u8] = &[
    0xEB, 0x22,                   //        jmp install
    0x80, 0xFC, 0x40,             // hook:  cmp ah, 40h
    0x75, 0x18,                   //        jne chain
    0x83, 0xFB, 0x01,             //        cmp bx, 1
    0x75, 0x13,                   //        jne chain
    0x9C,                         //        pushf
    0x2E, 0xFF, 0x1E, 0x20, 0x01, //        call far [cs:dos]
    0x9C,                         //        pushf
    0x50,                         //        push ax
    0xB4, 0x68,                   //        mov ah, 68h       ; commit file BX
    0xCD, 0x21,                   //        int 21h
    0x58,                         //        pop ax
    0x9D,                         //        popf
    0xFB,                         //        sti
    0xCA, 0x02, 0x00,             //        retf 2            ; with the write's own flags
    0x90,                         //        nop
    0xEA,                         // chain: jmp far
    0x00, 0x00, 0x00, 0x00,       // dos:
    0xB8, 0x21, 0x35,             // install: mov ax, 3521h   ; get vector 21h
    0xCD, 0x21,                   //        int 21h
    0x89, 0x1E, 0x20, 0x01,       //        mov [dos], bx
    0x8C, 0x06, 0x22, 0x01,       //        mov [dos + 2], es
    0xBA, 0x02, 0x01,             //        mov dx, hook
    0xB4, 0x25,                   //        mov ah, 25h       ; set it
    0xCD, 0x21,                   //        int 21h
    0xBA, 0x24, 0x01,             //        mov dx, install
    0xCD, 0x27,                   //        int 27h           ; stay resident up to DX
];

/// A COM program that flushes DOS's buffers and writes `Shutdown` to Bochs's port 8900h.
#[rustfmt::skip]
pub const POWER_OFF: &[u8] = &[
    0xB4, 0x0D,       // mov ah, 0Dh
    0xCD, 0x21,       // int 21h
    0xBA, 0x00, 0x89, // mov dx, 8900h
    0xBE, 0x10, 0x01, // mov si, word
    0xB9, 0x08, 0x00, // mov cx, 8
    0xF3, 0x6E,       // rep outsb
    0xC3,             // ret
    b'S', b'h', b'u', b't', b'd', b'o', b'w', b'n',
];

/// Runs the installed `job`, and copies drive C: back into `work_directory`.
pub fn run(
    freedos: &Path,
    jemm: Option<&Path>,
    work_directory: &TempDirectory,
    job: &Job,
) -> Result<Session> {
    // `fs::copy` would inherit a read-only image's permissions.
    work_directory.write(FLOPPY_IMAGE, read_file(freedos)?)?;
    let shell = disk::find_on_floppy(work_directory, "COMMAND.COM").context(freedos.display())?;
    let mut config = vec!["SWITCHES=/F /N".into(), "FILES=20".into(), "BUFFERS=20".into()];
    if let Some(jemm) = jemm {
        work_directory.write(get_harness_path("JEMMEX.EXE"), read_file(jemm)?)?;
        config.extend([format!("DEVICE=C:\\{HARNESS_DIRECTORY}\\JEMMEX.EXE"), "DOS=HIGH".into()]);
    }
    config.push(format!("SHELL={shell} /E:512 /P=C:\\{HARNESS_DIRECTORY}\\BOOT.BAT"));
    // The kernel reads this file in preference to any CONFIG.SYS.
    disk::write_to_floppy(work_directory, "FDCONFIG.SYS", &join_dos_lines(config))?;

    let boot = ["COMMIT.COM", MAIN_BATCH_FILE, "POWEROFF.COM"]
        .map(|name| format!("CALL C:\\{HARNESS_DIRECTORY}\\{name}"));
    work_directory.write(get_harness_path("BOOT.BAT"), join_dos_lines(boot))?;
    work_directory.write(get_harness_path("COMMIT.COM"), COMMIT_STDOUT)?;
    work_directory.write(get_harness_path("POWEROFF.COM"), POWER_OFF)?;
    disk::pack_hard_disk(work_directory)?;

    let settings = format!(
        "ata0-master: type=disk, path={HARD_DISK_IMAGE}, \
         cylinders={CYLINDER_COUNT}, heads={HEAD_COUNT}, spt={SECTORS_PER_TRACK}\n\
         floppya: write_protected={}\n\
         error: action=report, cpu0={}\n",
        u8::from(job.floppy_is_protected),
        if job.stops_at_cpu_error { "fatal" } else { "report" }
    );
    // This `dmatimer` makes DMA run at about the real rate.
    let sound = if job.bochs_has_sound { "sb16: wavemode=1, dmatimer=1000000\n" } else { "" };
    let session = start(&BOCHS.require()?, work_directory, &(settings + sound), job.timeout)?;
    disk::unpack_hard_disk(work_directory)?;
    Ok(session)
}

/// Boots the floppy image in `work_directory`, with `settings` appended to the default `bochsrc`.
pub fn start(
    bochs: &Executable,
    work_directory: &TempDirectory,
    settings: &str,
    timeout: Duration,
) -> Result<Session> {
    let [debian_name, upstream_name] = VGA_BIOS_NAMES;
    let mut session = start_with_vga_bios(bochs, debian_name, work_directory, settings, timeout)?;
    if session.log.contains("couldn't open ROM image") {
        session = start_with_vga_bios(bochs, upstream_name, work_directory, settings, timeout)?;
    }
    if let Some(error) = describe_fatal_error(&session.log).filter(|_| !session.was_stopped) {
        session.exit_reason = error;
    }
    Ok(session)
}

fn start_with_vga_bios(
    bochs: &Executable,
    vga_bios_name: &str,
    work_directory: &TempDirectory,
    settings: &str,
    timeout: Duration,
) -> Result<Session> {
    // Debian does not package `nogui`, and the Windows build has no SDL.
    let display = if cfg!(windows) { "nogui" } else { "sdl2" };
    let bochsrc = format!(
        "{}vgaromimage: file=$BXSHARE/{vga_bios_name}\ndisplay_library: {display}\n{settings}",
        include_str!("bochsrc")
    );
    work_directory.write("bochsrc", bochsrc)?;
    // Debian 12's Bochs starts in its debugger. A build without one would reject `-rc`.
    work_directory.write(DEBUGGER_INPUT, "continue\n")?;
    let input = File::open(work_directory.path().join(DEBUGGER_INPUT)).context(DEBUGGER_INPUT)?;
    let mut command = create_headless_command(bochs, work_directory);
    command.args(["-q", "-f", "bochsrc"]).stdin(input);
    Session::run(command, work_directory, timeout, &mut || None)
}

fn read_file(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).context(path.display())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn bochs_3_finds_its_vga_bios_and_reports_a_cpu_errors_cause() {
        let mock_bochs = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/mocks/bochs-3.0");
        let (work_directory, timeout) = (TempDirectory::new().unwrap(), Duration::from_secs(60));
        let session = start(&mock_bochs.into(), &work_directory, "", timeout).unwrap();
        let expected = "CPU error: read_virtual_checks(): read beyond limit\n    \
                        at 23a2:0110: mov ax, word ptr ds:0xffff";
        assert_eq!(session.exit_reason, expected);
    }
}
