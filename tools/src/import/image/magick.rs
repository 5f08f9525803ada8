//! Decodes and encodes PNG, GIF and BMP files with ImageMagick.
//!
//! Files are piped through standard input and output with an explicit format, so ImageMagick
//! neither parses a file's name as syntax nor guesses a format from its contents.

use std::io::Write;
use std::process::Stdio;
use std::thread;

use super::{Format, MAX_FRAMES, MAX_PIXELS, MAX_SIDE, Picture, animation, header, miff};
use crate::base::cache;
use crate::base::external::IMAGEMAGICK;
use crate::{Context, Error, Result, bail};

/// Some BMP encoders write a wrong file size. ImageMagick still rejects missing pixel data.
const READ_OPTIONS: &[&str] = &["-define", "bmp:ignore-filesize=true"];

/// Decodes `file` as `format`, after checking its dimensions and frame count against the limits.
pub fn decode(file: &[u8], format: Format) -> Result<Picture> {
    let name = format.name();
    header::reject_misread_variant(file, format)?;
    let describe_failure = |detail: &str| {
        let cause = header::describe_size_mismatch(file, format).unwrap_or_else(|| {
            format!("truncated, corrupt, over {MAX_SIDE}x{MAX_SIDE} pixels or not a {name} file")
        });
        format!("{cause}; copy or export it again ({detail})")
    };

    // A GIF's frames are patches on a page; in other formats the page is only a printing hint.
    let (size, repage): (_, &[_]) =
        if format == Format::Gif { ("%w %h %W %H\n", &[]) } else { ("%w %h\n", &["+repage"]) };
    let frame_selection = format!("{name}:-[0-{MAX_FRAMES}]");
    let arguments = ["-ping", &frame_selection, "-format", size, "info:-"];
    let sizes = convert(&[READ_OPTIONS, &arguments].concat(), file, describe_failure)?;
    check_sizes(&String::from_utf8_lossy(&sizes))?;

    let input = format!("{name}:-");
    let arguments = [
        READ_OPTIONS,
        &[&*input],
        repage,
        &["-strip", "-depth", "8", "-compress", "none", "MIFF:-"],
    ];
    let read = |file: &[u8]| {
        miff::parse(&convert(&arguments.concat(), file, describe_failure)?)
            .and_then(|patches| animation::coalesce(patches, format))
            .ok_or_else(|| Error::new(describe_failure("invalid MIFF output from ImageMagick")))
    };
    let picture = read(file)?;
    let Some(opaque_copy) = rename_transparency_chunk(file).filter(|_| format == Format::Png)
    else {
        return Ok(picture);
    };
    let Ok(mut indexed @ Picture { palette: Some(_), .. }) = read(&opaque_copy) else {
        return Ok(picture);
    };
    for (pixel, source) in indexed.frames[0].pixels.iter_mut().zip(picture.pixels()) {
        pixel.is_opaque = source.is_opaque;
    }
    Ok(Picture { has_alpha: picture.has_alpha, ..indexed })
}

/// Returns a copy of `png` whose `tRNS` chunk is renamed, or `None` if it has no such chunk.
///
/// ImageMagick discards a PNG's indices if any is transparent, and no option prevents that. It
/// ignores unknown chunks, so decoding the copy recovers the indices.
fn rename_transparency_chunk(png: &[u8]) -> Option<Vec<u8>> {
    let type_offset = header::find_png_chunk(png, b"tRNS")?;
    Some([&png[..type_offset], b"trNs", &png[type_offset + 4..]].concat())
}

/// Converts a 256-colour PCX file to `format`.
pub fn convert_from_pcx(file: &[u8], format: Format) -> Result<Vec<u8>> {
    let output = format!("{}:-", format.name());
    let arguments = ["PCX:-", "-strip", &output];
    convert(&arguments, file, |detail| format!("conversion failed; save it as .pcx ({detail})"))
}

/// Converts the concatenated MIFF images in `frames` to a looping GIF.
pub fn encode_gif(frames: &[u8]) -> Result<Vec<u8>> {
    let arguments = ["MIFF:-", "-loop", "0", "GIF:-"];
    convert(&arguments, frames, |detail| {
        format!("GIF encoding failed; use fewer frames ({detail})")
    })
}

/// Checks the size limits. `lines` has one line of width and height pairs per frame.
fn check_sizes(lines: &str) -> Result<()> {
    let numbers =
        lines.split_whitespace().map(str::parse).collect::<std::result::Result<Vec<usize>, _>>();
    let numbers = numbers.context("cannot parse the size that ImageMagick reports")?;
    let find_maximum =
        |axis: usize| numbers.iter().skip(axis).step_by(2).copied().max().unwrap_or(0);
    let (width, height, frames) = (find_maximum(0), find_maximum(1), lines.lines().count());
    if width.max(height) > MAX_SIDE.into() {
        bail!(
            "{width}x{height} pixels is over the limit of {MAX_SIDE}x{MAX_SIDE}; shrink or split it"
        );
    }
    if frames > MAX_FRAMES {
        bail!("the animation is over the limit of {MAX_FRAMES} frames; shorten or split it");
    }
    if frames > MAX_PIXELS / (width * height).max(1) {
        bail!(
            "{frames} frames of {width}x{height} are over the limit of {MAX_PIXELS} pixels; \
             shrink, shorten or split it"
        );
    }
    Ok(())
}

/// Pipes `input` through ImageMagick, and caches the output. On failure, `format_error` builds the
/// message from ImageMagick's error.
fn convert(
    arguments: &[&str],
    input: &[u8],
    format_error: impl Fn(&str) -> String,
) -> Result<Vec<u8>> {
    let [output] = cache::get_or_compute_bytes((arguments, input), || {
        Ok([run_imagemagick(arguments, input, format_error)?])
    })?;
    Ok(output)
}

fn run_imagemagick(
    arguments: &[&str],
    input: &[u8],
    format_error: impl Fn(&str) -> String,
) -> Result<Vec<u8>> {
    let mut command = IMAGEMAGICK.create_command()?;
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().context(IMAGEMAGICK.name)?;
    let mut stdin = child.stdin.take().expect("standard input is piped");
    let output = thread::scope(|scope| {
        // The pipe breaks if ImageMagick stops reading early, so only its exit status is checked.
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output()
    })
    .context(IMAGEMAGICK.name)?;
    if !output.status.success() {
        bail!("{}", format_error(extract_error(&String::from_utf8_lossy(&output.stderr))));
    }
    Ok(output.stdout)
}

/// Returns the first error in ImageMagick's `log`, which warnings may precede.
fn extract_error(log: &str) -> &str {
    // Each message ends with a temporary file's quoted name and `@ SEVERITY/SOURCE_LOCATION`.
    let error = log.lines().find(|line| line.contains("@ error/") || line.contains("@ fatal/"));
    let error = error.or_else(|| log.lines().next_back()).unwrap_or_default();
    error.split(['`', '@']).next().unwrap_or_default().trim()
}
