//! The sound devices, and the format of the samples that they play.

/// The maximum number of sample frames that are mixed in one call.
pub const BLOCK_FRAME_COUNT: u16 = 256;

/// The sample format of mixed sound. Samples are unsigned bytes, and in stereo the left sample
/// comes first.
#[doc(alias = "SampleFormat")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    /// The sample rate, in frames per second.
    #[doc(alias = "sample_rate")]
    pub rate: u16,
    /// Whether a frame has a left and a right sample.
    pub is_stereo: bool,
}

impl Format {
    /// Returns the size of `frame_count` sample frames, in bytes.
    pub(crate) fn byte_count(self, frame_count: u16) -> u16 {
        frame_count << u8::from(self.is_stereo)
    }
}

/// The sound output device, in ascending order of capability.
#[doc(alias = "AudioDevice")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Output {
    /// No device. Songs and sounds still play for their normal duration.
    Silent,
    /// The PC speaker plays one effect at a time, as a tone. There is no music.
    Speaker,
    /// An AdLib plays the music, and the PC speaker plays the effects.
    AdLib,
    /// A Sound Blaster plays the music and the effects in mono.
    Mono,
    /// A Sound Blaster Pro or 16 plays the music and the effects in stereo.
    Stereo,
}

/// The detected sound hardware.
#[derive(Clone, Copy, Default)]
pub struct Hardware {
    /// The sample format of the digital output, if there is one.
    pub dac: Option<Format>,
    pub has_adlib: bool,
    pub has_speaker: bool,
    /// Whether the CPU is too slow to mix a tracker module.
    pub is_slow: bool,
}
