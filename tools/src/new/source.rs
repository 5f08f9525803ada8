//! The source from which this tool was installed, which a new game also uses for the engine.

use std::path::{Path, PathBuf};
use std::{env, fs};

use cargo_treize::{Result, bail};

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Debug, PartialEq)]
pub enum Source {
    Git {
        url: String,
        commit: String,
    },
    CratesIo,
    /// A clone of the repository.
    Clone {
        engine: PathBuf,
        tool: PathBuf,
    },
    /// The unpacked output of `cargo package`, in which the tool depends on the engine at
    /// crates.io.
    Packages {
        engine: PathBuf,
        tool: PathBuf,
    },
}

impl Source {
    pub fn detect() -> Result<Self> {
        let program = env::current_exe().and_then(fs::canonicalize).unwrap_or_default();
        let record = program.ancestors().nth(2).map(|root| root.join(".crates.toml"));
        let record = record.and_then(|path| fs::read_to_string(path).ok()).unwrap_or_default();
        Self::parse_install_record(&record).map_or_else(Self::from_build_paths, Ok)
    }

    /// Parses a Git source from `cargo install`'s `.crates.toml`, which has lines such as
    /// `"cargo-treize 0.1.0 (git+URL?branch=B#COMMIT)" = ["cargo-treize"]`.
    fn parse_install_record(record: &str) -> Option<Self> {
        let (_, rest) = record.split_once(&format!("\"cargo-treize {VERSION} ("))?;
        let (source, _) = rest.split_once(")\" = [")?;
        let (address, commit) = source.strip_prefix("git+")?.rsplit_once('#')?;
        Some(Self::Git { url: address.split('?').next()?.into(), commit: commit.into() })
    }

    /// Infers the source from the directories in which the two packages were compiled.
    fn from_build_paths() -> Result<Self> {
        let [engine, tool] =
            [treize::toolchain::PACKAGE_FOLDER, env!("CARGO_MANIFEST_DIR")].map(PathBuf::from);
        if tool.ancestors().nth(2).is_some_and(|cache| cache.ends_with("registry/src")) {
            return Ok(Self::CratesIo);
        }
        if let Some(missing_directory) =
            [&engine, &tool].iter().find(|directory| !directory.join("Cargo.toml").exists())
        {
            let missing_directory = missing_directory.display();
            bail!(
                "this tool was built from {missing_directory}, which a game needs and which \
                 no longer exists; reinstall the tool"
            );
        }
        Ok(match tool.parent() == Some(&engine) {
            true => Self::Clone { engine, tool },
            false => Self::Packages { engine, tool },
        })
    }

    /// Returns the `Cargo.toml` of a game called `name`.
    pub fn format_manifest(&self, name: &str) -> String {
        let path = |path: &Path| format!("path = {}", quote_toml(&path.to_string_lossy()));
        let version = format!("version = \"={VERSION}\"");
        let (engine, tool, patch) = match self {
            Self::Git { url, commit } => {
                let dependency = format!("git = {}, rev = {}", quote_toml(url), quote_toml(commit));
                (dependency.clone(), dependency, String::new())
            }
            Self::CratesIo => (version.clone(), version, String::new()),
            Self::Clone { engine, tool } => (path(engine), path(tool), String::new()),
            Self::Packages { engine, tool } => {
                let patch = format!("\n[patch.crates-io]\ntreize = {{ {} }}\n", path(engine));
                (version, path(tool), patch)
            }
        };
        // One substitution per line, so that a substituted path is never searched for a
        // placeholder.
        let substitutions = [("{name}", name), ("{engine}", &engine), ("{tool}", &tool)];
        let lines = include_str!("../../template/Cargo.toml.in").lines().map(|line| {
            let placeholder =
                substitutions.iter().find(|(placeholder, _)| line.contains(placeholder));
            placeholder.map_or(line.into(), |(placeholder, text)| line.replace(placeholder, text))
                + "\n"
        });
        lines.chain([patch]).collect()
    }
}

/// Returns `text` as a quoted and escaped TOML string.
fn quote_toml(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control() => format!("\\u{:04X}", u32::from(c)),
        _ => c.into(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn install_record_resolves_branch_to_commit_and_ignores_other_packages() {
        let line = |name, source| format!("\"{name} {VERSION} ({source})\" = [\"{name}\"]\n");
        let other = line("other", "git+https://example.org/other#0a");
        let branch_record = line("cargo-treize", "git+file:///a%20(b)?branch=next#1f");
        let expected = Source::Git { url: "file:///a%20(b)".into(), commit: "1f".into() };
        let commit_record = line("cargo-treize", "git+file:///a%20(b)#1f");
        assert_eq!(Source::parse_install_record(&commit_record).as_ref(), Some(&expected));
        assert_eq!(Source::parse_install_record(&(other.clone() + &branch_record)), Some(expected));
        assert_eq!(
            Source::parse_install_record(&(line("cargo-treize", "path+file:///a") + &other)),
            None
        );
    }

    #[test]
    fn manifest_escapes_paths_and_does_not_expand_their_placeholders() {
        let source = Source::Clone { engine: "C:\\\"{tool}\"\n".into(), tool: "{name}".into() };
        let manifest = source.format_manifest("pong");
        assert!(manifest.contains(r#"treize = { path = "C:\\\"{tool}\"\u000A" }"#), "{manifest}");
        assert!(manifest.contains(r#"cargo-treize = { path = "{name}", "#), "{manifest}");
    }
}
