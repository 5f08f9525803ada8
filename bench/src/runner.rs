//! Timing and checksums.

use core::hint::black_box;

use treize::game::Timer;
use treize::prelude::*;

use crate::inputs::DRAW_COUNT;

/// The emulated cycles per second, at `cycles=fixed 100000`.
const CYCLES_PER_SECOND: u64 = 100_000_000;

/// Times workloads in emulated cycles and prints the results.
pub struct Runner {
    /// The screen that workloads draw on.
    pub screen: Screen,
    timer: Timer,
    filters: treize::Args,
}

impl Runner {
    /// Opens the screen and the timer, and reads workload filters from the command line.
    pub fn new() -> Result<Self, Error> {
        let screen = Screen::open(&Palette::BLACK)?;
        Ok(Self { screen, timer: Timer::open()?, filters: treize::args() })
    }

    /// Returns whether the command line selects the workload `name`.
    pub fn is_selected(&self, name: &str) -> bool {
        self.filters.iter().next().is_none()
            || self.filters.iter().any(|prefix| name.starts_with(prefix))
    }

    /// Times `draw` for each of `inputs`, on a back buffer that starts black.
    #[inline(never)]
    pub fn time_draws<T>(
        &mut self,
        name: &str,
        asset_bytes: usize,
        inputs: impl ExactSizeIterator<Item = T>,
        mut draw: impl FnMut(&mut Canvas, T),
    ) {
        if !self.is_selected(name) {
            return;
        }
        let mut canvas = self.screen.canvas();
        // `black_box` prevents specialisation for the screen's canvas, which a game would not get.
        let canvas = black_box(&mut canvas);
        canvas.clear(0);
        let (count, start) = (inputs.len(), self.timer.counts());
        inputs.for_each(|input| draw(canvas, input));
        let elapsed = self.timer.counts().wrapping_sub(start);
        let crc = crc32(&mut |y, row| self.screen.surface().read_row((0, y), row));
        print_result(name, elapsed, count, crc, asset_bytes);
    }

    /// Times `draw` at `get_position(0)`, `get_position(1)` and so on, computed before timing
    /// starts.
    #[inline(never)]
    pub fn time_draws_at(
        &mut self,
        name: &str,
        asset_bytes: usize,
        get_position: &dyn Fn(usize) -> Point,
        mut draw: impl FnMut(&mut Canvas, Point),
    ) {
        let mut positions = [Point::ZERO; DRAW_COUNT];
        (0..).zip(&mut positions).for_each(|(index, position)| *position = get_position(index));
        self.time_draws(name, asset_bytes, positions.iter(), |canvas, &position| {
            draw(canvas, position)
        });
    }

    /// Times `count` frames, each a call to `draw` and a copy to video memory with no retrace wait.
    #[inline(never)]
    pub fn time_frames(
        &mut self,
        name: &str,
        asset_bytes: usize,
        count: usize,
        mut draw: impl FnMut(&mut Screen, usize),
    ) {
        if !self.is_selected(name) {
            return;
        }
        self.screen.present_now();
        let start = self.timer.counts();
        for frame in 0..count {
            draw(black_box(&mut self.screen), frame);
            self.screen.present_now();
        }
        let elapsed = self.timer.counts().wrapping_sub(start);
        let crc = crc32(&mut |y, row| self.screen.read_shown_row(y, row));
        print_result(name, elapsed, count, crc, asset_bytes);
    }

    /// Times `count` calls to `work`, which receives the `Screen`. Reports no checksum.
    pub fn time_screen_calls(
        &mut self,
        name: &str,
        count: usize,
        mut work: impl FnMut(&mut Screen),
    ) {
        if self.is_selected(name) {
            let start = self.timer.counts();
            (0..count).for_each(|_| work(&mut self.screen));
            print_result(name, self.timer.counts().wrapping_sub(start), count, 0, 0);
        }
    }

    /// Times one call to `work`, such as a load, and returns its result. Reports no checksum.
    pub fn time_once<T>(&self, name: &str, work: impl FnOnce() -> T) -> T {
        let start = self.timer.counts();
        let result = work();
        let elapsed: u32 = self.timer.counts().wrapping_sub(start);
        if self.is_selected(name) {
            print_result(name, elapsed, 1, 0, 0);
        }
        result
    }
}

fn print_result(name: &str, elapsed: u32, count: usize, crc: u32, asset_bytes: usize) {
    let divisor = u64::from(Timer::COUNTS_PER_SECOND) * count as u64;
    let cycles = (u64::from(elapsed) * CYCLES_PER_SECOND + divisor / 2) / divisor;
    println!("{name}\t{cycles}\t{crc:08x}\t{asset_bytes}");
}

fn crc32(read_row: &mut dyn FnMut(i32, &mut [u8; 320])) -> u32 {
    const POLYNOMIAL: u32 = 0xEDB8_8320;
    let table: [u32; 256] = core::array::from_fn(|byte| {
        (0..8).fold(byte as u32, |crc, _| (crc >> 1) ^ ((crc & 1) * POLYNOMIAL))
    });
    let (mut crc, mut row) = (!0_u32, [0; 320]);
    for y in 0..Screen::HEIGHT {
        read_row(y, &mut row);
        crc = row.iter().fold(crc, |crc, &byte| crc >> 8 ^ table[usize::from(crc as u8 ^ byte)]);
    }
    !crc
}
