//! The hardware baseline: a full-screen copy to video memory that bypasses the engine.
#![allow(unsafe_code)]

use bench::inputs::FRAME_COUNT;
use bench::runner::Runner;

pub fn run(runner: &mut Runner) {
    runner.time_draws("limit-rep-movsd", 0, 0..FRAME_COUNT, |_, _| {
        // SAFETY: reads the first 64,000 bytes of memory, and writes only video memory.
        unsafe {
            core::arch::asm!(
                "push ds", "push es", "push si",
                "xor si, si", "mov ds, si", "mov es, ax", "rep movsd",
                "pop si", "pop es", "pop ds",
                in("ax") 0xA000_u16, inout("cx") 16_000_u16 => _, inout("di") 0_u16 => _,
            );
        }
    });
}
