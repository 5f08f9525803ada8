//! Creates game packages outside the workspace, as a user has them.

use std::fs;
use std::path::Path;

use cargo_treize::cargo::Game;

use super::get_repository_path;

/// Writes the package `name` into `directory`, with `main` as its `main.rs`. If the directory has
/// `assets`, the package also gets the asset pipeline's build script.
pub fn create_package(directory: &Path, name: &str, main: &str) -> Game {
    let [engine, tool] =
        ["", "tools"].map(|path| get_repository_path(path).canonicalize().unwrap());
    let mut manifest = format!(
        "[package]\nname = {name:?}\nedition = \"2024\"\n[workspace]\n\
         [profile.dev]\ndebug = false\n[dependencies]\ntreize.path = {engine:?}\n"
    );
    fs::create_dir_all(directory.join("src")).unwrap();
    // Rewriting an unchanged file would make cargo recompile it.
    let write_if_changed = |file: &str, text: &str| {
        if !fs::read_to_string(directory.join(file)).is_ok_and(|contents| contents == text) {
            fs::write(directory.join(file), text).unwrap();
        }
    };
    if directory.join("assets").exists() {
        manifest += &format!(
            "[build-dependencies]\ncargo-treize = {{ path = {tool:?}, default-features = false }}\n"
        );
        write_if_changed("Cargo.lock", include_str!("../../../Cargo.lock"));
        write_if_changed("build.rs", include_str!("../../../examples/hello/build.rs"));
    }
    write_if_changed("Cargo.toml", &manifest);
    write_if_changed("src/main.rs", main);
    Game::open(directory).unwrap().with_target_directory(get_repository_path("target"))
}
