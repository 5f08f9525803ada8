//! [`Saved`] implementations for numbers and containers: little-endian, with no padding.

use super::{Reader, Saved, ValueType, Writer};
use crate::base::{FixedString, FixedVec};
use crate::far::FarArray;

macro_rules! integers {
    ($($integer:ty: $value_type:ident),*) => {$(
        impl Saved for $integer {
            fn write(&self, writer: &mut Writer) {
                writer.write_scalar(ValueType::$value_type, self.to_le_bytes());
            }

            fn read(reader: &mut Reader) -> Option<Self> {
                reader.read_scalar(ValueType::$value_type).map(Self::from_le_bytes)
            }

            fn read_array<const N: usize>(reader: &mut Reader) -> Option<[Self; N]> {
                read_into_array([0; N], reader)
            }
        }
    )*};
}
integers!(i8: I8, u16: U16, i16: I16, u32: U32, i32: I32, u64: U64, i64: I64);

impl Saved for u8 {
    fn write(&self, writer: &mut Writer) {
        writer.write_scalar(ValueType::U8, [*self]);
    }

    fn read(reader: &mut Reader) -> Option<Self> {
        reader.read_scalar(ValueType::U8).map(|[byte]| byte)
    }

    fn write_all(values: &[Self], writer: &mut Writer) {
        writer.write_payload(ValueType::U8, values);
    }

    fn read_all(values: &mut [Self], reader: &mut Reader) -> Option<()> {
        reader.read_payload(ValueType::U8, values)
    }

    fn read_array<const N: usize>(reader: &mut Reader) -> Option<[Self; N]> {
        read_into_array([0; N], reader)
    }
}

fn read_into_array<T: Saved, const N: usize>(
    mut values: [T; N],
    reader: &mut Reader,
) -> Option<[T; N]> {
    T::read_all(&mut values, reader).and(Some(values))
}

/// Implements `Saved` for each type as `$count` integers of one `ValueType`. `$encode` converts a
/// value to the integers, and `$decode` converts them back or returns `None`.
macro_rules! scalars {
    ($(
        $name:ty as $value_type:ident: [$integer:ty; $count:literal], $encode:expr, $decode:expr;
    )*) => {$(
        impl $crate::save::Saved for $name {
            fn write(&self, writer: &mut $crate::save::Writer) {
                let convert: fn(&Self) -> [$integer; $count] = $encode;
                for integer in convert(self) {
                    let bytes = integer.to_le_bytes();
                    writer.write_scalar($crate::save::ValueType::$value_type, bytes);
                }
            }

            fn read(reader: &mut $crate::save::Reader) -> Option<Self> {
                let convert: fn([$integer; $count]) -> Option<Self> = $decode;
                let mut integers: [$integer; $count] = [0; $count];
                for integer in &mut integers {
                    let bytes = reader.read_scalar($crate::save::ValueType::$value_type)?;
                    *integer = <$integer>::from_le_bytes(bytes);
                }
                convert(integers)
            }
        }
    )*};
}
pub(crate) use scalars;

scalars! {
    bool as Bool: [u8; 1], |&flag| [flag.into()], |[byte]| byte.try_into().ok();
    char as Char: [u32; 1], |&character| [character.into()], |[code]| char::from_u32(code);
    // Four bytes, as on DOS, so that the host reads the same files.
    usize as U32: [u32; 1], |&size| [size.try_into().unwrap_or(u32::MAX)], |[size]| {
        Some(size as usize)
    };
}

macro_rules! tuples {
    ($(($($index:tt $part:ident),*))*) => {$(
        impl<$($part: Saved),*> Saved for ($($part,)*) {
            fn write(&self, writer: &mut Writer) {
                $(writer.put(&self.$index);)*
            }

            fn read(reader: &mut Reader) -> Option<Self> {
                Some(($($part::read(reader)?,)*))
            }
        }
    )*};
}
tuples!((0 A, 1 B) (0 A, 1 B, 2 C) (0 A, 1 B, 2 C, 3 D));

impl<T: Saved> Saved for Option<T> {
    fn write(&self, writer: &mut Writer) {
        writer.write_scalar(ValueType::OptionFlag, [self.is_some().into()]);
        T::write_all(self.as_slice(), writer);
    }

    fn read(reader: &mut Reader) -> Option<Self> {
        match reader.read_scalar(ValueType::OptionFlag)? {
            [0] => Some(None),
            [1] => T::read(reader).map(Some),
            _ => None,
        }
    }
}

impl<T: Saved, const N: usize> Saved for [T; N] {
    fn write(&self, writer: &mut Writer) {
        writer.write_length(ValueType::ArrayLength, N);
        T::write_all(self, writer);
    }

    fn read(reader: &mut Reader) -> Option<Self> {
        reader.check_array_length(N)?;
        T::read_array(reader)
    }
}

/// The capacity is not stored, so a later version may raise it.
impl<T: Saved + Default, const N: usize> Saved for FixedVec<T, N> {
    fn write(&self, writer: &mut Writer) {
        writer.write_length(ValueType::ListLength, self.len());
        T::write_all(self, writer);
    }

    fn read(reader: &mut Reader) -> Option<Self> {
        let mut list = Self::new();
        for _ in 0..reader.read_length(ValueType::ListLength)? {
            list.push(T::read(reader)?).ok()?;
        }
        Some(list)
    }
}

impl<const N: usize> Saved for FixedString<N> {
    fn write(&self, writer: &mut Writer) {
        writer.write_length(ValueType::Text, self.len());
        writer.write_payload(ValueType::Text, self.as_bytes());
    }

    fn read(reader: &mut Reader) -> Option<Self> {
        let mut buffer = [0; N];
        let bytes = buffer.get_mut(..reader.read_length(ValueType::Text)?)?;
        reader.read_payload(ValueType::Text, bytes)?;
        str::from_utf8(bytes).ok()?.try_into().ok()
    }
}

impl<T: Saved + Copy + Default> Saved for FarArray<T> {
    fn write(&self, writer: &mut Writer) {
        writer.write_length(ValueType::ListLength, self.len());
        write_far(self, self.len(), writer);
    }

    fn read(reader: &mut Reader) -> Option<Self> {
        let array = Self::new(reader.read_length(ValueType::ListLength)?, T::default());
        let mut array = reader.keep(array)?;
        read_far(&mut array, reader).and(Some(array))
    }
}

/// The number of elements in each copy between far and near memory.
const BATCH_LENGTH: usize = 128;
/// The largest element size in bytes that is batched. Larger elements are copied individually.
const MAX_BATCHED_ELEMENT_SIZE: usize = 4;

/// Writes the first `len` elements of `array`, without a length.
pub(crate) fn write_far<T: Saved + Copy>(array: &FarArray<T>, len: usize, writer: &mut Writer) {
    if const { size_of::<T>() > MAX_BATCHED_ELEMENT_SIZE } || len == 0 {
        return (0..len).for_each(|index| array.get(index).write(writer));
    }
    let mut batch = [array.get(0); BATCH_LENGTH];
    for start in (0..len).step_by(BATCH_LENGTH) {
        let batch = &mut batch[..BATCH_LENGTH.min(len - start)];
        array.read(start, batch);
        T::write_all(batch, writer);
    }
}

/// Overwrites every element of `array` with a value from `reader`.
pub(crate) fn read_far<T: Saved + Copy>(
    array: &mut FarArray<T>,
    reader: &mut Reader,
) -> Option<()> {
    let len = array.len();
    if const { size_of::<T>() > MAX_BATCHED_ELEMENT_SIZE } || len == 0 {
        return (0..len).try_for_each(|index| T::read(reader).map(|value| array.set(index, value)));
    }
    let mut batch = [array.get(0); BATCH_LENGTH];
    (0..len).step_by(BATCH_LENGTH).try_for_each(|start| {
        let batch = &mut batch[..BATCH_LENGTH.min(len - start)];
        T::read_all(batch, reader).map(|()| array.write(start, batch))
    })
}
