//! Parses the manual's pages, and compares their images with DOS screenshots.

use std::fs;
use std::path::Path;

use cargo_treize::base::external::IMAGEMAGICK;
use cargo_treize::import::image::Picture;
use cargo_treize::script::Shot;

use super::commands::assert_succeeds;
use super::get_repository_path;

/// A fenced code block of a Markdown page.
pub struct CodeBlock {
    /// The last line of text above the block.
    pub caption: String,
    pub language: String,
    pub text: String,
}

impl CodeBlock {
    /// Returns the first code span of the caption, which names the block's file.
    pub fn path(&self) -> &str {
        self.caption.split('`').nth(1).unwrap_or_default()
    }
}

/// Reads the text file at `path` in the repository, with LF line endings.
pub fn read_repository_file(path: &str) -> String {
    fs::read_to_string(get_repository_path(path)).expect(path).replace('\r', "")
}

pub fn read_code_blocks(page: &str) -> Vec<CodeBlock> {
    let page = read_repository_file(page);
    let parts: Vec<_> = page.split("\n```").collect();
    let block = |[preceding_text, block_text]: &[&str; 2]| {
        let (language, text) = block_text.split_once('\n').unwrap();
        let caption = preceding_text.trim_end().lines().last().unwrap_or_default();
        CodeBlock { caption: caption.into(), language: language.into(), text: format!("{text}\n") }
    };
    parts.as_chunks().0.iter().map(block).collect()
}

/// Checks that the manual's image for `page` equals `screenshot` scaled by two.
pub fn check_manual_image(page: &str, screenshot: &Shot) -> Result<(), String> {
    let path = format!("docs/images/{page}.png");
    let scaled_pixels =
        || (0..640 * 400).map(|index| screenshot.pixels[index / 1280 * 320 + index % 640 / 2]);
    if Picture::open(get_repository_path(&path))
        .is_ok_and(|image| image.colours().eq(scaled_pixels()))
    {
        return Ok(());
    }
    let actual_path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{page}.png"));
    screenshot.save(&actual_path).unwrap();
    let mut enlarge = IMAGEMAGICK.create_command().unwrap();
    assert_succeeds(
        enlarge.arg(&actual_path).args(["-sample", "200%", "-strip"]).arg(&actual_path),
    );
    Err(format!(
        "{path} differs from the DOS screenshot; if {} is correct, copy it there",
        actual_path.display()
    ))
}
