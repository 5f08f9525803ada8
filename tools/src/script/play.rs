//! Plays a script, in an emulator or on the host.

#[cfg(feature = "test-support")]
use std::process::Command;
use std::time::Duration;
#[cfg(feature = "test-support")]
use std::{env, fs};

use treize::game::Rate;
use treize::harness::{Action, DUMP_FILE, PROFILE_FILE, RATES_FILE, SCRIPT_FILE};

use super::{Script, Shot};
#[cfg(feature = "test-support")]
use crate::base::temp_directory::TempDirectory;
use crate::cargo::Program;
#[cfg(feature = "test-support")]
use crate::cargo::{Build, Game};
use crate::emulator::Emulator;
use crate::{Context, Result, bail};

/// The settings for playing a script in an emulator.
pub struct Player<'a> {
    /// The program, which must be a test build.
    pub program: &'a Program,
    /// The emulator that runs the program.
    pub emulator: &'a Emulator,
    /// Whether to use DOSBox-X's captures, which need ImageMagick. Otherwise the program dumps
    /// video memory and the DAC.
    pub captures: bool,
    /// The time limit of one frame by the host's clock, after which the game counts as hung.
    pub frame_timeout: Duration,
}

/// The screenshots and the output of one run of a script.
pub struct PlaybackResult {
    /// The screenshots, in frame order.
    pub shots: Vec<Shot>,
    /// The game's tick rate in hertz at each screenshot.
    pub rates: Vec<u16>,
    /// The text that the game printed.
    pub output: String,
    /// The profile data of a profiling build, or empty for another build.
    pub profile: Vec<u8>,
}

impl PlaybackResult {
    /// Creates a result. `read` returns the bytes of a file that the game wrote, or none if it is
    /// absent.
    fn new(shots: Vec<Shot>, output: String, read: impl Fn(&str) -> Vec<u8>) -> Self {
        let mut rates: Vec<_> =
            read(RATES_FILE).as_chunks().0.iter().copied().map(u16::from_le_bytes).collect();
        // Captures have no rate.
        rates.resize(shots.len(), Rate::USUAL.ticks_per_second());
        Self { shots, rates, output, profile: read(PROFILE_FILE) }
    }
}

impl<'a> Player<'a> {
    /// The default frame timeout, which at an emulator's full speed equals minutes on a 386.
    pub const FRAME_TIMEOUT: Duration = Duration::from_secs(30);

    /// Creates a player with the default frame timeout and without DOSBox-X captures.
    pub fn new(program: &'a Program, emulator: &'a Emulator) -> Self {
        Self { program, emulator, captures: false, frame_timeout: Self::FRAME_TIMEOUT }
    }

    /// Plays `script`, and periodically calls `report` with the number of frames presented.
    ///
    /// # Errors
    ///
    /// Fails if the game hangs, crashes, panics or does not exit as `script` requires.
    pub fn play(&self, script: &Script, report: &mut dyn FnMut(u32)) -> Result<PlaybackResult> {
        /// Over ten times Bochs's time per frame. Bochs has no other timeout.
        const TIME_LIMIT_PER_FRAME: Duration = Duration::from_millis(250);
        let screenshot_action = if self.captures { Action::Capture } else { Action::Dump };
        let job = self
            .program
            .create_job(&script.arguments)
            .file(SCRIPT_FILE, script.to_bytes(screenshot_action));
        let time_limit =
            self.frame_timeout.saturating_mul(2) + TIME_LIMIT_PER_FRAME * script.last_frame();
        let job = job.frame_timeout(self.frame_timeout).timeout(time_limit);

        let outcome = self.emulator.run_with_progress(&job, report)?;
        let shots = if self.captures {
            let shots = outcome.captures().iter().map(|path| Shot::open(path));
            shots.collect::<Result<_>>().context("DOSBox-X's capture")?
        } else {
            Shot::from_dumps(&outcome.file(DUMP_FILE).unwrap_or_default())
        };
        let run = &outcome.runs()[0];
        let output = run.text() + &self.program.functions.describe_faults(&run.text());
        let result =
            PlaybackResult::new(shots, output, |name| outcome.file(name).unwrap_or_default());
        script.check_result(run.code.into(), outcome.frame_count(), result).context(self.emulator)
    }
}

impl Script {
    /// Builds the game and plays it in an emulator, with captures if that is DOSBox-X.
    #[cfg(feature = "test-support")]
    pub fn play(&self, game: &Game, build: &Build, emulator: &Emulator) -> Result<Vec<Shot>> {
        let program = game.build_program(&Build { harness: true, ..build.clone() })?;
        let captures = matches!(emulator, Emulator::DosBoxX(_));
        let player = Player { captures, ..Player::new(&program, emulator) };
        Ok(player.play(self, &mut |_| {})?.shots)
    }

    /// Plays the game on the host's simulated PC.
    #[cfg(feature = "test-support")]
    pub fn play_on_host(&self, game: &Game, build: &Build) -> Result<Vec<Shot>> {
        let temp_directory = TempDirectory::new()?;
        let program = temp_directory.path().join("game").with_extension(env::consts::EXE_EXTENSION);
        game.build_for_host(&Build { harness: true, ..build.clone() }, &program)?;
        for (path, bytes) in game.read_data_files(build)? {
            temp_directory.write(path.replace('\\', "/"), bytes)?;
        }
        temp_directory.write(SCRIPT_FILE, self.to_bytes(Action::Dump))?;
        let mut command = Command::new(&program);
        let process_output =
            command.args(&self.arguments).current_dir(temp_directory.path()).output();
        let process_output = process_output.context("the game")?;
        let read = |name: &str| fs::read(temp_directory.path().join(name)).unwrap_or_default();
        let output =
            String::from_utf8_lossy_owned([process_output.stdout, process_output.stderr].concat());
        let result = PlaybackResult::new(Shot::from_dumps(&read(DUMP_FILE)), output, read);
        let frames = crate::emulator::read_frame_count(temp_directory.path()).unwrap_or(0);
        Ok(self
            .check_result(process_output.status.code().unwrap_or(-1), frames, result)
            .context("the host")?
            .shots)
    }

    /// Returns `result` if exiting with `code` after `frames` presented frames satisfies the
    /// script.
    fn check_result(
        &self,
        code: i32,
        frames: u32,
        result: PlaybackResult,
    ) -> Result<PlaybackResult> {
        /// The number of final output lines that an error quotes.
        const QUOTED_LINE_COUNT: usize = 20;
        let exited = format!("the game exited with {code} in frame {}", frames + 1);
        let problem = match (self.exit, self.shots.get(result.shots.len())) {
            (_, Some(frame)) => format!("{exited}, before the shot of frame {frame}"),
            (Some((exit_frame, _)), _) if frames > exit_frame => {
                format!("the game still ran after frame {exit_frame}")
            }
            (Some((_, expected_code)), _) if code != expected_code.into() => {
                format!("{exited}, not with {expected_code}")
            }
            (None, _) if code != 0 || (frames < self.last_frame() && !self.may_end_early) => exited,
            _ => return Ok(result),
        };
        let lines: Vec<_> = result.output.lines().collect();
        let last_lines = &lines[lines.len().saturating_sub(QUOTED_LINE_COUNT)..];
        bail!("{}", [&[&*problem], last_lines].concat().join("\n"))
    }
}
