//! Converts a ProTracker module to the layout that the sequencer plays.

use core::ops::Range;
use std::collections::{BTreeMap, BTreeSet};
use std::vec::Vec;

use super::repeat::count_rows_by_order;
use super::{AssetWriter, SECONDS_PER_HOUR, to_message_value, to_ticks};
use crate::Error;
use crate::audio::music::{Cell, Field, Instrument, MAX_TRACK_COUNT, Order, ROWS_PER_PATTERN};
use crate::audio::sequencer::Sequencer;
use crate::audio::track::MAX_VOLUME;
use crate::storage::create_limit_error;
use crate::sys::shared::Shared;

const INITIAL_SPEED: u32 = 6;
const DEFAULT_TEMPO: u16 = 125;
/// The period range of ProTracker's three octaves, which limits the slides of a song that stays
/// within it.
const AMIGA_PERIODS: (u16, u16) = (113, 856);
const ANY_PERIODS: (u16, u16) = (14, 4095);
/// The minimum stored loop length. Shorter loops are unrolled, since each loop end restarts the
/// mixer's kernel.
const MIN_LOOP_LEN: usize = 256;

/// A tracker module: samples, patterns and an order list.
#[derive(Clone, Debug, Default)]
pub struct Module {
    /// The channel count, from 1 to 8.
    pub channels: usize,
    /// The instruments. Instrument 1 is at index 0.
    pub samples: Vec<Sample>,
    /// The patterns. Each has 64 rows of one cell per channel.
    pub patterns: Vec<Vec<Cell>>,
    /// The order list: 1 to 128 pattern indices, in playback order.
    pub orders: Vec<u8>,
    /// The index in `orders` at which playback continues after the last order.
    pub restart: u8,
    /// The initial tempo, from 32 to 1,000, or `None` for 125. A tick lasts 2.5 s divided by it.
    pub tempo: Option<u16>,
}

/// A module's instrument: sample data, loop, volume and tuning.
#[derive(Clone, Debug, Default)]
pub struct Sample {
    /// The signed 8-bit samples, which play once before the loop starts.
    pub data: Vec<i8>,
    /// The range of `data` that loops, or an empty range for no loop.
    #[doc(alias = "loop_range")]
    pub repeat: Range<usize>,
    /// The default volume, from 0 to 64.
    pub volume: u8,
    /// The tuning offset in eighths of a semitone, as a signed nibble.
    pub finetune: u8,
}

impl Module {
    /// Returns an error that names the first field that is out of range.
    fn validate(&self) -> Result<(), Error> {
        let fail = |template: &'static str, values: &[usize]| {
            let values: Vec<i32> = values.iter().copied().map(to_message_value).collect();
            Err(create_limit_error(template, &values))
        };
        let (order_count, restart) = (self.orders.len(), usize::from(self.restart));
        if !(1..=MAX_TRACK_COUNT).contains(&self.channels) {
            return fail("Module: channel count ? is not from 1 to 8", &[self.channels]);
        } else if !(1..=128).contains(&order_count) {
            return fail("Module: order count ? is not from 1 to 128", &[order_count]);
        } else if restart >= order_count {
            return fail(
                "Module: restart ? is not below the order count, ?",
                &[restart, order_count],
            );
        }
        let cell_count = self.channels * usize::from(ROWS_PER_PATTERN);
        for index in self.orders.iter().copied().map(usize::from) {
            let Some(cells) = self.patterns.get(index) else {
                let values = [index, self.patterns.len()];
                return fail("Module: pattern ? is not below the pattern count, ?", &values);
            };
            if cells.len() != cell_count {
                return fail(
                    "Module: pattern ? has ? cells, not ?",
                    &[index, cells.len(), cell_count],
                );
            }
            if let Some(cell) = cells.iter().find(|cell| cell.period > 4095 || cell.instrument > 31)
            {
                let template =
                    "Module: pattern ? has period ? (limit 4095), instrument ? (limit 31)";
                return fail(template, &[index, cell.period.into(), cell.instrument.into()]);
            }
        }
        for (index, Sample { data, repeat, .. }) in self.samples.iter().enumerate() {
            if data.get(repeat.clone()).is_none() {
                let template = "Module: samples[?].repeat, ?..?, is not a range within 0..?";
                return fail(template, &[index, repeat.start, repeat.end, data.len()]);
            }
        }
        Ok(())
    }

    /// Appends the module to `writer` and sets its header fields. Unused patterns and samples are
    /// omitted.
    pub(super) fn write(&self, writer: &mut AssetWriter) -> Result<(), Error> {
        self.validate()?;
        let tempo = self.tempo.unwrap_or(DEFAULT_TEMPO);
        if !(32..=1000).contains(&tempo) {
            let template = "Module: tempo ? is not from 32 to 1000";
            return Err(create_limit_error(template, &[tempo.into()]));
        }
        let pattern = |&number: &u8| &self.patterns[usize::from(number)];
        let cells: BTreeSet<Cell> = self.orders.iter().flat_map(pattern).copied().collect();
        self.write_instruments(&cells.iter().map(|cell| cell.instrument).collect(), writer);

        let is_amiga =
            |period| period == 0 || (AMIGA_PERIODS.0..=AMIGA_PERIODS.1).contains(&period);
        let uses_amiga_range = self.channels == 4 && cells.iter().all(|cell| is_amiga(cell.period));
        let (min_period, max_period) = if uses_amiga_range { AMIGA_PERIODS } else { ANY_PERIODS };
        let index_size = if cells.len() <= 256 { 1 } else { 2 };
        writer.set(Field::TrackCount, self.channels as u32);
        writer.set(Field::OrderCount, self.orders.len() as u32);
        writer.set(Field::Restart, self.restart.into());
        writer.set(Field::MinPeriod, u32::from(min_period) * 4);
        writer.set(Field::MaxPeriod, u32::from(max_period) * 4);
        writer.set(Field::CellIndexSize, index_size as u32);
        writer.set(Field::Cells, writer.size());
        cells.iter().for_each(|cell| writer.push(&[cell.to_bits()]));

        let cell_indices: BTreeMap<Cell, u32> = cells.into_iter().zip(0..).collect();
        let mut offsets = BTreeMap::new();
        for cells in self.orders.iter().map(pattern) {
            offsets.entry(cells).or_insert_with(|| {
                let start = writer.size();
                cells.iter().for_each(|cell| {
                    writer.0.extend(&cell_indices[cell].to_le_bytes()[..index_size])
                });
                start
            });
        }
        let orders = writer.size();
        writer.set(Field::Orders, orders);
        let speed_and_tempo = INITIAL_SPEED | u32::from(tempo) << 8;
        self.orders
            .iter()
            .for_each(|index| writer.push(&[offsets[pattern(index)], 0, speed_and_tempo, 0]));
        for (row_count, order) in count_rows_by_order(&writer.to_shared()?)?.into_iter().zip(0..) {
            writer.write_at(orders + order * Order::LEN + 12, &[row_count]);
        }
        let mut entered_orders = BTreeSet::from([0_u8]);
        simulate_playback(&writer.to_shared()?, |order, seconds, speed_and_tempo| {
            if entered_orders.insert(order) {
                writer.write_at(
                    orders + u32::from(order) * Order::LEN + 4,
                    &[to_ticks(seconds), speed_and_tempo],
                );
            }
        });
        Ok(())
    }

    fn write_instruments(&self, used: &BTreeSet<u8>, writer: &mut AssetWriter) {
        let table = writer.size();
        let count = used.last().map_or(0, |&last| u32::from(last));
        writer.0.resize((table + count * Instrument::LEN) as usize, 0);
        for (sample, number) in
            self.samples.iter().zip(1..=31).filter(|entry| used.contains(&entry.1))
        {
            let Sample { data, repeat, volume, finetune } = sample;
            let start = writer.size();
            writer.0.extend(data.iter().map(|&sample| sample as u8));
            let end = writer.size();
            let mut loop_span = start + repeat.start as u32..start + repeat.end as u32;
            let cycle_len = if repeat.len() < MIN_LOOP_LEN { repeat.len() as u8 } else { 0 };
            if cycle_len != 0 {
                loop_span.start = if loop_span.end == end { loop_span.start } else { end };
                while ((writer.size() - loop_span.start) as usize) < MIN_LOOP_LEN {
                    writer.0.extend(data[repeat.clone()].iter().map(|&sample| sample as u8));
                }
                loop_span.end = writer.size();
            }
            let settings = u32::from_le_bytes([*volume.min(&MAX_VOLUME), *finetune, cycle_len, 0]);
            let offset = table + u32::from(number - 1) * Instrument::LEN;
            writer.write_at(offset, &[start, end, loop_span.start, loop_span.end, settings]);
        }
    }
}

/// Plays `music` once, and calls `on_order_entered` with each order, its start time in seconds, and
/// its packed speed and tempo. Returns the duration in seconds, or `None` if that exceeds an hour.
pub(super) fn simulate_playback(
    music: &Shared,
    mut on_order_entered: impl FnMut(u8, f64, u32),
) -> Option<f64> {
    let (mut sequencer, mut seconds) = (Sequencer::default(), 0.0);
    sequencer.start(music, 0);
    while seconds < SECONDS_PER_HOUR {
        let previous_order = sequencer.position.order;
        let speed_and_tempo = u32::from(sequencer.speed) | u32::from(sequencer.tempo) << 8;
        let tempo = sequencer.tick(music);
        if sequencer.has_repeated {
            return Some(seconds);
        } else if sequencer.position.order != previous_order {
            on_order_entered(sequencer.position.order, seconds, speed_and_tempo);
        }
        seconds += 2.5 / f64::from(tempo);
    }
    None
}
