//! Schema evolution: loading a save into a type that has changed since the save was written.

use std::fmt::Debug;

use treize::game::{Action, Controls};
use treize::prelude::*;
use treize::save::{Mismatch, Reader, Saved, Writer};
use treize::saved;

use crate::{SLOT, create_save_directory};

/// Declares a type and its `saved!` from one list.
macro_rules! saved_struct {
    ($name:ident { $($field:ident: $type:ty $([$($option:tt)*])?),* }) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        struct $name { $($field: $type),* }
        saved!(struct $name { $($field $($($option)*)?),* });
    };
}

saved_struct!(Original { gold: u32, lives: u32 });
const ORIGINAL: Original = Original { gold: 5000, lives: 3 };

/// Saves `value` in the directory for `test_name`, and loads it as a `T`.
fn save_and_load<T: Saved>(test_name: &str, value: &impl Saved) -> Result<T, Error> {
    create_save_directory(test_name);
    SLOT.save(value).unwrap();
    SLOT.load().map(Option::unwrap)
}

#[track_caller]
fn assert_mismatch<T: Debug>(result: Result<T, Error>, name: &str, mismatch: Mismatch) {
    let Err(Error::Save(error)) = result else { panic!("{result:?}") };
    assert_eq!((error.name(), error.mismatch), (name, mismatch));
}

#[test]
fn save_loads_after_fields_are_reordered_inserted_removed_or_renamed() {
    saved_struct!(Reordered { lives: u32, gold: u32 });
    saved_struct!(Inserted { fuel: u8 [since 2 = 10], gold: u32, lives: u32 });
    saved_struct!(Removed { lives: u32 });
    saved_struct!(Renamed { coins: u32 [as "gold"] });
    let old = [ORIGINAL; 2];
    assert_eq!(save_and_load("fields", &old), Ok([Reordered { lives: 3, gold: 5000 }; 2]));
    assert_eq!(save_and_load("fields", &old), Ok([Inserted { fuel: 10, gold: 5000, lives: 3 }; 2]));
    assert_eq!(save_and_load("fields", &old), Ok([Removed { lives: 3 }; 2]));
    assert_eq!(save_and_load("fields", &old), Ok([Renamed { coins: 5000 }; 2]));
}

#[test]
fn load_error_names_innermost_missing_or_retyped_field() {
    saved_struct!(Retyped { gold: Fixed, lives: u32 });
    saved_struct!(Extended { gold: u32, lives: u32, fuel: u8 });
    saved_struct!(Outer { hero: Original });
    saved_struct!(OuterRetyped { hero: Retyped });
    saved_struct!(Flattened { hero: (u32, u32) });
    let describe = |error: Error| error.to_string();
    assert_eq!(
        save_and_load::<Retyped>("errors", &ORIGINAL).map_err(describe),
        Err("slot.SAV: `gold` was saved with another type or size".into())
    );
    assert_eq!(
        save_and_load::<Extended>("errors", &ORIGINAL).map_err(describe),
        Err("slot.SAV: `fuel` is not in the save, and has no `since` default".into())
    );
    let outer = Outer { hero: ORIGINAL };
    assert_mismatch(save_and_load::<OuterRetyped>("errors", &outer), "gold", Mismatch::ChangedType);
    assert_mismatch(save_and_load::<Flattened>("errors", &outer), "hero", Mismatch::ChangedType);
}

#[test]
fn load_with_changed_array_dimensions_returns_mismatch() {
    saved_struct!(Wide { cells: [[u8; 3]; 2] });
    saved_struct!(Tall { cells: [[u8; 2]; 3] });
    saved_struct!(Short { cells: [[u8; 3]; 1] });
    assert_mismatch(
        save_and_load::<Tall>("arrays", &Wide::default()),
        "cells",
        Mismatch::ChangedType,
    );
    assert_mismatch(
        save_and_load::<Short>("arrays", &Wide::default()),
        "cells",
        Mismatch::ChangedType,
    );
}

#[test]
fn saved_enum_variants_and_their_fields_load_by_name() {
    #[derive(Clone, Copy, Debug, PartialEq)]
    enum Old {
        Knight,
        Wizard(u8, u8),
        Thief { gold: u32 },
    }
    saved!(enum Old { Knight, Wizard(mana, level), Thief { gold } });
    #[derive(Debug, PartialEq)]
    enum New {
        Archer,
        Mage { level: u8, mana: u8 },
        Knight(u16),
    }
    saved!(enum New { Archer, Mage as "Wizard" { level, mana }, Knight(armour since 2 = 7) });

    let old = [Old::Knight, Old::Wizard(40, 2), Old::Knight];
    assert_eq!(save_and_load("variants", &old), Ok(old));
    let expected = [New::Knight(7), New::Mage { level: 2, mana: 40 }, New::Knight(7)];
    assert_eq!(save_and_load("variants", &old), Ok(expected));
    let removed = save_and_load::<New>("variants", &Old::Thief { gold: 1 });
    assert_mismatch(removed, "New", Mismatch::UnknownVariant);
}

#[test]
fn saved_key_bindings_load_by_action_name() {
    treize::actions! {
        enum Old { Jump: "Jump" = [Key::Space], Duck: "Duck" = [Key::Down], Fire: "Fire" = [Key::F] }
    }
    treize::actions! {
        enum New { Run: "Run" = [Key::R], Fire: "Tirer" = [], Leap as "Jump": "Sauter" = [] }
    }
    let mut old = Controls::new();
    old.rebind(Old::Jump, Key::Up);
    let new: Controls<New> = save_and_load("actions", &old).unwrap();
    let bindings: Vec<Vec<_>> =
        New::ALL.iter().map(|&action| new.bindings(action).collect()).collect();
    assert_eq!(bindings, [Key::R, Key::F, Key::Up].map(|key| vec![key.into()]));
}

/// A type whose `Saved` implementation mixes raw bytes with values, and ends with an optional
/// value.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Custom(u32, [u8; 2], Option<u8>);

impl Saved for Custom {
    fn write(&self, writer: &mut Writer) {
        writer.bytes(&self.0.to_le_bytes());
        writer.put(&self.1);
        self.2.inspect(|extra| writer.put(extra));
    }

    fn read(reader: &mut Reader) -> Option<Self> {
        let (number, mut pair) = (u32::read(reader)?, [0; 2]);
        reader.bytes(&mut pair)?;
        Some(Self(number, pair, reader.get().ok()))
    }
}

#[test]
fn custom_saved_impl_is_loaded_skipped_and_reordered_as_one_field() {
    saved_struct!(Old { first: Custom, removed: Custom, last: Custom });
    saved_struct!(New { last: Custom, first: Custom });
    let (first, last) = (Custom(0x4342_4140, [0x80, 0x42], None), Custom(7, [1, 2], Some(3)));
    assert_eq!(
        save_and_load("custom", &Old { first, removed: last, last }),
        Ok(New { last, first })
    );
}

#[test]
fn load_with_fails_even_if_callback_ignores_mismatch() {
    saved_struct!(Retyped { lives: u32, gold: u8 });
    create_save_directory("ignored");
    SLOT.save(&(ORIGINAL, 9_u32)).unwrap();
    let result =
        SLOT.load_with(|reader| Ok((reader.get::<Retyped>().ok(), reader.get::<u32>().ok())));
    assert_mismatch(result, "gold", Mismatch::ChangedType);
}
