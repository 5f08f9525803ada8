//! Simulated text input, for the host and for harness builds.

use crate::base::Stroke;
use crate::sys::simulation::STROKES;
use crate::{Device, Error};

/// The queue of pending keystrokes, oldest first.
pub(crate) type Strokes = [Option<Stroke>; if cfg!(target_os = "none") { 15 } else { 1024 }];

/// A simulated text input session, with the interface of the DOS session.
pub(crate) struct Translator;

/// Queues `stroke`. As on a PC, it is dropped if text input is closed or the queue is full.
#[inline(never)]
pub(crate) fn send(stroke: Option<Stroke>) {
    let Some(mut strokes) = STROKES.get() else { return };
    if let Some(free_slot) = strokes.iter_mut().find(|slot| slot.is_none()) {
        *free_slot = stroke;
    }
    STROKES.set(Some(strokes));
}

impl Translator {
    pub fn open() -> Result<Self, Error> {
        if STROKES.get().is_some() {
            return Err(Error::InUse(Device::Keyboard));
        }
        STROKES.set(Some([None; _]));
        Ok(Self)
    }

    pub fn next_stroke(&mut self) -> Option<Stroke> {
        let mut strokes = STROKES.get()?;
        let oldest = strokes[0].take();
        strokes.rotate_left(1);
        STROKES.set(Some(strokes));
        oldest
    }
}

impl Drop for Translator {
    fn drop(&mut self) {
        STROKES.set(None);
    }
}
