//! Collects the asset pack, the generated Rust source and the size report.

use std::collections::HashMap;
use std::fmt::Write;

use treize::asset::{Stored, pack};

use super::Assets;
use super::options::MarkerSet;
use crate::base::files::compose_characters;
use crate::{Context, Result, bail};

/// The size limit of one asset in bytes: all of conventional memory.
pub const MAX_ASSET_SIZE: usize = 640 * 1024;

/// The source that embeds the pack in a host build. The module keeps `BYTES` apart from asset
/// names.
const HOST_PACK: &str = r#"#[cfg(not(target_os = "none"))]
mod pack {
    pub static BYTES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/assets.pack"));
}
"#;

#[derive(Default)]
pub struct Catalogue {
    pack: pack::Writer,
    source: String,
    report: String,
    /// The origin of each reserved Rust name, for collision errors.
    origins: HashMap<String, String>,
}

impl Catalogue {
    /// Adds `asset` as the constant for `name`. `origin` is the source file's name, and `note`
    /// describes the conversion in the report.
    pub fn add<T: Stored>(
        &mut self,
        name: &str,
        origin: &str,
        asset: &T,
        note: &str,
    ) -> Result<()> {
        self.add_as(T::KIND.type_path(), name, origin, asset, note)
    }

    /// Adds `asset` as [`add`](Self::add) does, with `path` as the Rust type that it loads as.
    pub fn add_as(
        &mut self,
        path: &str,
        name: &str,
        origin: &str,
        asset: &impl Stored,
        note: &str,
    ) -> Result<()> {
        let constant = self.reserve_name(constant_name(name), origin)?;
        let (index, bytes) = self.pack.add(&constant, asset).context(origin)?;
        if bytes > MAX_ASSET_SIZE {
            bail!("`{constant}` takes {} KB, and DOS has only 640; split it", bytes.div_ceil(1024));
        }
        self.declare(
            &format!("{origin}: {note}; {bytes} bytes."),
            &format!(
                "pub const {constant}: ::treize::asset::Asset<{path}> =\n    \
                 ::treize::asset::Asset::new({index}, #[cfg(not(target_os = \"none\"))] pack::BYTES);"
            ),
        );
        self.add_report_line(&format!("{constant:<14} {bytes:>7} bytes  {note}"));
        Ok(())
    }

    pub fn add_flag(&mut self, name: &str, bit: usize) -> Result<()> {
        const FLAGS: &str = "::treize::map::TileFlags";
        let constant = self.reserve_name(constant_name(name), &format!("the flag `{name}`"))?;
        let item = format!("pub const {constant}: {FLAGS} = {FLAGS}::bit({bit});");
        self.declare(&format!("The tiles' flag {name}."), &item);
        Ok(())
    }

    /// Declares the Rust expression `value`, of the type at `path`, as the constant for `name`.
    pub fn add_constant(
        &mut self,
        name: &str,
        origin: &str,
        path: &str,
        value: &str,
    ) -> Result<()> {
        let constant = self.reserve_name(constant_name(name), origin)?;
        self.declare(
            &format!("Stands for {origin}."),
            &format!("pub const {constant}: {path} = {value};"),
        );
        Ok(())
    }

    pub fn add_marker_set(&mut self, set: &MarkerSet) -> Result<()> {
        let origin = format!("the markers `{}`", set.name);
        let name = self.reserve_name(type_name(&set.name), &origin)?;
        let (mut variants, mut arms) = (String::new(), String::new());
        for (kind, number) in &set.kinds {
            let variant = type_name(kind);
            self.reserve_name(format!("{name}::{variant}"), &format!("the marker `{kind}`"))?;
            let _ = writeln!(variants, "    {variant} = {number},");
            let _ = writeln!(arms, "            {number} => Some(Self::{variant}),");
        }
        self.declare(
            &format!("What {origin} stand for."),
            &format!(
                "#[derive(Clone, Copy, Debug, PartialEq, Eq)]\n\
                 pub enum {name} {{\n{variants}}}\n\
                 impl ::treize::map::MarkerKind for {name} {{\n    \
                     fn from_number(number: u16) -> ::core::option::Option<Self> {{\n        \
                         match number {{\n{arms}            _ => None,\n        }}\n    }}\n}}"
            ),
        );
        Ok(())
    }

    /// Appends `line` to the report.
    pub fn add_report_line(&mut self, line: &str) {
        let _ = writeln!(self.report, "  {line}");
    }

    pub fn finish(self) -> Assets {
        let Self { pack, source, report, .. } = self;
        Assets { pack: pack.finish(), source: [HOST_PACK, &source].concat(), report }
    }

    /// Reserves the Rust identifier `name` for `origin`, and fails on a collision.
    pub fn reserve_name(&mut self, name: String, origin: &str) -> Result<String> {
        if name.ends_with("::Self") || name == "Self" {
            bail!("{origin} would be `assets::{name}`, which Rust reserves; rename it");
        }
        match self.origins.insert(name.clone(), origin.into()) {
            Some(other) => bail!("{other} and {origin} would both be `assets::{name}`; rename one"),
            None => Ok(name),
        }
    }

    /// Appends `item` to the generated source. `documentation` may contain a file name, so it is
    /// escaped to prevent it from becoming code or a doctest.
    pub fn declare(&mut self, documentation: &str, item: &str) {
        let documentation = documentation.replace(['`', '\n', '\r'], " ");
        let _ = writeln!(self.source, "#[doc = {documentation:?}]\n{item}");
    }
}

/// Converts `name` to a constant's identifier: `enemies/Big bat` becomes `ENEMIES_BIG_BAT`.
pub fn constant_name(name: &str) -> String {
    let name = compose_characters(name);
    let words: Vec<&str> =
        name.split(|c| !is_identifier_character(c)).filter(|word| !word.is_empty()).collect();
    let name = words.join("_").to_uppercase();
    if name.starts_with(char::is_alphabetic) { name } else { format!("ASSET_{name}") }
}

/// Returns whether `character` is an ASCII digit, or a letter that Rust allows in an identifier.
fn is_identifier_character(character: char) -> bool {
    match character {
        ..'À' => character.is_ascii_alphanumeric(),
        // Alphabetic, but not XID_Continue: enclosed letters and presentation forms.
        '\u{37A}'
        | '\u{24B6}'..='\u{24E9}'
        | '\u{2E2F}'
        | '\u{FC5E}'..='\u{FC63}'
        | '\u{FDFA}'..='\u{FDFB}'
        | '\u{FE70}'..='\u{FE7E}'
        | '\u{1F130}'..='\u{1F189}' => false,
        _ => character.is_alphabetic(),
    }
}

/// Converts `name` to a type's identifier: `big_bat` becomes `BigBat`.
pub fn type_name(name: &str) -> String {
    let capitalise = |word: &str| {
        let (first, rest) = word.split_at(word.ceil_char_boundary(1));
        [first, &rest.to_lowercase()].concat()
    };
    constant_name(name).split('_').map(capitalise).collect()
}
