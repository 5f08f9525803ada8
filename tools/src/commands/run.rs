//! `cargo treize run`.

use std::io;
use std::num::NonZeroU32;
use std::path::Path;

use cargo_treize::base::temp_directory::TempDirectory;
use cargo_treize::cargo::{Build, DebugFeatures};
use cargo_treize::emulator::{
    Job, Pc, Window, {self},
};
use cargo_treize::output::{Output, OutputKind};
use cargo_treize::script::{Recording, Script};
use cargo_treize::{Result, bail};

use super::game::{BIN, COM, GAME_DIRECTORY, OPT_LEVEL};
use super::shot::FrameRange;
use super::{Command, shot};
use crate::arguments::{Arguments, OptionSpec};

const PC: OptionSpec =
    OptionSpec::value(&["--pc"], "386|486|pentium", "Run at that PC's speed, in DOSBox-X");
const DOSBOX_X: OptionSpec =
    OptionSpec::flag(&["--dosbox-x"], "Use DOSBox-X even if DOSBox is installed");
const SHIPPED: OptionSpec =
    OptionSpec::flag(&["--shipped"], "Run the executable that `build` writes, with no meter");
const RECORD: OptionSpec =
    OptionSpec::value(&["--record"], "F.play", "Record your input as a new script for `test`");
const FRAME: OptionSpec =
    OptionSpec::value(&["--frame"], "N", "With no display, save frame N; by default 70");

/// The default frame of a headless run's screenshot: one second after the start.
const HEADLESS_FRAME: u32 = 70;

pub const COMMAND: Command = Command {
    name: "run",
    summary: "Build the game and open it in DOSBox or DOSBox-X",
    usage: "[OPTIONS] [-- ARGUMENTS]",
    details: "\
ARGUMENTS go to the game. Its output and panic messages appear in this terminal.
A meter shows the slowest recent frame's time, the frame rate and the free
memory; the key under Esc hides it. Files that it writes stay in target/run.

Without --pc, video memory costs no time, so the meter's times are those of
DOSBox and not of a real PC.

With no display it runs headless, saves a screenshot and prints its path.",
    operands: 0..=0,
    forwards_arguments: true,
    options: &[PC, DOSBOX_X, SHIPPED, RECORD, FRAME, COM, OPT_LEVEL, BIN, GAME_DIRECTORY],
    examples: &["run", "run --pc 386 -- /LEVEL:2", "run --record tests/level1.play"],
    run,
};

fn run(arguments: &Arguments) -> Result<()> {
    let frame = arguments.parse_value(&FRAME)?.map_or(HEADLESS_FRAME, NonZeroU32::get);
    let pc: Option<Pc> = arguments.parse_value(&PC)?;
    let debug_features = match (arguments.get_path(&RECORD), arguments.has_option(&SHIPPED)) {
        (None, false) => DebugFeatures::Meter,
        (None, true) => DebugFeatures::None,
        (Some(_), true) => {
            return Err(arguments.usage_error("--record cannot be combined with --shipped"));
        }
        (Some(path), false) => {
            Output::check(path, OutputKind::NewSource, &[arguments.get_game_directory()])?;
            if !emulator::has_display() {
                bail!("--record needs a display, and there is none");
            }
            DebugFeatures::Recorder
        }
    };
    let (game, build) = (arguments.open_game()?, arguments.parse_build_options()?);
    let directory = game.work_directory("run", &build);
    if !emulator::has_display() {
        let (machine, script) =
            (pc.unwrap_or_default().to_machine(), Script::new(&arguments.forwarded));
        print_line!("There is no display, so it runs headless in DOSBox-X ({machine}).")?;
        let path = directory.join("screenshot.png");
        return shot::save_screenshots(
            &game,
            &build,
            script,
            FrameRange::from_frame(frame),
            machine,
            &path,
        );
    }

    let program = game.build_program(&Build { debug_features, ..build.clone() })?;
    let job = program.create_job(&arguments.forwarded);
    if pc.is_none() && debug_features == DebugFeatures::Meter {
        print_error_line!(
            "The meter shows the emulator's frame times. For a real PC's, add --pc 386 or --pc 486."
        );
    }
    let mut terminal = StdoutWithTail::default();
    let window = Window { pc, dosbox_x: arguments.has_option(&DOSBOX_X), directory };
    let code = match arguments.get_path(&RECORD) {
        Some(path) => run_and_record(window, &job, path, &arguments.forwarded, &mut terminal)?,
        None => window.play(&job, &mut terminal)?,
    };
    crate::console::write(
        &program.functions.describe_faults(&String::from_utf8_lossy(&terminal.last_bytes)),
    )?;
    if let Some(code @ 1..) = code {
        bail!("the game exited with {code}");
    }
    Ok(())
}

/// A writer to standard output that keeps the last 200 bytes, which hold a CPU fault's address.
#[derive(Default)]
struct StdoutWithTail {
    last_bytes: Vec<u8>,
}

impl io::Write for StdoutWithTail {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.last_bytes.extend(bytes);
        self.last_bytes.drain(..self.last_bytes.len().saturating_sub(200));
        io::stdout().write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

fn run_and_record(
    window: Window,
    job: &Job,
    path: &Path,
    arguments: &[String],
    terminal: &mut StdoutWithTail,
) -> Result<Option<u8>> {
    // A test starts with no saved games, so its recording must too.
    let temp_directory = TempDirectory::new()?;
    let mut recording = Recording::create(path, arguments, terminal)?;
    let code =
        Window { directory: temp_directory.path().into(), ..window }.play(job, &mut recording);
    if let frames @ 1.. = recording.finish(code.as_ref().ok().copied().flatten())? {
        print_line!(
            "{} has {frames} frames. `cargo treize test --accept` saves its reference screenshots.",
            path.display()
        )?;
    }
    code
}
