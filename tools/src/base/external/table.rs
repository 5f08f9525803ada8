//! The table of every external program.

use super::ExternalProgram;

const DEFAULTS: ExternalProgram = ExternalProgram {
    name: "",
    variable: None,
    executables: &[],
    windows_paths: &[],
    macos_paths: &[],
    flatpak_id: None,
    apt_packages: &[],
    is_recent_in_apt: false,
    homebrew_formula: None,
    winget_id: None,
    homepage: "",
};

/// Every program, in the order of the set-up's report.
pub static ALL_PROGRAMS: [&ExternalProgram; 12] = [
    &C_COMPILER,
    &DOSBOX_X,
    &DOSBOX,
    &IMAGEMAGICK,
    &SOX,
    &PIGZ,
    &MTOOLS,
    &BOCHS,
    &QEMU,
    &GIT,
    &OBJDUMP,
    &OPENMPT,
];

/// The linker driver that rustc runs on Linux and macOS. Cargo's own settings override it.
pub static C_COMPILER: ExternalProgram = ExternalProgram {
    name: "cc",
    executables: &["cc"],
    apt_packages: &["gcc", "libc6-dev"],
    homepage: "https://doc.rust-lang.org/book/ch01-01-installation.html",
    ..DEFAULTS
};

/// The emulator for tests, screenshots and profiles.
pub static DOSBOX_X: ExternalProgram = ExternalProgram {
    name: "DOSBox-X",
    variable: Some("TREIZE_DOSBOX_X"),
    executables: &["dosbox-x"],
    windows_paths: &["DOSBox-X/dosbox-x.exe"],
    macos_paths: &["dosbox-x.app/Contents/MacOS/dosbox-x"],
    flatpak_id: Some("com.dosbox_x.DOSBox-X"),
    apt_packages: &["dosbox-x"],
    is_recent_in_apt: true,
    homebrew_formula: Some("dosbox-x"),
    winget_id: Some("joncampbell123.DOSBox-X"),
    homepage: "https://dosbox-x.com",
};

/// DOSBox 0.74 or DOSBox Staging, for playing in a window.
pub static DOSBOX: ExternalProgram = ExternalProgram {
    name: "DOSBox",
    variable: Some("TREIZE_DOSBOX"),
    executables: &["dosbox", "dosbox-staging"],
    windows_paths: &["DOSBox-0.74*/DOSBox.exe", "DOSBox Staging/dosbox.exe"],
    macos_paths: &["DOSBox.app/Contents/MacOS/DOSBox", "DOSBox Staging.app/Contents/MacOS/dosbox"],
    flatpak_id: Some("io.github.dosbox-staging"),
    apt_packages: &["dosbox"],
    homebrew_formula: Some("dosbox-staging"),
    winget_id: Some("DOSBox.DOSBox"),
    homepage: "https://www.dosbox.com",
    ..DEFAULTS
};

/// Reads and writes every image format except PCX. Version 7 deprecates the name `convert`.
pub static IMAGEMAGICK: ExternalProgram = ExternalProgram {
    name: "ImageMagick",
    variable: Some("TREIZE_MAGICK"),
    executables: &["magick", "convert"],
    windows_paths: &["ImageMagick-7*/magick.exe"],
    apt_packages: &["imagemagick"],
    homebrew_formula: Some("imagemagick"),
    winget_id: Some("ImageMagick.ImageMagick"),
    homepage: "https://imagemagick.org",
    ..DEFAULTS
};

/// SoX or sox_ng, which decodes sound effects.
pub static SOX: ExternalProgram = ExternalProgram {
    name: "SoX",
    variable: Some("TREIZE_SOX"),
    executables: &["sox", "sox_ng"],
    windows_paths: &["sox-14*/sox.exe"],
    apt_packages: &["sox"],
    homebrew_formula: Some("sox"),
    winget_id: Some("ChrisBagwell.SoX"),
    homepage: "https://sourceforge.net/projects/sox",
    ..DEFAULTS
};

/// Decompresses gzip streams. `gzip` takes the same options, and winget has no pigz.
pub static PIGZ: ExternalProgram = ExternalProgram {
    name: "pigz",
    variable: Some("TREIZE_PIGZ"),
    executables: &["pigz", "gzip"],
    windows_paths: &["GnuWin32/bin/gzip.exe", "Git/usr/bin/gzip.exe"],
    apt_packages: &["pigz"],
    homebrew_formula: Some("pigz"),
    winget_id: Some("GnuWin32.Gzip"),
    homepage: "https://zlib.net/pigz",
    ..DEFAULTS
};

/// Reads and writes FAT disk images.
pub static MTOOLS: ExternalProgram = ExternalProgram {
    name: "mtools",
    variable: Some("TREIZE_MTOOLS"),
    executables: &["mtools"],
    apt_packages: &["mtools"],
    homebrew_formula: Some("mtools"),
    homepage: "https://www.gnu.org/software/mtools",
    ..DEFAULTS
};

/// The emulator that enforces segment limits.
pub static BOCHS: ExternalProgram = ExternalProgram {
    name: "Bochs",
    variable: Some("TREIZE_BOCHS"),
    executables: &["bochs"],
    windows_paths: &["Bochs-*/bochs.exe"],
    apt_packages: &["bochs", "bochsbios", "bochs-sdl", "vgabios"],
    homebrew_formula: Some("bochs"),
    winget_id: Some("Bochs.Bochs"),
    homepage: "https://bochs.sourceforge.io",
    ..DEFAULTS
};

/// Boots a floppy image with a second BIOS, in the engine's tests.
pub static QEMU: ExternalProgram = ExternalProgram {
    name: "QEMU",
    variable: Some("TREIZE_QEMU"),
    executables: &["qemu-system-i386"],
    windows_paths: &["qemu/qemu-system-i386.exe"],
    apt_packages: &["qemu-system-x86"],
    homebrew_formula: Some("qemu"),
    winget_id: Some("SoftwareFreedomConservancy.QEMU"),
    homepage: "https://www.qemu.org",
    ..DEFAULTS
};

/// Makes snapshots of the working tree, in the engine's tests.
pub static GIT: ExternalProgram = ExternalProgram {
    name: "Git",
    variable: Some("TREIZE_GIT"),
    executables: &["git"],
    windows_paths: &["Git/cmd/git.exe"],
    apt_packages: &["git"],
    homebrew_formula: Some("git"),
    winget_id: Some("Git.Git"),
    homepage: "https://git-scm.com",
    ..DEFAULTS
};

/// The reference disassembler, in the engine's tests.
pub static OBJDUMP: ExternalProgram = ExternalProgram {
    name: "objdump",
    variable: Some("TREIZE_OBJDUMP"),
    executables: &["objdump"],
    apt_packages: &["binutils"],
    homebrew_formula: Some("binutils"),
    homepage: "https://www.gnu.org/software/binutils",
    ..DEFAULTS
};

/// The reference MOD player, in the engine's tests.
pub static OPENMPT: ExternalProgram = ExternalProgram {
    name: "openmpt123",
    variable: Some("TREIZE_OPENMPT123"),
    executables: &["openmpt123"],
    apt_packages: &["openmpt123"],
    homebrew_formula: Some("libopenmpt"),
    homepage: "https://lib.openmpt.org",
    ..DEFAULTS
};
