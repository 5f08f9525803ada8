//! Macros that declare a program's stack size and memory requirement to the post-linker.

/// Sets the stack size to `$bytes`, so that the rest of the 64 KB near segment becomes far memory.
///
/// By default, the stack has all the near memory that statics do not use. The build prints the
/// stack depth of direct calls, and rejects a smaller size. Add a margin for recursion and `dyn`
/// calls.
///
/// ```
/// treize::stack_size!(24 * 1024);
/// ```
#[macro_export]
macro_rules! stack_size {
    ($bytes:expr) => {
        const _: () = {
            #[used]
            #[cfg_attr(target_os = "none", unsafe(link_section = ".stack_size"))]
            static STACK_SIZE: u16 = $bytes;
        };
    };
}

/// Makes the program exit at start-up with a message unless `$kilobytes` KB of memory are free.
///
/// Without this check, a player with too little memory gets an error only when a level fails to
/// load.
///
/// ```
/// treize::memory_needed!(520);
/// ```
#[doc(alias("required_memory", "minimum_memory"))]
#[macro_export]
macro_rules! memory_needed {
    ($kilobytes:expr) => {
        const _: () = {
            #[used]
            #[cfg_attr(target_os = "none", unsafe(link_section = ".memory_needed"))]
            static MEMORY_NEEDED: u16 = $kilobytes;
        };
    };
}
