//! Unusual code links correctly or returns an error. The post-linker never panics.

use cargo_treize::cargo::Build;
use cargo_treize::emulator::Job;
use cargo_treize::link::{
    Format, {self},
};
use object::read::elf::ElfFile32;
use object::{LittleEndian, Object, ObjectSection, SectionKind};
use treize::math::Rng;

use crate::{assert_build_fails, common, create_no_std_package};

const MIX_FUNCTION: &str = "#[inline(never)] fn mix(sum: &mut u32, x: u32, y: u32) \
                            { *sum = sum.wrapping_mul(x) ^ core::hint::black_box(y) }";

/// Returns statements without branches, whose `bswap` is `call_count` calls before its thunk.
fn generate_long_body(call_count: usize) -> String {
    let calls = "mix(&mut sum, 100_001, 70_000);".repeat(call_count);
    format!(
        "let mut sum = core::hint::black_box(1_u32).swap_bytes(); {calls} \
         treize::println!(\"{{sum}}\")"
    )
}

#[test]
fn thunk_over_32_kb_from_its_caller_runs_in_both_call_models() {
    const CALL_COUNT: usize = 5184;
    let expected = (0..CALL_COUNT).fold(1_u32 << 24, |sum, _| sum.wrapping_mul(100_001) ^ 70_000);
    let padding = "#[unsafe(naked)] extern \"C\" fn pad() \
                   { core::arch::naked_asm!(\".fill 40000, 1, 0x90\", \"ret\") }";
    for (name, call, segment_count) in [("nearlong", "", 1), ("farlong", "pad();", 2)] {
        let body = generate_long_body(CALL_COUNT);
        let source = format!(
            "#![allow(dead_code)]\n{MIX_FUNCTION}\n{padding}\nfn main() {{ {call} {body} }}"
        );
        let linked = create_no_std_package(name, &source).build(&Build::default()).unwrap();
        assert!(linked.report.code > 40_000, "{}", linked.report);
        assert_eq!(linked.report.code_segments, segment_count);
        let job = Job::new().file("LONG.EXE", linked.bytes).run("LONG.EXE", &[]);
        for emulator in common::list_emulators() {
            assert_eq!(common::run_and_read_stdout(&emulator, &job), format!("{expected}\n"));
        }
    }
}

#[test]
fn function_over_one_segment_returns_error() {
    let phrases = ["`huge::main` is", "a segment holds 65504", "#[inline(never)]"];
    assert_build_fails("huge", Format::Exe, MIX_FUNCTION, &generate_long_body(12_000), &phrases);
}

#[test]
fn over_65535_relocations_return_error() {
    let define_caller = |index: usize| {
        format!(
            "#[unsafe(naked)] extern \"C\" fn call{index}() \
             {{ naked_asm!(\".rept 10000\", \"call {{}}\", \".endr\", \"ret\", sym callee) }}"
        )
    };
    let items: String = (0..7).map(define_caller).collect();
    let items = items + "extern \"C\" fn callee() {}";
    let main: Vec<String> = (0..7).map(|index| format!("call{index}()")).collect();
    assert_build_fails("relocs", Format::Exe, &items, &main.join(";"), &["65535 relocations"]);
}

#[test]
fn mutated_code_and_addends_never_panic() {
    let source = "use core::hint::black_box;\n\
        #[inline(never)] fn recurse(n: u32) -> u32 \
        { if n < 2 { n } else { recurse(n - 1).swap_bytes() ^ recurse(n - 2) } }\n\
        fn main() {\n\
            black_box((recurse as *const u8).wrapping_add(1));\n\
            treize::println!(\"{}\", black_box(recurse as fn(u32) -> u32)(5));\n\
        }";
    let overlaid_source = source.replace("fn main()", "fn run()")
        + "fn main() -> Result<(), treize::Error> { treize::overlay(|| { run(); Ok(()) }) }";
    for (name, source) in [("mutated", source), ("overlaid", &overlaid_source)] {
        let elf = create_no_std_package(name, source).compile(&Build::default()).unwrap();
        link::link(&elf, Format::Exe).unwrap();
        let file = ElfFile32::<LittleEndian>::parse(&*elf).unwrap();
        let code_offsets: Vec<u64> = (file.sections())
            .filter(|section| section.kind() == SectionKind::Text)
            .filter_map(|section| section.file_range())
            .flat_map(|(start, len)| start..start + len)
            .collect();
        let case_count: u32 = if common::is_full_run() { 3000 } else { 150 };
        let links_after_mutation = |seed: &u32| {
            let (mut rng, mut elf) = (Rng::new(*seed), elf.clone());
            for _ in 0..rng.range(1..=3) {
                let offset = code_offsets[rng.below(code_offsets.len() as u32) as usize];
                elf[offset as usize] = rng.below(256) as u8;
            }
            link::link(&elf, Format::Exe).is_ok()
        };
        let linked_count = (0..case_count).filter(links_after_mutation).count() as u32;
        assert!((10..case_count - 10).contains(&linked_count), "{linked_count} cases linked");
    }
}
