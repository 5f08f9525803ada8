//! Simulated text input, which tests drive.

pub(crate) use simulated_typing::Translator;

use crate::base::Stroke;
use crate::platform::simulated_typing;

/// Types `text` into the open [`Typing`](crate::game::Typing). `\n` is Enter, and `\x08` is
/// Backspace.
pub fn type_text(text: &str) {
    text.chars().map(Stroke::from_char).for_each(simulated_typing::send);
}

/// Types `stroke`, a character or an editing key, into the open [`Typing`](crate::game::Typing).
#[doc(alias = "type_keystroke")]
pub fn type_stroke(stroke: Stroke) {
    simulated_typing::send(Some(stroke));
}
