//! The options of a sound or a song.

use super::tokens::TokenStream;
use crate::base::suggestions::did_you_mean;
use crate::import::sound::LoopPoints;
use crate::{Result, bail};

#[derive(Default)]
pub struct SoundOptions {
    /// A sound's sample rate, or an IMF file's tick rate, in hertz.
    pub rate: Option<u16>,
    pub loop_points: LoopPoints,
}

impl SoundOptions {
    pub(super) fn parse(mut tokens: TokenStream) -> Result<Self> {
        let mut options = Self::default();
        while let Some(word) = tokens.parse_option_name()? {
            match &*word {
                "rate" if options.rate.is_some() => bail!("there are two `rate`; keep one"),
                "rate" => {
                    options.rate = Some(tokens.parse_integer(100..=48_000, "rate 11025")?);
                    tokens.skip_keyword(&["hz"]);
                }
                "loop" if options.loop_points != LoopPoints::FromFile => {
                    bail!("`loop` is given twice; keep one")
                }
                "loop" if tokens.skip_keyword(&["all"]) => options.loop_points = LoopPoints::All,
                "loop" => {
                    const EXAMPLE: &str = "loop 2205-4409";
                    let (first, last) = tokens.parse_range(0..=u32::MAX, EXAMPLE)?.into_inner();
                    if first == last {
                        bail!("`loop {first}` needs a later last sample; write `{EXAMPLE}`");
                    }
                    options.loop_points = LoopPoints::Explicit(first.into(), last.into());
                }
                _ => bail!(
                    "`{word}` is not an option{}\nA sound or an IMF file has: rate 11025. A sound \
                     also has: loop 2205-4409, loop all",
                    did_you_mean(&word, ["rate", "loop"])
                ),
            }
        }
        Ok(options)
    }
}
