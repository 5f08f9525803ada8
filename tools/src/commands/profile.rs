//! `cargo treize profile`.

use cargo_treize::Result;
use cargo_treize::cargo::{Build, DebugFeatures};
use cargo_treize::emulator::{Emulator, Pc};
use cargo_treize::profile::Profile;
use cargo_treize::script::{Player, Script, ScriptFile};

use super::Command;
use super::game::{BIN, COM, GAME_DIRECTORY, OPT_LEVEL};
use super::shot::{FrameRange, SCRIPT};
use crate::arguments::{Arguments, OptionSpec};
use crate::progress;

const FRAME: OptionSpec = OptionSpec::value(
    &["--frame"],
    "N[-M]",
    "The frames to measure; by default the script's, or 700",
);
const PC: OptionSpec =
    OptionSpec::value(&["--pc"], "386|486|pentium", "The PC to emulate; by default a 386");

/// The default frame count: ten seconds at the default tick rate.
const DEFAULT_FRAME_COUNT: u32 = 700;

pub const COMMAND: Command = Command {
    name: "profile",
    summary: "Measure the game's frame times and the time in each function",
    usage: "[OPTIONS] [-- ARGUMENTS]",
    details: "\
The game runs in headless DOSBox-X with a Sound Blaster, at one tick per frame.
ARGUMENTS go to the game. A function's time excludes its callees, unless they
are inlined; mark a function #[inline(never)] to list it separately.",
    operands: 0..=0,
    forwards_arguments: true,
    options: &[SCRIPT, FRAME, PC, COM, OPT_LEVEL, BIN, GAME_DIRECTORY],
    examples: &["profile --script tests/jump.play", "profile --frame 300-400 --pc 486 -- /LEVEL:2"],
    run,
};

fn run(arguments: &Arguments) -> Result<()> {
    let frames = arguments.parse_value(&FRAME)?.map(FrameRange::range);
    let pc: Pc = arguments.parse_value(&PC)?.unwrap_or(Pc::I386);
    let (last_frame, script) =
        match arguments.get_path(&SCRIPT).map(ScriptFile::open).transpose()? {
            Some(file) => (file.script.last_frame(), file.into_input(&arguments.forwarded)),
            None => (DEFAULT_FRAME_COUNT, Script::new(&arguments.forwarded)),
        };
    let frames = frames.unwrap_or(1..=last_frame);

    let build =
        Build { debug_features: DebugFeatures::Profiler, ..arguments.parse_build_options()? };
    let program = arguments.open_game()?.build_program(&build)?;
    let emulator = Emulator::DosBoxX(pc.to_machine());
    let report = &mut progress::create_frame_reporter(&program.name, *frames.end());
    let playback =
        Player::new(&program, &emulator).play(&script.run_at_most_until(*frames.end()), report)?;
    let profile = Profile::read(&playback.profile, &program.functions, frames)?;
    print_line!("{} on an emulated {pc}\n\n{profile}", program.name)
}
