//! The profiler's sampler, which records the interrupted code address.
//!
//! Sampling uses the periodic interrupt of the real-time clock (RTC). Timer ticks are in phase with
//! the retrace, so they would sample the same few points of every frame.

use core::arch::naked_asm;

use super::call::{FarAddress, Vector, near_segment_to_ax};
use super::fault::to_linked_segment;
use super::global::Global;
use super::port::{END_OF_INTERRUPT, PIC_COMMAND, Port, SECOND_PIC_COMMAND, without_interrupts};

const IRQ_8: Vector = Vector(0x70);
const IRQ_8_BIT: u8 = 0x01;
const RTC_INDEX_PORT: u8 = 0x70;
const RTC_DATA_PORT: u8 = 0x71;
/// RTC register B. The BIOS leaves the periodic rate, in register A, at 1,024 Hz.
const CONTROL_REGISTER: u8 = 0x0B;
const PERIODIC_INTERRUPT: u8 = 0x40;
/// RTC register C, which must be read before the clock interrupts again.
const FLAGS_REGISTER: u8 = 0x0C;

/// The maximum sample count, a quarter of a second. A longer frame loses its later samples.
const CAPACITY: u16 = 256;

static SAMPLES: [Global<u32>; CAPACITY as usize] = [const { Global::new(0) }; CAPACITY as usize];
/// The number of samples recorded, or [`CAPACITY`] while sampling is stopped.
static SAMPLE_COUNT: Global<u16> = Global::new(CAPACITY);
static PREVIOUS_HANDLER: Global<FarAddress> = Global::new(FarAddress::NULL);

/// Enables or disables the RTC's periodic interrupt and IRQ 8.
fn set_interrupt_enabled(is_enabled: bool) {
    // SAFETY: neither the clock nor the controller has access to memory.
    let [index, data, masks] = [RTC_INDEX_PORT, RTC_DATA_PORT, SECOND_PIC_COMMAND + 1]
        .map(|number| unsafe { Port::new(number.into()) });
    let with_bit = |byte: u8, bit: u8, is_set: bool| if is_set { byte | bit } else { byte & !bit };
    without_interrupts(|| {
        index.write(CONTROL_REGISTER);
        let control = with_bit(data.read(), PERIODIC_INTERRUPT, is_enabled);
        index.write(CONTROL_REGISTER);
        data.write(control);
        index.write(FLAGS_REGISTER);
        data.read();
        masks.write(with_bit(masks.read(), IRQ_8_BIT, !is_enabled));
    });
}

/// Installs the handler and starts sampling. The timer must be open, since its guard calls
/// [`restore`].
pub fn install() {
    PREVIOUS_HANDLER.set(IRQ_8.get());
    // SAFETY: `on_interrupt` is an interrupt handler, and `restore` uninstalls it.
    unsafe { IRQ_8.hook(on_interrupt) };
    set_interrupt_enabled(true);
    start();
}

/// Disables the periodic interrupt and restores the previous handler, if the sampler is installed.
pub(super) fn restore() {
    if PREVIOUS_HANDLER.get().segment != 0 {
        set_interrupt_enabled(false);
        // SAFETY: restores the previous handler.
        unsafe { IRQ_8.set(PREVIOUS_HANDLER.replace(FarAddress::NULL)) };
    }
}

/// Discards the recorded samples and resumes sampling.
pub fn start() {
    SAMPLE_COUNT.set(0);
}

/// Stops sampling, and returns the number of samples recorded.
pub fn stop() -> u16 {
    without_interrupts(|| SAMPLE_COUNT.replace(CAPACITY))
}

/// Returns sample `index`: the link-time segment in the high 16 bits, and the offset in the low 16.
pub fn get_sample_address(index: u16) -> u32 {
    let sample = SAMPLES[usize::from(index)].get();
    u32::from(to_linked_segment((sample >> 16) as u16)) << 16 | sample & 0xFFFF
}

/// Handles IRQ 8: records the interrupted address, and acknowledges the RTC.
#[unsafe(naked)]
unsafe extern "C" fn on_interrupt() {
    naked_asm!(
        "push eax", "push ds", "push bx",
        near_segment_to_ax!(),
        "mov ds, ax",
        "mov bx, sp", "mov eax, ss:[bx + 8]",
        "mov bx, [{len}]", "cmp bx, {capacity}", "jae 2f",
        "inc word ptr [{len}]", "shl bx, 2", "mov [bx + {samples}], eax",
        "2:",
        "mov al, {flags}", "out {index}, al", "in al, {data}",
        "mov al, {end_of_interrupt}", "out {second_pic}, al", "out {pic}, al",
        "pop bx", "pop ds", "pop eax",
        "iret",
        len = sym SAMPLE_COUNT,
        samples = sym SAMPLES,
        capacity = const CAPACITY,
        flags = const FLAGS_REGISTER,
        index = const RTC_INDEX_PORT,
        data = const RTC_DATA_PORT,
        end_of_interrupt = const END_OF_INTERRUPT,
        second_pic = const SECOND_PIC_COMMAND,
        pic = const PIC_COMMAND,
    )
}
