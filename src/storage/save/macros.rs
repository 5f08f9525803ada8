//! The `saved!` macro, which implements `Saved` for a game's own types.

/// Implements [`Saved`](crate::save::Saved) for a struct with named fields, or for an enum.
///
/// A save identifies each field and variant by name, so they can be reordered, added and removed.
///
/// | syntax | meaning |
/// | --- | --- |
/// | `mana since 2 = 10` | The field was added in version 2, and is 10 if the save lacks it. |
/// | `gold as "coins"` | The field or variant is stored under its former name. |
/// | `; cache = None` | A struct's fields after `;` are not stored, and load as the given values. |
/// | `Walk(target, speed)` | A tuple variant's fields are given stored names. |
///
/// ```
/// use treize::math::Point;
///
/// enum Order { Idle, Walk(Point, u8), Guard { radius: u8 } }
/// treize::saved!(enum Order { Idle, Walk(target, speed), Guard { radius } });
///
/// struct Hero { order: Order, gold: u32, mana: u8, blinking: bool }
/// treize::saved!(struct Hero { order, gold as "coins", mana since 2 = 10; blinking = false });
/// ```
///
/// Two fields cannot share a stored name:
///
/// ```compile_fail,E0080
/// struct Purse { gold: u32, coins: u32 }
/// treize::saved!(struct Purse { gold as "coins", coins });
/// ```
#[doc(alias("serialize", "serialise", "impl_serializable"))]
#[macro_export]
macro_rules! saved {
    (struct $name:ty {
        $($field:ident $(as $stored:literal)? $(since $version:literal = $default:expr)?),* $(,)?
        $(; $($unsaved:ident = $initial:expr),* $(,)?)?
    }) => {
        $crate::saved!(@assert_distinct $($field $($stored)?),*);

        impl $crate::save::Saved for $name {
            fn write(&self, writer: &mut $crate::save::Writer) {
                writer.begin_struct();
                $($crate::saved!(@write writer, &self.$field, $field $($stored)?);)*
                writer.end_record();
            }

            fn read(reader: &mut $crate::save::Reader) -> Option<Self> {
                let _record = &mut $crate::save::Record::open_struct(reader)?;
                Some(Self {
                    $($field: $crate::saved!(
                        @read _record, [$field $($stored)?] $($version, $default)?
                    ),)*
                    $($($unsaved: $initial,)*)?
                })
            }
        }
    };
    (enum $name:ty {$(
        $variant:ident $(as $stored:literal)?
        $(($(
            $element:ident $(as $element_stored:literal)?
            $(since $element_version:literal = $element_default:expr)?
        ),* $(,)?))?
        $({$(
            $field:ident $(as $field_stored:literal)?
            $(since $field_version:literal = $field_default:expr)?
        ),* $(,)?})?
    ),+ $(,)?}) => {
        $crate::saved!(@assert_distinct $($variant $($stored)?),+);
        $($crate::saved!(
            @assert_distinct $($($element $($element_stored)?),*)? $($($field $($field_stored)?),*)?
        );)+

        impl $crate::save::Saved for $name {
            fn write(&self, writer: &mut $crate::save::Writer) {
                match self {$(
                    Self::$variant $(($($element),*))? $({$($field),*})? => $crate::saved!(
                        @write_variant writer, [$variant $($stored)?]
                        $($([$element $($element_stored)?])*)? $($([$field $($field_stored)?])*)?
                    ),
                )+}
            }

            fn read(reader: &mut $crate::save::Reader) -> Option<Self> {
                let record = &mut $crate::save::Record::open_variant(reader)?;
                $(if record.match_variant($crate::saved!(@name $variant $($stored)?)) {
                    return Some(Self::$variant
                        $(($($crate::saved!(
                            @read record, [$element $($element_stored)?]
                            $($element_version, $element_default)?
                        )),*))?
                        $({$($field: $crate::saved!(
                            @read record, [$field $($field_stored)?]
                            $($field_version, $field_default)?
                        )),*})?
                    );
                })+
                record.reject_variant(&const { $crate::save::StoredName::new(stringify!($name)) });
                None
            }
        }
    };

    (@name $identifier:ident $($stored:literal)?) => {
        &const { $crate::save::StoredName::new([$($stored,)? stringify!($identifier)][0]) }
    };
    (@assert_distinct $($identifier:ident $($stored:literal)?),*) => {
        const _: () = $crate::save::StoredName::assert_distinct(&[
            $($crate::saved!(@name $identifier $($stored)?)),*
        ]);
    };
    (@write $writer:ident, $value:expr, $($name:tt)+) => {{
        $writer.write_name($crate::saved!(@name $($name)+));
        $writer.put($value);
    }};
    (@write_variant $writer:ident, [$($name:tt)+]) => {
        $writer.write_unit_variant($crate::saved!(@name $($name)+))
    };
    (@write_variant $writer:ident, [$($name:tt)+] $([$field:ident $($stored:literal)?])+) => {{
        $writer.begin_variant($crate::saved!(@name $($name)+));
        $($crate::saved!(@write $writer, $field, $field $($stored)?);)+
        $writer.end_record();
    }};
    (@read $record:ident, [$($name:tt)+]) => {
        match $crate::save::Saved::read($record.enter_field($crate::saved!(@name $($name)+))?) {
            Some(value) => value,
            None => {
                $record.reject_field();
                return None;
            }
        }
    };
    (@read $record:ident, [$($name:tt)+] $version:literal, $default:expr) => {
        match $record.has_field($crate::saved!(@name $($name)+), $version)? {
            true => $crate::saved!(@read $record, [$($name)+]),
            false => $default,
        }
    };
}
