//! Finds one run of a colour in a row, and replaces its colour.

use super::ClippedRegion;
use crate::base::kernel;

/// A kernel that searches `columns` for a pixel of colour `old`, and fills the entire run that
/// contains the first match with `new`. The run may extend across the whole top row of `row`.
pub struct FloodRun<'a> {
    pub row: ClippedRegion<'a>,
    pub old: u8,
    pub new: u8,
    /// On entry, the columns to search. On return, the filled columns: empty if there was no match.
    pub columns: &'a mut Columns,
}

/// The columns with `left <= x < right`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Columns {
    pub left: u16,
    pub right: u16,
}

// BX points to `columns`, SI is the run's start, and DX the row's end. A scan stops one byte past
// its match.
kernel! {
    FloodRun { row: row, width: row.width, old: old, new: new, columns: columns }
    "les di, [bp + {row}]", "mov bx, [bp + {columns}]",
    "mov dx, di", "add dx, [bp + {width}]",
    "movzx eax, byte ptr [bp + {old}]", "imul eax, eax, 0x01010101",
    "mov cx, [bx + 2]", "sub cx, [bx]", "add di, [bx]",
    "repne scasb", "je 2f",
    "mov dword ptr [bx], 0", "jmp 6f",

    "2:",
    "mov si, di",
    "mov cx, di", "sub cx, [bp + {row}]", "dec di",
    "std", "repe scasb", "cld", "je 3f",
    "inc di",
    "3:",
    "inc di", "xchg si, di",

    "mov cx, dx", "sub cx, di", "shr cx, 2", "jz 4f",
    "repe scasd", "je 4f",
    "sub di, 4",
    "4:",
    "mov cx, dx", "sub cx, di", "repe scasb", "je 5f",
    "dec di",

    "5:",
    "mov cx, di", "sub cx, si", "mov di, si",
    "sub si, [bp + {row}]", "mov [bx], si", "add si, cx", "mov [bx + 2], si",
    "movzx eax, byte ptr [bp + {new}]", "imul eax, eax, 0x01010101",
    super::spans::fill_span!(),
    "6:",
}

#[cfg(not(target_os = "none"))]
impl FloodRun<'_> {
    pub fn run(mut self) {
        let (row, Columns { left, right }) = (self.row.row(0), core::mem::take(self.columns));
        assert!(left < right);
        let Some(match_index) = (left.into()..right.into()).find(|&x: &usize| row[x] == self.old)
        else {
            return;
        };
        let is_old = |pixel: &&u8| **pixel == self.old;
        let left = match_index - row[..match_index].iter().rev().take_while(is_old).count();
        let right = match_index + row[match_index..].iter().take_while(is_old).count();
        row[left..right].fill(self.new);
        *self.columns = Columns { left: left as u16, right: right as u16 };
    }
}
