//! Checks the manual: its links resolve, its listings match the sources, and its programs draw its
//! images.

mod common;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use cargo_treize::cargo::{Build, Game};
use cargo_treize::script::{Player, ScriptFile};
use common::get_repository_path;
use common::manual::{check_manual_image, read_code_blocks, read_repository_file};

/// Returns the repository-relative paths of the files in `directory`.
fn list_files(directory: &str) -> Vec<String> {
    let entries = fs::read_dir(get_repository_path(directory)).unwrap().flatten();
    let files = entries.filter(|entry| entry.path().is_file());
    files.map(|entry| format!("{directory}/{}", entry.file_name().display())).collect()
}

/// Returns the text of `page` without its code blocks.
fn read_prose(page: &str) -> String {
    read_repository_file(page).split("\n```").step_by(2).collect()
}

/// Converts `heading` to its GitHub anchor.
fn to_anchor(heading: &str) -> String {
    let kept = heading.trim().chars().filter(|&c| c.is_alphanumeric() || " -_".contains(c));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

#[test]
fn every_link_resolves_and_every_file_is_linked() {
    let canonicalize_path = |path: &str| get_repository_path(path).canonicalize().ok();
    let (mut broken, mut linked) = (Vec::new(), BTreeSet::new());
    let others = ["README.md", "CHANGELOG.md", "examples/beacons/README.md"];
    for page in list_files("docs").into_iter().chain(others.map(Into::into)) {
        let text = read_prose(&page).replace("<img src=\"", "](");
        let links = text.split("](").skip(1).flat_map(|rest| rest.split([')', '"']).next());
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, fragment) = link.split_once('#').unwrap_or((link, ""));
            let sibling_path = Path::new(&page).with_file_name(file);
            let target = if file.is_empty() { &page } else { sibling_path.to_str().unwrap() };
            let has_fragment = || {
                let text = read_prose(target);
                let mut headings = text.lines().filter(|line| line.starts_with('#'));
                headings.any(|line| to_anchor(line.trim_start_matches('#')) == fragment)
            };
            match canonicalize_path(target) {
                Some(path) if fragment.is_empty() || has_fragment() => _ = linked.insert(path),
                _ => broken.push(format!("{page}: {link} does not resolve")),
            }
        }
    }
    let files = [list_files("docs"), list_files("docs/images")].concat();
    let unused = files.iter().filter(|file| !linked.contains(&canonicalize_path(file).unwrap()));
    broken.extend(unused.map(|file| format!("{file}: nothing links to it")));
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}

#[test]
fn listings_match_their_source_files() {
    let readme = read_code_blocks("README.md");
    let program = readme.iter().find(|block| block.language == "rust").unwrap();
    assert!(read_repository_file("examples/hello/src/main.rs").ends_with(&program.text));

    let files = read_code_blocks("docs/animation-files.md");
    assert!(!files.is_empty());
    for file in files {
        assert_eq!(
            read_repository_file(&format!("examples/manual/assets/{}", file.path())),
            file.text
        );
    }

    let options = read_repository_file("examples/manual/assets/assets.txt");
    for page in ["docs/grids.md", "docs/maps.md"] {
        let quoted =
            read_code_blocks(page).into_iter().find(|block| block.path() == "assets.txt").unwrap();
        assert!(options.contains(&quoted.text), "{page}");
    }
}

#[test]
fn each_page_program_draws_its_image_and_exits_on_escape() {
    let has_program = |page: &String| {
        read_code_blocks(page).iter().any(|block| block.text.starts_with("#![no_std]"))
    };
    let pages: Vec<_> = list_files("docs").into_iter().filter(has_program).collect();
    assert!(!pages.is_empty());
    let game = Game::open(get_repository_path("examples/manual")).unwrap();
    let program = game.build_program(&Build { harness: true, ..Build::default() }).unwrap();
    let emulators = common::list_emulators_for_slow_test();

    let (script, mut failures) = (read_repository_file("examples/manual/picture.play"), Vec::new());
    for page in &pages {
        let name = Path::new(page).file_stem().unwrap().to_str().unwrap();
        let file = ScriptFile::parse(&format!("{script}arguments {name}\n"), "picture.play");
        let script = file.unwrap().script;
        for emulator in &emulators {
            failures.extend(match Player::new(&program, emulator).play(&script, &mut |_| {}) {
                Ok(playback) => check_manual_image(name, &playback.shots[0]).err(),
                Err(error) => Some(format!("{page}: {error}")),
            });
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
