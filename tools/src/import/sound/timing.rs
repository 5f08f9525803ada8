//! The timing conventions of a MOD file, which the format does not declare.

use treize::audio::Music;
use treize::audio::build::{Cell, Module};

const SET_SPEED_OR_TEMPO: u8 = 0xF;
/// The engine's command for a speed of any size.
const SET_SPEED: u8 = 0xE;
/// ProTracker reads an `Fxx` argument from this value up as a tempo.
const MIN_TEMPO: u8 = 0x20;

/// Returns the tempo that a 15-sample file's byte 471 selects, or `None` for the 50 Hz default.
pub fn convert_soundtracker_tempo(byte: u8) -> Option<u16> {
    /// A PAL Amiga's CIA timer counts at this frequency, from `(240 - byte) * 122`.
    const CIA_HERTZ: f64 = 709_379.0;
    const DEFAULT_BYTE: u8 = 120;
    let tick_hertz = || CIA_HERTZ / (f64::from(240 - byte) * 122.0);
    ((1..=220).contains(&byte) && byte != DEFAULT_BYTE).then(|| (tick_hertz() * 2.5).round() as u16)
}

/// Rewrites each `Fxx` as the tracker that wrote `signature` plays it. Returns whether the timing
/// was inferred to be VBlank, where every `Fxx` is a speed.
pub fn convert_speed_commands(module: &mut Module, signature: &[u8]) -> bool {
    for cell in iterate_speed_commands(module) {
        (cell.effect, cell.argument) = match (signature, cell.argument) {
            // Soundtracker reads only the low nibble.
            (b"", argument) => (SET_SPEED_OR_TEMPO, argument & 15),
            (b"FLT4", argument) => (SET_SPEED_OR_TEMPO, argument.min(MIN_TEMPO - 1)),
            (b"N.T." | b"M&K!", argument) => (SET_SPEED, argument),
            (_, argument) => (SET_SPEED_OR_TEMPO, argument),
        };
        // Players ignore `F00`, although ProTracker stops at it.
        if cell.argument == 0 {
            cell.effect = 0;
        }
    }
    let is_vblank = matches!(signature, b"M.K." | b"M!K!") && has_vblank_timing(module);
    if is_vblank {
        apply_vblank_timing(module);
    }
    is_vblank
}

fn iterate_speed_commands(module: &mut Module) -> impl Iterator<Item = &mut Cell> {
    module.patterns.iter_mut().flatten().filter(|cell| cell.effect == SET_SPEED_OR_TEMPO)
}

fn apply_vblank_timing(module: &mut Module) {
    iterate_speed_commands(module).for_each(|cell| cell.effect = SET_SPEED);
}

/// Returns whether `module` was written for VBlank timing. A speed that is misread as a slow tempo
/// makes a song implausibly long. The thresholds are OpenMPT's.
fn has_vblank_timing(module: &Module) -> bool {
    const MIN_MISREAD_SECONDS: f64 = 480.0;
    const MAX_SLOW_TEMPO: u8 = 99;
    let has_command = |row: &[Cell], arguments: std::ops::RangeInclusive<u8>| {
        row.iter()
            .any(|cell| cell.effect == SET_SPEED_OR_TEMPO && arguments.contains(&cell.argument))
    };
    let rows = || module.patterns.iter().flat_map(|pattern| pattern.chunks(module.channels));
    let sets_both =
        |row| has_command(row, 1..=MIN_TEMPO - 1) && has_command(row, MIN_TEMPO..=u8::MAX);
    // Trackers without tempos had no sample above 64 KB.
    if !rows().any(|row| has_command(row, MIN_TEMPO..=MAX_SLOW_TEMPO))
        || rows().any(sets_both)
        || module.samples.iter().any(|sample| sample.data.len() > usize::from(u16::MAX))
    {
        return false;
    }
    let measure_seconds = |module: &Module| {
        let music = Music::from_versions(Some(module), None).ok();
        music.and_then(|music| music.seconds()).unwrap_or(f64::INFINITY)
    };
    let mut score = Module { samples: Vec::new(), ..module.clone() };
    let cia_seconds = measure_seconds(&score);
    apply_vblank_timing(&mut score);
    cia_seconds >= MIN_MISREAD_SECONDS && measure_seconds(&score) < cia_seconds
}
