//! Tests the camera's following, limits, wrapping and overflow handling.

use treize::map::{Camera, TileSize, Wrap};
use treize::prelude::*;

fn create_camera(columns: i32, rows: i32, wraps: Wrap) -> Camera {
    let mut map = TileMap::new(TileSize::ThirtyTwo, (columns, rows)).unwrap();
    map.wraps = wraps;
    Camera::new(&map, (320, 200))
}

#[test]
fn follow_scrolls_by_distance_outside_dead_zone() {
    let mut camera = create_camera(100, 100, Wrap::Never);
    camera.dead_zone = Rect::new(150, 80, 20, 40);
    camera.centre_on((1160, 1100));
    for (target, scroll) in [
        ((1169, 1080), (1000, 1000)),
        ((1170, 1079), (1001, 999)),
        ((1151, 1118), (1001, 999)),
        ((1140, 1130), (990, 1011)),
    ] {
        camera.follow(target);
        assert_eq!(camera.scroll(), scroll.into());
    }
}

#[test]
fn camera_clamps_to_limits_and_centres_small_map() {
    let mut camera = create_camera(2048, 5, Wrap::Never);
    assert_eq!(camera.scroll(), Point::new(0, -20));
    camera.follow((1_000_000, 1_000_000));
    assert_eq!(camera.scroll(), Point::new(65_536 - 320, -20));
    assert_eq!(camera.parallax(fixed!(1.5), fixed!(0.5)), Point::new(97_824, -10));
    camera.limits = Rect::new(640, 0, 400, 300);
    camera.follow((-1_000_000, 1_000_000));
    assert_eq!(camera.scroll(), Point::new(640, 100));
}

#[test]
fn smoothed_follow_converges_exactly_in_both_directions() {
    for direction in [-1, 1] {
        let mut camera = create_camera(100, 100, Wrap::Never);
        camera.catch_up = fixed!(0.5);
        camera.centre_on((1000, 1000));
        let steps = [0; 8].map(|_| {
            let before = camera.scroll().x;
            camera.follow((1000 + 40 * direction, 1000));
            (camera.scroll().x - before) * direction
        });
        assert_eq!(steps, [20, 10, 5, 2, 1, 1, 1, 0]);
    }
}

#[test]
fn follow_is_continuous_across_wrap_boundary() {
    let mut camera = create_camera(20, 20, Wrap::Horizontally);
    camera.centre_on((0, 0));
    for x in (0..2000).step_by(7) {
        let target = Point::new(x % 640, 10);
        camera.follow(target);
        assert_eq!(camera.scroll(), Point::new(x - 160, 0));
        assert_eq!(camera.to_screen(target), Point::new(160, 10));
        assert_eq!(camera.to_world((0, 10)), Point::new((x + 480) % 640, 10));
    }
}

#[test]
fn edge_scrolling_is_clamped_to_limits() {
    let mut camera = Camera::within(Rect::new(-50, 70, 330, 900), (320, 200));
    for (pointer, scroll) in [
        ((2, 197), (-50, 70)),
        ((318, 2), (-44, 70)),
        ((319, 198), (-40, 76)),
        ((317, 199), (-40, 82)),
        ((1, 1), (-46, 76)),
    ] {
        camera.scroll_by(Camera::edge_push(pointer, 2) * 6);
        assert_eq!(camera.scroll(), scroll.into());
    }
}

#[test]
fn camera_saturates_extreme_coordinates() {
    let bounds = Rect { left: i32::MIN, top: i32::MIN, right: i32::MAX, bottom: i32::MAX };
    let mut camera = Camera::within(bounds, (320, 200));
    camera.follow((i32::MAX, 1000));
    assert_eq!(camera.scroll(), Point::new(i32::MAX - 320, 900));
    camera.scroll_by((i32::MAX, i32::MAX));
    assert_eq!(camera.scroll(), Point::new(i32::MAX - 320, i32::MAX - 200));
    assert_eq!(camera.to_screen((i32::MIN, i32::MAX)), Point::new(i32::MIN, 200));
    assert_eq!(camera.to_world((i32::MAX, 0)), Point::new(i32::MAX, i32::MAX - 200));
    assert_eq!(camera.parallax(fixed!(2), fixed!(-2)), Point::new(i32::MAX, i32::MIN));
    camera.centre_on((i32::MIN, i32::MIN));
    assert_eq!(camera.scroll(), bounds.top_left());
}

#[test]
fn wrapping_scroll_keeps_its_phase_at_the_end_of_i32() {
    let (mut camera, mut total_scroll) = (create_camera(21, 20, Wrap::Horizontally), 0_i64);
    for pixels in [i32::MAX, i32::MAX, 5, i32::MIN, i32::MIN, i32::MIN, -7] {
        camera.scroll_by((pixels, 0));
        total_scroll += i64::from(pixels);
        assert_eq!(i64::from(camera.to_world((0, 0)).x), total_scroll.rem_euclid(21 * 32));
    }
}

#[test]
fn random_extreme_values_keep_the_view_within_its_limits() {
    let mut rng = Rng::new(12);
    let mut next_value = || match rng.below(6) {
        0 => i32::MIN,
        1 => i32::MAX,
        _ => rng.range(..) >> rng.below(32),
    };
    for case_index in 0..20_000 {
        let [limits, dead_zone] = [(); 2].map(|()| Rect {
            left: next_value(),
            top: next_value(),
            right: next_value(),
            bottom: next_value(),
        });
        let [size, point] = [(); 2].map(|()| Point::new(next_value(), next_value()));
        let mut camera = Camera::within(limits, size);
        (camera.dead_zone, camera.catch_up) = (dead_zone, Fixed::from_bits(next_value()));
        camera.wraps = Wrap::new(false, case_index % 2 == 0);
        let moves: [fn(&mut Camera, Point); 4] =
            [Camera::follow, Camera::centre_on, Camera::scroll_by, Camera::scroll_to];
        for move_camera in moves {
            move_camera(&mut camera, point);
            let (left, right) = (camera.scroll().x, camera.to_world(size).x);
            if (0..=i64::from(limits.right) - i64::from(limits.left)).contains(&size.x.into()) {
                assert!(limits.left <= left && right <= limits.right, "{camera:?}");
            }
            assert_eq!(camera.to_screen(point).x, point.x.saturating_sub(left));
        }
    }
}
