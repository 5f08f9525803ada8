//! The sampler for a grid of tiles.
//!
//! The tile images form an atlas with a pitch of 256 bytes, so that a texel's column and row within
//! its tile are the two bytes of an offset. Two tables locate each tile in its bank of the atlas.

/// Defines the kernel of a struct that has a `region`, a `grid` and the other listed fields.
///
/// The lines start with ES on the destination, DS on the atlas, FS on the cells and GS on the table,
/// and with BP, the atlas and the banks on the stack. They draw one row from label 6, and end with
/// BP restored.
#[cfg(target_os = "none")]
macro_rules! grid_kernel {
    ($job:ident { $($field:ident),+ } where $constants:tt $($line:expr),+ $(,)?) => {
        $crate::base::kernel! {
            $job {
                to: region.to, stride: region.to.stride,
                width: region.to.width, height: region.to.height,
                u: region.u.start, u_across: region.u.across, u_down: region.u.down,
                v: region.v.start, v_across: region.v.across, v_down: region.v.down,
                cells: grid.cells, banks: grid.banks, table: grid.table, atlas: grid.atlas,
                shift: grid.shift, is_banked: grid.is_banked, $($field: $field),+
            }
            where $constants
            "mov es, [bp + {to} + 2]", "mov ds, [bp + {atlas}]",
            "mov fs, [bp + {cells}]", "mov gs, [bp + {table}]",
            "push word ptr [bp + {banks}]", "push ds", "push bp",
            $($line,)+
            "dec word ptr [bp + {height}]", "jz 9f",
            "mov eax, [bp + {u_down}]", "add [bp + {u}], eax",
            "mov eax, [bp + {v_down}]", "add [bp + {v}], eax",
            "mov ax, [bp + {stride}]", "add [bp + {to}], ax",
            "jmp 6b",
            "9:",
            "add sp, 6",
        }
    };
}

#[cfg(target_os = "none")]
mod cell_traversal;
#[cfg(target_os = "none")]
mod pixel_lookup;

use super::SampleRegion;
use crate::sys::segment::Segment;

/// The distance between the rows of a tile image, in bytes.
pub const ATLAS_PITCH: usize = 256;
/// The size of the tables that precede the atlas. Each has a word for every value of a cell.
pub const TABLE_BYTES: usize = 2 * TABLE_PARAGRAPHS as usize * 16;
const TABLE_PARAGRAPHS: u16 = 256 * 2 / 16;
/// The value that is added to an offset within a tile, so that neither byte borrows in a step.
const POSITION_BIAS: u16 = 0x8080;

/// A sampler for 256 by 256 one-byte cells, each the index of a square tile. Both axes wrap
/// implicitly.
#[derive(Clone, Copy)]
pub struct TileGridSampler<'a> {
    pub cells: Segment<'a>,
    /// A second grid with the start of each cell's tile bank, if there is more than one bank.
    pub banks: Option<Segment<'a>>,
    /// The tables from [`create_tables`], followed by the atlas.
    pub tiles: Segment<'a>,
    /// The base-2 logarithm of the tile size: 3, 4 or 5.
    pub shift: u32,
}

/// Returns log2 of the tiles per bank: the most that a byte can index and a segment can hold.
pub const fn bank_shift(shift: u32) -> u32 {
    if shift <= 4 { 8 } else { 16 - 2 * shift }
}

/// Returns log2 of a bank's size in units of 256 paragraphs, the unit of a segment's high byte.
const fn bank_size_shift(shift: u32) -> u32 {
    bank_shift(shift) + 2 * shift - 12
}

/// Returns the offset in the atlas of the top-left texel of tile index `tile`.
pub const fn get_atlas_offset(tile: usize, shift: u32) -> usize {
    let x: usize = tile << shift;
    ((x / ATLAS_PITCH) << shift) * ATLAS_PITCH + x % ATLAS_PITCH
}

/// Returns the size in bytes of an atlas that holds `tile_count` tiles.
pub const fn get_atlas_size(tile_count: usize, shift: u32) -> usize {
    (tile_count << shift).next_multiple_of(ATLAS_PITCH) << shift
}

/// Returns the two tables, which a cell indexes. The first has each tile's offset in its bank,
/// minus [`POSITION_BIAS`]. The second has the tile's row and column in the bank, as two bytes.
pub fn create_tables(shift: u32) -> [u8; TABLE_BYTES] {
    let mut tables = [0; TABLE_BYTES];
    for tile in 0..1 << bank_shift(shift) {
        let offset = get_atlas_offset(tile, shift) as u16;
        let [x, y] = offset.to_le_bytes();
        [tables[2 * tile], tables[2 * tile + 1]] = offset.wrapping_sub(POSITION_BIAS).to_le_bytes();
        let second_entry: usize = TABLE_BYTES / 2 + 2 * tile;
        (tables[second_entry], tables[second_entry + 1]) = (y >> shift, x >> shift);
    }
    tables
}

impl TileGridSampler<'_> {
    /// Returns the bytes of `cells` and `banks` for the tile index `tile`.
    pub const fn encode(tile: u16, shift: u32) -> [u8; 2] {
        let bank = tile >> bank_shift(shift);
        [(tile - (bank << bank_shift(shift))) as u8, (bank << bank_size_shift(shift)) as u8]
    }

    /// Returns the tile index for the bytes from [`encode`](Self::encode).
    pub const fn decode([cell, bank]: [u8; 2], shift: u32) -> u16 {
        (bank as u16) >> bank_size_shift(shift) << bank_shift(shift) | cell as u16
    }
}

#[cfg(not(target_os = "none"))]
impl TileGridSampler<'_> {
    pub fn sample(self, region: SampleRegion) {
        let Self { cells, banks, tiles, shift } = self;
        let texel_mask = (1 << shift) - 1;
        region.fill_pixels(|column, row| {
            let cell = u16::from_le_bytes([(column >> shift) as u8, (row >> shift) as u8]);
            let (bank, tile) =
                (banks.map_or(0, |banks| banks.byte_unchecked(cell)), cells.byte_unchecked(cell));
            let position: u16 = (row & texel_mask) << 8 | column & texel_mask | POSITION_BIAS;
            let texel: u16 = tiles.word_unchecked(2 * u16::from(tile)).wrapping_add(position);
            tiles.skip(2 * TABLE_PARAGRAPHS + (u16::from(bank) << 8)).byte_unchecked(texel)
        });
    }
}

/// The arguments that both kernels take.
#[cfg(target_os = "none")]
struct Grid<'a> {
    cells: Segment<'a>,
    /// The grid of banks, which is read only if `is_banked` is true.
    banks: Segment<'a>,
    /// The one table that the kernel uses.
    table: Segment<'a>,
    atlas: Segment<'a>,
    shift: u8,
    is_banked: bool,
}

#[cfg(target_os = "none")]
impl TileGridSampler<'_> {
    /// Fills `region` with the kernel that is faster for its steps.
    #[inline(always)]
    pub fn sample(self, region: SampleRegion) {
        let Self { cells, banks, tiles, shift } = self;
        let grid = Grid {
            cells,
            banks: banks.unwrap_or(cells),
            table: tiles,
            atlas: tiles.skip(2 * TABLE_PARAGRAPHS),
            shift: shift as u8,
            is_banked: banks.is_some(),
        };
        let get_magnitude = |step: i32| (step ^ step >> 31) as u32;
        let texels_per_pixel: u32 = get_magnitude(region.u.across) + get_magnitude(region.v.across);
        if texels_per_pixel >> shift < cell_traversal::MAX_CELLS_PER_PIXEL {
            cell_traversal::sample(region, grid);
        } else {
            pixel_lookup::sample(region, Grid { table: tiles.skip(TABLE_PARAGRAPHS), ..grid });
        }
    }
}
