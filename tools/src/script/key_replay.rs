//! Converts a script's keys to the engine's input recording, which a shipped game can replay.

use treize::game::{Keyboard, Recorder, Recording};
use treize::harness::Action;

use super::Script;
use crate::{Context, Result, bail};

/// The maximum size of a recording, in bytes.
const CAPACITY: usize = 60_000;

impl Script {
    /// Returns the keyboard's state in each frame. A script has one tick per frame, so the
    /// recording has [`last_frame`](Self::last_frame) ticks. Fails if the script has other input.
    pub fn record_keys(&self) -> Result<Recording> {
        let mut keyboard = Keyboard::open().context("the simulated keyboard")?;
        let mut recorder = Recorder::new(CAPACITY).context("the recording")?;
        for frame in 0..=self.last_frame() {
            for event in self.input.iter().filter(|event| event.frame == frame) {
                let Action::ScanCode(byte) = event.action else {
                    bail!("frame {frame}: {:?} is not a keyboard event", event.action);
                };
                treize::host::send_scan_codes([byte]);
            }
            if frame > 0 && recorder.record(&keyboard.poll().into()).is_err() {
                bail!("frame {frame}: the recording exceeds {CAPACITY} bytes");
            }
        }
        Ok(recorder.finish())
    }
}
