//! The shape of a grid's cells, as `assets.txt` and the command line spell it.

use treize::map::grid::CellShape;

use super::tokens::TokenStream;
use crate::base::suggestions::did_you_mean;
use crate::{Result, bail};

const SHAPES: &str = "square 16, isometric 32x16, flat hex 16, pointy hex 16 or isometric hex 16";

/// Parses all of `text` as a cell shape, such as `isometric hex 16`.
pub fn parse_cell_shape(text: &str) -> Result<CellShape> {
    let text = text.to_lowercase().replace("-hex", " hex").replace("_hex", " hex");
    let mut tokens = TokenStream::new(&text)?;
    let shape = parse_shape(&mut tokens)?;
    if let Some(word) = tokens.parse_option_name()? {
        bail!("`{word}` has no meaning after a shape");
    }
    Ok(shape)
}

pub(super) fn parse_shape(tokens: &mut TokenStream) -> Result<CellShape> {
    let kind = ["square", "isometric", "flat", "pointy"]
        .into_iter()
        .find(|keyword| tokens.skip_keyword(&[keyword]));
    let is_hex = tokens.skip_keyword(&["hex", "hexes", "hexagon"]);
    let mut parse_size = |max, example| tokens.parse_integer(CellShape::SMALLEST..=max, example);
    Ok(match (kind, is_hex) {
        (Some("square"), false) => CellShape::square(parse_size(CellShape::LARGEST, "square 16")?),
        (Some("flat"), true) => {
            CellShape::flat_hex(parse_size(CellShape::LARGEST_HEX, "flat hex 16")?)
        }
        (Some("pointy"), true) => {
            CellShape::pointy_hex(parse_size(CellShape::LARGEST_HEX, "pointy hex 16")?)
        }
        (Some("isometric"), true) => {
            CellShape::isometric_hex(parse_size(CellShape::LARGEST_HEX, "isometric hex 16")?)
        }
        (Some("isometric"), false) => {
            let mut parse_size = || parse_size(CellShape::LARGEST, "isometric 32x16");
            let (width, height) = (parse_size()?, parse_size()?);
            if width % 2 != 0 || height % 2 != 0 {
                bail!(
                    "a diamond's width and height must be even, not {width}x{height}; \
                     write `isometric 32x16`"
                );
            }
            CellShape::isometric(width, height)
        }
        _ => {
            let word = tokens.parse_option_name().ok().flatten().unwrap_or_default();
            let hint = did_you_mean(&word, ["square", "isometric", "flat", "pointy", "hex"]);
            bail!("a cell's shape is written as {SHAPES}{hint}")
        }
    })
}
