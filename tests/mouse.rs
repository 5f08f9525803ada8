//! Tests the mouse and its keyboard emulation, on the host's simulated PC.

use treize::game::{Button, Drag, Keyboard, Mouse, Pointer};
use treize::host;
use treize::prelude::*;

const LEFT: Button = Button::Left;

/// Opens the keyboard and the mouse, and returns a closure that polls both for one tick.
fn create_poller() -> impl FnMut() -> Pointer {
    let (mut keyboard, mut mouse) = (Keyboard::open().unwrap(), Mouse::open());
    move || mouse.poll(keyboard.poll())
}

#[test]
fn click_within_one_frame_reports_press_position() {
    let mut poll_mouse = create_poller();
    host::move_mouse((10, 20));
    host::press_button(LEFT);
    host::move_mouse((13, 17));
    host::release_button(LEFT);
    host::move_mouse((900, -5));
    let [on_press, on_release, after] = [poll_mouse(), poll_mouse(), poll_mouse()];
    assert!(
        on_press.pressed(LEFT) && on_press.held(LEFT) && on_press.position() == Point::new(10, 20)
    );
    assert!(
        on_release.released(LEFT) && !on_release.held(LEFT) && on_release.dropped(LEFT).is_none()
    );
    assert_eq!(
        [on_press, on_release, after].map(|pointer| pointer.clicked(LEFT)),
        [None, Some((10, 20).into()), None]
    );
    assert_eq!((after.position(), after.motion()), ((319, 0).into(), (306, -17).into()));
}

#[test]
fn drag_returning_to_origin_is_not_a_click() {
    let mut poll_mouse = create_poller();
    host::move_mouse((50, 50));
    host::press_button(LEFT);
    let drags = [(50, 50), (53, 47), (46, 52), (50, 50)].map(|position| {
        host::move_mouse(position);
        poll_mouse().dragging(LEFT).map(Drag::rect)
    });
    assert_eq!(drags, [None, None, Some(Rect::new(46, 50, 5, 3)), Some(Rect::new(50, 50, 1, 1))]);
    host::release_button(LEFT);
    let end = poll_mouse();
    assert!(end.dropped(LEFT).is_some() && end.clicked(LEFT).is_none());
    assert!(end.dragging(LEFT).is_none() && poll_mouse().dropped(LEFT).is_none());
}

#[test]
fn random_button_events_are_each_reported_once() {
    let (mut poll_mouse, mut rng) = (create_poller(), Rng::new(5));
    let (mut is_down, mut sent_presses, mut reported_presses, mut reported_releases) =
        ([false; 3], [0; 3], [0; 3], [0; 3]);
    for _ in 0..2000 {
        for _ in 0..rng.below(8) {
            let index = rng.below(3) as usize;
            host::move_mouse((rng.range(100..108), 7));
            is_down[index] ^= true;
            sent_presses[index] += u32::from(is_down[index]);
            let send_event = if is_down[index] { host::press_button } else { host::release_button };
            send_event(Button::ALL[index]);
        }
        let pointers: [Pointer; 7] = std::array::from_fn(|_| poll_mouse());
        for (index, button) in Button::ALL.into_iter().enumerate() {
            for pointer in pointers {
                reported_presses[index] += u32::from(pointer.pressed(button));
                reported_releases[index] += u32::from(pointer.clicked(button).is_some());
                reported_releases[index] += u32::from(pointer.dropped(button).is_some());
            }
            assert_eq!(pointers[6].held(button), is_down[index]);
            assert_eq!(
                (reported_presses[index], reported_releases[index] + u32::from(is_down[index])),
                (sent_presses[index], sent_presses[index])
            );
        }
    }
}

#[test]
fn click_queue_is_capped_and_press_before_open_is_ignored() {
    host::press_button(LEFT);
    let mut poll_mouse = create_poller();
    host::release_button(LEFT);
    assert!(!poll_mouse().released(LEFT));
    for _ in 0..100 {
        host::press_button(LEFT);
        host::release_button(LEFT);
    }
    assert_eq!((0..300).filter_map(|_| poll_mouse().clicked(LEFT)).count(), 4);
}

#[test]
fn keyboard_emulates_mouse_only_without_driver() {
    for has_driver in [true, false] {
        host::set_mouse_driver(has_driver);
        let mut poll_mouse = create_poller();
        [Key::Left, Key::Backspace].into_iter().for_each(host::press);
        let first = poll_mouse();
        assert_eq!(first.pressed(Button::Right), !has_driver);
        assert_eq!(first.motion(), Point::new(if has_driver { 0 } else { -1 }, 0));
        let last = (0..70).map(|_| poll_mouse()).last().unwrap();
        let drag = Drag { from: (159, 100).into(), to: (0, 100).into() };
        assert_eq!(last.dragging(Button::Right), (!has_driver).then_some(drag));
    }
}

#[test]
fn arrow_cursor_tip_is_drawn_at_pointer_position() {
    let (mut mouse, mut surface) = (Mouse::open(), Surface::new(320, 200).unwrap());
    mouse.move_to((30, 40));
    mouse.pointer().draw(&mut surface.canvas(), &Pointer::arrow(15, 8).unwrap());
    let pixels =
        [(29, 40), (30, 39), (30, 40), (31, 41)].map(|position| surface.pixel(position).unwrap());
    assert_eq!(pixels, [0, 0, 8, 15]);
}
