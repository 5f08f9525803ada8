//! The per-frame loops of an animation in assembly, since compiled code reads far records slowly.
//!
//! Each kernel names its reference implementation, which the host runs. The kernels trust the
//! offsets and the indices in an animation's tables, which the asset pipeline wrote.
#![allow(unsafe_code)]

pub mod joints;
pub mod parts;
pub mod tracks;

/// Rounds the 32.32 product in EDX:EAX to the nearest 16.16 number, in EAX.
macro_rules! round_product {
    () => {
        "\nadd eax, 0x8000
        adc edx, 0
        shrd eax, edx, 16\n"
    };
}

/// Implements `keyframe::ease` for the progress in EBX, from 0 to 1, and leaves the result there.
/// `$start` and `$end` load EDX with the end slopes minus 1, in quarters. Changes EAX and ECX.
macro_rules! ease {
    ($start:literal, $end:literal) => {
        concat!(
            "mov ecx, 0x10000
            sub ecx, ebx
            mov eax, ebx
            imul eax, ecx
            add eax, 0x8000
            shr eax, 16\n",
            $start,
            "\nimul ecx, edx\n",
            $end,
            "\nimul edx, ebx
            sub ecx, edx
            imul ecx",
            super::round_product!(),
            "cdq
            and edx, 3
            add eax, edx
            sar eax, 2
            add ebx, eax"
        )
    };
}

use {ease, round_product};
