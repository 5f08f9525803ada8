//! The binary format of a test script: the input to inject, the frames to capture and the exit.
//!
//! A build with the `harness` feature runs in lockstep and reads [`SCRIPT_FILE`] from the current
//! directory. The first frame is number 1. The build has a mouse only if the script moves or clicks
//! one.

use crate::base::Button;
use crate::math::Point;

/// The script file: [`Event`]s in frame order, with a frame's input events first.
pub const SCRIPT_FILE: &str = "TREIZE.SCR";
/// The output file of [`Action::Dump`]: for each dump, 64,000 pixels and then 768 DAC levels.
pub const DUMP_FILE: &str = "TREIZE.DMP";
/// The file that has the tick rate of each dump in [`DUMP_FILE`], as a little-endian `u16`.
pub const RATES_FILE: &str = "TREIZE.HZ";
/// The file that has the number of presented frames, as a little-endian `u32`.
pub const PROGRESS_FILE: &str = "TREIZE.POS";

/// A script action and the frame at which it is executed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    /// The frame number, from 1.
    pub frame: u32,
    /// The action to execute.
    pub action: Action,
}

/// The action of a script [`Event`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// The keyboard sends this byte before the frame's logic.
    ScanCode(u8),
    /// The PC has a mouse driver. This comes first, at frame 0.
    PlugMouse,
    /// The mouse moves to this pixel before the frame's logic.
    MoveMouse(Point),
    /// The mouse moves to this pixel before the logic of this frame and of each later frame, until
    /// the next `DragMouse` or [`EndDrag`](Self::EndDrag).
    DragMouse(Point),
    /// Ends the effect of [`DragMouse`](Self::DragMouse).
    EndDrag,
    /// A mouse button is pressed (`true`) or released (`false`) before the frame's logic.
    Button(Button, bool),
    /// This character is typed before the frame's logic, if a `Typing` is open.
    Type(char),
    /// DOSBox-X captures the frame.
    Capture,
    /// The frame is read back from the VGA and added to [`DUMP_FILE`].
    Dump,
    /// The program exits with 0 after the frame.
    Exit,
}

impl Event {
    /// Encodes the event as [`SCRIPT_FILE`] stores it.
    pub fn to_bytes(self) -> [u8; 8] {
        let encode_position = |opcode: u8, position: Point| {
            let Point { x, y } = crate::platform::mouse_report::clamp_to_screen(position);
            [opcode, x as u8, (x >> 8) as u8, y as u8]
        };
        let [a, b, c, d] = self.frame.to_le_bytes();
        let [opcode, e, f, g] = match self.action {
            Action::ScanCode(byte) => [b'K', byte, 0, 0],
            Action::PlugMouse => [b'P', 0, 0, 0],
            Action::MoveMouse(position) => encode_position(b'M', position),
            Action::DragMouse(position) => encode_position(b'G', position),
            Action::EndDrag => [b'E', 0, 0, 0],
            Action::Button(button, is_down) => [b'B', button as u8, is_down.into(), 0],
            Action::Type(character) => {
                let [e, f, g, _] = u32::from(character).to_le_bytes();
                [b'T', e, f, g]
            }
            Action::Capture => [b'C', 0, 0, 0],
            Action::Dump => [b'D', 0, 0, 0],
            Action::Exit => [b'X', 0, 0, 0],
        };
        [a, b, c, d, opcode, e, f, g]
    }

    /// Decodes an event from [`SCRIPT_FILE`]. An unknown opcode decodes as [`Action::Exit`].
    #[cfg(feature = "harness")]
    pub(super) fn from_bytes([a, b, c, d, opcode, e, f, g]: [u8; 8]) -> Self {
        let position = Point::new(u16::from_le_bytes([e, f]).into(), g.into());
        let action = match opcode {
            b'K' => Action::ScanCode(e),
            b'P' => Action::PlugMouse,
            b'M' => Action::MoveMouse(position),
            b'G' => Action::DragMouse(position),
            b'E' => Action::EndDrag,
            b'B' => Action::Button(Button::ALL[usize::from(e)], f != 0),
            b'T' => Action::Type(char::from_u32(u32::from_le_bytes([e, f, g, 0])).unwrap_or('?')),
            b'C' => Action::Capture,
            b'D' => Action::Dump,
            _ => Action::Exit,
        };
        Self { frame: u32::from_le_bytes([a, b, c, d]), action }
    }
}
