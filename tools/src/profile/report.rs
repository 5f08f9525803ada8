//! Formats a profile as a text report.

use std::collections::BTreeMap;
use std::fmt;

use super::{Frame, Profile, REFRESH_MILLISECONDS};

const LISTED_FRAME_COUNT: usize = 5;
/// The report's "slowest" column covers the slowest frames, one in `SLOW_FRAME_DIVISOR`.
const SLOW_FRAME_DIVISOR: usize = 20;
/// The minimum fraction of the work, in all frames or the slowest, for a function to be listed.
const MIN_LISTED_FRACTION: f64 = 0.01;

/// The mean work time of a set of frames in milliseconds, and each function's fraction of it.
struct TimeBreakdown<'a> {
    mean: f64,
    fractions: BTreeMap<&'a str, f64>,
}

impl<'a> TimeBreakdown<'a> {
    fn from_frames(frames: &[&'a Frame]) -> Self {
        let samples = || frames.iter().flat_map(|frame| &frame.samples);
        let (sample_weight, mut fractions) = (1.0 / samples().count() as f64, BTreeMap::new());
        samples().for_each(|name| *fractions.entry(name.as_str()).or_default() += sample_weight);
        let mean =
            frames.iter().map(|frame| frame.work_milliseconds).sum::<f64>() / frames.len() as f64;
        Self { mean, fractions }
    }

    fn get_fraction(&self, name: &str) -> f64 {
        self.fractions.get(name).copied().unwrap_or(0.0)
    }
}

/// Formats the number of `frames`, their highest possible frame rate, and the mean number of bytes
/// that they wrote to video memory.
fn format_summary(frames: &[&Frame]) -> String {
    let get_mean = |get_value: fn(&Frame) -> f64| {
        frames.iter().map(|frame| get_value(frame)).sum::<f64>() / frames.len() as f64
    };
    let frame_rate: f64 =
        1000.0 / get_mean(|frame| frame.work_milliseconds.max(REFRESH_MILLISECONDS));
    let byte_count: f64 = get_mean(|frame| frame.video_byte_count.into());
    format!("{:>6}{frame_rate:>10.0}{byte_count:>14.0}", frames.len())
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let slowest = self.sort_by_slowest();
        let mut histogram = BTreeMap::<u32, Vec<&Frame>>::new();
        for &frame in &slowest {
            histogram.entry(frame.count_refreshes()).or_default().push(frame);
        }
        writeln!(f, "frames  a second  bytes to VGA  work under")?;
        for (refresh_count, frames) in histogram {
            let limit = f64::from(refresh_count) * REFRESH_MILLISECONDS;
            writeln!(f, "{}{limit:>9.1} ms", format_summary(&frames))?;
        }
        writeln!(f, "{}  (all frames)", format_summary(&slowest))?;
        let listed = slowest.iter().take(LISTED_FRAME_COUNT);
        let listed: Vec<_> = listed
            .map(|frame| format!("{} ({:.1} ms)", frame.number, frame.work_milliseconds))
            .collect();
        writeln!(f, "\nThe slowest frames: {}\n", listed.join(", "))?;

        let slow = &slowest[..slowest.len().div_ceil(SLOW_FRAME_DIVISOR)];
        let (all, slow) = (TimeBreakdown::from_frames(&slowest), TimeBreakdown::from_frames(slow));
        let mut names: Vec<&str> = all.fractions.keys().copied().collect();
        names.retain(|name| {
            all.get_fraction(name).max(slow.get_fraction(name)) >= MIN_LISTED_FRACTION
        });
        names.sort_by(|a, b| all.get_fraction(b).total_cmp(&all.get_fraction(a)));
        writeln!(f, "    ms  slowest {}%  in", 100 / SLOW_FRAME_DIVISOR)?;
        write!(f, "{:>6.2}{:>12.2}  a whole frame's work", all.mean, slow.mean)?;
        for name in names {
            let [overall_time, slow_time] =
                [&all, &slow].map(|breakdown| breakdown.get_fraction(name) * breakdown.mean);
            write!(f, "\n{overall_time:>6.2}{slow_time:>12.2}  {name}")?;
        }
        Ok(())
    }
}

#[test]
fn report_lists_mean_and_slowest_time_per_function() {
    let frame = |number, work_milliseconds, video_byte_count, samples: &[&str]| Frame {
        number,
        work_milliseconds,
        video_byte_count,
        samples: samples.iter().map(|&name| name.into()).collect(),
    };
    let mut frames: Vec<_> = (2..21).map(|number| frame(number, 10.0, 2000, &["draw"])).collect();
    frames.push(frame(21, 30.0, 64_000, &["draw", "search", "search"]));
    let expected = "\
frames  a second  bytes to VGA  work under
    19        70          2000     14.3 ms
     1        33         64000     42.8 ms
    20        66          5100  (all frames)

The slowest frames: 21 (30.0 ms), 2 (10.0 ms), 3 (10.0 ms), 4 (10.0 ms), 5 (10.0 ms)

    ms  slowest 5%  in
 11.00       30.00  a whole frame's work
 10.00       10.00  draw
  1.00       20.00  search";
    assert_eq!(Profile { frames }.to_string(), expected);
}
