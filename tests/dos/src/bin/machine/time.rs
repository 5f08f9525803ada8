//! The timer and the retrace, against clocks that the engine does not drive.

use treize::game::Timer;
use treize::prelude::*;

use crate::pc::{read_bios_ticks, read_port, write_port};

fn wait_for_retrace() {
    let in_retrace = || read_port(0x3DA) & 8 != 0;
    while in_retrace() {}
    while !in_retrace() {}
}

/// Waits for 70 vertical retraces, which is one second by the VGA's clock.
pub fn wait_70_retraces() {
    (0..70).for_each(|_| wait_for_retrace());
}

/// Waits for the real-time clock's next second.
pub fn wait_for_rtc_second() {
    let second = || {
        write_port(0x70, 0);
        read_port(0x71)
    };
    let start = second();
    while second() == start {}
}

/// Prints the engine ticks, BIOS ticks and timer milliseconds that elapse in two calls to
/// `wait_one_second`.
pub fn print_clock_rates(wait_one_second: fn()) -> Result<(), Error> {
    let timer = Timer::open()?;
    let now =
        || [timer.ticks(), read_bios_ticks(), timer.counts() / (Timer::COUNTS_PER_SECOND / 1000)];
    wait_one_second();
    let start = now();
    wait_one_second();
    wait_one_second();
    now().into_iter().zip(start).for_each(|(end, start)| println!("{}", end - start));
    Ok(())
}

/// Polls `Timer::counts` over 300 timer reloads, asserts that it never decreases, and prints the
/// longest interval.
pub fn check_counts_are_monotonic() -> Result<(), Error> {
    let timer = Timer::open()?;
    let (start, mut last, mut max_interval) = (timer.ticks(), timer.counts(), 0);
    while timer.ticks() - start < 300 {
        let now = timer.counts();
        assert!(now >= last, "{now} came after {last}");
        (last, max_interval) = (now, max_interval.max(now - last));
    }
    println!("{max_interval}");
    Ok(())
}

/// Prints the timer counts from the start of a retrace to the end of `present`, excluding the copy,
/// for calls during that retrace and later in the frame.
pub fn print_retrace_delays() -> Result<(), Error> {
    let (mut screen, timer) = (Screen::open(&Palette::BLACK)?, Timer::open()?);
    screen.present();
    let start = timer.counts();
    screen.present_now();
    let copy_counts = timer.counts() - start;
    for delay_counts in [0, 30, 200, 8000, 16_500] {
        wait_for_retrace();
        let start = timer.counts();
        while timer.counts() - start < delay_counts {}
        screen.present();
        println!("{}", timer.counts() - start - copy_counts);
    }
    Ok(())
}

/// Prints the minimum and maximum frame durations in timer counts at 35 ticks per second, as the
/// work per frame grows from 0 to 1.5 refresh periods.
pub fn print_half_rate_frames() -> Result<(), Error> {
    let mut game = Game::new(&Palette::BLACK)?;
    game.set_rate(35);
    game.present();
    game.present();
    let (mut min_duration, mut max_duration) = (u32::MAX, 0);
    for work_counts in (0..25_000).step_by(500) {
        let start = game.timer().counts();
        while game.timer().counts() - start < work_counts {}
        game.present();
        let duration = game.timer().counts() - start;
        (min_duration, max_duration) = (min_duration.min(duration), max_duration.max(duration));
    }
    println!("{min_duration}\n{max_duration}");
    Ok(())
}
