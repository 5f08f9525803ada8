//! File operations, in the current directory and its subdirectory `SUB`.

use core::array;

use treize::fs::{self, Fault, File};
use treize::prelude::*;
use treize::save::SaveFile;

const LEN: usize = 150_000;

fn expected_byte(position: usize) -> u8 {
    (position % 251) as u8
}

#[track_caller]
fn assert_fault<T>(result: Result<T, Error>, expected: Fault) {
    match result.err() {
        Some(Error::File { fault, .. }) if fault == expected => {}
        other => panic!("{other:?} instead of {expected:?}"),
    }
}

pub fn check() -> Result<(), Error> {
    let mut file = File::create("data.bin")?;
    for start in (0..LEN).step_by(1000) {
        file.write(&array::from_fn::<_, 1000, _>(|index| expected_byte(start + index)))?;
    }
    file.seek(10)?;
    file.write(&[])?;
    assert_eq!(file.seek_end()?, LEN as u32, "an empty write truncated the file");
    file.close()?;

    check_reads()?;
    check_paths()?;
    check_open_file_is_locked()?;
    // 30 files exceed DOS's handle limit, unless dropping a `File` closes its handle.
    (0..30).try_for_each(|_| File::create("EMPTY").map(drop))
}

fn check_reads() -> Result<(), Error> {
    let (mut file, mut bytes) = (File::open("DATA.BIN")?, [0; 4]);
    file.seek(70_000)?;
    file.read_exact(&mut bytes)?;
    assert_eq!(bytes, array::from_fn(|index| expected_byte(70_000 + index)));
    file.seek(LEN as u32 - 3)?;
    assert_eq!([file.read(&mut bytes)?, file.read(&mut bytes)?], [3, 0]);
    assert_fault(file.read_exact(&mut bytes), Fault::CutShort);
    assert_fault(file.write(&bytes), Fault::Denied);

    let mut far = FarArray::new(LEN + 100, 0xFF)?;
    file.seek(0)?;
    assert_eq!(file.read_far(&mut far, 7..70_007)?, 70_000);
    assert_eq!(file.read_far(&mut far, 70_007..LEN + 100)?, LEN - 70_000);
    assert!(
        far.iter().eq([0xFF; 7].into_iter().chain((0..LEN).map(expected_byte)).chain([0xFF; 93]))
    );
    Ok(())
}

fn check_paths() -> Result<(), Error> {
    File::create("OTHER")?.write(b"13")?;
    assert_fault(fs::rename("DATA.BIN", "OTHER"), Fault::Denied);
    fs::rename("DATA.BIN", "sub/moved.bin")?;
    assert_eq!(File::open("SUB\\..\\SUB\\MOVED.BIN")?.seek_end()?, LEN as u32);
    assert_eq!(File::create("SUB\\MOVED.BIN")?.seek_end()?, 0);
    fs::remove("SUB\\MOVED.BIN")?;

    for missing_path in ["DATA.BIN", "SUB\\MOVED.BIN", "NOWHERE\\A", "Q:\\A"] {
        assert_fault(File::open(missing_path), Fault::NotFound);
        assert_fault(fs::remove(missing_path), Fault::NotFound);
        assert_fault(fs::rename(missing_path, "NEW"), Fault::NotFound);
    }
    assert_fault(File::create("NOWHERE\\A"), Fault::NotFound);
    assert_fault(File::open("SUB"), Fault::Denied);
    for invalid_path in
        ["", "NINECHARS", "A.FOUR", "A.B.C", "A B", "*.*", "SUB\\", "nul.txt", "É", "A\0B"]
    {
        assert_fault(File::create(invalid_path), Fault::BadName);
    }
    println!("{}", File::open("sub/gone.sav").err().unwrap());
    Ok(())
}

fn check_open_file_is_locked() -> Result<(), Error> {
    const PATH_ALIASES: [&str; 4] =
        ["SUB\\B.SAV", "sub/b.sav", ".\\SUB\\.\\B.SAV", "SUB/../SUB/B.SAV"];
    let mut writer = File::create(PATH_ALIASES[0])?;
    writer.write(b"scratch data")?;
    let reader = File::open(PATH_ALIASES[3])?;
    // The file stays open until its last handle is closed.
    for file in [writer, reader] {
        for path in PATH_ALIASES {
            assert_fault(fs::remove(path), Fault::InUse);
            assert_fault(fs::rename(path, "NEW"), Fault::InUse);
            assert_fault(File::create(path), Fault::InUse);
        }
        assert_fault(SaveFile::new("B", 1).in_folder("SUB").remove(), Fault::InUse);
        assert_fault(SaveFile::new("B", 1).in_folder("SUB").save(&1_u8), Fault::InUse);
        assert_fault(fs::rename("SUB", "MOVED"), Fault::Denied);
        File::create("B.SAV")?.close()?;
        fs::remove("B.SAV")?;
        file.close()?;
    }
    assert_eq!(File::open(PATH_ALIASES[1])?.seek_end()?, 12);
    fs::remove(PATH_ALIASES[2])
}

/// Checks that an open file is recognised by drive and root paths, which exist only on DOS.
pub fn check_open_file_path_aliases() -> Result<(), Error> {
    // Under FreeDOS, closing a removed file would erase the save that took its directory entry.
    const SLOT: SaveFile = SaveFile::new("SLOT", 1);
    File::create("A.TMP")?.close()?;
    let mut log = File::create("B.TMP")?;
    log.write(b"scratch data")?;
    fs::remove("A.TMP")?;
    for path in ["B.TMP", "C:B.TMP", "\\B.TMP", "c:/sub/../b.tmp"] {
        assert_fault(fs::remove(path), Fault::InUse);
    }
    SLOT.save(&5000_u32)?;
    drop(log);
    assert_eq!(SLOT.load()?, Some(5000_u32));
    Ok(())
}

pub fn check_disk_full(path: &str) -> Result<(), Error> {
    let (mut file, block) = (File::create(path)?, [0; 16 * 1024]);
    assert_fault((0..200).try_for_each(|_| file.write(&block)), Fault::DiskFull);
    file.close()?;
    fs::remove(path)
}
