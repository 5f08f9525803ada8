//! The showcase on a floppy that boots FreeDOS.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use cargo_treize::emulator::floppy::Floppy;
use cargo_treize::emulator::{Emulator, FullSystemEmulator};
use cargo_treize::script::{Script, Shot};
use treize::game::Key;
use treize::harness::{Action, DUMP_FILE, SCRIPT_FILE};

use crate::common::commands::{
    assert_fails, assert_succeeds, create_tool_command, run_in_directory,
};
use crate::common::floppy::read_floppy_file;
use crate::common::{
    assert_error_contains, require_path, {self},
};
use crate::{TEST_BUILD, play_on_dos};

/// Boots the showcase's floppy in `emulator`, under the memory manager `jemm` if given, and asserts
/// that its frame equals DOSBox-X's.
fn assert_boots_into_the_dosbox_x_frame(emulator: FullSystemEmulator, jemm: Option<PathBuf>) {
    let mut floppy = Floppy::new(&require_path("FREEDOS")).unwrap();
    // The script opens a scene from the menu, which loads code and assets from the floppy.
    let script = Script::default().hold(Key::Enter, 30..32).shot(100);
    let files = [
        (SCRIPT_FILE.into(), script.to_bytes(Action::Dump)),
        ("OFF.COM".into(), FullSystemEmulator::POWER_OFF.into()),
    ];
    for (name, bytes) in TEST_BUILD.files.iter().cloned().chain(files) {
        floppy = floppy.file(&name, bytes).unwrap();
    }
    floppy = floppy.run(&TEST_BUILD.name, &[]).unwrap().run("OFF.COM", &[]).unwrap();
    if let Some(jemm) = jemm {
        floppy = floppy.with_jemm(fs::read(jemm).unwrap()).unwrap();
    }
    let final_image =
        emulator.boot(&floppy.build_image().unwrap().0, Duration::from_secs(200)).unwrap();
    let shots = Shot::from_dumps(&read_floppy_file(&final_image, DUMP_FILE).unwrap());
    assert!(shots == play_on_dos(&TEST_BUILD, &Emulator::dosbox_x(), &script));
}

#[test]
#[ignore = "needs FREEDOS"]
fn floppy_boots_into_the_showcase_in_bochs_with_freedos() {
    assert_boots_into_the_dosbox_x_frame(FullSystemEmulator::Bochs, None);
}

#[test]
#[ignore = "needs FREEDOS and JEMM"]
fn floppy_boots_into_the_showcase_in_bochs_with_jemm() {
    assert_boots_into_the_dosbox_x_frame(FullSystemEmulator::Bochs, Some(require_path("JEMM")));
}

#[test]
#[ignore = "needs FREEDOS and QEMU"]
fn floppy_boots_into_the_showcase_with_qemu() {
    assert_boots_into_the_dosbox_x_frame(FullSystemEmulator::Qemu, None);
}

/// Creates a boot image with FreeDOS's file names and dummy contents, in a directory whose name has
/// special characters.
fn create_mock_boot_image(name: &str) -> PathBuf {
    let directory = common::create_empty_directory(&format!("floppy \"é\" 100% @@/{name}"));
    fs::create_dir_all(directory.join("BIN")).unwrap();
    fs::write(directory.join("KERNEL.SYS"), [1; 45_000]).unwrap();
    fs::write(directory.join("BIN/COMMAND.COM"), [2; 66_000]).unwrap();
    fs::write(directory.join("SETUP.BAT"), [3; 500_000]).unwrap();
    run_in_directory(&directory, "mformat -C -f 720 -i boot.img ::");
    run_in_directory(&directory, "mcopy -s -i boot.img KERNEL.SYS BIN SETUP.BAT ::");
    let mut image = fs::read(directory.join("boot.img")).unwrap();
    image[0x1F1..][..11].copy_from_slice(b"KERNEL  SYS");
    fs::write(directory.join("boot.img"), image).unwrap();
    directory.join("boot.img")
}

fn create_disk_command(freedos: &Path, output: &Path) -> Command {
    let mut command = create_tool_command("disk --com -C");
    command.arg(common::get_repository_path("examples/hello")).arg("-o").arg(output);
    command.args(["--", "100%", "/X"]).env("FREEDOS", freedos);
    command
}

#[test]
fn disk_command_copies_only_kernel_and_shell_and_keeps_boot_image() {
    let freedos = create_mock_boot_image("command");
    let (before, output) = (fs::read(&freedos).unwrap(), freedos.with_file_name("-game.img"));
    assert_succeeds(&mut create_disk_command(&freedos, &output));
    let image = fs::read(output).unwrap();
    assert_eq!((image.len(), &image[0x1F1..][..6]), (1440 * 1024, &b"KERNEL"[..]));
    assert_eq!(read_floppy_file(&image, "COMMAND.COM").unwrap(), [2; 66_000]);
    assert!(
        read_floppy_file(&image, "AUTOEXEC.BAT")
            .unwrap()
            .ends_with(b"\r\n\\HELLO.COM 100%% /X\r\n")
    );
    assert!(
        read_floppy_file(&image, "HELLO.COM").is_ok()
            && read_floppy_file(&image, "SETUP.BAT").is_err()
    );

    assert_fails(&mut create_disk_command(&freedos, &freedos), &["would replace"]);
    assert!(fs::read(&freedos).unwrap() == before);
}

#[test]
fn floppy_accepts_exact_capacity_and_rejects_one_more_byte() {
    let freedos = create_mock_boot_image("fit");
    let mut floppy = Floppy::new(&freedos).unwrap();
    for number in 0..40 {
        floppy = floppy.file(&format!("DATA\\MAPS\\{number}.MAP"), [0; 700]).unwrap();
    }
    let (_, free) = floppy.clone().build_image().unwrap();
    let build_with_game_size =
        |len| floppy.clone().file("GAME.EXE", vec![0; len]).unwrap().build_image();
    assert_eq!(build_with_game_size(free).unwrap().1, 0);
    assert_error_contains(
        build_with_game_size(free + 1).unwrap_err(),
        &["512 more than", &format!("{}  GAME.EXE", free + 1)],
    );

    for invalid_name in ["KERNEL.SYS", "BIN", "missing"] {
        let error = Floppy::new(&freedos.with_file_name(invalid_name)).err().unwrap();
        assert_error_contains(error, &[invalid_name]);
    }
}
