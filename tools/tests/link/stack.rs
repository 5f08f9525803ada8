//! Stack depth analysis and stack size limits.

use cargo_treize::cargo::{Build, OptLevel};
use cargo_treize::emulator::{Emulator, Job};
use cargo_treize::link::{
    Format, {self},
};

use crate::common::{parse_numbers, run_and_read_stdout};
use crate::{
    assert_build_fails, create_build_at_level, create_no_std_package, generator, is_level_tested,
};

#[test]
fn stack_depth_estimate_is_a_tight_upper_bound() {
    let game = create_no_std_package("chain", &generator::generate_call_chain(13, 60));
    let (mut job, mut bounds) = (Job::new(), Vec::new());
    for level in OptLevel::ALL.into_iter().filter(|&level| is_level_tested(level)) {
        let (name, linked) =
            (format!("{}.EXE", level.name()), game.build(&create_build_at_level(level)).unwrap());
        job = job.file(&name, linked.bytes).run(&name, &[]);
        bounds.push(linked.report.stack_depth - link::STACK_RESERVE);
    }
    let outcome = Emulator::dosbox_x().run(&job).unwrap();
    for (run, bound) in outcome.runs().iter().zip(bounds) {
        let used: usize = run.text().trim().parse().unwrap();
        println!("{used} bytes used, {bound} estimated");
        assert!((used..used * 3 / 2).contains(&bound), "{used} bytes used, {bound} estimated");
    }
}

#[test]
fn frame_larger_than_stack_returns_error() {
    let items = "#[inline(never)] fn use_stack() { black_box(&mut [0_u8; 70_000]); }";
    let main = "black_box(use_stack as fn())()";
    assert_build_fails("frame", Format::Exe, items, main, &["the stack has", "frame::use_stack"]);
}

#[test]
fn stack_size_macro_limits_stack_and_frees_remaining_memory() {
    let items = "treize::stack_size!(4000);
        #[inline(never)] fn use_stack() { black_box(&mut [0_u8; 5000]); }";
    assert_build_fails(
        "small",
        Format::Exe,
        items,
        "use_stack()",
        &["the stack has 40", "small::use_stack"],
    );

    let free = [("maximum", ""), ("limited", "treize::stack_size!(4096);")].map(|(name, items)| {
        let main = "fn main() { treize::println!(\"{}\", treize::far::largest_free()) }";
        let linked = create_no_std_package(name, &format!("{items}\n{main}"))
            .build(&Build::default())
            .unwrap();
        let job = Job::new().file("A.EXE", linked.bytes).run("A.EXE", &[]);
        let [free] = parse_numbers(&run_and_read_stdout(&Emulator::dosbox_x(), &job));
        (free as usize, linked.report.stack)
    });
    let [(maximum_free, maximum_stack), (limited_free, limited_stack)] = free;
    assert!((4096..4112).contains(&limited_stack));
    assert_eq!(limited_free - maximum_free, maximum_stack - limited_stack);
}

#[test]
fn deep_or_unbounded_sound_interrupt_stack_returns_error() {
    for (name, work, phrases) in [
        ("deep", "black_box(&mut [0_u8; 600]);", ["sound interrupt's stack has", "deep::work"]),
        (
            "recursive",
            "if black_box(false) { work(); black_box(()); }",
            ["no bound", "`recursive::work`"],
        ),
        ("indirect", "black_box(main as fn())(); black_box(());", ["no bound", "`indirect::work`"]),
    ] {
        let items = format!(
            "#[inline(never)] extern \"C\" fn work() {{ {work} }}
             #[unsafe(naked)] extern \"C\" fn handler() {{
                 naked_asm!(\"mov esp, offset {{}}\", \"call {{}}\", \"iret\", sym treize_handler_stack, sym work)
             }}
             unsafe extern \"C\" {{ static treize_handler_stack: u8; }}"
        );
        let main = "black_box(handler as extern \"C\" fn())";
        assert_build_fails(name, Format::Exe, &items, main, &phrases);
    }
}
