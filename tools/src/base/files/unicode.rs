//! Compares file names that differ in letter case or in Unicode normalisation.
//!
//! macOS stores `é` as `e` and a combining accent (NFD), while editors type one character (NFC).

use std::collections::HashMap;
use std::sync::LazyLock;

/// Each line is a combining character, then pairs of a base character and their composition.
const COMPOSITION_TABLE: &str = include_str!("compositions.txt");

const HANGUL_FIRST_SYLLABLE: u32 = 0xAC00;
const HANGUL_TRAILING_COUNT: u32 = 28;
const HANGUL_VOWEL_COUNT: u32 = 21;

/// Maps a base character and a combining character to their composition.
static COMPOSITIONS: LazyLock<HashMap<(char, char), char>> = LazyLock::new(|| {
    let mut compositions = HashMap::new();
    for line in COMPOSITION_TABLE.lines().filter(|line| !line.starts_with('#')) {
        let (code, pairs) = line.split_once(' ').expect("a code point and a space");
        let mark = u32::from_str_radix(code, 16).ok().and_then(char::from_u32);
        let mark = mark.expect("a hexadecimal code point");
        let characters: Vec<char> = pairs.chars().collect();
        let entries = characters.as_chunks().0.iter();
        compositions.extend(entries.map(|&[base, composed]| ((base, mark), composed)));
    }
    compositions
});

/// Returns whether two names are equal, ignoring letter case and NFC versus NFD.
pub(crate) fn is_same_name(a: &str, b: &str) -> bool {
    let fold_case = |name: &str| -> String {
        compose_characters(name).chars().flat_map(char::to_lowercase).collect()
    };
    fold_case(a) == fold_case(b)
}

/// Replaces each character and the combining characters after it with their precomposed form.
pub(crate) fn compose_characters(text: &str) -> String {
    let mut result = String::new();
    for character in text.chars() {
        let base = result.chars().next_back().filter(|_| !character.is_ascii());
        let composed = base.and_then(|base| compose_pair(base, character));
        if composed.is_some() {
            result.pop();
        }
        result.push(composed.unwrap_or(character));
    }
    result
}

fn compose_pair(base: char, next: char) -> Option<char> {
    // Hangul syllables are composed arithmetically: the Unicode Standard, section 3.12.
    match (u32::from(base), u32::from(next)) {
        (leading @ 0x1100..=0x1112, vowel @ 0x1161..=0x1175) => {
            let index = (leading - 0x1100) * HANGUL_VOWEL_COUNT + (vowel - 0x1161);
            char::from_u32(HANGUL_FIRST_SYLLABLE + index * HANGUL_TRAILING_COUNT)
        }
        (syllable @ HANGUL_FIRST_SYLLABLE..=0xD7A3, trailing @ 0x11A8..=0x11C2)
            if (syllable - HANGUL_FIRST_SYLLABLE).is_multiple_of(HANGUL_TRAILING_COUNT) =>
        {
            char::from_u32(syllable + trailing - 0x11A7)
        }
        _ => COMPOSITIONS.get(&(base, next)).copied(),
    }
}
