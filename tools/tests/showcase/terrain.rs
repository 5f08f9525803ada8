//! The `terrain` scene.

use std::ops::Range;

use cargo_treize::emulator::Emulator;
use cargo_treize::script::{Script, Shot};
use treize::game::{Button, Key};
use treize::gfx::Rgb;
use treize::harness::{Action, SCRIPT_FILE};
use treize::map::TileSize;
use treize::map::terrain::{Terrain, TerrainMap, TerrainSet};
use treize::math::{Point, Rng};
use treize::save::SaveFile;

use super::common::create_empty_directory;
use super::{TEST_BUILD, count_colours, play_on_host_and_emulators, play_showcase_on_host};

const DEEP_SEA: (i32, i32) = (14, 86);
const WIDE_BRUSH: (i32, i32) = (62, 130);
const UNDO: (i32, i32) = (20, 150);
const SAVE: (i32, i32) = (20, 165);
const LOAD: (i32, i32) = (56, 165);

/// Returns `columns` of the top `row_count` rows, with `None` for the palest colours, which may
/// cycle.
fn crop_screenshot(shot: &Shot, columns: Range<usize>, row_count: usize) -> Vec<Option<Rgb>> {
    let pixels = shot.pixels.chunks(320).take(row_count).flat_map(|row| &row[columns.clone()]);
    pixels
        .map(|&colour| {
            Some(colour).filter(|colour| colour.levels()[1..].iter().any(|&level| level < 45))
        })
        .collect()
}

/// Returns the pixels of the map view, above any message.
fn crop_map_view(shot: &Shot) -> Vec<Option<Rgb>> {
    crop_screenshot(shot, 80..320, 170)
}

fn crop_minimap(shot: &Shot) -> Vec<Option<Rgb>> {
    crop_screenshot(shot, 0..72, 70)
}

#[test]
fn terrain_editor_paint_undo_save_and_load_match_on_dos_and_host() {
    let click =
        |script: Script, position: (i32, i32), frame| script.click(Button::Left, position, frame);
    let script =
        click(click(Script::new(&["/SCENE:terrain"]), DEEP_SEA, 3), WIDE_BRUSH, 6).shot(26);
    let script = script.drag(Button::Left, (130, 60), (270, 120), 28..32);
    let script = click(script, SAVE, 34).shot(37);
    let script = click(script, UNDO, 39).shot(42);
    let script = click(script, LOAD, 44).shot(47).hold(Key::U, 49..50).shot(51);
    let script = click(script, (50, 50), 53).move_mouse((319, 0), 56).shot(60);
    let shots = play_on_host_and_emulators("terrain", &script);
    assert!(shots.iter().all(|shot| count_colours(shot) > 40));
    for crop_screenshot in [crop_map_view, crop_minimap] {
        let [first, painted, undone, loaded, unloaded, scrolled] =
            [0, 1, 2, 3, 4, 5].map(|index| crop_screenshot(&shots[index]));
        assert!(painted != first && undone == first && loaded == painted && unloaded == first);
        assert!(scrolled != first);
    }
}

#[test]
fn idle_terrain_editor_paints_and_undoes_everything() {
    let script =
        (1..80).fold(Script::new(&["/SCENE:terrain"]), |script, index| script.shot(25 * index));
    let shots = play_showcase_on_host(&script);
    let mut matches_first: Vec<_> =
        shots.iter().map(|shot| crop_minimap(shot) == crop_minimap(&shots[0])).collect();
    matches_first.dedup();
    assert_eq!(matches_first[..3], [true, false, true]);
}

/// The host build checks for integer overflow, and bounds-checks every far access.
#[test]
fn random_input_does_not_panic_in_terrain_editor() {
    let (rng, mut script) = (&mut Rng::new(5), Script::new(&["/SCENE:terrain"]));
    for frame in (2..1500).step_by(10) {
        let mut random_point =
            || Point::new(rng.range(-30..350).clamp(0, 319), rng.range(-20..220).clamp(0, 199));
        let (from, to) = (random_point(), random_point());
        let button = if rng.chance(1, 6) { Button::Right } else { Button::Left };
        let keys =
            [Key::Digit1, Key::Digit4, Key::Digit6, Key::Digit9, Key::U, Key::R, Key::S, Key::L];
        let key_frame = frame + rng.below(8);
        script = script
            .drag(button, from, to, frame..frame + 6)
            .hold(*rng.pick(&keys).unwrap(), key_frame..key_frame + 1);
    }
    let shots = play_showcase_on_host(&script.shot(700).shot(1500));
    assert!(crop_map_view(&shots[0]) != crop_map_view(&shots[1]));
}

#[test]
fn terrain_editor_loads_version_1_save() {
    // The stored map has bands of eight columns.
    let bands = {
        use Terrain as T;
        [
            T::DEEP_WATER,
            T::WATER,
            T::MUD,
            T::DRY_MUD,
            T::MUD,
            T::GRASS,
            T::DARK_GRASS,
            T::DARK_GRASS,
        ]
    };
    let script = Script::default().hold(Key::L, 26..27).hold(Key::S, 28..29).until(30);
    let job = TEST_BUILD.create_job(&["/SCENE:terrain".into()]);
    let job = job.file(SCRIPT_FILE, script.to_bytes(Action::Dump));
    let job = job.file("REALM.SAV", include_bytes!("../../../tests/stored/REALM.SAV"));
    let outcome = Emulator::dosbox_x().run(&job).unwrap();

    // Only a save creates the backup copy.
    let directory = create_empty_directory("realm");
    std::fs::write(directory.join("REALM.SAV"), outcome.file("REALM.SA2").unwrap()).unwrap();
    treize::host::set_program_folder(directory);
    let set = TerrainSet::new(&[1; 6], TerrainSet::DEFAULT_PAIRS);
    let read = SaveFile::new("REALM", 1)
        .load_with(|from| TerrainMap::load_from(from, &set, TileSize::Sixteen));
    let terrains: Vec<_> = read.unwrap().unwrap().iter().map(|cell| cell.terrain()).collect();
    assert!(terrains.into_iter().eq((0..64 * 64).map(|index| bands[index % 64 / 8])));
}
