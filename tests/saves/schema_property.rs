//! Saves a random type, changes the type at random, and compares the load with a model.
//!
//! The types exist only at run time, so this interpreter makes the calls that `saved!` generates.

use std::sync::LazyLock;

use treize::prelude::*;
use treize::save::{Reader, Record, Saved, StoredName, Writer};

use crate::{SLOT, create_save_directory};

/// The field and variant names, which outnumber the name table's entries.
static NAMES: LazyLock<Vec<StoredName>> =
    LazyLock::new(|| (0..400).map(|index| StoredName::new(format!("n{index}").leak())).collect());

#[derive(Clone, Debug)]
struct Field {
    name: usize,
    value_type: Type,
    has_default: bool,
}

#[derive(Clone, Debug)]
enum Type {
    Leaf(usize),
    Struct(Vec<Field>),
    Enum(Vec<(usize, Vec<Field>)>),
    /// [`REPEAT_COUNT`] values of one type, as in an array or a list.
    Repeated(Box<Type>),
}

const REPEAT_COUNT: usize = 12;

#[derive(Clone, Debug, PartialEq)]
enum Value {
    /// The index of a leaf type, and the `Debug` text of the value.
    Leaf(usize, String),
    Record(Option<usize>, Vec<(usize, Value)>),
    Repeated(Vec<Value>),
    Default,
}

struct Leaf {
    /// Writes a value that is made from the seed, and returns its text.
    write: fn(u32, &mut Writer) -> String,
    read: fn(&mut Reader) -> Option<String>,
}

macro_rules! leaves {
    ($($type:ty = $create:expr;)*) => {[$(Leaf {
        write: |seed, writer| {
            let create: fn(u32) -> $type = $create;
            writer.put(&create(seed));
            format!("{:?}", create(seed))
        },
        read: |reader| <$type>::read(reader).map(|value| format!("{value:?}")),
    }),*]};
}

/// The leaf types. Many have equal sizes, which a positional format could not distinguish.
const LEAVES: &[Leaf] = &leaves! {
    u8 = |seed| seed as u8 % 2;
    i8 = |seed| seed as i8;
    bool = |seed| seed % 2 == 0;
    u16 = |seed| seed as u16;
    Angle = |seed| Angle::from_bits(seed as u16);
    u32 = |seed| seed % 128;
    i32 = |seed| seed as i32;
    char = |seed| char::from(seed as u8);
    Fixed = |seed| Fixed::from_bits(seed as i32);
    u64 = |seed| seed.into();
    Point = |seed| Point::new(seed as i32, 1);
    Vec2 = |seed| Vec2::new(Fixed::from_bits(seed as i32), fixed!(1));
    (i32, i32) = |seed| (seed as i32, 2);
    (u8, u8) = |seed| (seed as u8, 3);
    Option<u8> = |seed| Some(seed as u8);
    Option<i8> = |seed| Some(seed as i8);
    [u8; 4] = u32::to_le_bytes;
    [u8; 6] = |seed| [seed as u8; 6];
    [[u8; 2]; 3] = |seed| [[seed as u8, 4]; 3];
    [[u8; 3]; 2] = |seed| [[seed as u8, 5, 6]; 2];
    [u16; 300] = |seed| [seed as u16; 300];
    FixedString<10> = |seed| seed.to_string().as_str().try_into().unwrap();
    FixedVec<u8, 10> = |seed| FixedVec::try_from_iter(seed.to_string().bytes()).unwrap();
};

fn pick_index(rng: &mut Rng, count: usize) -> usize {
    rng.below(count as u32) as usize
}

fn pick_new_name(rng: &mut Rng, used_names: impl Iterator<Item = usize> + Clone) -> usize {
    let mut candidates = std::iter::repeat_with(|| pick_index(rng, NAMES.len()));
    candidates.find(|&name| used_names.clone().all(|used| used != name)).unwrap()
}

fn create_type(rng: &mut Rng, depth: u32) -> Type {
    match if depth == 0 { 0 } else { rng.below(6) } {
        0 | 1 => Type::Leaf(pick_index(rng, LEAVES.len())),
        2 => Type::Repeated(create_type(rng, depth - 1).into()),
        3 => {
            let mut variants = Vec::new();
            (0..rng.range(1..6)).for_each(|_: i32| insert_variant(rng, &mut variants, depth));
            Type::Enum(variants)
        }
        _ => Type::Struct(create_fields(rng, depth, 9)),
    }
}

fn create_fields(rng: &mut Rng, depth: u32, max_count: u32) -> Vec<Field> {
    let mut fields = Vec::new();
    (0..rng.below(max_count)).for_each(|_| insert_field(rng, &mut fields, depth));
    fields
}

fn insert_field(rng: &mut Rng, fields: &mut Vec<Field>, depth: u32) {
    let name = pick_new_name(rng, fields.iter().map(|field| field.name));
    let field =
        Field { name, value_type: create_type(rng, depth - 1), has_default: rng.chance(3, 4) };
    fields.insert(pick_index(rng, fields.len() + 1), field);
}

fn insert_variant(rng: &mut Rng, variants: &mut Vec<(usize, Vec<Field>)>, depth: u32) {
    let variant =
        (pick_new_name(rng, variants.iter().map(|pair| pair.0)), create_fields(rng, depth, 3));
    variants.insert(pick_index(rng, variants.len() + 1), variant);
}

fn shuffle_and_shorten<T>(rng: &mut Rng, items: &mut Vec<T>, removal_odds: u32) {
    if rng.chance(1, 2) {
        (1..items.len()).for_each(|index| items.swap(index, pick_index(rng, index + 1)));
    }
    items.retain(|_| !rng.chance(1, removal_odds));
}

fn mutate_type(rng: &mut Rng, value_type: &mut Type) {
    match value_type {
        Type::Leaf(index) if rng.chance(1, 25) => *index = pick_index(rng, LEAVES.len()),
        Type::Leaf(_) => {}
        Type::Repeated(element) => mutate_type(rng, element),
        Type::Struct(fields) => mutate_fields(rng, fields),
        Type::Enum(variants) => {
            shuffle_and_shorten(rng, variants, 30);
            variants.iter_mut().for_each(|(_, fields)| mutate_fields(rng, fields));
            insert_variant(rng, variants, 1);
        }
    }
}

fn mutate_fields(rng: &mut Rng, fields: &mut Vec<Field>) {
    shuffle_and_shorten(rng, fields, 6);
    for field in fields.iter_mut() {
        match rng.below(80) {
            0 => field.value_type = create_type(rng, 1),
            _ => mutate_type(rng, &mut field.value_type),
        }
    }
    if rng.chance(1, 5) {
        insert_field(rng, fields, 1);
    }
}

fn write_value(rng: &mut Rng, value_type: &Type, writer: &mut Writer) -> Value {
    let (variant, fields) = match value_type {
        Type::Leaf(index) => {
            return Value::Leaf(*index, (LEAVES[*index].write)(rng.next_u32(), writer));
        }
        Type::Repeated(element) => {
            return Value::Repeated(
                (0..REPEAT_COUNT).map(|_| write_value(rng, element, writer)).collect(),
            );
        }
        Type::Struct(fields) => (None, fields),
        Type::Enum(variants) => {
            let (name, fields) = &variants[pick_index(rng, variants.len())];
            (Some(*name), fields)
        }
    };
    match variant {
        None => writer.begin_struct(),
        Some(name) if fields.is_empty() => {
            writer.write_unit_variant(&NAMES[name]);
            return Value::Record(variant, Vec::new());
        }
        Some(name) => writer.begin_variant(&NAMES[name]),
    }
    let write_field = |field: &Field| {
        writer.write_name(&NAMES[field.name]);
        (field.name, write_value(rng, &field.value_type, writer))
    };
    let values = fields.iter().map(write_field).collect();
    writer.end_record();
    Value::Record(variant, values)
}

fn read_value(value_type: &Type, reader: &mut Reader) -> Option<Value> {
    let (mut record, variant, fields) = match value_type {
        Type::Leaf(index) => return Some(Value::Leaf(*index, (LEAVES[*index].read)(reader)?)),
        Type::Repeated(element) => {
            let values: Option<_> =
                (0..REPEAT_COUNT).map(|_| read_value(element, reader)).collect();
            return values.map(Value::Repeated);
        }
        Type::Struct(fields) => (Record::open_struct(reader)?, None, fields),
        Type::Enum(variants) => {
            let mut record = Record::open_variant(reader)?;
            let (name, fields) =
                variants.iter().find(|(name, _)| record.match_variant(&NAMES[*name]))?;
            (record, Some(*name), fields)
        }
    };
    let mut values = Vec::new();
    for field in fields {
        let name = &NAMES[field.name];
        let value = match field.has_default && !record.has_field(name, 1)? {
            true => Value::Default,
            false => read_value(&field.value_type, record.enter_field(name)?)?,
        };
        values.push((field.name, value));
    }
    Some(Value::Record(variant, values))
}

/// Returns the expected result of loading `saved` as `value_type`, or `None` for an error.
fn convert_value(saved: &Value, value_type: &Type) -> Option<Value> {
    let (variant, values, fields) = match (saved, value_type) {
        (Value::Leaf(old, _), Type::Leaf(new)) if old == new => return Some(saved.clone()),
        (Value::Repeated(values), Type::Repeated(element)) => {
            let values: Option<_> =
                values.iter().map(|value| convert_value(value, element)).collect();
            return values.map(Value::Repeated);
        }
        (Value::Record(None, values), Type::Struct(fields)) => (None, values, fields),
        (Value::Record(Some(name), values), Type::Enum(variants)) => {
            (Some(*name), values, &variants.iter().find(|variant| variant.0 == *name)?.1)
        }
        _ => return None,
    };
    let convert_field = |field: &Field| match values.iter().find(|value| value.0 == field.name) {
        Some((_, value)) => Some((field.name, convert_value(value, &field.value_type)?)),
        None => field.has_default.then_some((field.name, Value::Default)),
    };
    Some(Value::Record(variant, fields.iter().map(convert_field).collect::<Option<_>>()?))
}

#[test]
fn randomly_changed_type_loads_the_saved_values_or_fails() {
    let [main, _] = create_save_directory("property");
    let (mut success_count, mut failure_count, mut multi_block_count) = (0, 0, 0);
    for seed in 0..3000 {
        let rng = &mut Rng::new(seed);
        let old_type = Type::Struct(create_fields(rng, 2 + seed % 3, 12));
        let saved = std::cell::RefCell::new(Value::Default);
        SLOT.remove().unwrap();
        SLOT.save_with(|writer| {
            drop(saved.replace(write_value(&mut Rng::new(seed), &old_type, writer)))
        })
        .unwrap();
        let load = |value_type: &Type| {
            SLOT.load_with(|reader| read_value(value_type, reader).ok_or_else(|| reader.error()))
                .ok()
                .flatten()
        };
        assert_eq!(load(&old_type).as_ref(), Some(&*saved.borrow()), "seed {seed}");

        let mut new_type = old_type.clone();
        mutate_type(rng, &mut new_type);
        let expected = convert_value(&saved.borrow(), &new_type);
        assert_eq!(load(&new_type), expected, "seed {seed}");
        *if expected.is_some() { &mut success_count } else { &mut failure_count } += 1;
        multi_block_count += u32::from(expected.is_some() && main.metadata().unwrap().len() > 8192);
    }
    assert!(success_count > 500 && failure_count > 500, "{success_count}, {failure_count}");
    assert!(multi_block_count > 20, "only {multi_block_count} loads crossed several buffers");
}
