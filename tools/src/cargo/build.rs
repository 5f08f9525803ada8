//! Build options.

use crate::Format;

/// The compiler's optimisation level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OptLevel {
    /// Small code, at little cost in speed.
    #[default]
    S,
    /// The smallest code.
    Z,
    /// The fastest code.
    Three,
}

impl OptLevel {
    /// All optimisation levels.
    pub const ALL: [Self; 3] = [Self::S, Self::Z, Self::Three];

    /// Returns cargo's name for the level: `s`, `z` or `3`.
    pub fn name(self) -> &'static str {
        match self {
            Self::S => "s",
            Self::Z => "z",
            Self::Three => "3",
        }
    }

    pub(super) fn profile(self) -> String {
        format!("dos-{}", self.name())
    }
}

/// The options of one build.
#[derive(Clone, Debug, Default)]
pub struct Build {
    /// The name of a binary in `src/bin`, or `None` for the binary named after the package.
    pub bin: Option<String>,
    /// The executable format.
    pub format: Format,
    /// The optimisation level.
    pub opt_level: OptLevel,
    /// Whether this is a test build, which plays a [`Script`](crate::script::Script).
    pub harness: bool,
    /// The debugging features to include.
    pub debug_features: DebugFeatures,
}

/// The debugging features of a build, which a shipped game omits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DebugFeatures {
    /// No debugging features.
    #[default]
    None,
    /// An overlay of frame time and free memory, and unbuffered standard output.
    Meter,
    /// The meter, one logic tick per frame, and an input log for a
    /// [`Recording`](crate::script::Recording).
    Recorder,
    /// The test harness with frame timing, for a [`Profile`](crate::profile::Profile).
    Profiler,
}
