//! I/O ports.

use core::arch::asm;

/// The command port of the primary interrupt controller (PIC), which has IRQs 0 to 7.
pub const PIC_COMMAND: u8 = 0x20;
/// The command port of the secondary interrupt controller, which has IRQs 8 to 15.
pub const SECOND_PIC_COMMAND: u8 = 0xA0;
/// The controller command that marks the current interrupt as serviced.
pub const END_OF_INTERRUPT: u8 = 0x20;

/// An 8-bit I/O port.
#[derive(Clone, Copy)]
pub struct Port(u16);

impl Port {
    /// Creates a handle for the I/O port `number`.
    ///
    /// # Safety
    /// No value written to the port may change memory that Rust owns, as a DMA command could.
    pub const unsafe fn new(number: u16) -> Self {
        Self(number)
    }

    #[inline(always)]
    pub fn read(self) -> u8 {
        let value;
        // SAFETY: guaranteed by the caller of `new`.
        unsafe {
            asm!("in al, dx", in("dx") self.0, out("al") value, options(nostack, preserves_flags))
        };
        value
    }

    #[inline(always)]
    pub fn write(self, value: u8) {
        // SAFETY: guaranteed by the caller of `new`.
        unsafe {
            asm!("out dx, al", in("dx") self.0, in("al") value, options(nostack, preserves_flags))
        };
    }
}

/// Runs `critical_section` with interrupts disabled, so that no handler splits its port accesses.
#[inline(always)]
pub fn without_interrupts<R>(critical_section: impl FnOnce() -> R) -> R {
    // SAFETY: Rust code always runs with interrupts on, so this pair leaves them as they were.
    unsafe {
        asm!("cli", options(nostack));
        let result = critical_section();
        asm!("sti", options(nostack));
        result
    }
}
