//! The C memory routines that compiled code calls. They replace the generic loops of
//! `compiler_builtins`, which cost several instructions per word and several hundred bytes each.

use core::arch::naked_asm;
use core::ffi::c_void;

/// Defines a C function whose assembly body receives its three arguments in DI, SI and CX. The
/// function returns its first argument, unless the body changes EAX.
macro_rules! define_c_routine {
    ($name:ident($first:ty, $second:ty) -> $result:ty, $($line:literal),+) => {
        #[unsafe(naked)]
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name(_: $first, _: $second, _: usize) -> $result {
            naked_asm!(
                "push si", "push di",
                "mov eax, [esp + 8]", "mov di, ax", "mov si, [esp + 12]", "mov cx, [esp + 16]",
                $($line,)+
                "pop di", "pop si",
                "ret",
            )
        }
    };
}

define_c_routine!(
    memcpy(*mut c_void, *const c_void) -> *mut c_void,
    "mov dx, cx",
    "shr cx, 2",
    "rep movsd",
    "mov cx, dx",
    "and cx, 3",
    "rep movsb"
);

// Copies backwards only if the destination starts inside the source.
define_c_routine!(
    memmove(*mut c_void, *const c_void) -> *mut c_void,
    "mov dx, di",
    "sub dx, si",
    "cmp dx, cx",
    "jae 2f",
    "add si, cx",
    "add di, cx",
    "dec si",
    "dec di",
    "std",
    "2: rep movsb",
    "cld"
);

define_c_routine!(
    memset(*mut c_void, i32) -> *mut c_void,
    "xchg eax, edx",
    "mov ax, si",
    "mov ah, al",
    "shr cx, 1",
    "rep stosw",
    "adc cx, cx",
    "rep stosb",
    "xchg eax, edx"
);

// With no bytes to compare, the zero flag stays as `xor` left it.
define_c_routine!(
    memcmp(*const c_void, *const c_void) -> i32,
    "xor eax, eax",
    "repe cmpsb",
    "je 2f",
    "sbb eax, eax",
    "or al, 1",
    "neg eax",
    "2:"
);
