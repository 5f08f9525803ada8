//! CPU faults, and the device interrupts that share their vectors.

use core::arch::asm;

use treize::println;

use crate::pc::{self, read_port, write_port};

#[inline(never)]
pub fn divide_by_zero() {
    // SAFETY: the engine ends the program.
    unsafe { asm!("div cl", in("cl") 0_u8, inout("eax") 1 => _) };
}

#[inline(never)]
pub fn invalid_opcode() {
    // SAFETY: the engine's fault handler ends the program.
    unsafe { asm!("ud2") };
}

/// Reads a word across the data segment's limit. Only Bochs and real CPUs raise the fault.
#[inline(never)]
pub fn overrun_a_segment() {
    // SAFETY: the engine's fault handler ends the program.
    unsafe { asm!("mov ax, [0xFFFF]", out("eax") _) };
}

#[inline(never)]
pub fn overrun_the_stack_segment() {
    // SAFETY: the engine's fault handler ends the program.
    unsafe { asm!("mov ax, ss:[0xFFFF]", out("eax") _) };
}

/// Makes COM1 raise IRQ 4, as a serial mouse would. The BIOS's handler must receive the interrupt.
pub fn raise_serial_interrupt() {
    const INTERRUPT_ENABLE: u16 = 0x3F9;
    const MODEM_CONTROL: u16 = 0x3FC;
    const WHEN_READY_TO_SEND: u8 = 0x02;
    const CONNECT_IRQ: u8 = 0x08;
    const IRQ_4: u8 = 1 << 4;
    // Reading the PIC's command port returns the pending interrupt requests.
    let is_pending = || read_port(0x20) & IRQ_4 != 0;
    let masks = read_port(0x21);
    write_port(0x21, masks | IRQ_4);
    write_port(MODEM_CONTROL, CONNECT_IRQ);
    write_port(INTERRUPT_ENABLE, WHEN_READY_TO_SEND);
    pc::wait_bios_ticks(2);
    let was_pending = is_pending();
    write_port(0x21, masks & !IRQ_4);
    pc::wait_bios_ticks(2);
    println!("raised {was_pending}, served {}", !is_pending());
    write_port(INTERRUPT_ENABLE, 0);
    write_port(0x21, masks);
}
