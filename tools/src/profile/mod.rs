//! The sampling profiler's results: frame times, and the time in each function.

mod report;

use std::collections::HashMap;
use std::ops::RangeInclusive;

use treize::game::Timer;
use treize::harness::FrameTimes;

use crate::link::{CodeAddress, SymbolTable};
use crate::{Result, bail};

/// The refresh period of mode 13h.
const REFRESH_MILLISECONDS: f64 = 1000.0 / 70.086;

/// The measured frames of a run.
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    /// The frames in order, without loading frames: the first of the game and of each scene.
    pub frames: Vec<Frame>,
}

/// The measurements of one frame, from the start of the previous frame's transfer to the VGA.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    /// The frame number, starting at 1.
    pub number: u32,
    /// The milliseconds spent on copying the previous frame, logic, drawing and sound.
    pub work_milliseconds: f64,
    /// The number of bytes written to video memory.
    pub video_byte_count: u32,
    /// The function that was running at each sample.
    pub samples: Vec<String>,
}

impl Frame {
    /// Returns the number of display refreshes that the frame's work fits in.
    pub fn count_refreshes(&self) -> u32 {
        ((self.work_milliseconds / REFRESH_MILLISECONDS).ceil() as u32).max(1)
    }
}

impl Profile {
    /// Parses the `bytes` that a profiling build wrote, and keeps the frames in `frame_range`.
    pub fn read(
        mut bytes: &[u8],
        functions: &SymbolTable,
        frame_range: RangeInclusive<u32>,
    ) -> Result<Self> {
        let to_milliseconds =
            |counts| f64::from(counts) * 1000.0 / f64::from(Timer::COUNTS_PER_SECOND);
        let (mut frames, mut names) = (Vec::new(), HashMap::new());
        for number in 1..=*frame_range.end() {
            let Some((&times, rest)) = bytes.split_first_chunk() else { break };
            let times = FrameTimes::from_bytes(times);
            let Some((samples, rest)) = rest.split_at_checked(4 * usize::from(times.samples))
            else {
                bail!("the profile ends within frame {number}");
            };
            bytes = rest;
            if times.is_loading || !frame_range.contains(&number) {
                continue;
            }
            let name = |&sample: &[u8; 4]| {
                let address = CodeAddress::from_bits(u32::from_le_bytes(sample));
                names
                    .entry(sample)
                    .or_insert_with(|| simplify_name(functions.get_name(address)))
                    .clone()
            };
            frames.push(Frame {
                number,
                work_milliseconds: to_milliseconds(times.work),
                video_byte_count: times.video_bytes,
                samples: samples.as_chunks().0.iter().map(name).collect(),
            });
        }
        if frames.is_empty() {
            bail!(
                "there is no frame to measure, because a frame that starts a scene is excluded; \
                 widen --frame"
            );
        }
        Ok(Self { frames })
    }

    /// Returns the frames in descending order of work time.
    pub fn sort_by_slowest(&self) -> Vec<&Frame> {
        let mut frames: Vec<_> = self.frames.iter().collect();
        frames.sort_by(|a, b| b.work_milliseconds.total_cmp(&a.work_milliseconds));
        frames
    }
}

/// Simplifies the function name `module::<impl Type>::method` to `Type::method`.
fn simplify_name(name: &str) -> String {
    match name.split_once("::<impl ") {
        Some((_, rest)) if !rest.contains(" for ") => rest.replacen(">::", "::", 1),
        _ => name.into(),
    }
}
