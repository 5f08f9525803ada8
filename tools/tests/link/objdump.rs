//! Compares the decoder's instruction boundaries with those of GNU `objdump`.

use std::collections::BTreeSet;
use std::fs;

use cargo_treize::base::external::OBJDUMP;
use cargo_treize::link::x86;

use crate::common::commands::assert_succeeds;
use crate::get_temp_path;

/// Asserts that the decoder and `objdump` find the same instruction boundaries in `code`, and
/// returns the instruction count.
pub fn assert_boundaries_match(name: &str, code: &[u8]) -> usize {
    let path = get_temp_path(name).with_extension("bin");
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, code).unwrap();
    let options = ["-D", "-z", "--no-show-raw-insn", "-bbinary", "-mi386", "-Mi8086"];
    let listing = assert_succeeds(OBJDUMP.create_command().unwrap().args(options).arg(&path));
    let mut objdump_lines = listing.lines().filter_map(|line| {
        let (address, text) = line.trim_start().split_once(":\t")?;
        Some((usize::from_str_radix(address, 16).ok()?, text))
    });
    let (mut count, mut previous) = (0, (&code[..0], ""));
    for instruction in x86::decode_all(code).map(Result::unwrap) {
        let (offset, text) = objdump_lines.next().expect("objdump ends early");
        let bytes = &code[instruction.offset..instruction.end()];
        assert_eq!(instruction.offset, offset, "{name}: the length of {previous:02X?}");
        assert!(!text.contains("(bad)"), "{name}: {bytes:02X?} is not an instruction");
        (count, previous) = (count + 1, (bytes, text));
    }
    assert_eq!(objdump_lines.next(), None, "{name}: the length of {previous:02X?}");
    count
}

#[test]
fn decoder_matches_objdump_on_every_opcode() {
    let prefixes: [&[u8]; 7] =
        [&[], &[0x66], &[0x67], &[0x67, 0x66], &[0x26], &[0xF3, 0x66], &[0x64, 0x66, 0x67]];
    let opcodes = (0..=0xFF).flat_map(|byte| [vec![byte], vec![0x0F, byte]]);
    let mut accepted = BTreeSet::new();
    for opcode in opcodes.filter(|opcode| !x86::PREFIXES.contains(&opcode[0]) && opcode != &[0x0F])
    {
        for prefix in prefixes {
            // Of the SIB bytes, only a base of 5 changes the length.
            for (modrm, sib) in (0..=0xFF).flat_map(|modrm| [(modrm, 0x24), (modrm, 0x8D)]) {
                let bytes = [prefix, &opcode, &[modrm, sib], &[0x11; 8]].concat();
                if let Some(Ok(instruction)) = x86::decode_all(&bytes).next() {
                    let is_distinct = instruction.modrm.is_some() || modrm == 0;
                    accepted.extend(is_distinct.then(|| bytes[..instruction.len].to_vec()));
                }
            }
        }
    }
    let code: Vec<u8> = accepted.iter().flatten().copied().collect();
    assert_eq!(assert_boundaries_match("sweep", &code), accepted.len());
    assert!(accepted.len() > 150_000, "only {} forms", accepted.len());
}
