//! The options of an image in `assets.txt`.

use std::ops::RangeInclusive;

use treize::gfx::sprite::Form;
use treize::gfx::{Sprite, Surface};
use treize::map::grid::CellShape;
use treize::map::{TileSet, TileSize, Wrap};
use treize::math::Point;

use super::terrain::TerrainOptions;
use super::tokens::TokenStream;
use crate::base::lexer::format_hint;
use crate::import::image::Transparency;
use crate::{Result, bail};

const OPTION_NAMES: [&str; 20] = [
    "sprite", "picture", "tiles", "map", "font", "frames", "count", "anchor", "duration", "masked",
    "key", "opaque", "wrap", "flag", "animate", "ground", "patch", "compiled", "fastest",
    "terrain",
];

#[derive(Clone, Default)]
pub struct ImageOptions {
    pub role: ImageRole,
    transparency: Option<Transparency>,
    pub frame: Option<Point>,
    pub count: Option<usize>,
    pub anchor: Option<Point>,
    pub durations: Vec<u16>,
    /// The encoding of a sprite or a tile set, if it overrides the memory budget's choice.
    pub form: Option<Form>,
    /// Whether transparent pixels inside a ground tile's shape are filled.
    pub patches: bool,
    pub wraps: Wrap,
    /// Pairs of a flag's name and a range of tiles with that flag.
    pub flags: Vec<(String, RangeInclusive<u16>)>,
    /// Pairs of an animation's tile range and its frame duration in milliseconds.
    pub animations: Vec<(RangeInclusive<u16>, u16)>,
}

/// The kind of asset that an image is converted to.
#[derive(Clone, Default, PartialEq)]
pub enum ImageRole {
    #[default]
    Sprite,
    Picture,
    Tiles(TileSize),
    /// A tile map and its deduplicated tile set.
    Map(TileSize),
    /// The ground tiles of a grid with this cell shape.
    Ground(CellShape),
    /// The tiles of a terrain set.
    Terrain(TerrainOptions),
    /// A font with these characters, in glyph order.
    Font(String),
}

impl ImageOptions {
    pub(super) fn parse(mut tokens: TokenStream) -> Result<Self> {
        let mut options = Self::default();
        let mut seen: Vec<(&str, String)> = Vec::new();
        while let Some(word) = tokens.parse_option_name()? {
            let settings = options.parse_option(&word, &mut tokens)?;
            if let Some((_, earlier)) = seen.iter().find(|(known, _)| settings.contains(known)) {
                bail!("`{word}` contradicts the `{earlier}` before it; keep one");
            }
            seen.extend(settings.iter().map(|&setting| (setting, word.clone())));
        }
        if options.form.is_some() && matches!(options.role, ImageRole::Terrain(_)) {
            bail!(
                "terrain tiles are opaque, which is already the fastest form; remove \
                 `compiled` or `fastest`"
            );
        }
        let has_tiles = matches!(options.role, ImageRole::Tiles(_) | ImageRole::Map(_));
        let sprite_only_option = seen.iter().find(|&&(setting, _)| match setting {
            "form" => !has_tiles,
            _ => !["role", "masked", "key", "wrap"].contains(&setting),
        });
        if let (Some((setting, word)), false) =
            (sprite_only_option, options.role == ImageRole::Sprite)
        {
            let others = if *setting == "form" { ", `tiles` and `map`" } else { "" };
            bail!("`{word}` is only for sprites{others}");
        }
        if options.patches && !matches!(options.role, ImageRole::Ground(_)) {
            bail!("`patch` is only for ground tiles, as in `ground flat hex 16`");
        }
        if options.wraps != Wrap::Never && !matches!(options.role, ImageRole::Map(_)) {
            bail!("`wrap` is only for a map, as in `map 16`");
        }
        let has_tile_options = !options.flags.is_empty() || !options.animations.is_empty();
        if has_tile_options && !matches!(options.role, ImageRole::Tiles(_)) {
            bail!("`flag` and `animate` are only for a tile set, as in `tiles 16`");
        }
        Ok(options)
    }

    /// Returns the rule that selects the image's transparent pixels.
    pub fn transparency(&self) -> Transparency {
        let is_zero_transparent = matches!(self.role, ImageRole::Sprite | ImageRole::Font(_));
        match self.transparency {
            None if matches!(self.role, ImageRole::Ground(_)) => Transparency::Auto,
            None if is_zero_transparent => Transparency::Auto,
            Some(Transparency::None) if is_zero_transparent => Transparency::Solid,
            chosen => chosen.unwrap_or(Transparency::None),
        }
    }

    /// Parses the arguments of the option `word`, and returns the settings that it defines, which
    /// no other option may define again.
    fn parse_option(
        &mut self,
        word: &str,
        tokens: &mut TokenStream,
    ) -> Result<&'static [&'static str]> {
        Ok(match word {
            "sprite" | "picture" | "tiles" | "map" | "font" => {
                self.role = match word {
                    "sprite" => ImageRole::Sprite,
                    "picture" => ImageRole::Picture,
                    "tiles" => ImageRole::Tiles(parse_tile_size(tokens, "tiles 16")?),
                    "map" => ImageRole::Map(parse_tile_size(tokens, "map 16")?),
                    _ => ImageRole::Font(parse_characters(tokens)),
                };
                &["role"]
            }
            "ground" => {
                self.role = ImageRole::Ground(super::shape::parse_shape(tokens)?);
                &["role"]
            }
            "patch" => {
                self.patches = true;
                &[]
            }
            "compiled" | "fastest" => {
                self.form = Some(if word == "compiled" { Form::Compiled } else { Form::Edged });
                &["form"]
            }
            "terrain" => {
                self.role = ImageRole::Terrain(TerrainOptions::parse(tokens)?);
                &["role", "masked", "key"]
            }
            "masked" => {
                self.transparency.get_or_insert(Transparency::Masked);
                &["masked"]
            }
            "key" => {
                self.transparency = Some(Transparency::Key(tokens.parse_colour()?));
                &["key"]
            }
            "opaque" => {
                self.transparency = Some(Transparency::None);
                &["masked", "key"]
            }
            "count" => {
                self.count = Some(tokens.parse_integer(1..=Sprite::MOST_FRAMES, "count 7")?);
                &["count"]
            }
            "anchor" => {
                self.anchor = Some(parse_point(tokens, -Surface::LARGEST, "anchor 8 15")?);
                &["anchor"]
            }
            "frames" | "frame" => {
                self.frame = Some(parse_point(tokens, 1, "frames 16x16")?);
                &["frames"]
            }
            "duration" | "durations" => {
                self.durations =
                    tokens.parse_list(|tokens| parse_duration(tokens, "duration 100 ms"))?;
                &["durations"]
            }
            "wrap" => {
                self.wraps = parse_wrap(tokens);
                &["wrap"]
            }
            "flag" => {
                const EXAMPLE: &str = "flag solid 0-3 7";
                let name = tokens.parse_name(EXAMPLE)?;
                let tiles = tokens
                    .parse_list(|tokens| tokens.parse_range(0..=TileSet::MOST - 1, EXAMPLE))?;
                self.flags.extend(tiles.into_iter().map(|tiles| (name.clone(), tiles)));
                &[]
            }
            "animate" => {
                const EXAMPLE: &str = "animate 8-11 every 150 ms";
                let tiles = tokens.parse_range(0..=TileSet::MOST - 1, EXAMPLE)?;
                if tiles.len() < 2 {
                    bail!("an animation is a range of tiles; write `{EXAMPLE}`");
                }
                tokens.skip_keyword(&["every"]);
                self.animations.push((tiles, parse_duration(tokens, EXAMPLE)?));
                &[]
            }
            _ => bail!("`{word}` is not an option of an image{}", format_hint(word, &OPTION_NAMES)),
        })
    }
}

pub fn parse_tile_size(tokens: &mut TokenStream, example: &str) -> Result<TileSize> {
    let side = tokens.parse_integer(i32::MIN..=i32::MAX, example)?;
    let is_square =
        !tokens.is_at_number() || tokens.parse_integer(i32::MIN..=i32::MAX, example)? == side;
    match TileSize::from_pixels(side) {
        Some(size) if is_square => Ok(size),
        _ => bail!(
            "invalid tile size {side}: tiles are squares of 8, 16 or 32 pixels; write `{example}`"
        ),
    }
}

/// Parses the axes after `wrap`: `x`, `y`, or both by default.
pub fn parse_wrap(tokens: &mut TokenStream) -> Wrap {
    let (x, y) = (tokens.skip_keyword(&["x"]), tokens.skip_keyword(&["y"]));
    if x || y { Wrap::new(x, y) } else { Wrap::Both }
}

fn parse_point(tokens: &mut TokenStream, min: i32, example: &str) -> Result<Point> {
    let mut parse_coordinate = || tokens.parse_integer(min..=Surface::LARGEST, example);
    Ok(Point::new(parse_coordinate()?, parse_coordinate()?))
}

fn parse_duration(tokens: &mut TokenStream, example: &str) -> Result<u16> {
    let milliseconds = tokens.parse_integer(1..=u16::MAX, example)?;
    tokens.skip_keyword(&["ms"]);
    Ok(milliseconds)
}

/// Parses a font's characters: `ascii` and quoted strings in any order, or ASCII by default.
fn parse_characters(tokens: &mut TokenStream) -> String {
    let ascii = || (' '..='~').collect::<String>();
    let parts = std::iter::from_fn(|| {
        tokens.parse_string().or_else(|| tokens.skip_keyword(&["ascii"]).then(ascii))
    });
    parts.reduce(|characters, part| characters + &part).unwrap_or_else(ascii)
}
