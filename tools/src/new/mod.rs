//! Creates a new game from the template.

mod source;

use std::fs;
use std::path::{
    Path, {self},
};

use cargo_treize::cargo::{get_build_dir_override, to_dos_stem};
use cargo_treize::{Context, Result, bail};
use source::Source;
use treize::toolchain::RUST_TOOLCHAIN;

macro_rules! template {
    ($path:literal) => {
        ($path, include_bytes!(concat!("../../template/", $path)))
    };
}

const TEMPLATE_FILES: &[(&str, &[u8])] = &[
    template!("assets/assets.txt"),
    template!("assets/beetle.pcx"),
    template!("assets/coin.pcx"),
    template!("assets/level.csv"),
    template!("assets/robot.pcx"),
    template!("assets/sky.pcx"),
    template!("assets/tiles.pcx"),
    template!("build.rs"),
    template!("src/main.rs"),
    template!("src/robot.rs"),
    template!("tests/jump.play"),
    template!("tests/jump/leap.pcx"),
    (".gitignore", include_bytes!("../../template/gitignore")),
];

/// Names that cargo rejects for a binary, or that the game's dependencies use.
const RESERVED_NAMES: &[&str] = &[
    "build",
    "deps",
    "examples",
    "incremental",
    "treize",
    "cargo-treize",
    "cargo_treize",
    "object",
    "memchr",
    "core",
    "std",
    "test",
];

/// Writes the game into `directory`, which may exist, and returns its executable's DOS name.
pub fn create_game(directory: &Path, name: Option<&str>) -> Result<String> {
    // `.` and `..` have a name only once they are resolved.
    let absolute_path = directory
        .canonicalize()
        .or_else(|_| path::absolute(directory))
        .context(directory.display())?;
    let directory_name = absolute_path.file_name().unwrap_or_default().to_string_lossy();
    let name = to_package_name(name.unwrap_or(&directory_name));
    let program = format!("{}.EXE", to_dos_stem(&name));

    let manifest = Source::detect()?.format_manifest(&name);
    let readme = include_str!("../../template/README.md");
    let readme = readme.replace("{name}", &name).replace("{program}", &program);
    let config = get_build_dir_override(&absolute_path).map(|directory| {
        format!(
            "[build]\n# Rust's linker cannot write under a path that has a `%`.\n\
             build-dir = \"{directory}\"\n"
        )
    });
    // Rustup does not start an editor's `rust-analyzer` unless the pinned toolchain has one.
    let toolchain = RUST_TOOLCHAIN.replace("\"rust-src\"", "\"rust-analyzer\", \"rust-src\"");
    let mut generated_files = vec![
        ("rust-toolchain.toml", toolchain.as_bytes()),
        ("Cargo.toml", manifest.as_bytes()),
        ("README.md", readme.as_bytes()),
    ];
    generated_files.extend(config.as_ref().map(|text| (".cargo/config.toml", text.as_bytes())));

    let exists = |path: &str| directory.join(path).symlink_metadata().is_ok();
    // A repository created on a hosting site starts with these files, which are optional.
    let should_write = |path: &str| !(["README.md", ".gitignore"].contains(&path) && exists(path));
    let files: Vec<_> = generated_files
        .iter()
        .chain(TEMPLATE_FILES)
        .filter(|(path, _)| should_write(path))
        .collect();
    if let Some((path, _)) = files.iter().find(|(path, _)| exists(path)) {
        let path = directory.join(path);
        bail!(
            "{} already exists, so nothing was written; choose another directory",
            path.display()
        );
    }
    for (path, _) in &files {
        let parent = directory.join(path).with_file_name("");
        fs::create_dir_all(&parent).context(parent.display())?;
    }
    for (path, bytes) in files {
        let path = directory.join(path);
        fs::write(&path, bytes).context(path.display())?;
    }
    Ok(program)
}

/// Converts `raw_name` to a valid package name: `L'Épée 2` becomes `l-epee-2`.
fn to_package_name(raw_name: &str) -> String {
    let transliterate = |c| {
        treize::gfx::text::ascii_spelling(c)
            .map_or(c.into(), |ascii| String::from_utf8_lossy(ascii).into_owned())
    };
    let ascii: String = raw_name.chars().map(transliterate).collect();
    let words = ascii.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").to_lowercase();
    match name.chars().next() {
        None => "game".into(),
        Some('0'..='9') => format!("game-{name}"),
        _ if RESERVED_NAMES.contains(&&*name) => format!("{name}-game"),
        _ => name,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn directory_name_converts_to_valid_package_and_dos_names() {
        for (directory, package, stem) in [
            ("pong", "pong", "PONG"),
            ("my_game", "my_game", "MYGAME"),
            ("my-game", "my-game", "MYGAME"),
            ("space-invaders", "space-invaders", "SPACEINV"),
            ("L'Épée 2", "l-epee-2", "LEPEE2"),
            ("-100% \"Straße\"", "game-100-strasse", "GAME100S"),
            ("ゲーム", "game", "GAME"),
            ("treize", "treize-game", "TREIZEGA"),
            ("con", "con", "GAME"),
        ] {
            let name = to_package_name(directory);
            assert_eq!((&*name, &*to_dos_stem(&name)), (package, stem));
        }
    }
}
