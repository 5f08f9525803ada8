//! Revision numbers, by which a cache detects that its source has changed or been replaced.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// A number that identifies one state of one value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Revision(u32);

impl Revision {
    /// Returns a revision that differs from the previous 2³² - 1.
    #[inline(always)]
    pub fn new() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Self(cfg_select! {
            // A 386 has no `xadd`, and DOS has one thread.
            target_os = "none" => {{
                let number: u32 = NEXT.load(Relaxed);
                NEXT.store(number.wrapping_add(1), Relaxed);
                number
            }}
            _ => NEXT.fetch_add(1, Relaxed),
        })
    }
}
