//! The grid kernel for large steps, which reads a cell for every pixel.

use core::mem::MaybeUninit;

use super::Grid;
use crate::map::kernel::sampler::SampleRegion;

struct PixelLookup<'a> {
    region: SampleRegion<'a>,
    grid: Grid<'a>,
    /// The entry point of the unrolled loop.
    entry: MaybeUninit<u16>,
    /// The whole cells in the steps of u and v.
    cell_steps: MaybeUninit<[u8; 2]>,
}

#[inline(always)]
pub fn sample(region: SampleRegion, grid: Grid) {
    let (entry, cell_steps) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    PixelLookup { region, grid, entry, cell_steps }.run();
}

// A texel's offset is, from its top bits down: the tile's row in the bank, the row in the tile, the
// tile's column, and the column in the tile. Each tile size, with and without banks, has a loop of
// four pixels.
//
// Registers: BL and BH are the cell's column and row. EDX and ECX are the fractions of a cell, whose
// top bits select the texel. EAX and EBP step them, and DL and CL step the cell. The stack holds the
// row's end, BP, the atlas and the banks. The table needs a scaled, 32-bit index.
// Alignment: none is required.
// Break-even: see `cell_traversal`.
grid_kernel! {
    PixelLookup { entry, cell_steps }
    where { pixel_bytes: 34, bank_bytes: 18 }
    "mov cl, [bp + {shift}]", "mov ch, [bp + {is_banked}]",
    "mov ax, [bp + {u_across} + 2]", "shr ax, cl", "mov [bp + {cell_steps}], al",
    "mov ax, [bp + {v_across} + 2]", "shr ax, cl", "mov [bp + {cell_steps} + 1], al",
    "mov ax, [bp + {width}]", "neg ax", "and ax, 3",

    ".irp banked, 0, 1", ".irp shift, 3, 4, 5",
    r"cmp cx, \shift + 256 * \banked", "jne 8f",
    r"imul si, ax, {pixel_bytes} + \banked * {bank_bytes}", "lea ax, [si + 3f]", "jmp 5f",
    "3:",
    ".rept 4",
    r".if \banked",
    "mov ds, [esp + 6]", "movzx si, byte ptr [bx]", "shl si, 8", "add si, [esp + 4]", "mov ds, si",
    ".endif",
    "movzx esi, byte ptr fs:[bx]", "mov si, gs:[esi + esi]",
    r"shld esi, ecx, \shift", r"rol si, 8 - \shift", r"shld esi, edx, \shift", "movsb",
    "add edx, eax", "adc bl, dl", "add ecx, ebp", "adc bh, cl",
    ".endr",
    "cmp di, [esp]", "jne 3b", "jmp 7f",
    "8:",
    ".endr", ".endr",

    "5:",
    "mov [bp + {entry}], ax",
    "neg cl", "add cl, 16", "mov [bp + {shift}], cl",
    "shl dword ptr [bp + {u_across}], cl", "shl dword ptr [bp + {v_across}], cl",
    "6:",
    "mov di, [bp + {to}]", "mov ax, [bp + {width}]", "add ax, di", "push ax",
    "mov cl, [bp + {shift}]",
    "mov edx, [bp + {u}]", "shld ebx, edx, cl", "shl edx, cl", "mov dl, [bp + {cell_steps}]",
    "mov eax, [bp + {v}]", "shld esi, eax, cl", "shl eax, cl", "mov al, [bp + {cell_steps} + 1]",
    "mov ecx, eax", "mov ax, si", "mov bh, al",
    "mov si, [bp + {entry}]", "mov eax, [bp + {u_across}]", "mov ebp, [bp + {v_across}]", "jmp si",

    "7:",
    "pop ax", "pop bp", "push bp",
}
