//! Checks whose results must match on the host and on DOS. The first argument selects the mode.
#![no_std]

mod far;
mod files;
mod math;
mod memory_routines;

use treize::prelude::*;

fn main() -> Result<(), Error> {
    let args = treize::args();
    let mut arguments = args.iter();
    match arguments.next().unwrap_or_default() {
        "far" => far::check_arrays()?,
        "memory" => far::check_out_of_memory()?,
        "beyond" => far::access_out_of_bounds(arguments.next().unwrap_or_default())?,
        "math" => math::print_digests(),
        "routines" => memory_routines::check(),
        "files" => files::check()?,
        "open-files" => files::check_open_file_path_aliases()?,
        "fill" => files::check_disk_full(arguments.next().unwrap_or_default())?,
        "echo" => arguments.for_each(|argument| println!("[{argument}]")),
        "exit" => treize::exit(arguments.next().and_then(|code| code.parse().ok()).unwrap()),
        mode => panic!("no mode {mode}"),
    }
    println!("done");
    Ok(())
}
