//! `/TIMEDEMO`: measures each scene's frame rate, optionally with recorded input.

use treize::game::{Input, Rate, Replay, Timer};
use treize::prelude::*;
use treize::save::SaveFile;

use crate::shell::RATE;

/// The input of each tick since the program started.
const FILE: SaveFile = SaveFile::new("TIMEDEMO", 1);
const TIMER_RATE: Rate = Rate::new(Timer::TICKS_PER_SECOND as u16);

pub struct Timedemo {
    replay: Option<Replay>,
    /// The number of ticks that have been read from `replay`.
    replayed_tick_count: i32,
    /// The tick after which the program exits.
    last_tick: i32,
    /// The frame count and the timer's tick count at the scene's first frame.
    scene_start: Option<(u32, u32)>,
}

impl Timedemo {
    pub fn load(last_tick: i32) -> Result<Self, Error> {
        let replay: Option<Replay> = FILE.load()?.map(Replay::new);
        Ok(Self { replay, replayed_tick_count: 0, last_tick, scene_start: None })
    }

    /// Returns the next tick's recorded input, if there is any.
    pub fn read_input(&mut self) -> Option<Input<'_>> {
        self.replayed_tick_count += 1;
        self.replay.as_mut()?.tick()
    }

    /// Prints the scene's frame count and duration if `is_scene_over`, and exits after the last
    /// tick. Call this after each frame.
    pub fn end_frame(&mut self, game: &Game, is_scene_over: bool) {
        let tick_count: i32 = RATE.ticks(game.milliseconds());
        // A scene reads no input while it fades out.
        while self.replayed_tick_count < tick_count {
            self.read_input();
        }
        let (frame, time): (u32, u32) = (game.frames(), game.timer().ticks());
        let (first_frame, start_time) = *self.scene_start.get_or_insert((frame, time));
        if is_scene_over || tick_count >= self.last_tick {
            let milliseconds: u32 = TIMER_RATE.milliseconds((time - start_time) as i32);
            println!("{} frames in {milliseconds} ms", frame - first_frame);
            self.scene_start = None;
        }
        if tick_count >= self.last_tick {
            treize::exit(0);
        }
    }
}
