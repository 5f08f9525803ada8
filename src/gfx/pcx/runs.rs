//! Run-length (RLE) decoding of PCX pixel data.

use core::ops::Range;

use super::{RUN_FLAG, Source};

const BUFFER_SIZE: usize = 1024;

/// The reason that decoding stopped early.
pub enum ReadError<E> {
    Source(E),
    End,
}

/// A stream of the decoded bytes of a file range. The stream ignores rows, so a run may cross them.
pub struct RleReader<S> {
    source: S,
    compressed: bool,
    /// The file range that has not been read into the buffer yet.
    unread: Range<u32>,
    buffer: [u8; BUFFER_SIZE],
    /// The buffer range that has not been decoded yet.
    buffered: Range<usize>,
    /// The byte that the current run repeats. `repeats` is the remaining count.
    value: u8,
    repeats: usize,
}

impl<S: Source> RleReader<S> {
    pub fn new(source: S, unread: Range<u32>, compressed: bool) -> Self {
        let buffer = [0; BUFFER_SIZE];
        Self { source, compressed, unread, buffer, buffered: 0..0, value: 0, repeats: 0 }
    }

    /// Fills `output` with the next decoded bytes.
    pub fn read(&mut self, mut output: &mut [u8]) -> Result<(), ReadError<S::Error>> {
        loop {
            let (run, rest) = output.split_at_mut(self.repeats.min(output.len()));
            run.fill(self.value);
            self.repeats -= run.len();
            let between_runs = self.compressed && self.repeats == 0;
            output = if between_runs { self.expand_buffered(rest) } else { rest };
            if output.is_empty() {
                return Ok(());
            }
            (self.repeats, self.value) = match self.read_raw_byte()? {
                flagged @ RUN_FLAG.. if self.compressed => {
                    (usize::from(flagged - RUN_FLAG), self.read_raw_byte()?)
                }
                literal => (1, literal),
            };
        }
    }

    /// Calls `visit` with the index and the value of each of the next `count` bytes.
    pub fn for_each(
        &mut self,
        count: usize,
        mut visit: impl FnMut(usize, u8),
    ) -> Result<(), ReadError<S::Error>> {
        let mut chunk = [0; 32];
        for start in (0..count).step_by(chunk.len()) {
            let length = chunk.len().min(count - start);
            self.read(&mut chunk[..length])?;
            (start..).zip(&chunk[..length]).for_each(|(position, &byte)| visit(position, byte));
        }
        Ok(())
    }

    /// Consumes the remaining data, and returns whether every byte was zero.
    pub fn only_padding_remains(&mut self) -> Result<bool, S::Error> {
        loop {
            match self.read_raw_byte() {
                Ok(0) => {}
                Ok(_) => return Ok(false),
                Err(ReadError::End) => return Ok(true),
                Err(ReadError::Source(error)) => return Err(error),
            }
        }
    }

    /// Decodes buffered data into `output`, and returns the unfilled part. This inner loop stops at
    /// a run that crosses the end of either buffer, so that its state stays in registers.
    #[inline(never)]
    fn expand_buffered<'a>(&mut self, mut output: &'a mut [u8]) -> &'a mut [u8] {
        let mut input = &self.buffer[self.buffered.clone()];
        loop {
            let mut literals = 0;
            for (to, &byte) in output.iter_mut().zip(input) {
                if byte >= RUN_FLAG {
                    break;
                }
                *to = byte;
                literals += 1;
            }
            (input, output) = (&input[literals..], &mut output[literals..]);

            while let [flagged @ RUN_FLAG..=u8::MAX, value, ref rest @ ..] = *input
                && let count = usize::from(flagged - RUN_FLAG)
                && count <= output.len()
            {
                // Every colour from C0h up is stored as a run, most often of length 1.
                match &mut output[..count] {
                    [only] => *only = value,
                    run => run.fill(value),
                }
                (input, output) = (rest, &mut output[count..]);
            }
            if output.is_empty() || input.first().is_none_or(|&byte| byte >= RUN_FLAG) {
                self.buffered.start = self.buffered.end - input.len();
                return output;
            }
        }
    }

    /// Returns the next byte of the file, without decoding it.
    fn read_raw_byte(&mut self) -> Result<u8, ReadError<S::Error>> {
        if self.buffered.is_empty() {
            let length = self.unread.len().min(BUFFER_SIZE);
            if length == 0 {
                return Err(ReadError::End);
            }
            let buffer = &mut self.buffer[..length];
            self.source.read_at(self.unread.start, buffer).map_err(ReadError::Source)?;
            self.unread.start += length as u32;
            self.buffered = 0..length;
        }
        let byte = self.buffer[self.buffered.start];
        self.buffered.start += 1;
        Ok(byte)
    }
}
