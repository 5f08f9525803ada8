//! The mouse buttons.

/// A mouse button.
#[doc(alias = "MouseButton")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Button {
    Left,
    Right,
    Middle,
}

impl Button {
    /// Every mouse button, in the order of the driver's button bits.
    pub const ALL: [Self; 3] = [Self::Left, Self::Right, Self::Middle];
}
