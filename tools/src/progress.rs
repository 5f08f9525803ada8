//! Progress messages for long playbacks.

use std::time::{Duration, Instant};

const INTERVAL: Duration = Duration::from_secs(5);

/// Returns a callback that prints the current frame out of `frame_count`, once per [`INTERVAL`]. A
/// shorter playback prints nothing.
pub fn create_frame_reporter(name: &str, frame_count: u32) -> impl FnMut(u32) {
    let mut last_report_time = Instant::now();
    move |frame| {
        if last_report_time.elapsed() >= INTERVAL {
            print_error_line!("{name}: frame {frame} of {frame_count}");
            last_report_time = Instant::now();
        }
    }
}
