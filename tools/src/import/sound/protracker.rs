//! Reads ProTracker MOD files, and the variants with other channel or sample counts.

use treize::audio::build::{Cell, Module, Sample};

use super::reject_other_formats;
use super::timing::{convert_soundtracker_tempo, convert_speed_commands};
use crate::{Result, bail};

const TITLE_LEN: usize = 20;
const SAMPLE_HEADER_LEN: usize = 30;
const MAX_ORDER_COUNT: usize = 128;
const SIGNATURE_OFFSET: usize = 1080;
const ROWS_PER_PATTERN: usize = 64;
const CELL_LEN: usize = 4;

const ARPEGGIO: u8 = 0x0;
const SLIDE_UP: u8 = 0x1;
const SLIDE_DOWN: u8 = 0x2;
const PAN: u8 = 0x8;
const COARSE_PAN: u8 = 0x18;
const FILTER: u8 = 0x10;
const INVERT_LOOP: u8 = 0x1F;

/// A parsed module, with notes on where playback differs from a tracker's.
#[derive(Debug)]
pub struct ParsedModule {
    /// The module, converted to the engine's effect commands.
    pub module: Module,
    /// Notes for the asset report, such as effects that the engine ignores.
    pub remarks: Vec<String>,
}

/// Parses the MOD `file`.
pub fn read_module(file: &[u8]) -> Result<ParsedModule> {
    let signature = file.get(SIGNATURE_OFFSET..SIGNATURE_OFFSET + 4).unwrap_or_default();
    let channels = parse_channel_count(signature)?;
    if channels.is_none() {
        reject_other_formats(file, "a ProTracker MOD")?;
    }
    // Soundtracker's files have 15 samples and no signature.
    let (sample_count, signature_len) = if channels.is_some() { (31, 4) } else { (15, 0) };
    let order_table_offset = TITLE_LEN + sample_count * SAMPLE_HEADER_LEN;
    let patterns_offset = order_table_offset + 2 + MAX_ORDER_COUNT + signature_len;
    let Some([order_count, restart, orders @ ..]) =
        file.get(order_table_offset..order_table_offset + 2 + MAX_ORDER_COUNT)
    else {
        bail!("the file is truncated at {} bytes, within its header; copy it again", file.len());
    };
    let (headers, order_count) =
        (file[TITLE_LEN..order_table_offset].as_chunks().0, usize::from(*order_count));
    let is_valid_header = |header: &[u8; SAMPLE_HEADER_LEN]| header[24] == 0 && header[25] <= 64;
    let has_valid_orders =
        (1..=MAX_ORDER_COUNT).contains(&order_count) && orders.iter().all(|&index| index < 64);
    if channels.is_none() && !(has_valid_orders && headers.iter().all(is_valid_header)) {
        bail!("not a ProTracker MOD: the file has no signature such as `M.K.` at byte 1080");
    } else if !(1..=MAX_ORDER_COUNT).contains(&order_count) {
        bail!("the file is corrupt: the order count, {order_count}, is not from 1 to 128");
    }

    let is_soundtracker = channels.is_none();
    let samples_len: usize = headers.iter().map(|header| read_length_field(header, 22)).sum();
    let count_patterns =
        |orders: &[u8]| orders.iter().max().map_or(0, |&index| usize::from(index) + 1);
    let has_eight_channels = signature == b"M.K."
        && *restart == 0
        && is_mods_grave(&file[patterns_offset..], headers, count_patterns(orders), samples_len);
    let channels = if has_eight_channels { 8 } else { channels.unwrap_or(4) };
    let pattern_len = ROWS_PER_PATTERN * channels * CELL_LEN;
    let compute_patterns_end =
        |orders: &[u8]| patterns_offset + count_patterns(orders) * pattern_len;
    // Orders beyond the song's end count towards the stored patterns, unless they are garbage.
    let (all_end, played_end) =
        (compute_patterns_end(orders), compute_patterns_end(&orders[..order_count]));
    let has_garbage_orders = played_end + samples_len == file.len() || all_end > file.len();
    let samples_offset = if has_garbage_orders { played_end } else { all_end };
    let Some(patterns) = file.get(patterns_offset..samples_offset) else {
        bail!(
            "the file is truncated: its patterns end at byte {samples_offset}, but its size is {} \
             bytes; copy it again",
            file.len()
        );
    };
    let missing_byte_count = (samples_offset + samples_len).saturating_sub(file.len());
    // Many files lack the end of their last sample, which players pad with silence.
    let last_sample_len = headers
        .iter()
        .map(|header| read_length_field(header, 22))
        .rfind(|&len| len > 2)
        .unwrap_or(0);
    if missing_byte_count > 64 && missing_byte_count >= last_sample_len {
        bail!(
            "the file is truncated: {missing_byte_count} bytes of its samples are missing; copy \
             it again"
        );
    }

    let mut data = &file[samples_offset..];
    let samples = headers.iter().map(|header| read_sample(header, &mut data, is_soundtracker));
    let parse_pattern = |pattern: &[u8]| pattern.as_chunks().0.iter().map(parse_cell).collect();
    let mut module = Module {
        channels,
        samples: samples.collect::<Result<_>>()?,
        patterns: patterns.chunks(pattern_len).map(parse_pattern).collect(),
        orders: orders[..order_count].into(),
        // ProTracker writes 127 here, NoiseTracker 120, and Soundtracker its tempo.
        restart: if usize::from(*restart) < order_count.min(120) && !is_soundtracker {
            *restart
        } else {
            0
        },
        tempo: convert_soundtracker_tempo(*restart).filter(|_| is_soundtracker),
    };
    for (number, pattern) in module.patterns.iter().enumerate() {
        if let Some(cell_index) = pattern.iter().position(|cell| cell.instrument > 31)
            && module.orders.contains(&(number as u8))
        {
            let (row, instrument) = (cell_index / channels, pattern[cell_index].instrument);
            bail!(
                "the file is corrupt: pattern {number}, row {row} has instrument {instrument}, \
                 and the limit is 31"
            );
        }
    }
    normalise_panning(&mut module);
    if is_soundtracker {
        convert_ultimate_soundtracker_effects(&mut module);
    }
    let mut remarks = list_ignored_effects(&module);
    if convert_speed_commands(&mut module, if is_soundtracker { b"" } else { signature }) {
        remarks.push("VBlank timing: every Fxx is a speed".into());
    }
    if missing_byte_count > 0 {
        remarks.push(format!("{missing_byte_count} missing bytes of the last sample are silence"));
    }
    Ok(ParsedModule { module, remarks })
}

/// Returns whether an `M.K.` file is from Mod's Grave, which uses that signature for eight
/// channels, and writes no finetunes or default volumes.
///
/// `body` is the file from its first pattern.
fn is_mods_grave(
    body: &[u8],
    headers: &[[u8; SAMPLE_HEADER_LEN]],
    pattern_count: usize,
    samples_len: usize,
) -> bool {
    let patterns_len = pattern_count * ROWS_PER_PATTERN * 8 * CELL_LEN;
    body.len() & !1 == patterns_len + samples_len
        && headers.iter().all(|header| {
            header[24] == 0 && (read_length_field(header, 22) == 0 || header[25] == 64)
        })
        && body[..patterns_len].as_chunks().0.iter().all(|bytes| parse_cell(bytes).instrument <= 31)
}

/// Converts Ultimate Soundtracker's two effects: `1xy` is an arpeggio, and `2xy` slides down by `x`
/// or up by `y`. A 15-sample module with any other effect is from a later tracker, and is not
/// changed.
fn convert_ultimate_soundtracker_effects(module: &mut Module) {
    const MAX_SAMPLE_LEN: usize = 9999;
    let convert_effect = |cell: &Cell| match (cell.effect, cell.argument >> 4, cell.argument & 15) {
        (0, 0, 0) => Some((0, 0)),
        (1, ..) if cell.argument >= 3 => Some((ARPEGGIO, cell.argument)),
        (2, 0, up) => Some((SLIDE_UP, up)),
        (2, down, 0) => Some((SLIDE_DOWN, down)),
        _ => None,
    };
    if module.samples.iter().all(|sample| sample.data.len() <= MAX_SAMPLE_LEN)
        && module.patterns.iter().flatten().all(|cell| convert_effect(cell).is_some())
    {
        for cell in module.patterns.iter_mut().flatten() {
            (cell.effect, cell.argument) = convert_effect(cell).unwrap_or_default();
        }
    }
}

/// Returns the channel count that `signature` declares, or `None` for an unknown signature.
fn parse_channel_count(signature: &[u8]) -> Result<Option<usize>> {
    let count = match *signature {
        [tens @ b'0'..=b'9', ones @ b'0'..=b'9', b'C', b'H' | b'N'] => {
            (tens - b'0') * 10 + ones - b'0'
        }
        [count @ b'0'..=b'9', b'C', b'H', b'N'] | [b'T', b'D', b'Z', count @ b'0'..=b'9'] => {
            count - b'0'
        }
        _ => match signature {
            b"M.K." | b"M!K!" | b"M&K!" | b"N.T." | b"FLT4" => 4,
            b"OKTA" | b"OCTA" | b"CD81" => 8,
            b"FLT8" => bail!("Startrekker's FLT8 is not supported; save it again as an 8CHN MOD"),
            _ => return Ok(None),
        },
    };
    if !(1..=8).contains(&count) {
        bail!("the module has {count} channels, and the mixer supports 1 to 8; remove some");
    }
    Ok(Some(count.into()))
}

/// Returns the length in bytes that `header` stores at `offset` as a count of 16-bit words.
fn read_length_field(header: &[u8; SAMPLE_HEADER_LEN], offset: usize) -> usize {
    usize::from(u16::from_be_bytes([header[offset], header[offset + 1]])) * 2
}

/// Parses the sample that `header` describes, and removes its data from the front of `rest`.
fn read_sample(
    header: &[u8; SAMPLE_HEADER_LEN],
    rest: &mut &[u8],
    is_soundtracker: bool,
) -> Result<Sample> {
    let (len, mut start, loop_len) = (
        read_length_field(header, 22),
        read_length_field(header, 26),
        read_length_field(header, 28),
    );
    if len > 0 && rest.starts_with(b"ADPCM") {
        bail!("the samples are ADPCM-compressed; save the module again without compression");
    }
    let bytes = rest.split_off(..len.min(rest.len())).unwrap_or_default();
    let mut data: Vec<_> = bytes.iter().map(|&byte| byte as i8).collect();
    data.resize(len, 0);
    // Soundtracker stores the loop start in bytes, and some converted files still do.
    if is_soundtracker || (start + loop_len > len && start / 2 + loop_len <= len) {
        start /= 2;
    }
    let mut repeat = start..data.len().min(start + loop_len);
    if repeat.len() <= 2 {
        repeat = 0..0;
    } else if start > 0 {
        // ProTracker plays the entire sample before looping only if the loop starts at 0.
        data.truncate(repeat.end);
    }
    Ok(Sample { data, repeat, volume: header[25], finetune: header[24] & 15 })
}

fn parse_cell(&[a, b, c, argument]: &[u8; CELL_LEN]) -> Cell {
    let (effect, argument) =
        if c & 15 == 0xE { (0x10 | argument >> 4, argument & 15) } else { (c & 15, argument) };
    Cell {
        period: u16::from_be_bytes([a & 15, b]),
        instrument: a & 0xF0 | c >> 4,
        effect,
        argument,
    }
}

/// Rescales the pan effects to the range 0 to FFh, or removes them. Some PC trackers pan from 0 to
/// 80h. The Amiga ignores 8xx, so demos used small values as synchronisation markers.
fn normalise_panning(module: &mut Module) {
    const SURROUND: u8 = 0xA4;
    let get_pan = |cell: &Cell| match cell.effect {
        PAN if cell.argument != SURROUND => Some(cell.argument),
        COARSE_PAN => Some(cell.argument << 4),
        _ => None,
    };
    let max_pan = module.patterns.iter().flatten().filter_map(get_pan).max().unwrap_or(0);
    for cell in module.patterns.iter_mut().flatten() {
        match (cell.effect, max_pan) {
            (PAN | COARSE_PAN, ..0x30) => (cell.effect, cell.argument) = (0, 0),
            (PAN, ..0x90) if cell.argument == SURROUND => cell.argument = 0x80,
            (PAN, ..0x90) => cell.argument = cell.argument.saturating_mul(2),
            _ => {}
        }
    }
}

fn list_ignored_effects(module: &Module) -> Vec<String> {
    let played_cells =
        || module.orders.iter().flat_map(|&number| &module.patterns[usize::from(number)]);
    let uses_filter = played_cells().any(|cell| cell.effect == FILTER && cell.argument & 1 == 0);
    let uses_invert_loop =
        played_cells().any(|cell| cell.effect == INVERT_LOOP && cell.argument != 0);
    let ignored =
        [(uses_filter, "the Amiga's filter (E00)"), (uses_invert_loop, "invert loop (EFx)")];
    let used = ignored.iter().filter(|&&(is_used, _)| is_used);
    used.map(|(_, effect)| format!("{effect} is ignored")).collect()
}
