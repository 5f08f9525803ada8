//! The PC presets of `--pc`.

use std::fmt;
use std::str::FromStr;

use super::machine::{Cpu, Machine};

/// The video memory delay at which a full-screen copy takes as long as on a 16-bit ISA bus.
const ISA_DELAY_NS: u16 = 1150;
/// The video memory delay at which a full-screen copy takes as long as on a VESA local bus.
const VLB_DELAY_NS: u16 = 180;

/// A PC preset: DOSBox-X settings that charge for instructions and for video memory.
///
/// The 386 and the 486 are calibrated against 86Box on whole frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pc {
    /// A 386DX at 40 MHz with a 16-bit ISA VGA.
    I386,
    /// A 486DX2 at 66 MHz with a VLB VGA.
    #[default]
    I486,
    /// A Pentium at 100 MHz with the 486's VGA. It is an estimate, not calibrated.
    Pentium,
}

impl Pc {
    /// Returns the number of instructions per millisecond.
    pub fn cycles(self) -> u32 {
        match self {
            Self::I386 => 8_000,
            Self::I486 => 16_000,
            Self::Pentium => 60_000,
        }
    }

    /// Returns the DOSBox-X settings with this PC's processor, speed and video bus.
    pub fn to_machine(self) -> Machine {
        let (cpu, video_delay_ns): (Cpu, u16) = match self {
            Self::I386 => (Cpu::I386, ISA_DELAY_NS),
            Self::I486 => (Cpu::I486, VLB_DELAY_NS),
            Self::Pentium => (Cpu::Pentium, VLB_DELAY_NS),
        };
        Machine { cpu, cycles: self.cycles(), video_delay_ns, ..Machine::default() }
    }
}

impl fmt::Display for Pc {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::I386 => "386DX-40 with an ISA VGA",
            Self::I486 => "486DX2-66 with a VLB VGA",
            Self::Pentium => "Pentium 100 with a VLB VGA",
        })
    }
}

impl FromStr for Pc {
    type Err = &'static str;

    fn from_str(name: &str) -> std::result::Result<Self, Self::Err> {
        match &*name.to_ascii_lowercase() {
            "386" => Ok(Self::I386),
            "486" => Ok(Self::I486),
            "pentium" => Ok(Self::Pentium),
            _ => Err("expected 386, 486 or pentium"),
        }
    }
}
