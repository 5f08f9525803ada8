//! The second pass of the polygon kernel, which fills the spans between the chains of
//! [`edges`](super::edges). The macros use the fields and the labels of `polygon::Sweep`.

/// Fills the spans of a band with only two chains, whose headers are at SI and DI.
///
/// SI then walks the left chain, and BX is the distance to the right chain. A negative length
/// exchanges them, and the length 8000h is the sentinel after the last row.
macro_rules! fill_between_two_chains {
    () => {
        "mov word ptr [di], 0x8000
        mov bx, [bp + {low}]
        mov [bx], cx
        mov si, [si + {base}]
        mov bx, [di + {base}]
        sub bx, si
        mov dx, [bp + {short_limit}]
        mov es, [bp + {pixels}]
        mov eax, [bp + {colour}]
        lea di, [40f]
        mov [bp + {resume}], di
        40: mov di, [si]
        mov cx, [bx + si]
        add si, 2
        sub cx, di
        cmp cx, dx
        jae 41f
        jmp word ptr [2 * ecx + 70f]
        41: cmp cx, 0x8000
        jb 7f
        je 8f
        lea si, [bx + si - 2]
        neg bx
        jmp 40b"
    };
}

/// Builds the event table at BX in the free part of the workspace, for the list of chains at DI.
///
/// A row's event is the list of chains that start there, plus 1 if the active list needs updating.
/// Afterwards a chain's `bottom` is the address of that row's event, and its `base` is relative to
/// the table, so that a row's event address also indexes every chain.
macro_rules! build_events {
    () => {
        "mov si, di
        mov cx, [bp + {row_count}]
        shr cx, 1
        inc cx
        mov ax, [bp + {free_size}]
        shr ax, 2
        cmp ax, cx
        jb 3b
        mov bx, [bp + {low}]
        mov di, bx
        xor eax, eax
        mov [bp + {active}], ax
        rep stosd
        50: mov dx, [si]
        sub [si + {base}], bx
        mov di, [si + {top}]
        add di, di
        mov ax, [bx + di]
        mov [si], ax
        mov [bx + di], si
        mov di, [si + {bottom}]
        add di, di
        add di, bx
        mov [si + {bottom}], di
        or byte ptr [di], 1
        mov si, dx
        test si, si
        jnz 50b"
    };
}

/// Updates the active list for the event at BX, and leaves the list in SI.
///
/// Finished and out-of-order chains leave the list, and the out-of-order chains are reinserted with
/// the new ones. AX is the list to insert, CX the last retained chain and DX that chain's word.
macro_rules! update_active_chains {
    () => {
        "mov ax, [bx]
        lea si, [bp + {active}]
        xor di, di
        51: mov dx, di
        mov cx, si
        52: mov si, [si]
        test si, si
        jz 58f
        cmp [si + {bottom}], bx
        je 53f
        mov di, [si + {base}]
        mov di, [bx + di]
        cmp di, dx
        jae 51b
        mov di, [si]
        mov [si], ax
        mov ax, si
        jmp 54f
        53: mov di, [si]
        54: mov si, cx
        mov [si], di
        jmp 52b

        55: mov di, ax
        mov di, [di + {base}]
        mov dx, [bx + di]
        lea si, [bp + {active}]
        56: mov cx, si
        mov si, [si]
        test si, si
        jz 57f
        mov di, [si + {base}]
        cmp [bx + di], dx
        jb 56b
        57: mov di, cx
        mov [di], ax
        mov di, ax
        mov ax, [di]
        mov [di], si
        58: and ax, -2
        jnz 55b
        mov si, [bp + {active}]"
    };
}

/// Fills the spans between the only two active chains, at SI and DI, and jumps to label 5 at the
/// next row that has an event. BX is the current row's event.
///
/// SI and DX then hold the bases of the left and the right chain. A negative length exchanges them.
macro_rules! fill_between_two_active_chains {
    () => {
        "mov si, [si + {base}]
        mov dx, [di + {base}]
        lea cx, [42f]
        mov [bp + {resume}], cx
        xor ecx, ecx
        jmp 43f
        42: add bx, 2
        cmp word ptr [bx], 0
        jne 5b
        43: mov di, dx
        mov cx, [bx + di]
        mov di, [bx + si]
        sub cx, di
        cmp cx, [bp + {short_limit}]
        jae 44f
        jmp word ptr [2 * ecx + 70f]
        44: test cx, cx
        jns 7f
        xchg si, dx
        jmp 43b"
    };
}

/// Fills the spans between pairs of active chains, and jumps to label 5 at the next row that has an
/// event. BX is the current row's event, and SI the next chain.
///
/// A chain is read as a dword, whose high word is the next row's offset. Comparing two dwords
/// therefore detects chains that are about to cross, which gives the next row an event.
macro_rules! fill_between_active_chains {
    () => {
        "lea di, [60f]
        mov [bp + {resume}], di
        jmp 61f
        65: or byte ptr [bx + 2], 1
        jmp 63f
        66: or byte ptr [bx + 2], 1
        jmp 64f
        60: test si, si
        jnz 62f
        add bx, 2
        cmp [bx], si
        jne 5b
        mov si, [bp + {active}]
        61: xor edx, edx
        62: mov di, [si + {base}]
        mov ecx, [bx + di]
        mov si, [si]
        cmp ecx, edx
        jb 65b
        63: mov di, [si + {base}]
        mov edx, [bx + di]
        mov si, [si]
        cmp edx, ecx
        jb 66b
        64: mov di, cx
        movzx ecx, dx
        sub cx, di
        cmp cx, [bp + {short_limit}]
        jae 7f
        jmp word ptr [2 * ecx + 70f]"
    };
}

/// Fills the CX pixels at ES:DI, and continues at `resume`. Label 70 is the jump table for a short
/// span, and label 7 the entry for any other.
macro_rules! fill_span_and_resume {
    () => {
        concat!(
            ".pushsection .rodata.treize_polygon_spans, \"a\"
            .balign 2
            70:
            .irp dwords, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
            .word 71f - 2 * \\dwords, 72f - 2 * \\dwords, 73f - 2 * \\dwords, 74f - 2 * \\dwords
            .endr
            .popsection
            7: cmp word ptr [bp + {short_limit}], 0
            je 75f
            add cx, di
            mov es:[di], eax
            xchg cx, di
            mov es:[di - 4], eax
            xchg cx, di
            or di, 3
            inc di
            sub cx, di
            shr cx, 2
            rep stosd
            jmp word ptr [bp + {resume}]
            75: jcxz 76f
            push si
            push edx
            mov si, [bp + {span_routine}]
            movzx edx, word ptr [si + {argument}]
            .byte 0x66
            call word ptr [si + {routine}]
            pop edx
            pop si
            76: jmp word ptr [bp + {resume}]\n",
            ".rept 15\n stosd\n .endr\n 71: jmp word ptr [bp + {resume}]\n",
            ".rept 15\n stosd\n .endr\n 72: stosb\n jmp word ptr [bp + {resume}]\n",
            ".rept 15\n stosd\n .endr\n 73: stosw\n jmp word ptr [bp + {resume}]\n",
            ".rept 15\n stosd\n .endr\n 74: stosw\n stosb\n jmp word ptr [bp + {resume}]",
        )
    };
}

pub(super) use {
    build_events, fill_between_active_chains, fill_between_two_active_chains,
    fill_between_two_chains, fill_span_and_resume, update_active_chains,
};
