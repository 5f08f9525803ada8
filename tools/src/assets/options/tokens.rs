//! The tokens of an `assets.txt` entry: words, numbers, ranges, strings and colours.

use std::fmt::Display;
use std::iter::Peekable;
use std::ops::RangeInclusive;
use std::vec;

use crate::base::lexer::{self, DASHES, Lexer, OPENING_QUOTES};
use crate::{Result, bail};

const SEPARATORS: &str = ",;=%()";

#[derive(Debug, PartialEq)]
enum Token {
    Word(String),
    Number(i64),
    /// The dash of a range.
    RangeDash,
    Text(String),
    Colour([u8; 3]),
}

/// The unparsed tokens of one entry. A method's `example` is a valid option, which errors quote.
pub struct TokenStream(Peekable<vec::IntoIter<Token>>);

impl TokenStream {
    /// Splits `text`, the options of one entry, into tokens.
    pub fn new(text: &str) -> Result<Self> {
        let (mut lexer, mut tokens) = (Lexer::new(text, SEPARATORS), Vec::new());
        while let Some(first) = lexer.skip_separators() {
            let token = read_token(&mut lexer, first, tokens.last())?;
            tokens.extend(token);
        }
        Ok(Self(tokens.into_iter().peekable()))
    }

    /// Parses the next option's name, or returns `None` at the end of the entry.
    pub fn parse_option_name(&mut self) -> Result<Option<String>> {
        match self.0.next() {
            None => Ok(None),
            Some(Token::Word(word)) => Ok(Some(word)),
            Some(Token::Number(number)) => bail!("{number} belongs to no option"),
            Some(Token::Text(text)) => bail!("\"{text}\" belongs to no option"),
            Some(Token::RangeDash) => bail!("a range has no meaning here"),
            Some(Token::Colour(_)) => bail!("a colour belongs to no option"),
        }
    }

    /// Parses a user-defined identifier.
    pub fn parse_name(&mut self, example: &str) -> Result<String> {
        match self.0.next() {
            Some(Token::Word(word)) => Ok(word),
            _ => bail!("a name is missing; write `{example}`"),
        }
    }

    /// Consumes the next token if it is one of `keywords`, and returns whether it was.
    pub fn skip_keyword(&mut self, keywords: &[&str]) -> bool {
        self.is_at_keyword(keywords) && self.0.next().is_some()
    }

    /// Returns whether the next token is one of `keywords`.
    pub fn is_at_keyword(&mut self, keywords: &[&str]) -> bool {
        matches!(self.0.peek(), Some(Token::Word(word)) if keywords.contains(&&**word))
    }

    /// Returns whether the next token is a number.
    pub fn is_at_number(&mut self) -> bool {
        matches!(self.0.peek(), Some(Token::Number(_)))
    }

    /// Parses an integer in `range`.
    pub fn parse_integer<T>(&mut self, range: RangeInclusive<T>, example: &str) -> Result<T>
    where
        T: TryFrom<i64> + PartialOrd + Display,
    {
        let Some(Token::Number(number)) = self.0.next() else {
            bail!("a number is missing; write `{example}`")
        };
        match T::try_from(number) {
            Ok(number) if range.contains(&number) => Ok(number),
            _ => bail!(
                "{number} is not from {} to {}; write `{example}`",
                range.start(),
                range.end()
            ),
        }
    }

    /// Parses `N` or `N-M` within `limits`.
    pub fn parse_range<T>(
        &mut self,
        limits: RangeInclusive<T>,
        example: &str,
    ) -> Result<RangeInclusive<T>>
    where
        T: TryFrom<i64> + PartialOrd + Display + Copy,
    {
        let first = self.parse_integer(limits.clone(), example)?;
        match self.0.next_if_eq(&Token::RangeDash) {
            Some(_) => Ok(first..=self.parse_integer(first..=*limits.end(), example)?),
            None => Ok(first..=first),
        }
    }

    /// Calls `parse_item` once, and again while the next token is a number.
    pub fn parse_list<T>(&mut self, parse_item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![parse_item(self)?];
        while self.is_at_number() {
            items.push(parse_item(self)?);
        }
        Ok(items)
    }

    pub fn parse_string(&mut self) -> Option<String> {
        match self.0.next_if(|token| matches!(token, Token::Text(_)))? {
            Token::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn parse_colour(&mut self) -> Result<[u8; 3]> {
        match self.0.next() {
            Some(Token::Colour(colour)) => Ok(colour),
            _ => bail!("a colour is missing; write `key #FF00FF`"),
        }
    }
}

/// Consumes the token that starts with `first`, whose meaning may depend on the `previous` token.
/// Returns `None` for a comment and for the `x` of `16x16`.
fn read_token(lexer: &mut Lexer, first: char, previous: Option<&Token>) -> Result<Option<Token>> {
    let text = lexer.remaining_text();
    let after_first = &text[first.len_utf8()..];
    let is_digit = |c: char| c.is_ascii_digit();
    let follows_digit = lexer.consumed_text().ends_with(is_digit);
    let follows_number = matches!(previous, Some(Token::Number(_)));
    let follows_word =
        |expected: &str| matches!(previous, Some(Token::Word(word)) if word == expected);
    Ok(Some(match first {
        '#' if follows_word("key") => {
            lexer.read_character();
            let word = &text[..=lexer.read_while(|c| c.is_ascii_hexdigit()).len()];
            let Some(rgb) = lexer::parse_hex_colour(word) else {
                bail!("the key colour `{word}` needs six hex digits, as in `key #FF00FF`");
            };
            Token::Colour(rgb)
        }
        '#' => {
            lexer.read_while(|c| c != '\n');
            return Ok(None);
        }
        _ if OPENING_QUOTES.contains(&first) => Token::Text(lexer.read_quoted_string()?),
        // A file name may contain the other separators.
        _ if follows_word("for") => {
            Token::Text(lexer.read_while(|c| !c.is_whitespace() && !",;".contains(c)).into())
        }
        'x' | 'X' | '×' if follows_number && after_first.trim_start().starts_with(is_digit) => {
            lexer.read_character();
            return Ok(None);
        }
        // The dash in `anchor 8 -3` is a minus sign, not a range.
        _ if DASHES.contains(&first)
            && (follows_digit || follows_number && after_first.starts_with(' ')) =>
        {
            lexer.read_character();
            Token::RangeDash
        }
        '-' if after_first.starts_with(char::is_alphabetic) => {
            bail!("`-` cannot join words; write `flat hex 16`, and `deep_water` for a name")
        }
        '-' | '0'..='9' => {
            lexer.read_character();
            let word = &text[..=lexer.read_while(is_digit).len()];
            let Ok(number) = word.parse() else { bail!("`{word}` is not a number") };
            Token::Number(number)
        }
        _ if first.is_alphabetic() => {
            Token::Word(lexer.read_while(|c| c.is_alphanumeric() || c == '_').to_lowercase())
        }
        '.' if follows_digit => bail!("numbers in options are integers, with no `.`"),
        _ => bail!("`{first}` has no meaning here"),
    }))
}
