//! Palette indices: ramps of 16 colours from dark to light, then two ranges that cycle.

use core::ops::RangeInclusive;

pub const GREY: u8 = 0;
pub const DEEP: u8 = 16;
pub const CYAN: u8 = 48;
pub const GREEN: u8 = 96;
pub const ORANGE: u8 = 112;
pub const YELLOW: u8 = 128;
pub const RED: u8 = 144;
pub const PINK: u8 = 160;
pub const PURPLE: u8 = 176;
pub const WOOD: u8 = 192;
pub const STEEL: u8 = 208;
pub const RAMP_LENGTH: u8 = 16;

pub const WHITE: u8 = GREY + 15;

/// The palette indices that never cycle, and so may appear in colour tables.
pub const STATIC_COLOURS: RangeInclusive<u8> = 1..=239;
pub const SHIMMER: RangeInclusive<u8> = 240..=247;
pub const GLOW: RangeInclusive<u8> = 248..=255;
