//! Text input: delegates IRQ 1 to the BIOS or KEYB, and reads the characters that they produce.
//!
//! Port 60h cannot be read twice for one byte, so the engine's IRQ 1 handler is uninstalled. Scan
//! codes reach its queue through INT 15h service 4Fh, which the BIOS and KEYB call for each byte.

use core::arch::{asm, naked_asm};

use super::call::{FarAddress, Registers, Vector, call_dos, near_segment_to_ax, raise_interrupt};
use super::global::Global;
use super::keyboard::{self, QUEUE, READ_INDEX, WRITE_INDEX, queue_al};
use super::{code_page, device_guard};
use crate::base::{Key, OVERRUN, Stroke};
use crate::{Device, Error};

const SYSTEM_SERVICES: Vector = Vector(0x15);

/// The previous INT 15h handler while IRQ 1 is delegated, and otherwise null.
static SYSTEM_HANDLER: Global<FarAddress> = Global::new(FarAddress::NULL);
/// The last byte that a Ctrl key sent.
static CTRL_BYTE: Global<u8> = Global::new(0);
/// The number of bytes remaining in the Pause key's sequence.
static PAUSE_BYTES: Global<u8> = Global::new(0);
static PREVIOUS_BYTE: Global<u8> = Global::new(0);
/// The key that was auto-repeating when text input began, such as the Enter that chose a menu item.
static STALE_KEY: Global<u8> = Global::new(0);

/// A text input session, in which the BIOS translates keys with the user's keyboard layout.
pub struct Translator {
    code_page: u16,
}

impl Translator {
    /// Delegates IRQ 1 to the BIOS. The keyboard must be open. Fails if a session exists.
    pub fn open() -> Result<Self, Error> {
        const GET_CODE_PAGE: u16 = 0x6601;
        if is_delegated() {
            return Err(Error::InUse(Device::Keyboard));
        }
        // DOS before 3.3 has neither the service nor another code page, and preserves BX.
        let mut registers = Registers { ax: GET_CODE_PAGE, bx: 437, ..Registers::default() };
        // SAFETY: touches no memory.
        let _ = unsafe { call_dos(&mut registers) };
        discard_strokes();
        PAUSE_BYTES.set(0);
        CTRL_BYTE.set(0);
        STALE_KEY.set(QUEUE[usize::from(WRITE_INDEX.get().wrapping_sub(1))].get());
        device_guard::replace_restorer(Device::Keyboard, || {
            unhook_system_services();
            keyboard::restore();
        });
        SYSTEM_HANDLER.set(SYSTEM_SERVICES.get());
        // SAFETY: the function is an interrupt handler, and the keyboard's restorer uninstalls it.
        unsafe { SYSTEM_SERVICES.hook(on_system_service) };
        keyboard::restore();
        Ok(Self { code_page: registers.bx })
    }

    /// Dequeues the next character or editing key from the BIOS's buffer.
    pub fn next_stroke(&mut self) -> Option<Stroke> {
        core::iter::from_fn(read_bios_key).find_map(|[byte, scan_code]| match byte {
            0 => Stroke::KEYS
                .into_iter()
                .find(|&key| key as u8 == scan_code | 0x80 && scan_code < 0x80)
                .map(Stroke::Key),
            // Every code page has the section sign here, and 437 has it nowhere else.
            0x15 => Some(Stroke::Char('§')),
            _ => code_page::decode(self.code_page, byte).and_then(Stroke::from_char),
        })
    }
}

impl Drop for Translator {
    fn drop(&mut self) {
        if is_delegated() {
            // SAFETY: the function is an interrupt handler, and the keyboard is still claimed.
            unsafe { keyboard::IRQ_1.hook(keyboard::on_interrupt) };
            unhook_system_services();
            discard_strokes();
        }
    }
}

fn is_delegated() -> bool {
    SYSTEM_HANDLER.get().segment != 0
}

fn unhook_system_services() {
    if is_delegated() {
        // SAFETY: restores the previous handler.
        unsafe { SYSTEM_SERVICES.set(SYSTEM_HANDLER.get()) };
        SYSTEM_HANDLER.set(FarAddress::NULL);
    }
}

fn discard_strokes() {
    while read_bios_key().is_some() {}
}

/// Dequeues a character and its scan code from the BIOS's buffer.
///
/// The legacy INT 16h services are used because the extended ones return E0h both for a character
/// and for a grey key.
fn read_bios_key() -> Option<[u8; 2]> {
    let has_key: u8;
    // SAFETY: "is a key waiting?" touches only the BIOS's data, and answers in the zero flag.
    unsafe {
        asm!("pushad", "mov ah, 1", "int 0x16", "popad", "setnz {}", out(reg_byte) has_key);
    }
    (has_key != 0).then(|| {
        let mut registers = Registers::default();
        // SAFETY: "read a key" touches only the BIOS's data.
        unsafe { raise_interrupt::<0x16>(&mut registers) };
        registers.ax.to_le_bytes()
    })
}

/// Handles INT 15h service 4Fh: queues the byte in AL, and hides from the BIOS the keys that would
/// pause, print, break or reboot.
///
/// Pause's bytes are dropped, by a return with the carry clear. Any other hidden key becomes a
/// harmless key release, which also consumes a prefix that the BIOS may have seen. Ctrl is always
/// hidden, because a memory manager checks for Ctrl-Alt-Del before this handler runs.
#[unsafe(naked)]
unsafe extern "C" fn on_system_service() {
    const ALT_GR_DOWN: u8 = 0x08;
    const SYSTEM_REQUEST: u8 = 0x54;
    naked_asm!(
        // Reserve a slot for the next handler's address, then save the clobbered registers.
        "push eax", "pushf", "push ds", "push bx", "push bp", "push ax",
        "mov bp, sp",
        near_segment_to_ax!(),
        "mov ds, ax",
        "push dword ptr [{next_handler}]", "pop dword ptr [bp + 10]",
        "cmp byte ptr [bp + 1], 0x4F", "jne 7f",
        "mov al, [bp]",
        queue_al!(),
        "mov al, [bp]",

        "cmp al, 0xE1", "jne 3f",
        "mov byte ptr [{pause_bytes}], 3",
        "3:",
        "cmp byte ptr [{pause_bytes}], 0", "je 4f",
        "dec byte ptr [{pause_bytes}]",
        "and byte ptr [bp + 18], 0xFE",
        "pop ax", "pop bp", "pop bx", "pop ds", "add sp, 6",
        "iret",

        "4:",
        "mov ah, al", "xchg ah, [{previous}]",
        "cmp al, 0xE0", "je 7f",
        "test al, al", "js 5f",
        "cmp al, [{stale}]", "je 6f",
        "5:",
        "mov byte ptr [{stale}], 0",
        "mov bl, al", "and bl, 0x7F", "cmp bl, {ctrl}", "jne 8f",
        "mov [{ctrl_byte}], al", "jmp 6f",
        "8:",
        "test al, al", "js 7f",
        "cmp ax, 0xE000 + {pad_star}", "je 6f",
        "cmp al, {scroll_lock}", "je 6f",
        "cmp al, {system_request}", "je 6f",
        // Nothing is typed with Ctrl, but an emulator on Windows sends Ctrl with each AltGr.
        "cmp byte ptr [{ctrl_byte}], {ctrl}", "jne 7f",
        "cmp al, {alt}", "je 7f",
        "push 0x40", "pop ds",
        "test byte ptr [0x96], {alt_gr_down}", "jnz 7f",
        "6:",
        "mov byte ptr [bp], 0x80 + {escape}",
        "7:",
        "pop ax", "pop bp", "pop bx", "pop ds", "popf",
        ".byte 0xCB", // `retf`, which LLVM would make 32 bits wide.
        next_handler = sym SYSTEM_HANDLER,
        pause_bytes = sym PAUSE_BYTES,
        previous = sym PREVIOUS_BYTE,
        ctrl_byte = sym CTRL_BYTE,
        stale = sym STALE_KEY,
        queue = sym QUEUE,
        write_index = sym WRITE_INDEX,
        read_index = sym READ_INDEX,
        overrun = const OVERRUN,
        alt_gr_down = const ALT_GR_DOWN,
        system_request = const SYSTEM_REQUEST,
        pad_star = const Key::PadStar as u8,
        scroll_lock = const Key::ScrollLock as u8,
        ctrl = const Key::LeftCtrl as u8,
        alt = const Key::LeftAlt as u8,
        escape = const Key::Escape as u8,
    )
}
