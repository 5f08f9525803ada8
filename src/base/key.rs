//! The keys, and the bytes that the keyboard sends for them (scan code set 1).

/// The byte that a keyboard sends when its buffer overflows. Some keyboards send 0 instead.
pub(crate) const OVERRUN: u8 = 0xFF;

macro_rules! keys {
    ($($name:ident = $code:literal,)*) => {
        /// A physical key, named after its label on a US keyboard: `W` is above `S` on any layout.
        ///
        /// The discriminant is the key's scan code, plus 80h if the scan code has a prefix.
        #[doc(alias("KeyCode", "Scancode"))]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u8)]
        #[allow(missing_docs)]
        pub enum Key {
            $($name = $code,)*
        }

        impl Key {
            /// Every key, in ascending order of discriminant.
            pub const ALL: &[Self] = &[$(Self::$name,)*];
        }
    };
}

keys! {
    Escape = 0x01, Digit1 = 0x02, Digit2 = 0x03, Digit3 = 0x04, Digit4 = 0x05, Digit5 = 0x06,
    Digit6 = 0x07, Digit7 = 0x08, Digit8 = 0x09, Digit9 = 0x0A, Digit0 = 0x0B, Minus = 0x0C,
    Equals = 0x0D, Backspace = 0x0E, Tab = 0x0F, Q = 0x10, W = 0x11, E = 0x12, R = 0x13, T = 0x14,
    Y = 0x15, U = 0x16, I = 0x17, O = 0x18, P = 0x19, LeftBracket = 0x1A, RightBracket = 0x1B,
    Enter = 0x1C, LeftCtrl = 0x1D, A = 0x1E, S = 0x1F, D = 0x20, F = 0x21, G = 0x22, H = 0x23,
    J = 0x24, K = 0x25, L = 0x26, Semicolon = 0x27, Quote = 0x28, Backquote = 0x29,
    LeftShift = 0x2A, Backslash = 0x2B, Z = 0x2C, X = 0x2D, C = 0x2E, V = 0x2F, B = 0x30,
    N = 0x31, M = 0x32, Comma = 0x33, Period = 0x34, Slash = 0x35, RightShift = 0x36,
    PadStar = 0x37, LeftAlt = 0x38, Space = 0x39, CapsLock = 0x3A, F1 = 0x3B, F2 = 0x3C,
    F3 = 0x3D, F4 = 0x3E, F5 = 0x3F, F6 = 0x40, F7 = 0x41, F8 = 0x42, F9 = 0x43, F10 = 0x44,
    NumLock = 0x45, ScrollLock = 0x46, Pad7 = 0x47, Pad8 = 0x48, Pad9 = 0x49, PadMinus = 0x4A,
    Pad4 = 0x4B, Pad5 = 0x4C, Pad6 = 0x4D, PadPlus = 0x4E, Pad1 = 0x4F, Pad2 = 0x50, Pad3 = 0x51,
    Pad0 = 0x52, PadPeriod = 0x53, IsoBackslash = 0x56, F11 = 0x57, F12 = 0x58, PadEnter = 0x9C,
    RightCtrl = 0x9D, PadSlash = 0xB5, PrintScreen = 0xB7, RightAlt = 0xB8, Pause = 0xC5,
    Home = 0xC7, Up = 0xC8, PageUp = 0xC9, Left = 0xCB, Right = 0xCD, End = 0xCF, Down = 0xD0,
    PageDown = 0xD1, Insert = 0xD2, Delete = 0xD3,
}

/// The prefix of the scan codes that the 101-key keyboard added.
pub(crate) const EXTENDED_PREFIX: u8 = 0xE0;
/// The prefix of the Pause key, which two more bytes follow.
pub(crate) const PAUSE_PREFIX: u8 = 0xE1;
/// The bit that marks a release in a scan code, and a prefixed scan code in a [`Key`].
pub(crate) const TOP_BIT: u8 = 0x80;

impl Key {
    /// Returns the bytes that the keyboard sends when this key is pressed (`is_down`) or released.
    pub fn scan_codes(self, is_down: bool) -> impl Iterator<Item = u8> {
        let release_bit = if is_down { 0 } else { TOP_BIT };
        let code = self as u8 & !TOP_BIT | release_bit;
        let (bytes, len) = match self {
            Self::Pause => ([PAUSE_PREFIX, Self::LeftCtrl as u8 | release_bit, code], 3),
            _ if self as u8 & TOP_BIT != 0 => ([EXTENDED_PREFIX, code, 0], 2),
            _ => ([code, 0, 0], 1),
        };
        bytes.into_iter().take(len)
    }
}
