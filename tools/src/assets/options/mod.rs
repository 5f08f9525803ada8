//! The parser of `assets.txt`, which has a `subject: options` entry for each asset with non-default
//! options.

mod grid;
mod image;
mod shape;
mod sound;
mod table;
mod terrain;
mod tokens;

use std::path::Path;

pub use grid::{GridOptions, MarkerSet};
pub use image::{ImageOptions, ImageRole};
pub use shape::parse_cell_shape;
pub use sound::SoundOptions;
pub use table::{Blend, Table};
pub use terrain::{Edge, TerrainOptions};
use tokens::TokenStream;

use crate::base::files::has_extension;
pub(super) use crate::base::files::is_same_name;
use crate::base::lexer::{self, QUOTES, SourceLocation};
use crate::{Context, Result, bail};

/// The default limit, in bytes of far memory, for compiled sprite code and mirrored copies.
const DEFAULT_BUDGET: usize = 96 * 1024;

#[derive(Default)]
pub struct Options {
    pub budget: usize,
    /// The image that defines the game's palette.
    pub palette: Option<OptionsEntry<()>>,
    pub pictures: Vec<OptionsEntry<ImageOptions>>,
    pub grids: Vec<OptionsEntry<GridOptions>>,
    pub sounds: Vec<OptionsEntry<SoundOptions>>,
    pub tables: Vec<Table>,
    pub marker_sets: Vec<MarkerSet>,
}

/// An entry of `assets.txt`: its subject, its location and its options.
pub struct OptionsEntry<O> {
    pub name: String,
    pub location: SourceLocation,
    pub options: O,
}

impl Options {
    /// Parses `text`, the contents of `assets.txt`. `file_name` is used in errors.
    pub fn parse(text: &str, file_name: &str) -> Result<Self> {
        let mut options = Self { budget: DEFAULT_BUDGET, ..Self::default() };
        for entry in parse_entries(text, file_name)? {
            let location = entry.location.clone();
            options.add_entry(entry).context(location)?;
        }
        Ok(options)
    }

    fn add_entry(
        &mut self,
        OptionsEntry { name, location, options: options_text }: OptionsEntry<String>,
    ) -> Result<()> {
        if is_same_name(&name, "palette") {
            let name = options_text.replace('\t', " ");
            let name = normalise_file_name(name.split(" #").next().unwrap_or_default());
            self.palette = Some(OptionsEntry { name, location, options: () });
            return Ok(());
        }
        let mut tokens = TokenStream::new(&options_text)?;
        if is_same_name(&name, "budget") {
            self.budget = tokens.parse_integer(0..=100_000, "budget: 96 KB")? * 1024;
            tokens.skip_keyword(&["k", "kb", "kib"]);
            if let Some(word) = tokens.parse_option_name()? {
                bail!("`{word}` has no meaning here; write `budget: 96 KB`");
            }
        } else if is_grid(&name) {
            self.grids.push(OptionsEntry { name, location, options: GridOptions::parse(tokens)? });
        } else if super::sounds::is_sound(&name) {
            self.sounds.push(OptionsEntry {
                name,
                location,
                options: SoundOptions::parse(tokens)?,
            });
        } else if name.contains('.') {
            self.pictures.push(OptionsEntry {
                name,
                location,
                options: ImageOptions::parse(tokens)?,
            });
        } else if tokens.skip_keyword(&["markers"]) {
            self.marker_sets.push(MarkerSet::parse(name, tokens)?);
        } else {
            self.tables.push(Table::parse(name, tokens)?);
        }
        Ok(())
    }
}

/// Splits `text` into entries. An indented line with no subject continues the previous entry.
fn parse_entries(text: &str, file_name: &str) -> Result<Vec<OptionsEntry<String>>> {
    let mut entries: Vec<OptionsEntry<String>> = Vec::new();
    for (location, line) in lexer::split_lines(text, file_name) {
        let content = line.trim();
        if content.is_empty() || content.starts_with('#') {
            continue;
        }
        // A colon in a comment or in a quoted string does not end a subject.
        let split = content
            .split_once(':')
            .filter(|(subject, _)| !subject.contains(" #") && lexer::has_balanced_quotes(subject));
        match (split, entries.last_mut()) {
            (Some((subject, options_text)), _) => {
                let name = normalise_file_name(subject);
                if let Some(first) = entries.iter().find(|entry| is_same_name(&entry.name, &name)) {
                    let first = first.location.line_number;
                    bail!("{location}: `{name}` is on line {first} too; list it once");
                }
                entries.push(OptionsEntry { name, location, options: options_text.into() });
            }
            (None, Some(last)) if line.starts_with(char::is_whitespace) => {
                last.options = format!("{}\n{content}", last.options);
            }
            (None, _) => bail!(
                "{location}: a line is `file: options`, or more options, indented, or a \
                 comment that starts with `#`"
            ),
        }
    }
    Ok(entries)
}

fn normalise_file_name(text: &str) -> String {
    text.trim().trim_matches(QUOTES).replace('\\', "/")
}

/// Returns whether `file` has a map's extension: `.csv`, `.tsv` or `.txt`.
pub fn is_grid(file: impl AsRef<Path>) -> bool {
    has_extension(file, &["csv", "tsv", "txt"])
}
