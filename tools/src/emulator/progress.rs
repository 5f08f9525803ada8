//! Tracks a test build's progress through its frame counter file.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use treize::harness::PROGRESS_FILE;

use super::batch::DRIVE_DIRECTORY;
use crate::base::temp_directory::TempDirectory;

/// The latest frame count, and the time at which it changed.
pub struct Progress {
    frame_count: Option<u32>,
    last_change_time: Instant,
}

impl Progress {
    pub fn new() -> Self {
        Self { frame_count: None, last_change_time: Instant::now() }
    }

    /// Passes a changed frame count to `report`. Returns an error message if the count has not
    /// changed within `frame_timeout`.
    pub fn check(
        &mut self,
        work_directory: &TempDirectory,
        frame_timeout: Duration,
        report: &mut dyn FnMut(u32),
    ) -> Option<String> {
        if let Some(count) =
            read_drive_frame_count(work_directory).filter(|&count| self.frame_count != Some(count))
        {
            *self = Self { frame_count: Some(count), last_change_time: Instant::now() };
            report(count);
        }
        let has_hung = self.last_change_time.elapsed() > frame_timeout;
        has_hung.then(|| {
            format!(
                "the frame timeout of {frame_timeout:?} expired with no call of `Game::present`"
            )
        })
    }
}

/// Reads the frame count from drive C:. Returns `None` until a test build has created its `Game`.
pub fn read_drive_frame_count(work_directory: &TempDirectory) -> Option<u32> {
    read_frame_count(&work_directory.path().join(DRIVE_DIRECTORY))
}

/// Reads the frame count of a test build that runs in `directory`.
pub(crate) fn read_frame_count(directory: &Path) -> Option<u32> {
    let bytes = fs::read(directory.join(PROGRESS_FILE)).ok()?;
    Some(u32::from_le_bytes(bytes.try_into().ok()?))
}
