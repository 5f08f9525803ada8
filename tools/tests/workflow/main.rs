//! End-to-end tests of `cargo treize`: installed, and used outside the repository.

mod command_line;
#[path = "../common/mod.rs"]
mod common;
#[cfg(target_os = "linux")]
mod external_programs;
mod ignored_tests;
mod install;
mod outputs;
mod probe;
mod profile;
mod scripts;
#[cfg(target_os = "linux")]
mod setup;
mod tutorial;
