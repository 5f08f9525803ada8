//! Transitions from one scene to the next.

use treize::gfx::{Transition, Wipe};
use treize::prelude::*;

#[test]
fn transition_switches_once_and_ends_with_new_palette() -> Result<(), Error> {
    let palettes = [Rgb::new(40, 9, 20), Rgb::new(1, 33, 63)].map(|colour| Palette([colour; 256]));
    let mut screen = Screen::open(&palettes[0])?;
    for (ticks, ticks_per_frame) in [(0, 1), (1, 1), (7, 1), (7, 3), (7, 100), (u16::MAX, 9000)] {
        for mut transition in [
            Transition::fade(Rgb::WHITE, ticks),
            Transition::mosaic(ticks).fading(Rgb::BLACK),
            Transition::wipe(Wipe::Up, 200, ticks),
        ] {
            let mut scene = 0;
            while transition.is_running() {
                for _ in 0..ticks_per_frame {
                    if transition.tick() {
                        assert_eq!(transition.amount(), Fixed::ONE);
                        scene += 1;
                    }
                }
                screen.canvas().clear(1);
                screen.canvas().set_pixel((0, 0), 2);
                transition.apply(&mut screen, &palettes[scene]);
            }
            assert_eq!((scene, screen.palette()), (1, palettes[1]));
            let pixels =
                [(0, 0), (1, 0), (0, 1), (319, 199)].map(|point| screen.surface().pixel(point));
            assert_eq!(pixels, [2, 1, 1, 1].map(Some));
            assert!(!transition.tick());
        }
    }
    let mut idle = Transition::default();
    assert_eq!((idle.tick(), idle.is_running(), idle.amount()), (false, false, Fixed::ZERO));
    Ok(())
}

#[test]
fn wipe_enters_and_exits_on_opposite_sides() -> Result<(), Error> {
    let mut screen = Screen::open(&Palette::BLACK)?;
    let (first, last) = ((0, 0), (319, 199));
    for (towards, ends) in [
        (Wipe::Right, [first, last]),
        (Wipe::Down, [first, last]),
        (Wipe::Left, [last, first]),
        (Wipe::Up, [last, first]),
    ] {
        let mut transition = Transition::wipe(towards, 9, 2);
        for expected in [[9, 1], [9, 9], [1, 9], [1, 1]] {
            let _ = transition.tick();
            screen.canvas().clear(1);
            transition.apply(&mut screen, &Palette::BLACK);
            assert_eq!(
                ends.map(|point| screen.surface().pixel(point).unwrap()),
                expected,
                "{towards:?}"
            );
        }
    }
    Ok(())
}
