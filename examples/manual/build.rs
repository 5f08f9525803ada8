//! Compiles the Rust blocks of the manual's pages, so that none can fall out of date.
//!
//! A block that starts with `#![no_std]` is its page's program. Any other becomes the body of a
//! function, whose parameters are in a line `<!-- given PARAMETERS -->` above the block.

use std::path::Path;
use std::{env, fs};

use cargo_treize::{Context, Result};

const DOCS_DIRECTORY: &str = "../../docs";

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed={DOCS_DIRECTORY}");
    let entries = fs::read_dir(DOCS_DIRECTORY).context(DOCS_DIRECTORY)?.flatten();
    let mut files: Vec<_> = entries.flat_map(|entry| entry.file_name().into_string()).collect();
    files.sort();
    // The tutorial is a separate game, which its own test builds.
    let pages =
        files.iter().flat_map(|file| file.strip_suffix(".md")).filter(|&page| page != "tutorial");

    let (mut source, mut programs) = (String::new(), String::new());
    for page in pages {
        let text = fs::read_to_string(format!("{DOCS_DIRECTORY}/{page}.md")).context(page)?;
        let (text, name) = (text.replace('\r', ""), page.replace('-', "_"));
        for (index, (start, fence)) in text.match_indices("\n```rust\n").enumerate() {
            let code = text[start + fence.len()..].split("```").next().unwrap_or_default();
            if let Some(code) = code.strip_prefix("#![no_std]") {
                source += &wrap_program(&name, code);
                programs += &format!("({page:?}, || treize::overlay({name}::run)),\n");
            } else {
                let previous_line = text[..start].lines().last().unwrap_or_default();
                source += &wrap_fragment(&format!("{name}_{index}"), previous_line, code);
            }
        }
    }
    source += &format!("const PROGRAMS: &[(&str, Program)] = &[\n{programs}];\n");
    let path = Path::new(&env::var("OUT_DIR").context("OUT_DIR")?).join("pages.rs");
    fs::write(&path, source).context(path.display())?;
    cargo_treize::assets::build()
}

fn wrap_program(name: &str, code: &str) -> String {
    let code = code.replace("treize::assets!();", "use crate::assets;");
    format!("mod {name} {{{code}pub fn run() -> Result<(), Error> {{ main() }}\n}}\n")
}

fn wrap_fragment(name: &str, previous_line: &str, code: &str) -> String {
    let parameters =
        previous_line.strip_prefix("<!-- given ").and_then(|rest| rest.strip_suffix("-->"));
    let parameters = parameters.unwrap_or_default();
    format!(
        "#[allow(unused, clippy::all)]\nfn {name}({parameters}) -> Result<(), Error> {{\n{code}Ok(())\n}}\n"
    )
}
