//! Simulated sound devices, which follow the simulated clock and record what is written to them.

use core::cell::{Cell, RefCell};
use std::vec::Vec;

use super::DeviceGuard;
use super::memory::Block;
use super::timer::NOW;
use crate::audio::Player;
use crate::base::{
    BLOCK_FRAME_COUNT, COUNTS_PER_SECOND, COUNTS_PER_TICK, Format, Hardware, Output,
};
use crate::{Device, Error};

/// The size in bytes of the DMA ring buffer's allocation on DOS.
const RING_LEN: usize = 4096;

struct State {
    player: Player,
    /// The time of the last device update in timer counts, or `None` if there are no devices.
    last_update: Option<u64>,
    ring: Option<Block<u8>>,
}

std::thread_local! {
    static BEST_OUTPUT: Cell<Output> = const { Cell::new(Output::Stereo) };
    static STATE: RefCell<Option<State>> = const { RefCell::new(None) };
    static ADLIB_WRITES: RefCell<Vec<(u8, u8)>> = const { RefCell::new(Vec::new()) };
    static SPEAKER_PERIOD: Cell<u16> = const { Cell::new(0) };
}

/// Sets the best output that the current thread's PC supports. The default is [`Output::Stereo`].
///
/// To get the samples that a Sound Blaster would play, use a [`Renderer`](crate::audio::Renderer).
pub fn set_sound_card(best_output: Output) {
    BEST_OUTPUT.set(best_output);
}

/// Returns the `(register, value)` pairs written to the AdLib since the last call, oldest first.
pub fn take_adlib_writes() -> Vec<(u8, u8)> {
    with_player(|_| {});
    ADLIB_WRITES.take()
}

/// Returns the PC speaker's frequency in hertz, or `None` if the speaker is silent.
#[doc(alias = "speaker_frequency")]
pub fn speaker_tone() -> Option<u32> {
    with_player(|_| {});
    COUNTS_PER_SECOND.checked_div(SPEAKER_PERIOD.get().into())
}

/// Claims the sound devices, and starts the best available output up to `limit`.
pub fn open(limit: Output) -> Result<DeviceGuard, Error> {
    let guard = DeviceGuard::new(Device::Sound)?;
    let best_output = limit.min(BEST_OUTPUT.get());
    let (has_adlib, has_speaker) = (best_output >= Output::AdLib, best_output >= Output::Speaker);
    let mut player = Player::new(Hardware { has_adlib, has_speaker, ..Hardware::default() });
    let format = Format { rate: 22_050, is_stereo: best_output == Output::Stereo };
    let ring = Block::new(RING_LEN).ok();
    let ring = ring.filter(|_| best_output >= Output::Mono && player.set_dac(Some(format)).is_ok());
    STATE.set(Some(State { player, last_update: Some(NOW.get()), ring }));
    Ok(guard)
}

/// Claims the sound devices and installs a player that drives no hardware, for offline rendering.
pub fn open_without_devices() -> Result<DeviceGuard, Error> {
    let guard = DeviceGuard::new(Device::Sound)?;
    STATE.set(Some(State {
        player: Player::new(Hardware::default()),
        last_update: None,
        ring: None,
    }));
    Ok(guard)
}

/// Frees the player and silences the speaker.
pub fn close(_: &DeviceGuard) {
    let _ = STATE.try_with(RefCell::take);
    set_tone(0);
}

/// Simulates the interrupts since the last call, then calls `access` with the player, if any.
pub fn with_player<R>(access: impl FnOnce(&mut Player) -> R) -> Option<R> {
    let update_and_access = |state: &RefCell<Option<State>>| {
        let mut state = state.borrow_mut();
        let State { player, last_update, ring } = state.as_mut()?;
        if let Some(last_update) = last_update {
            let (before, now) = (core::mem::replace(last_update, NOW.get()), NOW.get());
            if let Some(ring) = ring {
                let per_block = u64::from(COUNTS_PER_SECOND) * u64::from(BLOCK_FRAME_COUNT);
                let rate = u64::from(player.format().rate);
                for _ in before * rate / per_block..now * rate / per_block {
                    player.render(Some(ring.segment_mut()), BLOCK_FRAME_COUNT);
                }
            }
            let per_tick = u64::from(COUNTS_PER_TICK);
            for _ in before / per_tick..now / per_tick {
                if player.needs_ticks() {
                    player.advance_ticks(1);
                }
            }
        }
        Some(access(player))
    };
    STATE.try_with(update_and_access).ok()?
}

pub fn write_adlib(register: u8, value: u8) {
    // A song may be dropped as its thread ends.
    let _ = ADLIB_WRITES.try_with(|writes| writes.borrow_mut().push((register, value)));
}

/// Sets the square wave's `period` in timer counts. A `period` of 0 silences the speaker.
pub fn set_tone(period: u16) {
    SPEAKER_PERIOD.set(period);
}
