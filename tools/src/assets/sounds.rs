//! Sound effects, and songs with their versions for each card.

use std::path::Path;

use treize::audio::build::Log;
use treize::audio::{Music, Sound};

use super::catalogue::Catalogue;
use super::directory::File;
use super::options::{SoundOptions, is_same_name};
use crate::base::external::{ExternalProgram, PIGZ, SOX};
use crate::base::files::has_extension;
use crate::import::sound::{
    LoopPoints, Samples, read_imf, read_module, read_samples_with_loop, read_song_file, read_vgm,
    read_vgz,
};
use crate::{Context, Result, bail};

const EFFECT_EXTENSIONS: [&str; 3] = ["wav", "flac", "ogg"];
const MODULE_EXTENSIONS: [&str; 1] = ["mod"];
const OPL_LOG_EXTENSIONS: [&str; 4] = ["vgm", "vgz", "imf", "wlf"];
/// Many files named `.vgm` are compressed too.
const GZIP_SIGNATURE: &[u8] = b"\x1F\x8B";

pub fn is_sound(name: &str) -> bool {
    [&EFFECT_EXTENSIONS[..], &MODULE_EXTENSIONS, &OPL_LOG_EXTENSIONS]
        .iter()
        .any(|extensions| has_extension(name, extensions))
}

/// Returns the external program that decodes the file at `path`, if one does.
pub fn select_decoder(path: &Path) -> Option<&'static ExternalProgram> {
    if has_extension(path, &EFFECT_EXTENSIONS) {
        return Some(&SOX);
    }
    let is_compressed = || read_song_file(path).is_ok_and(|file| file.starts_with(GZIP_SIGNATURE));
    (has_extension(path, &["vgm", "vgz"]) && is_compressed()).then_some(&PIGZ)
}

pub fn add_all(files: &[File<SoundOptions>], catalogue: &mut Catalogue) -> Result<()> {
    for file in files {
        let find_version = |extensions| {
            let has_same_stem = |other: &&File<_>| is_same_name(other.stem(), file.stem());
            files.iter().filter(has_same_stem).find(|other| has_extension(&other.name, extensions))
        };
        if file.options.rate.is_some() && has_extension(&file.name, &["mod", "vgm", "vgz"]) {
            bail!(
                "{}: the format defines its own tempo; remove `rate` from assets.txt",
                file.path.display()
            );
        } else if file.options.loop_points != LoopPoints::FromFile
            && !has_extension(&file.name, &EFFECT_EXTENSIONS)
        {
            bail!(
                "{}: `loop` applies only to sound effects; remove it from assets.txt",
                file.path.display()
            );
        } else if has_extension(&file.name, &EFFECT_EXTENSIONS) {
            add_effect(file, catalogue).context(file.path.display())?;
        } else if has_extension(&file.name, &MODULE_EXTENSIONS) {
            add_song(Some(file), find_version(&OPL_LOG_EXTENSIONS), file, catalogue)?;
        } else if find_version(&MODULE_EXTENSIONS).is_none()
            || find_version(&OPL_LOG_EXTENSIONS).is_some_and(|log| log.name != file.name)
        {
            add_song(None, Some(file), file, catalogue)?;
        }
    }
    Ok(())
}

fn add_effect(file: &File<SoundOptions>, catalogue: &mut Catalogue) -> Result<()> {
    let Samples { data, rate, loop_range } =
        read_samples_with_loop(&file.path, file.options.rate, file.options.loop_points)?;
    let mut note = format!("{:.2} s at {rate} Hz", data.len() as f64 / f64::from(rate));
    if loop_range.len() < data.len() {
        note += &format!("; loops over samples {}-{}", loop_range.start, loop_range.end - 1);
    }
    let sound = Sound::from_samples_with_loop(&data, rate, loop_range).context("the sound")?;
    catalogue.add(file.stem(), &file.name, &sound, &note)
}

/// Adds a song with a tracker `module`, an OPL register `log` or both, named after `primary_file`.
fn add_song(
    module: Option<&File<SoundOptions>>,
    log: Option<&File<SoundOptions>>,
    primary_file: &File<SoundOptions>,
    catalogue: &mut Catalogue,
) -> Result<()> {
    let read = |path: &Path| read_module(&read_song_file(path)?);
    let reading = module.map(|file| read(&file.path).context(file.path.display())).transpose()?;
    let log = log.map(|file| read_log(file).context(file.path.display())).transpose()?;
    let module = reading.as_ref().map(|reading| &reading.module);
    let music = Music::from_versions(module, log.as_ref()).context(primary_file.path.display())?;

    let mut notes = Vec::new();
    if let Some(reading) = &reading {
        let length =
            music.seconds().map_or("over an hour".into(), |seconds| format!("{seconds:.1} s"));
        notes.push(format!("{length} in {} channels", reading.module.channels));
        notes.extend(reading.remarks.iter().cloned());
    }
    notes.push(
        log.map_or("silent on an AdLib".into(), |log| format!("{:.1} s on an AdLib", log.seconds)),
    );
    catalogue.add(primary_file.stem(), &primary_file.name, &music, &notes.join("; "))
}

fn read_log(File { path, options, .. }: &File<SoundOptions>) -> Result<Log> {
    let file = read_song_file(path)?;
    if has_extension(path, &["imf", "wlf"]) {
        // The tick rates of Commander Keen (`.imf`) and Wolfenstein 3D (`.wlf`).
        let default_rate = if has_extension(path, &["imf"]) { 560 } else { 700 };
        read_imf(&file, options.rate.unwrap_or(default_rate))
    } else if file.starts_with(GZIP_SIGNATURE) {
        read_vgz(path)
    } else {
        read_vgm(&file)
    }
}
