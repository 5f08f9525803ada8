//! Fallbacks for the characters that a font lacks.
//!
//! `core`'s Unicode tables would use kilobytes of near memory, so these tables cover fewer
//! characters.

use core::slice;

/// The unaccented letter for each of U+00C0 to U+017F, or `?` if there is none.
const UNACCENTED: &[u8; 192] = b"\
    AAAAAA?CEEEEIIIIDNOOOOOxOUUUUY??aaaaaa?ceeeeiiiidnooooo/ouuuuy?y\
    AaAaAaCcCcCcCcDdDdEeEeEeEeEeGgGgGgGgHhHhIiIiIiIiIi??JjKkkLlLlLlL\
    lLlNnNnNnnNnOoOoOo??RrRrRrSsSsSsSsTtTtTtUuUuUuUuUuUuWwYyYZzZzZzs";

/// Returns the ASCII transliteration of `character`, if there is one.
pub fn to_ascii(character: char) -> Option<&'static [u8]> {
    Some(match character {
        '\u{A0}' | '\u{2002}'..='\u{200A}' | '\u{202F}' => b" ",
        '\u{AD}' | '\u{200B}' | '\u{FEFF}' | '\u{300}'..='\u{36F}' => b"",
        '‘'..='‛' | '‹' | '›' | '′' | '´' => b"'",
        '“'..='‟' | '«' | '»' | '″' => b"\"",
        '\u{2010}'..='\u{2015}' | '−' => b"-",
        '…' => b"...",
        '¡' => b"!",
        'Æ' => b"AE",
        'æ' => b"ae",
        'Œ' => b"OE",
        'œ' => b"oe",
        'ß' => b"ss",
        _ => {
            let letter = UNACCENTED.get((character as usize).wrapping_sub(0xC0));
            slice::from_ref(letter.filter(|&&letter| letter != b'?')?)
        }
    })
}

/// Ranges of capitals: the first capital, its lower-case letter, and the range's length.
const CASE_RANGES: [[u16; 3]; 11] = {
    const fn range(first: char, last: char, lower_case: char) -> [u16; 3] {
        [first as u16, lower_case as u16, last as u16 - first as u16 + 1]
    }
    [
        range('A', 'Z', 'a'),
        range('À', 'Þ', 'à'),
        range('Ÿ', 'Ÿ', 'ÿ'),
        range('Ά', 'Ά', 'ά'),
        range('Έ', 'Ί', 'έ'),
        range('Ό', 'Ό', 'ό'),
        range('Ύ', 'Ώ', 'ύ'),
        range('Α', 'Ϋ', 'α'),
        range('Ѐ', 'Џ', 'ѐ'),
        range('А', 'Я', 'а'),
        range('Ґ', 'Ґ', 'ґ'),
    ]
};

/// Returns a Latin, Greek or Cyrillic `character` in the other case. Other characters are
/// unchanged.
pub fn swap_case(character: char) -> char {
    let code = u32::from(character);
    let map_in_range = |&[capital, lower_case, len]: &[u16; 3]| {
        let translate = |from: u16, to: u16| {
            let index = code.wrapping_sub(from.into());
            (index < len.into()).then(|| index + u32::from(to))
        };
        translate(capital, lower_case).or(translate(lower_case, capital))
    };
    let other = match character {
        '×' | '÷' | 'İ' | 'ı' => code,
        'ς' => 'Σ'.into(),
        'Ā'..='ķ' | 'Ŋ'..='ŷ' => code ^ 1,
        'Ĺ'..='ň' | 'Ź'..='ž' => ((code - 1) ^ 1) + 1,
        _ => CASE_RANGES.iter().find_map(map_in_range).unwrap_or(code),
    };
    char::from_u32(other).unwrap_or(character)
}
