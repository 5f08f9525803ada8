//! A 1.44 MB floppy image that boots FreeDOS into a game.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::base::dos_path::DosPath;
use crate::base::temp_directory::TempDirectory;
use crate::emulator::batch::{escape_tail, join_dos_lines};
use crate::emulator::disk::{FLOPPY_IMAGE, find_on_floppy, run_mtools};
use crate::{Context, Result, bail};

const SECTOR_SIZE: usize = 512;
/// The data area in bytes: 2,880 sectors minus the boot sector, two FATs and the root directory.
const CAPACITY: usize = 2847 * SECTOR_SIZE;
const MAX_ROOT_ENTRY_COUNT: usize = 224;
/// The subdirectory of the working directory in which the floppy's files are staged.
const STAGING_DIRECTORY: &str = "contents";
/// The factory settings of nearly every Sound Blaster and clone.
const BLASTER: &str = "SET BLASTER=A220 I5 D1";
const BOOT_IMAGE_HINT: &str =
    "Use a FreeDOS boot floppy image, such as those of github.com/codercowboy/freedosbootdisks";

/// A builder of a bootable floppy image: its files and start-up commands.
#[derive(Clone)]
#[must_use]
pub struct Floppy {
    boot_sector: Vec<u8>,
    files: Vec<(DosPath, Vec<u8>)>,
    config: Vec<String>,
    autoexec: Vec<String>,
}

impl Floppy {
    /// Reads the boot sector, kernel and shell from the FreeDOS boot floppy image `freedos`.
    pub fn new(freedos: &Path) -> Result<Self> {
        Self::from_image(freedos).context(freedos.display())
    }

    fn from_image(freedos: &Path) -> Result<Self> {
        const MAX_FLOPPY_SIZE: u64 = 2880 * 1024;
        if fs::metadata(freedos).context("cannot read the image")?.len() > MAX_FLOPPY_SIZE {
            bail!(
                "the image is over the floppy size limit of {MAX_FLOPPY_SIZE} bytes. \
                 {BOOT_IMAGE_HINT}"
            );
        }
        let image = fs::read(freedos).context("cannot read the image")?;
        let boot_sector = image.get(..SECTOR_SIZE).unwrap_or_default().to_vec();
        if !boot_sector.windows(11).any(|name| name == b"KERNEL  SYS") {
            bail!("its boot sector does not load FreeDOS's KERNEL.SYS. {BOOT_IMAGE_HINT}");
        }
        let work_directory = TempDirectory::new()?;
        work_directory.write(FLOPPY_IMAGE, image)?;
        let config = vec!["SWITCHES=/F".into(), "FILES=20".into(), "BUFFERS=20".into()];
        let autoexec = vec!["@ECHO OFF".into(), BLASTER.into()];
        let mut floppy = Self { boot_sector, files: Vec::new(), config, autoexec };
        for name in ["KERNEL.SYS", "COMMAND.COM"] {
            let path = find_on_floppy(&work_directory, name)?.replace('\\', "/");
            run_mtools(&work_directory, "mcopy", &[&*path, name])?;
            floppy =
                floppy.file(name, fs::read(work_directory.path().join(name)).context(name)?)?;
        }
        Ok(floppy)
    }

    /// Adds a file under an 8.3 name such as `GAME.EXE` or `DATA\LEVEL1.MAP`.
    pub fn file(mut self, name: &str, bytes: impl Into<Vec<u8>>) -> Result<Self> {
        let path = DosPath::new(name)?;
        if self.files.iter().any(|(existing_path, _)| *existing_path == path) {
            bail!("the floppy would have two files named {path}; rename one");
        }
        self.files.push((path, bytes.into()));
        Ok(self)
    }

    /// Adds `program` as the memory manager `JEMMEX.EXE`, which moves most of DOS out of
    /// conventional memory.
    pub fn with_jemm(mut self, program: Vec<u8>) -> Result<Self> {
        self.config.extend(["DEVICE=\\JEMMEX.EXE".into(), "DOS=HIGH,UMB".into()]);
        self.file("JEMMEX.EXE", program)
    }

    /// Appends `program` and its `arguments` to `AUTOEXEC.BAT`.
    pub fn run(mut self, program: &str, arguments: &[&str]) -> Result<Self> {
        let tail: String = arguments.iter().flat_map(|argument| [" ", argument]).collect();
        let tail = escape_tail(program, &tail)?;
        // The path prevents a name such as ECHO.EXE from running the shell's built-in command.
        self.autoexec.push(format!("\\{}{tail}", DosPath::program(program)?));
        Ok(self)
    }

    /// Builds the image, and returns it with its free space in bytes.
    pub fn build_image(self) -> Result<(Vec<u8>, usize)> {
        // /P makes FreeCOM permanent, and makes it run AUTOEXEC.BAT.
        let shell = "SHELL=\\COMMAND.COM /E:256 /P".into();
        let config = join_dos_lines(self.config.iter().cloned().chain([shell]));
        let autoexec = join_dos_lines(self.autoexec.clone());
        let floppy = self.file("FDCONFIG.SYS", config)?.file("AUTOEXEC.BAT", autoexec)?;
        floppy.check_capacity()?;

        let work_directory = TempDirectory::new()?;
        work_directory.write("boot.bin", &floppy.boot_sector)?;
        // Files copied in order to an empty disk are contiguous, so each loads without seeks.
        let mut copy = vec!["-s".to_owned()];
        for (path, bytes) in &floppy.files {
            work_directory.write(Path::new(STAGING_DIRECTORY).join(path.to_host()), bytes)?;
            let root_entry = format!("{STAGING_DIRECTORY}/{}", path.first_component());
            copy.extend((!copy.contains(&root_entry)).then_some(root_entry));
        }
        copy.push("a:/".into());
        run_mtools(&work_directory, "mformat", &["-C", "-f", "1440", "-B", "boot.bin", "a:"])?;
        run_mtools(&work_directory, "mcopy", &copy)?;
        Ok((
            fs::read(work_directory.path().join(FLOPPY_IMAGE)).context(FLOPPY_IMAGE)?,
            CAPACITY - floppy.count_used_bytes(),
        ))
    }

    /// Returns the bytes in use: whole sectors per file, and one sector per 16 directory entries.
    fn count_used_bytes(&self) -> usize {
        let files = self.files.iter().map(|(_, bytes)| bytes.len().next_multiple_of(SECTOR_SIZE));
        let directories = self
            .count_directory_entries()
            .into_iter()
            .filter(|(directory, _)| !directory.as_os_str().is_empty());
        files.chain(directories.map(|(_, count)| (count + 2).div_ceil(16) * SECTOR_SIZE)).sum()
    }

    /// Returns the entry count of each directory.
    fn count_directory_entries(&self) -> BTreeMap<PathBuf, usize> {
        let paths: Vec<_> = self.files.iter().map(|(path, _)| path.to_host()).collect();
        let all: BTreeSet<_> = paths.iter().flat_map(|path| path.ancestors()).collect();
        let mut entries = BTreeMap::new();
        for directory in all.into_iter().filter_map(Path::parent) {
            *entries.entry(directory.to_owned()).or_default() += 1;
        }
        entries
    }

    fn check_capacity(&self) -> Result<()> {
        let root_entry_count = self.count_directory_entries()[Path::new("")];
        if root_entry_count > MAX_ROOT_ENTRY_COUNT {
            bail!(
                "the floppy's root directory has {root_entry_count} entries, and the limit is \
                 {MAX_ROOT_ENTRY_COUNT}; move some files to a subdirectory"
            );
        }
        if self.count_used_bytes() > CAPACITY {
            let mut files: Vec<_> =
                self.files.iter().map(|(path, bytes)| (bytes.len(), path.to_string())).collect();
            files.sort_by(|a, b| b.cmp(a));
            let list: String =
                files.iter().take(8).map(|(size, path)| format!("  {size:>9}  {path}\n")).collect();
            bail!(
                "the files take {} bytes, which is {} more than a floppy's {CAPACITY}. \
                 The largest:\n{list}\
                 `cargo treize build` lists the assets' sizes, and a lower `budget` in assets.txt shrinks them.",
                self.count_used_bytes(),
                self.count_used_bytes() - CAPACITY,
            );
        }
        Ok(())
    }
}
