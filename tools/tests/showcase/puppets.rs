//! The `puppets` scene.

use cargo_treize::import::image::Picture;
use cargo_treize::script::{Script, Shot};
use treize::game::Key;

use super::play_on_host_and_emulators;
use crate::common::get_repository_path;

/// Returns the mean column of Mira's jacket, and the top row of her near sleeve.
fn locate_character(shot: &Shot) -> (usize, usize) {
    const JACKET: u8 = 151;
    const SLEEVE: u8 = 153;
    let reef = Picture::open(get_repository_path("examples/showcase/assets/reef.pcx")).unwrap();
    let palette = &reef.palette().unwrap();
    let find_pixels =
        |colour| (0..shot.pixels.len()).filter(move |&index| shot.pixels[index] == palette[colour]);
    let middle =
        find_pixels(JACKET).map(|index| index % 320).sum::<usize>() / find_pixels(JACKET).count();
    (middle, find_pixels(SLEEVE).next().unwrap() / 320)
}

#[test]
fn puppets_scene_matches_on_dos_and_host() {
    // The cutscene plays at triple speed: the walk and the close-up. Then Mira walks and waves.
    let script =
        Script::new(&["/SCENE:puppets"]).hold(Key::Right, 2..238).hold(Key::Enter, 240..242);
    let script = script.hold(Key::Left, 245..330).hold(Key::Space, 290..292);
    let script = script.shot(115).shot(235).shot(243).shot(280).shot(315);
    let shots = play_on_host_and_emulators("puppets", &script);
    assert!(shots.windows(2).all(|pair| pair[0] != pair[1]));

    let [standing, walking, waving] = [2, 3, 4].map(|index| locate_character(&shots[index]));
    assert!((28..=32).contains(&(walking.0 - waving.0)), "{walking:?}, then {waving:?}");
    assert!(
        standing.0 > walking.0 + 20 && waving.1 + 4 < walking.1,
        "{standing:?}, then {waving:?}"
    );
}
