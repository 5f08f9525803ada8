//! Reads files from floppy images.

use std::fs;

use cargo_treize::base::external::MTOOLS;
use cargo_treize::base::temp_directory::TempDirectory;
use cargo_treize::{Context, Result, bail};

/// Returns the contents of the file at the DOS path `name` in the floppy `image`.
pub fn read_floppy_file(image: &[u8], name: &str) -> Result<Vec<u8>> {
    let directory = TempDirectory::new()?;
    directory.write("a.img", image)?;
    let source = format!("::/{}", name.replace('\\', "/"));
    let mut mcopy = MTOOLS.create_command()?;
    mcopy.args(["-c", "mcopy", "-i", "a.img", &source, "file"]).current_dir(directory.path());
    let output = mcopy.output().context("mcopy")?;
    if !output.status.success() {
        bail!("mcopy: {}", String::from_utf8_lossy(&output.stderr).trim());
    }
    fs::read(directory.path().join("file")).context(name)
}
