//! `test` and `run` on a game with 5 MB of assets, a local dependency and every failure mode.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{array, fs, thread};

use cargo_treize::base::temp_directory::TempDirectory;
use cargo_treize::import::image::{
    Picture, {self},
};
use cargo_treize::script::Shot;
use treize::gfx::{Palette, Rgb};

use crate::common::commands::{assert_fails, assert_succeeds};
use crate::common::is_full_run;
use crate::install::FROM_GIT;

const LEVEL_COUNT: u32 = 10;

/// Returns a test pattern's palette index, which repeats neither within an image nor between
/// levels.
fn get_pattern_index(level: u32, x: u32, y: u32) -> u8 {
    (1 + (level * 31 + x * 7 + y * 13 + x * y / 97) % 255) as u8
}

fn get_palette_colour(index: u8) -> Rgb {
    Rgb::new(index % 64, index / 64 * 9, 0)
}

struct Probe(TempDirectory);

impl Probe {
    fn new() -> Self {
        let probe = Self(TempDirectory::new().unwrap());
        assert_succeeds(&mut probe.create_cargo_command("treize new . --name probe"));
        let path = |name: &str| probe.0.path().join(name);
        for directory in ["assets", "tests"] {
            fs::remove_dir_all(path(directory)).unwrap();
        }
        let manifest = fs::read_to_string(path("Cargo.toml")).unwrap();
        let dependency = "[dependencies]\ndouble = { path = \"double\" }";
        probe.write("Cargo.toml", &manifest.replace("[dependencies]", dependency));
        probe.write("double/Cargo.toml", "[package]\nname = \"double\"\nedition = \"2024\"\n");
        probe.write("double/src/lib.rs", "#![no_std]\npub fn of(n: u8) -> u8 { 2 * n }\n");
        probe.write("src/main.rs", include_str!("probe_game.txt"));
        probe.write("files/data/number.bin", "\x15");

        let (palette, mut options) =
            (Palette(array::from_fn(|i| get_palette_colour(i as u8))), String::new());
        for level in 0..LEVEL_COUNT {
            let cell = |x, y| get_pattern_index(level, x, y).to_string();
            let row = |y| (0..256).map(|x| cell(x, y)).collect::<Vec<_>>().join(",") + "\n";
            probe.write(&format!("assets/{level}/map.csv"), &(0..128).map(row).collect::<String>());
            options += &format!("{level}/map.csv: for {level}/tiles.pcx\n");
            for (name, width, height, role) in [
                ("title", 512, 340, "picture"),
                ("world", 640, 340, "picture"),
                ("tiles", 256, 256, "tiles 16"),
            ] {
                let pixels: Vec<_> = (0..width * height)
                    .map(|index| get_pattern_index(level, index % width, index / width))
                    .collect();
                let file = path(&format!("assets/{level}/{name}.pcx"));
                image::save(file, width as u16, height as u16, &pixels, &palette).unwrap();
                options += &format!("{level}/{name}.pcx: {role}\n");
            }
        }
        probe.write("assets/assets.txt", &options);
        probe
    }

    fn write(&self, name: &str, text: &str) {
        self.0.write(name, text).unwrap();
    }

    fn create_cargo_command(&self, arguments: &str) -> Command {
        FROM_GIT.create_cargo_command(self.0.path(), arguments)
    }

    /// Returns a `cargo treize run` command that sees a display and uses SDL's dummy drivers.
    fn create_run_command(&self, arguments: &str) -> Command {
        let mut command = self.create_cargo_command(&format!("treize run {arguments}"));
        command.env("WAYLAND_DISPLAY", "none").env_remove("DISPLAY");
        command.envs([("SDL_VIDEODRIVER", "dummy"), ("SDL_AUDIODRIVER", "dummy")]);
        command
    }

    fn check_ten_levels_load_and_draw(&self) {
        let shots = (1..=LEVEL_COUNT).map(|frame| format!("{frame} shot\n")).collect::<String>();
        let rest = "12 click 300 7\nprints click 300 7\nprints 42\n14 press Esc\n14 exits\n";
        self.write("tests/levels.play", &(shots + rest));
        assert_fails(
            &mut self.create_cargo_command("treize test"),
            &["levels/1.pcx is not there yet", "--accept"],
        );
        assert_succeeds(&mut self.create_cargo_command("treize test --accept"));
        for level in 0..LEVEL_COUNT {
            // Bands of the title, the far corner of the world, and the map.
            let expected_index = |x: u32, y: u32| match y {
                ..50 => get_pattern_index(level, x, y),
                50..100 => get_pattern_index(level, 320 + x, 240 + y),
                _ => {
                    let tile = u32::from(get_pattern_index(level, x / 16, (y - 100) / 16));
                    get_pattern_index(
                        level,
                        tile % 16 * 16 + x % 16,
                        tile / 16 * 16 + (y - 100) % 16,
                    )
                }
            };
            let shot = Shot::open(&self.0.path().join(format!("tests/levels/{}.pcx", level + 1)));
            let expected = (0..64_000)
                .map(|index| get_palette_colour(expected_index(index % 320, index / 320)));
            assert!(shot.unwrap().pixels.into_iter().eq(expected), "level {level}");
        }
        let target = FROM_GIT.target.as_ref().unwrap();
        let program = fs::metadata(target.join("i586-dos/dos-s/probe")).unwrap();
        assert!(program.len() > 5_000_000);
    }

    fn check_failure_messages(&self) {
        let reference = self.0.path().join("tests/levels/3.pcx");
        let actual = Shot::open(&reference).unwrap();
        let mut expected = actual.clone();
        (expected.pixels[5 * 320 + 9], expected.pixels[7 * 320 + 2]) = (Rgb::BLACK, Rgb::BLACK);
        expected.save(&reference).unwrap();
        assert_fails(
            &mut self.create_cargo_command("treize test levels tpyo"),
            &["no .play file named tpyo"],
        );
        self.write("tests/panic.play", "arguments /QUICK\n5 press P\n9 shot");
        self.write("tests/recursion.play", "arguments /QUICK\n6 press R\n9 wait");
        self.write("tests/silent.play", "arguments /QUICK\n1 wait\nprints You win");
        self.write("tests/stays.play", "arguments /QUICK\n3 exits");
        #[rustfmt::skip]
        assert_fails(&mut self.create_cargo_command("treize test"), &[
            "shot `3`, frame 3: 2 pixels differ, from (2, 5) to (9, 7)",
            "exited with 101 in frame 5", "panicked at src/main.rs:",
            "exited with 101 in frame 6", "Stack overflow",
            "did not print `You win`",
            "still ran after frame 3",
            "5 of 5 failed",
        ]);
        let directory = FROM_GIT.target.as_ref().unwrap().join("shots/probe/levels");
        let saved = |kind| Shot::open(&directory.join(format!("3.{kind}.png"))).unwrap();
        assert!(saved("expected") == expected && saved("actual") == actual);
        let marked = saved("difference")
            .pixels
            .into_iter()
            .filter(|&pixel_colour| pixel_colour == Rgb::new(63, 0, 63));
        assert_eq!(marked.count(), 2);

        self.write("tests/hang.play", "arguments /QUICK\n7 press H\n9 shot");
        let phrases = ["did not finish frame 7: the frame timeout of 4s expired", "42"];
        assert_fails(&mut self.create_cargo_command("treize test hang --timeout 4"), &phrases);
    }

    fn check_gif_uses_tick_rate(&self) {
        let arguments = "treize shot --frame 1-7 --every 1 -o a.gif -- /QUICK";
        assert_succeeds(&mut self.create_cargo_command(arguments));
        let animation = Picture::open(self.0.path().join("a.gif")).unwrap();
        assert_eq!(animation.durations().collect::<Vec<_>>(), [30, 30, 30, 20, 30, 30, 30]);
    }

    fn check_run_streams_output_and_stops_emulator(&self) {
        let drive = FROM_GIT.target.as_ref().unwrap().join("run/probe/c");
        self.write("files/old.dat", "old");
        assert_fails(
            &mut self.create_run_command("--dosbox-x --pc 386 -- /QUICK /FAIL"),
            &["exited with 101"],
        );
        assert!(drive.join("OLD.DAT").exists());
        fs::remove_file(self.0.path().join("files/old.dat")).unwrap();
        fs::write(drive.join("SLOT.SAV"), "a player's").unwrap();

        let mut command = self.create_run_command("-- /QUICK");
        let mut tool = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        // The game never exits, and prints far less than DOSBox's output buffer holds.
        let mut lines = BufReader::new(tool.stdout.take().unwrap()).lines().map(Result::unwrap);
        assert_eq!(lines.next().as_deref(), Some("42"));
        assert!(!drive.join("OLD.DAT").exists() && drive.join("SLOT.SAV").exists());
        let heartbeat = drive.join("BEAT");
        let has_heartbeat_within = |seconds: u32| {
            let _ = fs::remove_file(&heartbeat);
            (0..seconds * 20)
                .any(|_| (thread::sleep(Duration::from_millis(50)), heartbeat.exists()).1)
        };
        assert!(has_heartbeat_within(30));
        // SIGKILL is the harder case: Ctrl-C would also reach the emulator.
        tool.kill().and_then(|()| tool.wait()).unwrap();
        assert!((0..5).any(|_| !has_heartbeat_within(1)), "the emulator still runs");
    }

    fn check_recorded_panic_fails_test(&self) {
        assert_fails(
            &mut self.create_run_command("--record tests/bug.play -- /QUICK /FAIL"),
            &["exited with 101"],
        );
        assert_fails(
            &mut self.create_cargo_command("treize test bug"),
            &["exited with 101 in frame 40"],
        );
    }
}

#[test]
fn large_game_passes_test_shot_and_run_commands() {
    let probe = Probe::new();
    probe.check_ten_levels_load_and_draw();
    probe.check_failure_messages();
    probe.check_gif_uses_tick_rate();
    probe.check_run_streams_output_and_stops_emulator();
    if is_full_run() {
        probe.check_recorded_panic_fails_test();
    }
}
