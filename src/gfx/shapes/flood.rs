//! Scanline flood fill.

use super::Brush;
use crate::Error;
use crate::far::FarArray;
use crate::gfx::Canvas;
use crate::gfx::kernel::flood::{Columns, FloodRun};
use crate::math::{Point, Rect};

impl Canvas<'_> {
    /// Fills the 4-connected area, within the clip rectangle, that contains `start` and has its
    /// colour.
    ///
    /// # Errors
    /// The fill temporarily allocates one bit of far memory per pixel of the clip rectangle: 8,000
    /// bytes for the screen. If that fails, it draws nothing and returns [`Error::OutOfMemory`].
    ///
    /// ```
    /// # use treize::prelude::*;
    /// let mut surface = Surface::new(16, 16)?;
    /// let mut canvas = surface.canvas();
    /// canvas.circle((8, 8), 5, 7);
    /// canvas.flood_fill((8, 8), 9)?;
    /// assert_eq!([2, 3, 4].map(|x| canvas.pixel((x, 8)).unwrap()), [0, 7, 9]);
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "bucket fill")]
    #[inline(always)]
    pub fn flood_fill<'b>(
        &mut self,
        start: impl Into<Point>,
        brush: impl Into<Brush<'b>>,
    ) -> Result<(), Error> {
        let (start, brush) = (start.into(), brush.into());
        // A clip rectangle that extends past `i32::MAX` is empty, although its pixels can be read.
        let old = self.pixel(start).filter(|_| self.clip().contains(start));
        let Some(old) = old else { return Ok(()) };
        let new = brush.blend.map_or(brush.colour, |table| table.get(brush.colour, old));
        if new == old { Ok(()) } else { self.flood(start + self.shift, old, new) }
    }

    /// Replaces the colour `old` with `new`, from `start`. All positions are relative to the clip
    /// rectangle's top-left corner.
    #[inline(never)]
    fn flood(&mut self, start: Point, old: u8, new: u8) -> Result<(), Error> {
        let mut canvas = self.view(self.clip());
        let size = canvas.visible;
        let mut work_list = WorkList::new(size)?;
        let (x, y) = (start.x as u16, start.y as i16);
        work_list.push(Search { y, y_step: 0, columns: Columns { left: x, right: x + 1 } });
        let mut filled = Rect::new(start.x, start.y, 1, 1);
        while let Some(Search { y, y_step, columns: searched }) = work_list.pop() {
            let row = Rect { left: 0, top: y.into(), right: size.x, bottom: i32::from(y) + 1 };
            let (mut region, mut run) = (canvas.region(row), searched);
            while run.left < run.right {
                FloodRun { row: region.rows(0, 1), old, new, columns: &mut run }.run();
                if run.left == run.right {
                    break;
                }
                filled.left = filled.left.min(run.left.into());
                filled.right = filled.right.max(run.right.into());
                (filled.top, filled.bottom) =
                    (filled.top.min(row.top), filled.bottom.max(row.bottom));
                let mut push_search = |y_step: i16, left, right| {
                    if left < right && ((y + y_step) as u16) < size.y as u16 {
                        work_list.push(Search {
                            y: y + y_step,
                            y_step,
                            columns: Columns { left, right },
                        });
                    }
                };
                if y_step == 0 {
                    push_search(1, run.left, run.right);
                    push_search(-1, run.left, run.right);
                } else {
                    push_search(y_step, run.left, run.right);
                    push_search(-y_step, run.left, searched.left);
                    push_search(-y_step, searched.right, run.right);
                }
                run = Columns { left: run.right + 1, right: searched.right };
            }
        }
        canvas.clip_and_mark_dirty(filled);
        Ok(())
    }
}

/// A span of a row in which to search for pixels of the old colour.
#[derive(Clone, Copy, Default)]
struct Search {
    y: i16,
    /// The direction of the search, or 0 if unknown. These columns of row `y - y_step` are already
    /// filled.
    y_step: i16,
    columns: Columns,
}

/// The pending searches: a small stack, which overflows into a bitmap with one bit per pixel.
struct WorkList {
    stack: [Search; 128],
    len: usize,
    spilled: FarArray<u32>,
    row_words: usize,
    /// The start of the range of words in `spilled` that may be non-zero.
    first: usize,
    end: usize,
}

impl WorkList {
    #[inline(always)]
    fn new(size: Point) -> Result<Self, Error> {
        let row_words = (size.x as usize).div_ceil(32);
        let spilled = FarArray::new(row_words * size.y as usize, 0)?;
        let stack = [Search::default(); _];
        Ok(Self { stack, len: 0, spilled, row_words, first: usize::MAX, end: 0 })
    }

    #[inline(always)]
    fn push(&mut self, search: Search) {
        match self.stack.get_mut(self.len) {
            Some(free) => {
                *free = search;
                self.len += 1;
            }
            None => self.spill(search),
        }
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<Search> {
        let Some(last) = self.len.checked_sub(1) else { return self.pop_spilled() };
        self.len = last;
        Some(self.stack[last])
    }

    #[inline(never)]
    fn spill(&mut self, Search { y, columns: Columns { mut left, right }, .. }: Search) {
        while left < right {
            let index = y as usize * self.row_words + usize::from(left / 32);
            let count = (right - left).min(32 - left % 32);
            self.spilled.update(index, |word| *word |= bit_mask(left.into(), count.into()));
            (self.first, self.end) = (self.first.min(index), self.end.max(index + 1));
            left += count;
        }
    }

    #[inline(never)]
    fn pop_spilled(&mut self) -> Option<Search> {
        while self.first < self.end {
            let word = self.spilled.get(self.first);
            if word != 0 {
                let start = word.trailing_zeros();
                let count = (word >> start).trailing_ones();
                self.spilled.set(self.first, word ^ bit_mask(start, count));
                let left = (self.first % self.row_words) as u16 * 32 + start as u16;
                let columns = Columns { left, right: left + count as u16 };
                return Some(Search {
                    y: (self.first / self.row_words) as i16,
                    y_step: 0,
                    columns,
                });
            }
            self.first += 1;
        }
        None
    }
}

/// Returns a mask of `count` bits, from 1 to 32, that starts at bit `start % 32`.
#[inline(always)]
fn bit_mask(start: u32, count: u32) -> u32 {
    u32::MAX >> (32 - count) << (start % 32)
}
