//! Splits an animation file into statements, and parses their keywords, names and numbers.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::Path;
use std::str::FromStr;

use treize::gfx::{Palette, Rgb};

use crate::base::files;
use crate::base::lexer::{self, Lexer, SourceLocation};
use crate::{Context, Error, Result, bail};

/// The newest version of the `.serie`, `.pilote` and `.pilou` formats.
const VERSION: u32 = 1;
const MAX_FILE_SIZE: usize = 4 << 20;
const MAX_NAME_LENGTH: usize = 64;
const SEPARATORS: &str = ",;:";

/// An identifier in lower case, with its source location.
#[derive(Clone)]
pub struct Name {
    pub text: String,
    pub location: SourceLocation,
}

impl Name {
    /// Returns the index of this name in `names`. `kind` describes `names` in the error.
    pub fn find_index<S: AsRef<str>>(&self, kind: &str, names: &[S]) -> Result<usize> {
        self.find_scoped_index("", kind, names)
    }

    /// Returns the index in `names` of this name prefixed with `scope`, or else of the bare name.
    /// `scope` is a character's name and a dot, or is empty.
    pub fn find_scoped_index<S: AsRef<str>>(
        &self,
        scope: &str,
        kind: &str,
        names: &[S],
    ) -> Result<usize> {
        let find_with_prefix = |prefix: &str| {
            names.iter().position(|name| name.as_ref().strip_prefix(prefix) == Some(&self.text))
        };
        find_with_prefix(scope).or_else(|| find_with_prefix("")).ok_or_else(|| {
            let local_names = names.iter().map(|name| name.as_ref().trim_prefix(scope));
            self.create_unknown_error(kind, &local_names.collect::<Vec<_>>())
        })
    }

    /// Creates the error for a name that is not in `names`, which suggests the nearest.
    pub fn create_unknown_error<S: AsRef<str>>(&self, kind: &str, names: &[S]) -> Error {
        let Self { text, location } = self;
        Error::new(format!(
            "{location}: there is no {kind} `{text}`{}",
            lexer::format_hint(text, names)
        ))
    }
}

/// Returns whether `word` is a valid unqualified identifier.
pub fn is_name(word: &str) -> bool {
    let is_allowed = |c: char| c.is_alphanumeric() || "_-".contains(c);
    word.chars().all(is_allowed) && (1..=MAX_NAME_LENGTH).contains(&word.chars().count())
}

/// One line of an animation file without its comment, parsed from left to right.
pub struct Statement<'a> {
    pub location: SourceLocation,
    lexer: Lexer<'a>,
}

/// Splits `text`, read from `path`, into statements. The header, which must be `format_name` and
/// a version, is checked and not returned.
pub fn parse_statements<'a>(
    text: &'a str,
    path: &Path,
    format_name: &str,
) -> Result<Vec<Statement<'a>>> {
    let file_name = path.display().to_string();
    let mut statements = lexer::split_lines(text, &file_name)
        .map(|(location, line)| Statement {
            location,
            lexer: Lexer::new(strip_comment(line), SEPARATORS),
        })
        .filter(|statement| statement.peek_word().is_some());
    let Some(mut header) = statements.next() else {
        bail!("{file_name}, line 1: the file is empty; start it with `{format_name} {VERSION}`");
    };
    if !header.skip_keyword(format_name) {
        bail!(
            "{}: the file must start with `{format_name} {VERSION}`, its format's version; put \
             `#` before a title",
            header.location
        );
    }
    let version = header.parse_integer(1..=u32::MAX, "the format's version")?;
    if version > VERSION {
        bail!("{}: this Treize reads version {VERSION}, not {version}; update it", header.location);
    }
    header.expect_end()?;
    Ok(statements.collect())
}

/// Reads the text of the animation file at `path`, of up to [`MAX_FILE_SIZE`] bytes.
pub fn read_source(path: &Path) -> Result<String> {
    let text = files::read_text(path)?;
    if text.len() > MAX_FILE_SIZE {
        let (path, size, megabytes) = (path.display(), text.len(), MAX_FILE_SIZE >> 20);
        bail!("{path}: {size} bytes is over the limit of {megabytes} MB; split the file");
    }
    Ok(text)
}

/// Returns `line` without its comment. `#` starts a comment, unless it starts a shape's colour or
/// a colour in the `colours` of a `copy`.
fn strip_comment(line: &str) -> &str {
    /// The words of `copy NAME of CHARACTER`.
    const COPY_WORD_COUNT: usize = 4;
    let starts_with_keyword = |keywords: &[&str]| Lexer::new(line, "").is_at_keyword(keywords);
    let is_colour = |mark_index: usize, offset: usize| {
        if starts_with_keyword(&["copy"]) {
            let previous_word =
                Lexer::new(&line[..offset], SEPARATORS).skip(COPY_WORD_COUNT).last();
            return previous_word
                .is_some_and(|word| lexer::is_keyword(word, &["colours", "colors", "to"]));
        }
        let colour =
            Lexer::new(&line[offset..], SEPARATORS).next().and_then(lexer::parse_hex_colour);
        mark_index == 0 && starts_with_keyword(&["fill", "line"]) && colour.is_some()
    };
    let mut marks = line.match_indices('#').map(|(offset, _)| offset).enumerate();
    let comment = marks.find(|&(mark_index, offset)| !is_colour(mark_index, offset));
    comment.map_or(line, |(_, offset)| &line[..offset])
}

impl<'a> Statement<'a> {
    /// Creates an error with `message`, prefixed with this statement's location.
    pub fn create_error(&self, message: impl Display) -> Error {
        Error::new(format!("{}: {message}", self.location))
    }

    /// Returns the unparsed text, from the start of the next word.
    pub fn remaining_words(&self) -> &'a str {
        self.lexer.remaining_words()
    }

    /// Returns the next word without consuming it.
    pub fn peek_word(&self) -> Option<&'a str> {
        self.lexer.peek_word()
    }

    /// Consumes the next word and returns it in lower case. `description` names it in the error.
    pub fn parse_word(&mut self, description: &str) -> Result<String> {
        let word = self.lexer.next().map(str::to_lowercase);
        word.ok_or_else(|| self.create_error(format!("{description} is missing")))
    }

    /// Consumes the next word if it is `keyword`, and returns whether it was.
    pub fn skip_keyword(&mut self, keyword: &str) -> bool {
        self.lexer.is_at_keyword(&[keyword]) && self.lexer.next().is_some()
    }

    /// Parses a word that must be one of `keywords`.
    pub fn parse_keyword(&mut self, keywords: &[&'static str]) -> Result<&'static str> {
        let word = self.parse_word(&format!("`{}`", keywords.join("` or `")))?;
        keywords.iter().copied().find(|&keyword| keyword == word).ok_or_else(|| {
            let hint = lexer::format_hint(&word, keywords);
            self.create_error(format!("`{word}` is not a valid keyword here{hint}"))
        })
    }

    /// Parses a name, which a character's name and a dot may qualify.
    pub fn parse_name(&mut self, description: &str) -> Result<Name> {
        let text = self.parse_word(description)?;
        if !text.splitn(2, '.').all(is_name) {
            return Err(self.create_error(format!(
                "`{text}` cannot be {description}; use up to {MAX_NAME_LENGTH} letters, digits, \
                 `_` and `-`"
            )));
        }
        Ok(Name { text, location: self.location.clone() })
    }

    /// Parses a name that has no dot.
    pub fn parse_unqualified_name(&mut self, description: &str) -> Result<Name> {
        let name = self.parse_name(description)?;
        if name.text.contains('.') {
            return Err(self
                .create_error(format!("`{}` cannot be {description}; remove the dot", name.text)));
        }
        Ok(name)
    }

    /// Parses one or more names, up to the end of the line or one of the keywords `terminators`.
    pub fn parse_names(&mut self, description: &str, terminators: &[&str]) -> Result<Vec<Name>> {
        let mut names = vec![self.parse_name(description)?];
        while self.peek_word().is_some() && !self.lexer.is_at_keyword(terminators) {
            names.push(self.parse_name(description)?);
        }
        Ok(names)
    }

    /// Returns whether the next word starts with a digit, a sign or a decimal point.
    pub fn is_at_number(&self) -> bool {
        self.remaining_words().starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c))
    }

    /// Parses a decimal number in `range`.
    pub fn parse_number(&mut self, range: RangeInclusive<f64>, description: &str) -> Result<f64> {
        lexer::parse_number(&self.parse_word(description)?, range, description)
            .context(&self.location)
    }

    /// Parses an integer in `range`.
    pub fn parse_integer<T: FromStr + Ord + Display>(
        &mut self,
        range: RangeInclusive<T>,
        description: &str,
    ) -> Result<T> {
        lexer::parse_integer(&self.parse_word(description)?, range, description)
            .context(&self.location)
    }

    /// Parses `#rrggbb` into the nearest index in `palette`, if the next word starts with `#`.
    pub fn parse_hex_colour(&mut self, palette: &Palette) -> Result<Option<u8>> {
        let Some(word) = self.peek_word().filter(|word| word.starts_with('#')) else {
            return Ok(None);
        };
        let Some(rgb) = lexer::parse_hex_colour(word) else {
            return Err(self.create_error(format!("`{word}` is not a colour of the form #rrggbb")));
        };
        if palette.0 == Palette::BLACK.0 {
            return Err(
                self.create_error("the game has no colours; add `palette: PICTURE` to assets.txt")
            );
        }
        self.lexer.next();
        Ok(Some(palette.nearest(Rgb::from_rgb8(rgb))))
    }

    /// Fails if the statement has an unparsed word.
    pub fn expect_end(&self) -> Result<()> {
        match self.peek_word() {
            Some(word) => {
                Err(self.create_error(format!("unexpected `{word}` after the statement")))
            }
            None => Ok(()),
        }
    }
}
