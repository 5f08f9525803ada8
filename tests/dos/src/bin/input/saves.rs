//! Save files under injected DOS and disk faults.

use treize::fs::{self, Fault, File};
use treize::prelude::*;
use treize::save::SaveFile;

use crate::fault_injection::{self, InjectedFault};

const SLOT: SaveFile = SaveFile::new("SLOT", 1);

/// The payload lengths. A save holds its length, and that many bytes derived from the length.
const SMALL_LEN: u16 = 700;
const LARGE_LEN: u16 = 5000;

fn save(file: SaveFile, len: u16) -> Result<(), Error> {
    file.save_with(|writer| {
        writer.put(&len);
        (0..len / 100).for_each(|index| writer.bytes(&[(index + len) as u8; 100]));
    })
}

fn load(file: SaveFile) -> Result<Option<u16>, Error> {
    file.load_with(|reader| {
        let len: u16 = reader.get()?;
        for index in 0..len / 100 {
            assert!(
                reader.get::<[u8; 100]>()? == [(index + len) as u8; 100],
                "block {index} of a {len}-byte save has the wrong bytes"
            );
        }
        Ok(len)
    })
}

#[derive(Clone, Copy)]
enum InitialState {
    Missing,
    Intact,
    NoBackup,
    OnlyBackup,
}

/// The test cases: the files' initial state, the old payload length and the new payload length.
const CASES: [(InitialState, Option<u16>, u16); 5] = [
    (InitialState::Missing, None, LARGE_LEN),
    (InitialState::Intact, Some(SMALL_LEN), LARGE_LEN),
    (InitialState::Intact, Some(LARGE_LEN), SMALL_LEN),
    (InitialState::NoBackup, Some(SMALL_LEN), LARGE_LEN),
    (InitialState::OnlyBackup, Some(SMALL_LEN), LARGE_LEN),
];

fn prepare_files(state: InitialState, old: Option<u16>) -> Result<(), Error> {
    SLOT.remove()?;
    old.map_or(Ok(()), |old| save(SLOT, old))?;
    match state {
        InitialState::NoBackup => fs::remove("SLOT.SA2"),
        InitialState::OnlyBackup => File::create("SLOT.SAV")?.write(b"TRZS"),
        InitialState::Missing | InitialState::Intact => Ok(()),
    }
}

/// Injects `fault` at each call of each case, and prints how often the old and the new payload
/// survived.
fn inject_at_every_call(
    fault: InjectedFault,
    mut after_each: impl FnMut() -> Result<(), Error>,
) -> Result<(), Error> {
    let mut outcome_counts = [0; 2];
    for (case, (state, old, new)) in CASES.into_iter().enumerate() {
        for call in 1.. {
            prepare_files(state, old)?;
            let (result, was_injected) =
                fault_injection::run_with_fault(fault, call, || save(SLOT, new));
            let loaded = load(SLOT);
            // After a power cut, the program would never see the result.
            let must_be_new = !was_injected || result.is_ok() && fault != InjectedFault::PowerCut;
            assert!(
                loaded == Ok(Some(new)) || loaded == Ok(old) && !must_be_new,
                "fault {} at call {call} of case {case}: {result:?}, then {loaded:?}",
                fault as u8
            );
            outcome_counts[usize::from(loaded != Ok(old))] += 1;
            after_each()?;
            if !was_injected {
                break;
            }
        }
    }
    println!("{} {}", outcome_counts[0], outcome_counts[1]);
    Ok(())
}

pub fn fail_every_call() -> Result<(), Error> {
    for fault in [
        InjectedFault::FailBeforeCall,
        InjectedFault::FailAfterCall,
        InjectedFault::ShortWrite,
        InjectedFault::TornWrite,
    ] {
        inject_at_every_call(fault, || Ok(()))?;
    }
    let mut load_counts = [0; 2];
    for call in 1.. {
        let (loaded, was_injected) =
            fault_injection::run_with_fault(InjectedFault::FailBeforeCall, call, || load(SLOT));
        assert!(
            loaded == Ok(Some(LARGE_LEN)) || was_injected && loaded.is_err(),
            "load, call {call}"
        );
        load_counts[usize::from(loaded.is_ok())] += 1;
        if !was_injected {
            break;
        }
    }
    println!("{} {}", load_counts[0], load_counts[1]);
    Ok(())
}

pub fn cut_power_at_every_write() -> Result<(), Error> {
    // If a power cut left the directory and the FAT inconsistent, two files would be cross-linked.
    let other = SaveFile::new("OTHER", 1);
    inject_at_every_call(InjectedFault::PowerCut, || {
        save(other, 1300)?;
        save(SLOT, 2100)?;
        assert!(load(SLOT)? == Some(2100), "a save after the power cut did not load");
        fs::remove("OTHER.SA2")?;
        assert!(load(other)? == Some(1300), "the save OTHER was corrupted");
        other.remove()
    })?;

    // As a control, the same power cuts must be able to corrupt a file that is overwritten in
    // place.
    let write = |byte| File::create("PLAIN")?.write(&[byte; 3000]);
    let mut corruption_counts = [0; 2];
    for call in 1..6 {
        write(1)?;
        let _ = fault_injection::run_with_fault(InjectedFault::PowerCut, call, || write(2));
        let mut bytes = [0; 3000];
        let read = File::open("PLAIN").and_then(|mut file| file.read_exact(&mut bytes));
        corruption_counts
            [usize::from(read.is_err() || bytes != [1; 3000] && bytes != [2; 3000])] += 1;
    }
    println!("{}", corruption_counts[1]);
    Ok(())
}

const FLOPPY: SaveFile = SLOT.in_folder("A:\\");

fn print_result(step: &str, result: Result<(), Error>) {
    println!("{step}: {result:?} {:?}", load(FLOPPY));
}

pub fn save_to_full_floppy() -> Result<(), Error> {
    let other = SaveFile::new("KEPT", 1).in_folder("A:");
    save(FLOPPY, SMALL_LEN)?;
    save(other, LARGE_LEN)?;
    let mut filler = File::create("A:\\FILLER")?;
    let full = (0..).find_map(|_| filler.write(&[0; 9216]).err());
    assert!(matches!(full, Some(Error::File { fault: Fault::DiskFull, .. })));
    while filler.write(&[0; 512]).is_ok() {}
    filler.close()?;
    print_result("same size", save(FLOPPY, SMALL_LEN + 100));
    print_result("larger", save(FLOPPY, LARGE_LEN));
    fs::remove("A:\\KEPT.SA2")?;
    print_result("room for one copy", save(FLOPPY, LARGE_LEN));
    FLOPPY.remove()?;
    print_result("first, with room for one copy", save(FLOPPY, LARGE_LEN));
    other.remove()?;
    print_result("room for both", save(FLOPPY, LARGE_LEN));
    Ok(())
}

pub fn save_to_protected_floppy() -> Result<(), Error> {
    let _game = Game::new(&Palette::BLACK)?;
    print_result("save", save(FLOPPY, LARGE_LEN));
    print_result("remove", FLOPPY.remove());
    print_result("hard disk", save(SLOT, LARGE_LEN));
    Ok(())
}

/// Adds each cell's index to that cell of a saved map. Prints one cell, and the load and save times
/// in milliseconds.
pub fn increment_saved_map() -> Result<(), Error> {
    let timer = treize::game::Timer::open()?;
    let start = timer.ticks();
    let saved = SLOT.load()?;
    let load_ticks = timer.ticks() - start;
    let mut map = saved.map_or_else(|| FarArray::new(256 * 256, 0_u16), Ok)?;
    (0..map.len())
        .for_each(|index| map.update(index, |cell| *cell = cell.wrapping_add(index as u16)));
    let start = timer.ticks();
    SLOT.save(&map)?;
    println!("{} {} {}", map.get(40_000), load_ticks * 25 / 14, (timer.ticks() - start) * 25 / 14);
    Ok(())
}
