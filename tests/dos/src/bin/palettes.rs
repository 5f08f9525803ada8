//! Checks the colours that reach the DAC, and prints a digest of each kind of colour table for
//! comparison with the host's.
#![no_std]

use dos_tests::digest;
use treize::gfx::{BlendTable, ColourMap, LightTable};
use treize::prelude::*;

fn main() -> Result<(), Error> {
    let mut rng = Rng::new(1);
    let mut palette = Palette::BLACK;
    for ramp in 0..8 {
        let bright = Rgb::from_rgb8([(); 3].map(|()| rng.below(256) as u8));
        palette.set_gradient(32 * ramp..=32 * ramp + 31, Rgb::BLACK, bright);
    }
    palette.cycle(240..=255, -3);
    let (entries, third) = (|| 1..=239, Fixed::ratio(1, 3));

    let faded = palette.faded(Rgb::WHITE, third).mixed(&palette, third);
    println!("fades {}", digest(faded.0.iter().flat_map(|colour| colour.levels())));
    println!("grey {}", digest(ColourMap::greyscale(&palette, entries()).0));
    let light = LightTable::new(&palette, entries(), Rgb::BLACK, 4)?;
    println!("light {}", digest((0..4).flat_map(|level| light.level(level).0)));
    let translucent = BlendTable::translucent(&palette, entries(), third)?;
    println!(
        "glass {}",
        digest((0..=u16::MAX).map(|index| translucent.get((index >> 8) as u8, index as u8)))
    );
    assert_edits_reach_dac(&mut rng, palette)
}

/// Asserts that the DAC receives all palette edits when the frame is presented, and none earlier.
fn assert_edits_reach_dac(rng: &mut Rng, mut expected: Palette) -> Result<(), Error> {
    let mut screen = Screen::open(&expected)?;
    for case in 0..100 {
        screen.present_now();
        let shown = read_dac();
        assert!(shown == expected, "case {case}: the DAC is out of date");
        for _ in 0..rng.below(4) {
            let (entry, channel) = (rng.range(-40..296).clamp(0, 255) as u8, rng.below(3));
            let mut levels = expected[entry].levels();
            levels[channel as usize] ^= 1 << rng.below(6);
            expected[entry] = Rgb::new(levels[0], levels[1], levels[2]);
            match rng.below(3) {
                0 => screen.edit_palette(|palette| palette[entry] = expected[entry]),
                1 => screen.set_palette(&expected),
                _ => {
                    expected.cycle(entry..=entry.saturating_add(9), 1);
                    screen.set_palette(&expected);
                }
            }
        }
        assert!(screen.palette() == expected && read_dac() == shown, "case {case}");
    }
    Ok(())
}

#[cfg(not(target_os = "none"))]
use treize::host::shown_palette as read_dac;

#[cfg(target_os = "none")]
fn read_dac() -> Palette {
    const READ_INDEX: u16 = 0x3C7;
    const DATA: u16 = 0x3C9;
    // SAFETY: the VGA has no access to main memory.
    unsafe { core::arch::asm!("out dx, al", in("dx") READ_INDEX, in("al") 0_u8) };
    let level = || {
        let level;
        // SAFETY: the VGA has no access to main memory.
        unsafe { core::arch::asm!("in al, dx", in("dx") DATA, out("al") level) };
        level
    };
    Palette(core::array::from_fn(|_| Rgb::new(level(), level(), level())))
}
