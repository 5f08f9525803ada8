//! Calls to DOS and the BIOS, and interrupt vectors.

use core::arch::asm;
use core::mem::{offset_of, transmute};

/// The input and output registers of a software interrupt.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Registers {
    pub ax: u16,
    pub bx: u16,
    pub cx: u16,
    pub dx: u16,
    pub di: u16,
    pub ds: u16,
    pub es: u16,
}

/// Raises interrupt `NUMBER` with `registers`, stores the resulting AX to DX in `registers`, and
/// returns the carry flag.
///
/// All CPU registers are preserved, because some BIOSes clobber BP or the upper 16 bits.
///
/// # Safety
/// The service must access only memory that the caller may access.
#[inline(never)]
pub unsafe fn raise_interrupt<const NUMBER: u8>(registers: &mut Registers) -> bool {
    let carry: u8;
    // SAFETY: the assembly restores every register; the caller vouches for the service.
    unsafe {
        asm!(
            "pushad", "push ds", "push es",
            "mov bp, ax",
            "mov ax, [bp]", "mov bx, [bp + {bx}]", "mov cx, [bp + {cx}]", "mov dx, [bp + {dx}]",
            "mov di, [bp + {di}]", "mov ds, [bp + {ds}]", "mov es, [bp + {es}]",
            "push bp",
            "int {number}",
            "pop bp",
            "mov [bp], ax", "mov [bp + {bx}], bx", "mov [bp + {cx}], cx", "mov [bp + {dx}], dx",
            "pop es", "pop ds", "popad",
            "cld",
            "setc al",
            number = const NUMBER,
            bx = const offset_of!(Registers, bx),
            cx = const offset_of!(Registers, cx),
            dx = const offset_of!(Registers, dx),
            di = const offset_of!(Registers, di),
            ds = const offset_of!(Registers, ds),
            es = const offset_of!(Registers, es),
            in("eax") registers,
            lateout("al") carry,
        );
    }
    carry != 0
}

/// Calls the DOS service in AH, and returns AX: a result, or an error code if the carry is set.
///
/// # Safety
/// As for [`raise_interrupt`].
#[inline]
pub unsafe fn call_dos(registers: &mut Registers) -> Result<u16, u16> {
    // SAFETY: guaranteed by the caller.
    let failed = unsafe { raise_interrupt::<0x21>(registers) };
    if failed { Err(registers.ax) } else { Ok(registers.ax) }
}

/// A real-mode `segment:offset` address.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FarAddress {
    pub offset: u16,
    pub segment: u16,
}

impl FarAddress {
    pub const NULL: Self = Self { offset: 0, segment: 0 };

    /// Returns the far address of `pointer`, which points into the near segment.
    #[inline(always)]
    pub fn near<T>(pointer: *const T) -> Self {
        let segment;
        // SAFETY: reads a register.
        unsafe {
            asm!("mov {:x}, ds", out(reg) segment, options(pure, nomem, nostack, preserves_flags))
        };
        Self { offset: pointer.expose_provenance() as u16, segment }
    }

    /// Returns the address `byte_offset` bytes into `segment`, normalised to an offset below 16.
    #[inline(always)]
    pub fn from_byte_offset(segment: u16, byte_offset: usize) -> Self {
        Self { offset: byte_offset as u16 % 16, segment: segment + (byte_offset / 16) as u16 }
    }

    /// Packs the address with the segment in the high 16 bits and the offset in the low 16.
    #[inline(always)]
    pub fn to_bits(self) -> u32 {
        u32::from(self.segment) << 16 | u32::from(self.offset)
    }

    /// Returns the address of `function`. A function pointer includes a segment only if the program
    /// has several code segments.
    pub(super) fn from_function(function: unsafe extern "C" fn()) -> Self {
        if cfg!(feature = "com") {
            return Self { offset: function as usize as u16, segment: get_code_segment() };
        }
        let pointer = core::hint::black_box(function as usize);
        let segment = match (pointer >> 16) as u16 {
            0 => get_code_segment(),
            segment => segment,
        };
        Self { offset: pointer as u16, segment }
    }
}

/// Returns CS, the segment of the running code.
#[inline(always)]
fn get_code_segment() -> u16 {
    let segment;
    // SAFETY: reads a register.
    unsafe { asm!("mov {:x}, cs", out(reg) segment, options(nomem, nostack, preserves_flags)) };
    segment
}

/// An entry of the interrupt vector table, identified by its interrupt number.
///
/// The table is accessed directly, because with `BREAK ON` the DOS services can raise Ctrl-C.
#[derive(Clone, Copy)]
pub struct Vector(pub u8);

impl Vector {
    /// Returns the address of the vector's current handler.
    #[inline(always)]
    pub fn get(self) -> FarAddress {
        let entry: u32;
        // SAFETY: reads the vector table, which is at address 0.
        unsafe {
            asm!("push 0", "pop fs", "mov {}, fs:[bx]", lateout(reg) entry,
                in("bx") u16::from(self.0) * 4, options(readonly, preserves_flags));
            transmute::<u32, FarAddress>(entry)
        }
    }

    /// Points the vector at `handler`.
    ///
    /// # Safety
    /// `handler` must be an interrupt handler that stays in memory while it is installed.
    #[inline(always)]
    pub unsafe fn set(self, handler: FarAddress) {
        // SAFETY: guaranteed by the caller. No interrupt can split the one store.
        unsafe {
            asm!("push 0", "pop fs", "mov fs:[bx], {}", in(reg) handler.to_bits(),
                in("bx") u16::from(self.0) * 4, options(preserves_flags));
        }
    }

    /// Installs the function `handler` in the vector.
    ///
    /// # Safety
    /// `handler` must be an interrupt handler, and must be uninstalled before the program exits.
    #[inline(never)]
    pub unsafe fn hook(self, handler: unsafe extern "C" fn()) {
        // SAFETY: guaranteed by the caller.
        unsafe { self.set(FarAddress::from_function(handler)) }
    }
}

/// Expands to assembly that loads the near segment into AX, for any DS and SS.
///
/// The post-linker defines `__treize_near` as the distance in paragraphs from the referencing
/// code's segment to the near segment.
macro_rules! near_segment_to_ax {
    () => {
        "mov ax, cs\n add ax, offset __treize_near"
    };
}
pub(super) use near_segment_to_ax;

/// Expands to the value of `$symbol`, which the post-linker defines.
macro_rules! link_value {
    ($symbol:literal) => {{
        let value: u32;
        // SAFETY: loads a constant.
        unsafe {
            core::arch::asm!(concat!("mov {}, offset ", $symbol), out(reg) value,
                options(pure, nomem, nostack, preserves_flags));
        }
        value
    }};
}
pub(super) use link_value;
