//! Generates the sound and song files that the tests read.

use std::f64::consts::TAU;
use std::path::{Path, PathBuf};

use cargo_treize::base::external::SOX;
use treize::audio::build::{Log, Write};

/// The test tune: the frequencies in hertz of instrument 1 at periods 428 and 320, and the duration
/// of four rows in seconds.
pub const TUNE: ([f64; 2], f64) = ([517.95, 692.75], 0.48);

/// Creates an empty directory for the test `name`.
pub fn create_test_directory(name: &str) -> PathBuf {
    crate::common::create_empty_directory(&format!("sound/{name}"))
}

/// Returns the contents of the file `name` in `tools/tests/sound/data`.
pub fn read_fixture(name: &str) -> Vec<u8> {
    std::fs::read(crate::common::get_repository_path("tools/tests/sound/data").join(name)).unwrap()
}

/// Runs SoX with `arguments` in `directory`, and returns its standard output.
pub fn run_sox(directory: &Path, arguments: &str) -> Vec<u8> {
    let mut sox = SOX.create_command().unwrap();
    let output = sox.arg("-R").args(arguments.split(' ')).current_dir(directory).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// Returns each instrument's samples, loop start, loop length, volume and finetune.
fn create_instruments() -> [(Vec<u8>, usize, usize, u8, u8); 6] {
    let create_sine = |len: usize, cycle: f64, envelope: &dyn Fn(f64) -> f64| {
        let sample =
            |index: usize| (index as f64 / cycle * TAU).sin() * envelope(index as f64 / len as f64);
        (0..len).map(|index| (sample(index) * 127.0).round() as i8 as u8).collect::<Vec<_>>()
    };
    [
        (create_sine(16, 16.0, &|_| 1.0), 0, 16, 64, 0),
        (create_sine(4096, 16.0, &|progress| 1.0 - progress), 0, 2, 64, 0),
        (create_sine(16, 16.0, &|_| 1.0), 0, 16, 40, 0xB),
        (create_sine(2048, 16.0, &|progress| 1.0 - progress * 0.7), 1024, 512, 64, 5),
        (create_sine(2048, 16.0, &|progress| 0.4 + progress * 0.6), 0, 512, 64, 0),
        (create_sine(1200, 12.0, &|_| 1.0), 0, 1200, 48, 0),
    ]
}

/// Encodes `text` as a MOD file with the test instruments, whose patterns play in sequence.
///
/// `/` ends a pattern, `,` a row and `|` a channel. A cell has any of a period (`428`), an
/// instrument (`i1`) and an effect (`xC20`). `+3` adds three empty rows, and `*3` repeats the
/// previous row three times.
pub fn create_module(channels: usize, text: &str) -> Vec<u8> {
    let mut file = vec![0; 20];
    let instruments = create_instruments();
    for number in 0..31 {
        let (data, start, len, volume, finetune) =
            instruments.get(number).cloned().unwrap_or((vec![], 0, 2, 0, 0));
        let encode_length = |bytes: usize| (bytes as u16 / 2).to_be_bytes();
        file.extend([0; 22]);
        file.extend(
            [
                encode_length(data.len()),
                [finetune, volume],
                encode_length(start),
                encode_length(len),
            ]
            .concat(),
        );
    }
    let count = text.split('/').count() as u8;
    file.extend([count, 0]);
    file.extend((0..128).map(|order| if order < count { order } else { 0 }));
    file.extend(if channels == 4 { "M.K.".into() } else { format!("{channels}CHN") }.bytes());
    for pattern in text.split('/') {
        let mut rows: Vec<Vec<u8>> = Vec::new();
        for row in pattern.split(',').map(str::trim) {
            let (row_bytes, repeat_count) = match row.split_at_checked(1) {
                Some(("+", repeat_count)) => (vec![], repeat_count.parse().unwrap()),
                Some(("*", repeat_count)) => {
                    (rows.last().unwrap().clone(), repeat_count.parse().unwrap())
                }
                _ => (row.split('|').flat_map(encode_cell).collect(), 1),
            };
            rows.extend(vec![row_bytes; repeat_count]);
        }
        rows.resize(64, vec![]);
        rows.iter_mut().for_each(|row| row.resize(channels * 4, 0));
        file.extend(rows.concat());
    }
    file.extend(instruments.into_iter().flat_map(|(data, ..)| data));
    file
}

fn encode_cell(text: &str) -> [u8; 4] {
    let bits = text.split_whitespace().map(|word| match word.split_at(1) {
        ("i", number) => number.parse::<u32>().unwrap() << 12,
        ("x", effect) => u32::from_str_radix(effect, 16).unwrap(),
        _ => word.parse::<u32>().unwrap() << 16,
    });
    bits.sum::<u32>().to_be_bytes()
}

/// Returns a MOD file that plays [`TUNE`] on the left channel, with no gap between notes.
pub fn create_tune_module() -> Vec<u8> {
    create_module(
        4,
        "428 i1, +3, 320 x3FF, +3, 428 x3FF, +2, xB01 / 320 x3FF, +3, 428 x3FF, +2, xB01",
    )
}

/// Returns an OPL2 log that plays [`TUNE`] as one sustained sine wave.
pub fn create_tune_log() -> Log {
    let mut writes = Vec::new();
    let organ = [(0x40, 0x3F), (0x23, 0x21), (0x43, 0), (0x63, 0xF0), (0x83, 0x00)];
    writes.extend(organ.map(|(register, value)| Write { seconds: 0.0, register, value }));
    for (hertz, seconds) in TUNE.0.into_iter().zip([0.0, TUNE.1]) {
        // In block 4, one unit of the F-number is 49,716 / 65,536 Hz.
        let [low, high] = ((hertz * 65_536.0 / 49_716.0).round() as u16).to_le_bytes();
        let note = [(0xA0, low), (0xB0, 0x30 | high)];
        writes.extend(note.map(|(register, value)| Write { seconds, register, value }));
    }
    Log { writes, seconds: 2.0 * TUNE.1, ..Log::default() }
}

/// Pairs each write in `log` with the delay that follows it, in ticks of `rate` hertz.
fn pair_with_delays(log: &Log, rate: f64) -> impl Iterator<Item = (Write, u16)> {
    let next = log.writes.iter().skip(1).map(|write| write.seconds).chain([log.seconds]);
    let ticks = move |seconds: f64| (seconds * rate).round() as u32;
    log.writes
        .iter()
        .zip(next)
        .map(move |(&write, next)| (write, (ticks(next) - ticks(write.seconds)) as u16))
}

pub fn encode_imf(log: &Log, rate: f64, has_length: bool) -> Vec<u8> {
    let mut commands = vec![0; 4];
    for (write, delay) in pair_with_delays(log, rate) {
        commands.extend([[write.register, write.value], delay.to_le_bytes()].concat());
    }
    let len = (commands.len() as u16).to_le_bytes();
    if has_length { [&len[..], &commands, b"\x1Atitle\0"].concat() } else { commands }
}

pub fn encode_vgm(log: &Log) -> Vec<u8> {
    let mut file = vec![0; 0x80];
    let mut fields =
        vec![(0, u32::from_le_bytes(*b"Vgm ")), (8, 0x151), (0x34, 0x4C), (0x50, 3_579_545)];
    for (index, (write, delay)) in pair_with_delays(log, 44_100.0).enumerate() {
        if index == log.loop_write {
            fields.push((0x1C, file.len() as u32 - 0x1C));
        }
        file.extend([0x5A, write.register, write.value]);
        match delay {
            0 => {}
            1..=16 => file.push(0x6F + delay as u8),
            735 => file.push(0x62),
            882 => file.push(0x63),
            _ => file.extend([0x61, delay as u8, (delay >> 8) as u8]),
        }
    }
    file.push(0x66);
    fields.iter().for_each(|&(offset, value)| {
        file[offset..offset + 4].copy_from_slice(&value.to_le_bytes())
    });
    file
}
