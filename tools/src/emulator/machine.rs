//! The hardware that DOSBox-X emulates.

use std::fmt;

use super::card::Card;

/// A PC without an FPU. The default is a 386 with VGA and 640 KB, at 20,000 cycles.
///
/// ```
/// use cargo_treize::emulator::{Cpu, Emulator, Machine};
///
/// let too_old = Emulator::DosBoxX(Machine { cpu: Cpu::I286, ..Machine::default() });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Machine {
    /// The processor.
    pub cpu: Cpu,
    /// The video card.
    pub video: Video,
    /// Instructions per emulated millisecond. A fast 386 executes about 8,000.
    pub cycles: u32,
    /// DOSBox-X's `vmemdelay`: the nanoseconds that an access to video memory stalls the CPU.
    pub video_delay_ns: u16,
    /// Kilobytes of conventional memory, DOS's own share included, if fewer than 640.
    pub conventional_kb: Option<u16>,
    /// Whether a centred joystick is connected.
    pub joystick: bool,
    /// The sound card.
    pub sound: Card,
}

/// A processor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cpu {
    /// The Intel 8086.
    I8086,
    /// The Intel 80286.
    I286,
    /// The Intel 80386.
    I386,
    /// The Intel 80486.
    I486,
    /// The Intel Pentium.
    Pentium,
}

/// A video card.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Video {
    /// The Color Graphics Adapter.
    Cga,
    /// The Enhanced Graphics Adapter.
    Ega,
    /// The Video Graphics Array, the first with mode 13h.
    Vga,
    /// An S3 Trio64, a Super VGA card.
    Svga,
}

impl Machine {
    /// Returns the DOSBox-X settings that determine this machine's timing.
    pub(super) fn format_timing_settings(&self) -> String {
        let Self { cpu, video, cycles, video_delay_ns, .. } = self;
        let card: &str = match video {
            Video::Cga => "cga",
            Video::Ega => "ega",
            Video::Vga => "vgaonly",
            Video::Svga => "svga_s3",
        };
        format!(
            "[dosbox]\nmachine={card}\n\
             [cpu]\ncputype={cpu}\ncycles=fixed {cycles}\n\
             [video]\nvmemdelay={video_delay_ns}\n"
        )
    }
}

impl Default for Machine {
    fn default() -> Self {
        Self {
            cpu: Cpu::I386,
            video: Video::Vga,
            cycles: 20_000,
            video_delay_ns: 0,
            conventional_kb: None,
            joystick: false,
            sound: Card::default(),
        }
    }
}

impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}, {}, {} cycles", self.cpu, self.video, self.cycles)?;
        if self.video_delay_ns != 0 {
            write!(f, ", video memory delay {} ns", self.video_delay_ns)?;
        }
        if self.sound != Card::default() {
            write!(f, ", {}", self.sound)?;
        }
        self.conventional_kb.map_or(Ok(()), |size| write!(f, ", {size} KB"))
    }
}

impl fmt::Display for Cpu {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::I8086 => "8086",
            Self::I286 => "286",
            Self::I386 => "386",
            Self::I486 => "486",
            Self::Pentium => "pentium",
        })
    }
}

impl fmt::Display for Video {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Cga => "CGA",
            Self::Ega => "EGA",
            Self::Vga => "VGA",
            Self::Svga => "SVGA",
        })
    }
}
