//! The options of a CSV map, and marker set declarations.

use treize::map::{TileSet, TileSize, Wrap};

use super::image::{parse_tile_size, parse_wrap};
use super::tokens::TokenStream;
use crate::base::lexer::format_hint;
use crate::{Result, bail};

#[derive(Default)]
pub struct GridOptions {
    /// The name of the tile set or marker set that the map's numbers refer to.
    pub legend: Option<String>,
    pub wraps: Wrap,
}

impl GridOptions {
    pub(super) fn parse(mut tokens: TokenStream) -> Result<Self> {
        let mut options = Self::default();
        while let Some(word) = tokens.parse_option_name()? {
            match &*word {
                "wrap" if options.wraps != Wrap::Never => bail!("there are two `wrap`; keep one"),
                "wrap" => options.wraps = parse_wrap(&mut tokens),
                "for" if options.legend.is_some() => bail!("there are two `for`; keep one"),
                "for" => match tokens.parse_string() {
                    Some(name) => options.legend = Some(super::normalise_file_name(&name)),
                    None => bail!("a name is missing; write `for cave.pcx`"),
                },
                _ => bail!(
                    "`{word}` is not an option of a map{}",
                    format_hint(&word, &["for", "wrap"])
                ),
            }
        }
        Ok(options)
    }
}

/// A named enumeration of the numbers in a marker layer.
pub struct MarkerSet {
    pub name: String,
    pub size: TileSize,
    pub kinds: Vec<(String, u16)>,
}

impl MarkerSet {
    pub(super) fn parse(name: String, mut tokens: TokenStream) -> Result<Self> {
        const EXAMPLE: &str = "markers 16, player 0, coin 1";
        let size = parse_tile_size(&mut tokens, EXAMPLE)?;
        let mut kinds: Vec<(String, u16)> = Vec::new();
        while let Some(kind) = tokens.parse_option_name()? {
            let number = tokens.parse_integer(0..=TileSet::MOST - 1, EXAMPLE)?;
            if let Some((other, _)) = kinds.iter().find(|&&(_, existing)| existing == number) {
                bail!("`{other}` and `{kind}` are both {number}");
            }
            kinds.push((kind, number));
        }
        if kinds.is_empty() {
            bail!("the markers have no names; write `{EXAMPLE}`");
        }
        Ok(Self { name, size, kinds })
    }
}
