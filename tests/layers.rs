//! Checks that each top-level module of the engine and the tool imports only lower layers.

use std::fs;
use std::path::{Path, PathBuf};

/// A crate's layers, lowest first. Modules in one row may import each other only if they are joined
/// by `+`. The names in parentheses are the paths by which the crate root re-exports a module.
const ENGINE_LAYERS: &[&str] = &[
    "base(Device,Error,Name)",
    "math(fixed)",
    "dos+host+platform(sys,Args,args,exit,print,println)",
    "storage(asset,far,fs,save,overlay,saved) time",
    "gfx audio",
    "map anim",
    "input(actions)",
    "harness toolchain",
    "game",
];

const TOOL_LAYERS: &[&str] = &[
    "base(Context,Error,Format,Result,bail)",
    "import",
    "output",
    "assets link",
    "cargo",
    "emulator",
    "script profile",
    "console",
    "new setup progress",
    "arguments+commands+help",
];

/// The sound interrupt calls the mixer. This is the only upward import.
const EXCEPTIONS: [(&str, &str); 2] =
    [("dos/sound/", "audio::Player"), ("host/sound.rs", "audio::Player")];

/// Returns the row of the module or re-export `name`, and the group that it is in.
fn find_layer<'a>(layers: &[&'a str], name: &str) -> Option<(usize, &'a str)> {
    let has_name = |group: &&str| group.split(['+', '(', ',', ')']).any(|part| part == name);
    layers.iter().enumerate().find_map(|(row, text)| Some((row, text.split(' ').find(has_name)?)))
}

fn list_sources(directory: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
    let expand = |path: PathBuf| if path.is_dir() { list_sources(&path) } else { vec![path] };
    paths
        .flat_map(expand)
        .filter(|path| path.extension().is_some_and(|text| text == "rs"))
        .collect()
}

/// Returns the paths from the crate root that `source` mentions outside comments.
///
/// `depth` is the number of `super::` prefixes that reach the root from that file.
fn list_root_paths(source: &str, depth: usize) -> Vec<String> {
    let lines = source.lines().filter(|line| !line.trim_start().starts_with("//"));
    let code = lines.collect::<Vec<_>>().join("\n");
    // An exported macro expands in a game, which sees only the public paths.
    let code = code.replace("$crate::", "").replace("cargo_treize::", "crate::");
    // In an inline test module, `super` is the file's own module.
    let code = match code.split_once("mod tests {") {
        Some((items, tests)) => items.replace(&"super::".repeat(depth), "crate::") + tests,
        None => code.replace(&"super::".repeat(depth), "crate::"),
    };
    let read_path = |text: &str| -> String {
        text.trim_start().chars().take_while(|&c| c.is_alphanumeric() || "_:".contains(c)).collect()
    };
    let expand = |rest: &str| match rest.strip_prefix('{') {
        Some(group) => group.split('}').next().unwrap().split(',').map(read_path).collect(),
        None => vec![read_path(rest)],
    };
    code.split("crate::").skip(1).flat_map(expand).filter(|path| !path.is_empty()).collect()
}

/// Returns each path in `source`, the text of `file`, that its layer may not import.
fn find_violations(layers: &[&str], file: &str, source: &str) -> Vec<String> {
    let module = file.split(['/', '.']).next().unwrap();
    let (row, group) =
        find_layer(layers, module).unwrap_or_else(|| panic!("{module} has no layer"));
    let depth = file.trim_suffix("/mod.rs").split('/').count();
    let is_allowed = |path: &String| {
        let is_exception =
            |&(directory, item): &(&str, &str)| file.starts_with(directory) && path == item;
        let target = find_layer(layers, path.split(':').next().unwrap());
        target.is_some_and(|target| target.0 < row || target.1 == group)
            || EXCEPTIONS.iter().any(is_exception)
    };
    let violations = list_root_paths(source, depth).into_iter().filter(|path| !is_allowed(path));
    violations.map(|path| format!("{file} imports {path}")).collect()
}

fn assert_layered(directory: &str, layers: &[&str]) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(directory);
    let mut violations = Vec::new();
    for path in list_sources(&root) {
        let file = path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        if !["lib.rs", "main.rs"].contains(&&*file) {
            violations.extend(find_violations(layers, &file, &fs::read_to_string(path).unwrap()));
        }
    }
    assert!(violations.is_empty(), "{}", violations.join("\n"));
}

#[test]
fn engine_modules_import_only_lower_layers() {
    assert_layered("src", ENGINE_LAYERS);
}

#[test]
fn tool_modules_import_only_lower_layers() {
    assert_layered("tools/src", TOOL_LAYERS);
}

#[test]
fn upward_and_sideways_imports_are_detected_in_every_spelling() {
    for (file, source, violation_count) in [
        ("gfx/canvas.rs", "use crate::game::Key;", 1),
        ("gfx/canvas.rs", "use crate::{\n    Error,\n    map::Tile,\n};", 1),
        ("gfx/canvas.rs", "fn play() { crate::audio::Audio::open(); }", 1),
        ("gfx/mod.rs", "use super::map::Tile;", 1),
        ("gfx/text/font.rs", "use super::super::super::map::Tile;", 1),
        ("dos/file.rs", "use crate::fs::Fault;\nuse crate::audio::Player;", 2),
        ("gfx/canvas.rs", "/// See [`Game`](crate::game::Game).\nuse crate::far::FarArray;", 0),
    ] {
        assert_eq!(find_violations(ENGINE_LAYERS, file, source).len(), violation_count, "{source}");
    }
}
