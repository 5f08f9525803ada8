//! A copy of the tiles on the screen, for finding the cells that have changed.

use crate::gfx::Screen;
use crate::map::Tile;
use crate::map::placement::Placement;
use crate::map::tile_layer::TileLayer;
use crate::math::{Point, Rect};
use crate::sys::segment::SegmentMut;

/// The maximum numbers of columns and rows of cells that the screen overlaps.
const COLUMN_COUNT: usize = Screen::WIDTH as usize / 8 + 1;
const ROW_COUNT: usize = Screen::HEIGHT as usize / 8 + 1;
pub const SNAPSHOT_PARAGRAPHS: u16 = (2 * COLUMN_COUNT * ROW_COUNT).div_ceil(16) as u16;

/// The tile that each cell on the screen showed when it was drawn. Cells are numbered without
/// wrapping, and stored modulo the counts, so scrolling moves no data.
pub struct CellSnapshot<'a>(pub SegmentMut<'a>);

/// Returns the cells of `layer` that the screen overlaps at `scroll`.
pub fn get_visible_cells(layer: TileLayer, scroll: Point) -> Rect {
    let (side, shift) = (i32::from(layer.side()), layer.side().trailing_zeros());
    let get_end = |start: i32, len: i32| {
        (start >> shift) + (((start & (side - 1)) + len + side - 1) >> shift)
    };
    Rect {
        left: scroll.x >> shift,
        top: scroll.y >> shift,
        right: get_end(scroll.x, Screen::WIDTH),
        bottom: get_end(scroll.y, Screen::HEIGHT),
    }
}

impl CellSnapshot<'_> {
    /// Records the tiles that `layer` shows in `cells`, and calls `on_change` with each horizontal
    /// run of cells whose tiles differ from the previous record.
    #[inline(never)]
    pub fn update(
        &mut self,
        layer: TileLayer,
        placement: &Placement,
        cells: Rect,
        on_change: &mut dyn FnMut(Rect),
    ) {
        let (TileLayer { map, tiles }, size) = (layer, layer.map.dimensions());
        let wrap = |index: i32, count: i32, wraps: bool| {
            if wraps { index.rem_euclid(count) } else { index }
        };
        let first_column: i32 = wrap(cells.left, size.x, placement.wraps.x());
        let end_column: i32 = if placement.wraps.x() { size.x } else { i32::MAX };
        let first_slot = cells.left.rem_euclid(COLUMN_COUNT as i32) as u16;
        // Neighbouring cells often hold the same tile, so the last cell's result is reused.
        let (mut last_word, mut shown_tile): (u16, Tile) = (0, Tile::EMPTY);
        for y in cells.top..cells.bottom {
            let row: i32 = wrap(y, size.y, placement.wraps.y());
            let column_count: u32 = if (0..size.y).contains(&row) { size.x as u32 } else { 0 };
            let words = map.row(if column_count > 0 { row as u16 } else { 0 });
            let row_offset = (y.rem_euclid(ROW_COUNT as i32) as usize * COLUMN_COUNT) as u16;
            let (mut column, mut slot, mut run_start) = (first_column, first_slot, cells.left);
            for x in cells.left..cells.right {
                let is_inside: bool = (column as u32) < column_count;
                let word: u16 = if is_inside { words.word_unchecked(2 * column as u16) } else { 0 };
                if word != last_word {
                    let tile: Tile = map.decode_word(word);
                    let frame: Option<Tile> = tile.id().map(|id| Tile::new(tiles.showing(id)));
                    (last_word, shown_tile) =
                        (word, frame.unwrap_or(tile).flipped(tile.orientation()));
                }
                let offset: u16 = 2 * (row_offset + slot);
                if self.0.shared().word_unchecked(offset) != shown_tile.0 {
                    self.0.set_word_unchecked(offset, shown_tile.0);
                } else {
                    if run_start < x {
                        on_change(Rect { left: run_start, top: y, right: x, bottom: y + 1 });
                    }
                    run_start = x + 1;
                }
                column = if column + 1 == end_column { 0 } else { column + 1 };
                slot = if slot + 1 == COLUMN_COUNT as u16 { 0 } else { slot + 1 };
            }
            if run_start < cells.right {
                on_change(Rect { left: run_start, top: y, right: cells.right, bottom: y + 1 });
            }
        }
    }
}
