//! Hardware helpers for the input tests, in addition to `dos_tests::pc`.

use core::arch::asm;
use core::ffi::CStr;

pub use dos_tests::pc::*;

/// Writes `value` to the input injection register of DOSBox-X's integration device.
pub fn inject_input(value: u32) {
    // SAFETY: the device has no access to memory.
    unsafe {
        asm!("out 0x28, eax", "mov eax, {}", "out 0x29, eax", in(reg) value,
            inout("eax") 0x0080_4200 => _);
    }
}

/// Sets interrupt vector `number` to `address`, and returns the previous address.
///
/// # Safety
/// Nothing may raise the interrupt unless `address` is a handler's.
pub unsafe fn swap_vector(number: u8, mut address: u32) -> u32 {
    // SAFETY: the caller guarantees that an invalid `address` is never called.
    unsafe {
        asm!("push 0", "pop fs", "xchg fs:[bx], {}", inout(reg) address,
            in("bx") u16::from(number) * 4);
    }
    address
}

/// Runs the DOSBox-X built-in `program` with `arguments`.
pub fn run_program(program: &CStr, arguments: &str) {
    let mut tail = [b'\r'; 128];
    (tail[0], tail[1]) = (arguments.len() as u8 + 1, b' ');
    tail[2..][..arguments.len()].copy_from_slice(arguments.as_bytes());
    let data_segment: u16;
    // SAFETY: DOS only reads the path, parameter block and command tail, and restores the stack.
    unsafe {
        asm!("mov {:x}, ds", out(reg) data_segment);
        let tail_offset = tail.as_ptr() as usize as u16;
        let block =
            [0, tail_offset, data_segment, tail_offset, data_segment, tail_offset, data_segment];
        asm!("pushad", "push ds", "push es", "int 0x21", "pop es", "pop ds", "popad",
            in("ax") 0x4B00_u16, in("ebx") block.as_ptr(), in("edx") program.as_ptr());
    }
}
