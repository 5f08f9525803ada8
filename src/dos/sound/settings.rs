//! Parses the `BLASTER` environment variable, such as `A220 I5 D1 H5 T6`.

use crate::dos::segment::Segment;
use crate::dos::start::PSP;

/// A Sound Blaster's base port, IRQ and DMA channel. Only values that such a card supports are
/// accepted, so that a wrong setting cannot disturb another device.
pub struct Settings {
    pub port: u16,
    pub irq: u8,
    pub dma: u8,
}

impl Settings {
    /// Parses `BLASTER`, or returns `None` if the variable is missing or invalid.
    pub fn from_environment() -> Option<Self> {
        let (mut address, mut irq, mut dma) = (0, 0, u16::MAX);
        let (mut letter, mut number) = (0, 0_u16);
        for byte in find_variable(b"BLASTER=")? {
            if byte.is_ascii_digit() {
                number = number.saturating_mul(10).saturating_add((byte - b'0').into());
                match letter {
                    b'a' => address = number,
                    b'i' => irq = number,
                    b'd' => dma = number,
                    _ => {}
                }
            } else if byte.is_ascii_alphabetic() {
                (letter, number) = (byte.to_ascii_lowercase(), 0);
            }
        }
        let is_valid = matches!((address, address % 10), (210..=280, 0))
            && matches!(irq, 2 | 3 | 5 | 7 | 9..=12 | 15)
            && matches!(dma, 0 | 1 | 3);
        is_valid.then(|| Self {
            // The address is in hexadecimal.
            port: 0x200 + (address - 200) / 10 * 0x10,
            // Since the AT, the bus's IRQ 2 line is wired to IRQ 9.
            irq: if irq == 2 { 9 } else { irq as u8 },
            dma: dma as u8,
        })
    }
}

/// Returns the bytes after `prefix` in the environment, a list of strings that ends with an empty
/// one.
fn find_variable(prefix: &[u8]) -> Option<impl Iterator<Item = u8>> {
    const ENVIRONMENT_SEGMENT_OFFSET: u16 = 0x2C;
    const MAX_ENVIRONMENT_SIZE: u16 = 0x8000;
    // SAFETY: the PSP and the environment belong to this program and do not change.
    let strings = unsafe {
        Segment::from_raw(Segment::from_raw(PSP.get()).word_unchecked(ENVIRONMENT_SEGMENT_OFFSET))
    };
    let read_string = move |offset| {
        (offset..MAX_ENVIRONMENT_SIZE)
            .map(move |offset| strings.byte_unchecked(offset))
            .take_while(|&byte| byte != 0)
    };
    let mut offset = 0;
    while offset < MAX_ENVIRONMENT_SIZE && strings.byte_unchecked(offset) != 0 {
        if prefix.iter().zip(offset..).all(|(&byte, offset)| strings.byte_unchecked(offset) == byte)
        {
            return Some(read_string(offset + prefix.len() as u16));
        }
        offset += read_string(offset).count() as u16 + 1;
    }
    None
}
