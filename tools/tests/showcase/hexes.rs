//! The `hexes` scene.

use cargo_treize::import::image::Picture;
use cargo_treize::script::{Script, Shot};
use treize::game::{Button, Key};
use treize::math::{Point, Rng};

use super::common::get_repository_path;
use super::{count_colours, play_on_host_and_emulators, play_showcase_on_host};

/// The knight's initial screen position. `GOAL` is a cell within his range.
const KNIGHT: Point = Point::new(121, 144);
const GOAL: Point = Point::new(250, 96);

/// Counts the pixels in the highlight colours, which only the steps of a route within range use.
fn count_route_pixels(shot: &Shot) -> usize {
    let picture =
        Picture::open(get_repository_path("examples/showcase/assets/hexes/marks.pcx")).unwrap();
    let palette = picture.palette().unwrap();
    shot.pixels.iter().filter(|pixel| palette.0[248..].contains(pixel)).count()
}

#[test]
fn unit_selection_and_movement_match_on_dos_and_host() {
    // The script hovers over the knight, selects him, previews a route, moves him, and scrolls
    // left.
    let script = Script::new(&["/SCENE:hexes"]).move_mouse(KNIGHT, 2).shot(30);
    let script = script.click(Button::Left, KNIGHT, 32).move_mouse(GOAL, 40).shot(90);
    let script = script.click(Button::Left, GOAL, 92).shot(140).hold(Key::Left, 141..170).shot(170);
    let shots = play_on_host_and_emulators("hexes", &script);
    assert!(shots.iter().all(|shot| count_colours(shot) > 60));
    let has_route: Vec<_> = shots.iter().map(|shot| count_route_pixels(shot) > 30).collect();
    assert_eq!(has_route, [false, true, false, false]);
    assert!(shots.windows(2).all(|pair| pair[0] != pair[1]));
}

#[test]
fn portrait_click_selects_unit_and_cursor_leaves_no_trail() {
    let (portrait, nearby_cell) = (Point::new(18, 176), Point::new(235, 100));
    let script = Script::new(&["/SCENE:hexes"]).move_mouse(Point::new(100, 20), 2).shot(30);
    let script = script.click(Button::Left, portrait, 32).move_mouse(nearby_cell, 40).shot(110);
    let shots = play_showcase_on_host(&script);
    assert!(count_route_pixels(&shots[0]) == 0 && count_route_pixels(&shots[1]) > 30);
    let portrait_row = |row: usize| 320 * row..320 * row + 94;
    assert!(
        (152..200)
            .map(portrait_row)
            .all(|range| shots[0].pixels[range.clone()] == shots[1].pixels[range])
    );
}

#[test]
fn idle_hex_scene_keeps_showing_routes() {
    let frames = (1..=60).map(|index| index * 100 - index % 3 * 7);
    let script = frames.fold(Script::new(&["/SCENE:hexes"]), Script::shot);
    let shots = play_showcase_on_host(&script);
    assert!(shots.chunks(20).all(|shots| shots.iter().any(|shot| count_route_pixels(shot) > 0)));
}

/// The host build checks for integer overflow, and bounds-checks every far access.
#[test]
fn random_clicks_do_not_panic_in_hex_scene() {
    let (mut rng, mut script) = (Rng::new(5), Script::new(&["/SCENE:hexes"]));
    for frame in (5..3000).step_by(12) {
        let position = match rng.below(4) {
            0 => KNIGHT,
            _ => Point::new(rng.range(0..320), rng.range(0..200)),
        };
        let button = if rng.chance(1, 9) { Button::Right } else { Button::Left };
        script = script.click(button, position, frame);
    }
    let script = script.shot(1500).shot(3000);
    let shots = play_showcase_on_host(&script);
    assert!(shots[0] != shots[1]);
}
