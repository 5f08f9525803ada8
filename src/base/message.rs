//! Formats the numbers in error and panic messages, without `core`'s padding code.

use core::fmt::{self, Write};

/// An unsigned integer in decimal. `core`'s formatter would add a kilobyte of code.
pub struct Decimal(pub u32);

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (quotient, digit) = (self.0 / 10, (self.0 % 10) as u8);
        if quotient != 0 {
            Self(quotient).fmt(f)?;
        }
        f.write_char((b'0' + digit).into())
    }
}

/// A message template in which each `?` is replaced by the next element of `values`.
pub struct Message<'a> {
    pub template: &'static str,
    pub values: &'a [i32],
}

impl fmt::Display for Message<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut values = self.values.iter();
        // A template is ASCII, so each byte is a character.
        self.template.bytes().try_for_each(|byte| match (byte == b'?').then(|| values.next()) {
            Some(Some(value)) => {
                formatter.write_str(if *value < 0 { "-" } else { "" })?;
                Decimal(value.unsigned_abs()).fmt(formatter)
            }
            _ => formatter.write_char(byte.into()),
        })
    }
}

/// Panics with the [`Message`] of `template` and `values`. A COM build omits the values.
#[cold]
#[inline(never)]
#[track_caller]
pub fn panic_with_values(template: &'static str, values: &[i32]) -> ! {
    let values: &[i32] = if cfg!(feature = "com") { &[] } else { values };
    panic!("{}", Message { template, values })
}
