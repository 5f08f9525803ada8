//! The `kernel!` macro, which wraps a kernel's assembly in a method.

/// Defines the method `run` of the argument struct `$arguments` on DOS, from lines of assembly.
///
/// SS:BP points to the struct, and `{name}` is a field's offset or a constant. The assembly may
/// modify DS, ES and any general register but BP.
macro_rules! kernel {
    (
        $arguments:ident { $($name:ident: $($field:ident).+),* $(,)? }
        $(where { $($constant:ident: $value:expr),* $(,)? })?
        $($line:expr),+ $(,)?
    ) => {
        #[cfg(target_os = "none")]
        impl $arguments<'_> {
            #[inline(always)]
            pub fn run(mut self) {
                #[unsafe(naked)]
                unsafe extern "fastcall" fn code(arguments: *mut $arguments) {
                    core::arch::naked_asm!(
                        "pushad", "push ds", "push es", "mov bp, cx",
                        $($line,)+
                        "pop es", "pop ds", "popad", "ret",
                        $($name = const core::mem::offset_of!($arguments, $($field).+),)*
                        $($($constant = const $value,)*)?
                    )
                }
                // SAFETY: the kernel accesses only the far memory that its arguments borrow.
                unsafe { code(&mut self) }
            }
        }
    };
}
pub(crate) use kernel;
