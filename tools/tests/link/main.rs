//! The post-linker: multi-segment code, the decoder, stack analysis and link errors.

#[path = "../common/mod.rs"]
mod common;
mod errors;
mod generator;
mod objdump;
mod robustness;
mod segments;
mod soft_float;
mod stack;

use std::path::{Path, PathBuf};

use cargo_treize::cargo::{Build, Game, OptLevel};
use cargo_treize::link::Format;

/// Returns the temporary path `name`, for one test's use.
fn get_temp_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("link").join(name)
}

fn create_no_std_package(name: &str, source: &str) -> Game {
    common::packages::create_package(&get_temp_path(name), name, &format!("#![no_std]\n{source}"))
}

fn create_build_at_level(opt_level: OptLevel) -> Build {
    Build { opt_level, ..Build::default() }
}

/// Returns whether this run tests `level`. Each level recompiles `core` and the engine.
fn is_level_tested(level: OptLevel) -> bool {
    level == OptLevel::default() || common::is_full_run()
}

/// Builds a program that defines `items` and runs `main`, and asserts that the build fails with
/// each of `phrases`.
#[track_caller]
fn assert_build_fails(name: &str, format: Format, items: &str, main: &str, phrases: &[&str]) {
    let source = format!(
        "#![allow(unused_imports)]\nuse core::arch::{{asm, naked_asm}};\nuse core::hint::black_box;\n\
         {items}\nfn main() {{ {main}; treize::exit(0) }}\n"
    );
    let Err(error) =
        create_no_std_package(name, &source).build(&Build { format, ..Build::default() })
    else {
        panic!("{name} built, but an error was expected");
    };
    common::assert_error_contains(error, phrases);
}
