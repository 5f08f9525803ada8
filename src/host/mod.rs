//! A simulated PC, with the DOS platform's interface, so that games run under plain `cargo test`.
//!
//! Each thread has its own PC. Its clock advances when a frame is presented, or by [`pass_time`].
//!
//! ```
//! use treize::host;
//! use treize::prelude::*;
//!
//! let mut game = Game::new(&Palette::BLACK)?;
//! host::press(Key::Space);
//! assert!(game.tick().unwrap().pressed(Key::Space));
//! game.canvas().clear(7);
//! game.present();
//! assert_eq!(host::shown_pixels(), [7; 64_000]);
//! # Ok::<(), Error>(())
//! ```

pub(crate) mod bus;
pub(crate) mod crtc;
mod device_guard;
pub(crate) mod file;
pub(crate) mod joystick;
pub(crate) mod keyboard;
pub(crate) mod memory;
pub(crate) mod mouse;
pub(crate) mod pack;
pub(crate) mod segment;
pub(crate) mod shared;
pub(crate) mod simulation;
pub(crate) mod sound;
pub(crate) mod spare;
pub(crate) mod timer;
pub(crate) mod typing;
pub(crate) mod video;

pub(crate) use device_guard::DeviceGuard;
pub use file::set_program_folder;
pub use joystick::{GamePort, set_game_port};
pub use keyboard::{press, release, send_scan_codes};
pub use memory::set_far_memory;
pub use mouse::{move_mouse, press_button, release_button, set_mouse_driver};
pub use sound::{set_sound_card, speaker_tone, take_adlib_writes};
pub use timer::pass_time;
pub use typing::{type_stroke, type_text};
pub use video::{set_refresh_rate, shown_palette, shown_pixels, take_written_byte_count};

pub(crate) mod console {
    pub fn print(text: core::fmt::Arguments) {
        std::print!("{text}");
    }
}

pub(crate) mod process {
    pub fn exit(code: u8) -> ! {
        std::process::exit(code.into())
    }

    pub fn command_line() -> impl Iterator<Item = u8> {
        let arguments = std::env::args_os().skip(1);
        arguments.flat_map(|argument| argument.into_encoded_bytes().into_iter().chain(*b" "))
    }
}

pub(crate) mod static_text {
    pub fn store(text: &crate::base::Message) -> Option<&'static str> {
        Some(std::format!("{text}").leak())
    }
}
