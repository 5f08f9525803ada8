//! The `colours` of an animation's `copy` statement.

use super::TestDirectory;

/// In the test palette, #140000 is entry 5 and #922400 is entry 100.
fn create_shot(test: &str, colours: &str) -> TestDirectory {
    TestDirectory::new(test, "palette: p.pcx")
        .with_image("p.pcx", 1, 1, |_, _| 1)
        .file("a.ani/bird.perso/body.serie", "serie 1\nkey up\nline a 5 M 0,0 v -4")
        .file("a.ani/sky.serie", "serie 1\nposition p_bird 10 10\nposition p_twin 50 10")
        .file("a.ani/a.pilote", format!("pilote 1\ncopy twin of bird {colours}"))
}

#[test]
fn hex_colour_equals_its_nearest_index() {
    let expected = create_shot("copy-colours", "colours 5 to 100").build().pack;
    assert!(create_shot("copy-colours", "#140000 is a comment").build().pack != expected);
    for colours in [
        "colours #140000 to #922400",
        "colours 5-6 to #922400 # a comment",
        "COLORS #150001 to 100 #facade",
        "colours #ffffff to #000000, colours #140000 to #922400",
    ] {
        assert!(create_shot("copy-colours", colours).build().pack == expected, "{colours}");
    }
}

#[test]
fn invalid_hex_colour_returns_error() {
    create_shot("copy-colour-errors", "colours 5 to #f00")
        .assert_build_error(&["a.pilote, line 2", "`#f00` is not a colour"]);
    create_shot("copy-colour-errors", "colours 5-6 to #ff00ff")
        .assert_build_error(&["line 2", "entry 255, but 5-6 needs 0 to 254"]);
}
