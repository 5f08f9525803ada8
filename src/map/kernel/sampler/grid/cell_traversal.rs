//! The grid kernel for small steps, which reads a cell only when a step leaves the current tile.

use core::mem::MaybeUninit;

use super::{Grid, POSITION_BIAS};
use crate::map::kernel::sampler::SampleRegion;

/// The limit on the sum of the two steps' magnitudes, in cells with 16 bits of fraction.
pub const MAX_CELLS_PER_PIXEL: u32 = 0x8000;

struct CellTraversal<'a> {
    region: SampleRegion<'a>,
    grid: Grid<'a>,
    /// The entry point of the unrolled loop, then the number of complete iterations.
    entry: MaybeUninit<[u16; 2]>,
    /// The bits of a position that are within a tile.
    position_mask: MaybeUninit<u16>,
}

#[inline(always)]
pub fn sample(region: SampleRegion, grid: Grid) {
    let (entry, position_mask) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    CellTraversal { region, grid, entry, position_mask }.run();
}

/// Advances by one pixel, and clears the zero flag if the position has left the tile.
macro_rules! step_position {
    () => {
        r"add edi, ecx
        adc ebx, ebp
        adc bh, 0
        test bx, 0x0101 * (0x80 - (1 << \shift))"
    };
}

/// Moves the position's overflow into the cell, and loads that cell's tile.
macro_rules! enter_cell {
    () => {
        r"mov si, bx
        add bx, bx
        sar bl, \shift + 1
        sar bh, \shift + 1
        add dl, bl
        add dh, bh
        .if \banked
        mov ds, [esp + 4]
        mov bh, [edx]
        mov bl, 0
        add bx, [esp + 2]
        mov ds, bx
        .endif
        and si, 0x0101 * ((1 << \shift) - 1)
        lea bx, [si + {bias}]
        movzx si, byte ptr fs:[edx]
        mov si, gs:[esi + esi]"
    };
}

// Each tile size, with and without banks, has an unrolled loop over pairs of pixels. A step that
// leaves the tile jumps to a second copy of the loop, which enters a cell before every pixel and
// jumps back after the first step that stays in its tile.
//
// Registers: BL and BH are the biased column and row in the tile, and DS:SI is the tile. The top
// halves of EDI and EBX are the fractions of u and v, which ECX and EBP step. DL and DH are the
// cell's column and row. AX is a pair of pixels, below the loop count. The stack holds BP, the atlas
// and the banks. Addressing is 32-bit where no 16-bit base register is free.
// Alignment: none is required. Pixels are stored as words.
// Break-even: on a 386, a pixel takes 20 clocks and a new cell 44, against 46 for every pixel in
// `pixel_lookup`.
grid_kernel! {
    CellTraversal { entry, position_mask }
    where { bias: POSITION_BIAS, first_pixel_bytes: 19, pair_bytes: 39 }
    // The position's step is v's fraction above the sum of the integer steps. A negative sum always
    // carries into the fraction; if the fraction is 0, that carry also reaches the row.
    "mov ah, [bp + {v_across} + 2]", "mov al, 0", "add ax, [bp + {u_across} + 2]",
    "mov dx, [bp + {v_across}]", "jns 2f",
    "sub dx, 1", "sbb ah, 0",
    "2:",
    "mov [bp + {v_across}], ax", "mov [bp + {v_across} + 2], dx",
    "shl dword ptr [bp + {u_across}], 16",
    "xor edx, edx", "xor esi, esi",
    "mov ax, [bp + {width}]", "shr ax, 1", "mov dx, ax",
    "mov cl, [bp + {shift}]", "mov ch, [bp + {is_banked}]",

    ".irp banked, 0, 1", ".irp shift, 3, 4, 5",
    // The base-2 logarithm of the pairs in a loop. Small tiles have the least time to spare.
    r".if \banked", ".set .Lunroll, 1", r".elseif \shift == 3", ".set .Lunroll, 3",
    ".else", ".set .Lunroll, 2", ".endif",
    r"cmp cx, \shift + 256 * \banked", "jne 8f",
    "and dx, (1 << .Lunroll) - 1", "shr ax, .Lunroll", "lea bx, [4f]",
    r"mov word ptr [bp + {position_mask}], 0x0101 * ((1 << \shift) - 1)", "jmp 5f",

    "3:",
    ".irp pair, 0, 1, 2, 3, 4, 5, 6, 7", r".if \pair < (1 << .Lunroll)",
    // `jnz`, always with a 16-bit displacement so that the pairs have equal sizes.
    "mov al, [bx + si]", step_position!(),
    ".byte 0x0F, 0x85", r".word .Lsecond_pixel\banked\shift\pair - . - 2",
    "mov ah, [bx + si]", "stosw", step_position!(),
    ".byte 0x0F, 0x85", r".word .Lnext_pair\banked\shift\pair - . - 2",
    ".endif", ".endr",
    "4:",
    "sub eax, 0x10000", "jnc 3b", "jmp 7f",

    ".irp pair, 0, 1, 2, 3, 4, 5, 6, 7", r".if \pair < (1 << .Lunroll)",
    r".Lsecond_pixel\banked\shift\pair:",
    enter_cell!(), "mov ah, [bx + si]", "stosw", step_position!(),
    r"jz 3b + (\pair + 1) * {pair_bytes}",
    r".Lnext_pair\banked\shift\pair:",
    enter_cell!(),
    r".if \pair + 1 < (1 << .Lunroll)",
    "mov al, [bx + si]", step_position!(),
    r"jz 3b + (\pair + 1) * {pair_bytes} + {first_pixel_bytes}",
    ".endif",
    ".endif", ".endr",
    "jmp 4b",
    "8:",
    ".endr", ".endr",

    "5:",
    "imul dx, dx, {pair_bytes}", "sub bx, dx", "mov [bp + {entry}], bx", "mov [bp + {entry} + 2], ax",
    "6:",
    "mov di, [bp + {u}]", "shl edi, 16", "mov di, [bp + {to}]",
    "mov bx, [bp + {v}]", "shl ebx, 16",
    "mov ax, [bp + {u} + 2]", "mov dx, [bp + {v} + 2]", "mov bl, al", "mov bh, dl",
    "and bx, [bp + {position_mask}]", "or bx, {bias}",
    "mov cl, [bp + {shift}]", "shr ax, cl", "shr dx, cl", "mov dh, dl", "mov dl, al",
    "movzx si, byte ptr fs:[edx]", "mov si, gs:[esi + esi]",
    "cmp byte ptr [bp + {is_banked}], 0", "jne 3f",
    "2:",
    "mov eax, [bp + {entry}]", "mov ecx, [bp + {u_across}]", "mov ebp, [bp + {v_across}]", "jmp ax",
    "3:",
    "mov ds, [bp + {banks}]", "mov ah, [edx]", "mov al, 0", "add ax, [bp + {atlas}]", "mov ds, ax",
    "jmp 2b",

    "7:",
    "pop bp", "push bp",
    "test byte ptr [bp + {width}], 1", "jz 2f",
    "mov al, [bx + si]", "stosb",
    "2:",
}
