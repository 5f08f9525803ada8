//! Compares the animator with an independent floating-point model.

use std::fmt::Write;

use super::*;
use crate::render_pixels;

const JOINTS: usize = 8;
const KEYS: usize = 4;

type Curve = fn(f64) -> f64;
const EASINGS: [(&str, Curve); 6] = [
    ("", |t| t),
    ("ease", |t| t * t * (3.0 - 2.0 * t)),
    ("ease in", |t| t * t),
    ("ease out", |t| 1.0 - (1.0 - t).powi(2)),
    ("ease 0 3", |t| t.powi(3)),
    ("cut", |_| 0.0),
];

/// An element of a joint chain: a shape, and the two points that define the next element's joint.
struct Limb {
    shapes: [[Coordinates; 5]; KEYS],
    joints: [[Coordinates; 2]; KEYS],
    /// The frame, keyframe index and easing index of each track row.
    rows: Vec<(u32, usize, usize)>,
}

fn lerp(a: Coordinates, b: Coordinates, t: f64) -> Coordinates {
    [0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * t)
}

impl Limb {
    fn random(rng: &mut Rng) -> Self {
        let mut random_number =
            |size: i32| f64::from(rng.range(-size * 1000..size * 1000)) / 1000.0;
        let shapes =
            [(); KEYS].map(|()| [(); 5].map(|()| [random_number(100), random_number(100)]));
        let joints = [(); KEYS].map(|()| {
            let (origin, angle, length) =
                ([random_number(60), random_number(60)], random_number(4), 20.0 + random_number(2));
            [origin, [origin[0] + length * angle.cos(), origin[1] + length * angle.sin()]]
        });
        let mut frame = 0;
        let rows = (0..8).map(|_| {
            frame += 1 + rng.below(30);
            (frame, rng.below(KEYS as u32) as usize, rng.below(6) as usize)
        });
        Self { shapes, joints, rows: rows.collect() }
    }

    fn get_keyframe_blend(&self, time: f64) -> (usize, usize, f64) {
        match self.rows.iter().position(|row| f64::from(row.0) > time) {
            Some(0) => (self.rows[0].1, 0, 0.0),
            None => (self.rows[self.rows.len() - 1].1, 0, 0.0),
            Some(next) => {
                let ((start, from, easing), (end, to, _)) = (self.rows[next - 1], self.rows[next]);
                (from, to, EASINGS[easing].1((time - f64::from(start)) / f64::from(end - start)))
            }
        }
    }

    /// Transforms `point` from the next limb's space to this limb's space at `time`.
    fn transform_from_child(&self, point: Coordinates, time: f64) -> Coordinates {
        let (from, to, t) = self.get_keyframe_blend(time);
        let angle = |[a, b]: [Coordinates; 2]| (b[1] - a[1]).atan2(b[0] - a[0]);
        let length = |[a, b]: [Coordinates; 2]| distance(a, b);
        let (from, to) = (self.joints[from], self.joints[to]);
        let turn = angle(to) - angle(from);
        let (sin, cos) = (angle(from) + turn.sin().atan2(turn.cos()) * t).sin_cos();
        let size = (length(from) + (length(to) - length(from)) * t) / length(self.joints[0]);
        let origin = lerp(from[0], to[0], t);
        [
            origin[0] + size * (point[0] * cos - point[1] * sin),
            origin[1] + size * (point[0] * sin + point[1] * cos),
        ]
    }
}

fn create_chain(test: &str, rng: &mut Rng) -> (Vec<Limb>, LoadedAnimation) {
    let limbs: Vec<_> = (0..=JOINTS).map(|_| Limb::random(rng)).collect();
    let (mut files, mut track_text) = (Vec::new(), String::from("frames 260\n"));
    for (index, limb) in limbs.iter().enumerate() {
        let mut series = String::new();
        for key in 0..KEYS {
            let path = limb.shapes[key].map(|[x, y]| format!("{x},{y}")).join(" ");
            let ([[x, y], [to_x, to_y]], next) = (limb.joints[key], index + 1);
            writeln!(series, "key {key}\nfill a 1 M {path} Z").unwrap();
            writeln!(series, "position p_limb{next} {x} {y} to {to_x} {to_y}").unwrap();
        }
        files.push((format!("limb{index}.serie"), series));
        writeln!(track_text, "pilot a_limb{index}").unwrap();
        for &(frame, key, easing) in &limb.rows {
            writeln!(track_text, "{frame} {key} {}", EASINGS[easing].0).unwrap();
        }
    }
    files.push(("shot.pilote".into(), track_text));
    let files: Vec<_> = files.iter().map(|(name, text)| (&**name, &**text)).collect();
    (limbs, LoadedAnimation::from_files(test, "chain.ani", &files))
}

#[test]
fn vertex_error_is_under_one_pixel_at_hierarchy_depth_eight() {
    let (mut rng, mut max_error) = (Rng::new(6), 0_f64);
    for _ in 0..40 {
        let (limbs, shot) = create_chain("accuracy", &mut rng);
        for _ in 0..100 {
            let time = f64::from(rng.below(260 << 16)) / 65536.0;
            let actual = collect_outlines(&mut shot.create_player_at(time));
            assert_eq!(actual.len(), limbs.len());
            for (index, (points, _)) in actual.iter().enumerate() {
                let (limb, parents) = (&limbs[index], &limbs[..index]);
                let (from, to, t) = limb.get_keyframe_blend(time);
                assert_eq!(points.len(), 5);
                for (vertex, &actual) in points.iter().enumerate() {
                    let own = lerp(limb.shapes[from][vertex], limb.shapes[to][vertex], t);
                    let expected = parents
                        .iter()
                        .rfold(own, |point, parent| parent.transform_from_child(point, time));
                    max_error = max_error.max(distance(actual, expected));
                }
            }
        }
    }
    std::println!("the worst vertex is {max_error:.3} pixels out");
    assert!(max_error < 1.0);
}

#[test]
fn animator_seek_matches_playback_at_any_rate_speed_and_direction() {
    let (_, shot) = create_chain("seeking", &mut Rng::new(7));
    for (ticks_per_second, speed) in [(70, 1), (35, 1), (18, 2), (560, 3), (70, -1)] {
        let start = if speed < 0 { 240 } else { 0 };
        let mut player = shot.create_player_at(start.into());
        (player.ticks_per_second, player.speed) = (ticks_per_second, Fixed::from_int(speed));
        for second in 1..=3 {
            for _ in 0..ticks_per_second {
                player.tick();
                player.place(3);
            }
            let frame = start + second * 24 * speed;
            assert_eq!(player.frame(), Fixed::from_int(frame));
            assert_eq!(
                collect_outlines(&mut player),
                collect_outlines(&mut shot.create_player_at(frame.into()))
            );
        }
    }
}

#[test]
fn joint_interpolation_preserves_length_and_takes_shortest_arc() {
    for (from, to, middle) in [(300, 60, 100.0), (60, 300, 100.0), (100, -100, -100.0)] {
        let series = format!(
            "key a\nposition p_arm angle {from}\nposition p_hand on p_arm 100 0\n\
             key b\nposition p_arm angle {to}"
        );
        let files = [("bones.serie", &*series), ("a.pilote", "pilot a_bones\n0 a\n40 b")];
        let shot = LoadedAnimation::from_files("swing", "swing.ani", &files);
        for frame in 0..=40 {
            let hand = shot.get_joint_position(&mut shot.create_player_at(frame.into()), "p_hand");
            assert!((distance(hand, [0.0; 2]) - 100.0).abs() < 0.01);
        }
        assert_near(
            shot.get_joint_position(&mut shot.create_player_at(20.0), "p_hand"),
            [middle, 0.0],
        );
    }
}

#[test]
fn offscreen_culling_changes_no_pixel() {
    let (mut rng, mut painted) = (Rng::new(11), 0);
    let (_, shot) = create_chain("culling", &mut rng);
    for _ in 0..1000 {
        let mut player = shot.create_player_at(rng.below(260).into());
        player.at = Point::new(rng.range(-250..250), rng.range(-250..250)).into();
        (player.scale, player.angle) = (rng.fixed(fixed!(0.1)..fixed!(3)), rng.angle());
        let expected = render_pixels(8, 8, |canvas| {
            player.each_outline(|points, _| canvas.fill_polygon(points, 1))
        });
        assert_eq!(render_pixels(8, 8, |canvas| player.draw(canvas)), expected);
        painted += usize::from(expected.contains(&1));
    }
    assert!(painted > 50);
}
