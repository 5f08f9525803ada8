//! Text entry, from scan codes that the BIOS or KEYB translates.

use treize::game::{Keyboard, Stroke, Typing};
use treize::prelude::*;

use crate::pc;

/// Presses `keys` in order, and releases them in reverse order.
fn send_chord(keys: &[Key]) {
    pc::send_scan_codes(keys.iter().flat_map(|key| key.scan_codes(true)));
    pc::send_scan_codes(keys.iter().rev().flat_map(|key| key.scan_codes(false)));
}

fn print_strokes(typing: &mut Typing) {
    while let Some(stroke) = typing.poll() {
        match stroke {
            Stroke::Char(character) => treize::print(format_args!("{:x} ", u32::from(character))),
            Stroke::Key(key) => treize::print(format_args!("{} ", key.name())),
        }
    }
    println!();
}

/// Prints the keystrokes that three key sequences produce, then an empty line for keys pressed
/// while `Typing` is closed.
#[rustfmt::skip]
pub fn check_layout() -> Result<(), Error> {
    use Key::*;
    println!("start");
    let mut keyboard = Keyboard::open()?;
    // The Enter that opens the field is still down, and repeats.
    pc::send_scan_codes(Enter.scan_codes(true));
    let mut typing = Typing::open()?;
    pc::send_scan_codes(Enter.scan_codes(true).chain(Enter.scan_codes(false)));

    let letters: &[&[Key]] = &[
        &[Q], &[LeftShift, W], &[Digit2], &[Digit9], &[RightShift, Digit1], &[LeftBracket], &[E],
        &[LeftShift, LeftBracket], &[I], &[LeftBracket], &[LeftShift, E], &[RightAlt, Digit0],
        &[LeftShift, Slash],
    ];
    let editing: &[&[Key]] = &[&[Left], &[Delete], &[Backspace], &[F1], &[PadEnter], &[Escape]];
    // If passed to the BIOS, these chords would pause, print the screen, break or reboot.
    let system_keys: &[&[Key]] = &[
        &[Pause], &[PrintScreen], &[LeftCtrl, C], &[RightCtrl, ScrollLock], &[LeftCtrl, NumLock],
        &[LeftCtrl, LeftAlt, Delete], &[LeftAlt, LeftCtrl, PadPeriod], &[X],
    ];
    for chords in [letters, editing, system_keys] {
        keyboard.poll();
        chords.iter().for_each(|keys| send_chord(keys));
        print_strokes(&mut typing);
        let keys = keyboard.poll();
        let tapped = |key: &Key| keys.pressed(*key) && keys.released(*key);
        assert!(chords.iter().all(|keys| keys.iter().all(tapped)), "a key was not seen");
    }

    send_chord(&[A]);
    drop(typing);
    send_chord(&[B]);
    assert!(keyboard.poll().pressed(B));
    print_strokes(&mut Typing::open()?);
    Ok(())
}

pub fn exit_while_open() -> Result<(), Error> {
    let _open = (Keyboard::open()?, Typing::open()?);
    assert!(Typing::open().is_err());
    treize::exit(7)
}

pub fn print_vectors() -> Result<(), Error> {
    println!("{:x} {:x}", pc::read_far_u32(0, 0x09 * 4), pc::read_far_u32(0, 0x15 * 4));
    Ok(())
}
