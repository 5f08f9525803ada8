//! File names outside ASCII.

use super::{TestDirectory, get_texel};

#[test]
fn letters_of_any_script_stay_in_constant_names() {
    let cases = [
        ("герой.pcx", "ГЕРОЙ"),
        ("враг.pcx", "ВРАГ"),
        ("ήρωας 2.pcx", "ΉΡΩΑΣ_2"),
        ("勇者.pcx", "勇者"),
        ("aⒶb²c.pcx", "A_B_C"),
    ];
    let directory = cases.iter().fold(TestDirectory::new("scripts", ""), |directory, (name, _)| {
        directory.with_image(name, 1, 1, get_texel)
    });
    let source = directory.build().source;
    for (_, constant) in cases {
        assert!(source.contains(&format!("pub const {constant}: ")), "{source}");
    }
}

#[test]
fn composed_and_decomposed_names_are_equivalent() {
    for (composed, decomposed) in [
        ("héros", "he\u{301}ros"),
        ("Йод", "и\u{306}од"),
        ("việt", "vie\u{323}\u{302}t"),
        ("ガ", "カ\u{3099}"),
        ("한", "\u{1112}\u{1161}\u{11AB}"),
    ] {
        let build = |file_stem: &str, listed_stem: &str| {
            let directory =
                TestDirectory::new("normalisation", &format!("{listed_stem}.pcx: picture"));
            directory.with_image(&format!("{file_stem}.pcx"), 1, 1, get_texel).build()
        };
        let expected = format!("pub const {}: ", composed.to_uppercase());
        for built in [build(decomposed, composed), build(composed, decomposed)] {
            assert!(built.source.contains(&expected), "{}", built.source);
            assert!(built.source.contains("Surface>"), "{}", built.source);
        }
    }
}
