//! The files that the tool writes in a game's directories, and GIF timing.

use std::fs;
use std::process::Command;

use cargo_treize::base::directory_sync::DirectorySync;
use cargo_treize::base::temp_directory::TempDirectory;
use cargo_treize::import::image::Picture;
use cargo_treize::script::{PlaybackResult, Shot};
use treize::gfx::Rgb;

use crate::common::commands::{
    assert_fails, assert_succeeds, {self},
};

#[test]
fn sync_removes_deleted_files_unless_the_game_modified_them() {
    for keeps_changes in [true, false] {
        let temp_directory = TempDirectory::new().unwrap();
        let [directory, originals] =
            ["c", "originals"].map(|name| temp_directory.path().join(name));
        let read = |name| fs::read_to_string(directory.join(name)).unwrap();
        let sync = DirectorySync { destination: directory.clone(), originals, keeps_changes };
        let update = |files: &[(&str, &str)]| {
            let files: Vec<_> =
                files.iter().map(|&(name, text)| (name.into(), text.into())).collect();
            sync.update(&files).unwrap();
        };
        let names = ["A\\B\\GONE", "C\\GONE", "PLAYED", "SCORES", "NEWER", "LOST"];
        update(&names.map(|name| (name, "first")));
        for name in ["C/SAVE", "PLAYED", "SCORES", "NEWER"] {
            fs::write(directory.join(name), "mine").unwrap();
        }
        fs::remove_file(directory.join("LOST")).unwrap();

        update(&[("A", "a file"), ("SCORES", "first"), ("NEWER", "second"), ("LOST", "first")]);
        assert!(!directory.join("C/GONE").exists());
        assert_eq!(["C/SAVE", "PLAYED"].map(read), ["mine"; 2]);
        assert_eq!(["A", "NEWER", "LOST"].map(read), ["a file", "second", "first"]);
        assert_eq!(read("SCORES"), if keeps_changes { "mine" } else { "first" });
    }
}

#[test]
fn gif_duration_matches_frames_and_respects_browser_minimum_delay() {
    let temp_directory = TempDirectory::new().unwrap();
    let path = temp_directory.path().join("a.gif");
    for (rates, step, milliseconds, image_count) in [
        (vec![70; 7], 2, 200, 7),
        (vec![70; 14], 1, 200, 10),
        (vec![560; 53], 1, 100, 5),
        (vec![1, 1, 10, 10], 3, 6600, 4),
    ] {
        let shots = vec![Shot { pixels: vec![Rgb::BLACK; 64_000] }; rates.len()];
        let playback = PlaybackResult { shots, rates, output: String::new(), profile: Vec::new() };
        assert_eq!(playback.save_gif(&path, step).unwrap(), image_count);
        let durations: Vec<_> = Picture::open(&path).unwrap().durations().collect();
        assert_eq!((durations.len(), durations.iter().sum()), (image_count, milliseconds));
    }
}

/// Creates a new game in the directory `game`.
fn create_game() -> TempDirectory {
    let temp_directory = TempDirectory::new().unwrap();
    assert_succeeds(commands::create_tool_command("new game").current_dir(temp_directory.path()));
    temp_directory
}

/// Returns the tool's command, in the directory of the game and with its own cache.
fn create_command(temp_directory: &TempDirectory, arguments: &str) -> Command {
    let mut command = commands::create_tool_command(arguments);
    command.current_dir(temp_directory.path().join("game"));
    command.env("XDG_CACHE_HOME", temp_directory.path().join("cache"));
    command
}

#[track_caller]
fn assert_overwrite_rejected(
    temp_directory: &TempDirectory,
    arguments: &str,
    protected_file: &str,
) {
    let read = || fs::read(temp_directory.path().join("game").join(protected_file)).unwrap();
    let expected = read();
    assert_fails(&mut create_command(temp_directory, arguments), &["would replace"]);
    assert!(read() == expected, "{arguments}");
}

#[test]
fn output_onto_source_is_rejected_by_every_command() {
    let temp_directory = create_game();
    for command in [
        "shot --frame 1 -o",
        "preview assets/robot.pcx -o",
        "preview assets/level.csv -o",
        "disk --freedos boot.img -o",
        "tile square 8 -o",
        "run --record",
    ] {
        for output in [
            "assets/sky.pcx",
            "./src/../assets//sky.pcx",
            "missing/../assets/sky.pcx",
            "../game/assets/SKY.PCX",
        ] {
            assert_overwrite_rejected(
                &temp_directory,
                &format!("{command} {output}"),
                "assets/sky.pcx",
            );
        }
    }
    for file in ["src/robot.rs", "Cargo.toml", "build.rs", "README.md", "tests/jump.play"] {
        assert_overwrite_rejected(
            &temp_directory,
            &format!("disk --freedos boot.img -o {file}"),
            file,
        );
    }
    let reference = "tests/jump/leap.pcx";
    assert_overwrite_rejected(
        &temp_directory,
        &format!("shot --frame 1 -o {reference}"),
        reference,
    );

    temp_directory
        .write("art/hero.pcx", include_bytes!("../../template/assets/robot.pcx"))
        .unwrap();
    temp_directory.write("art/coin.pcx", include_bytes!("../../template/assets/coin.pcx")).unwrap();
    let arguments = "preview ../art/hero.pcx -o ../art/coin.pcx";
    assert_overwrite_rejected(&temp_directory, arguments, "../art/coin.pcx");
}

#[cfg(unix)]
#[test]
fn output_onto_source_through_symlink_is_rejected() {
    let temp_directory = create_game();
    temp_directory.write("art/hero.pcx", "linked from the game").unwrap();
    for (target, link, output, protected_file) in [
        ("assets/sky.pcx", "link.pcx", "link.pcx", "assets/sky.pcx"),
        ("assets", "images", "images/sky.pcx", "assets/sky.pcx"),
        ("Cargo.toml", "manifest.pcx", "manifest.pcx", "Cargo.toml"),
        ("../../art/hero.pcx", "assets/hero.pcx", "../art/hero.pcx", "assets/hero.pcx"),
    ] {
        std::os::unix::fs::symlink(target, temp_directory.path().join("game").join(link)).unwrap();
        assert_overwrite_rejected(
            &temp_directory,
            &format!("shot --frame 1 -o {output}"),
            protected_file,
        );
    }
}

#[test]
fn earlier_output_is_replaced_until_it_is_modified() {
    let temp_directory = create_game();
    assert_succeeds(&mut create_command(&temp_directory, "tile square 8 -o assets/new.pcx"));
    for output in ["out.pcx", "assets/out.pcx"] {
        for (input, expected_width) in [("sky.pcx", 320), ("new.pcx", 8)] {
            assert_succeeds(&mut create_command(
                &temp_directory,
                &format!("preview assets/{input} -o {output}"),
            ));
            let picture = Picture::open(temp_directory.path().join("game").join(output)).unwrap();
            assert_eq!(picture.width(), expected_width);
        }
    }
    assert_overwrite_rejected(
        &temp_directory,
        "shot --frame 1 -o assets/out.pcx",
        "assets/out.pcx",
    );
    temp_directory.write("game/assets/out.pcx", "modified").unwrap();
    let arguments = "preview assets/new.pcx -o assets/out.pcx";
    assert_overwrite_rejected(&temp_directory, arguments, "assets/out.pcx");

    // Outside the source directories, no receipt is required.
    fs::remove_dir_all(temp_directory.path().join("cache")).unwrap();
    assert_succeeds(&mut create_command(&temp_directory, "preview assets/new.pcx -o out.pcx"));
}
