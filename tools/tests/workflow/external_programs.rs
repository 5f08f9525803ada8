//! The tool with other builds and versions of its external programs.

use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::time::Duration;
use std::{fs, thread};

use cargo_treize::base::external::{DOSBOX, DOSBOX_X, IMAGEMAGICK};
use cargo_treize::script::Shot;

use crate::common::commands::{assert_fails, assert_succeeds, capture_output, create_tool_command};
use crate::common::get_repository_path;
use crate::common::system::{System, find_real, get_mock_program};

/// A game has one drive C:, which only one window may use.
static DRIVE_LOCK: Mutex<()> = Mutex::new(());

/// Calls `check` with a `run`, in `dosbox` with SDL's dummy window, of a game that exits with 7.
fn run_in_window(dosbox: &Path, check: impl FnOnce(&mut Command)) {
    run_in_window_with_options("--shipped", dosbox, check);
}

fn run_in_window_with_options(options: &str, dosbox: &Path, check: impl FnOnce(&mut Command)) {
    let _lock = DRIVE_LOCK.lock();
    let mut command = create_tool_command(&format!("run {options} --bin machine -C"));
    command.arg(get_repository_path("tests/dos")).args(["--", "exit"]);
    command.env("WAYLAND_DISPLAY", "none").env_remove("DISPLAY");
    command.envs([("SDL_VIDEODRIVER", "dummy"), ("SDL_AUDIODRIVER", "dummy")]);
    check(command.env("TREIZE_DOSBOX", dosbox).env("REAL_PROGRAM", find_real(&DOSBOX)));
}

fn create_headless_run(options: &str) -> Command {
    let mut command = create_tool_command(&format!("run {options} -C"));
    command
        .arg(get_repository_path("examples/hello"))
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY");
    command
}

#[test]
fn emulator_that_cannot_start_fails_the_run_although_it_exits_with_0() {
    run_in_window(&find_real(&DOSBOX), |run| {
        assert_fails(
            run.env("SDL_VIDEODRIVER", "none"),
            &["the game did not start", "Can't init SDL"],
        );
    });
    let system = System::with_only_rust();
    run_in_window(&system.add_script("silent", ""), |run| {
        assert_fails(run, &["the game did not start"])
    });
}

#[test]
fn closed_window_succeeds_and_fatal_emulator_error_fails() {
    let system = System::with_only_rust();
    let start_game = ": >c/_HARNESS/0.OUT";
    run_in_window(&system.add_script("closed", start_game), |run| drop(assert_succeeds(run)));
    let fatal = system.add_script("fatal", &format!("{start_game}; echo 'Exit to error: RET'"));
    run_in_window(&fatal, |run| assert_fails(run, &["Exit to error: RET"]));
}

#[test]
fn emulator_that_closes_its_output_runs_to_its_exit() {
    let system = System::with_only_rust();
    let script = "exec >/dev/null 2>&1; sleep 3; exec \"$REAL_PROGRAM\" \"$@\"";
    run_in_window(&system.add_script("dosbox", script), |run| {
        assert_fails(run, &["exited with 7"])
    });
}

#[test]
fn emulator_behind_a_wrapper_script_ends_with_the_tool() {
    let system = System::with_only_rust();
    let heartbeat = system.get_path("heartbeat");
    let script = format!("while sleep 0.05; do : >'{}'; done &\nwait", heartbeat.display());
    let is_running_within = |interval_count: u32| {
        let _ = fs::remove_file(&heartbeat);
        (0..interval_count)
            .any(|_| (thread::sleep(Duration::from_millis(50)), heartbeat.exists()).1)
    };
    run_in_window(&system.add_script("dosbox", &script), |run| {
        let mut tool = run.stderr(Stdio::null()).spawn().unwrap();
        assert!(is_running_within(6000));
        tool.kill().and_then(|()| tool.wait()).unwrap();
        assert!((0..5).any(|_| !is_running_within(20)), "the emulator still runs");
    });
}

#[test]
fn dosbox_staging_skips_the_users_autoexec_and_exits() {
    run_in_window(&get_mock_program("dosbox-staging"), |run| {
        assert_fails(run, &["exited with 7"]);
        let settings = get_repository_path("target/run/machine/game.conf");
        assert!(fs::read_to_string(settings).unwrap().ends_with("\nEXIT\n"));
    });
}

#[test]
fn window_with_pc_option_uses_dosbox_x_with_video_memory_delay() {
    let system = System::with_only_rust();
    run_in_window_with_options("--shipped --pc 386", &system.add_script("dosbox", ""), |run| {
        assert_fails(run, &["exited with 7"]);
        let settings = fs::read_to_string(get_repository_path("target/run/machine/treize.conf"));
        assert!(settings.unwrap().contains("cycles=fixed 8000\n[video]\nvmemdelay=1150\n"));
    });
}

#[test]
fn window_with_pc_option_fails_without_dosbox_x() {
    let system = System::with_only_rust();
    system.add_link("bin/dosbox", &find_real(&DOSBOX));
    let mut run = system.confine(create_headless_run("--shipped --pc 386"));
    run.env("WAYLAND_DISPLAY", "none").env("SDL_VIDEODRIVER", "dummy");
    assert_fails(&mut run, &["only DOSBox-X", "386DX-40", "without --pc", "cargo treize setup"]);
}

#[test]
fn window_without_pc_option_attributes_meter_times_to_the_emulator() {
    run_in_window_with_options("", &find_real(&DOSBOX), |run| {
        assert_fails(run, &["the emulator's frame times", "exited with 7"]);
    });
}

#[test]
fn headless_run_uses_the_chosen_pc_and_needs_no_emulator_log() {
    let system = System::with_only_rust();
    let (copy, real) = (system.get_path("treize.conf"), find_real(&DOSBOX_X));
    let script =
        format!("cp treize.conf '{}'\n'{}' \"$@\" >/dev/null 2>&1", copy.display(), real.display());
    let wrapper = system.add_script("dosbox-x", &script);
    for (options, expected) in [
        ("--pc 386", "cputype=386\ncycles=fixed 8000\n[video]\nvmemdelay=1150\n"),
        ("--pc 486", "cputype=486\ncycles=fixed 16000\n[video]\nvmemdelay=180\n"),
        ("--pc pentium", "cputype=pentium\ncycles=fixed 60000\n"),
    ] {
        let output = assert_succeeds(create_headless_run(options).env("TREIZE_DOSBOX_X", &wrapper));
        assert!(fs::read_to_string(&copy).unwrap().contains(expected), "{options}");
        Shot::open(output.trim_end().rsplit_once(" is in ").unwrap().1.as_ref()).unwrap();
    }
}

#[test]
fn flatpak_dosbox_x_is_started_with_access_to_its_directory() {
    let system = System::with_only_rust();
    system.add_script("exports/bin/com.dosbox_x.DOSBox-X", "");
    system.add_script("bin/flatpak", "echo \"$* in $(pwd)\"");
    let mut run = system.confine(create_headless_run(""));
    let (_, _, stderr) = capture_output(&mut run);
    let directory = stderr.trim_end().rsplit_once(" in ").unwrap().1;
    let phrases =
        [&format!("--filesystem={directory} "), "com.dosbox_x.DOSBox-X -conf treize.conf"];
    assert!(phrases.iter().all(|phrase| stderr.contains(phrase)), "{stderr}");
}

#[test]
fn imagemagick_7_reports_the_images_error_and_magick_is_preferred() {
    let system = System::with_only_rust();
    system.write_file("broken.png", "not an image");
    system.add_link("bin/convert", &get_mock_program("convert-7"));
    system.add_script("bin/identify", "");
    let mut preview = system.confine(create_tool_command("preview broken.png -o out.pcx"));
    preview.env("REAL_PROGRAM", find_real(&IMAGEMAGICK));
    assert_fails(&mut preview, &["broken.png", "improper image header"]);

    system.add_script("bin/magick", "echo 'magick: chosen @ error/png.c' >&2; exit 1");
    assert_fails(&mut preview, &["(magick: chosen)"]);
}
