//! The decoder's input.

/// A random-access source of bytes, such as a file or a slice.
pub trait Source {
    /// The error that a failed read returns.
    type Error;

    /// Returns the source's length in bytes.
    fn size(&mut self) -> Result<u32, Self::Error>;

    /// Fills all of `buffer` with the bytes that start at `offset`.
    ///
    /// The caller never asks for a byte beyond [`size`](Self::size).
    fn read_at(&mut self, offset: u32, buffer: &mut [u8]) -> Result<(), Self::Error>;
}

impl Source for &[u8] {
    type Error = !;

    fn size(&mut self) -> Result<u32, !> {
        Ok(self.len().try_into().unwrap_or(u32::MAX))
    }

    fn read_at(&mut self, offset: u32, buffer: &mut [u8]) -> Result<(), !> {
        buffer.copy_from_slice(&self[offset as usize..][..buffer.len()]);
        Ok(())
    }
}
