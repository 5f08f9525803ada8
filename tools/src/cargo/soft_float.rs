//! Makes `libm` compile its portable routines instead of x87 assembly.
//!
//! `libm` assumes that an x86 without SSE has an FPU, and none of its features overrides that. Its
//! portable routines are the ones that the host runs, so both produce the same results.

use std::fs;
use std::path::Path;

/// Compiler flags for every crate.
///
/// With a second `target_arch`, build scripts get `CARGO_CFG_TARGET_ARCH=dos,x86`, which fails their
/// comparison with `x86`. `cfg(target_arch = "x86")` stays true. The copy of `libm` in
/// `compiler_builtins` needs only this.
pub const COMPILER_FLAGS: [&str; 2] =
    ["-Aexplicit_builtin_cfgs_in_flags", "--cfg=target_arch=\"dos\""];

/// The release whose source selects x87 `floor` and `ceil` by `cfg`, without its build script.
const X87_LIBM_VERSION: &str = "0.2.16";

/// Compiler flags for that release alone. `sse2` deselects the x87 assembly, and `force-soft-floats`
/// the SSE2 assembly. Neither changes the instructions that LLVM may emit.
const X87_LIBM_FLAGS: [&str; 3] =
    [COMPILER_FLAGS[0], "--cfg=target_feature=\"sse2\"", "--cfg=feature=\"force-soft-floats\""];

/// Returns cargo's arguments for `profile` in the workspace whose lock file is at `lock_path`.
///
/// The list is empty without [`X87_LIBM_VERSION`], because cargo warns of an unused override.
pub fn list_cargo_arguments(lock_path: &Path, profile: &str) -> Vec<String> {
    let lock_text = fs::read_to_string(lock_path).unwrap_or_default().replace('\r', "");
    if !lock_text.contains(&format!("name = \"libm\"\nversion = \"{X87_LIBM_VERSION}\"")) {
        return Vec::new();
    }
    let key = format!("profile.{profile}.package.'libm@{X87_LIBM_VERSION}'.rustflags");
    vec!["-Zprofile-rustflags".into(), format!("--config={key}={X87_LIBM_FLAGS:?}")]
}
