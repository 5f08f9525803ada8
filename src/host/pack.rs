//! Reads the asset pack, which on the host is a static byte slice.

use super::segment::SegmentMut;
use crate::base::Fault;

/// The bytes of a program's asset pack.
#[derive(Clone, Copy)]
pub struct Pack(pub &'static [u8]);

impl Pack {
    /// Reads `len` bytes at `position` in the pack into `destination`, which must hold `len` bytes.
    pub fn read(self, position: u32, len: usize, destination: SegmentMut) -> Result<(), Fault> {
        let bytes = self.0.get(position as usize..).and_then(|rest| rest.get(..len));
        destination.into_rest()[..len].copy_from_slice(bytes.ok_or(Fault::CutShort)?);
        Ok(())
    }
}
