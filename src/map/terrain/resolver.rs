//! Computes tiles from cells, one row of a vertical strip at a time.
//!
//! A *column* packs three cells, one byte each from the lowest: the row below, the current row and
//! the row above. A byte has a bit for each pair whose influencer is that cell's terrain. Three
//! columns form a cell's neighbourhood.

use super::cell::hash_position;
use super::map::EMPTY_RECT;
use super::{Cell, Terrain, TerrainMap, TerrainSet, TransitionShape};
use crate::math::{Point, Rect};

/// The maximum width of a strip, in cells.
const MAX_STRIP_WIDTH: usize = 128;
const EACH_ROW: u32 = 0x01_0101;

/// Returns the mask of the bits in a column that influence `terrain`.
#[inline(always)]
pub(super) fn get_influence_mask(set: &TerrainSet, terrain: Terrain) -> u32 {
    u32::from(set.influenced_mask(terrain)) * EACH_ROW
}

/// Returns the index of the pair that influences a cell, from 0, and the transition shape.
/// `columns` is the cell's neighbourhood, and `influences` is from [`get_influence_mask`]. With two
/// pairs, the shape is `ERROR`.
#[inline(always)]
pub(super) fn get_pair_and_shape(columns: [u32; 3], influences: u32) -> (u32, TransitionShape) {
    /// A multiplier that gathers three bits from each of three bytes into the top nine bits.
    const GATHER: u32 = 1 << 29 | 1 << 18 | 1 << 7;
    let [left, middle, right] = columns;
    let (left, middle, right) = (left & influences, middle & influences, right & influences);
    let rows = left | middle | right;
    let pair = (rows | 1 << 31).trailing_zeros() % 8;
    if rows >> pair & !EACH_ROW != 0 {
        return (pair, TransitionShape::ERROR);
    }
    let rows = (left + 2 * middle + 4 * right) >> pair;
    (pair, TransitionShape::from_neighbourhood(rows.wrapping_mul(GATHER) >> 23))
}

/// A resumable pass that resolves an area, and yields each cell that breaks a rule.
///
/// The map may change between calls, provided that the affected cells are resolved again
/// afterwards.
pub(super) struct Resolver {
    area: Rect,
    /// The first cell of the row that was resolved last.
    position: Point,
    width: usize,
    /// The columns from one before the strip to one after it, and two spare columns.
    columns: [u32; MAX_STRIP_WIDTH + 4],
    cells: [u8; MAX_STRIP_WIDTH + 4],
    words: [[u8; 2]; MAX_STRIP_WIDTH],
    /// The x offsets of the row's influenced cells, and finally of its `violation_count` broken
    /// cells.
    cell_list: [u8; 256],
    violation_count: usize,
    reported_count: usize,
    /// Tables indexed by terrain: its bits in a column, its influence mask, and its tile map word
    /// minus the cell's byte times `word_step`.
    influencer_masks: [u32; Terrain::MOST],
    influences: [u32; Terrain::MOST],
    plain_words: [u32; Terrain::MOST],
    word_step: u32,
    first_transition_word: u32,
}

impl Resolver {
    /// Creates a resolver. [`load_tables`](Self::load_tables) is separate and works in place,
    /// because moving the struct would double its stack use.
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            area: EMPTY_RECT,
            position: Point::ZERO,
            width: 0,
            columns: [0; MAX_STRIP_WIDTH + 4],
            cells: [0; MAX_STRIP_WIDTH + 4],
            words: [[0; 2]; MAX_STRIP_WIDTH],
            cell_list: [0; 256],
            violation_count: 0,
            reported_count: 0,
            influencer_masks: [0; Terrain::MOST],
            influences: [0; Terrain::MOST],
            plain_words: [0; Terrain::MOST],
            word_step: 0,
            first_transition_word: 0,
        }
    }

    /// Fills the tables for the terrain set and tile size of `map`.
    #[inline(never)]
    pub fn load_tables(&mut self, map: &TerrainMap) {
        self.word_step = map.tiles.encode_id(0).into();
        self.first_transition_word = map.tiles.encode_id(map.set.plain_tile_count()).into();
        for terrain in map.set.terrains() {
            let (index, cell) = (terrain.index(), Cell::new(terrain, 0));
            self.influencer_masks[index] = map.set.influencer_mask(terrain).into();
            self.influences[index] = get_influence_mask(&map.set, terrain);
            let word = map.tiles.encode_id(map.set.plain_tile(cell));
            self.plain_words[index] =
                u32::from(word).wrapping_sub(u32::from(cell.0) * self.word_step);
        }
    }

    /// Starts a pass over `area`, which must be inside the map.
    pub fn start(&mut self, area: Rect) {
        (self.area, self.position, self.width) = (area, Point::new(area.left, area.bottom), 0);
    }

    /// Resolves rows up to the next cell that breaks a rule, and returns that cell, or `None` at
    /// the end.
    #[inline(never)]
    pub fn next_violation(&mut self, map: &mut TerrainMap) -> Option<Point> {
        while self.reported_count == self.violation_count {
            self.position.y += 1;
            if self.position.y >= self.area.bottom {
                self.position = Point::new(self.position.x + self.width as i32, self.area.top);
                if self.position.x >= self.area.right {
                    return None;
                }
                self.width = MAX_STRIP_WIDTH.min((self.area.right - self.position.x) as usize);
                self.load_row(map, self.position.y - 1);
                self.load_row(map, self.position.y);
            }
            self.load_row(map, self.position.y + 1);
            self.resolve_row(map);
        }
        self.reported_count += 1;
        Some(
            self.position
                + Point::new(self.cell_list[(self.reported_count - 1) % MAX_STRIP_WIDTH].into(), 0),
        )
    }

    /// Shifts row `y` into the columns, as their bottom row.
    #[inline(never)]
    fn load_row(&mut self, map: &TerrainMap, y: i32) {
        let (size, len) = (map.cells(), self.width.min(MAX_STRIP_WIDTH) + 2);
        if y < 0 || y >= size.bottom {
            return self.columns[..len].iter_mut().for_each(|column| *column <<= 8);
        }
        let first = usize::from(self.position.x == 0);
        let end = len - usize::from(self.position.x + self.width as i32 == size.right);
        map.row(y).read_unchecked(
            (self.position.x - 1 + first as i32) as u16,
            &mut self.cells[first..end],
        );
        self.shift_in(len);
        // Cells outside the map influence nothing.
        if first > 0 {
            self.columns[0] = 0;
        }
        if end < len {
            self.columns[end] = 0;
        }
    }

    #[inline(never)]
    fn shift_in(&mut self, len: usize) {
        for_each_unrolled(
            len.min(MAX_STRIP_WIDTH + 2),
            #[inline(always)]
            |x| {
                let influencer_mask = self.influencer_masks[usize::from(self.cells[x] / 16)];
                self.columns[x] = self.columns[x] << 8 | influencer_mask;
            },
        );
    }

    #[inline(never)]
    fn resolve_row(&mut self, map: &mut TerrainMap) {
        let (Point { x: left, y }, width) = (self.position, self.width.min(MAX_STRIP_WIDTH));
        map.row(y).read_unchecked(left as u16, &mut self.cells[..width]);
        let influenced = self.choose_plain_tiles();
        (self.violation_count, self.reported_count) = (0, 0);
        self.choose_transitions(influenced);
        map.tiles
            .row_mut(y as u16)
            .write_unchecked(2 * left as u16, self.words[..width].as_flattened());
    }

    /// Assigns every cell its plain tile, lists the influenced cells, and returns their count.
    #[inline(never)]
    fn choose_plain_tiles(&mut self) -> usize {
        let mut count = 0;
        for_each_unrolled(
            self.width.min(MAX_STRIP_WIDTH),
            #[inline(always)]
            |x| {
                let cell = usize::from(self.cells[x]);
                let word = (cell as u32).wrapping_mul(self.word_step);
                self.words[x] =
                    (word.wrapping_add(self.plain_words[cell / 16]) as u16).to_le_bytes();
                let around = self.columns[x] | self.columns[x + 1] | self.columns[x + 2];
                if around & self.influences[cell / 16] != 0 {
                    self.cell_list[usize::from(count)] = x as u8;
                    count += 1_u8;
                }
            },
        );
        let cell_list = &self.cell_list[..count.into()];
        cell_list.iter().rposition(|&x| usize::from(x) < self.width).map_or(0, |last| last + 1)
    }

    /// Assigns the first `count` listed cells their transitions, and keeps only the broken cells
    /// listed.
    #[inline(never)]
    fn choose_transitions(&mut self, count: usize) {
        for index in 0..count.min(MAX_STRIP_WIDTH) {
            let x = usize::from(self.cell_list[index]) % MAX_STRIP_WIDTH;
            let columns = [self.columns[x], self.columns[x + 1], self.columns[x + 2]];
            let (pair, shape) =
                get_pair_and_shape(columns, self.influences[usize::from(self.cells[x] / 16)]);
            if shape == TransitionShape::ERROR {
                self.cell_list[self.violation_count % MAX_STRIP_WIDTH] = x as u8;
                self.violation_count += 1;
            } else {
                let variant = hash_position(self.position + Point::new(x as i32, 0), 2);
                let tile = TerrainSet::transition_tile_index(pair, shape, variant);
                self.words[x] =
                    ((self.first_transition_word + tile * self.word_step) as u16).to_le_bytes();
            }
        }
    }
}

/// Visits `0..len` and up to three more indices, unrolled by four to reduce the loop overhead.
#[inline(always)]
fn for_each_unrolled(len: usize, mut visit: impl FnMut(usize)) {
    let mut x = 0;
    while x < len {
        visit(x);
        visit(x + 1);
        visit(x + 2);
        visit(x + 3);
        x += 4;
    }
}
