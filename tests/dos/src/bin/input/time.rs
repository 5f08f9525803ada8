//! The game loop's rate at different refresh rates, and the joystick's polling cost.

use treize::game::{Joystick, Timer};
use treize::prelude::*;

use crate::pc::{read_bios_ticks, write_port};

/// Sets mode 13h's vertical total to 525 lines instead of 449, for 60 Hz as on some laptops.
fn slow_to_60_hz() {
    const VERTICAL_TOTAL: u8 = 0x06;
    const OVERFLOW: u8 = 0x07;
    const RETRACE_END: u8 = 0x11;
    // The write to `RETRACE_END` clears the write protection of the other CRTC registers.
    for (register, value) in [(RETRACE_END, 0x0E), (VERTICAL_TOTAL, 0x0B), (OVERFLOW, 0x3E)] {
        write_port(0x3D4, register);
        write_port(0x3D5, value);
    }
}

/// Prints the logic ticks and the frames in two seconds of the BIOS's clock, at 70 Hz and at 60.
pub fn print_loop_rates() -> Result<(), Error> {
    let mut game = Game::new(&Palette::BLACK)?;
    let mut run_for = |duration| {
        let (start, mut ticks, mut frames) = (read_bios_ticks(), 0, 0);
        while read_bios_ticks() - start < duration {
            while game.tick().is_some() {
                ticks += 1;
            }
            game.canvas().clear(1);
            game.present();
            frames += 1;
        }
        (ticks, frames)
    };
    for _ in 0..2 {
        run_for(4);
        let (ticks, frames) = run_for(36);
        println!("{ticks} {frames}");
        slow_to_60_hz();
    }
    Ok(())
}

/// Prints whether a joystick is present, and the timer counts for opening it and for 100 polls.
pub fn print_joystick() -> Result<(), Error> {
    let timer = Timer::open()?;
    let start = timer.counts();
    let mut joystick = Joystick::open(&timer);
    let opened = timer.counts();
    (0..100).for_each(|_| assert!(joystick.poll().position() == Vec2::default()));
    println!("{} {} {}", u8::from(joystick.is_present()), opened - start, timer.counts() - opened);
    Ok(())
}

/// Prints the calibration of a joystick at rest.
pub fn print_calibration() -> Result<(), Error> {
    let timer = Timer::open()?;
    let mut joystick = Joystick::open(&timer);
    let end = timer.ticks() + 100;
    while timer.ticks() < end {
        assert!(joystick.poll() == Default::default(), "the idle joystick reported input");
    }
    println!("{:?}", joystick.calibration());
    Ok(())
}
