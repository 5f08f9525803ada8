//! Tests the mixer and the music players on the host, the file readers, and the drivers in
//! emulators.

mod adlib;
#[path = "../common/mod.rs"]
mod common;
mod controls;
#[cfg(target_os = "linux")]
mod decoders;
mod devices;
mod files;
mod mixer;
mod protracker;
#[path = "program/random_mix.rs"]
mod random_mix;
mod readers;
mod recordings;
mod signal;
mod songs;

use treize::audio::{Format, Music, Renderer};
use treize::far::FarArray;

const MONO: Format = Format { rate: 22_050, is_stereo: false };
const STEREO: Format = Format { is_stereo: true, ..MONO };

fn render_bytes(renderer: &mut Renderer, bytes: usize) -> Vec<u8> {
    let mut recording = FarArray::new(bytes, 0).unwrap();
    renderer.render(&mut recording);
    recording.iter().collect()
}

fn load_module(module_file: &[u8]) -> Music {
    let module = cargo_treize::import::sound::read_module(module_file).unwrap().module;
    Music::from_versions(Some(&module), None).unwrap()
}
