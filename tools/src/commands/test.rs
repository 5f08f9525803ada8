//! `cargo treize test`.

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;
use std::{fs, thread};

use cargo_treize::cargo::{Build, Program};
use cargo_treize::emulator::Emulator;
use cargo_treize::script::{MismatchAction, Player, Test};
use cargo_treize::{Context, Result, bail};

use super::Command;
use super::game::{BIN, COM, GAME_DIRECTORY, OPT_LEVEL};
use crate::arguments::{Arguments, OptionSpec};
use crate::progress;

const ACCEPT: OptionSpec =
    OptionSpec::flag(&["--accept"], "Store new and changed screenshots as the references");
const FREEDOS: OptionSpec = OptionSpec::value(
    &["--freedos"],
    "BOOT.IMG",
    "Also test in Bochs, booted from this FreeDOS floppy",
);
const JEMM: OptionSpec =
    OptionSpec::value(&["--jemm"], "JEMMEX.EXE", "Also test in Bochs under this memory manager");
const FRAME_TIMEOUT: OptionSpec = OptionSpec::value(
    &["--timeout"],
    "SECONDS",
    "Fail a test if one frame takes this long; by default 30",
);

pub const COMMAND: Command = Command {
    name: "test",
    summary: "Play the scripts in tests/*.play, and compare their screenshots",
    usage: "[NAME...] [OPTIONS]",
    details: "\
The command runs the tests whose names contain a NAME, or all, in headless
DOSBox-X. Only Bochs catches an access past the end of a segment.
--freedos and --jemm default to the variables FREEDOS and JEMM.

Examples of script lines, which `run --record` writes as you play:
  arguments /LEVEL:2     the game's command line
  10-80 hold Right Up    from frame 10 to 80; there are 70 in a second
  40 press Space
  +30 click 160 100      30 frames after the line before
  90 shot landed         compared with tests/NAME/landed.pcx
  prints Level done      somewhere in the game's output
  100 exits              by itself, by this frame",
    operands: 0..=usize::MAX,
    forwards_arguments: false,
    options: &[ACCEPT, FREEDOS, JEMM, FRAME_TIMEOUT, COM, OPT_LEVEL, BIN, GAME_DIRECTORY],
    examples: &["test", "test jump --accept", "test --freedos FD13BOOT.IMG"],
    run,
};

struct Suite {
    program: Program,
    emulators: Vec<Emulator>,
    frame_timeout: Duration,
    accepts_changes: bool,
    /// The directory for the images of failed comparisons.
    failure_directory: PathBuf,
}

fn run(arguments: &Arguments) -> Result<()> {
    let (emulators, frame_timeout) =
        (list_emulators(arguments)?, arguments.parse_value::<NonZeroU32>(&FRAME_TIMEOUT)?);
    let (game, build) =
        (arguments.open_game()?, Build { harness: true, ..arguments.parse_build_options()? });
    let names: Vec<_> = arguments.operands.iter().map(|name| name.to_string_lossy()).collect();
    let directory = game.directory().join("tests");
    let is_selected =
        |test: &str| names.is_empty() || names.iter().any(|name| test.contains(to_test_name(name)));
    let tests = Test::load_matching(&directory, is_selected)?;
    let unknown =
        names.iter().find(|name| !tests.iter().any(|test| test.name.contains(to_test_name(name))));
    if tests.is_empty() || unknown.is_some() {
        let name_suffix = unknown.map_or_default(|name| format!(" named {name}"));
        return Err(arguments
            .usage_error(format!("{} has no .play file{name_suffix}", directory.display())));
    }

    let suite = Suite {
        program: game.build_program(&build)?,
        emulators,
        frame_timeout: frame_timeout
            .map_or(Player::FRAME_TIMEOUT, |seconds| Duration::from_secs(seconds.get().into())),
        accepts_changes: arguments.has_option(&ACCEPT),
        failure_directory: game.work_directory("shots", &build),
    };
    let failed = suite.run_in_parallel(&tests);
    if !failed.is_empty() {
        bail!("{} of {} failed: {}", failed.len(), tests.len(), failed.join(", "));
    }
    let emulators: Vec<_> = suite.emulators.iter().map(Emulator::to_string).collect();
    print_line!("{} passed in {}", tests.len(), emulators.join(" and "))
}

/// Returns the test name in `name`, which a shell may have completed to `tests/jump.play`.
fn to_test_name(name: &str) -> &str {
    let name = name.trim_suffix(".play");
    Path::new(name).file_name().and_then(|name| name.to_str()).unwrap_or(name)
}

fn list_emulators(arguments: &Arguments) -> Result<Vec<Emulator>> {
    let resolve_file = |option, variable| {
        let path = arguments.get_path_or_env(option, variable);
        path.map(|path| path.canonicalize().context(path.display())).transpose()
    };
    let mut emulators = vec![Emulator::dosbox_x()];
    if let Some(freedos) = resolve_file(&FREEDOS, "FREEDOS")? {
        let managers = [None].into_iter().chain(resolve_file(&JEMM, "JEMM")?.map(Some));
        emulators.extend(managers.map(|jemm| Emulator::Bochs { freedos: freedos.clone(), jemm }));
    } else if arguments.has_option(&JEMM) {
        return Err(arguments.usage_error("--jemm needs --freedos"));
    }
    Ok(emulators)
}

impl Suite {
    /// Runs `tests` on one thread per core, and returns the sorted names of the failed tests.
    fn run_in_parallel<'a>(&self, tests: &'a [Test]) -> Vec<&'a str> {
        let (pending, failed) = (Mutex::new(tests.iter()), Mutex::new(Vec::new()));
        let next = || pending.lock().ok()?.next();
        thread::scope(|scope| {
            for _ in 0..thread::available_parallelism().map_or(1, NonZeroUsize::get) {
                scope.spawn(|| {
                    while let Some(test) = next() {
                        if let Err(error) = self.run(test) {
                            print_error_line!("test {} ... FAILED\n{error}\n", test.name);
                            failed
                                .lock()
                                .expect("no thread panics while it holds the lock")
                                .push(&*test.name);
                        }
                    }
                });
            }
        });
        let mut failed = failed.into_inner().expect("no thread panics while it holds the lock");
        failed.sort_unstable();
        failed
    }

    fn run(&self, test: &Test) -> Result<()> {
        // Images from an earlier failure would be mistaken for this run's.
        let _ = fs::remove_dir_all(self.failure_directory.join(&test.name));
        let mut notes = String::new();
        for (index, emulator) in self.emulators.iter().enumerate() {
            let player = Player {
                frame_timeout: self.frame_timeout,
                ..Player::new(&self.program, emulator)
            };
            // Only DOSBox-X updates the references, which the other emulators must match.
            let accepts_changes = self.accepts_changes && index == 0;
            let on_change = if accepts_changes {
                MismatchAction::Accept
            } else {
                MismatchAction::Fail(&self.failure_directory)
            };
            let report =
                &mut progress::create_frame_reporter(&test.name, test.file.script.last_frame());
            for path in test.run(&player, on_change, report)? {
                notes += &format!("\n  wrote {}", path.display());
            }
        }
        for path in test.unused_references() {
            notes += &format!("\n  no shot uses {}", path.display());
        }
        print_line!("test {} ... ok{notes}", test.name)
    }
}
