//! Seeded generators of Rust programs with extreme sizes and call patterns.

use treize::math::Rng;

const SINGLE_CALLER_COUNT: u32 = 110;
const MIXED_FUNCTION_COUNT: u32 = 360;

/// Returns `step_count` statements that scramble `x`, of about 17 bytes of code each.
pub fn generate_scramble(rng: &mut Rng, step_count: u32) -> String {
    let step = |_| {
        let (mask, factor, bits) = (rng.next_u32(), rng.next_u32() | 1, rng.range(1..32));
        format!("let x = (x ^ {mask}).wrapping_mul({factor}).rotate_left({bits});\n")
    };
    (0..step_count).map(step).collect()
}

/// Returns the source of `big.rs`, followed by the generated functions that it calls.
pub fn generate_big_program(seed: u32) -> String {
    let rng = &mut Rng::new(seed);
    let mut source = include_str!("big.rs").to_owned();

    let mut arms = String::new();
    for index in 0..SINGLE_CALLER_COUNT {
        source +=
            &format!("fn once_{index}(x: u32) -> u32 {{\n{} x }}\n", generate_scramble(rng, 60));
        arms += &format!("{index} => once_{index}(x),\n");
    }
    source += &format!(
        "const SINGLE_CALLER_COUNT: u32 = {SINGLE_CALLER_COUNT};\n\
         fn once_of(index: u32, x: u32) -> u32 {{ match index {{\n{arms} _ => x }} }}\n"
    );

    source += "fn f0(x: u32) -> u32 { !x }\n";
    for index in 1..MIXED_FUNCTION_COUNT {
        source += &generate_mixed_function(rng, index);
    }
    // A function whose address is taken gets a stack check, so half are only called directly.
    let names = |first| (first..MIXED_FUNCTION_COUNT).step_by(2).map(|index| format!("f{index}"));
    let pointers = names(0).collect::<Vec<_>>().join(", ");
    let calls: String = names(1).map(|name| format!("let x = x ^ {name}(x);\n")).collect();
    source
        + &format!(
            "static POINTERS: &[fn(u32) -> u32] = &[{pointers}];\n\
             fn call_directly(x: u32) -> u32 {{\n{calls} x }}\n"
        )
}

/// Returns the function `f{index}`, which calls random functions with a lower index.
fn generate_mixed_function(rng: &mut Rng, index: u32) -> String {
    let [a, b] = [(); 2].map(|()| format!("f{}", rng.below(index)));
    let constant = rng.next_u32() | 1;
    let mut items = String::new();
    let result_expression = match index % 13 {
        0 => format!("{a}(x)"),
        1 => {
            items = format!(
                "#[inline(never)] fn either_{index}(x: u32) -> u32 {{\n\
                 if x & 16 == 0 {{ {a}(x) }} else {{ {b}(x) }} }}\n"
            );
            format!("either_{index}(x)")
        }
        2 => {
            let arm =
                |arm| format!("{arm} => {{ {} {a}(x) ^ {arm} }}\n", generate_scramble(rng, 1));
            format!("match x % 9 {{ {} _ => {b}(x) }}", (0..8).map(arm).collect::<String>())
        }
        3 => {
            items = format!(
                "struct S{index}(u32);\n\
                 impl Step for S{index} {{ fn step(&self, x: u32) -> u32 {{ {a}(x ^ self.0) ^ 1 }} }}\n"
            );
            format!("black_box(&S{index}(x >> 3) as &dyn Step).step(x) ^ 2")
        }
        4 => format!("apply(black_box({a}), x) ^ jump_to(black_box(|| {b}({constant})))"),
        5 => format!("recurse(x % 7, {a}(x))"),
        6 => format!("black_box(SPREAD)({a}(x)).fold()"),
        7 => format!(
            "let wide = u64::from(x) * {constant};\n\
             (wide / u64::from({a}(x) | 1) ^ wide.swap_bytes() >> (x & 63)) as u32"
        ),
        8 => format!("((x as f32 / {constant}.0 + 1.5) * (x >> 20) as f32).to_bits() ^ {a}(x)"),
        9 => format!("x ^ (f64::from({a}(x)) * 0.{constant} / (f64::from(x >> 29) + 1.0)) as u32"),
        10 => format!("digest(format_args!(\"{{x:>12}} {{:#x}} {{:?}}\", {a}(x), Some(x as i8)))"),
        11 => format!("hash_sorted(x, {a})"),
        _ => format!("if x.swap_bytes() < {constant} {{ {a}(x).swap_bytes() }} else {{ x }}"),
    };
    let start = generate_scramble(rng, 16);
    format!(
        "{items}#[inline(never)] fn f{index}(x: u32) -> u32 {{\n{start}{result_expression} }}\n"
    )
}

/// Returns a program of `depth` nested direct calls with random frame sizes, which prints the stack
/// use at the innermost call.
pub fn generate_call_chain(seed: u32, depth: u32) -> String {
    let rng = &mut Rng::new(seed);
    let mut source = String::from(
        "use core::hint::black_box;
         #[repr(align(32))] struct Aligned(#[allow(dead_code)] u32);
         #[inline(never)] fn link_0() -> u32 {
             let used: u32;
             unsafe { core::arch::asm!(\"mov {0}, offset __treize_stack_top\", \"sub {0}, esp\", out(reg) used) };
             used
         }\n",
    );
    let mut call = String::from("link_0()");
    for index in 1..=depth {
        let local = match index % 3 {
            0 => "Aligned(1)".into(),
            1 => format!("[0_u8; {}]", rng.below(600)),
            _ => "()".into(),
        };
        let count = rng.below(12);
        let list = |item: fn(u32) -> String| (0..count).map(item).collect::<String>();
        source += &format!(
            "#[inline(never)] fn link_{index}({}) -> u32 {{
                 let mut local = {local};
                 black_box(&mut local);
                 let used = {call};
                 black_box((&mut local, {}));
                 used
             }}\n",
            list(|index| format!("a{index}: u64, ")),
            list(|index| format!("a{index}, ")),
        );
        call = format!("link_{index}({})", list(|index| format!("black_box({index}), ")));
    }
    source + &format!("fn main() {{ treize::println!(\"{{}}\", {call}); }}\n")
}
