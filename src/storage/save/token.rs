//! The tokens of format 2, in which every value has a type and every field has a name.

/// Starts a struct. Its fields follow, each a name and then values, up to [`END`].
pub const STRUCT: u8 = 0x40;
/// Starts an enum variant. Its name follows, and then its fields as in a struct.
pub const VARIANT: u8 = 0x41;
/// Ends a struct or a variant.
pub const END: u8 = 0x42;
/// The first use of a name: its index in the name table, its length in bytes, and its text.
pub const NAME_DEFINITION: u8 = 0x43;
/// A later use of a name is this value plus its index in the name table.
pub const NAME_REFERENCE: u8 = 0x80;

pub const NAME_TABLE_LENGTH: usize = 128;
/// The index in the definition of a name for which the table has no entry.
pub const NO_NAME_INDEX: u8 = 0xFF;

/// The token that starts a run of values of one type. A length byte and that many bytes follow.
///
/// Saves store these numbers, so they never change.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum ValueType {
    /// Bytes from `Writer::bytes`, and all of a format 1 save. They can be read as any type.
    Raw = 0x01,
    U8 = 0x02,
    I8 = 0x03,
    U16 = 0x04,
    I16 = 0x05,
    U32 = 0x06,
    I32 = 0x07,
    U64 = 0x08,
    I64 = 0x09,
    Bool = 0x0A,
    Char = 0x0B,
    OptionFlag = 0x0C,
    ArrayLength = 0x0D,
    ListLength = 0x0E,
    /// A string's length, and then its bytes.
    Text = 0x0F,
    /// The name table index of a variant that has no fields.
    UnitVariant = 0x10,
    PoolCapacity = 0x11,
    Handle = 0x12,
    Fixed = 0x20,
    Angle = 0x21,
    Point = 0x22,
    Vec2 = 0x23,
    Rect = 0x24,
    Rng = 0x25,
    Rgb = 0x26,
    Tile = 0x27,
    Terrain = 0x28,
    Key = 0x29,
    Binding = 0x2A,
}

/// Returns whether `token` starts a run of values.
pub const fn is_run(token: u8) -> bool {
    token < STRUCT
}

/// Returns whether `token` is a name's definition or reference.
pub const fn is_name(token: u8) -> bool {
    token == NAME_DEFINITION || token >= NAME_REFERENCE
}
