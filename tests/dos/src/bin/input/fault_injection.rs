//! Interrupt hooks for DOS and the disk BIOS that inject a fault into one call.

use core::arch::{asm, naked_asm};
use core::sync::atomic::{AtomicI16, AtomicU8, Ordering::Relaxed};

use crate::pc::swap_vector;

/// An unused interrupt vector, which holds the original handler while a hook is installed.
const ORIGINAL_VECTOR: u8 = 0x61;

/// The number of calls until the injected fault. It is negative after the fault.
static COUNTDOWN: AtomicI16 = AtomicI16::new(0);
static FAULT: AtomicU8 = AtomicU8::new(0);

#[derive(Clone, Copy, PartialEq)]
pub enum InjectedFault {
    /// The DOS call has no effect, and returns an error.
    FailBeforeCall,
    /// The DOS call takes effect, but returns an error.
    FailAfterCall,
    /// A DOS write call writes only half of its bytes.
    ShortWrite,
    /// Like `ShortWrite`, and every later call fails.
    TornWrite,
    /// The BIOS writes half of the sectors and drops later writes, so DOS's buffered data is lost.
    PowerCut,
}

/// Runs `work`, injecting `fault` into call `call_number`, counted from 1. Returns the result, and
/// whether the fault was injected.
pub fn run_with_fault<R>(
    fault: InjectedFault,
    call_number: i16,
    work: impl FnOnce() -> R,
) -> (R, bool) {
    let (number, handler): (u8, unsafe extern "C" fn()) =
        if fault == InjectedFault::PowerCut { (0x13, disk_handler) } else { (0x21, dos_handler) };
    flush_dos_buffers();
    COUNTDOWN.store(call_number, Relaxed);
    FAULT.store(fault as u8, Relaxed);
    let mut address = core::hint::black_box(handler as usize) as u32;
    // SAFETY: the hooks chain to the original handlers, and are removed before returning.
    unsafe {
        if address >> 16 == 0 {
            let segment: u16;
            asm!("mov {:x}, cs", out(reg) segment);
            address |= u32::from(segment) << 16;
        }
        let original = swap_vector(number, address);
        let saved_vector = swap_vector(ORIGINAL_VECTOR, original);
        let result = work();
        let was_injected = COUNTDOWN.load(Relaxed) <= 0;
        if fault == InjectedFault::PowerCut {
            COUNTDOWN.store(-1, Relaxed);
            flush_dos_buffers();
        }
        swap_vector(number, original);
        swap_vector(ORIGINAL_VECTOR, saved_vector);
        (result, was_injected)
    }
}

/// Resets the disks, which makes FreeDOS write and invalidate its buffers.
fn flush_dos_buffers() {
    // SAFETY: touches only DOS's memory.
    unsafe { asm!("int 0x21", inout("ax") 0x0D00_u16 => _) };
}

/// Expands to assembly that pushes DS, points DS at near data, and decrements `COUNTDOWN`.
macro_rules! count_call {
    () => {
        "push ds\n push ax\n mov ax, cs\n add ax, offset __treize_near\n mov ds, ax\n pop ax
        dec word ptr [{countdown}]"
    };
}

#[unsafe(naked)]
unsafe extern "C" fn dos_handler() {
    naked_asm!(
        count_call!(),
        "jg 4f", "jz 2f",
        "cmp byte ptr [{fault}], {torn}", "jne 4f", "jmp 5f",
        "2:",
        "cmp byte ptr [{fault}], {fail_after_call}", "jb 5f", "je 6f",
        "cmp ah, 0x40", "jne 4f",
        "shr cx, 1", "jnz 4f",
        // A write of 0 bytes would truncate the file.
        "pop ds", "xor ax, ax", "jmp 8f",
        "4:",
        "pop ds", "int {original}", "jmp 8f",
        // Still close the file, or the handles would run out.
        "5:",
        "cmp ah, 0x3E", "je 6f",
        "pop ds", "jmp 7f",
        "6:",
        "pop ds", "push ax", "int {original}", "mov bx, ax", "pop ax", "jc 7f",
        "and ah, 0xFE", "cmp ah, 0x3C", "jne 7f",
        "mov ah, 0x3E", "int {original}",
        "7:",
        "mov ax, {general_failure}", "stc",
        "8:",
        "sti", ".byte 0xCA, 2, 0", // `retf 2`
        countdown = sym COUNTDOWN,
        fault = sym FAULT,
        torn = const InjectedFault::TornWrite as u8,
        fail_after_call = const InjectedFault::FailAfterCall as u8,
        general_failure = const 0x1F,
        original = const ORIGINAL_VECTOR,
    )
}

/// Hooks interrupt 13h. Function 03h has the sector count in AL, and 43h in a packet at DS:SI.
#[unsafe(naked)]
unsafe extern "C" fn disk_handler() {
    naked_asm!(
        "cmp ah, 0x03", "je 2f",
        "cmp ah, 0x43", "jne 5f",
        "2:",
        count_call!(),
        "pop ds",
        "jg 5f", "jl 6f",
        "cmp ah, 0x03", "je 3f",
        "shr word ptr [si + 2], 1", "jmp 4f",
        "3:",
        "shr al, 1",
        "4:",
        "jz 6f",
        "5:",
        "int {original}", "jmp 7f",
        "6:",
        "xor ah, ah",
        "7:",
        "sti", ".byte 0xCA, 2, 0", // `retf 2`
        countdown = sym COUNTDOWN,
        original = const ORIGINAL_VECTOR,
    )
}
