//! The sampling profiler, which times each frame of a test build and records where the CPU
//! executes.

use super::{FrameTimes, PROFILE_FILE};
use crate::Error;
use crate::fs::File;
use crate::sys::{sampler, video};
use crate::time::Timer;

pub struct Profiler {
    file: File,
    /// The timer's count at the end of the previous frame's wait.
    frame_start: u32,
    /// Whether this frame has loaded a scene.
    is_loading: bool,
}

impl Profiler {
    pub fn open(timer: &Timer) -> Result<Self, Error> {
        let file = File::create(PROFILE_FILE)?;
        sampler::install();
        Ok(Self { file, frame_start: timer.counts(), is_loading: true })
    }

    pub fn note_loading(&mut self) {
        self.is_loading = true;
    }

    /// Ends a frame's measurement, and writes its record.
    #[inline(never)]
    pub fn end_work(&mut self, timer: &Timer) {
        let work: u32 = timer.counts().wrapping_sub(self.frame_start);
        let samples: u16 = sampler::stop();
        let is_loading: bool = core::mem::take(&mut self.is_loading);
        let video_bytes: u32 = video::take_written_byte_count();
        let times = FrameTimes { work, video_bytes, samples, is_loading };
        self.write_record(times).expect("cannot write TREIZE.PRF");
    }

    /// Starts the next frame's measurement at `now`, in timer counts.
    #[inline(never)]
    pub fn start_work(&mut self, now: u32) {
        self.frame_start = now;
        sampler::start();
    }

    fn write_record(&mut self, times: FrameTimes) -> Result<(), Error> {
        self.file.write(&times.to_bytes())?;
        (0..times.samples).try_for_each(|index| {
            self.file.write(&sampler::get_sample_address(index).to_le_bytes())
        })
    }
}
