//! Numerical checks of the showcase's cutscene.

use treize::asset::Stored;

use super::*;
use crate::common::get_repository_path;
use crate::render_pixels;

const GROUND: f64 = 172.0;

fn compile_cutscene() -> CompiledAnimation {
    try_compile(&get_repository_path("examples/showcase/assets/lamp.ani")).unwrap().remove(0)
}

#[test]
fn showcase_cutscene_lasts_20_seconds_in_under_20_kb() {
    let film = compile_cutscene();
    let bytes = film.tables.to_bytes().len();
    std::println!("the film takes {bytes} bytes");
    assert!(bytes < 20_000);
    for character in ["mira.", "keeper."] {
        assert!(film.elements.iter().filter(|name| name.starts_with(character)).count() >= 10);
    }
    let film = LoadedAnimation::new(film);
    assert!(film.create_player().frames().floor() >= 20 * i32::from(film.animation.rate()));
}

/// A heel or a toe that is on the ground stays where it landed, and never goes under.
#[test]
fn showcase_planted_feet_do_not_slide() {
    let (film, mut max_slide) = (LoadedAnimation::new(compile_cutscene()), 0_f64);
    // The keeper turns round in the cut at frame 400.
    for (character, frames) in [("mira", 48..196), ("keeper", 400..518)] {
        for (foot, x) in [("near", -3), ("near", 8), ("far", -3), ("far", 8)] {
            let foot = find_index(&film.joints, &format!("{character}.p_{foot}_foot"));
            let (mut player, mut landed) = (film.create_player_at(frames.start.into()), None);
            let (mut planted, samples) = (0, 4 * frames.len());
            for _ in 0..samples {
                let [x, y] = to_coordinates(player.position(foot).apply(Point::new(x, 4).into()));
                assert!(y < GROUND + 0.75, "{character} sinks at frame {}", player.frame());
                landed = (y > GROUND - 0.15).then(|| landed.unwrap_or(x));
                max_slide = max_slide.max(landed.map_or(0.0, |landed: f64| (x - landed).abs()));
                planted += usize::from(landed.is_some());
                player.advance(fixed!(0.25));
            }
            assert!(planted > samples / 3);
        }
    }
    std::println!("a planted foot moves by up to {max_slide:.2} pixels");
    assert!(max_slide < 0.4);
}

/// Each parent and child element, drawn alone and enlarged, cover every pixel around their joint.
#[test]
fn showcase_limbs_have_no_gap_at_joints() {
    const ZOOM: i32 = 4;
    const RADIUS: i32 = ZOOM * 3 / 2;
    let compiled = compile_cutscene();
    let (elements, film) = (compiled.elements.clone(), LoadedAnimation::new(compiled));
    let limbs = ["near", "far"].into_iter().flat_map(|side| {
        [("", "thigh"), ("thigh", "shin"), ("shin", "foot"), ("", "sleeve"), ("sleeve", "forearm")]
            .map(|(parent, child)| {
                let parent =
                    if parent.is_empty() { "torso".into() } else { format!("{side}_{parent}") };
                (parent, format!("{side}_{child}"))
            })
    });
    for (parent, child) in limbs.chain([("torso".into(), "head".into())]) {
        for (character, frames) in [("mira", 0..700), ("keeper", 0..524)] {
            let pair =
                [&parent, &child].map(|name| find_index(&elements, &format!("{character}.{name}")));
            let joint = find_index(&film.joints, &format!("{character}.p_{child}"));
            let mut player = film.create_player();
            (0..elements.len() as u8)
                .for_each(|element| player.set_hidden(element, !pair.contains(&element)));
            player.scale = Fixed::from_int(ZOOM);
            for frame in frames {
                player.seek(Fixed::from_int(frame));
                let offset = Vec2::from(Point::new(RADIUS, RADIUS)) - player.place(joint);
                player.at += offset;
                let pixels = render_pixels(2 * RADIUS, 2 * RADIUS, |canvas| player.draw(canvas));
                let is_gap = |(index, &pixel): (i32, &u8)| {
                    let [x, y] = [index % (2 * RADIUS), index / (2 * RADIUS)]
                        .map(|coordinate| 2 * (coordinate - RADIUS) + 1);
                    pixel == 254 && x * x + y * y < 4 * RADIUS * RADIUS
                };
                assert!(!(0..).zip(&pixels).any(is_gap), "{character}'s {child} at frame {frame}");
            }
        }
    }
}

#[test]
fn showcase_lantern_reattachment_is_continuous_and_changes_draw_order() {
    const FLAME: u8 = 143;
    const JACKET: u8 = 151;
    let film = LoadedAnimation::new(compile_cutscene());
    let (before, after) = (&mut film.create_player_at(347.99), &mut film.create_player_at(348.0));
    assert!(
        distance(
            film.get_joint_position(before, "p_lantern"),
            film.get_joint_position(after, "p_lantern")
        ) < 1.0
    );
    for (player, holder, is_in_front) in
        [(before, "mira.p_hand", false), (after, "keeper.p_hand", true)]
    {
        assert_eq!(
            film.get_joint_position(player, "p_lantern"),
            film.get_joint_position(player, holder)
        );
        let order = [FLAME, JACKET].map(|colour| {
            collect_colours(player).iter().rposition(|&drawn_colour| drawn_colour == colour)
        });
        assert_eq!(order[0].unwrap() > order[1].unwrap(), is_in_front);
    }
}
