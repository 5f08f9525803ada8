//! Sheets, animations, anchors and limits. `tests/dos` compares the drawing itself with a reference.

use treize::gfx::sprite::{Form, Frame, Sheet};
use treize::prelude::*;

/// Parses ASCII art in which `.` is colour 0 and a digit is that colour.
fn parse_image(rows: &[&str]) -> Surface {
    let pixel = |x: i32, y: i32| rows[y as usize].as_bytes()[x as usize].saturating_sub(b'0');
    Surface::from_fn(rows[0].len() as i32, rows.len() as i32, pixel).unwrap()
}

fn render(frame: Frame, position: (i32, i32)) -> [String; 4] {
    let mut surface = Surface::new(6, 4).unwrap();
    surface.canvas().draw(frame, position);
    let symbol = |colour| if colour == 0 { '.' } else { char::from(b'0' + colour) };
    [0, 1, 2, 3].map(|y| (0..6).map(|x| symbol(surface.pixel((x, y)).unwrap())).collect())
}

fn create_sprite(rows: &[&str], sheet: Sheet) -> Result<Sprite, Error> {
    Sprite::from_sheet(&parse_image(rows), &sheet)
}

const FRAME_SIZE: Option<Point> = Some(Point::new(2, 1));

#[test]
fn sheet_frames_are_row_major_and_index_wraps() {
    let sprite = create_sprite(
        &["1.22", ".3.."],
        Sheet { frame: FRAME_SIZE, count: Some(3), ..Sheet::default() },
    )
    .unwrap();
    assert_eq!((sprite.frame_count(), sprite.width(), sprite.height()), (3, 2, 1));
    let first_rows = [0, 1, 2, 3].map(|index| render(sprite.frame(index), (0, 0))[0].clone());
    assert_eq!(first_rows, ["1.....", "22....", ".3....", "1....."]);
}

#[test]
fn sprite_animation_shows_each_frame_for_its_duration() {
    let sprite = create_sprite(
        &["112233"],
        Sheet { frame: FRAME_SIZE, durations: &[10, 5], ..Sheet::default() },
    )
    .unwrap();
    assert_eq!(sprite.duration(), 20);
    assert_eq!([0, 9, 10, 14, 15, 19, 20].map(|time| sprite.index_at(time)), [0, 0, 1, 1, 2, 2, 0]);
    assert_eq!(render(sprite.frame_once(19).unwrap(), (0, 0))[0], "33....");
    assert!(sprite.frame_once(20).is_none());
}

#[test]
fn frame_without_anchor_flips_and_rotates_about_its_centre() {
    for form in [Form::Runs, Form::Edged] {
        let sprite = create_sprite(&["12..", "3..."], Sheet { form, ..Sheet::default() }).unwrap();
        let frame = sprite.frame(0);
        assert_eq!(render(frame, (1, 1)), ["......", ".12...", ".3....", "......"]);
        assert_eq!(render(frame.flip_x(true), (1, 1)), ["......", "...21.", "....3.", "......"]);
        assert_eq!(render(frame.flip_y(true), (1, 1)), ["......", ".3....", ".12...", "......"]);
        assert_eq!(
            render(frame.rotated(Angle::QUARTER), (1, 1)),
            ["..31..", "...2..", "......", "......"]
        );
        assert_eq!(frame.flip_x(true).bounds((1, 1)), Rect::new(3, 1, 2, 2));
    }
}

#[test]
fn anchor_stays_at_draw_position_when_flipped_or_scaled() {
    let bottom_anchor = Some(Point::new(1, 2));
    let sprite =
        create_sprite(&["123", ".4."], Sheet { anchor: bottom_anchor, ..Sheet::default() })
            .unwrap();
    let frame = sprite.frame(0);
    assert_eq!(render(frame, (3, 4)), ["......", "......", "..123.", "...4.."]);
    assert_eq!(render(frame.flip_x(true), (3, 4)), ["......", "......", ".321..", "..4..."]);
    assert_eq!(render(frame.scaled(fixed!(2)), (2, 4)), ["112233", "112233", "..44..", "..44.."]);
    assert_eq!(render(frame.scaled(Fixed::ZERO), (2, 2)), ["......"; 4]);
}

#[test]
fn rotated_square_sprite_preserves_its_area() {
    let square = Sprite::new(&Surface::from_fn(32, 32, |_, _| 1).unwrap()).unwrap();
    for degrees in (0..360).step_by(7) {
        let mut surface = Surface::new(64, 64).unwrap();
        surface.canvas().draw(square.frame(0).rotated(Angle::from_degrees(degrees)), (16, 16));
        let area =
            (0..64 * 64).filter(|index| surface.pixel((index % 64, index / 64)) == Some(1)).count();
        assert!(area.abs_diff(32 * 32) <= 16, "{area} pixels at {degrees} degrees");
    }
}

#[test]
fn invalid_sheet_or_out_of_memory_returns_error() {
    let error_message = |options| create_sprite(&["123"], options).err().unwrap().to_string();
    assert!(
        error_message(Sheet { frame: FRAME_SIZE, ..Sheet::default() })
            .contains("frame size 2x1 does not divide image size 3x1")
    );
    assert!(
        error_message(Sheet { count: Some(2), ..Sheet::default() })
            .contains("frame count 2 is not from 1 to 1")
    );
    assert!(
        error_message(Sheet { anchor: Some(Point::new(5000, 0)), ..Sheet::default() })
            .contains("anchor (5000, 0)")
    );

    let image = Surface::from_fn(64, 64, |_, _| 1).unwrap();
    treize::host::set_far_memory(8 * 1024);
    assert!(matches!(Sprite::new(&image), Err(Error::OutOfMemory { .. })));
}

#[test]
fn compile_blending_adds_code_once_for_each_frame_and_mirror() {
    let sheet: Sheet = Sheet { frame: FRAME_SIZE, form: Form::Mirrored, ..Sheet::default() };
    let mut sprite: Sprite = create_sprite(&["1234"], sheet).unwrap();
    let original_bytes: usize = sprite.memory().next_multiple_of(16);
    // Each of the four slices has 21 bytes of code, which start at a paragraph.
    for _ in 0..2 {
        sprite.compile_blending().unwrap();
        assert_eq!(sprite.memory(), original_bytes + 3 * 32 + 21);
    }
    assert_eq!(render(sprite.frame(1).flip_x(true), (0, 0))[0], "43....");
}

#[test]
fn compile_blending_skips_frames_over_the_size_limits() {
    for (width, height) in [(321, 1), (1, 201), (128, 64)] {
        let image: Surface = Surface::from_fn(width, height, |_, _| 1).unwrap();
        let mut sprite: Sprite = Sprite::new(&image).unwrap();
        let original_bytes: usize = sprite.memory();
        sprite.compile_blending().unwrap();
        assert_eq!(sprite.memory(), original_bytes, "{width}x{height}");
    }
}

#[test]
fn compile_blending_out_of_memory_leaves_sprite_unchanged() {
    let mut sprite: Sprite = Sprite::new(&Surface::from_fn(64, 64, |_, _| 1).unwrap()).unwrap();
    let original_bytes: usize = sprite.memory();
    treize::host::set_far_memory(32 * 1024);
    assert!(matches!(sprite.compile_blending(), Err(Error::OutOfMemory { .. })));
    assert_eq!(sprite.memory(), original_bytes);
    assert_eq!(render(sprite.frame(0), (0, 0))[3], "111111");
}
