//! The 8-bit DMA controller, which reads a ring buffer of sample blocks in auto-initialise mode.

use crate::audio::Player;
use crate::base::BLOCK_FRAME_COUNT;
use crate::dos::memory::Block;
use crate::dos::port::{Port, without_interrupts};

const BLOCK_COUNT: u16 = 4;
/// The size in bytes of a memory manager's page. A ring within one is physically contiguous, and
/// crosses no 64 KB DMA page.
const PAGE_SIZE: u16 = 4096;
// With two bytes per frame, the block that follows a rejected ring fits in the rest of its page.
const _: () = assert!(BLOCK_COUNT * BLOCK_FRAME_COUNT * 2 <= PAGE_SIZE / 2);
const SILENCE: u8 = 0x80;

const MASK: u16 = 0x0A;
const MODE: u16 = 0x0B;
const FLIP_FLOP: u16 = 0x0C;
const MASKED: u8 = 0x04;
/// The mode for single transfers from memory, with auto-initialisation at the end of the buffer.
const AUTO_READ: u8 = 0x58;

fn get_port(number: u16) -> Port {
    // SAFETY: the only mode that is ever set here reads memory.
    unsafe { Port::new(number) }
}

/// An 8-bit DMA channel: 0, 1 or 3.
#[derive(Clone, Copy)]
pub struct DmaChannel(pub u8);

impl DmaChannel {
    /// Masks the channel, which stops its transfers.
    pub fn stop(self) {
        get_port(MASK).write(MASKED | self.0);
    }

    fn address_port(self) -> Port {
        get_port(u16::from(self.0) * 2)
    }

    fn count_port(self) -> Port {
        get_port(u16::from(self.0) * 2 + 1)
    }

    fn page_port(self) -> Port {
        get_port(match self.0 {
            0 => 0x87,
            1 => 0x83,
            _ => 0x82,
        })
    }

    /// Reads the channel's count register: the bytes remaining before the ring wraps, minus one.
    fn read_remaining_count(self) -> u16 {
        let read = || {
            without_interrupts(|| {
                get_port(FLIP_FLOP).write(0);
                u16::from_le_bytes([self.count_port().read(), self.count_port().read()])
            })
        };
        // A transfer between the two bytes can corrupt one reading, but not two in a row.
        let (first, second) = (read(), read());
        if first >> 8 == second >> 8 { second } else { read() }
    }
}

/// The DMA ring buffer of four blocks: one playing, two mixed and one spare.
pub struct RingBuffer {
    memory: Block<u8>,
    block_len: u16,
    dma: DmaChannel,
    /// The index of the next block to mix.
    next_index: u16,
}

/// Allocates `size` bytes of silence within one page. A block that crosses a page boundary is held
/// during the next attempt, so that DOS returns another address.
fn allocate_within_page(size: u16) -> Option<Block<u8>> {
    let block: Block<u8> = Block::filled(size.into(), SILENCE).ok()?;
    let offset_in_page: u16 = block.segment().number() % (PAGE_SIZE / 16) * 16;
    if offset_in_page + size <= PAGE_SIZE { Some(block) } else { allocate_within_page(size) }
}

impl RingBuffer {
    /// Allocates a ring of silent blocks of `block_len` bytes, and runs `dma` on it until
    /// [`DmaChannel::stop`].
    pub fn start(dma: DmaChannel, block_len: u16) -> Option<Self> {
        let memory = allocate_within_page(BLOCK_COUNT * block_len)?;
        let [low, high, page, _] = (u32::from(memory.segment().number()) * 16).to_le_bytes();
        let [last_low, last_high] = (BLOCK_COUNT * block_len - 1).to_le_bytes();
        without_interrupts(|| {
            dma.stop();
            get_port(MODE).write(AUTO_READ | dma.0);
            get_port(FLIP_FLOP).write(0);
            dma.address_port().write(low);
            dma.address_port().write(high);
            dma.count_port().write(last_low);
            dma.count_port().write(last_high);
            dma.page_port().write(page);
            get_port(MASK).write(dma.0);
        });
        Some(Self { memory, block_len, dma, next_index: BLOCK_COUNT - 1 })
    }

    /// Mixes blocks with `player` until two are ready, and returns whether any block was mixed.
    ///
    /// The play position comes from the DMA controller, so playback recovers from a lost interrupt.
    pub fn fill(&mut self, player: &mut Player) -> bool {
        // The card interrupts a little before or after a block's end, so round to the nearest.
        let remaining_blocks = self
            .dma
            .read_remaining_count()
            .wrapping_add(self.block_len / 2)
            .checked_div(self.block_len);
        let spare_index =
            (BLOCK_COUNT - 1).wrapping_sub(remaining_blocks.unwrap_or(0)) % BLOCK_COUNT;
        let is_needed = self.next_index != spare_index;
        while self.next_index != spare_index {
            let paragraphs = self.next_index * (self.block_len / 16);
            player.render(
                Some(self.memory.segment_mut().into_skipped(paragraphs)),
                BLOCK_FRAME_COUNT,
            );
            self.next_index = (self.next_index + 1) % BLOCK_COUNT;
        }
        is_needed
    }
}
