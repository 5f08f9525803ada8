//! The Sound Blaster's interrupt handler.

use core::arch::naked_asm;

use super::service::{self, IS_BLOCK_PENDING, IS_BUSY};
use crate::dos::call::{FarAddress, Vector, near_segment_to_ax};
use crate::dos::global::Global;
use crate::dos::port::{
    END_OF_INTERRUPT, PIC_COMMAND, Port, SECOND_PIC_COMMAND, without_interrupts,
};

const READ_IN_SERVICE: u8 = 0x0B;
const READ_REQUESTS: u8 = 0x0A;
/// The mask bit of IRQ 2, which connects the secondary interrupt controller to the primary.
const CASCADE: u8 = 1 << 2;

/// The hooked interrupt vector, or 0 if none is hooked.
static VECTOR: Global<u8> = Global::new(0);
static PREVIOUS_HANDLER: Global<FarAddress> = Global::new(FarAddress::NULL);
/// The command port of the IRQ's interrupt controller.
static PIC_PORT: Global<u16> = Global::new(0);
/// The IRQ's bit in its controller's registers.
static IRQ_BIT: Global<u8> = Global::new(0);
static WAS_MASKED: Global<bool> = Global::new(false);
/// The card's port that acknowledges the interrupt when it is read.
static ACKNOWLEDGE_PORT: Global<u16> = Global::new(0);

/// Masks or unmasks the IRQ `bit` of the controller at port `pic`. Returns the previous state.
fn set_masked(pic: u16, bit: u8, is_masked: bool) -> bool {
    // SAFETY: the controller has no access to memory.
    let masks = unsafe { Port::new(pic + 1) };
    without_interrupts(|| {
        let previous_masks = masks.read();
        masks.write(if is_masked { previous_masks | bit } else { previous_masks & !bit });
        previous_masks & bit != 0
    })
}

/// Installs the handler for `irq` and unmasks the line. The handler reads `acknowledge_port`.
pub fn hook(irq: u8, acknowledge_port: u16) {
    let (pic, vector) =
        if irq < 8 { (PIC_COMMAND, 0x08 + irq) } else { (SECOND_PIC_COMMAND, 0x70 - 8 + irq) };
    PIC_PORT.set(pic.into());
    IRQ_BIT.set(1 << (irq % 8));
    ACKNOWLEDGE_PORT.set(acknowledge_port);
    PREVIOUS_HANDLER.set(Vector(vector).get());
    WAS_MASKED.set(set_masked(PIC_PORT.get(), IRQ_BIT.get(), true));
    VECTOR.set(vector);
    // SAFETY: `on_interrupt` is an interrupt handler, and `restore` uninstalls it.
    unsafe { Vector(vector).hook(on_interrupt) };
    set_masked(PIC_PORT.get(), IRQ_BIT.get(), false);
    if irq >= 8 {
        set_masked(PIC_COMMAND.into(), CASCADE, false);
    }
}

/// Restores the IRQ's previous mask and handler, if the IRQ is hooked.
pub fn restore() {
    if VECTOR.get() != 0 {
        set_masked(PIC_PORT.get(), IRQ_BIT.get(), WAS_MASKED.get());
        // SAFETY: restores the previous handler.
        unsafe { Vector(VECTOR.get()).set(PREVIOUS_HANDLER.get()) };
        VECTOR.set(0);
    }
}

/// Handles the card's IRQ: acknowledges it, and runs the sound service unless that is busy.
///
/// If the IRQ is not in service, the cause is a spurious IRQ 7 or 15, or the CPU fault that shares
/// IRQ 5's vector. The handler then chains to the previous one, with the stack unchanged.
#[unsafe(naked)]
unsafe extern "C" fn on_interrupt() {
    naked_asm!(
        "push eax", "push ds", "push dx",
        near_segment_to_ax!(),
        "mov ds, ax",
        "mov dx, [{line_pic}]",
        "mov al, {read_in_service}", "out dx, al", "in al, dx", "mov ah, al",
        "mov al, {read_requests}", "out dx, al",
        "test ah, [{bit}]",
        "jz 3f",
        "push dx", "mov dx, [{acknowledge_port}]", "in al, dx", "pop dx",
        "mov al, {end_of_interrupt}", "out dx, al",
        "cmp dl, {pic}", "je 2f", "out {pic}, al",
        "2:",
        "pop dx",
        "mov byte ptr [{is_block_pending}], 1",
        "cmp byte ptr [{is_busy}], 0",
        "je {service}",
        "pop ds", "pop eax",
        "iret",
        "3:",
        "mov eax, [{previous}]",
        "pop dx", "pop ds",
        "push bp", "mov bp, sp", "xchg eax, [bp + 2]", "pop bp",
        ".byte 0xCB", // `retf`, which LLVM would make 32 bits wide.
        read_in_service = const READ_IN_SERVICE,
        read_requests = const READ_REQUESTS,
        end_of_interrupt = const END_OF_INTERRUPT,
        pic = const PIC_COMMAND,
        line_pic = sym PIC_PORT,
        bit = sym IRQ_BIT,
        acknowledge_port = sym ACKNOWLEDGE_PORT,
        previous = sym PREVIOUS_HANDLER,
        is_block_pending = sym IS_BLOCK_PENDING,
        is_busy = sym IS_BUSY,
        service = sym service::on_service_request,
    )
}
