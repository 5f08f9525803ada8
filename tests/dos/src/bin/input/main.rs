//! Tests of input devices and saves. The first argument selects the mode.
#![no_std]

#[cfg(target_os = "none")]
mod fault_injection;
#[cfg(target_os = "none")]
mod mouse;
#[cfg(target_os = "none")]
mod pc;
#[cfg(target_os = "none")]
mod replay;
#[cfg(target_os = "none")]
mod saves;
#[cfg(target_os = "none")]
mod time;
#[cfg(target_os = "none")]
mod typing;

use treize::game::{Button, Mouse, Pointer, Stroke, Typing};
use treize::prelude::*;

fn main() -> Result<(), Error> {
    match treize::args().iter().next().unwrap_or_default() {
        "paint" => draw_input_events(),
        #[cfg(target_os = "none")]
        mode => run_dos_mode(mode),
        #[cfg(not(target_os = "none"))]
        mode => panic!("{mode} is for DOS"),
    }
}

#[cfg(target_os = "none")]
fn run_dos_mode(mode: &str) -> Result<(), Error> {
    match mode {
        "mouse" => mouse::check_with_driver(),
        "no-mouse" => mouse::check_without_driver(),
        "typing" => typing::check_layout(),
        "french" => {
            pc::run_program(c"Z:\\DOS\\KEYB.COM", "fr 850");
            typing::check_layout()
        }
        "calibration" => time::print_calibration(),
        "typing-exit" => typing::exit_while_open(),
        "vectors" => typing::print_vectors(),
        "joystick" => time::print_joystick(),
        "record" => replay::record(),
        "replay" => replay::play(),
        "pace" => time::print_loop_rates(),
        "save-map" => saves::increment_saved_map(),
        "failing-calls" => saves::fail_every_call(),
        "power-cuts" => saves::cut_power_at_every_write(),
        "full-floppy" => saves::save_to_full_floppy(),
        "protected-floppy" => saves::save_to_protected_floppy(),
        _ => panic!("no mode {mode}"),
    }
}

/// Draws a mark for each click, drag and typed character code, for a test script to capture.
fn draw_input_events() -> Result<(), Error> {
    let palette = Palette(core::array::from_fn(|index| Rgb::new(index as u8 % 64, 0, 0)));
    let mut game = Game::new(&palette)?;
    let (mut mouse, arrow) = (Mouse::open(), Pointer::arrow(4, 3)?);
    let (mut click, mut selection) = (Rect::default(), Rect::default());
    let (mut typing, mut typed) = (Typing::open()?, Rect::default());
    loop {
        while let Some(keys) = game.tick() {
            let pointer = mouse.poll(keys);
            click = pointer
                .clicked(Button::Right)
                .map_or(click, |point| Rect::new(point.x, point.y, 1, 1));
            selection = pointer.dropped(Button::Left).map_or(selection, |drag| drag.rect());
            match typing.poll() {
                Some(Stroke::Char(character)) => typed = Rect::new(character as i32, 0, 1, 1),
                Some(Stroke::Key(_)) => typed = typed.moved((0, 1)),
                None => {}
            }
        }
        let mut canvas = game.canvas();
        canvas.clear(0);
        canvas.fill_rect(click, 1);
        canvas.fill_rect(selection, 2);
        canvas.fill_rect(typed, 5);
        mouse.pointer().draw(&mut canvas, &arrow);
        game.present();
    }
}
