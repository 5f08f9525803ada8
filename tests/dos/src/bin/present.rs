//! Checks that video memory equals the back buffer after seeded changes and allocations.
#![no_std]

use dos_tests::{parse_case_count, pattern};
use treize::far::largest_free;
use treize::prelude::*;

/// Allocates a block that leaves a random amount of memory spare, and fills it with `value`.
fn allocate_randomly(rng: &mut Rng, value: u32) -> Result<FarArray<u32>, Error> {
    let spare_bytes = [0, rng.below(70_000), 200_000][rng.below(3) as usize] as usize;
    FarArray::new(largest_free().saturating_sub(spare_bytes) / 4, value)
}

fn main() -> Result<(), Error> {
    let mut screen = Screen::open(&Palette::BLACK)?;
    let image = Surface::from_fn(Screen::WIDTH, 64, pattern)?;
    let (rng, free) = (&mut Rng::new(18), largest_free());
    let (mut block, mut block_value) = (None::<FarArray<u32>>, 0);
    let (mut actual_row, mut expected_row, mut drawn_count) = ([0; 320], [0; 320], 0);
    for case in 0..parse_case_count() {
        let mut canvas = screen.canvas();
        // A long run of whole changes makes the sampling intermittent.
        if case % 64 > 40 {
            canvas.clear(case as u8);
        }
        for _ in 0..rng.below(40) {
            let (position, colour) =
                (Point::new(rng.range(-20..330), rng.range(-20..205)), rng.below(256) as u8);
            match rng.below(40) {
                0 => canvas.blit(&image, (0, position.y)),
                1 => canvas.set_pixel((319, 199), colour),
                2..20 => canvas.set_pixel(position, colour),
                _ => {
                    canvas.fill_rect(Rect::new(position.x, position.y, rng.range(1..50), 5), colour)
                }
            }
            drawn_count += 1;
        }
        if rng.chance(1, 5) {
            if let Some(block) = block.take() {
                let is_intact = |index| block.get(index) == block_value;
                assert!((0..block.len()).rev().step_by(61).all(is_intact), "case {case}");
            }
            assert!(largest_free() == free, "case {case}: spare memory was not given back");
            (block, block_value) = (Some(allocate_randomly(rng, case)?), case);
        }
        screen.present_now();
        for y in 0..Screen::HEIGHT {
            screen.read_shown_row(y, &mut actual_row);
            screen.surface().read_row((0, y), &mut expected_row);
            assert!(actual_row == expected_row, "case {case}: row {y} differs");
        }
    }
    println!("{drawn_count} shapes drawn");
    Ok(())
}
