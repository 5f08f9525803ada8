//! The keyboard interrupt handler, which queues scan code bytes.

use core::arch::naked_asm;

use super::call::{FarAddress, Vector, near_segment_to_ax};
use super::device_guard::{DeviceGuard, is_claimed};
use super::fault;
use super::global::Global;
use super::port::{END_OF_INTERRUPT, PIC_COMMAND};
use super::segment::SegmentMut;
use crate::base::OVERRUN;
use crate::{Device, Error};

pub(super) const IRQ_1: Vector = Vector(0x09);
const DATA_PORT: u8 = 0x60;

static BIOS_HANDLER: Global<FarAddress> = Global::new(FarAddress::NULL);
/// The ring buffer of scan code bytes. Its `u8` indices wrap at its length.
pub(super) static QUEUE: [Global<u8>; 256] = [const { Global::new(0) }; 256];
pub(super) static WRITE_INDEX: Global<u8> = Global::new(0);
pub(super) static READ_INDEX: Global<u8> = Global::new(0);
static PREVIOUS_BYTE: Global<u8> = Global::new(0);
/// Whether the queue has a Ctrl-Break that the game has not read.
static HAS_BREAK: Global<bool> = Global::new(false);

/// Claims the keyboard, discards queued bytes and installs the IRQ 1 handler.
pub fn open() -> Result<DeviceGuard, Error> {
    let guard = DeviceGuard::new(Device::Keyboard, restore)?;
    READ_INDEX.set(WRITE_INDEX.get());
    BIOS_HANDLER.set(IRQ_1.get());
    // SAFETY: `on_interrupt` is an interrupt handler, and the guard uninstalls it.
    unsafe { IRQ_1.hook(on_interrupt) };
    Ok(guard)
}

/// Returns whether the keyboard is claimed.
pub fn is_open() -> bool {
    is_claimed(Device::Keyboard)
}

/// Returns IRQ 1 to the BIOS, and clears the BIOS's modifier key flags.
pub(super) fn restore() {
    const BIOS_DATA: u16 = 0x40;
    // The BIOS missed the key releases, and would treat Shift, Ctrl or Alt as permanently down.
    const HELD_MODIFIERS: [(u16, u8); 3] = [(0x17, 0x0F), (0x18, 0x03), (0x96, 0x0F)];
    // SAFETY: these bytes are BIOS flags, for which every value is valid.
    let mut bios = unsafe { SegmentMut::from_raw(BIOS_DATA) };
    for &(offset, bits) in &HELD_MODIFIERS {
        bios.set_byte_unchecked(offset, bios.shared().byte_unchecked(offset) & !bits);
    }
    // SAFETY: restores the previous handler.
    unsafe { IRQ_1.set(BIOS_HANDLER.get()) };
}

/// Dequeues the oldest scan code byte, or returns `None` if the queue is empty.
pub fn next_byte(_: &DeviceGuard) -> Option<u8> {
    HAS_BREAK.set(false);
    let index = READ_INDEX.get();
    (index != WRITE_INDEX.get()).then(|| {
        let byte = QUEUE[usize::from(index)].get();
        READ_INDEX.set(index.wrapping_add(1));
        byte
    })
}

/// Expands to assembly that enqueues AL and clobbers AX and BX. DS must be the near segment.
///
/// If the queue is full, its last byte is replaced with the keyboard's overrun code.
macro_rules! queue_al {
    () => {
        "movzx bx, byte ptr [{write_index}]
        mov ah, bl
        inc ah
        cmp ah, [{read_index}]
        jne 2f
        mov ah, bl
        dec bl
        mov al, {overrun}
        2:
        mov [bx + {queue}], al
        mov [{write_index}], ah"
    };
}
#[cfg(not(feature = "harness"))]
pub(super) use queue_al;

/// Handles IRQ 1: queues the scan code byte, and aborts a hung game on a second Ctrl-Break.
///
/// A single Ctrl-Break may be a player who presses Pause while firing with Ctrl. A second, with the
/// first still unread, means that the game has hung. The handler does not abort inside DOS, which
/// it detects by DOS's own stack.
#[unsafe(naked)]
pub(super) unsafe extern "C" fn on_interrupt() {
    /// The scan code of Pause while a Ctrl key is down.
    const BREAK: u16 = 0xE046;
    naked_asm!(
        "push ax", "push bx", "push ds",
        near_segment_to_ax!(),
        "mov ds, ax",
        "in al, {data_port}",
        "mov ah, al", "xchg ah, [{previous}]",
        "cmp ax, {break_}", "jne 3f",
        "mov bl, 1", "xchg bl, [{has_break}]", "dec bl", "jnz 3f",
        "push ss", "pop bx", "mov ax, ds", "cmp ax, bx", "mov al, {break_} & 0xFF", "jne 3f",
        "add sp, 6", "mov bl, {cause}", "jmp {stop}",
        "3:",
        queue_al!(),
        "mov al, {end_of_interrupt}", "out {pic}, al",
        "pop ds", "pop bx", "pop ax",
        "iret",
        break_ = const BREAK,
        cause = const fault::CTRL_BREAK,
        previous = sym PREVIOUS_BYTE,
        has_break = sym HAS_BREAK,
        stop = sym fault::abort_from_handler,
        data_port = const DATA_PORT,
        overrun = const OVERRUN,
        end_of_interrupt = const END_OF_INTERRUPT,
        pic = const PIC_COMMAND,
        queue = sym QUEUE,
        write_index = sym WRITE_INDEX,
        read_index = sym READ_INDEX,
    )
}
