//! Backward compatibility: files in every released format still load. The samples never change.
//!
//! The tool's tests cover the sample scripts, the animation and the editor's map.

mod save_format_2;

use std::fmt::Write;

use treize::game::{Button, Controls, Input, Joy, Replay};
use treize::host;
use treize::map::{TileSize, Wrap};
use treize::prelude::*;
use treize::save::{SaveFile, Saved};

fn load_sample<T: Saved>(name: &str) -> T {
    host::set_program_folder(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored"));
    SaveFile::new(name, 1).load().unwrap().unwrap()
}

/// Formats a tick's input, in which `=` marks a held key or button, `+` a press and `-` a release.
fn format_input(&Input { keys, pointer, stick, stroke }: &Input) -> String {
    let (Point { x, y }, motion) = (pointer.position(), pointer.motion());
    let mut text = format!("{x},{y} by {},{}", motion.x, motion.y);
    let mut append_state = |name: String, states: [bool; 3]| {
        if states.contains(&true) {
            let marks = states.iter().zip(["=", "+", "-"]).filter(|(is_set, _)| **is_set);
            write!(text, " {name}{}", marks.map(|(_, mark)| mark).collect::<String>()).unwrap();
        }
    };
    for &key in Key::ALL {
        append_state(format!("{key:?}"), [keys.held(key), keys.pressed(key), keys.released(key)]);
    }
    for button in Button::ALL {
        append_state(
            format!("{button:?}Button"),
            [pointer.held(button), pointer.pressed(button), pointer.released(button)],
        );
        let from = pointer.dragging(button).map(|drag| drag.from).unwrap_or_default();
        append_state(
            format!("from {},{}", from.x, from.y),
            [pointer.dragging(button).is_some(), false, false],
        );
    }
    for joy in Joy::ALL {
        append_state(
            format!("Joy{joy:?}"),
            [stick.held(joy), stick.pressed(joy), stick.released(joy)],
        );
    }
    let Point { x, y } = (stick.position() * 10).round();
    format!("{text} stick {x},{y} {stroke:?}")
}

#[test]
fn stored_recording_replays_expected_input() {
    let mut replay = Replay::new(load_sample("DEMO"));
    let mut ticks: Vec<_> =
        std::iter::from_fn(|| replay.tick().as_ref().map(format_input)).collect();
    assert_eq!(ticks.len(), 300);
    ticks.dedup();
    let expected = [
        "160,100 by 0,0 Space=+ Right=+ stick 0,0 None",
        "300,150 by 140,50 Space- Right= RightButton=+ stick 0,0 None",
        "20,30 by -280,-120 Right= RightButton= from 300,150= JoyLeft=+ JoyButton2=+ stick -10,0 \
         Some(Char('é'))",
        "20,30 by 0,0 Right- RightButton- JoyLeft- JoyButton2- stick 0,0 Some(Key(Left))",
        "20,30 by 0,0 stick 0,0 None",
    ];
    assert_eq!(ticks, expected);
}

treize::actions! {
    enum Move {
        Jump: "Jump" = [],
        Fire: "Fire" = [],
    }
}

#[test]
fn format_1_sample_loads_controls_tile_map_and_math_types() {
    let (controls, map, small_values): (Controls<Move>, TileMap, _) = load_sample("TYPES");
    let bindings =
        [Move::Jump, Move::Fire].map(|action| controls.bindings(action).collect::<Vec<_>>());
    let expected = [vec![Key::Up.into(), Joy::Button2.into()], vec![Button::Right.into()]];
    assert_eq!(bindings, expected);

    assert_eq!((map.tile_size(), map.wraps), (TileSize::Sixteen, Wrap::Vertically));
    assert_eq!(map.cells(), Rect::new(0, 0, 2, 2));
    let tiles = [
        Tile::new(0).flip_x(true),
        Tile::EMPTY,
        Tile::new(300).flip_y(true),
        Tile::new(7).flip_diagonal(true),
    ];
    assert!(map.tiles().eq(tiles));

    let speed = Vec2::new(fixed!(1.5), fixed!(-3));
    let expected = ((Angle::from_bits(0x4000), Rgb::new(1, 2, 63)), speed, Rect::new(1, 2, 3, 4));
    assert!(expected == small_values);
}
