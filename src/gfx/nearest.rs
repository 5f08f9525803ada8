//! Nearest-colour search in a palette.

use core::ops::{Range, RangeInclusive};

use super::{Palette, Rgb};
use crate::Error;
use crate::sys::memory::Block;

impl Palette {
    /// Returns the index of the entry at the least [distance](Rgb::distance) from `colour`. A tie
    /// selects the lowest index.
    pub fn nearest(&self, colour: Rgb) -> u8 {
        self.nearest_in(0..=u8::MAX, colour)
    }

    /// Returns the index among `entries` that is [nearest](Self::nearest) to `colour`, or the start
    /// of `entries` if that range is empty.
    ///
    /// ```
    /// use treize::prelude::*;
    ///
    /// let mut palette = Palette::BLACK;
    /// palette.set_gradient(1..=64, Rgb::new(0, 0, 0), Rgb::new(63, 0, 0));
    /// assert_eq!(palette.nearest(Rgb::new(40, 2, 2)), 41);
    /// assert_eq!(palette.nearest(Rgb::BLACK), 0);
    /// assert_eq!(palette.nearest_in(1..=255, Rgb::BLACK), 1);
    /// ```
    pub fn nearest_in(&self, entries: RangeInclusive<u8>, colour: Rgb) -> u8 {
        let (first, last) = entries.into_inner();
        self.find_nearest(first.into()..u16::from(last.max(first)) + 1, |entry| entry as u8, colour)
    }

    /// Returns the entry nearest to `colour` among `entry_at(index)` for each of `indices`, which
    /// must not be empty.
    #[inline(always)]
    fn find_nearest(&self, indices: Range<u16>, entry_at: impl Fn(u16) -> u8, colour: Rgb) -> u8 {
        let mut min_key = u32::MAX;
        for entry in indices.map(entry_at) {
            min_key = min_key.min(self[entry].distance(colour) << 8 | u32::from(entry));
        }
        min_key as u8
    }
}

/// The log2 of a cell's side at each depth: the colour cube is divided into cells of 16 levels a
/// side, then 8, then 4.
const CELL_BITS: [u8; 3] = [4, 3, 2];
/// The offset in the cache's block of each depth's directory, which has a word for each cell.
const DIRECTORY_OFFSETS: [u16; 3] = [0, 2 * 64, 2 * (64 + 512)];
/// The offset of the recent results, indexed by the low four bits of each level. A result is the
/// entry and a tag of the remaining bits.
const RESULTS_OFFSET: u16 = 2 * (64 + 512 + 4096);
/// The offset of the candidate lists. A list is its length minus one, followed by its entries.
const LISTS_OFFSET: u16 = RESULTS_OFFSET + 2 * 4096;
const BLOCK_BYTES: u16 = 48 * 1024;
/// The maximum number of bytes that one search adds to the lists.
const MAX_BYTES_PER_SEARCH: u16 = CELL_BITS.len() as u16 * 257;

/// A cache that returns the same entries as [`Palette::nearest_in`], many times faster over
/// thousands of colours.
///
/// For each queried cell of the colour cube, the cache lists the few entries that can be nearest to
/// some colour in the cell.
pub(super) struct NearestColourCache<'a> {
    palette: &'a Palette,
    block: Block<u8>,
    /// The end offset of the first list, which has all the entries. `end` is that of the last list.
    first_end: u16,
    end: u16,
}

impl<'a> NearestColourCache<'a> {
    pub fn new(palette: &'a Palette, entries: RangeInclusive<u8>) -> Result<Self, Error> {
        let block = Block::filled(BLOCK_BYTES.into(), 0)?;
        let mut cache = Self { palette, block, first_end: 0, end: LISTS_OFFSET };
        let (first, last) = entries.into_inner();
        // Duplicates are dropped: they never win a tie, and unused entries are often identical.
        let is_new = |&entry: &u8| (first..entry).all(|earlier| palette[earlier] != palette[entry]);
        let mut list = [0; 256];
        let len = list
            .iter_mut()
            .zip((first..=last.max(first)).filter(is_new))
            .map(|(to, entry)| *to = entry)
            .count();
        cache.add_list(&list[..len]);
        cache.first_end = cache.end;
        Ok(cache)
    }

    #[inline(always)]
    pub fn nearest(&mut self, colour: Rgb) -> u8 {
        let [red, green, blue] = colour.levels();
        let offset = RESULTS_OFFSET + 2 * u16::from_le_bytes([red << 4 | green & 15, blue & 15]);
        let tag = 0x80 | red & 0x30 | green >> 4 << 2 | blue >> 4;
        let [mut entry, stored_tag] = self.block.segment().word_unchecked(offset).to_le_bytes();
        if stored_tag != tag {
            let list = match self
                .block
                .segment()
                .word_unchecked(directory_offset(CELL_BITS.len() - 1, colour))
            {
                0 => self.build_cell_lists(colour),
                list => list,
            };
            entry = self.search(list, colour);
            self.block.segment_mut().set_byte_unchecked(offset, entry);
            self.block.segment_mut().set_byte_unchecked(offset + 1, tag);
        }
        entry
    }

    #[inline(always)]
    fn search(&self, list: u16, colour: Rgb) -> u8 {
        let (lists, indices) = (self.block.segment(), self.entry_offsets(list));
        if indices.start + 1 == indices.end {
            return lists.byte_unchecked(indices.start);
        }
        self.palette.find_nearest(indices, |offset| lists.byte_unchecked(offset), colour)
    }

    #[inline(always)]
    fn entry_offsets(&self, list: u16) -> Range<u16> {
        list + 1..list + 2 + u16::from(self.block.segment().byte_unchecked(list))
    }

    /// Builds any missing lists for the cells that contain `colour`, and returns the smallest
    /// cell's list.
    #[inline(never)]
    fn build_cell_lists(&mut self, colour: Rgb) -> u16 {
        if self.end > BLOCK_BYTES - MAX_BYTES_PER_SEARCH {
            (0..RESULTS_OFFSET)
                .for_each(|offset| self.block.segment_mut().set_byte_unchecked(offset, 0));
            self.end = self.first_end;
        }
        let mut list = LISTS_OFFSET;
        for (depth, bits) in CELL_BITS.into_iter().enumerate() {
            let cell = directory_offset(depth, colour);
            list = match self.block.segment().word_unchecked(cell) {
                0 => self.filter_candidates(list, colour, bits),
                known => known,
            };
            self.block.segment_mut().write_unchecked(cell, &list.to_le_bytes());
        }
        list
    }

    /// Adds the candidate list for `colour`'s cell, and returns its offset. An entry of `list` is
    /// dropped if the entry nearest to the cell's centre is closer throughout the cell.
    fn filter_candidates(&mut self, list: u16, colour: Rgb, bits: u8) -> u16 {
        let side = (1 << bits) - 1;
        let low = colour.combine_channels(colour, |level, _| level & !side);
        let best =
            self.palette[self.search(list, low.combine_channels(low, |low, _| low + side / 2))];
        let (mut candidates, mut len) = ([0; 256], 0);
        for offset in self.entry_offsets(list) {
            let entry = self.block.segment().byte_unchecked(offset);
            let candidate = self.palette[entry];
            // The difference of two distances is linear, so the candidate does best at this corner.
            let corner_offset = candidate
                .combine_channels(best, |candidate, best| if candidate > best { side } else { 0 });
            let corner =
                low.combine_channels(corner_offset, |low, corner_offset| low + corner_offset);
            if candidate.distance(corner) <= best.distance(corner) {
                candidates[len] = entry;
                len += 1;
            }
        }
        self.add_list(&candidates[..len])
    }

    fn add_list(&mut self, entries: &[u8]) -> u16 {
        let (list, mut lists) = (self.end, self.block.segment_mut());
        lists.set_byte_unchecked(list, (entries.len() - 1) as u8);
        lists.write_unchecked(list + 1, entries);
        self.end += 1 + entries.len() as u16;
        list
    }
}

/// Returns the offset of the directory word for the cell at `depth` that contains `colour`.
#[inline(always)]
fn directory_offset(depth: usize, colour: Rgb) -> u16 {
    let (bits, [red, green, blue]) = (CELL_BITS[depth], colour.levels());
    let append = |index: u16, level: u8| index << (6 - bits) | u16::from(level >> bits);
    DIRECTORY_OFFSETS[depth] + 2 * append(append(append(0, red), green), blue)
}
