//! Prints a game's input as test-script commands, for `cargo treize run --record`.

use core::fmt::Arguments;

use super::{Keys, Pointer, RECORD_MARK};
use crate::base::{Button, Key, Stroke};
use crate::math::Point;

fn print_command(line: Arguments) {
    crate::println!("{RECORD_MARK}{line}");
}

fn get_keyword(is_down: bool) -> &'static str {
    if is_down { "down" } else { "up" }
}

/// Prints the number `frame`, and each press and release in `keys`.
pub fn print_keys(frame: u32, keys: &Keys) {
    print_command(format_args!("frame {frame}"));
    for &key in Key::ALL {
        // A press and a release in one tick print three changes, which reproduce both from either
        // initial state.
        let is_down = keys.is_down(key);
        let changes = match (keys.pressed(key), keys.released(key)) {
            (false, false) => continue,
            (true, true) => &[is_down, !is_down, is_down][..],
            _ => &[is_down],
        };
        changes
            .iter()
            .for_each(|&is_down| print_command(format_args!("{} {key:?}", get_keyword(is_down))));
    }
}

/// Prints the pointer's position if it has moved or `is_first_poll` is true, and each button
/// change.
pub fn print_mouse(pointer: &Pointer, is_first_poll: bool) {
    if is_first_poll || pointer.motion() != Point::ZERO {
        let Point { x, y } = pointer.position();
        print_command(format_args!("mouse {x} {y}"));
    }
    for button in Button::ALL {
        if pointer.pressed(button) || pointer.released(button) {
            print_command(format_args!("{} {button:?}Button", get_keyword(pointer.held(button))));
        }
    }
}

/// Prints `stroke` if it is a character. [`print_keys`] prints the keystrokes that are keys.
pub fn print_stroke(stroke: Option<Stroke>) {
    if let Some(Stroke::Char(character)) = stroke {
        print_command(format_args!("character {}", u32::from(character)));
    }
}
