//! The display names of the keys.

use super::Key;

/// The key names in the order of [`Key::ALL`], separated by `|`. One string uses half the memory of
/// an array of strings.
const NAMES: &str = "\
    Esc|1|2|3|4|5|6|7|8|9|0|-|=|Backspace|Tab|Q|W|E|R|T|Y|U|I|O|P|[|]|Enter|Left Ctrl|A|S|D|F|\
    G|H|J|K|L|;|'|`|Left Shift|\\|Z|X|C|V|B|N|M|,|.|/|Right Shift|Pad *|Left Alt|Space|\
    Caps Lock|F1|F2|F3|F4|F5|F6|F7|F8|F9|F10|Num Lock|Scroll Lock|Pad 7|Pad 8|Pad 9|Pad -|\
    Pad 4|Pad 5|Pad 6|Pad +|Pad 1|Pad 2|Pad 3|Pad 0|Pad .|<|F11|F12|Pad Enter|Right Ctrl|Pad /|\
    Print Screen|Right Alt|Pause|Home|Up|Page Up|Left|Right|End|Down|Page Down|Insert|Delete";

/// The offset of each name in [`NAMES`], followed by the offset that one more name would have.
const NAME_OFFSETS: [u16; Key::ALL.len() + 1] = {
    let (mut offsets, mut count, mut offset) = ([0; Key::ALL.len() + 1], 1, 0);
    while offset <= NAMES.len() {
        if offset == NAMES.len() || NAMES.as_bytes()[offset] == b'|' {
            (offsets[count], count) = (offset as u16 + 1, count + 1);
        }
        offset += 1;
    }
    assert!(count == offsets.len(), "NAMES must have one name for each of Key::ALL");
    offsets
};

impl Key {
    /// Returns the key's label on a US keyboard, which has at most 12 characters.
    pub fn name(self) -> &'static str {
        let index = Self::ALL.partition_point(|&key| (key as u8) < self as u8);
        NAMES
            .get(NAME_OFFSETS[index].into()..usize::from(NAME_OFFSETS[index + 1]) - 1)
            .unwrap_or_default()
    }

    /// Returns the key whose discriminant is `code`, if any.
    pub(crate) fn from_code(code: u8) -> Option<Self> {
        Self::ALL.iter().copied().find(|&key| key as u8 == code)
    }
}
