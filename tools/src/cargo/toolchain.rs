//! The Rust version that the DOS target works with, and a game's pin of it.

use std::fs;
use std::path::Path;

use treize::toolchain::RUST_TOOLCHAIN;

use crate::base::files;
use crate::{Result, bail};

/// Returns the toolchain that the engine and a new game pin, such as `1.100.1`.
pub fn get_pinned_version() -> &'static str {
    find_channel(RUST_TOOLCHAIN).expect("rust-toolchain.toml has a channel").1
}

/// Returns whether `version`, such as `1.95.0`, precedes the oldest supported Rust.
///
/// A channel name such as `stable` is not a version, and returns `false`.
pub fn is_outdated(version: &str) -> bool {
    let parse = |version: &str| -> Option<(u32, u32)> {
        let mut numbers = version.split(['.', '-']).map(str::parse);
        Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
    };
    parse(version).is_some_and(|version| Some(version) < parse(env!("CARGO_PKG_RUST_VERSION")))
}

/// Fails if the nearest `rust-toolchain.toml` at or above `directory` pins an outdated version.
pub fn check_pinned_version(directory: &Path) -> Result<()> {
    let mut paths = directory.ancestors().map(|parent| parent.join("rust-toolchain.toml"));
    if let Some((text, path)) = paths.find_map(|path| Some((fs::read_to_string(&path).ok()?, path)))
        && let Some((line_number, channel)) = find_channel(&text)
        && is_outdated(channel)
    {
        bail!(
            "{}, line {line_number}: the game pins Rust {channel}, and Treize requires {}. Change \
             that line to:\n    channel = \"{}\"",
            path.display(),
            env!("CARGO_PKG_RUST_VERSION"),
            get_pinned_version()
        );
    }
    Ok(())
}

/// Returns the line number and the value of a toolchain file's `channel` key.
fn find_channel(text: &str) -> Option<(usize, &str)> {
    files::lines(text).find_map(|(line_number, line)| {
        let value = line.split_once('=').filter(|(key, _)| key.trim() == "channel")?.1;
        Some((line_number, value.split(['"', '\'']).nth(1)?))
    })
}
