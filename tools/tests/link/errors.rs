//! Link errors for unsupported instructions and exceeded limits.

use cargo_treize::link::Format;
use treize::math::Rng;

use crate::{assert_build_fails, generator};

#[test]
fn non_386_instruction_or_data_in_code_returns_error() {
    for (name, assembly, reason) in [
        ("i486", "xadd ax, ax", "an instruction that a 386 does not have"),
        ("x87", "fninit", "needs an FPU"),
        // This data byte decodes as a `mov` whose operand is the first `nop`.
        ("data", "jmp 2f; .byte 0xB0; 2: nop; nop", "data among its code"),
    ] {
        let items =
            format!("#[inline(never)] fn unsupported() {{ unsafe {{ asm!(\"{assembly}\") }} }}");
        let function = format!("`{name}::unsupported`");
        assert_build_fails(name, Format::Exe, &items, "unsupported()", &[&function, reason]);
    }
}

#[test]
fn near_data_over_64_kb_returns_error() {
    let items =
        "static TABLE: [u8; 40_000] = [1; 40_000]; static mut GRID: [u8; 30_000] = [0; 30_000];";
    let phrases = ["share 64 KB", "40000  near::TABLE\n    30000  near::GRID"];
    assert_build_fails("near", Format::Exe, items, "black_box((&TABLE, &raw mut GRID))", &phrases);
}

#[test]
fn code_over_com_or_memory_limit_returns_error() {
    for (name, format, count, limit) in
        [("com", Format::Com, 2, "Build an EXE"), ("exe", Format::Exe, 13, "DOS has 620 KB")]
    {
        let function = |index| {
            let size = 40_000 + index;
            format!(
                "#[unsafe(naked)] extern \"C\" fn padding{index}() \
                 {{ naked_asm!(\".fill {size}, 1, 0x90\") }}"
            )
        };
        let items: String = (0..count).map(function).collect();
        let main: String = (0..count).map(|index| format!("padding{index}();")).collect();
        let largest = format!("items:\n    {}  {name}::padding{}\n", 40_000 + count - 1, count - 1);
        assert_build_fails(name, format, &items, main.trim_end_matches(';'), &[limit, &largest]);
    }
}

#[test]
fn undefined_symbol_returns_error() {
    let items =
        "unsafe extern \"C\" { safe fn getchar(); } #[inline(never)] fn ask() { getchar() }";
    let phrases = ["`getchar` is not defined", "`libc::ask`"];
    assert_build_fails("libc", Format::Exe, items, "ask()", &phrases);
}

#[test]
fn function_over_jump_range_returns_error_with_hint() {
    let body = generator::generate_scramble(&mut Rng::new(13), 2100);
    let main =
        format!("while black_box(false) {{ let x = black_box(1_u32); {body} black_box(x); }}");
    assert_build_fails("long", Format::Exe, "", &main, &["over 32 KB", "#[inline(never)]"]);
}
