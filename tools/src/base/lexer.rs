//! The lexer of the tool's text formats: animation files, `.play` scripts and `assets.txt`.
//!
//! The formats share lines, words, numbers, colours and quotes. Each format supplies its own
//! separators, and decides where `#` starts a comment, since that depends on its grammar.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::rc::Rc;
use std::str::FromStr;

use super::files;
use super::suggestions::did_you_mean;
use crate::{Result, bail};

/// The characters that join the ends of a range. Word processors replace `-` with an en dash.
pub const DASHES: [char; 2] = ['-', '–'];
/// Every straight and typographic double quote.
pub const QUOTES: [char; 3] = ['"', '“', '”'];
/// The quotes that start a string.
pub const OPENING_QUOTES: [char; 2] = ['"', '“'];
const CLOSING_QUOTES: [char; 2] = ['"', '”'];

/// A file name and a line number, displayed as `FILE, line N`.
#[derive(Clone)]
pub struct SourceLocation {
    file_name: Rc<str>,
    /// The line number, from 1.
    pub line_number: usize,
}

impl Display for SourceLocation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}, line {}", self.file_name, self.line_number)
    }
}

/// Yields each line of `text` with its location in the file called `file_name`.
pub fn split_lines<'a>(
    text: &'a str,
    file_name: &str,
) -> impl Iterator<Item = (SourceLocation, &'a str)> + use<'a> {
    let file_name: Rc<str> = file_name.into();
    files::lines(text).map(move |(line_number, line)| {
        (SourceLocation { file_name: file_name.clone(), line_number }, line)
    })
}

/// A cursor over a text, and an iterator over the words between the text's separators.
#[derive(Clone)]
pub struct Lexer<'a> {
    text: &'a str,
    /// The byte offset of the first unread character.
    offset: usize,
    /// The characters that separate words, in addition to whitespace.
    separators: &'static str,
}

impl<'a> Lexer<'a> {
    /// Creates a lexer for `text`, whose words are separated by whitespace and by `separators`.
    pub fn new(text: &'a str, separators: &'static str) -> Self {
        Self { text, offset: 0, separators }
    }

    /// Returns whether `character` separates words.
    pub fn is_separator(&self, character: char) -> bool {
        character.is_whitespace() || self.separators.contains(character)
    }

    /// Returns the text before the cursor.
    pub fn consumed_text(&self) -> &'a str {
        &self.text[..self.offset]
    }

    /// Returns the text after the cursor.
    pub fn remaining_text(&self) -> &'a str {
        &self.text[self.offset..]
    }

    /// Returns the remaining text from the start of the next word.
    pub fn remaining_words(&self) -> &'a str {
        self.remaining_text().trim_start_matches(|character| self.is_separator(character))
    }

    /// Moves the cursor to the start of the next word, and returns that word's first character.
    pub fn skip_separators(&mut self) -> Option<char> {
        self.offset = self.text.len() - self.remaining_words().len();
        self.remaining_text().chars().next()
    }

    /// Consumes and returns the longest prefix whose characters all satisfy `predicate`.
    pub fn read_while(&mut self, predicate: impl Fn(char) -> bool) -> &'a str {
        let text = self.remaining_text();
        let length = text.find(|character| !predicate(character)).unwrap_or(text.len());
        self.offset += length;
        &text[..length]
    }

    /// Consumes and returns the next character, which may be a separator.
    pub fn read_character(&mut self) -> Option<char> {
        let character = self.remaining_text().chars().next()?;
        self.offset += character.len_utf8();
        Some(character)
    }

    /// Returns the next word without consuming it.
    pub fn peek_word(&self) -> Option<&'a str> {
        self.clone().next()
    }

    /// Returns whether the next word is one of `keywords`, ignoring ASCII case.
    pub fn is_at_keyword(&self, keywords: &[&str]) -> bool {
        self.peek_word().is_some_and(|word| is_keyword(word, keywords))
    }

    /// Consumes a string from its opening quote to its closing quote. `""` is an escaped quote.
    pub fn read_quoted_string(&mut self) -> Result<String> {
        self.read_character();
        let mut string = String::new();
        while let Some(character) = self.read_character() {
            if CLOSING_QUOTES.contains(&character) {
                if !self.remaining_text().starts_with('"') {
                    return Ok(string);
                }
                self.read_character();
            }
            string.push(character);
        }
        bail!("a closing `\"` is missing")
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        self.skip_separators()?;
        let start = self.clone();
        Some(self.read_while(|character| !start.is_separator(character)))
    }
}

/// Returns whether `word` is one of `keywords`, ignoring ASCII case.
pub fn is_keyword(word: &str, keywords: &[&str]) -> bool {
    keywords.iter().any(|keyword| word.eq_ignore_ascii_case(keyword))
}

/// Returns whether `text` has an even number of quotes, so that its end is outside any string.
pub fn has_balanced_quotes(text: &str) -> bool {
    text.matches(QUOTES).count().is_multiple_of(2)
}

/// Parses a string that extends to the end of a line or to a comment, with optional quotes.
///
/// A quote inside the string, or inside the comment, needs no escape.
#[cfg(feature = "tool")]
pub fn parse_trailing_string(text: &str) -> Result<&str> {
    let text = text.trim();
    let Some(quoted) = text.strip_prefix(OPENING_QUOTES) else {
        let mut offsets = text.match_indices('#').map(|(offset, _)| offset);
        let comment_offset =
            offsets.find(|&offset| offset == 0 || text[..offset].ends_with(char::is_whitespace));
        return Ok(text[..comment_offset.unwrap_or(text.len())].trim_end());
    };
    let mut splits = quoted
        .match_indices(CLOSING_QUOTES)
        .map(|(offset, quote)| (&quoted[..offset], &quoted[offset + quote.len()..]));
    let is_comment = |suffix: &str| suffix.trim_start().starts_with('#');
    let split_before_comment = splits.clone().find(|(string, suffix)| {
        suffix.starts_with(char::is_whitespace) && is_comment(suffix) && has_balanced_quotes(string)
    });
    match split_before_comment.or(splits.next_back()) {
        Some((string, suffix)) if suffix.is_empty() || is_comment(suffix) => Ok(string),
        _ => bail!("the text `{text}` must end with `\"`"),
    }
}

/// Parses `word` as an integer in `range`. `description` names the value in the error.
pub fn parse_integer<T>(word: &str, range: RangeInclusive<T>, description: &str) -> Result<T>
where
    T: FromStr + Ord + Display,
{
    parse_in_range(word, range, description, "an integer")
}

/// Parses `word` as a decimal number in `range`. `description` names the value in the error.
pub fn parse_number(word: &str, range: RangeInclusive<f64>, description: &str) -> Result<f64> {
    parse_in_range(word, range, description, "a number")
}

fn parse_in_range<T: FromStr + PartialOrd + Display>(
    word: &str,
    range: RangeInclusive<T>,
    description: &str,
    type_name: &str,
) -> Result<T> {
    let (min, max) = (range.start(), range.end());
    match word.parse() {
        Ok(value) if range.contains(&value) => Ok(value),
        _ => bail!("{description} must be {type_name} from {min} to {max}, not `{word}`"),
    }
}

/// Returns the red, green and blue of `word`, if it has the form `#rrggbb`.
pub fn parse_hex_colour(word: &str) -> Option<[u8; 3]> {
    let digits = word.strip_prefix('#')?;
    let is_valid = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    let [_, rgb @ ..] = u32::from_str_radix(digits, 16).ok().filter(|_| is_valid)?.to_be_bytes();
    Some(rgb)
}

/// Returns the end of an error about the unknown `word`: the nearest of `candidates`, or a list
/// of `candidates` if none is near.
pub fn format_hint<S: AsRef<str>>(word: &str, candidates: &[S]) -> String {
    const MAX_LISTED_COUNT: usize = 20;
    let suggestion = did_you_mean(word, candidates);
    if !suggestion.is_empty() || candidates.is_empty() {
        return suggestion;
    }
    let listed: Vec<_> = candidates.iter().take(MAX_LISTED_COUNT).map(AsRef::as_ref).collect();
    let ellipsis = if candidates.len() > MAX_LISTED_COUNT { ", ..." } else { "" };
    format!("; choose from: {}{ellipsis}", listed.join(", "))
}
