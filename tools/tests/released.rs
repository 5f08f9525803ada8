//! The examples and the template of release 0.2.0, unchanged, against today's engine and tool.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use cargo_treize::base::external::GIT;
use cargo_treize::cargo::{Build, Game};
use cargo_treize::emulator::{Emulator, Job, Machine};
use cargo_treize::script::{Script, ScriptFile};
use treize::game::Key;
use treize::harness::{Action, SCRIPT_FILE};

const RELEASE_COMMIT: &str = "dd6a5b1";

#[track_caller]
fn run_command(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8_lossy_owned([output.stdout, output.stderr].concat());
    assert!(output.status.success(), "{command:?}\n{text}");
    text
}

/// Extracts the release's games into a workspace that depends on the working tree.
fn extract_release() -> PathBuf {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("released/workspace");
    let _ = fs::remove_dir_all(&root);
    fs::create_dir_all(&root).unwrap();
    let mut git = GIT.create_command().unwrap();
    git.current_dir(repository).args(["archive", "--output"]).arg(root.join("release.tar"));
    // The manual's programs are compiled from its pages.
    run_command(git.args([RELEASE_COMMIT, "examples", "tools/template", "docs", "README.md"]));
    run_command(Command::new("tar").args(["xf", "release.tar"]).current_dir(&root));

    let [engine, tool] = ["", "tools"].map(|path| format!("path = {:?}", repository.join(path)));
    let manifest = format!(
        "[workspace]\nmembers = ['examples/*']\nresolver = '3'\n\
         [workspace.package]\nversion = '0.1.0'\nedition = '2024'\nlicense = 'MIT'\n\
         [workspace.dependencies]\ntreize = {{ {engine} }}\n\
         cargo-treize = {{ {tool}, default-features = false }}\n"
    );
    fs::write(root.join("Cargo.toml"), manifest).unwrap();
    // The target directory outlives the workspace.
    let configuration = format!("[build]\ntarget-dir = {:?}\n", root.with_file_name("target"));
    fs::create_dir(root.join(".cargo")).unwrap();
    fs::write(root.join(".cargo/config.toml"), configuration).unwrap();
    let template = fs::read_to_string(root.join("tools/template/Cargo.toml.in")).unwrap();
    let template =
        template.replace("{name}", "game").replace("{engine}", &engine).replace("{tool}", &tool);
    fs::write(root.join("tools/template/Cargo.toml"), template).unwrap();
    root
}

#[test]
#[ignore = "part of `make test-full`"]
fn released_games_build_and_pass_their_screenshot_tests_in_full_run() {
    let root = extract_release();
    for (game, command, expected) in [
        ("examples/hello", "build", "HELLO.EXE"),
        ("examples/manual", "build", "MANUAL.EXE"),
        ("examples/showcase", "build", "SHOWCASE.EXE"),
        ("examples/beacons", "test", "4 passed"),
        ("tools/template", "test", "1 passed"),
    ] {
        let mut tool = Command::new(env!("CARGO_BIN_EXE_cargo-treize"));
        tool.args([command, "-C", game]).current_dir(&root).env_remove("FREEDOS");
        let output = run_command(&mut tool);
        assert!(output.contains(expected), "{game}: {output}");
    }
    assert_games_fit_their_stated_memory(&root);
}

/// Returns a script that opens each of the showcase's `scene_count` scenes from its menu.
fn create_menu_script(scene_count: u32) -> Script {
    // Longer than a transition, during which the showcase ignores keys.
    const STEP_FRAME_COUNT: u32 = 120;
    let (mut script, mut frame) = (Script::default(), 2);
    for index in 0..scene_count {
        let keys = std::iter::repeat_n((Key::Down, 2), index as usize);
        for (key, frame_count) in
            keys.chain([Key::Enter, Key::Escape].map(|key| (key, STEP_FRAME_COUNT)))
        {
            (script, frame) = (script.hold(key, frame..frame + 1), frame + frame_count);
        }
    }
    script.until(frame)
}

/// Runs the showcase's scenes in 450 KB, directly and from its menu, and Beacons' playthrough in
/// 480 KB.
fn assert_games_fit_their_stated_memory(root: &Path) {
    let assert_fits = |name: &str, job: Job, kilobytes: u16| {
        let job = job.with_free_memory(kilobytes).timeout(Duration::from_secs(900));
        let emulator = Emulator::DosBoxX(Machine { cycles: 8000, ..Machine::default() });
        let outcome = emulator.run(&job).unwrap();
        let run = &outcome.runs()[0];
        assert_eq!(run.code, 0, "{name} in {kilobytes} KB: {}", run.text());
    };
    let showcase = Game::open(root.join("examples/showcase")).unwrap();
    let program = showcase.build_program(&Build::default()).unwrap();
    let scenes: [&str; 5] = ["sprites", "layers", "terrain", "hexes", "puppets"];
    for scene in scenes {
        let arguments = [format!("/SCENE:{scene}"), "/FRAMES:300".into()];
        assert_fits(scene, program.create_job(&arguments), 450);
    }
    // With no input, the menu opens the first scene after 420 frames.
    assert_fits("the idle menu", program.create_job(&["/FRAMES:600".into()]), 450);
    // A script needs the harness, whose code and data a shipped game does not have.
    let with_harness = Build { harness: true, ..Build::default() };
    let [shipped_size, test_size] = [&Build::default(), &with_harness].map(|build| {
        let report = showcase.build(build).unwrap().report;
        report.code + report.near_data + report.overlays.iter().map(|entry| entry.1).max().unwrap()
    });
    let test_build = showcase.build_program(&with_harness).unwrap();
    let script: Vec<u8> = create_menu_script(scenes.len() as u32).to_bytes(Action::Dump);
    let job = test_build.create_job(&[]).file(SCRIPT_FILE, script);
    assert_fits("the menu", job, 450 + ((test_size - shipped_size) / 1024) as u16);

    let beacons = Game::open(root.join("examples/beacons")).unwrap();
    let program = beacons.build_program(&with_harness).unwrap();
    let script = ScriptFile::open(&beacons.directory().join("tests/playthrough.play")).unwrap();
    let job = program.create_job(&[]).file(SCRIPT_FILE, script.script.to_bytes(Action::Dump));
    assert_fits("Beacons", job, 480);
}
