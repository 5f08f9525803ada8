//! `cargo treize preview` for a cutscene (`.ani`) or a character (`.perso`).

use std::num::NonZeroU16;
use std::path::Path;

use cargo_treize::Result;
use cargo_treize::assets::{AnimationPreview, AnimationPreviewOptions};
use cargo_treize::base::files;
use cargo_treize::import::animation;

use crate::arguments::{Arguments, OptionSpec};

pub const FRAME: OptionSpec =
    OptionSpec::value(&["--frame"], "N", "Show one frame of an animation");
pub const SHEET: OptionSpec =
    OptionSpec::flag(&["--sheet"], "Write a contact sheet of the frames, even in a GIF");
pub const FRAMES: OptionSpec = OptionSpec::value(&["--frames"], "A-B", "Show only frames A to B");
pub const EVERY: OptionSpec = OptionSpec::value(&["--every"], "N", "Keep every Nth frame");
pub const GESTURE: OptionSpec =
    OptionSpec::value(&["--gesture"], "NAME", "Play this animation clip of a character");
pub const POSITIONS: OptionSpec =
    OptionSpec::flag(&["--positions"], "Mark the joints (positions), with their names");
pub const ZOOM: OptionSpec =
    OptionSpec::value(&["--zoom"], "N", "Draw an animation N times larger");

pub const DETAILS: &str = "\
A .ani or .perso directory becomes an animation if the output is a GIF, and
otherwise a contact sheet.";

/// Writes the preview of `file` to `output` if `file` is an animation, and returns whether it is.
pub fn preview_if_animation(arguments: &Arguments, file: &Path, output: &Path) -> Result<bool> {
    let find_given_option = |options: &[OptionSpec]| {
        options.iter().find(|option| arguments.has_option(option)).map(|option| option.names[0])
    };
    if !animation::is_animation(file) {
        return match find_given_option(&[FRAME, SHEET, FRAMES, EVERY, GESTURE, POSITIONS, ZOOM]) {
            Some(name) => {
                Err(arguments.usage_error(format!("{name} is for a .ani or .perso directory")))
            }
            None => Ok(false),
        };
    }
    let frame = arguments.parse_value(&FRAME)?;
    if let (Some(_), Some(name)) = (frame, find_given_option(&[SHEET, FRAMES, EVERY])) {
        return Err(
            arguments.usage_error(format!("--frame shows one frame, so it takes no {name}"))
        );
    }
    let range = arguments.get_text(&FRAMES).map(|text| {
        let range = text.split_once('-').and_then(|(a, b)| Some(a.parse().ok()?..=b.parse().ok()?));
        range.ok_or_else(|| {
            arguments.usage_error(format!("--frames {text}: expected a range, such as 24-48"))
        })
    });
    let options = AnimationPreviewOptions {
        gesture: arguments.get_text(&GESTURE),
        frames: range.transpose()?.or(frame.map(|frame| frame..=frame)),
        every: arguments.parse_value(&EVERY)?.map(NonZeroU16::get),
        zoom: arguments.parse_value(&ZOOM)?,
        has_positions: arguments.has_option(&POSITIONS),
    };
    let animation_preview = AnimationPreview::new(file, &arguments.get_asset_directory(), options)?;
    let is_gif = files::has_extension(output, &["gif"]);
    match frame {
        Some(_) => animation_preview.save_frame(output)?,
        None if is_gif && !arguments.has_option(&SHEET) => {
            animation_preview.save_animation(output)?
        }
        None => animation_preview.save_sheet(output)?,
    }
    print_line!("{}: {}", file.display(), animation_preview.summary)?;
    Ok(true)
}
