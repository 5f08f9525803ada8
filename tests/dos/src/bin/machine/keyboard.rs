//! The keyboard interrupt handler, tested with scan codes injected through the controller.

use core::fmt;

use treize::game::Keyboard;
use treize::prelude::*;

use crate::pc::{self, send_scan_codes};

const WATCHED_KEYS: [Key; 8] = {
    use Key::*;
    [A, Space, LeftShift, LeftCtrl, NumLock, Pad8, Up, Pause]
};

/// Sends `bytes`, and prints the keys that the next poll finds held, pressed and released.
fn send_and_print_keys(keyboard: &mut Keyboard, step: &str, bytes: &[u8]) {
    send_scan_codes(bytes.iter().copied());
    let keys = keyboard.poll();
    let list_keys = |predicate: fn(&Keys, Key) -> bool| {
        let matching_keys =
            move || WATCHED_KEYS.into_iter().filter(move |&key| predicate(keys, key));
        fmt::from_fn(move |f| f.debug_list().entries(matching_keys()).finish())
    };
    println!(
        "{step}: {} +{} -{}",
        list_keys(Keys::held),
        list_keys(Keys::pressed),
        list_keys(Keys::released)
    );
}

pub fn check() -> Result<(), Error> {
    send_scan_codes([0x2A]);
    println!("the BIOS holds {}", pc::read_bios_modifiers());
    let mut keyboard = Keyboard::open()?;
    send_and_print_keys(&mut keyboard, "left over", &[0xAA]);
    send_and_print_keys(&mut keyboard, "three down", &[0x1E, 0x39, 0xE0, 0x48]);
    send_and_print_keys(&mut keyboard, "repeat", &[0xE0, 0x48]);
    send_and_print_keys(&mut keyboard, "two up", &[0x9E, 0xE0, 0xC8]);
    send_and_print_keys(&mut keyboard, "tap", &[0x1E, 0x9E]);
    send_and_print_keys(&mut keyboard, "false shift", &[0xE0, 0x2A, 0xE0, 0x48]);
    send_and_print_keys(&mut keyboard, "pause", &[0xE1, 0x1D, 0x45, 0xE1, 0x9D, 0xC5]);
    // The queue is full before the releases arrive.
    send_scan_codes([0x39; 260]);
    send_and_print_keys(&mut keyboard, "overrun", &[0xB9, 0xE0, 0xC8]);
    send_and_print_keys(&mut keyboard, "after", &[0x1E]);
    drop(keyboard);
    println!("the BIOS holds {}", pc::read_bios_modifiers());
    Ok(())
}
