//! A joint's angle as written in the source, and the check that interpolation loses no full turn.

use super::element::{Element, JointDefinition};
use crate::base::lexer::SourceLocation;
use crate::{Result, bail};

/// A full turn, minus a tolerance for the rounding of decimal fractions.
const FULL_TURN_DEGREES: f64 = 360.0 - 1e-9;

#[derive(Clone, Copy, PartialEq)]
pub enum WrittenAngle {
    /// From `angle` or `rotation`, or 0 by default.
    Degrees(f64),
    /// From `to X Y`, in radians between −π and π.
    Direction(f64),
}

impl WrittenAngle {
    pub fn to_radians(self) -> f64 {
        match self {
            Self::Degrees(degrees) => degrees.to_radians(),
            Self::Direction(radians) => radians,
        }
    }

    fn to_degrees(self) -> f64 {
        match self {
            Self::Degrees(degrees) => degrees,
            Self::Direction(radians) => radians.to_degrees(),
        }
    }

    /// Returns whether the two angles are written a full turn or more apart. A direction has no
    /// written number, so beside one, the other angle must itself be a full turn or more.
    fn is_full_turn_from(self, other: Self) -> bool {
        let (start, end): (f64, f64) = (self.to_degrees(), other.to_degrees());
        let has_numbers: bool = matches!((self, other), (Self::Degrees(_), Self::Degrees(_)));
        (end - start).abs() >= FULL_TURN_DEGREES
            && (has_numbers || start.abs().max(end.abs()) >= FULL_TURN_DEGREES)
    }
}

/// Fails if interpolating `element` between two of its `keys` along the shortest arc would lose a
/// full turn. `row_location` is the track row that ends the interpolation.
pub fn check_rotation(
    element: &Element,
    keys: [u8; 2],
    row_location: &SourceLocation,
) -> Result<()> {
    for JointDefinition { name, angles, is_multi_turn, .. } in &element.joints {
        let [start, end]: [WrittenAngle; 2] = keys.map(|key| angles[usize::from(key)]);
        if *is_multi_turn || !start.is_full_turn_from(end) {
            continue;
        }
        let [start_key, end_key]: [&str; 2] = keys.map(|key| {
            let index = element.keys.iter().position(|&number| number == key);
            &*element.keyframe_set.keys[index.expect("each key number comes from the series")]
                .name
                .text
        });
        let [start, end]: [f64; 2] =
            [start, end].map(|angle| (angle.to_degrees() * 1e6).round() / 1e6);
        bail!(
            "{row_location}: `{}` goes from {start} degrees in key `{start_key}` to {end} in key \
             `{end_key}`, but `angle` takes the shortest arc and loses the full turn; in {}.serie, \
             write `rotation` instead of `angle` to keep it, or write angles less than 360 apart",
            name.text,
            element.keyframe_set.name.text,
        );
    }
    Ok(())
}
