//! Detects, drives and shuts down the sound devices.

mod adlib;
mod blaster;
mod dma;
mod irq;
mod service;
mod settings;
mod speaker;

pub use adlib::write as write_adlib;
pub use service::with_player;
pub use speaker::set_tone;

use super::{DeviceGuard, timer};
use crate::audio::Player;
use crate::base::{Hardware, Output};
use crate::{Device, Error};

/// Claims the sound devices, and starts the best available output up to `limit`.
pub fn open(limit: Output) -> Result<DeviceGuard, Error> {
    let guard = DeviceGuard::new(Device::Sound, restore)?;
    // SAFETY: the function follows the listener protocol, and the guard uninstalls it.
    unsafe { timer::set_listener(service::on_service_request) };
    let is_slow = limit >= Output::Mono && is_cpu_slow();
    let has_adlib = limit >= Output::AdLib && adlib::open();
    let has_speaker = limit >= Output::Speaker;
    service::install(Player::new(Hardware { dac: None, has_adlib, has_speaker, is_slow }));
    if limit >= Output::Mono && blaster::open(limit == Output::Stereo, is_slow).is_none() {
        blaster::restore();
        service::disconnect();
    }
    Ok(guard)
}

/// Claims the sound devices and installs a player that drives no hardware, for offline rendering.
pub fn open_without_devices() -> Result<DeviceGuard, Error> {
    let guard = DeviceGuard::new(Device::Sound, || {})?;
    service::install(Player::new(Hardware::default()));
    Ok(guard)
}

/// Stops the Sound Blaster's DMA, and then frees the player and its buffers.
pub fn close(_: &DeviceGuard) {
    blaster::restore();
    service::uninstall();
}

fn restore() {
    timer::remove_listener();
    blaster::restore();
    adlib::restore();
    speaker::restore();
}

/// Returns whether the CPU is slower than about a 20 MHz 386, where mixing would use 20% of the
/// time.
fn is_cpu_slow() -> bool {
    const MIN_ITERATIONS_PER_TICK: u32 = 1500;
    let count_iterations_until_tick = || {
        let (start, mut iteration_count) = (timer::read_ticks(), 0);
        while timer::read_ticks() == start && iteration_count < MIN_ITERATIONS_PER_TICK {
            iteration_count += 1;
        }
        iteration_count
    };
    // The first trial may start late in a tick, and a resident program may use most of another.
    (0..3).all(|_| count_iterations_until_tick() < MIN_ITERATIONS_PER_TICK)
}
