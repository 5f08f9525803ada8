//! Installs the pinned Rust toolchain and its components with rustup.

use std::path::{Path, PathBuf};
use std::process::Command;

use cargo_treize::cargo::toolchain::{get_pinned_version, is_outdated};

use super::{Purpose, Setup, capture_output, run_visibly};

/// Each rustup component, and a path in the sysroot that shows that it is installed.
const COMPONENTS: [(&str, &str); 3] = [
    ("rust-src", "lib/rustlib/src/rust/library"),
    ("clippy", "bin/cargo-clippy"),
    ("rustfmt", "bin/rustfmt"),
];

/// The other hosts for which the engine's lint checks the tool.
const CROSS_TARGETS: [&str; 2] = ["x86_64-pc-windows-gnu", "aarch64-apple-darwin"];

pub fn get_name() -> String {
    format!("Rust {}", get_pinned_version())
}

/// Installs what is missing or prints how to, and returns whether the toolchain is complete.
pub fn install_toolchain(setup: &Setup) -> bool {
    let version = get_pinned_version();
    let install = |problem: &str, arguments: &str| {
        if setup.may_install && run_visibly(Command::new("rustup").args(arguments.split(' '))) {
            return true;
        }
        print_error_line!(
            "{problem} With rustup, from https://rustup.rs, run:\n    rustup {arguments}"
        );
        false
    };
    let sysroot = find_sysroot().or_else(|| {
        let arguments = format!("toolchain install {version} --profile minimal --no-self-update");
        install(&format!("Rust {version} is missing."), &arguments).then(find_sysroot)?
    });
    let Some(sysroot) = sysroot else { return false };

    if setup.purpose == Purpose::Engine {
        // A new game pins this component. Tests that build games in parallel would each make
        // rustup download it, and rustup has no lock.
        if !has_file(&sysroot, "bin/rust-analyzer") {
            install(
                "Rust lacks rust-analyzer.",
                &format!("component add --toolchain {version} rust-analyzer"),
            );
        }
        for target in CROSS_TARGETS {
            if !sysroot.join("lib/rustlib").join(target).exists() {
                let problem = format!("The lint ignores {target}, which is not installed.");
                install(&problem, &format!("target add --toolchain {version} {target}"));
            }
        }
    }
    let missing: Vec<&str> = COMPONENTS
        .iter()
        .filter(|(_, path)| !has_file(&sysroot, path))
        .map(|&(name, _)| name)
        .collect();
    let names = missing.join(" ");
    missing.is_empty()
        || install(
            &format!("Rust lacks {names}."),
            &format!("component add --toolchain {version} {names}"),
        )
}

/// Returns whether `sysroot` has `relative_path`, which on Windows may have the extension `exe`.
fn has_file(sysroot: &Path, relative_path: &str) -> bool {
    let path = sysroot.join(relative_path);
    path.exists() || path.with_extension("exe").exists()
}

/// Returns the sysroot of the pinned toolchain, or without rustup that of a recent enough `rustc`.
fn find_sysroot() -> Option<PathBuf> {
    let query = |argument: &str| {
        let mut rustc = Command::new("rustc");
        rustc.env("RUSTUP_TOOLCHAIN", get_pinned_version()).env("RUSTUP_AUTO_INSTALL", "0");
        capture_output(rustc.arg(argument))
    };
    // The output is `rustc VERSION (COMMIT DATE)`.
    query("--version")?.split(' ').nth(1).filter(|version| !is_outdated(version))?;
    Some(query("--print=sysroot")?.trim_end().into())
}
