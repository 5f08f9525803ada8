//! Runs the asset step.

fn main() -> cargo_treize::Result<()> {
    cargo_treize::assets::build()
}
