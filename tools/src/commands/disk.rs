//! `cargo treize disk`.

use std::fs;
use std::path::Path;

use cargo_treize::base::files;
use cargo_treize::emulator::floppy::Floppy;
use cargo_treize::output::{Output, OutputKind};
use cargo_treize::{Context, Result, bail};

use super::Command;
use super::game::{BIN, COM, GAME_DIRECTORY, OPT_LEVEL};
use crate::arguments::{Arguments, OptionSpec};

const FREEDOS: OptionSpec = OptionSpec::value(
    &["--freedos"],
    "BOOT.IMG",
    "A FreeDOS boot floppy image, which is only read",
);
const OUTPUT: OptionSpec = OptionSpec::output("F.IMG", "The output floppy image");
const JEMM: OptionSpec =
    OptionSpec::value(&["--jemm"], "JEMMEX.EXE", "Load this memory manager, to free more memory");
const MOUSE: OptionSpec = OptionSpec::value(&["--mouse"], "CTMOUSE.EXE", "Load this mouse driver");

pub const COMMAND: Command = Command {
    name: "disk",
    summary: "Write a 1.44 MB floppy image that boots FreeDOS into the game",
    usage: "--freedos BOOT.IMG -o F.IMG [OPTIONS] [-- ARGUMENTS]",
    details: "--freedos defaults to the FREEDOS variable. ARGUMENTS go to the game.",
    operands: 0..=0,
    forwards_arguments: true,
    options: &[FREEDOS, OUTPUT, JEMM, MOUSE, COM, OPT_LEVEL, BIN, GAME_DIRECTORY],
    examples: &["disk --freedos BOOT.IMG -o GAME.IMG", "disk -o GAME.IMG --mouse CTMOUSE.EXE"],
    run,
};

fn run(arguments: &Arguments) -> Result<()> {
    let freedos = arguments.get_path_or_env(&FREEDOS, "FREEDOS");
    let freedos = freedos.ok_or_else(|| arguments.missing_option_error(&FREEDOS))?;
    let output = arguments.require_path(&OUTPUT)?;
    if fs::metadata(output).is_ok_and(|metadata| !metadata.is_file()) {
        bail!(
            "{}: -o must be a regular file; copy the image to a drive with `dd`",
            output.display()
        );
    }
    let mut inputs: Vec<&Path> = vec![&freedos, arguments.get_game_directory()];
    inputs.extend([JEMM, MOUSE].iter().filter_map(|option| arguments.get_path(option)));
    let checked_output = Output::check(output, OutputKind::DiskImage, &inputs)?;
    let read = |path: &Path| fs::read(path).context(path.display());

    let mut floppy = Floppy::new(&freedos)?;
    if let Some(jemm) = arguments.get_path(&JEMM) {
        floppy = floppy.with_jemm(read(jemm)?)?;
    }
    if let Some(driver) = arguments.get_path(&MOUSE) {
        // DOS distinguishes a COM from an EXE by its signature, so the extension can differ.
        floppy = floppy.file("MOUSE.COM", read(driver)?)?.run("MOUSE.COM", &[])?;
    }
    let program = arguments.open_game()?.build_program(&arguments.parse_build_options()?)?;
    for (name, bytes) in program.files {
        floppy = floppy.file(&name, bytes)?;
    }
    let game_arguments: Vec<_> = arguments.forwarded.iter().map(String::as_str).collect();
    let (image, free_bytes) = floppy.run(&program.name, &game_arguments)?.build_image()?;

    checked_output.write_with(|path| files::write(path, image))?;
    print_line!(
        "{}: boots into {}, with {} KB free for saves",
        output.display(),
        program.name,
        free_bytes / 1024
    )
}
