//! The operands of a `.play` file's actions: texts, points, keys and buttons.

use std::sync::LazyLock;

use treize::game::{Button, Key};
use treize::gfx::Screen;
use treize::math::Point;

use crate::base::lexer::{self, Lexer, OPENING_QUOTES, parse_integer};
use crate::base::suggestions::did_you_mean;
use crate::{Result, bail};

#[rustfmt::skip]
const ALIASES: [(&str, Key); 7] = [
    ("Esc", Key::Escape), ("Return", Key::Enter), ("Del", Key::Delete), ("Ins", Key::Insert),
    ("Ctrl", Key::LeftCtrl), ("Shift", Key::LeftShift), ("Alt", Key::LeftAlt),
];

#[derive(Clone, Copy)]
pub enum Control {
    Key(Key),
    Button(Button),
}

/// The characters that separate a script's words, in addition to whitespace.
pub const SEPARATORS: &str = ",;:()";

/// Parses the rest of a line as a non-empty text, with optional quotes.
pub fn parse_text(rest: &str) -> Result<String> {
    let text = lexer::parse_trailing_string(rest)?;
    if text.is_empty() {
        bail!("the text is missing");
    }
    Ok(text.into())
}

/// Parses the text after `type`. Without quotes, a separator after the first space is part of the
/// text.
pub fn parse_typed_text(rest: &str) -> Result<String> {
    let trimmed = Lexer::new(rest, SEPARATORS).remaining_words();
    let unquoted = rest.trim_prefix([',', ';', ':']);
    let text = parse_text(if trimmed.starts_with(OPENING_QUOTES) { trimmed } else { unquoted })?;
    if text.contains(|c| ('\u{300}'..='\u{36F}').contains(&c)) {
        bail!("`{text}` has a combining accent, which no key types; use the precomposed letter");
    }
    Ok(text)
}

/// Parses the coordinates of a pixel on the screen.
pub fn parse_point(x: &str, y: &str) -> Result<Point> {
    let parse_coordinate = |word, size: i32, description| {
        parse_integer(word, 0..=size as u32 - 1, description).map(u32::cast_signed)
    };
    Ok(Point::new(
        parse_coordinate(x, Screen::WIDTH, "x")?,
        parse_coordinate(y, Screen::HEIGHT, "y")?,
    ))
}

/// Parses the optional button at the end of a `click` or a `drag`. The default is the left button.
pub fn parse_button(words: &[&str]) -> Result<Button> {
    let typed = words.join(" ").to_lowercase();
    let is_named = |button: &Button| {
        format!("{button:?}").eq_ignore_ascii_case(typed.trim_end_matches("button"))
    };
    match Button::ALL.into_iter().find(is_named) {
        Some(button) => Ok(button),
        None if words.is_empty() => Ok(Button::Left),
        None => bail!(
            "`{typed}` is not a button{}",
            lexer::format_hint(&typed, &["left", "right", "middle"])
        ),
    }
}

/// Parses the name of a key or of a mouse button, ignoring case.
pub fn parse_control(word: &str) -> Result<Control> {
    static CONTROLS_BY_NAME: LazyLock<Vec<(String, Control)>> = LazyLock::new(|| {
        let keys = Key::ALL.iter().map(|&key| (format!("{key:?}"), Control::Key(key)));
        let aliases = ALIASES.map(|(name, key)| (name.into(), Control::Key(key)));
        let buttons =
            Button::ALL.map(|button| (format!("{button:?}Button"), Control::Button(button)));
        keys.chain(aliases).chain(buttons).collect()
    });
    let is_named =
        |name: &str| name.eq_ignore_ascii_case(word) || name.strip_prefix("Digit") == Some(word);
    match CONTROLS_BY_NAME.iter().find(|(name, _)| is_named(name)) {
        Some(&(_, control)) => Ok(control),
        None => {
            let hint = did_you_mean(word, CONTROLS_BY_NAME.iter().map(|(name, _)| name));
            bail!("there is no key or button `{word}`{hint}")
        }
    }
}
