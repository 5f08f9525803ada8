//! The first pass of the polygon kernel, which scan-converts edges into chains of pixel offsets.
//! The macros use the fields and the labels of `polygon::Sweep`, and their reference implementation
//! is `shapes::edges::for_each_edge`.
//!
//! A chain is a run of consecutive edges that all descend or all ascend. It has one word for each
//! row that it crosses: the offset of the first pixel that is not left of it. Descending chains are
//! allocated upwards from the start of the workspace, and ascending chains downwards from its end,
//! so the words of every chain are in top-to-bottom order.

/// The header of a chain. It precedes a descending chain's words, and follows an ascending chain's.
#[repr(C)]
pub(super) struct Chain {
    /// The list link. It is the first field, so that a list's head can be treated as a chain.
    pub next: u16,
    /// The address that the chain's word for row 0 would have.
    pub base: u16,
    /// The chain crosses rows `top..bottom`.
    pub top: u16,
    pub bottom: u16,
}

/// Computes an edge's position in its first row, and its step, in 16.32 fixed point.
///
/// On entry EDX is the width, ECX the height, EBX the upper vertex's biased x, and ESI the distance
/// from that vertex down to a row's centre, all in 16.16. On exit the position is AX:EBX, and the
/// step's magnitude is `integer_step`:ECX. `$add` and `$adc` advance in the edge's direction.
/// `$round` sets the low dword of the dividend, and `$low` the position's low word, so that all
/// rounding is to the left.
macro_rules! compute_slope {
    ($add:literal, $adc:literal, $round:literal, $low:literal) => {
        concat!(
            "xor eax, eax
            mov [bp + {integer_step}], ax
            cmp edx, ecx
            jb 30f
            xchg eax, edx
            div ecx
            mov [bp + {integer_step}], ax
            imul eax, esi\n",
            concat!($add, " ebx, eax\n"),
            concat!("30:", $round, "\n"),
            "div ecx
            mov ecx, eax
            mul esi
            shrd eax, edx, 16
            rol ebx, 16
            mov dx, bx\n",
            concat!("mov bx, ", $low, "\n"),
            concat!($add, " ebx, eax\n"),
            "mov ax, dx\n",
            concat!($adc, " ax, 0"),
        )
    };
}

/// Stores at ES:DI the `edge_row_count` words of the edge from the vertex at BX down to the vertex
/// at SI. Label 38 advances an edge that starts above the band to row 0.
macro_rules! scan_edge {
    () => {
        concat!(
            "mov ecx, [si + {y}]
            mov edx, [si + {x}]
            mov esi, [bx + {y}]
            mov ebx, [bx + {x}]
            sub ecx, esi
            add esi, [bp + {y_bias}]
            mov [bp + {upper_y}], esi
            not si
            movzx esi, si
            mov eax, ebx
            add ebx, [bp + {x_bias}]
            sub edx, eax
            jl 31f\n",
            super::edges::compute_slope!("add", "adc", "xor eax, eax", "0xFFFF"),
            "
            mov si, [bp + {integer_step}]
            jmp 32f
            38: neg dx
            push dx
            imul dx, si
            add ax, dx
            pop dx
            push ax
            movzx eax, dx
            mul ecx
            add ebx, eax
            pop ax
            adc ax, dx
            mov word ptr [bp + {upper_y} + 2], 0
            jmp 33f
            31: neg edx\n",
            super::edges::compute_slope!("sub", "sbb", "lea eax, [ecx - 1]", "0xFFFE"),
            "
            xor si, si
            neg ecx
            sbb si, [bp + {integer_step}]
            32: mov dx, [bp + {upper_y} + 2]
            test dx, dx
            js 38b
            imul dx, [bp + {stride}]
            add ax, dx
            33: add si, [bp + {stride}]
            mov dx, [bp + {edge_row_count}]
            inc dx
            shr dx, 1
            jnc 35f
            34: stosw
            add ebx, ecx
            adc ax, si
            35: stosw
            add ebx, ecx
            adc ax, si
            dec dx
            jz 36f
            .rept 2
            stosw
            add ebx, ecx
            adc ax, si
            .endr
            dec dx
            jnz 34b
            36:"
        )
    };
}

/// Clamps the words that end at DI to the region's columns, if the vertex at SI or its predecessor
/// is outside them. Continues at label 29.
macro_rules! clamp_edge {
    () => {
        "mov cx, [bp + {width}]
        mov bx, si
        cmp bx, [bp + {start}]
        jne 30f
        mov bx, [bp + {end}]
        30: mov ax, [bx + {x} + 2 - {vertex_size}]
        sub ax, [bp + {left}]
        cmp ax, cx
        jae 31f
        mov ax, [si + {x} + 2]
        sub ax, [bp + {left}]
        cmp ax, cx
        jb 29b
        31: mov bx, di
        sub bx, [bp + {edge_row_count}]
        sub bx, [bp + {edge_row_count}]
        mov dx, [bp + {upper_y} + 2]
        imul dx, [bp + {stride}]
        add dx, [bp + {offset}]
        32: mov ax, [bx]
        sub ax, dx
        jns 33f
        xor ax, ax
        33: cmp ax, cx
        jbe 34f
        mov ax, cx
        34: add ax, dx
        mov [bx], ax
        add dx, [bp + {stride}]
        add bx, 2
        cmp bx, di
        jne 32b
        jmp 29b"
    };
}

/// Builds the chains of the band's `row_count` rows, as a list from `last_chain` back to the chain
/// at the start of the workspace. Continues at label 4, or at label 3 if the workspace is full.
///
/// The walk starts at the top vertex, so the first chain descends from row 0 and the last ascends
/// to it. SI is the current vertex, BX the previous one, and `row` the previous one's clamped row.
macro_rules! build_chains {
    () => {
        concat!(
            "mov di, [bp + {workspace}]
            lea ax, [di + {workspace_size}]
            mov [bp + {high}], ax
            mov word ptr [bp + {free_size}], {workspace_size} - {chain_size} - 2
            mov [bp + {last_chain}], di
            lea ax, [di + {chain_size}]
            mov [bp + {low}], ax
            mov [di + {base}], ax
            xor ax, ax
            mov [di], ax
            mov [di + {top}], ax
            mov [bp + {row}], ax
            mov [bp + {is_ascending}], al
            mov si, [bp + {top_vertex}]
            jmp 20f

            24: mov si, [bp + {start}]
            jmp 21f
            25: cwd
            not dx
            mov ax, [bp + {row_count}]
            and ax, dx
            jmp 22f\n",
            // Starts an ascending chain at row AX + CX.
            "26: sub word ptr [bp + {free_size}], {chain_size}
            jb 3f
            add ax, cx
            mov di, [bp + {last_chain}]
            mov [di + {bottom}], ax
            mov dx, di
            mov di, [bp + {high}]
            sub di, {chain_size}
            mov [bp + {high}], di
            mov [di + {bottom}], ax
            mov word ptr [di + {top}], 0
            mov [di + {base}], di
            mov byte ptr [bp + {is_ascending}], 1
            mov [di], dx
            mov [bp + {last_chain}], di
            add ax, ax
            sub [di + {base}], ax
            27: cmp byte ptr [bp + {is_ascending}], 0
            je 26b
            mov [bp + {edge_row_count}], cx
            add cx, cx
            sub [bp + {free_size}], cx
            jb 3f
            sub [bp + {high}], cx
            mov di, [bp + {high}]
            push si
            xchg bx, si
            jmp 23f\n",
            // Starts a descending chain at row AX - CX.
            "28: sub word ptr [bp + {free_size}], {chain_size}
            jb 3f
            sub ax, cx
            mov di, [bp + {last_chain}]
            mov [di + {top}], ax
            mov dx, di
            mov di, [bp + {low}]
            mov [di + {top}], ax
            mov [di + {base}], di
            add word ptr [di + {base}], {chain_size}
            add word ptr [bp + {low}], {chain_size}
            mov byte ptr [bp + {is_ascending}], 0
            mov [di], dx
            mov [bp + {last_chain}], di
            add ax, ax
            sub [di + {base}], ax
            jmp 37f

            29: cmp si, [bp + {top_vertex}]
            je 4f
            20: mov bx, si
            add si, {vertex_size}
            cmp si, [bp + {end}]
            je 24b
            21: mov eax, [si + {y}]
            add eax, [bp + {y_bias}]
            sar eax, 16
            cmp ax, [bp + {row_count}]
            ja 25b
            22: mov cx, [bp + {row}]
            sub cx, ax
            jz 29b
            mov [bp + {row}], ax
            jg 27b
            neg cx
            cmp byte ptr [bp + {is_ascending}], 0
            jne 28b
            37: mov [bp + {edge_row_count}], cx
            add cx, cx
            sub [bp + {free_size}], cx
            jb 3f
            mov di, [bp + {low}]
            add [bp + {low}], cx
            push si
            23:",
            super::edges::scan_edge!(),
            "
            pop si
            cmp byte ptr [bp + {is_clipped}], 0
            je 29b\n",
            super::edges::clamp_edge!(),
        )
    };
}

pub(super) use {build_chains, clamp_edge, compute_slope, scan_edge};
