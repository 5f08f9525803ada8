//! The wrap mode of a layer.

/// The axes along which a layer repeats. On any other axis, nothing is drawn beyond the layer's
/// edges.
#[doc(alias = "repeat")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Wrap {
    #[default]
    Never,
    Horizontally,
    Vertically,
    Both,
}

impl Wrap {
    /// Returns the mode that repeats horizontally if `x` is true, and vertically if `y` is true.
    pub const fn new(x: bool, y: bool) -> Self {
        match (x, y) {
            (false, false) => Self::Never,
            (true, false) => Self::Horizontally,
            (false, true) => Self::Vertically,
            (true, true) => Self::Both,
        }
    }

    /// Returns whether the layer repeats horizontally.
    #[inline(always)]
    pub const fn x(self) -> bool {
        matches!(self, Self::Horizontally | Self::Both)
    }

    /// Returns whether the layer repeats vertically.
    #[inline(always)]
    pub const fn y(self) -> bool {
        matches!(self, Self::Vertically | Self::Both)
    }
}
