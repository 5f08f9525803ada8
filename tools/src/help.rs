//! The `--help` text, generated from the command table.

use crate::commands::{ALL, Command};

pub fn format_overview() -> String {
    let commands = format_columns(ALL.iter().map(|command| (command.name.into(), command.summary)));
    let examples = format_examples(ALL.iter().filter_map(|command| command.examples.first()));
    format!(
        "Builds, runs and tests Treize games for real-mode DOS.\n\n\
         Usage: cargo treize COMMAND [OPTIONS]\n\n\
         Commands:\n{commands}\n\
         Examples:\n{examples}\n\
         `cargo treize COMMAND --help` explains a command, and `--version` prints the version.\n"
    )
}

pub fn format_command_page(command: &Command) -> String {
    let Command { name, summary, usage, details, options, examples, .. } = command;
    let options = options.iter().map(|option| {
        (format!("{} {}", option.names.join(", "), option.value.unwrap_or_default()), option.help)
    });
    let options = format_columns(options.chain([("-h, --help".into(), "Print this help")]));
    let details = if details.is_empty() { String::new() } else { format!("{details}\n\n") };
    format!(
        "{summary}.\n\nUsage: cargo treize {name} {usage}\n\n{details}\
         Options:\n{options}\nExamples:\n{}",
        format_examples(examples.iter())
    )
}

fn format_columns<'a>(rows: impl Iterator<Item = (String, &'a str)>) -> String {
    let rows: Vec<_> = rows.collect();
    let width = rows.iter().map(|(left, _)| left.len()).max().unwrap_or(0);
    rows.iter().map(|(left, right)| format!("  {left:width$}  {right}\n")).collect()
}

fn format_examples<'a>(examples: impl Iterator<Item = &'a &'a str>) -> String {
    examples.map(|example| format!("  cargo treize {example}\n")).collect()
}
