//! `cargo treize preview`.

use std::path::Path;

use cargo_treize::Result;
use cargo_treize::assets::{
    MapPreview, {self},
};
use cargo_treize::import::image::{
    Picture, {self},
};
use cargo_treize::output::{Output, OutputKind};

use super::Command;
use super::game::{GAME_DIRECTORY, TILES};
use super::preview_animation::{
    EVERY, FRAME, FRAMES, GESTURE, POSITIONS, SHEET, ZOOM, {self},
};
use crate::arguments::{Arguments, OptionSpec};

const OUTPUT: OptionSpec = OptionSpec::output("F.png", "The output image");

pub const COMMAND: Command = Command {
    name: "preview",
    summary: "Save an image, a map or an animation as DOS will show it",
    usage: "FILE -o F.png [OPTIONS]",
    details: preview_animation::DETAILS,
    operands: 1..=1,
    forwards_arguments: false,
    options: &[
        OUTPUT,
        TILES,
        FRAME,
        SHEET,
        FRAMES,
        EVERY,
        GESTURE,
        POSITIONS,
        ZOOM,
        GAME_DIRECTORY,
    ],
    examples: &[
        "preview photo.bmp -o photo.png",
        "preview assets/level.csv -o level.png",
        "preview assets/intro.ani -o intro.gif",
    ],
    run,
};

fn run(arguments: &Arguments) -> Result<()> {
    let file = Path::new(&arguments.operands[0]);
    let output = arguments.require_path(&OUTPUT)?;
    let tiles = arguments.get_text(&TILES);
    if tiles.is_some() && !assets::is_grid(file) {
        Err(arguments.usage_error("--tiles is only for the preview of a map"))
    } else if preview_animation::preview_if_animation(arguments, file, output)? {
        Ok(())
    } else if assets::is_grid(file) {
        let map = MapPreview::new(file, tiles.as_deref(), &arguments.get_asset_directory())?;
        map.save(output)?;
        print_line!("{}: {}", file.display(), map.summary)
    } else {
        preview_image(file, output, arguments.get_game_directory())
    }
}

fn preview_image(file: &Path, output: &Path, game_directory: &Path) -> Result<()> {
    let original = Picture::open(file)?;
    let output = Output::check(output, OutputKind::Preview, &[file, game_directory])?;
    let (palette, mapped) = image::map_for_preview(&original);
    // An animation's frames are stacked vertically, up to the maximum image height.
    let frame_count = mapped.frames.len().min((image::MAX_SIDE / original.height()).into());
    let height = original.height() * frame_count as u16;
    let indices = mapped.frames[..frame_count].concat();
    output.write_with(|path| image::save(path, original.width(), height, &indices, &palette))?;
    if mapped.frames.len() > 1 {
        print_line!(
            "{}: {frame_count} of its {} frames are shown",
            file.display(),
            mapped.frames.len()
        )?;
    }
    print_line!("{}: {}", file.display(), mapped.report)
}
