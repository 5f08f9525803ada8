//! A program of several segments, with every form of call.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use cargo_treize::cargo::{Game, OptLevel};
use cargo_treize::emulator::Job;
use cargo_treize::link::x86::{
    Flow, Instruction, {self},
};
use cargo_treize::link::{
    Format, {self},
};
use object::read::elf::ElfFile32;
use object::{LittleEndian, Object, ObjectSection, SectionKind};

use crate::{common, create_build_at_level, create_no_std_package, generator, objdump};

const KB: usize = 1024;

#[test]
fn multi_segment_program_matches_host_at_level_s() {
    assert_big_program_matches_host(OptLevel::S);
}

#[test]
#[ignore = "part of `make test-full`"]
fn multi_segment_program_matches_host_at_level_z_in_full_run() {
    assert_big_program_matches_host(OptLevel::Z);
}

#[test]
#[ignore = "part of `make test-full`"]
fn multi_segment_program_matches_host_at_level_3_in_full_run() {
    assert_big_program_matches_host(OptLevel::Three);
}

fn assert_big_program_matches_host(level: OptLevel) {
    static GAME: LazyLock<Game> =
        LazyLock::new(|| create_no_std_package("big", &generator::generate_big_program(13)));
    let (name, build) = (format!("big-{}", level.name()), create_build_at_level(level));
    let elf = GAME.compile(&build).unwrap();
    let link::Linked { bytes: exe, report, .. } = link::link(&elf, Format::Exe).unwrap();
    assert!(report.code > 250 * KB && report.code_segments >= 4, "{report}");

    let single_caller_size = extract_code(&elf, "once_").len();
    assert!(single_caller_size > 100 * KB, "only {single_caller_size} bytes are called once");
    let compiled = extract_code(&elf, "");
    let (image, relocations) = parse_exe(&exe);
    let linked = &image[..report.code];
    let instructions = objdump::assert_boundaries_match(&name, &compiled);
    objdump::assert_boundaries_match(&name, linked);
    println!("{name}: {instructions} instructions\n{report}");

    let found = collect_near_forms(&compiled);
    assert!(NEAR_FORMS.iter().all(|form| found.contains(form)), "only {found:?}");
    assert_eq!(collect_near_forms(linked), BTreeSet::new());
    let pointers_in_data = relocations.iter().filter(|&&offset| offset >= report.code).count();
    assert!(pointers_in_data > 300, "only {pointers_in_data} pointers to code in data");
    let (unconditional, conditional) = count_far_tail_calls(linked);
    assert!(
        unconditional > 0 && conditional > 0,
        "{unconditional} unconditional and {conditional} conditional tail calls"
    );

    let expected = common::run_on_host(&GAME, &build, &[]);
    assert!(expected.ends_with("escape: true\n"), "{expected}");
    let job = Job::new().file("BIG.EXE", exe).run("BIG.EXE", &["overflow"]).run("BIG.EXE", &[]);
    for emulator in common::list_emulators() {
        let outcome = emulator.run(&job).unwrap();
        let [overflow, run] = outcome.runs() else { unreachable!() };
        assert!(overflow.text().starts_with("Stack overflow"), "in {emulator}: {overflow:?}");
        assert_eq!((run.code, run.text()), (0, expected.clone()), "in {emulator}");
    }
}

/// Returns the load image of `exe`, and the image offset of each relocation.
fn parse_exe(exe: &[u8]) -> (&[u8], Vec<usize>) {
    let read_word = |offset: usize| usize::from(u16::from_le_bytes([exe[offset], exe[offset + 1]]));
    let (count, header_paragraphs, table) = (read_word(6), read_word(8), read_word(24));
    let relocations = (table..)
        .step_by(4)
        .take(count)
        .map(|offset| read_word(offset) + read_word(offset + 2) * 16);
    (&exe[header_paragraphs * 16..], relocations.collect())
}

/// Returns the concatenated code of the functions whose names contain `name_part`.
fn extract_code(elf: &[u8], name_part: &str) -> Vec<u8> {
    let elf = ElfFile32::<LittleEndian>::parse(elf).unwrap();
    let functions = elf.sections().filter(|section| section.kind() == SectionKind::Text);
    let named = functions.filter(|section| section.name().unwrap().contains(name_part));
    named.flat_map(|section| section.data().unwrap().to_vec()).collect()
}

fn decode_instructions(code: &[u8]) -> Vec<Instruction> {
    x86::decode_all(code).map(Result::unwrap).collect()
}

/// The instruction forms that must be rewritten in a multi-segment program.
const NEAR_FORMS: [&str; 8] =
    ["call", "ret", "ret n", "call [m]", "jmp [table]", "call r", "jmp r", "bswap"];

fn collect_near_forms(code: &[u8]) -> BTreeSet<&'static str> {
    let form = |instruction: &Instruction| match instruction.flow() {
        Flow::Call => Some("call"),
        Flow::Return => Some(if instruction.immediate == 0 { "ret" } else { "ret n" }),
        Flow::CallThroughMemory => Some("call [m]"),
        Flow::JumpThroughMemory if instruction.modrm == Some(0x24) => Some("jmp [table]"),
        Flow::JumpThroughMemory => Some("jmp [m]"),
        Flow::CallThroughRegister(_) => Some("call r"),
        Flow::JumpThroughRegister(_) => Some("jmp r"),
        Flow::Jump | Flow::Other => instruction.swapped_register().map(|_| "bswap"),
    };
    decode_instructions(code).iter().filter_map(form).collect()
}

/// Counts the unconditional and the conditional jumps to a far jump, excluding stack checks.
fn count_far_tail_calls(code: &[u8]) -> (usize, usize) {
    const FAR_JUMP: u16 = 0xEA;
    const JUMP: u16 = 0xE9;
    const CMP_SP: [u8; 2] = [0x81, 0xFC];
    let all = decode_instructions(code);
    let opcodes: BTreeMap<_, _> =
        all.iter().map(|instruction| (instruction.offset as isize, instruction.opcode)).collect();
    let (unconditional, conditional): (Vec<&[Instruction]>, Vec<_>) = all
        .windows(2)
        .filter(|pair| pair[1].flow() == Flow::Jump && !code[pair[0].offset..].starts_with(&CMP_SP))
        .filter(|pair| pair[1].destination().and_then(|to| opcodes.get(&to)) == Some(&FAR_JUMP))
        .partition(|pair| pair[1].opcode == JUMP);
    (unconditional.len(), conditional.len())
}
