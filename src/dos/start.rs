//! Start-up code, from the DOS entry point to the program's `fn main`.

use core::arch::naked_asm;
use core::fmt::Debug;

use super::call::{Vector, near_segment_to_ax};
use super::global::Global;
use super::{fault, file, process};

/// The segment of the program segment prefix, which holds the command line and the environment's
/// segment.
pub static PSP: Global<u16> = Global::new(0);

static NEEDS_386: [u8; 33] = *b"This program needs a 386 or up.\r\n";
static NEEDS_DOS_3: [u8; 35] = *b"This program needs DOS 3.0 or up.\r\n";
static NEEDS_VGA: [u8; 32] = *b"This program needs a VGA card.\r\n";
/// The out-of-memory message. `_start` replaces `???` with a size from the post-linker.
static NEEDS_MEMORY: Global<[u8; 43]> =
    Global::new(*b"This program needs ??? KB of free memory.\r\n");

/// Returns the run-time segment of the program's first code segment.
pub(super) fn get_first_segment() -> u16 {
    const PSP_PARAGRAPHS: u16 = 0x10;
    PSP.get() + if cfg!(feature = "com") { 0 } else { PSP_PARAGRAPHS }
}

/// Expands to assembly that sets up Rust's segment registers, flags and an empty stack, from any
/// state.
macro_rules! enter_rust {
    () => {
        concat!(
            near_segment_to_ax!(),
            "
            mov ds, ax
            mov es, ax
            cli
            mov ss, ax
            mov esp, offset __treize_stack_top
            sti
            cld"
        )
    };
}
pub(super) use enter_rust;

/// Checks the CPU, DOS version, video card and free memory, then initialises the runtime.
///
/// DOS enters a COM or an EXE here, with ES on the PSP. The code uses only 8086 instructions until
/// the CPU check has passed.
#[unsafe(naked)]
#[unsafe(no_mangle)]
unsafe extern "C" fn _start() -> ! {
    naked_asm!(
        near_segment_to_ax!(),
        "mov ds, ax",

        // An 8086 cannot clear flag bit 15, and a 286 in real mode cannot set bits 12 to 14.
        "mov dx, offset {needs_386}", "mov si, {needs_386_len}",
        "pushf",
        "mov ax, 0x7000", "push ax", "popf",
        "pushf", "pop ax",
        "popf",
        "and ah, 0xF0",
        "jle 2f",

        // Before 3.0, DOS does not tell a program its own path, so the assets cannot be found.
        "mov dx, offset {needs_dos_3}", "mov si, {needs_dos_3_len}",
        "mov ah, 0x30", "int 0x21",
        "cmp al, 3",
        "jb 2f",

        // Only a BIOS with mode 13h has "read display combination"; codes below 7 are older cards.
        "mov ax, 0x1A00", "int 0x10",
        "mov dx, offset {needs_vga}", "mov si, {needs_vga_len}",
        "cmp al, 0x1A",
        "jne 2f",
        "cmp bl, 7",
        "jb 2f",

        // The PSP's second word is the segment where the program's memory ends.
        "mov dx, offset {needs_memory}", "mov si, {needs_memory_len}",
        "mov dword ptr [{needs_memory} + 18], offset __treize_needed_text",
        "mov ax, es", "add ax, offset __treize_needed",
        "jc 2f",
        "cmp ax, es:[2]",
        "ja 2f",

        // Shrink the program's block to the end of the near segment; the rest becomes far memory. A
        // COM's initial stack may lie just where DOS will write the free block's header.
        "mov di, es",
        enter_rust!(),
        "xchg ax, bx", "add bx, offset __treize_near_len", "sub bx, di",
        "mov es, di",
        "mov ah, 0x4A", "int 0x21",
        "jnc 3f",

        "2:",
        "mov cx, si", "mov bx, 1", "mov ah, 0x40", "int 0x21",
        "mov ax, 0x4C01", "int 0x21",

        "3:",
        "mov dx, es", "push ds", "pop es",
        "mov di, offset __treize_zeroed_start",
        "mov cx, offset __treize_zeroed_len",
        "xor al, al",
        "rep stosb",
        "mov [{psp}], dx",
        "jmp {run_main}",
        needs_386 = sym NEEDS_386,
        needs_386_len = const NEEDS_386.len(),
        needs_dos_3 = sym NEEDS_DOS_3,
        needs_dos_3_len = const NEEDS_DOS_3.len(),
        needs_vga = sym NEEDS_VGA,
        needs_vga_len = const NEEDS_VGA.len(),
        needs_memory = sym NEEDS_MEMORY,
        needs_memory_len = const size_of_val(&NEEDS_MEMORY),
        psp = sym PSP,
        run_main = sym run_main,
    )
}

/// Installs the Ctrl-C, critical error and fault handlers, calls `main` and exits.
extern "C" fn run_main() -> ! {
    const CTRL_C: Vector = Vector(0x23);
    const CRITICAL_ERROR: Vector = Vector(0x24);
    unsafe extern "C" {
        /// The compiler's shim, which passes the program's `main` to [`start`].
        safe fn main(argc: isize, argv: *const *const u8) -> isize;
    }
    // SAFETY: both are handlers, and DOS restores these two vectors when the program ends.
    unsafe {
        CTRL_C.hook(on_ctrl_c);
        CRITICAL_ERROR.hook(on_critical_error);
    }
    fault::hook();
    process::exit(main(0, core::ptr::null()) as u8)
}

/// Handles INT 23h by exiting cleanly. By default, DOS would exit with the vectors still hooked.
#[unsafe(naked)]
unsafe extern "C" fn on_ctrl_c() {
    naked_asm!(enter_rust!(), "jmp {}", sym process::exit_on_ctrl_c)
}

/// Handles INT 24h: answers "Abort, Retry, Fail?" with Fail, so that the call returns an error.
///
/// Where Fail is not allowed, the handler exits: DOS would abort without raising Ctrl-C.
#[unsafe(naked)]
unsafe extern "C" fn on_critical_error() {
    const FAIL_ALLOWED: u8 = 0x08;
    naked_asm!(
        "test ah, {fail_allowed}", "jz {exit_handler}",
        "push ds",
        near_segment_to_ax!(),
        "mov ds, ax",
        "mov al, 3", "mov [{drive_failed}], al",
        "pop ds",
        "iret",
        fail_allowed = const FAIL_ALLOWED,
        exit_handler = sym on_ctrl_c,
        drive_failed = sym file::DRIVE_FAILED,
    )
}

/// Resets the stack and reports its overflow. The post-linker's stack checks jump here.
#[unsafe(naked)]
#[unsafe(no_mangle)]
unsafe extern "C" fn treize_stack_overflow() -> ! {
    naked_asm!(enter_rust!(), "jmp {}", sym process::report_stack_overflow)
}

/// A valid return type of `fn main`.
#[lang = "termination"]
trait Termination {
    fn exit_code(self) -> u8;
}

impl Termination for () {
    fn exit_code(self) -> u8 {
        0
    }
}

impl Termination for ! {
    fn exit_code(self) -> u8 {
        self
    }
}

impl<E: Debug> Termination for Result<(), E> {
    fn exit_code(self) -> u8 {
        match self {
            Ok(()) => 0,
            Err(error) => process::fail(1, format_args!("Error: {error:?}")),
        }
    }
}

#[lang = "start"]
#[inline(always)]
fn start<T: Termination + 'static>(main: fn() -> T, _: isize, _: *const *const u8, _: u8) -> isize {
    main().exit_code().into()
}
