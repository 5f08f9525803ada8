//! Helpers that the integration tests share.
#![allow(dead_code, unused_imports, reason = "each test binary uses only some of the helpers")]

pub mod commands;
mod emulators;
pub mod floppy;
pub mod manual;
pub mod packages;
mod programs;
#[cfg(unix)]
pub mod system;

use std::path::{Path, PathBuf};
use std::{env, fs};

pub use emulators::*;
pub use programs::*;

/// Returns the absolute form of `path`, which is relative to the repository's root.
pub fn get_repository_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// Asserts that the message of `error` contains each of `phrases`.
#[track_caller]
pub fn assert_error_contains(error: cargo_treize::Error, phrases: &[&str]) {
    let error = error.to_string();
    println!("{error}");
    for phrase in phrases {
        assert!(error.contains(phrase), "no {phrase:?} in: {error}");
    }
}

/// Returns whether the tests run under `make test-full`.
pub fn is_full_run() -> bool {
    env::var_os("TREIZE_TEST_FULL").is_some()
}

/// Returns the directory `../shared/NAME` of reference files, without which the test fails.
#[track_caller]
pub fn require_shared(name: &str) -> PathBuf {
    let path = get_repository_path("../shared").join(name);
    assert!(path.is_dir(), "this test needs ../shared/{name}");
    path
}

/// Creates the empty directory `name` for one test. It is kept afterwards for inspection.
pub fn create_empty_directory(name: &str) -> PathBuf {
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = fs::remove_dir_all(&directory);
    fs::create_dir_all(&directory).unwrap();
    directory
}
