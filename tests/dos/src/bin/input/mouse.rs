//! The mouse, with DOSBox-X's driver and without a driver.

use core::arch::asm;

use treize::game::{Button, Mouse};
use treize::prelude::*;

use crate::pc;

fn poll_and_print(game: &mut Game, mouse: &mut Mouse) {
    game.present();
    let pointer = mouse.poll(game.tick().expect("lockstep"));
    let Point { x, y } = pointer.position();
    treize::print(format_args!("{x},{y}"));
    for button in Button::ALL {
        let (index, drag) = (button as u8, pointer.dropped(button));
        if pointer.pressed(button) {
            treize::print(format_args!(" press {index}"));
        }
        if let Some(Point { x, y }) = pointer.clicked(button) {
            treize::print(format_args!(" click {index} at {x},{y}"));
        }
        if let Some(Point { x, y }) = drag.map(|drag| drag.from) {
            treize::print(format_args!(" drag {index} from {x},{y}"));
        }
    }
    println!();
}

/// Moves the pointer to (`x`, `y`) in the driver's coordinates.
fn set_driver_position(x: u16, y: u16) {
    // SAFETY: the service touches only the driver's memory.
    unsafe { asm!("int 0x33", inout("ax") 4_u16 => _, inout("cx") x => _, inout("dx") y => _) };
}

fn inject_button(index: u32, is_down: bool) {
    pc::inject_input(0x800 | u32::from(is_down) << 7 | index);
}

pub fn check_with_driver() -> Result<(), Error> {
    // Open the mouse in text mode, where the driver moves by whole character cells.
    let mut mouse = Mouse::open();
    let mut game = Game::new(&Palette::BLACK)?;
    game.set_lockstep(true);
    println!("driver {}", mouse.has_driver());
    poll_and_print(&mut game, &mut mouse);
    for index in 0..3 {
        set_driver_position(22, 33);
        inject_button(index, true);
        set_driver_position(if index == 1 { 100 } else { 24 }, 33);
        inject_button(index, false);
        set_driver_position(1000, 1000);
        (0..3).for_each(|_| poll_and_print(&mut game, &mut mouse));
    }
    mouse.move_to((7, 9));
    poll_and_print(&mut game, &mut mouse);
    Ok(())
}

/// Checks the keyboard fallback, first with the default interrupt 33h vector and then with a null
/// vector.
pub fn check_without_driver() -> Result<(), Error> {
    let mut game = Game::new(&Palette::BLACK)?;
    game.set_lockstep(true);
    println!("driver {}", Mouse::open().has_driver());
    // SAFETY: the engine must not call the null vector, which is what this tests.
    let vector = unsafe { pc::swap_vector(0x33, 0) };
    let mut mouse = Mouse::open();
    println!("driver {}", mouse.has_driver());
    mouse.move_to((7, 9));
    for key in [Key::Right, Key::Space] {
        pc::send_scan_codes(key.scan_codes(true).chain(key.scan_codes(false)));
        poll_and_print(&mut game, &mut mouse);
    }
    poll_and_print(&mut game, &mut mouse);
    // SAFETY: restores the original handler.
    unsafe { pc::swap_vector(0x33, vector) };
    Ok(())
}
