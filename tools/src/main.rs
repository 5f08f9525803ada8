//! `cargo treize`: builds and runs Treize games.

#[macro_use]
mod console;

mod arguments;
mod commands;
mod help;
mod new;
mod progress;
mod setup;

use std::env;
use std::process::ExitCode;

use arguments::Request;
use cargo_treize::Result;

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            print_error_line!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<()> {
    match Request::parse(env::args_os().skip(1).collect())? {
        Request::Help(None) => console::write(&help::format_overview()),
        Request::Help(Some(command)) => console::write(&help::format_command_page(command)),
        Request::Version => print_line!("cargo-treize {}", env!("CARGO_PKG_VERSION")),
        Request::Run(arguments) => (arguments.command.run)(&arguments),
    }
}
