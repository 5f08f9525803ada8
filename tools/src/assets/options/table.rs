//! The `assets.txt` entry of a blend table.

use std::ops::RangeInclusive;

use super::tokens::TokenStream;
use crate::base::suggestions::did_you_mean;
use crate::{Result, bail};

/// The declaration of a blend table.
pub struct Table {
    pub name: String,
    pub blend: Blend,
    /// The palette indices that a blend may produce.
    pub colours: RangeInclusive<u8>,
}

#[derive(Clone, Copy)]
pub enum Blend {
    /// Alpha blending, with the source colour's opacity in percent.
    Translucent(u8),
    Add,
    Multiply,
}

impl Table {
    pub(super) fn parse(name: String, mut tokens: TokenStream) -> Result<Self> {
        let blend = match tokens.parse_option_name()?.as_deref() {
            Some("blend") => Blend::Translucent(tokens.parse_integer(0..=100, "blend 50%")?),
            Some("add") => Blend::Add,
            Some("multiply") => Blend::Multiply,
            word => bail!(
                "`{name}` has no extension, so it needs `blend 50%`, `add`, `multiply` or \
                 `markers 16`. For an image or a map, write its whole file name{}",
                did_you_mean(word.unwrap_or_default(), ["blend", "add", "multiply", "markers"])
            ),
        };
        let mut colours = 1..=u8::MAX;
        if tokens.skip_keyword(&["colours", "colors"]) {
            colours = tokens.parse_range(0..=u8::MAX, "colours 1-239")?;
            if colours.len() < 2 {
                bail!("colours are a range; write `colours 1-239`");
            }
        }
        if let Some(word) = tokens.parse_option_name()? {
            bail!(
                "`{word}` is not an option of a blend table, which has only `colours 1-239`{}",
                did_you_mean(&word, ["colours"])
            );
        }
        Ok(Self { name, blend, colours })
    }
}
