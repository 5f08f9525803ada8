//! The post-linker, which converts the linker's relocatable ELF file to a COM or an EXE.
//!
//! `elf` reads the functions and statics, `audit` checks that a 386 can run them, `overlay` selects
//! the code that stays on disk, `stack` bounds the stack, `rewrite` makes calls far if the code
//! needs several segments, `shorten`, `narrow` and `calls` re-encode instructions, `layout` assigns
//! addresses and `image` writes the file.

mod audit;
mod calls;
mod dataflow;
mod demangle;
mod effects;
mod elf;
mod image;
mod layout;
mod narrow;
mod overlay;
mod program;
mod reencode;
mod report;
mod rewrite;
mod shorten;
mod stack;
mod symbols;
// Tests compare the decoder with a disassembler.
#[cfg(feature = "test-support")]
pub mod x86;
#[cfg(not(feature = "test-support"))]
mod x86;

pub use layout::CodeAddress;
use layout::{CodeLayout, NearLayout};
pub use report::Report;
use rewrite::CallModel;
#[cfg(feature = "test-support")]
pub use stack::RESERVE as STACK_RESERVE;
pub use symbols::SymbolTable;

use crate::Result;
pub use crate::base::program_format::Format;

/// A linked DOS executable.
pub struct Linked {
    /// The executable file's contents.
    pub bytes: Vec<u8>,
    /// The program's memory use.
    pub report: Report,
    /// The symbol table for the addresses that CPU faults print.
    pub functions: SymbolTable,
}

/// Converts `elf`, the output of `rust-lld` with `linker.ld`, to a DOS executable in `format`.
///
/// # Errors
///
/// If the code has an instruction that a 386 lacks, or the program exceeds a memory limit.
pub fn link(elf: &[u8], format: Format) -> Result<Linked> {
    let mut program = elf::read(elf)?;
    audit::check(&program)?;
    overlay::plan_segments(&mut program)?;
    let near = NearLayout::new(&program)?;
    let stack_depth = stack::insert_overflow_checks(&mut program, near.stack.clone())?;
    overlay::add_stubs(&mut program);

    let rewrite_for_model = |model| {
        let mut program = program.clone();
        rewrite::apply(&mut program, model)?;
        shorten::apply(&mut program);
        Result::Ok((program, model))
    };
    let near_calls = program
        .overlays
        .segments
        .is_empty()
        .then(|| rewrite_for_model(CallModel::Near))
        .transpose()?;
    let (program, model) = match near_calls {
        Some(near_build)
            if format == Format::Com || CodeLayout::fits_one_segment(&near_build.0) =>
        {
            near_build
        }
        _ => rewrite_for_model(CallModel::Far)?,
    };

    let code = CodeLayout::new(&program, format, model)?;
    let report = Report::new(&program, &code, &near, stack_depth);
    report.check_memory_limits(&program, format)?;
    let bytes = image::build_executable(
        &program,
        &code,
        &near,
        format,
        report.compute_required_memory(&program, format),
    )?;
    Ok(Linked { bytes, report, functions: SymbolTable::new(&program, &code) })
}
