//! Span routines, which draw one run of pixels with a [`PixelOp`]. Other kernels find the runs.
//!
//! On DOS a span routine is called with the source at DS:SI, the destination at ES:DI, the length
//! (at least 1) in CX, the blend table in FS and the routine's argument in DX. The routine may
//! change AX, CX, SI and DI, and DX if it has no argument. No address needs alignment.

#[cfg(target_os = "none")]
pub use dos::SpanRoutine;

use crate::gfx::pixel_op::{Colour, PixelOp};

/// Loads a span routine's registers from the kernel's fields named `table` and `argument`.
#[cfg(target_os = "none")]
macro_rules! load_span_routine {
    () => {
        "mov fs, [bp + {table}]
        mov dx, [bp + {argument}]"
    };
}

/// Calls the span routine in the kernel's field named `routine`, with a 32-bit call as Rust uses.
/// In Intel syntax LLVM would assemble `dword ptr` as a far pointer.
#[cfg(target_os = "none")]
macro_rules! call_span_routine {
    () => {
        ".byte 0x66\n call word ptr [bp + {routine}]"
    };
}

/// Copies CX pixels from DS:SI to ES:DI. Changes AL.
#[cfg(target_os = "none")]
macro_rules! copy_span {
    () => {
        "mov al, cl
        shr cx, 2
        rep movsd
        mov cl, al
        and cl, 3
        rep movsb"
    };
}

/// Stores DX, which holds a colour in both bytes, to the CX pixels at ES:DI. Changes AX.
#[cfg(target_os = "none")]
macro_rules! fill_words {
    () => {
        "mov ax, dx
        shr cx, 1
        rep stosw
        adc cx, cx
        rep stosb"
    };
}

/// Blends the two pixels at displacement `.Lpixel`, with the arguments of [`blend_span`].
///
/// All addresses are 16-bit, and no instruction addresses through a register that the previous
/// instruction wrote, which would stall a 486.
#[cfg(target_os = "none")]
macro_rules! blend_pair {
    ($table:literal, $source:literal, $pointer:literal, $index:literal) => {
        concat!(
            concat!("mov ax, ", $source, "[", $pointer, " + .Lpixel]\n"),
            "mov bx, es:[di + .Lpixel]\n xchg al, bh\n",
            concat!("mov ", $index, ", ax\n mov al, ", $table, "[bx]\n"),
            concat!("mov ah, ", $table, "[", $index, "]\n"),
            "mov es:[di + .Lpixel], ax\n",
        )
    };
}

/// Blends BX pixels from `$source`:`$pointer` to ES:DI, and continues after the macro. `$table` and
/// `$source` are segment overrides. Changes AX, BX, DI, `$pointer` and `$index`.
///
/// A span of over 32 pixels enters at label 2. A shorter span doubles BX and jumps through the
/// table at label 22, in `$section`, into code that is unrolled from the last pair to the first.
#[cfg(target_os = "none")]
macro_rules! blend_span {
    (
        table = $table:literal, source = $source:literal, pointer = $pointer:literal,
        index = $index:literal, section = $section:literal
    ) => {
        concat!(
            concat!(".pushsection .rodata.", $section, ", \"a\"\n"),
            ".balign 2
            22:
            .irp pairs, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
            .word 7\\pairs\\()f, 4f
            .endr
            .word 716f
            .popsection
            2: push cx
            lea cx, [bx + di - 32]
            3:
            .set .Lpixel, 0
            .rept 8\n",
            blend_pair!($table, $source, $pointer, $index),
            ".set .Lpixel, .Lpixel + 2
            .endr\n",
            concat!("add ", $pointer, ", 16\n"),
            "add di, 16
            cmp di, cx
            jb 3b
            mov bx, cx
            sub bx, di
            pop cx
            add bx, bx
            add bx, 64
            jmp word ptr ss:[bx + 22b]\n",
            // The first pixel of an odd span.
            concat!("4: mov al, es:[di]\n mov ah, ", $source, "[", $pointer, "]\n"),
            concat!("mov ", $index, ", ax\n inc ", $pointer, "\n"),
            concat!("mov al, ", $table, "[", $index, "]\n"),
            "stosb
            jmp word ptr ss:[bx + 22b - 2]
            .irp pairs, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1
            7\\pairs:
            .set .Lpixel, 2 * \\pairs - 2\n",
            blend_pair!($table, $source, $pointer, $index),
            ".endr
            70:"
        )
    };
}

#[cfg(target_os = "none")]
pub(crate) use {
    blend_pair, blend_span, call_span_routine, copy_span, fill_words, load_span_routine,
};

#[cfg(target_os = "none")]
mod dos {
    use core::marker::PhantomData;

    use super::{Colour, PixelOp};

    #[derive(Clone, Copy)]
    pub struct SpanRoutine<'a> {
        pub routine: unsafe extern "C" fn(),
        pub table: u16,
        pub argument: u16,
        /// Whether the routine ignores the source pixels.
        pub is_solid: bool,
        pixel_op: PhantomData<PixelOp<'a>>,
    }

    /// The conversion is inlined, so that a game links only the span routines that it uses.
    impl<'a> From<PixelOp<'a>> for SpanRoutine<'a> {
        #[inline(always)]
        fn from(PixelOp { colour, blend }: PixelOp<'a>) -> Self {
            let routine = match (colour, blend) {
                (Colour::Own, None) => copy,
                (Colour::Own, Some(_)) => blended,
                (Colour::Solid(_), None) => solid,
                (Colour::Solid(_), Some(_)) => solid_blended,
                (Colour::Mapped(_), None) => mapped,
                (Colour::Mapped(_), Some(_)) => mapped_blended,
            };
            let argument = match colour {
                Colour::Own => 0,
                Colour::Solid(colour) => u16::from_le_bytes([colour; 2]),
                Colour::Mapped(map) => map.0.as_ptr().expose_provenance() as u16,
            };
            let table = blend.map_or(0, |table| table.segment().number());
            let is_solid = matches!(colour, Colour::Solid(_));
            Self { routine, table, argument, is_solid, pixel_op: PhantomData }
        }
    }

    macro_rules! span_routine {
        ($name:ident: $($line:expr),+ $(,)?) => {
            #[unsafe(naked)]
            unsafe extern "C" fn $name() {
                core::arch::naked_asm!($($line,)+ "ret")
            }
        };
    }

    /// Runs `$one` if the pixel count is odd, then `$two` for each pair, two pairs per iteration.
    macro_rules! for_each_pair {
        ($one:expr, $two:expr) => {
            concat!(
                "shr cx, 1\n jnc 2f\n",
                $one,
                "\n",
                "2: inc cx\n shr cx, 1\n jz 5f\n jnc 4f\n",
                "3:",
                $two,
                "\n4:",
                $two,
                "\n dec cx\n jnz 3b\n5:"
            )
        };
    }

    span_routine!(copy: copy_span!());

    span_routine!(solid: fill_words!());

    /// Assembles `xlat ss:[bx]`, whose segment prefix LLVM would drop.
    macro_rules! xlat_near_map {
        () => {
            "\n.byte 0x36, 0xD7\n"
        };
    }

    span_routine!(mapped:
        "xchg bx, dx",
        for_each_pair!(
            concat!("lodsb", xlat_near_map!(), "stosb"),
            concat!("lodsw", xlat_near_map!(), "xchg al, ah", xlat_near_map!(), "xchg al, ah\n stosw")
        ),
        "xchg bx, dx",
    );

    span_routine!(solid_blended:
        "xchg bx, dx",
        for_each_pair!(
            "mov bl, es:[di]\n mov al, fs:[bx]\n stosb",
            "mov bl, es:[di]\n mov al, fs:[bx]\n mov bl, es:[di + 1]\n mov ah, fs:[bx]\n stosw"
        ),
        "xchg bx, dx",
    );

    span_routine!(mapped_blended:
        "push bx",
        "2:",
        "mov bx, dx", "lodsb", xlat_near_map!(),
        "mov bh, al", "mov bl, es:[di]", "mov al, fs:[bx]", "stosb",
        "dec cx", "jnz 2b",
        "pop bx",
    );

    span_routine!(blended:
        "push bp", "mov dx, bx", "mov bx, cx",
        "cmp cx, 32", "ja 2f",
        "add bx, bx", "jmp word ptr ss:[bx + 22f]",
        blend_span!(table = "fs:", source = "", pointer = "si", index = "bp", section = "treize_blended"),
        "mov bx, dx", "pop bp",
    );
}

#[cfg(not(target_os = "none"))]
#[derive(Clone, Copy)]
pub struct SpanRoutine<'a>(pub(super) PixelOp<'a>);

#[cfg(not(target_os = "none"))]
impl<'a> From<PixelOp<'a>> for SpanRoutine<'a> {
    fn from(pixel_op: PixelOp<'a>) -> Self {
        Self(pixel_op)
    }
}

#[cfg(not(target_os = "none"))]
impl SpanRoutine<'_> {
    pub fn paint(self, from: &[u8], to: &mut [u8]) {
        assert_eq!(from.len(), to.len());
        for (&own, under) in from.iter().zip(to) {
            let over = match self.0.colour {
                Colour::Own => own,
                Colour::Solid(colour) => colour,
                Colour::Mapped(map) => map.0[usize::from(own)],
            };
            *under = self.0.blend.map_or(over, |table| table.get(over, *under));
        }
    }
}
