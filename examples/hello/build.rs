//! Runs the asset pipeline.

fn main() -> cargo_treize::Result<()> {
    cargo_treize::assets::build()
}
