//! Per-tick input recording and exact replay.
//!
//! A recording stores the changes to an [`InputState`] as a stream of these commands:
//!
//! | opcode | operand | meaning |
//! | --- | --- | --- |
//! | 00h + n | | n + 1 ticks pass |
//! | 80h + state | key | a key's state changes |
//! | C0h + index | value | a byte of the other devices changes |

use super::{Input, Keys, Pointer, Stick};
use crate::Error;
use crate::base::{Full, Key, Stroke};
use crate::far::FarArray;
use crate::fs::Fault;
use crate::math::Point;
use crate::save::{Reader, Saved, Writer, read_far, write_far};

/// The version of the command stream and of the layout of [`InputState::devices`].
const FORMAT_VERSION: u8 = 1;
const MAX_WAIT_OPCODE: u8 = 0x7F;
const KEY_OPCODE: u8 = 0x80;
const DEVICE_OPCODE: u8 = 0xC0;

/// The bit that marks a recorded keystroke as a key. Every character's code is lower.
const KEY_STROKE_FLAG: u32 = 1 << 24;

/// The input of one tick, as the bytes that a recording tracks.
struct InputState {
    keys: Keys,
    /// The pointer's five points and three states, a spare byte, the stick, and the stroke.
    devices: [[u8; 4]; 8],
}

impl InputState {
    const IDLE: Self = Self { keys: Keys::NONE, devices: [[0; 4]; 8] };

    /// Encodes the mouse, the joystick and the keystroke of an [`Input`].
    fn encode_devices(&Input { pointer, stick, stroke, .. }: &Input) -> [[u8; 4]; 8] {
        let encode_point = |Point { x, y }| (x as u32 & 0xFFFF | (y as u32) << 16).to_le_bytes();
        let Pointer { position, motion, states: [left, right, middle], origins } = pointer;
        let stroke = match stroke {
            None => 0,
            Some(Stroke::Char(character)) => u32::from(character) + 1,
            Some(Stroke::Key(key)) => KEY_STROKE_FLAG | key as u32,
        };
        [
            encode_point(position),
            encode_point(motion),
            encode_point(origins[0]),
            encode_point(origins[1]),
            encode_point(origins[2]),
            [left, right, middle, 0],
            [stick.axes[0] as u8, stick.axes[1] as u8, stick.held, stick.was_held],
            stroke.to_le_bytes(),
        ]
    }

    /// Decodes the state to an [`Input`].
    fn to_input(&self) -> Input<'_> {
        let [points @ .., [left, right, middle, _], [x, y, held, was_held], stroke] = self.devices;
        let [position, motion, origins @ ..] = points.map(|[a, b, c, d]| {
            Point::new(i16::from_le_bytes([a, b]).into(), i16::from_le_bytes([c, d]).into())
        });
        let stroke = match u32::from_le_bytes(stroke) {
            code @ KEY_STROKE_FLAG.. => Key::from_code(code as u8).map(Stroke::Key),
            code => code.checked_sub(1).and_then(char::from_u32).map(Stroke::Char),
        };
        Input {
            keys: &self.keys,
            pointer: Pointer { position, motion, states: [left, right, middle], origins },
            stick: Stick { axes: [x as i8, y as i8], held, was_held },
            stroke,
        }
    }
}

/// Recorded input, in far memory. Store a recording in a [`SaveFile`](crate::save::SaveFile)
/// together with the random seed.
pub struct Recording {
    commands: FarArray<u8>,
    len: usize,
    tick_count: u32,
}

impl Recording {
    /// Returns the number of recorded ticks.
    #[doc(alias = "tick_count")]
    pub fn ticks(&self) -> u32 {
        self.tick_count
    }

    /// Returns the size of the recorded data, in bytes.
    #[doc(alias = "size_in_bytes")]
    pub fn size(&self) -> usize {
        self.len
    }

    fn push(&mut self, byte: u8) {
        self.commands.set(self.len, byte);
        self.len += 1;
    }

    fn get(&self, index: usize) -> Option<u8> {
        (index < self.len).then(|| self.commands.get(index))
    }
}

impl Saved for Recording {
    fn write(&self, writer: &mut Writer) {
        writer.put(&(FORMAT_VERSION, self.tick_count, self.len));
        write_far(&self.commands, self.len, writer);
    }

    fn read(reader: &mut Reader) -> Option<Self> {
        if u8::read(reader)? != FORMAT_VERSION {
            return reader.keep(Err(reader.fault(Fault::TooNew)));
        }
        let (tick_count, len) = Saved::read(reader)?;
        let mut commands = reader.keep(FarArray::new(len, 0))?;
        read_far(&mut commands, reader).and(Some(Self { commands, len, tick_count }))
    }
}

/// An input recorder, which builds a [`Recording`] in memory so that no disk access stalls the
/// game.
///
/// ```
/// use treize::game::{Recorder, Replay};
/// use treize::prelude::*;
///
/// let mut game = Game::new(&Palette::BLACK)?;
/// let mut recorder = Recorder::new(20_000)?;
/// treize::host::press(Key::Space);
/// while let Some(keys) = game.tick() {
///     recorder.record(&keys.into()).expect("the recording is not full");
/// }
///
/// let mut replay = Replay::new(recorder.finish());
/// assert!(replay.tick().is_some_and(|input| input.keys.pressed(Key::Space)));
/// assert!(replay.tick().is_none());
/// # Ok::<(), Error>(())
/// ```
pub struct Recorder {
    recording: Recording,
    state: InputState,
    is_full: bool,
}

impl Recorder {
    /// Creates a recorder with `capacity` bytes of far memory. A key's press and release use about
    /// 12 bytes, and a moving mouse uses 9 per tick.
    pub fn new(capacity: usize) -> Result<Self, Error> {
        let recording = Recording { commands: FarArray::new(capacity, 0)?, len: 0, tick_count: 0 };
        Ok(Self { recording, state: InputState::IDLE, is_full: false })
    }

    /// Appends one tick's `input`. If the tick does not fit, the recording ends before it, and this
    /// call and every later call return [`Full`].
    pub fn record(&mut self, input: &Input) -> Result<(), Full> {
        let Self { recording, state, is_full } = self;
        let (start, devices) = (recording.len, InputState::encode_devices(input));
        let mut emit_command = |opcode, operand| {
            // One byte is reserved for the wait command that ends the tick.
            *is_full |= recording.len + 2 >= recording.commands.len();
            if !*is_full {
                recording.push(opcode);
                recording.push(operand);
            }
        };
        for_each_change(&mut state.keys.states, &input.keys.states, |key, new| {
            emit_command(KEY_OPCODE | new, key)
        });
        for_each_change(state.devices.as_flattened_mut(), devices.as_flattened(), |index, new| {
            emit_command(DEVICE_OPCODE | index, new);
        });

        let last_offset = start.wrapping_sub(1);
        let wait = recording
            .get(last_offset)
            .filter(|&wait| recording.len == start && wait < MAX_WAIT_OPCODE);
        *is_full |= wait.is_none() && recording.len == recording.commands.len();
        if *is_full {
            recording.len = start;
            return Err(Full(()));
        }
        match wait {
            Some(wait) => recording.commands.set(last_offset, wait + 1),
            None => recording.push(0),
        }
        recording.tick_count += 1;
        Ok(())
    }

    /// Returns the recording so far.
    pub fn recording(&self) -> &Recording {
        &self.recording
    }

    /// Stops recording and returns the [`Recording`].
    pub fn finish(self) -> Recording {
        self.recording
    }
}

/// Copies `new` to `old`, and calls `on_change` with the index and the new value of each byte that
/// differed.
fn for_each_change(old: &mut [u8], new: &[u8], mut on_change: impl FnMut(u8, u8)) {
    let words = old.as_chunks_mut::<4>().0.iter_mut().zip(new.as_chunks::<4>().0);
    for (word, (old, new)) in words.enumerate().filter(|(_, (old, new))| *old != *new) {
        let differing = (0..4).filter(|&byte| old[byte] != new[byte]);
        differing.for_each(|byte| on_change((word * 4 + byte) as u8, new[byte]));
        *old = *new;
    }
}

/// A player of a [`Recording`]. The real keyboard remains readable, so that a key can stop a demo.
#[doc(alias = "Playback")]
pub struct Replay {
    recording: Recording,
    state: InputState,
    read_offset: usize,
    /// The number of ticks to return before the next command is read.
    remaining_tick_count: u8,
}

impl Replay {
    /// Creates a replay at the first tick of `recording`.
    pub fn new(recording: Recording) -> Self {
        Self { recording, state: InputState::IDLE, read_offset: 0, remaining_tick_count: 0 }
    }

    /// Returns the next tick's input, or `None` after the last tick.
    pub fn tick(&mut self) -> Option<Input<'_>> {
        while self.remaining_tick_count == 0 {
            match self.read_byte()? {
                wait @ ..KEY_OPCODE => self.remaining_tick_count = wait + 1,
                opcode @ ..DEVICE_OPCODE => {
                    let key = self.read_byte()?;
                    self.state.keys.states[usize::from(key)] = opcode - KEY_OPCODE;
                    self.state.keys.has_changed = true;
                }
                opcode => {
                    let value = self.read_byte()?;
                    let devices = self.state.devices.as_flattened_mut();
                    *devices.get_mut(usize::from(opcode - DEVICE_OPCODE))? = value;
                }
            }
        }
        self.remaining_tick_count -= 1;
        Some(self.state.to_input())
    }

    /// Stops the replay and returns the [`Recording`], to play again or to save.
    #[doc(alias = "into_recording")]
    pub fn finish(self) -> Recording {
        self.recording
    }

    fn read_byte(&mut self) -> Option<u8> {
        self.recording.get(self.read_offset).inspect(|_| self.read_offset += 1)
    }
}
