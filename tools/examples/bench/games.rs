//! Measures the example games' mean frame rates on the PC presets, and writes `target/games.tsv`.
//!
//! Each game is the shipped executable, which paces itself in emulated time and plays its music on
//! a Sound Blaster 16. With `/TIMEDEMO` it prints each scene's frame count and duration.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs;
use std::time::Duration;

use cargo_treize::base::temp_directory::TempDirectory;
use cargo_treize::cargo::{Build, Game};
use cargo_treize::emulator::{Emulator, Job, Pc};
use cargo_treize::script::{Script, ScriptFile};
use cargo_treize::{Context, Result, bail};
use treize::save::SaveFile;

use crate::table::{ABSENT, format_verdict, parse_number, parse_rows, print_table, write_table};

/// The start of each measurement's name, as in `games-386-terrain`.
pub const NAME_PREFIX: &str = "games";
/// The scenes. Columns: name; target frame rates on the 386 and the 486; the fields of a
/// [`Timedemo`]; and the indices, in order of play, of the scenes that the rate covers.
const TARGETS: &str = include_str!("../../../bench/game-targets.tsv");
const PCS: [(&str, Pc); 2] = [("386", Pc::I386), ("486", Pc::I486)];
const RECORDING_FILE: &str = "TIMEDEMO.SAV";

/// One run of a game.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Timedemo {
    /// The game's directory in `examples`.
    game: &'static str,
    /// The command-line argument that opens the scene, or [`ABSENT`].
    argument: &'static str,
    /// The script in the game's `tests` directory that supplies the keys, or [`ABSENT`].
    script: &'static str,
    tick_count: u32,
}

/// The measurement of one scene, from its first frame to its last.
#[derive(Clone, Copy)]
struct SceneTime {
    frame_count: u32,
    milliseconds: u32,
}

/// Measures the scenes that `filters` select, writes the file and prints it.
pub fn measure_and_report(filters: &[&str]) -> Result<()> {
    let mut rows = String::new();
    for (pc_index, (pc_name, pc)) in PCS.into_iter().enumerate() {
        let mut results: HashMap<Timedemo, Vec<SceneTime>> = HashMap::new();
        for row in parse_rows::<8>(TARGETS)?.into_iter().skip(1) {
            let [scene, target_rates @ .., game, argument, script, ticks, scene_indices] = row;
            let name: String = format!("{NAME_PREFIX}-{pc_name}-{scene}");
            if !filters.is_empty() && !filters.iter().any(|filter| name.starts_with(filter)) {
                continue;
            }
            let timedemo =
                Timedemo { game, argument, script, tick_count: ticks.parse().context(&name)? };
            let times: &[SceneTime] = match results.entry(timedemo) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => entry.insert(timedemo.run(pc).context(&name)?),
            };
            let SceneTime { frame_count, milliseconds } =
                sum_scene_times(times, scene_indices).context(&name)?;
            let seconds: f64 = f64::from(milliseconds) / 1000.0;
            let (rate, target) = (f64::from(frame_count) / seconds, target_rates[pc_index]);
            // The targets are whole numbers, and a game at 35 ticks a second cannot exceed 35.04.
            let verdict: &str =
                format_verdict(parse_number(target)?.map(|target| rate.round() >= target));
            rows +=
                &format!("{name}\t{frame_count}\t{seconds:.1}\t{rate:.1}\t{target}\t{verdict}\n");
        }
    }
    if rows.is_empty() {
        return Ok(());
    }
    let table: String = format!("scene\tframes\tseconds\tmean_fps\ttarget\tverdict\n{rows}");
    print_table(&table);
    write_table("games.tsv", &table)
}

/// Adds the elements of `times` at the space-separated `scene_indices`.
fn sum_scene_times(times: &[SceneTime], scene_indices: &str) -> Result<SceneTime> {
    let mut sum = SceneTime { frame_count: 0, milliseconds: 0 };
    for index in scene_indices.split(' ') {
        let Some(time) = times.get(index.parse::<usize>().context(index)?) else {
            bail!("scene index {index} is not less than the scene count, {}", times.len());
        };
        sum.frame_count += time.frame_count;
        sum.milliseconds += time.milliseconds;
    }
    Ok(sum)
}

impl Timedemo {
    /// Runs the game on `pc`, and returns the time of each scene in order of play.
    fn run(self, pc: Pc) -> Result<Vec<SceneTime>> {
        let game = Game::open(crate::get_repository_path("examples").join(self.game))?;
        let mut arguments: Vec<String> = vec![format!("/TIMEDEMO:{}", self.tick_count)];
        arguments.extend((self.argument != ABSENT).then(|| self.argument.into()));
        let mut job: Job = game.build_program(&Build::default())?.create_job(&arguments);
        if self.script != ABSENT {
            let file = ScriptFile::open(&game.directory().join("tests").join(self.script))?;
            job = job.file(RECORDING_FILE, convert_to_recording(&file.script)?);
        }
        let emulator = Emulator::DosBoxX(pc.to_machine());
        let outcome = emulator.run(&job.timeout(Duration::from_secs(900)))?;
        let run = &outcome.runs()[0];
        if run.code != 0 {
            bail!("the game exited with {}\n{}", run.code, run.text());
        }
        run.text().lines().map(parse_scene_time).collect()
    }
}

fn parse_scene_time(line: &str) -> Result<SceneTime> {
    let [frame_count, "frames", "in", milliseconds, "ms"] = line.split(' ').collect::<Vec<_>>()[..]
    else {
        bail!("expected `N frames in T ms`, found `{line}`");
    };
    Ok(SceneTime {
        frame_count: frame_count.parse().context(line)?,
        milliseconds: milliseconds.parse().context(line)?,
    })
}

/// Returns the bytes of a save file with the keys of `script`.
fn convert_to_recording(script: &Script) -> Result<Vec<u8>> {
    let directory = TempDirectory::new()?;
    treize::host::set_program_folder(directory.path());
    SaveFile::new("TIMEDEMO", 1).save(&script.record_keys()?).context(RECORDING_FILE)?;
    fs::read(directory.path().join(RECORDING_FILE)).context(RECORDING_FILE)
}
