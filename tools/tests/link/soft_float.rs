//! A dependency that selects x87 assembly as `libm` does is compiled with its portable code.

use std::fs;

use cargo_treize::cargo::{Build, Game};
use cargo_treize::emulator::Job;

use crate::{common, create_no_std_package, get_temp_path};

const MANIFEST: &str = r#"
[package]
name = "libm"
version = "0.2.16"
edition = "2024"
[features]
default = ["arch"]
arch = []
force-soft-floats = []
"#;

const BUILD_SCRIPT: &str = r#"
fn main() {
    let get_cfg = |name: &str| std::env::var(format!("CARGO_CFG_{name}")).unwrap_or_default();
    println!("cargo::rustc-check-cfg=cfg(uses_x87, uses_sse2)");
    if get_cfg("TARGET_ARCH") == "x86" && !get_cfg("TARGET_FEATURE").contains("sse") {
        println!("cargo::rustc-cfg=uses_x87");
    }
    if cfg!(feature = "arch") && !cfg!(feature = "force-soft-floats") {
        println!("cargo::rustc-cfg=uses_sse2");
    }
}
"#;

/// Each of the three conditions under which `libm` has assembly that a 386 cannot run.
const LIBRARY: &str = r#"
#![no_std]
pub fn divide_by_three(x: f64) -> f64 {
    #[cfg(uses_x87)]
    unsafe { core::arch::asm!("fnop") }
    #[cfg(all(target_arch = "x86", not(target_feature = "sse2")))]
    unsafe { core::arch::asm!("fnop") }
    #[cfg(all(uses_sse2, target_feature = "sse2"))]
    unsafe { core::arch::asm!("lfence") }
    x / 3.0
}
"#;

const MAIN: &str = r#"
const _: () = assert!(cfg!(all(target_arch = "x86", not(target_feature = "sse2"))));
fn main() {
    treize::println!("{:x}", libm::divide_by_three(core::hint::black_box(1.0)).to_bits());
}
"#;

#[test]
fn libm_compiles_without_x87_or_sse2_assembly() {
    let library = get_temp_path("soft-float-library");
    fs::create_dir_all(library.join("src")).unwrap();
    for (name, text) in
        [("Cargo.toml", MANIFEST), ("build.rs", BUILD_SCRIPT), ("src/lib.rs", LIBRARY)]
    {
        fs::write(library.join(name), text).unwrap();
    }
    let manifest_path = create_no_std_package("float", MAIN).directory().join("Cargo.toml");
    let manifest = fs::read_to_string(&manifest_path).unwrap();
    fs::write(manifest_path, format!("{manifest}libm.path = {library:?}\n")).unwrap();

    let game = Game::open(get_temp_path("float"))
        .unwrap()
        .with_target_directory(common::get_repository_path("target"));
    let executable = game.build(&Build::default()).unwrap().bytes;
    let job = Job::new().file("FLOAT.EXE", executable).run("FLOAT.EXE", &[]);
    for emulator in common::list_emulators() {
        assert_eq!(
            common::run_and_read_stdout(&emulator, &job),
            format!("{:x}\n", (1.0_f64 / 3.0).to_bits())
        );
    }
}
