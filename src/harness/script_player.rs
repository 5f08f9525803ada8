//! Executes a test script's events as the game ticks and presents frames.

use super::{Action, DUMP_FILE, Event, PROGRESS_FILE, RATES_FILE, SCRIPT_FILE};
use crate::Error;
use crate::base::Stroke;
use crate::fs::File;
use crate::gfx::Screen;
use crate::input::Keyboard;
use crate::math::Point;
use crate::platform::{simulated_mouse, simulated_typing};
use crate::time::Rate;

/// The interpreter of [`SCRIPT_FILE`].
pub struct ScriptPlayer {
    script: File,
    next_event: Option<Event>,
    /// [`DUMP_FILE`] and [`RATES_FILE`], which the first dump creates.
    dump_files: Option<(File, File)>,
    progress_file: File,
    /// The position that a drag restores on each frame, even if the game has moved the pointer.
    drag_position: Option<Point>,
}

impl ScriptPlayer {
    pub fn open() -> Result<Self, Error> {
        let (script, progress_file) = (File::open(SCRIPT_FILE)?, File::create(PROGRESS_FILE)?);
        let mut player =
            Self { script, next_event: None, dump_files: None, progress_file, drag_position: None };
        player.write_progress(0)?;
        player.read_next_event();
        simulated_mouse::set_present(player.get_pending_action(0) == Some(Action::PlugMouse));
        Ok(player)
    }

    /// Writes `frame_count` to [`PROGRESS_FILE`]. The seek also makes DOSBox flush the bytes to the
    /// host.
    fn write_progress(&mut self, frame_count: u32) -> Result<(), Error> {
        self.progress_file.write(&frame_count.to_le_bytes())?;
        self.progress_file.seek(0)
    }

    fn read_next_event(&mut self) {
        let mut bytes = [0; 8];
        self.next_event =
            self.script.read_exact(&mut bytes).ok().map(|()| Event::from_bytes(bytes));
    }

    /// Returns the next event's action if it is scheduled at or before `frame`.
    fn get_pending_action(&self, frame: u32) -> Option<Action> {
        self.next_event.filter(|event| event.frame <= frame).map(|event| event.action)
    }

    /// Sends the input events up to `frame` to the keyboard and the simulated devices.
    pub fn inject_input(&mut self, frame: u32, keyboard: &mut Keyboard) {
        if let Some(position) = self.drag_position {
            simulated_mouse::move_to(position);
        }
        while let Some(action) = self.get_pending_action(frame) {
            match action {
                Action::ScanCode(byte) => keyboard.decode_byte(byte),
                Action::PlugMouse => {}
                Action::MoveMouse(position) => simulated_mouse::move_to(position),
                Action::DragMouse(position) => {
                    self.drag_position = Some(position);
                    simulated_mouse::move_to(position);
                }
                Action::EndDrag => self.drag_position = None,
                Action::Button(button, is_down) => {
                    simulated_mouse::update_state(|mouse| mouse.set(button, is_down));
                }
                Action::Type(character) => simulated_typing::send(Stroke::from_char(character)),
                _ => break,
            }
            self.read_next_event();
        }
        let pressed = Stroke::KEYS.iter().filter(|&&key| keyboard.keys().pressed(key));
        pressed.for_each(|&key| simulated_typing::send(Some(Stroke::Key(key))));
    }

    /// Records the progress, and executes the captures, dumps and exit scheduled for `frame`.
    pub fn end_frame(&mut self, frame: u32, rate: Rate, screen: &mut Screen) {
        self.write_progress(frame).expect("cannot write TREIZE.POS");
        while let Some(action) = self.get_pending_action(frame) {
            match action {
                Action::Capture => crate::sys::video::request_emulator_capture(screen.claim()),
                Action::Dump => {
                    self.dump_frame(rate, screen).expect("cannot write TREIZE.DMP or TREIZE.HZ")
                }
                Action::Exit => crate::exit(0),
                // The game presented this frame without asking for a tick.
                Action::DragMouse(position) => self.drag_position = Some(position),
                Action::EndDrag => self.drag_position = None,
                _ => {}
            }
            self.read_next_event();
        }
    }

    /// Appends the displayed pixels and palette to [`DUMP_FILE`], and `rate` to [`RATES_FILE`].
    fn dump_frame(&mut self, rate: Rate, screen: &mut Screen) -> Result<(), Error> {
        let (dump_file, rates_file) = match &mut self.dump_files {
            Some(files) => files,
            none => none.insert((File::create(DUMP_FILE)?, File::create(RATES_FILE)?)),
        };
        rates_file.write(&rate.ticks_per_second().to_le_bytes())?;
        let mut row = [0; Screen::WIDTH as usize];
        for y in 0..Screen::HEIGHT {
            screen.read_shown_row(y, &mut row);
            dump_file.write(&row)?;
        }
        let palette = crate::sys::video::read_palette(screen.claim());
        dump_file.write(palette.0.map(|colour| colour.levels()).as_flattened())
    }
}
