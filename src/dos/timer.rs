//! Channel 0 of the programmable interval timer (PIT).

use core::arch::naked_asm;

use super::call::{FarAddress, Vector, near_segment_to_ax};
use super::device_guard::{DeviceGuard, is_claimed};
use super::global::Global;
use super::port::{END_OF_INTERRUPT, PIC_COMMAND, Port, without_interrupts};
use crate::base::COUNTS_PER_TICK;
use crate::{Device, Error};

const IRQ_0: Vector = Vector(0x08);
// SAFETY: the timer has no access to memory.
const CHANNEL_0: Port = unsafe { Port::new(0x40) };
// SAFETY: as above.
pub(super) const CONTROL: Port = unsafe { Port::new(0x43) };
// SAFETY: this port, which holds the timer's and the speaker's gates, has no access to memory.
pub(super) const SYSTEM_CONTROL: Port = unsafe { Port::new(0x61) };

const LATCH: u8 = 0x00;
/// The command for mode 2, which counts down by one, so the counter gives the time within a tick.
const RATE_GENERATOR: u8 = 0x34;
/// The bit that turns mode 2 into mode 3. BIOSes differ in which mode they use.
const SQUARE_WAVE: u8 = 0x02;
/// The 8254's read-back command for channel 0's status, whose low six bits are its mode.
const READ_MODE: u8 = 0xE2;

static BIOS_HANDLER: Global<FarAddress> = Global::new(FarAddress::NULL);
static BIOS_MODE: Global<u8> = Global::new(0);
/// An extra handler for each tick, or null. It keeps the timer running while the timer is
/// unclaimed.
static LISTENER: Global<FarAddress> = Global::new(FarAddress::NULL);
pub(super) static TICKS: Global<u32> = Global::new(0);
/// The counts since the last BIOS tick. Each wrap calls the BIOS, which keeps the DOS clock
/// correct.
static COUNTS_SINCE_BIOS: Global<u16> = Global::new(0);

/// Claims the timer and starts its ticks.
pub fn open() -> Result<DeviceGuard, Error> {
    let guard = DeviceGuard::new(Device::Timer, restore)?;
    if LISTENER.get().segment == 0 {
        start_ticks();
    }
    Ok(guard)
}

fn restore() {
    #[cfg(feature = "profiler")]
    super::sampler::restore();
    if LISTENER.get().segment == 0 {
        stop_ticks();
    }
}

/// Makes each timer interrupt end with a jump to `listener`, after the end-of-interrupt command.
///
/// # Safety
/// `listener` is entered with interrupts off, DS on the near segment, and EAX and then DS pushed.
/// It must pop both and return with `iret`. Call [`remove_listener`] before the program exits.
pub(super) unsafe fn set_listener(listener: unsafe extern "C" fn()) {
    without_interrupts(|| LISTENER.set(FarAddress::from_function(listener)));
    if !is_claimed(Device::Timer) {
        start_ticks();
    }
}

/// Removes the tick listener, and restores the BIOS timer unless the timer is claimed.
pub(super) fn remove_listener() {
    if !is_claimed(Device::Timer) {
        stop_ticks();
    }
    without_interrupts(|| LISTENER.set(FarAddress::NULL));
}

fn start_ticks() {
    BIOS_HANDLER.set(IRQ_0.get());
    BIOS_MODE.set(without_interrupts(|| {
        CONTROL.write(READ_MODE);
        RATE_GENERATOR | CHANNEL_0.read() & SQUARE_WAVE
    }));
    // SAFETY: `on_interrupt` is an interrupt handler, and the last guard's drop uninstalls it.
    unsafe { IRQ_0.hook(on_interrupt) };
    program_channel(RATE_GENERATOR, COUNTS_PER_TICK);
}

fn stop_ticks() {
    // A period of 0 means 65,536.
    program_channel(BIOS_MODE.get(), 0);
    // SAFETY: restores the previous handler.
    unsafe { IRQ_0.set(BIOS_HANDLER.get()) };
}

/// Programs channel 0 with the command `mode` and a `period` in timer counts.
fn program_channel(mode: u8, period: u16) {
    let [low, high] = period.to_le_bytes();
    without_interrupts(|| {
        CONTROL.write(mode);
        CHANNEL_0.write(low);
        CHANNEL_0.write(high);
    });
}

/// Returns the wrapping number of timer ticks.
pub fn get_ticks(_: &DeviceGuard) -> u32 {
    read_ticks()
}

/// Returns the tick count, without requiring the timer's guard.
pub(super) fn read_ticks() -> u32 {
    TICKS.get()
}

/// Returns the wrapping time in timer counts: periods of the 1,193,182 Hz clock.
pub fn get_counts(_: &DeviceGuard) -> u32 {
    read_counts()
}

/// Waits until the time in timer counts is `deadline`, which is less than half an hour away.
pub fn wait_until(_: &DeviceGuard, deadline: u32) {
    while (read_counts().wrapping_sub(deadline) as i32) < 0 {}
}

/// Returns the time in timer counts. The timer must be running.
#[inline(never)]
pub(super) fn read_counts() -> u32 {
    loop {
        let ticks = TICKS.get();
        let remaining_counts = without_interrupts(|| {
            CONTROL.write(LATCH);
            // Without a pause here, Intel's first Pentium chipsets may return a stale high byte.
            SYSTEM_CONTROL.read();
            u16::from_le_bytes([CHANNEL_0.read(), CHANNEL_0.read()])
        });
        // Just after a reload, the tick's interrupt may still be pending.
        const MAX_SETTLED_COUNT: u16 = COUNTS_PER_TICK - 2;
        if remaining_counts <= MAX_SETTLED_COUNT && ticks == TICKS.get() {
            let tick_start = ticks.wrapping_mul(COUNTS_PER_TICK.into());
            return tick_start.wrapping_add((COUNTS_PER_TICK - remaining_counts).into());
        }
    }
}

/// Handles IRQ 0: counts the tick, chains to the BIOS at 18.2 Hz, and jumps to the listener.
#[unsafe(naked)]
unsafe extern "C" fn on_interrupt() {
    naked_asm!(
        "push eax", "push ds",
        near_segment_to_ax!(),
        "mov ds, ax",
        "inc dword ptr [{ticks}]",
        "add word ptr [{since_bios}], {period}",
        "jc 2f",
        "mov al, {end_of_interrupt}", "out {pic}, al",
        "3:",
        "cmp word ptr [{listener} + 2], 0",
        "jne 4f",
        "pop ds", "pop eax",
        "iret",
        // The BIOS sends the end-of-interrupt command itself.
        "2:",
        "pushf", "push cs", "lea ax, [3b]", "push ax", "push dword ptr [{bios_handler}]",
        ".byte 0xCB", // `retf`, which LLVM would make 32 bits wide.
        "4:",
        "push dword ptr [{listener}]",
        ".byte 0xCB",
        listener = sym LISTENER,
        period = const COUNTS_PER_TICK,
        end_of_interrupt = const END_OF_INTERRUPT,
        pic = const PIC_COMMAND,
        ticks = sym TICKS,
        since_bios = sym COUNTS_SINCE_BIOS,
        bios_handler = sym BIOS_HANDLER,
    )
}
