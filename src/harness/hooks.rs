//! The hooks through which the game loop calls the development features.
#![allow(unused_variables, reason = "each feature uses a subset of the parameters")]

use crate::Error;
use crate::gfx::Screen;
use crate::input::Keyboard;
use crate::time::{Rate, Timer};

/// The state of every enabled development feature. In a shipped game, this struct is empty.
pub struct Hooks {
    #[cfg(feature = "meter")]
    meter: super::meter::Meter,
    #[cfg(all(feature = "profiler", target_os = "none"))]
    profiler: super::profiler::Profiler,
    #[cfg(feature = "harness")]
    script: super::script_player::ScriptPlayer,
}

impl Hooks {
    /// Whether this build runs exactly one logic tick per frame, whatever the game chooses.
    pub const FORCES_LOCKSTEP: bool = cfg!(any(feature = "harness", feature = "recorder"));

    #[inline(always)]
    pub fn open(timer: &Timer) -> Result<Self, Error> {
        Ok(Self {
            #[cfg(feature = "meter")]
            meter: super::meter::Meter::new(timer)?,
            #[cfg(all(feature = "profiler", target_os = "none"))]
            profiler: super::profiler::Profiler::open(timer)?,
            #[cfg(feature = "harness")]
            script: super::script_player::ScriptPlayer::open()?,
        })
    }

    /// Returns whether the tick rate paces the frames, given the game loop's `is_paced_by_default`.
    ///
    /// A recording has one tick per frame, so only pacing limits its speed. A test is never paced.
    #[inline(always)]
    pub fn select_pacing(is_paced_by_default: bool) -> bool {
        cfg!(feature = "recorder") || is_paced_by_default && !cfg!(feature = "harness")
    }

    /// Marks the current frame as a frame that loaded a scene.
    #[inline(always)]
    pub fn note_loading(&mut self) {
        #[cfg(all(feature = "profiler", target_os = "none"))]
        self.profiler.note_loading();
    }

    /// Injects and observes the input of a logic tick that precedes frame `frame_number`.
    #[inline(always)]
    pub fn process_input(&mut self, frame_number: u32, keyboard: &mut Keyboard) {
        #[cfg(feature = "harness")]
        self.script.inject_input(frame_number, keyboard);
        #[cfg(feature = "meter")]
        self.meter.process_keys(keyboard.keys());
        #[cfg(feature = "recorder")]
        crate::input::transcript::print_keys(frame_number, keyboard.keys());
    }

    /// Marks the end of the drawing of frame `frame_number`, before any wait.
    #[inline(always)]
    pub fn end_work(&mut self, screen: &mut Screen, timer: &Timer, frame_number: u32, rate: Rate) {
        #[cfg(feature = "meter")]
        self.meter.end_work(timer);
        // The script's files are written here, so that no frame's time includes them.
        #[cfg(all(feature = "profiler", target_os = "none"))]
        {
            self.profiler.end_work(timer);
            self.script.end_frame(frame_number, rate, screen);
        }
    }

    /// Marks the end of the wait at `now`, in timer counts. The transfer to the VGA follows.
    #[inline(always)]
    pub fn start_work(&mut self, now: u32) {
        #[cfg(feature = "meter")]
        self.meter.start_work(now);
        #[cfg(all(feature = "profiler", target_os = "none"))]
        self.profiler.start_work(now);
    }

    /// Marks the end of the transfer of frame `frame_number` to the VGA.
    #[inline(always)]
    pub fn end_transfer(
        &mut self,
        screen: &mut Screen,
        timer: &Timer,
        frame_number: u32,
        rate: Rate,
    ) {
        #[cfg(feature = "meter")]
        self.meter.update(screen, timer);
        #[cfg(all(feature = "harness", not(all(feature = "profiler", target_os = "none"))))]
        self.script.end_frame(frame_number, rate, screen);
    }
}
