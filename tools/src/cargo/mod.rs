//! Drives cargo, to build a game for DOS or for the host.

mod build;
mod process;
mod soft_float;
pub mod toolchain;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

pub use build::{Build, DebugFeatures, OptLevel};
use process::{capture_output, create_cargo_command, run};
use treize::toolchain::{LINKER_SCRIPT, TARGET_JSON};

use crate::base::directory_sync::DirectorySync;
use crate::base::dos_path::DosPath;
use crate::base::files;
use crate::link::{
    Format, Linked, {self},
};
use crate::{Context, Result, assets, bail};

const TARGET: &str = "i586-dos";

/// LLVM options that limit inlining. A jump within a function reaches 32 KB, and LLVM inlines any
/// function with one caller, whatever its size. The bonus for a single caller is fixed, so every
/// other cost is scaled up to make the bonus negligible.
const INLINER_OPTIONS: [&str; 4] = [
    "-inline-instr-cost=500",
    "-inline-call-penalty=2500",
    "-inline-threshold=12000",
    "-inlinehint-threshold=20000",
];

/// A built game: the files that go on a DOS disk.
pub struct Program {
    /// The file name of the EXE or COM.
    pub name: String,
    /// DOS paths and contents: the executable, then the [data files](Game::read_data_files).
    pub files: Vec<(String, Vec<u8>)>,
    /// The symbol table that resolves the address in a CPU fault's message.
    pub functions: link::SymbolTable,
}

/// Converts a package or binary `name` to a DOS file name without an extension.
pub fn to_dos_stem(name: &str) -> String {
    let letters = name.chars().filter(char::is_ascii_alphanumeric);
    let stem = letters.take(8).collect::<String>().to_ascii_uppercase();
    if treize::fs::is_dos_name(&stem) { stem } else { "GAME".into() }
}

/// Returns a value for cargo's `build.build-dir` if the linker cannot write under `path`.
///
/// LLD replaces each `%` in its output path with a random digit.
pub fn get_build_dir_override(path: &Path) -> Option<&'static str> {
    path.to_string_lossy().contains('%').then_some("{cargo-cache-home}/build/{workspace-path-hash}")
}

/// Returns the nearest directory at or above `start` that has a `Cargo.toml`.
pub fn find_package_directory(start: &Path) -> Result<Option<PathBuf>> {
    let start = fs::metadata(start).and_then(|_| resolve_path(start)).context(start.display())?;
    Ok(start
        .ancestors()
        .find(|directory| directory.join("Cargo.toml").is_file())
        .map(PathBuf::from))
}

/// Returns the canonical form of `path`, or on Windows its absolute form.
///
/// On Windows a canonical path starts with `\\?\`, which not every program accepts.
fn resolve_path(path: &Path) -> io::Result<PathBuf> {
    if cfg!(windows) { std::path::absolute(path) } else { path.canonicalize() }
}

/// A game's cargo package.
pub struct Game {
    directory: PathBuf,
    package: String,
    lock_path: PathBuf,
    target: PathBuf,
}

impl Game {
    /// Opens the nearest package at or above `directory`.
    pub fn open(directory: impl AsRef<Path>) -> Result<Self> {
        let start = directory.as_ref();
        let Some(directory) = &find_package_directory(start)? else {
            bail!(
                "there is no game in {}; change to a game's directory, or create a game with \
                 `cargo treize new NAME`",
                resolve_path(start).context(start.display())?.display()
            );
        };
        toolchain::check_pinned_version(directory)?;
        let query_cargo =
            |arguments: &[&str]| capture_output(create_cargo_command(directory).args(arguments));
        let root = query_cargo(&["locate-project", "--workspace", "--message-format", "plain"])?;
        let lock_path = Path::new(&root).with_file_name("Cargo.lock");
        let root = Path::new(&root).with_file_name("target");
        // The package name is the first token of `NAME vVERSION (DIRECTORY)`.
        let package = query_cargo(&["tree", "--depth", "0", "--edges", "normal"])?;
        let package = package.split(' ').next().unwrap_or_default().to_owned();
        let target = env::var_os("CARGO_TARGET_DIR").map_or(root, PathBuf::from);
        let target = std::path::absolute(target).context("the target directory")?;
        Ok(Self { directory: directory.into(), package, lock_path, target })
    }
    /// Sets cargo's target directory, so that packages can share compiled crates.
    #[cfg(feature = "test-support")]
    pub fn with_target_directory(self, target: impl Into<PathBuf>) -> Self {
        Self { target: target.into(), ..self }
    }

    /// Returns the DOS file name of the executable that `build` produces.
    pub fn dos_name(&self, build: &Build) -> String {
        format!("{}.{}", to_dos_stem(self.get_bin_name(build)), build.format.extension())
    }

    /// Returns the directory that contains the game's `Cargo.toml`.
    pub fn directory(&self) -> &Path {
        &self.directory
    }

    /// Returns `target/PURPOSE/BINARY`, a working directory for the binary that `build` selects.
    pub fn work_directory(&self, purpose: &str, build: &Build) -> PathBuf {
        self.target.join(purpose).join(self.get_bin_name(build))
    }

    /// Reads the data files in the game's `files` directory, as DOS paths and contents.
    pub fn read_data_files(&self, build: &Build) -> Result<Vec<(String, Vec<u8>)>> {
        let directory = self.directory.join("files");
        let mut files = Vec::<(String, _)>::new();
        let entries = directory
            .is_dir()
            .then(|| files::list_files_recursively(&directory, |_| false))
            .transpose()?;
        for (name, path) in entries.unwrap_or_default() {
            let name = DosPath::new(&name.replace('/', "\\")).context(path.display())?.to_string();
            if name == self.dos_name(build) {
                bail!(
                    "{}: the game's executable has the same DOS name, {name}; rename the file",
                    path.display()
                );
            } else if files.iter().any(|(other, _)| *other == name) {
                bail!("{}: another file has the same DOS name, {name}; rename one", path.display());
            }
            files.push((name, fs::read(&path).context(path.display())?));
        }
        Ok(files)
    }

    /// Builds the DOS executable and reads the game's data files.
    pub fn build_program(&self, build: &Build) -> Result<Program> {
        let (name, mut files) = (self.dos_name(build), self.read_data_files(build)?);
        let Linked { bytes, functions, .. } = self.build(build)?;
        files.insert(0, (name.clone(), bytes));
        Ok(Program { name, files, functions })
    }

    /// Returns the path at which `cargo treize build` writes the executable.
    pub fn output_path(&self, build: &Build) -> PathBuf {
        self.target.join("dos").join(self.dos_name(build))
    }

    /// Returns the synchronisation of the data files into `target/dos`, which all the games of a
    /// workspace share.
    pub fn create_data_file_sync(&self) -> DirectorySync {
        let originals = self.target.join("treize-shipped").join(&self.package);
        DirectorySync { destination: self.target.join("dos"), originals, keeps_changes: false }
    }

    fn get_bin_name<'a>(&'a self, build: &'a Build) -> &'a str {
        build.bin.as_deref().unwrap_or(&self.package)
    }

    /// Compiles and links the DOS program.
    pub fn build(&self, build: &Build) -> Result<Linked> {
        link::link(&self.compile(build)?, build.format).context(self.dos_name(build))
    }

    /// Compiles for DOS, and returns the linker's relocatable ELF file.
    pub fn compile(&self, build: &Build) -> Result<Vec<u8>> {
        let profile = build.opt_level.profile();
        let mut command = self.create_dos_command("build", build.opt_level)?;
        self.add_build_arguments(&mut command, build);
        let elf = self.target.join(TARGET).join(&profile).join(self.get_bin_name(build));
        self.run_with_lock(&profile, || {
            run(&mut command)?;
            fs::read(&elf).context(elf.display())
        })
    }

    /// Compiles for the host's simulated PC, and copies the executable to `output_path`.
    #[cfg(feature = "test-support")]
    pub fn build_for_host(&self, build: &Build, output_path: &Path) -> Result<()> {
        let mut command = self.create_command("build");
        self.add_build_arguments(&mut command, build);
        let program = self.target.join("debug").join(self.get_bin_name(build));
        self.run_with_lock("debug", || {
            run(&mut command)?;
            fs::copy(program.with_extension(env::consts::EXE_EXTENSION), output_path)
                .context(output_path.display())
        })?;
        Ok(())
    }

    /// Runs a cargo command such as `clippy` or `check` for the DOS target.
    pub fn run_cargo_for_dos(&self, subcommand: &str, arguments: &[String]) -> Result<()> {
        run(self.create_dos_command(subcommand, OptLevel::default())?.args(arguments))
    }

    fn add_build_arguments(&self, command: &mut Command, build: &Build) {
        command.arg(format!("--bin={}", self.get_bin_name(build)));
        if build.harness {
            command.arg("--features=treize/harness");
        }
        command.args(match build.debug_features {
            DebugFeatures::None => None,
            DebugFeatures::Meter => Some("--features=treize/meter"),
            DebugFeatures::Recorder => Some("--features=treize/recorder"),
            DebugFeatures::Profiler => Some("--features=treize/profiler"),
        });
        if build.format == Format::Com {
            command.arg("--features=treize/com").env(assets::COM_VARIABLE, "1");
        }
    }

    /// Calls `build` while holding the file lock `name`. Cargo writes a test build and a normal
    /// build to the same path, so builds with one profile must not overlap.
    fn run_with_lock<T>(&self, name: &str, build: impl FnOnce() -> Result<T>) -> Result<T> {
        let path = self.target.join(format!("treize-{name}.lock"));
        let lock = fs::create_dir_all(&self.target).and_then(|()| fs::File::create(&path));
        let lock = lock.context(path.display())?;
        lock.lock().context(path.display())?;
        build()
    }

    fn create_dos_command(&self, subcommand: &str, opt_level: OptLevel) -> Result<Command> {
        let target_files = self.write_toolchain()?;
        let script = target_files.join("linker.ld");
        let mut flags = vec![format!("-Clink-arg=--script={}", script.display())];
        // The post-linker names functions in its messages, and legacy symbols are simple to
        // demangle.
        flags.extend(["-Zunstable-options", "-Csymbol-mangling-version=legacy"].map(String::from));
        // The post-linker can shorten an access to a local variable only if its base is EBP.
        flags.push("-Cforce-frame-pointers=yes".into());
        flags.extend(INLINER_OPTIONS.map(|option| format!("-Cllvm-args={option}")));
        flags.extend(soft_float::COMPILER_FLAGS.map(String::from));

        let profile = opt_level.profile();
        let level = if opt_level == OptLevel::Three {
            "3".into()
        } else {
            format!("'{}'", opt_level.name())
        };
        let settings = [
            "inherits='release'",
            &format!("opt-level={level}"),
            "lto='fat'",
            "codegen-units=1",
            "panic='abort'",
            "strip='debuginfo'",
            // Panic messages keep their file names, without the developer's directories.
            "trim-paths='all'",
        ];

        let mut command = self.create_command(subcommand);
        command
            .env("RUSTC_BOOTSTRAP", "1")
            .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1F"))
            .args(["-Zjson-target-spec", "-Ztrim-paths", "-Zbuild-std=core"])
            .arg("-Zbuild-std-features=compiler-builtins-mem,optimize_for_size")
            .args(settings.map(|setting| format!("--config=profile.{profile}.{setting}")))
            .args(soft_float::list_cargo_arguments(&self.lock_path, &profile))
            // `core`'s unused SSE intrinsics would be reported on every build for a soft-float target.
            .arg("--config=future-incompat-report.frequency='never'")
            .arg(format!("--profile={profile}"))
            .arg("--target")
            .arg(target_files.join(format!("{TARGET}.json")));
        Ok(command)
    }

    fn create_command(&self, subcommand: &str) -> Command {
        let mut command = create_cargo_command(&self.directory);
        command.arg(subcommand).arg("--target-dir").arg(&self.target);
        command.envs(
            get_build_dir_override(&self.target)
                .map(|directory| ("CARGO_BUILD_BUILD_DIR", directory)),
        );
        command
    }

    /// Writes the target specification and the linker script, and returns their directory. The
    /// directory's name includes their hash, because cargo does not track a linker script.
    fn write_toolchain(&self) -> Result<PathBuf> {
        let mut hasher = DefaultHasher::new();
        (TARGET_JSON, LINKER_SCRIPT).hash(&mut hasher);
        let directory =
            self.target.join(format!("treize-toolchain-{:08x}", hasher.finish() as u32));
        self.run_with_lock("toolchain", || {
            fs::create_dir_all(&directory).context(directory.display())?;
            for (name, text) in [("i586-dos.json", TARGET_JSON), ("linker.ld", LINKER_SCRIPT)] {
                let path = directory.join(name);
                if !fs::read(&path).is_ok_and(|contents| contents == text.as_bytes()) {
                    fs::write(&path, text).context(path.display())?;
                }
            }
            Ok(())
        })?;
        // The path is in the compiler flags, so an equivalent path would recompile `core`.
        resolve_path(&directory).context(directory.display())
    }
}
