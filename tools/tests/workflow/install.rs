//! Installing the tool, and then the game that `new` makes.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use cargo_treize::base::external::GIT;
use cargo_treize::base::files;
use cargo_treize::base::temp_directory::TempDirectory;
use cargo_treize::import::image::Picture;
use cargo_treize::script::Shot;

use crate::common::commands::{assert_fails, assert_succeeds, capture_output};
use crate::common::get_repository_path;

/// A name whose characters are special to a shell, an emulator, ImageMagick or the linker.
const SPECIAL_NAME: &str =
    if cfg!(windows) { "-l'épée 100%d [1]" } else { "-l'épée \"100%d\" [1] $x" };

/// An installation of `cargo-treize`.
pub struct Installation {
    root: PathBuf,
    /// The target directory for games, or `None` for each game's own.
    pub target: Option<PathBuf>,
}

/// A bare repository whose one commit is the working tree.
pub static SNAPSHOT: LazyLock<PathBuf> = LazyLock::new(|| {
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join("install");
    let _ = fs::remove_dir_all(&directory);
    let origin = directory.join("treize.git");
    assert_succeeds(GIT.create_command().unwrap().args(["init", "--bare"]).arg(&origin));
    for arguments in ["add --all", "commit --no-verify --no-gpg-sign --message=Snapshot"] {
        let mut git = GIT.create_command().unwrap();
        git.current_dir(get_repository_path("")).env("GIT_DIR", &origin).env("GIT_WORK_TREE", ".");
        // Fixed metadata gives the same files the same commit hash, which avoids a recompilation.
        for role in ["AUTHOR", "COMMITTER"] {
            let fields = [("NAME", "Test"), ("EMAIL", "test@invalid"), ("DATE", "@0 +0000")];
            git.envs(fields.map(|(field, value)| (format!("GIT_{role}_{field}"), value)));
        }
        assert_succeeds(git.env_remove("GIT_INDEX_FILE").args(arguments.split(' ')));
    }
    origin
});

/// The tool installed from [`SNAPSHOT`]'s URL. Its games share the workspace's target directory,
/// which avoids recompiling `core`.
pub static FROM_GIT: LazyLock<Installation> = LazyLock::new(|| {
    let (origin, directory) = (&*SNAPSHOT, SNAPSHOT.with_file_name(""));
    let tool = Installation { root: directory.join("root"), target: Some(directory.join("../..")) };
    let url = format!("file://{}", origin.display());
    // Without `--rev`, cargo reuses the build of an earlier commit.
    let commit = assert_succeeds(
        GIT.create_command().unwrap().args(["rev-parse", "HEAD"]).env("GIT_DIR", origin),
    );
    assert_succeeds(tool.create_install_command(&directory).args([
        "--git",
        &url,
        "--rev",
        commit.trim(),
        "cargo-treize",
    ]));
    tool
});

impl Installation {
    /// Returns a cargo command with `arguments` that runs in `directory`, with this tool on `PATH`.
    pub fn create_cargo_command(&self, directory: &Path, arguments: &str) -> Command {
        let path = env::var_os("PATH").unwrap();
        let path = [self.root.join("bin")].into_iter().chain(env::split_paths(&path));
        let mut command = Command::new(env!("CARGO"));
        command.args(arguments.split(' ')).current_dir(directory).env_remove("CARGO_TARGET_DIR");
        command.env("PATH", env::join_paths(path).unwrap());
        command.envs(
            self.target.iter().map(|target| ("CARGO_TARGET_DIR", target.canonicalize().unwrap())),
        );
        // These settings only shorten compilation. The DOS build has its own profile.
        command.env("CARGO_PROFILE_DEV_OPT_LEVEL", "0").env("CARGO_PROFILE_DEV_DEBUG", "false");
        command.env("CARGO_PROFILE_DEV_BUILD_OVERRIDE_OPT_LEVEL", "0");
        command.env("CARGO_PROFILE_RELEASE_BUILD_OVERRIDE_OPT_LEVEL", "0");
        command
    }

    fn create_install_command(&self, directory: &Path) -> Command {
        let mut command = self.create_cargo_command(directory, "install --debug --root");
        // `cargo install` moves the binary out of its target directory, which other tests must not
        // share.
        command.arg(&self.root).arg("--target-dir").arg(self.root.with_file_name("compiled"));
        command
    }

    /// Creates a game in `temp_directory`, checks each command that a new user runs, and returns
    /// the game's manifest.
    fn check_new_game_workflow(&self, temp_directory: &TempDirectory) -> String {
        assert_succeeds(
            self.create_cargo_command(temp_directory.path(), "treize new --").arg(SPECIAL_NAME),
        );
        let game = temp_directory.path().join(SPECIAL_NAME);
        let cargo = |arguments| self.create_cargo_command(&game, arguments);
        let target = self.target.clone().unwrap_or(game.join("target"));
        let program = target.join("dos/LEPEE100.EXE");
        let _ = fs::remove_file(&program);
        let (data_file, copied_file) = (game.join("files/old.dat"), target.join("dos/OLD.DAT"));
        files::write(&data_file, "old").unwrap();
        let (code, _, stderr) = capture_output(&mut cargo("treize build"));
        assert!(code == 0 && !stderr.contains("warning"), "{stderr}");
        assert!(fs::read(program).unwrap().starts_with(b"MZ") && copied_file.exists());
        fs::remove_file(data_file).unwrap();
        assert_succeeds(&mut cargo("treize build"));
        assert!(!copied_file.exists());

        assert!(assert_succeeds(&mut cargo("treize test")).contains("test jump ... ok"));
        let name = format!("{SPECIAL_NAME}.png");
        assert_succeeds(cargo("treize shot --script tests/jump.play --frame 110 -o").arg(&name));
        let [shot, reference] =
            [&*name, "tests/jump/leap.pcx"].map(|path| Shot::open(&game.join(path)));
        let reference = reference.unwrap();
        assert!(shot.unwrap() == reference);

        assert_succeeds(&mut cargo(
            "treize shot --script tests/jump.play --frame 104-110 -o leap.gif",
        ));
        let animation = Picture::open(game.join("leap.gif")).unwrap();
        assert_eq!(animation.durations().collect::<Vec<_>>(), [30, 30, 30, 20]);
        assert!(animation.colours().skip(3 * 64_000).eq(reference.pixels));

        let mut headless = cargo("treize run");
        headless.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        if cfg!(target_os = "linux") {
            let (code, text, stderr) = capture_output(&mut headless);
            assert!(code == 0 && stderr.matches("Finished").count() == 1, "{stderr}");
            Shot::open(text.trim_end().rsplit_once(" is in ").unwrap().1.as_ref()).unwrap();
        }

        assert!(assert_succeeds(&mut cargo("test")).contains("1 passed"));
        assert_succeeds(&mut cargo("fmt --check"));

        let source = fs::read_to_string(game.join("src/main.rs")).unwrap();
        fs::write(game.join("src/main.rs"), source.replace("assets::SKY", "assets::SKI")).unwrap();
        assert_fails(&mut cargo("treize build"), &["cannot find value `SKI`"]);
        fs::write(game.join("src/main.rs"), source).unwrap();
        fs::read_to_string(game.join("Cargo.toml")).unwrap()
    }
}

#[test]
fn git_install_creates_builds_and_tests_a_game() {
    let manifest = FROM_GIT.check_new_game_workflow(&TempDirectory::new().unwrap());
    assert_eq!(manifest.matches("treize.git\", rev = ").count(), 2, "{manifest}");
}

/// This test shares no target directory, so the linker's paths also contain [`SPECIAL_NAME`].
#[test]
#[ignore = "part of `make test-full`"]
fn package_install_creates_builds_and_tests_a_game_in_full_run() {
    let temp_directory = TempDirectory::new().unwrap();
    let (directory, tool) = (
        temp_directory.path(),
        Installation { root: temp_directory.path().join("root"), target: None },
    );
    let arguments = "package -p treize -p cargo-treize --no-verify --allow-dirty --target-dir";
    assert_succeeds(tool.create_cargo_command(&get_repository_path(""), arguments).arg(directory));
    let [engine, unpacked] = ["treize", "cargo-treize"].map(|name| {
        let name = format!("{name}-{}", env!("CARGO_PKG_VERSION"));
        assert_succeeds(
            Command::new("tar")
                .args(["xzf", &format!("package/{name}.crate")])
                .current_dir(directory),
        );
        directory.join(name)
    });
    let patch = format!("--config=patch.crates-io.treize.path={engine:?}");
    assert_succeeds(tool.create_install_command(directory).arg(patch).arg("--path").arg(unpacked));

    assert!(tool.check_new_game_workflow(&temp_directory).contains("[patch.crates-io]"));
    let game = directory.join(SPECIAL_NAME);
    assert_succeeds(&mut tool.create_cargo_command(&game, "clippy --all-targets -- -D warnings"));
    assert_succeeds(&mut tool.create_cargo_command(&game, "doc"));
    assert!(game.join("target/doc/treize/index.html").exists());
    // Under a path with a `%`, the build output is in cargo's home directory.
    assert_succeeds(&mut tool.create_cargo_command(&game, "clean"));
}
