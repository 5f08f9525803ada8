//! Demangles Rust's legacy symbol names.

const ESCAPES: [(&str, &str); 15] = [
    ("$LT$", "<"),
    ("$GT$", ">"),
    ("$LP$", "("),
    ("$RP$", ")"),
    ("$RF$", "&"),
    ("$BP$", "*"),
    ("$C$", ","),
    ("$u20$", " "),
    ("$u2b$", "+"),
    ("$u3b$", ";"),
    ("$u5b$", "["),
    ("$u5d$", "]"),
    ("$u7b$", "{"),
    ("$u7d$", "}"),
    ("..", "::"),
];

/// Returns the Rust path in a `_ZN` `symbol`, without its hash. Other symbols are returned
/// unchanged.
pub fn demangle(symbol: &str) -> String {
    if symbol.starts_with(".Lanon") || symbol.starts_with(".rodata") {
        return "a constant or string literal".into();
    }
    let Some(mut rest) = symbol.strip_prefix("_ZN") else { return symbol.into() };
    let mut path = Vec::new();
    while let Some((component, remainder)) = split_component(rest) {
        path.push(if component.starts_with("_$") { &component[1..] } else { component });
        rest = remainder;
    }
    path.pop();
    ESCAPES.iter().fold(path.join("::"), |name, (escape, plain)| name.replace(escape, plain))
}

/// Splits a length-prefixed path component from the start of `text`, and returns it with the rest.
fn split_component(text: &str) -> Option<(&str, &str)> {
    let (length, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
    rest.split_at_checked(length.parse().ok()?)
}

#[test]
fn trait_method_demangles_to_its_source_path() {
    let symbol = "_ZN47_$LT$game..Ship$u20$as$u20$core..fmt..Debug$GT$3fmt17h0123456789abcdefE";
    assert_eq!(demangle(symbol), "<game::Ship as core::fmt::Debug>::fmt");
    assert_eq!(demangle("memcpy"), "memcpy");
}
