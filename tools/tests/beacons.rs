//! The Beacons example, played from the title to the ending with its minimum declared memory.

mod common;

use std::sync::LazyLock;
use std::time::Duration;

use cargo_treize::base::temp_directory::TempDirectory;
use cargo_treize::cargo::{Build, Game, Program};
use cargo_treize::emulator::{Emulator, Job, Machine, Outcome};
use cargo_treize::script::{MismatchAction, Player, Script, ScriptFile, Shot, Test};
use treize::game::Key;
use treize::harness::{Action, DUMP_FILE, SCRIPT_FILE};
use treize::save::SaveFile;

const FREE_KILOBYTES: u16 = 480;
const SAVE_FILE: &str = "BEACONS.SAV";

static PROGRAM: LazyLock<Program> = LazyLock::new(|| {
    open_game().build_program(&Build { harness: true, ..Build::default() }).unwrap()
});

/// The screenshots and the save file of the playthrough in DOSBox-X.
static PLAYTHROUGH: LazyLock<(Vec<Shot>, Vec<u8>)> = LazyLock::new(|| {
    let outcome =
        run_and_assert_success(&create_slow_pc(), &create_job(&read_playthrough().script));
    (read_screenshots(&outcome), outcome.file(SAVE_FILE).unwrap())
});

fn open_game() -> Game {
    Game::open(common::get_repository_path("examples/beacons")).unwrap()
}

/// Returns a slow PC, which spends the fewest instructions waiting for the retrace.
fn create_slow_pc() -> Emulator {
    Emulator::DosBoxX(Machine { cycles: 8000, ..Machine::default() })
}

fn read_playthrough() -> ScriptFile {
    ScriptFile::open(&open_game().directory().join("tests/playthrough.play")).unwrap()
}

fn read_reference(name: &str) -> Shot {
    Shot::open(&open_game().directory().join(format!("tests/playthrough/{name}.pcx"))).unwrap()
}

fn create_job(script: &Script) -> Job {
    let job = PROGRAM.create_job(&[]).file(SCRIPT_FILE, script.to_bytes(Action::Dump));
    let job = job.with_free_memory(FREE_KILOBYTES).frame_timeout(Player::FRAME_TIMEOUT);
    job.timeout(Duration::from_secs(1800))
}

fn run_and_assert_success(emulator: &Emulator, job: &Job) -> Outcome {
    let outcome = emulator.run(job).unwrap();
    for (index, run) in outcome.runs().iter().enumerate() {
        assert_eq!((run.code, &*run.text()), (0, ""), "run {index} in {emulator}");
    }
    outcome
}

fn read_screenshots(outcome: &Outcome) -> Vec<Shot> {
    Shot::from_dumps(&outcome.file(DUMP_FILE).unwrap())
}

fn assert_match_references(shots: &[Shot], platform: &str) {
    let expected = read_playthrough().shots;
    assert_eq!(shots.len(), expected.len(), "{platform} stopped early");
    for (shot, (_, name)) in shots.iter().zip(&expected) {
        assert!(
            *shot == read_reference(name),
            "`{name}` differs in {platform}; `cargo treize test` shows how"
        );
    }
}

#[test]
fn playthrough_matches_references_on_host() {
    let shots = read_playthrough().script.play_on_host(&open_game(), &Build::default()).unwrap();
    assert_match_references(&shots, "the host");
}

#[test]
fn playthrough_matches_references_in_dosbox_x() {
    assert_match_references(&PLAYTHROUGH.0, "DOSBox-X");
}

#[test]
#[ignore = "needs FREEDOS"]
fn playthrough_matches_references_in_bochs_with_freedos() {
    for emulator in common::require_bochs() {
        let outcome = run_and_assert_success(&emulator, &create_job(&read_playthrough().script));
        assert_match_references(&read_screenshots(&outcome), &emulator.to_string());
    }
}

#[test]
fn short_play_scripts_pass() {
    let tests =
        Test::load_matching(&open_game().directory().join("tests"), |name| name != "playthrough")
            .unwrap();
    assert!(!tests.is_empty());
    let (emulator, failures) =
        (create_slow_pc(), open_game().work_directory("shots", &Build::default()));
    for test in tests {
        test.run(&Player::new(&PROGRAM, &emulator), MismatchAction::Fail(&failures), &mut |_| {})
            .unwrap();
    }
}

#[test]
fn continue_loads_valid_save_and_ignores_corrupt_save() {
    // The cursor starts on Continue if a valid save exists.
    let script = Script::new(&[""; 0]).hold(Key::Enter, 20..21).shot(60);
    let shows_the_same_map = |save: &[u8]| {
        let shot = read_screenshots(&run_and_assert_success(
            &create_slow_pc(),
            &create_job(&script).file(SAVE_FILE, save),
        ))
        .remove(0);
        // The surf's colours have cycled for longer in the playthrough.
        shot.difference(&read_reference("continued"))
            .is_none_or(|difference| difference.count < 2000)
    };
    assert!(shows_the_same_map(&PLAYTHROUGH.1));
    assert!(!shows_the_same_map(&PLAYTHROUGH.1[1..]), "a corrupt save was loaded");
}

#[test]
fn every_scene_opens_with_minimum_memory() {
    let scene_arguments = ["/INTRO", "/LEVEL:1", "/LEVEL:2", "/LEVEL:3", "/FLIGHT", "/ENDING"];
    let title = create_job(&Script::new(&[""; 0]).until(20));
    let job =
        scene_arguments.iter().fold(title, |job, argument| job.run(&PROGRAM.name, &[argument]));
    assert_eq!(run_and_assert_success(&create_slow_pc(), &job).frame_count(), 20);
}

#[test]
fn timedemo_replays_recorded_keys_by_tick() {
    // Open the options at tick 40, and leave them at tick 120. Each fade-out lasts 10 ticks.
    let presses: [(u32, Key); 4] =
        [(20, Key::Down), (30, Key::Down), (40, Key::Enter), (120, Key::Escape)];
    let script: Script = (presses.into_iter())
        .fold(Script::default().until(170), |script, (tick, key)| script.hold(key, tick..tick + 1));
    let directory = TempDirectory::new().unwrap();
    treize::host::set_program_folder(directory.path());
    SaveFile::new("TIMEDEMO", 1).save(&script.record_keys().unwrap()).unwrap();
    let job: Job = (open_game().build_program(&Build::default()).unwrap())
        .create_job(&["/TIMEDEMO:170".into()])
        .file("TIMEDEMO.SAV", std::fs::read(directory.path().join("TIMEDEMO.SAV")).unwrap());
    // This PC draws about every second tick, so a replay by frame would be late.
    let output: String = common::run_and_read_stdout(&common::create_dosbox_x_at_speed(2500), &job);
    common::assert_timedemo_ticks(&output, 35, &[50, 80, 40]);
}

#[test]
fn executable_fits_on_a_boot_floppy() {
    let size = PROGRAM.files[0].1.len();
    assert!(size <= 1100 * 1024, "BEACONS.EXE is {size} bytes");
}
