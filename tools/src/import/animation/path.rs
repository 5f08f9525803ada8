//! A parser of SVG path data, as SVG 1.1 defines it in section 8.3 and, for arcs, in appendix F.6.

use std::f64::consts::{PI, TAU};
use std::ops::{Add, Mul, Sub};

use treize::anim::plan::MAX_POINT_COUNT;

use super::statement::Statement;
use crate::{Error, Result};

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Vector(pub f64, pub f64);

impl Vector {
    pub fn length(self) -> f64 {
        self.0.hypot(self.1)
    }

    pub fn angle(self) -> f64 {
        self.1.atan2(self.0)
    }

    pub fn rotate(self, radians: f64) -> Self {
        let (sin, cos) = radians.sin_cos();
        Self(self.0 * cos - self.1 * sin, self.0 * sin + self.1 * cos)
    }

    pub fn lerp(self, end: Self, progress: f64) -> Self {
        self + (end - self) * progress
    }
}

impl Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl Sub for Vector {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1)
    }
}

impl Mul<f64> for Vector {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self(self.0 * factor, self.1 * factor)
    }
}

pub enum Segment {
    /// A cubic Bézier curve. Lines and quadratic curves are converted to cubic form.
    Cubic([Vector; 4]),
    Arc {
        centre: Vector,
        radii: Vector,
        axis_angle: f64,
        start: f64,
        sweep: f64,
    },
}

impl Segment {
    fn line(from: Vector, to: Vector) -> Self {
        Self::Cubic([from, from.lerp(to, 1.0 / 3.0), from.lerp(to, 2.0 / 3.0), to])
    }

    fn arc(from: Vector, radii: Vector, axis_angle: f64, flags: [bool; 2], to: Vector) -> Self {
        let [is_large, is_clockwise] = flags;
        // Half of the chord, in the space where the ellipse is a unit circle.
        let half_chord = ((from - to) * 0.5).rotate(-axis_angle);
        let half_chord = Vector(half_chord.0 / radii.0.abs(), half_chord.1 / radii.1.abs());
        if !half_chord.length().is_normal() {
            return Self::line(from, to);
        }
        let radius_scale = half_chord.length().max(1.0);
        let (radii, half_chord) = (
            Vector(radii.0.abs(), radii.1.abs()) * radius_scale,
            half_chord * radius_scale.recip(),
        );
        let centre_distance = (half_chord.length().powi(-2) - 1.0).max(0.0).sqrt();
        let centre = Vector(half_chord.1, -half_chord.0)
            * if is_large == is_clockwise { -centre_distance } else { centre_distance };
        let minor_sweep = 2.0 * half_chord.length().min(1.0).asin();
        let sweep = if is_large { TAU - minor_sweep } else { minor_sweep };
        Self::Arc {
            centre: from.lerp(to, 0.5)
                + Vector(centre.0 * radii.0, centre.1 * radii.1).rotate(axis_angle),
            radii,
            axis_angle,
            start: (half_chord - centre).angle(),
            sweep: if is_clockwise { sweep } else { -sweep },
        }
    }

    /// Returns the point at the curve parameter `progress`, from 0 to 1.
    pub fn evaluate(&self, progress: f64) -> Vector {
        match *self {
            Self::Cubic([a, b, c, d]) => {
                let interpolate = |from: Vector, to| from.lerp(to, progress);
                interpolate(
                    interpolate(interpolate(a, b), interpolate(b, c)),
                    interpolate(interpolate(b, c), interpolate(c, d)),
                )
            }
            Self::Arc { centre, radii, axis_angle, start, sweep } => {
                let (sin, cos) = (start + sweep * progress).sin_cos();
                centre + Vector(radii.0 * cos, radii.1 * sin).rotate(axis_angle)
            }
        }
    }

    /// Returns the number of equal parameter steps that keeps each chord within `tolerance` of the
    /// curve.
    pub fn count_steps(&self, tolerance: f64) -> usize {
        // A chord's error is at most an eighth of the second derivative.
        let (second_derivative, min_step_count) = match *self {
            Self::Cubic([a, b, c, d]) => {
                (6.0 * (a + c - b * 2.0).length().max((b + d - c * 2.0).length()), 1.0)
            }
            Self::Arc { radii, sweep, .. } => {
                (radii.0.max(radii.1) * sweep * sweep, sweep.abs() / (0.6 * PI))
            }
        };
        ((second_derivative / 8.0 / tolerance).sqrt().max(min_step_count).ceil() as usize)
            .clamp(1, MAX_POINT_COUNT + 1)
    }
}

pub struct Subpath {
    pub start: Vector,
    pub segments: Vec<Segment>,
    pub is_closed: bool,
}

/// Parses the path in the unparsed part of `lines`, which is not empty. Subpaths with no segment
/// are dropped. If `is_filled`, every subpath is closed.
pub fn parse(lines: &[Statement], is_filled: bool) -> Result<Vec<Subpath>> {
    let mut scanner = PathScanner { lines, rest: lines[0].remaining_words() };
    scanner.rest = scanner.rest.trim_prefix("d=");
    let mut subpaths: Vec<Subpath> = Vec::new();
    let (mut cursor, mut start) = (Vector::default(), Vector::default());
    // The last control point of the previous segment, if that is a cubic or a quadratic curve.
    let mut controls = (None, None);
    let (mut command, mut command_count) = ('M', 0);
    while let Some(next) = scanner.peek() {
        if subpaths.is_empty() && !"Mm".contains(next) {
            return Err(scanner.create_error("a path starts with `M` or `m`"));
        } else if next.is_alphabetic() {
            if !"MLHVCSQTAZ".contains(next.to_ascii_uppercase()) {
                return Err(
                    scanner.create_error("a path's commands are M, L, H, V, C, S, Q, T, A and Z")
                );
            }
            (command, scanner.rest) = (next, &scanner.rest[1..]);
        } else if "Zz".contains(command) {
            return Err(scanner.create_error("`Z` takes no numbers"));
        }
        command_count += 1;
        if command_count > 2 * MAX_POINT_COUNT {
            return Err(scanner.create_error(&format_point_limit_error()));
        }
        let base = if command.is_lowercase() { cursor } else { Vector::default() };
        let reflect =
            |control: Option<Vector>| control.map_or(cursor, |control| cursor * 2.0 - control);
        let (cubic, quadratic) = std::mem::take(&mut controls);
        let (segment, to) = match command.to_ascii_uppercase() {
            'M' => {
                start = base + scanner.parse_point()?;
                subpaths.push(Subpath { start, segments: Vec::new(), is_closed: is_filled });
                (cursor, command) = (start, if command == 'M' { 'L' } else { 'l' });
                continue;
            }
            'Z' => {
                subpaths.last_mut().into_iter().for_each(|last| last.is_closed = true);
                subpaths.push(Subpath { start, segments: Vec::new(), is_closed: is_filled });
                cursor = start;
                continue;
            }
            kind @ ('L' | 'H' | 'V') => {
                let to = match kind {
                    'H' => Vector(base.0 + scanner.parse_number()?, cursor.1),
                    'V' => Vector(cursor.0, base.1 + scanner.parse_number()?),
                    _ => base + scanner.parse_point()?,
                };
                (Segment::line(cursor, to), to)
            }
            kind @ ('C' | 'S') => {
                let first =
                    if kind == 'C' { base + scanner.parse_point()? } else { reflect(cubic) };
                let (second, to) = (base + scanner.parse_point()?, base + scanner.parse_point()?);
                controls.0 = Some(second);
                (Segment::Cubic([cursor, first, second, to]), to)
            }
            kind @ ('Q' | 'T') => {
                let control =
                    if kind == 'Q' { base + scanner.parse_point()? } else { reflect(quadratic) };
                let to = base + scanner.parse_point()?;
                controls.1 = Some(control);
                let elevate_degree = |end: Vector| end.lerp(control, 2.0 / 3.0);
                (Segment::Cubic([cursor, elevate_degree(cursor), elevate_degree(to), to]), to)
            }
            _ => {
                let (radii, axis_angle) =
                    (scanner.parse_point()?, scanner.parse_number()?.to_radians());
                let (flags, to) =
                    ([scanner.parse_flag()?, scanner.parse_flag()?], base + scanner.parse_point()?);
                (Segment::arc(cursor, radii, axis_angle, flags, to), to)
            }
        };
        subpaths.last_mut().expect("a path starts with a move").segments.push(segment);
        cursor = to;
    }
    subpaths.retain(|subpath| !subpath.segments.is_empty());
    if subpaths.is_empty() {
        return Err(lines[0].create_error("the path draws nothing; it needs at least two points"));
    }
    for Subpath { start, segments, .. } in subpaths.iter_mut().filter(|subpath| subpath.is_closed) {
        // Relative commands return to the start only within their rounding error.
        let end = segments[segments.len() - 1].evaluate(1.0);
        if (end - *start).length() > 0.01 {
            segments.push(Segment::line(end, *start));
        }
    }
    Ok(subpaths)
}

pub fn format_point_limit_error() -> String {
    format!("an outline has up to {MAX_POINT_COUNT} points, curves included; simplify or split it")
}

struct PathScanner<'a> {
    /// The remaining lines, starting with the line that contains `rest`.
    lines: &'a [Statement<'a>],
    rest: &'a str,
}

impl PathScanner<'_> {
    /// Skips separators and the quotes around the path data, and returns the next character.
    fn peek(&mut self) -> Option<char> {
        loop {
            self.rest =
                self.rest.trim_start_matches(|c: char| c.is_whitespace() || ",\"'".contains(c));
            if !self.rest.is_empty() || self.lines.len() == 1 {
                return self.rest.chars().next();
            }
            self.lines = &self.lines[1..];
            self.rest = self.lines[0].remaining_words();
        }
    }

    fn create_error(&self, message: &str) -> Error {
        let next: String = self.rest.chars().take(16).collect();
        let position = if next.is_empty() { "at its end".into() } else { format!("at `{next}`") };
        self.lines[0].create_error(format!("in the path, {position}: {message}"))
    }

    fn parse_number(&mut self) -> Result<f64> {
        const MAX_MAGNITUDE: f64 = 1e6;
        self.peek();
        let bytes = self.rest.as_bytes();
        let skip_one_of = |offset: usize, allowed: &[u8]| {
            offset + usize::from(bytes.get(offset).is_some_and(|byte| allowed.contains(byte)))
        };
        let skip_digits = |offset: usize| {
            offset + bytes[offset..].iter().take_while(|byte| byte.is_ascii_digit()).count()
        };
        let mut end = skip_digits(skip_one_of(skip_digits(skip_one_of(0, b"+-")), b"."));
        if skip_one_of(end, b"eE") > end {
            end = skip_digits(skip_one_of(end + 1, b"+-"));
        }
        match self.rest[..end].parse::<f64>() {
            Ok(number) if number.abs() <= MAX_MAGNITUDE => {
                self.rest = &self.rest[end..];
                Ok(number)
            }
            Ok(_) => Err(self.create_error("the number's magnitude is over the limit of 1000000")),
            Err(_) => Err(self.create_error("a number is missing")),
        }
    }

    fn parse_point(&mut self) -> Result<Vector> {
        Ok(Vector(self.parse_number()?, self.parse_number()?))
    }

    /// Parses an arc flag: one digit, which needs no separator after it.
    fn parse_flag(&mut self) -> Result<bool> {
        let Some(flag @ ('0' | '1')) = self.peek() else {
            return Err(self.create_error("an arc's fourth and fifth numbers are each 0 or 1"));
        };
        self.rest = &self.rest[1..];
        Ok(flag == '1')
    }
}
