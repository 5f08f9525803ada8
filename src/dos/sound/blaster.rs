//! The DSP of a Sound Blaster 2.0, Pro or 16, playing 8-bit samples.

use super::dma::{DmaChannel, RingBuffer};
use super::settings::Settings;
use super::{irq, service};
use crate::base::{BLOCK_FRAME_COUNT, Format, TICKS_PER_SECOND};
use crate::dos::global::Global;
use crate::dos::port::Port;
use crate::dos::timer;

// Port offsets from the card's base port.
const MIXER_INDEX: u16 = 0x4;
const MIXER_DATA: u16 = 0x5;
const RESET: u16 = 0x6;
const READ: u16 = 0xA;
const WRITE: u16 = 0xC;
const READ_STATUS: u16 = 0xE;

// Commands of the DSP.
const PLAY: u8 = 0x1C;
const SET_TIME_CONSTANT: u8 = 0x40;
const SET_RATE: u8 = 0x41;
const SET_BLOCK_LEN: u8 = 0x48;
const PLAY_AT_HIGH_SPEED: u8 = 0x90;
const PLAY_SB16: u8 = 0xC6;
const SPEAKER_ON: u8 = 0xD1;
const GET_VERSION: u8 = 0xE1;
const TRIGGER_INTERRUPT: u8 = 0xF2;

const READY: u8 = 0xAA;
const SB16_STEREO_MODE: u8 = 0x20;
/// The Sound Blaster Pro's mixer register for stereo and the output filter.
const OUTPUT_CONTROL: u8 = 0x0E;
/// The [`OUTPUT_CONTROL`] bits for stereo with the filter off.
const PRO_STEREO_BITS: u8 = 0x22;

const SAMPLE_RATE: u16 = 22_050;
/// The timeout for the card's first interrupt: several blocks, even at half the sample rate.
const FIRST_BLOCK_TIMEOUT_TICKS: u32 = TICKS_PER_SECOND / 8;

/// The detected card and its DMA channel, until [`restore`] runs.
static CARD: Global<Option<(Dsp, DmaChannel)>> = Global::new(None);
static PREVIOUS_OUTPUT_CONTROL: Global<Option<u8>> = Global::new(None);

/// The card's digital signal processor, identified by its base port.
#[derive(Clone, Copy)]
struct Dsp(u16);

impl Dsp {
    fn port(self, offset: u16) -> Port {
        // SAFETY: the card reaches memory only through a DMA channel, which is set to read.
        unsafe { Port::new(self.0 + offset) }
    }

    /// Reads a byte, or returns `None` on timeout. A poll takes about 1 µs, and a response about
    /// 100 µs.
    fn read(self) -> Option<u8> {
        let has_data = (0..10_000).any(|_| self.port(READ_STATUS).read() & 0x80 != 0);
        has_data.then(|| self.port(READ).read())
    }

    /// Writes `bytes`, or returns `None` on timeout. An old card may be busy for 112 ms after
    /// [`SPEAKER_ON`].
    #[inline(never)]
    fn write(self, bytes: &[u8]) -> Option<()> {
        bytes.iter().try_for_each(|&byte| {
            let is_ready = (0..200_000).any(|_| self.port(WRITE).read() & 0x80 == 0);
            is_ready.then(|| self.port(WRITE).write(byte))
        })
    }

    /// Resets the DSP, which stops playback, and returns whether the DSP responded.
    #[inline(never)]
    fn reset(self) -> bool {
        self.port(RESET).write(1);
        // The reset pulse must last at least 3 µs.
        (0..16).for_each(|_| _ = self.port(RESET).read());
        self.port(RESET).write(0);
        (0..4).any(|_| self.read() == Some(READY))
    }

    /// Selects the mixer's [`OUTPUT_CONTROL`] register, and returns the mixer's data port.
    fn select_output_control(self) -> Port {
        self.port(MIXER_INDEX).write(OUTPUT_CONTROL);
        self.port(MIXER_DATA)
    }
}

/// Starts the card that `BLASTER` names, and verifies its DMA and IRQ, or returns `None`. `is_slow`
/// halves the sample rate.
pub fn open(is_stereo_requested: bool, is_slow: bool) -> Option<()> {
    let settings = Settings::from_environment()?;
    let (dsp, dma) = (Dsp(settings.port), DmaChannel(settings.dma));
    dsp.reset().then_some(())?;
    dsp.write(&[GET_VERSION])?;
    let (version, _minor) = (dsp.read()?, dsp.read()?);
    // A DSP before version 2.0 has no auto-initialise DMA.
    (version >= 2).then_some(())?;

    let mut format = Format {
        rate: SAMPLE_RATE >> u8::from(is_slow),
        is_stereo: is_stereo_requested && version >= 3,
    };
    // Before the SB16, the period is an integer number of microseconds per byte, even in stereo.
    let bytes_per_second = u32::from(format.byte_count(format.rate));
    let microseconds = 1_000_000_u32.div_ceil(bytes_per_second);
    if version < 4 {
        format.rate = ((1_000_000 / microseconds) >> u8::from(format.is_stereo)) as u16;
    }

    CARD.set(Some((dsp, dma)));
    service::connect(RingBuffer::start(dma, format.byte_count(BLOCK_FRAME_COUNT))?, format)?;
    irq::hook(settings.irq, settings.port + READ_STATUS);
    let [low, high] = (format.byte_count(BLOCK_FRAME_COUNT) - 1).to_le_bytes();
    if version >= 4 {
        let [rate_low, rate_high] = format.rate.to_le_bytes();
        let mode = if format.is_stereo { SB16_STEREO_MODE } else { 0 };
        dsp.write(&[SPEAKER_ON, SET_RATE, rate_high, rate_low, PLAY_SB16, mode, low, high])?;
    } else {
        if version == 3 {
            let previous = dsp.select_output_control().read();
            PREVIOUS_OUTPUT_CONTROL.set(Some(previous));
            let stereo = if format.is_stereo { PRO_STEREO_BITS } else { 0 };
            dsp.select_output_control().write(previous & !PRO_STEREO_BITS | stereo);
        }
        let time_constant = (microseconds as u8).wrapping_neg();
        let play_command = if format.is_stereo { PLAY_AT_HIGH_SPEED } else { PLAY };
        dsp.write(&[
            SPEAKER_ON,
            SET_TIME_CONSTANT,
            time_constant,
            SET_BLOCK_LEN,
            low,
            high,
            play_command,
        ])?;
    }

    let start = timer::read_ticks();
    while !service::HAS_FILLED.get() {
        (timer::read_ticks().wrapping_sub(start) < FIRST_BLOCK_TIMEOUT_TICKS).then_some(())?;
    }
    Some(())
}

/// Stops playback, and restores the DMA channel, the IRQ and the mixer.
pub fn restore() {
    if let Some((dsp, dma)) = CARD.get() {
        // In high-speed mode the DSP ignores commands, and the first reset only exits that mode.
        dsp.reset();
        // Bochs then leaves the IRQ line high, until the card has another interrupt to clear.
        dsp.write(&[TRIGGER_INTERRUPT]);
        dsp.reset();
        dma.stop();
        irq::restore();
        if let Some(previous) = PREVIOUS_OUTPUT_CONTROL.replace(None) {
            dsp.select_output_control().write(previous);
        }
        CARD.set(None);
    }
}
