//! Tests how many bytes `present` writes to video memory, and its use of spare memory.

use treize::far::largest_free;
use treize::host;
use treize::prelude::*;

/// Opens the screen, and presents black frames until the shadow is valid.
fn open_screen() -> Screen {
    let mut screen = Screen::open(&Palette::BLACK).unwrap();
    (0..2).for_each(|_| screen.present_now());
    screen
}

/// Presents a frame, asserts that it is displayed, and returns the number of bytes written.
#[track_caller]
fn present(screen: &mut Screen) -> u32 {
    host::take_written_byte_count();
    screen.present_now();
    let mut expected = vec![0; 64_000];
    (0..).zip(expected.chunks_mut(320)).for_each(|(y, row)| screen.surface().read_row((0, y), row));
    assert!(host::shown_pixels() == expected);
    host::take_written_byte_count()
}

#[test]
fn present_writes_only_changed_dwords() {
    let mut screen = open_screen();
    assert_eq!(present(&mut screen), 0);
    screen.canvas().fill_rect(Rect::new(3, 19, 6, 2), 1);
    screen.canvas().set_pixel((319, 199), 1);
    assert_eq!([present(&mut screen), present(&mut screen)], [2 * 12 + 4, 0]);
}

#[test]
fn mostly_changed_band_is_copied_whole() {
    let mut screen = open_screen();
    screen.canvas().fill_rect(Rect::new(0, 40, 280, 20), 1);
    assert_eq!([present(&mut screen), present(&mut screen)], [6400, 0]);
}

#[test]
fn comparison_resumes_within_twelve_frames_of_a_long_scroll() {
    for frame_count in 1..30 {
        let mut screen = open_screen();
        for colour in 1..=frame_count {
            screen.canvas().clear(colour);
            assert_eq!(present(&mut screen), 64_000);
        }
        assert!((0..13).any(|_| present(&mut screen) == 0), "after {frame_count} frames");
    }
}

#[test]
fn shadow_shrinks_to_spare_memory_and_never_fails_an_allocation() {
    let mut screen = Screen::open(&Palette::BLACK).unwrap();
    let free = largest_free();
    for (spare_bytes, expected) in [(70_000, 0), (33_000, 32_000), (0, 64_000), (70_000, 0)] {
        assert_eq!(largest_free(), free);
        let _block = FarArray::new(free - spare_bytes, 7_u8).unwrap();
        (0..2).for_each(|_| screen.present_now());
        assert_eq!(present(&mut screen), expected, "{spare_bytes} spare bytes");
    }
}

#[test]
fn temporary_allocation_in_each_frame_keeps_shadow() {
    let mut screen = open_screen();
    for _ in 0..3 {
        drop(FarArray::new(100_000, 7_u8).unwrap());
        assert_eq!(present(&mut screen), 0);
    }
}
