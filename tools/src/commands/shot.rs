//! `cargo treize shot`.

use std::num::NonZeroU16;
use std::ops::RangeInclusive;
use std::path::Path;
use std::str::FromStr;

use cargo_treize::Result;
use cargo_treize::cargo::{Build, Game};
use cargo_treize::emulator::{Emulator, Machine};
use cargo_treize::import::image::Format;
use cargo_treize::output::{Output, OutputKind};
use cargo_treize::script::{LAST_FRAME, PlaybackResult, Player, Script, ScriptFile};

use super::Command;
use super::game::{BIN, COM, GAME_DIRECTORY, OPT_LEVEL};
use crate::arguments::{Arguments, OptionSpec};
use crate::progress;

const FRAME: OptionSpec =
    OptionSpec::value(&["--frame"], "N[-M]", "A frame number or range; frames start at 1");
const OUTPUT: OptionSpec = OptionSpec::output("F.png", "The output image: PNG, GIF, BMP or PCX");
const EVERY: OptionSpec =
    OptionSpec::value(&["--every"], "N", "In a range, save every Nth frame; by default 2");
pub const SCRIPT: OptionSpec =
    OptionSpec::value(&["--script"], "F.play", "Play this script's keyboard and mouse input");

/// The default GIF frame step. Browsers slow down frames shorter than 2/100 s, such as 1/70 s.
const DEFAULT_FRAME_STEP: u16 = 2;

pub const COMMAND: Command = Command {
    name: "shot",
    summary: "Save a DOSBox-X screenshot of a frame, or a range of frames as a GIF",
    usage: "--frame N[-M] -o F.png [OPTIONS] [-- ARGUMENTS]",
    details: "ARGUMENTS go to the game. A frame is one logic tick, of which there are 70 in a\nsecond unless the game sets its rate. A GIF plays at that rate.",
    operands: 0..=0,
    forwards_arguments: true,
    options: &[FRAME, OUTPUT, EVERY, SCRIPT, COM, OPT_LEVEL, BIN, GAME_DIRECTORY],
    examples: &[
        "shot --frame 70 -o title.png",
        "shot --frame 1-140 --script tests/jump.play -o jump.gif",
        "shot --frame 70 -o reef.png -- /SCENE:sprites",
    ],
    run,
};

#[derive(Clone, Copy)]
pub struct FrameRange {
    first: u32,
    last: u32,
    step: u16,
}

impl FrameRange {
    pub fn from_frame(frame: u32) -> Self {
        Self { first: frame, last: frame, step: DEFAULT_FRAME_STEP }
    }

    pub fn range(self) -> RangeInclusive<u32> {
        self.first..=self.last
    }

    fn iter(self) -> impl Iterator<Item = u32> {
        self.range().step_by(self.step.into())
    }
}

impl FromStr for FrameRange {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        match (first.parse(), last.parse()) {
            (Ok(first @ 1..), Ok(last @ ..=LAST_FRAME)) if first <= last => {
                Ok(Self { last, ..Self::from_frame(first) })
            }
            _ => Err(format!(
                "expected a frame or a range from 1 to {LAST_FRAME}, such as 70 or 1-140"
            )),
        }
    }
}

fn run(arguments: &Arguments) -> Result<()> {
    let frames: FrameRange =
        arguments.parse_value(&FRAME)?.ok_or_else(|| arguments.missing_option_error(&FRAME))?;
    let step = arguments.parse_value(&EVERY)?.map_or(frames.step, NonZeroU16::get);
    let (frames, output) = (FrameRange { step, ..frames }, arguments.require_path(&OUTPUT)?);
    if Format::from_path(output)? != Format::Gif && frames.first != frames.last {
        return Err(arguments.usage_error("a range needs an output that ends in .gif"));
    } else if (frames.last - frames.first) / u32::from(step) >= PlaybackResult::MAX_GIF_FRAME_COUNT
    {
        let max_count = PlaybackResult::MAX_GIF_FRAME_COUNT;
        let count = (frames.last - frames.first) / u32::from(step) + 1;
        let problem = format!(
            "--frame selects {count} images, and a GIF's limit is {max_count}; raise --every"
        );
        return Err(arguments.usage_error(problem));
    }
    let script = match arguments.get_path(&SCRIPT) {
        Some(path) => ScriptFile::open(path)?.into_input(&arguments.forwarded),
        None => Script::new(&arguments.forwarded),
    };
    let inputs: Vec<&Path> =
        arguments.get_path(&SCRIPT).into_iter().chain([arguments.get_game_directory()]).collect();
    let output = Output::check(output, OutputKind::Screenshot, &inputs)?;
    let (game, build) = (arguments.open_game()?, arguments.parse_build_options()?);
    output.write_with(|path| {
        save_screenshots(&game, &build, script, frames, Machine::default(), path)
    })
}

pub fn save_screenshots(
    game: &Game,
    build: &Build,
    script: Script,
    frames: FrameRange,
    machine: Machine,
    output: &Path,
) -> Result<()> {
    let FrameRange { first, last, step } = frames;
    let program = game.build_program(&Build { harness: true, ..build.clone() })?;
    let emulator = Emulator::DosBoxX(machine);
    // An emulator capture pauses the game, and needs ImageMagick to decode it.
    let captures = first == last && Format::from_path(output)? != Format::Pcx;
    let player = Player { captures, ..Player::new(&program, &emulator) };
    let script = frames.iter().fold(script, Script::shot);
    let playback =
        player.play(&script, &mut progress::create_frame_reporter(&program.name, last))?;
    if first == last {
        playback.shots[0].save(output)?;
        print_line!("Frame {first} is in {}", output.display())?;
        return Ok(());
    }
    let count = playback.save_gif(output, step)?;
    print_line!(
        "Frames {first} to {last}, in steps of {step}, are {count} images in {}",
        output.display()
    )
}
