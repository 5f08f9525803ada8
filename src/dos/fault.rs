//! Handlers for CPU faults, which would otherwise hang the PC in graphics mode.
//!
//! Every program links these handlers, so they are written in assembly, at a third of Rust's size.

use core::arch::{asm, naked_asm};

use super::call::{FarAddress, near_segment_to_ax};
use super::global::Global;
use super::port::{END_OF_INTERRUPT, PIC_COMMAND, SECOND_PIC_COMMAND};
use super::process::{self, UnpaddedStr};
use super::start::{self, enter_rust};

/// The hooked interrupt vector of a CPU fault.
#[repr(C)]
struct FaultHook {
    previous: Global<FarAddress>,
    /// The byte offset of the vector in the interrupt vector table.
    vector_offset: u16,
    /// The interrupt controller's bit for the IRQ that shares the vector, or 0.
    irq_bit: u16,
}

const fn create_hook(vector: u16, irq_bit: u16) -> FaultHook {
    FaultHook { previous: Global::new(FarAddress::NULL), vector_offset: vector * 4, irq_bit }
}

/// The hooks for divide error, invalid opcode, stack segment overrun and other segment overruns.
static HOOKS: [FaultHook; 4] = [
    create_hook(0x00, 0),
    create_hook(0x06, 0),
    create_hook(0x0C, 1 << 4),
    create_hook(0x0D, 1 << 5),
];

/// Installs the fault handlers. Their code follows this function's `ret`, to share its segment.
#[unsafe(naked)]
pub(super) extern "fastcall" fn hook() {
    const READ_IN_SERVICE: u8 = 0x0B;
    const READ_REQUESTS: u8 = 0x0A;
    naked_asm!(
        "push bx", "push si",
        "xor si, si", "mov fs, si", "lea dx, [si + 3f]",
        "2:",
        "mov bx, [si + {hooks} + 4]",
        "push cs", "push dx", "pop eax",
        "xchg eax, fs:[bx]", "mov [si + {hooks}], eax",
        "add dx, 5", "add si, 8", "cmp si, 32", "jb 2b",
        "pop si", "pop bx",
        "ret",

        // Each entry stub is five bytes, and sets BL to the byte offset of its entry in `HOOKS`.
        "3:",
        "push bx", "mov bl, 0", "jmp 4f",
        "push bx", "mov bl, 8", "jmp 4f",
        "push bx", "mov bl, 16", "jmp 4f",
        "push bx", "mov bl, 24",
        "4:",
        "push eax", "push ds",
        near_segment_to_ax!(),
        "mov ds, ax", "mov bh, 0",
        "mov al, {read_in_service}", "out {pic}, al", "in al, {pic}",
        "test al, [bx + {hooks} + 6]",
        "mov al, {read_requests}", "out {pic}, al",
        "jz 5f",

        // The cause is an IRQ: chain to the previous handler with every register preserved.
        "mov eax, [bx + {hooks}]",
        "pop ds", "push bp", "mov bp, sp",
        "mov bx, [bp + 6]", "xchg eax, [bp + 4]", "shl eax, 16", "mov ax, [bp + 2]",
        "pop bp", "add sp, 2",
        ".byte 0xCB", // `retf`, which LLVM would make 32 bits wide.

        "5:",
        "add sp, 8",
        "jmp {abort_from_handler}",
        read_in_service = const READ_IN_SERVICE,
        read_requests = const READ_REQUESTS,
        pic = const PIC_COMMAND,
        hooks = sym HOOKS,
        abort_from_handler = sym abort_from_handler,
    )
}

/// The cause that [`abort_from_handler`] takes for Ctrl-Break, instead of an offset in `HOOKS`.
pub(super) const CTRL_BREAK: u8 = 32;

/// Terminates the program from an interrupt handler, whose return address is on top of the stack.
/// BL is the cause: a byte offset in `HOOKS`, or [`CTRL_BREAK`].
#[unsafe(naked)]
pub(super) unsafe extern "C" fn abort_from_handler() -> ! {
    naked_asm!(
        // An aborted handler never sends its end-of-interrupt, which would block other IRQs.
        "mov al, {end_of_interrupt}", "mov cx, 8",
        "2:", "out {second_pic}, al", "out {pic}, al", "loop 2b",
        "pop edx", "mov cl, bl",
        enter_rust!(),
        "jmp {report_fault}",
        end_of_interrupt = const END_OF_INTERRUPT,
        pic = const PIC_COMMAND,
        second_pic = const SECOND_PIC_COMMAND,
        report_fault = sym report_fault,
    )
}

/// Restores the fault vectors that [`hook`] replaced.
pub(super) fn unhook() {
    // SAFETY: restores the original handlers.
    unsafe {
        asm!(
            "push 0", "pop fs", "mov cx, 4",
            "2:",
            "mov eax, [di]", "mov bx, [di + 4]", "mov fs:[bx], eax", "add di, 8",
            "loop 2b",
            inout("edi") &HOOKS => _, out("eax") _, out("ebx") _, out("ecx") _,
        );
    }
}

/// Prints the cause for `hook_offset` and the faulting `address`, and exits.
extern "fastcall" fn report_fault(hook_offset: u8, address: u32) -> ! {
    const OVERRUN: &str = "CPU fault: segment overrun";
    static CAUSES: [&str; 4] =
        ["CPU fault: divide error", "CPU fault: invalid opcode", OVERRUN, OVERRUN];
    let cause = CAUSES.get(usize::from(hook_offset / 8)).unwrap_or(&"Ctrl-Break");
    let mut text = [0; 9];
    // SAFETY: writes `SSSS:OOOO`, which is ASCII, over the nine bytes.
    let address_text = unsafe {
        asm!(
            "shl eax, 16", "mov ax, dx", "mov edx, eax", "mov cx, 8",
            "2:",
            "rol edx, 4", "mov al, dl", "and al, 15",
            // Converts AL to a hexadecimal digit.
            "cmp al, 10", "sbb al, 0x69", "das", "stosb",
            "cmp cl, 5", "jne 3f", "mov al, {colon}", "stosb",
            "3:",
            "loop 2b",
            colon = const b':',
            inout("ax") to_linked_segment((address >> 16) as u16) => _,
            inout("edx") address => _, inout("edi") &raw mut text => _, out("ecx") _,
        );
        str::from_utf8_unchecked(&text)
    };
    process::crash(format_args!("{} at {}", UnpaddedStr(cause), UnpaddedStr(address_text)))
}

/// Converts the run-time `segment` to its link-time number, or to FFFFh for code outside the
/// program.
pub(super) fn to_linked_segment(segment: u16) -> u16 {
    #[cfg(not(feature = "com"))]
    if let Some(linked) = super::overlay::to_linked_segment(segment) {
        return linked;
    }
    let code = start::get_first_segment()..FarAddress::near(&HOOKS).segment;
    if code.contains(&segment) { segment - code.start } else { u16::MAX }
}
