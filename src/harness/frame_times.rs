//! The per-frame record that a build with the `profiler` feature writes.

/// The profiler's output file, which contains each frame's [`FrameTimes`] followed by its samples.
///
/// A sample is the offset and then the segment of the interrupted code, as the post-linker numbers
/// segments. All integers in the file are little-endian.
pub const PROFILE_FILE: &str = "TREIZE.PRF";

/// The measurements of one frame, from the start of the previous frame's transfer to the VGA.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FrameTimes {
    /// The time until this frame was drawn, in [timer counts](crate::game::Timer::counts).
    pub work: u32,
    /// The number of bytes that the transfer wrote to video memory.
    pub video_bytes: u32,
    /// The number of samples taken during the frame's work, at 1,024 per second.
    pub samples: u16,
    /// Whether this frame is the first of the game or of a scene.
    pub is_loading: bool,
}

impl FrameTimes {
    /// Encodes the record as [`PROFILE_FILE`] stores it.
    pub fn to_bytes(self) -> [u8; 11] {
        let ([a, b, c, d], [e, f, g, h]) =
            (self.work.to_le_bytes(), self.video_bytes.to_le_bytes());
        let [i, j] = self.samples.to_le_bytes();
        [a, b, c, d, e, f, g, h, i, j, self.is_loading.into()]
    }

    /// Decodes a record from [`PROFILE_FILE`].
    pub fn from_bytes([a, b, c, d, e, f, g, h, i, j, k]: [u8; 11]) -> Self {
        let [work, video_bytes] = [[a, b, c, d], [e, f, g, h]].map(u32::from_le_bytes);
        Self { work, video_bytes, samples: u16::from_le_bytes([i, j]), is_loading: k != 0 }
    }
}
