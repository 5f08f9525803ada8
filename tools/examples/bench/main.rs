//! `make bench`: measures the workloads in `bench/` and the example games' frame rates, and prints
//! each result beside its target. Each argument is a prefix that selects measurements by name.

mod games;
mod table;
mod workloads;

use std::path::{Path, PathBuf};

use cargo_treize::Result;

fn main() -> Result<()> {
    let filters: Vec<String> = std::env::args().skip(1).collect();
    let filters: Vec<&str> = filters.iter().map(String::as_str).collect();
    if filters.is_empty() || !filters.iter().all(|filter| filter.starts_with(games::NAME_PREFIX)) {
        workloads::measure_and_report(&filters)?;
    }
    games::measure_and_report(&filters)
}

/// Resolves `path` against the root of the repository.
fn get_repository_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}
