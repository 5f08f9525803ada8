//! Overlays: code that is loaded on demand.

use core::hint::black_box;

use treize::far::largest_free;
use treize::overlay;
use treize::prelude::*;

/// Applies operation `kind` to `value`. Two overlays share this function, whose jump table is in
/// near data.
#[inline(never)]
fn step(kind: u32, value: u32) -> u32 {
    match kind % 8 {
        0 => black_box(value) + 1,
        1 => black_box(value) * 3,
        2 => black_box(value) ^ 0x55,
        3 => black_box(value).rotate_left(3),
        4 => black_box(value) / 7,
        5 => black_box(value) + 400,
        6 => black_box(value) % 1000,
        _ => black_box(value) << 2,
    }
}

#[inline(never)]
fn walk<const STRIDE: u32>(steps: u32) -> u32 {
    (0..steps).fold(1, |value, kind| step(kind * STRIDE, value) & 0xFFFF)
}

trait Walker {
    fn walk(&self) -> u32;
}

struct Far(u32);

impl Walker for Far {
    fn walk(&self) -> u32 {
        walk::<5>(self.0)
    }
}

fn recurse_in_overlay(depth: u32) -> Result<u32, Error> {
    overlay(|| {
        Ok(if black_box(depth) == 0 {
            0
        } else {
            recurse_in_overlay(depth - 1)? + walk::<7>(depth)
        })
    })
}

/// Prints results that must match a COM build's, which has no overlays, and then whether the
/// overlays allocated and freed memory.
pub fn check() -> Result<(), Error> {
    let free_before = largest_free();
    let (outer, inner) = overlay(|| {
        let inner = overlay(|| Ok::<_, Error>(walk::<3>(black_box(20))))?;
        Ok::<_, Error>((walk::<1>(black_box(20)), inner))
    })?;
    println!("nested {outer} {inner}");
    // The padding makes the second call load the overlay at a different address.
    println!("recursive {}", recurse_in_overlay(9)?);
    let padding = FarArray::new(5000, 0xCC_u8)?;
    println!("moved {}", recurse_in_overlay(9)?);
    drop(padding);

    let free_during = overlay(|| {
        println!("through a pointer {}", black_box(&Far(11) as &dyn Walker).walk());
        Ok::<_, Error>(largest_free())
    })?;
    let free_after = largest_free();

    let (walker, function) = overlay(|| {
        Ok::<_, Error>(black_box((&Far(12) as &dyn Walker, walk::<11> as fn(u32) -> u32)))
    })?;
    let _padding = FarArray::new(5000, 0xCC_u8)?;
    println!("escaped {} {}", walker.walk(), function(13));
    println!("again {} {}", recurse_in_overlay(3)?, walker.walk());
    println!(
        "took memory {}, gave it back {}",
        free_during < free_before,
        free_after == free_before
    );
    Ok(())
}

pub fn load_without_free_memory() -> Result<(), Error> {
    let _all = FarArray::new(largest_free(), 0_u8)?;
    // Allocate the remaining fragments of free memory.
    while largest_free() > 0 {
        core::mem::forget(FarArray::new(largest_free(), 0_u8)?);
    }
    recurse_in_overlay(1).map(drop)
}
