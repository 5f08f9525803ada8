//! Tests of tracks, groups, character copies and hierarchy changes in a cutscene.

use cargo_treize::assets::{AnimationPreview, AnimationPreviewOptions};
use cargo_treize::import::image::Picture;

use super::*;

const SLIDER: &str = "key a\nposition p_x 0 0\nkey b\nposition p_x 10 0\nkey c\nposition p_x 30 0";

#[test]
fn manual_example_cutscene_matches_its_description() {
    let directory = create_example("example");
    let shot = LoadedAnimation::new(try_compile(&directory.0.join("hello.ani")).unwrap().remove(0));
    assert_near(
        shot.get_joint_position(&mut shot.create_player_at(12.0), "p_robot"),
        [112.5, 150.0],
    );
    assert_near(
        shot.get_joint_position(&mut shot.create_player_at(54.0), "robot.p_hand"),
        [184.0, 124.0],
    );
    assert_eq!(collect_colours(&mut shot.create_player_at(53.9)), [200, 153, 214, 218, 16, 218]);
    assert_eq!(collect_colours(&mut shot.create_player_at(54.0)), [200, 214, 218, 16, 218, 153]);
    assert_near(
        shot.get_joint_position(&mut shot.create_player_at(70.0), "p_ball"),
        [169.1, 141.7],
    );

    let source = directory.build().source;
    for name in ["HELLO:", "HELLO_ROBOT:", "enum HelloRobotGesture {\n    Wave,", "    RobotHand,"]
    {
        assert!(source.contains(name), "{name}");
    }
}

#[test]
fn track_rows_support_holds_cuts_loops_and_clips() {
    for (rows, expected) in [
        ("2 a hold 2\n+2 b cut\n8 c", [0, 0, 0, 0, 0, 5, 10, 10, 30, 30, 30]),
        ("0 a\n2 b\n2 c\n4 b", [0, 5, 30, 20, 10, 10, 10, 10, 10, 10, 10]),
        ("1 a\n3 b\n5 loop", [0, 0, 5, 10, 5, 0, 5, 10, 5, 0, 5]),
        ("0 c\n2 b\n3 a\n5 loop to 2", [30, 20, 10, 0, 5, 10, 0, 5, 10, 0, 5]),
        ("0 c\n2 play go times 2\n+2 c", [30, 15, 0, 5, 0, 5, 10, 20, 30, 30, 30]),
        ("0 play both\n+0 play round", [0, 5, 10, 20, 30, 20, 10, 20, 30, 20, 10]),
    ] {
        let files = [
            ("x.serie", &*SLIDER.replace("p_x", "p_knob")),
            ("go.pilou", "pilot a_x\n0 a\n2 b"),
            ("round.pilou", "loop\nframes 4\npilot a_x\n0 b\n2 c"),
            ("both.pilou", "pilot a_x\n0 play go\n+0 play round"),
            ("a.pilote", &format!("frames 20\npilot a_x\n{rows}")),
        ];
        let shot = LoadedAnimation::from_files("rows", "a.ani", &files);
        let actual = (0..=10).map(|frame| {
            shot.get_joint_position(&mut shot.create_player_at(frame.into()), "p_knob")[0].round()
                as i32
        });
        assert_eq!(actual.collect::<Vec<_>>(), expected, "{rows}");
    }
}

#[test]
fn animation_events_fire_once_in_either_direction() {
    let files = [
        ("a.serie", SLIDER),
        ("hop.pilou", "frames 6\npilot a_a\n0 a\nat 1 event hop"),
        (
            "a.pilote",
            "frames 24\npilot a_a\n0 play hop\n+2 loop\nat 0 event start\nat 24 event end",
        ),
    ];
    let shot = LoadedAnimation::from_files("events", "a.ani", &files);
    let mut expected = vec!["start", "hop", "hop", "hop", "end"];
    for (start, speed) in [(0.0, 1), (24.0, -1)] {
        let (mut player, mut actual) = (shot.create_player_at(start), Vec::new());
        assert_eq!(player.events().count(), 0);
        player.speed = Fixed::from_int(speed);
        for tick in 1..=99 {
            player.tick();
            assert_eq!(player.is_finished(), tick >= 70);
            actual.extend(player.events().map(|event| &*shot.events[usize::from(event)]));
        }
        assert_eq!(actual, expected);
        expected.reverse();
    }
}

#[test]
fn at_statements_change_parents_attachments_and_draw_order() {
    let files = [
        (
            "a.serie",
            "position p_hand 50 60 angle 90 scale 2\nposition p_cup 3 4\nline a 1 M 0,0 h 1",
        ),
        ("cup.serie", "line a 2 M 0,0 h 10"),
        (
            "a.pilote",
            "order cup a\nat 1 attach p_cup to p_hand place\nat 2 attach p_cup to p_hand\n\
             at 3 detach p_cup\nat 4 parent p_cup to p_hand\nat 4 put cup over a\n\
             at 5 hide a\nat 6 show a\nat 6 put cup behind a\nat 6 parent p_cup to origin",
        ),
    ];
    let shot = LoadedAnimation::from_files("changes", "a.ani", &files);
    for (frame, ends, order) in [
        (0.9, [[3.0, 4.0], [13.0, 4.0]], &[2, 1][..]),
        (1.0, [[50.0, 60.0], [60.0, 60.0]], &[2, 1]),
        (2.0, [[50.0, 60.0], [50.0, 80.0]], &[2, 1]),
        (3.0, [[3.0, 4.0], [13.0, 4.0]], &[2, 1]),
        (4.0, [[42.0, 66.0], [42.0, 86.0]], &[1, 2]),
        (5.0, [[42.0, 66.0], [42.0, 86.0]], &[2]),
        (6.0, [[3.0, 4.0], [13.0, 4.0]], &[2, 1]),
    ] {
        assert_eq!(collect_colours(&mut shot.create_player_at(frame)), order);
        assert!(
            collect_outlines(&mut shot.create_player_at(frame)).contains(&(ends.to_vec(), 2)),
            "frame {frame}"
        );
    }
}

#[test]
fn groups_and_copies_have_independent_joints_tracks_and_colours() {
    let files = [
        ("bird.perso/body.serie", "position p_near 1 0\nposition p_wings 2 0"),
        (
            "bird.perso/wings.serie",
            "group 1 near\nkey up\nline a 5 group 1 M 0,0 v -4\nline b 6 group 2 M 0,0 v -4\n\
             key down\nline a M 0,0 v 4\nline b M 0,0 v 4",
        ),
        ("bird.perso/bird.pilote", "pilot a_near\n0 down\npilot a_wings\n0 up"),
        ("sky.serie", "position p_bird 10 10\nposition p_twin 50 10 scale 2 mirrored"),
        ("a.pilote", "copy twin of bird colours 5-6 to 100\npilot twin.a_wings\n0 down"),
    ];
    let shot = LoadedAnimation::from_files("groups", "a.ani", &files);
    let line = |x, y, colour| (vec![[x, 10.0], [x, y]], colour);
    let expected =
        [line(11.0, 14.0, 5), line(12.0, 6.0, 6), line(48.0, 18.0, 100), line(46.0, 18.0, 101)];
    assert_eq!(collect_outlines(&mut shot.create_player()), expected);
}

#[test]
fn animation_preview_saves_frame_contact_sheet_and_gif() {
    let directory = create_example("preview").with_image("colours.pcx", 1, 1, |_, _| 1);
    let directory = directory.file("assets.txt", "palette: colours.pcx");
    let open = |name, options| {
        AnimationPreview::new(&directory.0.join(name), Path::new("."), options).unwrap()
    };
    let (still, gif) = (directory.path("../a.pcx"), directory.path("../a.gif"));
    let frames = |range| AnimationPreviewOptions {
        frames: Some(range),
        ..AnimationPreviewOptions::default()
    };

    open("hello.ani", frames(54..=54)).save_frame(&still).unwrap();
    let frame: Vec<_> = Picture::open(&still).unwrap().colours().collect();
    assert_eq!((frame.len(), frame[124 * 320 + 184]), (64_000, create_palette()[153]));

    open("hello.ani", frames(54..=66)).save_animation(&gif).unwrap();
    let animation = Picture::open(&gif).unwrap();
    assert_eq!(animation.durations().collect::<Vec<_>>(), [40; 13]);
    assert!(animation.colours().take(64_000).eq(frame));

    let result = open("hello.ani", frames(0..=0)).save_frame(&directory.path("colours.pcx"));
    crate::common::assert_error_contains(result.unwrap_err(), &["would replace"]);

    open("hello.ani", frames(0..=5)).save_sheet(&still).unwrap();
    let sheet = Picture::open(&still).unwrap();
    assert_eq!((sheet.width(), sheet.height()), (2 * 321, 3 * 201));

    let [plain, marked] = [false, true].map(|has_positions| {
        let options = AnimationPreviewOptions {
            has_positions,
            zoom: Some(2),
            gesture: Some("wave".into()),
            ..frames(6..=6)
        };
        open("hello.ani/robot.perso", options).save_frame(&still).unwrap();
        Picture::open(&still).unwrap().colours().collect::<Vec<_>>()
    });
    assert!(plain.len() == marked.len() && plain != marked);
}
