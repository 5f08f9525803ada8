//! The examples, built as a user builds them: DOS frames must equal the host's, pixel for pixel.

#[path = "../common/mod.rs"]
mod common;
mod floppy;
mod hexes;
mod puppets;
mod soak;
mod terrain;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use cargo_treize::cargo::{Build, Game, Program};
use cargo_treize::emulator::{Emulator, Job};
use cargo_treize::link::Format;
use cargo_treize::script::{Player, Script, Shot};
use treize::game::Key;

static SHOWCASE: LazyLock<Game> = LazyLock::new(|| open_example("showcase"));
/// The showcase's test build.
static TEST_BUILD: LazyLock<Program> =
    LazyLock::new(|| SHOWCASE.build_program(&Build { harness: true, ..Build::default() }).unwrap());
static RELEASE_BUILD: LazyLock<Vec<u8>> =
    LazyLock::new(|| SHOWCASE.build(&Build::default()).unwrap().bytes);

fn open_example(name: &str) -> Game {
    Game::open(common::get_repository_path("examples").join(name)).unwrap()
}

fn play_showcase_on_host(script: &Script) -> Vec<Shot> {
    script.play_on_host(&SHOWCASE, &Build::default()).unwrap()
}

/// Plays `script` in `emulator` and returns the screenshots, which in DOSBox-X are its own
/// captures.
fn play_on_dos(program: &Program, emulator: &Emulator, script: &Script) -> Vec<Shot> {
    let captures = matches!(emulator, Emulator::DosBoxX(_));
    Player { captures, ..Player::new(program, emulator) }.play(script, &mut |_| {}).unwrap().shots
}

fn assert_dos_frames_equal(expected: &[Shot], test: &str, program: &Program, script: &Script) {
    for emulator in common::list_emulators() {
        let shots = play_on_dos(program, &emulator, script);
        if let Some(index) = (0..expected.len()).find(|&index| shots[index] != expected[index]) {
            let directory = Path::new(env!("CARGO_TARGET_TMPDIR"));
            expected[index].save(&directory.join(format!("{test}-host.pcx"))).unwrap();
            shots[index].save(&directory.join(format!("{test}-dos.pcx"))).unwrap();
            panic!("shot {index} differs in {emulator}; both are in {}", directory.display());
        }
    }
}

/// Plays `script` on the host and in each emulator, asserts that the screenshots are equal, and
/// returns them.
fn play_on_host_and_emulators(test: &str, script: &Script) -> Vec<Shot> {
    let expected = play_showcase_on_host(script);
    assert_dos_frames_equal(&expected, test, &TEST_BUILD, script);
    expected
}

fn count_colours(shot: &Shot) -> usize {
    shot.pixels.iter().collect::<BTreeSet<_>>().len()
}

/// Returns the bounding box (left, top, right, bottom) of the pixels that differ from the top-left
/// pixel.
fn find_bounding_box(shot: &Shot) -> [usize; 4] {
    let drawn = || (0..shot.pixels.len()).filter(|&index| shot.pixels[index] != shot.pixels[0]);
    let (columns, rows) =
        (|| drawn().map(|index| index % 320), || drawn().map(|index| index / 320));
    [columns().min(), rows().min(), columns().max(), rows().max()].map(Option::unwrap)
}

#[test]
fn hello_com_fits_13_kb_and_arrow_keys_move_its_ship() {
    let (game, build) = (open_example("hello"), Build { format: Format::Com, ..Build::default() });
    let size = game.build(&build).unwrap().bytes.len();
    assert!(size <= 13 * 1024, "HELLO.COM is {size} bytes");

    let script = Script::default().hold(Key::Right, 2..12).hold(Key::Up, 7..12).shot(1).shot(15);
    let shots = script.play_on_host(&game, &Build::default()).unwrap();
    let program = game.build_program(&Build { harness: true, ..build }).unwrap();
    assert_dos_frames_equal(&shots, "hello", &program, &script);
    let [left, top, right, bottom] = find_bounding_box(&shots[0]);
    assert!((152..156).contains(&left) && (164..168).contains(&right), "{left} to {right}");
    assert_eq!(find_bounding_box(&shots[1]), [left + 20, top - 10, right + 20, bottom - 10]);
}

#[test]
fn sprites_scene_matches_on_dos_and_host() {
    // The shots cover the fade-in, automatic steering, steering up to the surface, and the reef's
    // wrap seam.
    let script = Script::new(&["/SCENE:sprites"]).hold(Key::Up, 150..260).hold(Key::Left, 200..400);
    let script = script.shot(10).shot(140).shot(260).shot(400);
    let shots = play_on_host_and_emulators("reef", &script);
    assert!(shots.iter().all(|shot| count_colours(shot) > 60));
    assert!(shots.windows(2).all(|pair| pair[0] != pair[1]));
}

#[test]
fn layers_scene_matches_on_dos_and_host() {
    // The shots cover the coast, its mosaic transition, the rotated and zoomed map, and the Mode 7
    // floor.
    let script =
        Script::new(&["/SCENE:layers"]).hold(Key::Space, 40..42).hold(Key::Space, 120..122);
    let script = script.hold(Key::Right, 80..115).hold(Key::Down, 80..115);
    let script = script.shot(39).shot(48).shot(118).shot(175);
    let shots = play_on_host_and_emulators("layers", &script);
    assert!(shots.iter().all(|shot| count_colours(shot) > 30));
    let is_in_blocks = |shot: &Shot| shot.pixels.chunks(320).all(|row| row[..3] == [row[0]; 3]);
    assert_eq!(shots.iter().map(is_in_blocks).collect::<Vec<_>>(), [false, true, false, false]);
}

#[test]
fn menu_is_restored_after_a_scene() {
    let script = Script::default().hold(Key::Enter, 40..42).hold(Key::Escape, 110..112);
    let shots = play_on_host_and_emulators("menu", &script.shot(30).shot(100).shot(163));
    // Both menu shots have the same frame offset, so equality shows that the backdrop was restored
    // exactly.
    assert!(shots[0] == shots[2] && shots[0] != shots[1]);
}

#[test]
fn release_showcase_runs_and_rejects_bad_arguments_in_every_emulator() {
    let job = Job::new()
        .file("GAMES\\TREIZE.EXE", &**RELEASE_BUILD)
        .run("GAMES\\TREIZE.EXE", &["/SCENE:sprites", "/FRAMES:70"])
        .run("GAMES\\TREIZE.EXE", &["/SCENE:layers", "/FRAMES:5"])
        .run("GAMES\\TREIZE.EXE", &["/frames:5"])
        .run("GAMES\\TREIZE.EXE", &["/COLOUR"])
        .run("GAMES\\TREIZE.EXE", &["/SCENE:nowhere"]);
    for emulator in [Emulator::DosBox].into_iter().chain(common::list_emulators()) {
        let outcome = emulator.run(&job).unwrap();
        let runs: Vec<_> = outcome.runs().iter().map(|run| (run.code, run.text())).collect();
        let (played, rejected) = runs.split_at(3);
        assert!(
            played.iter().all(|(code, text)| *code == 0 && text.is_empty()),
            "{emulator}: {played:?}"
        );
        assert!(
            rejected.iter().all(|(code, text)| *code != 0 && text.contains("Usage:")),
            "{emulator}: {rejected:?}"
        );
    }
}

#[test]
fn timedemo_runs_in_real_time_and_prints_each_scene() {
    // Each part of `layers` lasts 654 ticks, so 770 ticks end 116 ticks into the second part.
    let job: Job = Job::new()
        .file("TREIZE.EXE", &**RELEASE_BUILD)
        .run("TREIZE.EXE", &["/SCENE:layers", "/TIMEDEMO:770"]);
    let output: String = common::run_and_read_stdout(&Emulator::dosbox_x(), &job);
    common::assert_timedemo_ticks(&output, 70, &[654, 116]);
}

#[test]
fn dosbox_074_frame_matches_host() {
    let script = Script::new(&["/SCENE:sprites"]).shot(70);
    assert!(play_on_dos(&TEST_BUILD, &Emulator::DosBox, &script) == play_showcase_on_host(&script));
}
