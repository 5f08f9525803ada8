//! The sound card that DOSBox-X emulates.

use std::fmt;

/// A sound card at port 220h. The default is a Sound Blaster 16 on IRQ 7 and DMA channel 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Card {
    /// The card's model.
    pub model: Model,
    /// The Sound Blaster's IRQ number.
    pub irq: u8,
    /// A Sound Blaster's 8-bit DMA channel.
    pub dma: u8,
}

/// A sound card model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Model {
    /// No card: only the PC speaker.
    None,
    /// An AdLib.
    AdLib,
    /// The first Sound Blaster.
    Blaster1,
    /// A Sound Blaster 2.0.
    Blaster2,
    /// A Sound Blaster Pro 2.
    BlasterPro,
    /// A Sound Blaster 16.
    Blaster16,
}

impl Card {
    pub(super) fn format_settings(self) -> String {
        let Self { model, irq, dma } = self;
        let (blaster, chip) = match model {
            Model::None => ("none", "none"),
            Model::AdLib => ("none", "opl2"),
            Model::Blaster1 => ("sb1", "opl2"),
            Model::Blaster2 => ("sb2", "opl2"),
            Model::BlasterPro => ("sbpro2", "opl3"),
            Model::Blaster16 => ("sb16", "opl3"),
        };
        format!("[sblaster]\nsbtype={blaster}\noplmode={chip}\nirq={irq}\ndma={dma}\n")
    }
}

impl Default for Card {
    fn default() -> Self {
        Self { model: Model::Blaster16, irq: 7, dma: 1 }
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "sound card {:?}, IRQ {}, DMA {}", self.model, self.irq, self.dma)
    }
}
