//! A line of help text, rendered to a sprite.

use treize::gfx::sprite::Form;
use treize::prelude::*;

use crate::colours::GREY;

/// Renders `text` in `colour`, centred and with a drop shadow. The result is a sprite, so no font
/// stays in memory while the scene runs.
pub fn render_caption(text: &str, colour: u8) -> Result<Sprite, Error> {
    let font = Font::builtin_as(Form::Runs)?;
    let mut surface = Surface::new(Screen::WIDTH, 9)?;
    for (offset, colour) in [(1, GREY + 1), (0, colour)] {
        let position = (Screen::WIDTH / 2 + offset, offset);
        surface.canvas().text(font.coloured(colour).centred(), position, text);
    }
    Sprite::new(&surface)
}
