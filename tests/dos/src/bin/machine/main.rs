//! DOS-only tests of exits, interrupts and timing. The first argument selects the mode.
#![no_std]

#[cfg(target_os = "none")]
mod exits;
#[cfg(target_os = "none")]
mod faults;
#[cfg(target_os = "none")]
mod keyboard;
#[cfg(target_os = "none")]
mod overlays;
#[cfg(target_os = "none")]
mod pc;
#[cfg(target_os = "none")]
mod time;

#[cfg(target_os = "none")]
fn main() -> Result<(), treize::Error> {
    match treize::args().iter().next().unwrap_or_default() {
        "state" => pc::print_state(),
        "screen" => pc::print_text_screen(),
        "small-font" => pc::load_small_font(),
        "keyboard" => keyboard::check()?,
        "overlays" => overlays::check()?,
        "serial" => faults::raise_serial_interrupt(),
        "counts" => time::check_counts_are_monotonic()?,
        "pace-by-retrace" => time::print_clock_rates(time::wait_70_retraces)?,
        "pace-by-rtc" => time::print_clock_rates(time::wait_for_rtc_second)?,
        "retrace" => time::print_retrace_delays()?,
        "half-rate" => time::print_half_rate_frames()?,
        mode => exits::exit_by_mode(mode)?,
    }
    Ok(())
}

#[cfg(not(target_os = "none"))]
fn main() {
    treize::println!("This program is for DOS.");
    treize::exit(1)
}
