//! Compares a short song for each ProTracker effect, tick by tick, with `openmpt123`'s rendering.

use std::fs;

use treize::audio::{Format, Renderer};

use crate::signal::{self, extract_channel, measure_amplitude, measure_cents, measure_frequency};
use crate::{files, load_module, render_bytes};

const FORMAT: Format = Format { rate: 44_100, is_stereo: true };
/// The frame count of one tick at the initial tempo.
const FRAMES_PER_TICK: usize = 882;

// The tolerances: in cents, in 64ths of full volume, and in seconds.
const PITCH_TOLERANCE: f64 = 12.0;
const VOLUME_TOLERANCE: f64 = 2.5;
const DURATION_TOLERANCE: f64 = 0.002;

/// The name and the pattern text of each song. `xB00` is appended to end the song early.
const SONGS: &[(&str, &str)] = &[
    ("notes", "856 i1, 570, 428, 339, 214, 113, 428 i3, 428 i2, +5, 214 i4, +5, 214 i5, +5"),
    ("arpeggio", "428 i1 x047, x037, x0C0, 320 x00F, 254 i3 x059, +1"),
    ("slide up", "428 i1 x104, x110, x100, x140, x1FF, +1"),
    ("slide down", "214 i1 x204, x210, x200, x240, x2FF, +1"),
    (
        "tone portamento",
        "428 i1, 285 x308, x300, +1, x300, x310, 570 x320, x300, 428 i3 x300, x300",
    ),
    ("vibrato", "428 i1 x448, x400, x40F, x480, +1, x400, 320 x400, x4F2"),
    ("portamento and volume slide", "428 i1, 254 x304, x502, x504, x530, 428 x501, x500"),
    ("vibrato and volume slide", "428 i1 x46A, x602, x604, x630, x600"),
    ("tremolo", "428 i1 xC20, x744, x700, x708, x780, +1, 320 x700, x7FF"),
    ("pan", "428 i1 x800, x840, x880, x8C0, x8FF, 320, xE80, xE84, xE8F"),
    ("offset", "428 i2 x908, +1, 428 i2 x900, 428 i2 x90E, +1, 428 i2, 428 i4 x904, +2"),
    ("volume slide", "428 i1 xA04, xA08, xA00, xA20, xAF0, xA0F, xA31"),
    ("jump", "428 i1, xB02, 856 / 214 i1, xB03 / 320 i1, xB01 / 254 i1"),
    ("volume", "428 i1 xC10, xC30, xC00, xC7F, xC08, 320, i1, xC20, i3"),
    // Without an E command, OpenMPT assumes NoiseTracker, whose pattern breaks have no row.
    ("break", "428 i1 xE10, xD12, 856 / 113 i1, +11, 320 i1, xB02 | xD02 / 113, +1, 254 i1"),
    ("speed", "428 i1 xF03, 320, 428 xF01, 320, 428 xF1F, 320 xF05, 428"),
    ("zero speed", "428 i1, 320 xF00, 254, 214"),
    (
        "return to order",
        "428 i1 xE10, xB01, 856, 570, 254 i1, xB02 / 320 i1, xB00 | xD04 / 214 i1, +1",
    ),
    ("tempo", "428 i1 xF3F, xC20, xC40, xFFA, xC20, xC40, xF20, xC10, xC40"),
    ("fine slide up", "428 i1 xE1F, xE18, xE10, 320 xE14, xE1F"),
    ("fine slide down", "428 i1 xE2F, xE28, xE20, 320 xE24, xE2F"),
    ("glissando", "428 i1 xE31, 214 x30B, x300, x300, x300, xE30, 428 x30B, x300"),
    ("vibrato waveform", "428 i1 xE41, x468, x400, xE42, x400, x400, xE44, 428 x400, 428 x400"),
    ("finetune", "428 i1 xE57, 428 i1 xE58, 428 i1 xE5C, 320, 428 i1, 428 i3 xE50"),
    ("pattern loop", "428 i1, 320 xE60, 254, 214 xE62, 570, 428 xE60, 320 xE61, 254"),
    ("tremolo waveform", "428 i1 xC20, xE72, x764, x700, xE74, 428 x700, 428 x700"),
    ("retrigger", "113 i2 xE92, xE93, +1, xE94, 113 i2 xE91, xE90"),
    ("fine volume slide", "428 i1 xEBF, xEBF, xEB8, xEA4, xEAF, xEAF, xEAF"),
    ("note cut", "428 i1 xEC3, 428 i1 xEC0, 428 i1 xEC5, 428 i1 xEC7, xEC1"),
    ("note delay", "428 i1, 320 i1 xED3, 214 i3 xED1, 428 i1 xED5, xED2"),
    ("pattern delay", "428 i1 xA03 | xEE2, 320 i1 xEB8 | xEE1, 428 i2 | xEE3, 320 i1 x104 | xEE1"),
    ("sample swap", "428 i6, +1, i4, +4"),
    ("channels", "428 i1, xC00 | 320 i1, | xC00 | 254 i1, | | xC00 | 214 i1"),
];

/// Returns the stereo renderings of the song `text` by the engine and by OpenMPT, in that order.
fn render_with_both_players(name: &str, channels: usize, text: &str) -> [Vec<f64>; 2] {
    let (file, directory) = (
        files::create_module(channels, &format!("{text}, xB00")),
        files::create_test_directory(name),
    );
    fs::write(directory.join("song.mod"), &file).unwrap();
    let options = "--quiet --stdout --batch --samplerate 44100 --filter 1 --subsong 0";
    let mut openmpt = cargo_treize::base::external::OPENMPT.create_command().unwrap();
    let output = openmpt.args(options.split(' ')).arg("song.mod").current_dir(directory).output();
    let mut expected = signal::from_floats(&output.expect("openmpt123 is installed").stdout);
    // OpenMPT appends a fade-out of 0.1 s.
    expected.truncate(expected.len() - 2 * 4410);

    let (music, mut renderer) = (load_module(&file), Renderer::open(FORMAT).unwrap());
    let seconds = expected.len() as f64 / 2.0 / f64::from(FORMAT.rate);
    let actual = music.seconds().unwrap();
    assert!(
        (actual - seconds).abs() < DURATION_TOLERANCE,
        "{name} lasts {actual} s, not {seconds}"
    );
    renderer.play_music_once(&music);
    let actual = signal::from_bytes(&render_bytes(&mut renderer, expected.len()));
    let after = render_bytes(&mut renderer, 2 * FRAMES_PER_TICK);
    assert!(
        after[FRAMES_PER_TICK / 4..].iter().all(|&byte| byte == 128),
        "{name} continues after its end"
    );
    [actual, expected]
}

#[test]
fn protracker_effects_match_openmpt_in_pitch_and_volume() {
    treize::host::set_far_memory(1 << 24);
    let measure_loudness = |wave: &[f64]| {
        measure_amplitude(&extract_channel(wave, 0)) + measure_amplitude(&extract_channel(wave, 1))
    };
    let full =
        render_with_both_players("full", 4, "428 i1").map(|wave| measure_loudness(&wave) / 64.0);
    let wide =
        [(6, "six", "428 i1, xC00 ||||| 1712 i6, ||||| 107 x130"), (8, "eight", "||||||| 428 i1")];
    let songs = SONGS.iter().map(|&(name, text)| (4, name, text)).chain(wide);
    let (mut mismatches, mut max_errors) = (Vec::new(), [0.0_f64; 2]);
    for (channels, name, text) in songs {
        let [actual, expected] = render_with_both_players(name, channels, text);
        let (mut pitched_tick_count, mut previous_volume) = (0, [0.0_f64; 2]);
        for (tick, pair) in actual
            .chunks(2 * FRAMES_PER_TICK)
            .zip(expected.as_chunks::<{ 2 * FRAMES_PER_TICK }>().0)
            .enumerate()
        {
            // Skip the edges of the tick, where OpenMPT ramps its volumes.
            let [actual, expected] =
                [pair.0, pair.1].map(|wave| &wave[96..2 * FRAMES_PER_TICK - 32]);
            for (channel, previous_volume) in previous_volume.iter_mut().enumerate() {
                let (actual, expected) =
                    (extract_channel(actual, channel), extract_channel(expected, channel));
                let (actual_volume, expected_volume) =
                    (measure_amplitude(&actual) / full[0], measure_amplitude(&expected) / full[1]);
                let is_steady = (measure_amplitude(&expected[..200])
                    / measure_amplitude(&expected[600..])
                    - 1.0)
                    .abs()
                    < 0.2;
                let has_pitch = expected_volume > 12.0 && is_steady;
                let detune = if has_pitch {
                    measure_cents(measure_frequency(&actual), measure_frequency(&expected))
                } else {
                    0.0
                };
                // OpenMPT ramps some volume changes over the entire tick.
                let from = std::mem::replace(previous_volume, actual_volume);
                let ramped_volume =
                    ((from * from + from * actual_volume + actual_volume * actual_volume) / 3.0)
                        .sqrt();
                let error = (actual_volume - expected_volume)
                    .abs()
                    .min((ramped_volume - expected_volume).abs());
                pitched_tick_count += u32::from(has_pitch);
                max_errors = [max_errors[0].max(detune), max_errors[1].max(error)];
                if !(detune <= PITCH_TOLERANCE && error <= VOLUME_TOLERANCE) {
                    mismatches.push(format!(
                        "{name}, tick {tick}, side {channel}: {detune:.0} cents off; volume \
                         {actual_volume:.1}, not {expected_volume:.1}"
                    ));
                }
            }
        }
        assert!(pitched_tick_count >= 10, "{name} has fewer than 10 ticks with a measurable pitch");
    }
    println!("at worst {:.1} cents and {:.1} of 64", max_errors[0], max_errors[1]);
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}
