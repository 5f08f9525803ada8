//! A font with its layout options.

use super::{Font, Text, lines};
use crate::math::{Point, Rect};

/// The horizontal alignment of each line relative to the drawing position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Alignment {
    /// The line's first column is at the drawing position.
    #[default]
    Left,
    /// The line's middle column, or the column right of the middle, is at the drawing position.
    #[doc(alias = "Center")]
    Centre,
    /// The column after the line's last is at the drawing position.
    Right,
}

impl Alignment {
    /// Returns the first column of a line of `width` pixels that is aligned at `x`.
    #[inline(always)]
    pub(super) fn left_edge(self, x: i32, width: i32) -> i32 {
        x.saturating_sub(match self {
            Self::Left => 0,
            Self::Centre => width / 2,
            Self::Right => width,
        })
    }
}

/// A [`Font`] with a colour, an alignment, a width to wrap at and a line height.
///
/// ```
/// use treize::prelude::*;
///
/// let font = Font::builtin()?;
/// let style = font.right_aligned().wrapped(40).spaced(10);
/// assert_eq!(style.bounds((100, 0), "Game over"), Rect::new(68, 0, 32, 18));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Style<'a> {
    pub(super) font: &'a Font,
    /// The solid colour, or `None` to use the glyphs' own colours in a multicoloured font.
    pub(super) colour: Option<u8>,
    pub(super) alignment: Alignment,
    pub(super) wrap: Option<i32>,
    pub(super) line_height: i32,
}

impl<'a> From<&'a Font> for Style<'a> {
    #[inline(always)]
    fn from(font: &'a Font) -> Self {
        let (colour, line_height) = (font.solid_colour, font.line_height());
        Self { font, colour, alignment: Alignment::Left, wrap: None, line_height }
    }
}

/// Defines each option as a method of [`Style`], and as a method of [`Font`] that creates a style.
macro_rules! options {
    ($($(#[$doc:meta])+ fn $name:ident($($argument:ident: $type:ty)?) { $field:ident: $value:expr })+) => {
        impl Style<'_> {$(
            $(#[$doc])+
            #[inline(always)]
            pub fn $name(mut self, $($argument: $type)?) -> Self {
                self.$field = $value;
                self
            }
        )+}

        impl Font {$(
            $(#[$doc])+
            #[inline(always)]
            pub fn $name(&self, $($argument: $type)?) -> Style<'_> {
                Style::from(self).$name($($argument)?)
            }
        )+}
    };
}

options! {
    /// Draws every opaque pixel of the glyphs in `colour`, which may be 0.
    #[doc(alias("colored", "with_color"))]
    fn coloured(colour: u8) { colour: Some(colour) }

    /// Sets the `alignment` of each line relative to the drawing position.
    fn aligned(alignment: Alignment) { alignment: alignment }

    /// Centres each line on the drawing position.
    #[doc(alias = "centered")]
    fn centred() { alignment: Alignment::Centre }

    /// Ends each line just before the drawing position.
    fn right_aligned() { alignment: Alignment::Right }

    /// Wraps lines to `width` pixels, at spaces or inside a word that is too long. Trailing spaces
    /// are dropped.
    #[doc(alias = "word_wrap")]
    fn wrapped(width: i32) { wrap: Some(width) }

    /// Sets the distance between the tops of consecutive lines to `line_height` pixels.
    #[doc(alias = "with_line_height")]
    fn spaced(line_height: u16) { line_height: line_height.into() }
}

impl Style<'_> {
    /// Returns the width of the widest line of `text`, and the total height of its lines.
    pub fn measure(self, text: impl Text) -> Point {
        self.size(&text)
    }

    /// Returns the bounding box of `text` when it is drawn at `position`.
    pub fn bounds(self, position: impl Into<Point>, text: impl Text) -> Rect {
        let (position, size) = (position.into(), self.size(&text));
        Rect::new(self.alignment.left_edge(position.x, size.x), position.y, size.x, size.y)
    }

    fn size(&self, text: &dyn Text) -> Point {
        let mut size = Point::ZERO;
        lines::for_each_line(self, text, &mut |line| {
            let bottom = line.top.saturating_add(self.font.line_height());
            size = Point::new(size.x.max(line.width), bottom);
        });
        size
    }
}

impl Font {
    /// Returns the width of the widest line of `text`, and the total height of its lines.
    pub fn measure(&self, text: impl Text) -> Point {
        Style::from(self).measure(text)
    }
}
