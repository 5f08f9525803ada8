//! Text input in the player's keyboard layout.

use crate::Error;
use crate::base::Stroke;
use crate::sys::typing::Translator;

/// Text input. While a `Typing` is open, DOS's keyboard driver translates keys to text, including
/// dead keys and AltGr.
///
/// [`Keys`](super::Keys) continues to report the key states.
///
/// ```
/// use treize::game::{Stroke, TextField, Typing};
/// use treize::prelude::*;
///
/// let mut game = Game::new(&Palette::BLACK)?;
/// let (mut typing, mut name) = (Typing::open()?, TextField::<12>::new(""));
/// # treize::host::type_text("Zoé\n");
/// 'entry: loop {
///     while game.tick().is_some() {
///         match typing.poll() {
///             Some(Stroke::Key(Key::Enter)) => break 'entry,
///             Some(stroke) => name.edit(stroke),
///             None => {}
///         }
///     }
///     game.present();
/// }
/// # assert_eq!(name.text(), "Zoé");
/// # Ok::<(), Error>(())
/// ```
#[doc(alias = "TextInput")]
pub struct Typing(Translator);

impl Typing {
    /// Starts text input with an empty buffer. Returns an error if no [`Game`](crate::game::Game)
    /// or [`Keyboard`](super::Keyboard) is open, or if another `Typing` is open.
    pub fn open() -> Result<Self, Error> {
        if !crate::sys::keyboard::is_open() {
            return Err(Error::Limit("typing needs an open Game or Keyboard"));
        }
        Translator::open().map(Self)
    }

    /// Removes and returns the oldest unread keystroke, if any. The BIOS buffers 15 keystrokes.
    pub fn poll(&mut self) -> Option<Stroke> {
        let stroke = self.0.next_stroke();
        #[cfg(feature = "recorder")]
        super::transcript::print_stroke(stroke);
        stroke
    }
}
