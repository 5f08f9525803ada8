//! The command-line parser, driven by the command table.

use std::ffi::{OsStr, OsString};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use cargo_treize::base::external::path_from_env;
use cargo_treize::base::suggestions::did_you_mean;
use cargo_treize::{Error, Result};

use crate::commands::{
    Command, {self},
};

/// The definition of a command-line option.
#[derive(PartialEq)]
pub struct OptionSpec {
    /// The option's names, with the short form first.
    pub names: &'static [&'static str],
    /// The value's placeholder in the help, or `None` for a flag.
    pub value: Option<&'static str>,
    pub help: &'static str,
}

impl OptionSpec {
    pub const fn flag(names: &'static [&str], help: &'static str) -> Self {
        Self { names, value: None, help }
    }

    pub const fn value(names: &'static [&str], value: &'static str, help: &'static str) -> Self {
        Self { names, value: Some(value), help }
    }

    /// Defines the `-o`/`--output` option with the placeholder `value`.
    pub const fn output(value: &'static str, help: &'static str) -> Self {
        Self::value(&["-o", "--output"], value, help)
    }

    fn name(&self) -> &'static str {
        self.names[self.names.len() - 1]
    }
}

pub enum Request {
    Help(Option<&'static Command>),
    Version,
    Run(Arguments),
}

/// A command's parsed arguments. The operand count is within the command's range.
pub struct Arguments {
    pub command: &'static Command,
    options: Vec<(&'static OptionSpec, OsString)>,
    pub operands: Vec<OsString>,
    /// The arguments after `--`, for a command that forwards them.
    pub forwarded: Vec<String>,
}

impl Request {
    pub fn parse(mut tokens: Vec<OsString>) -> Result<Self> {
        // Cargo passes the subcommand's own name first.
        if tokens.first().is_some_and(|token| token == "treize") {
            tokens.remove(0);
        }
        let Some(name) = take_command_name(&mut tokens) else {
            return match tokens.first().map(|token| token.to_string_lossy()).as_deref() {
                None | Some("-h" | "--help") => Ok(Self::Help(None)),
                Some("-V" | "--version") => Ok(Self::Version),
                Some(token) => Err(create_usage_error(
                    format!("`{token}` needs a command{}", did_you_mean(token, GLOBAL_OPTIONS)),
                    "",
                )),
            };
        };
        if name == "help" {
            return Ok(Self::Help(take_command_name(&mut tokens).map(find_command).transpose()?));
        }
        Arguments::parse(find_command(name)?, tokens)
    }
}

/// The options that are valid without a command.
const GLOBAL_OPTIONS: [&str; 2] = ["--help", "--version"];

/// Removes and returns the first token that is neither an option nor an option's value.
fn take_command_name(tokens: &mut Vec<OsString>) -> Option<String> {
    let mut index = 0;
    loop {
        let token = tokens.get(index)?.to_string_lossy();
        if !token.starts_with('-') {
            return Some(tokens.remove(index).to_string_lossy().into());
        }
        let mut options = commands::ALL.iter().flat_map(|command| command.options);
        let has_value =
            options.any(|option| option.value.is_some() && option.names.contains(&&*token));
        index += 1 + usize::from(has_value);
    }
}

fn find_command(name: String) -> Result<&'static Command> {
    commands::ALL.iter().find(|command| command.name == name).ok_or_else(|| {
        let hint = did_you_mean(&name, commands::ALL.iter().map(|command| command.name));
        create_usage_error(format!("there is no command `{name}`{hint}"), "")
    })
}

fn create_usage_error(problem: impl Display, command: &str) -> Error {
    let command = format!("cargo treize {command}");
    Error::new(format!("{problem}\nSee `{} --help`.", command.trim_end()))
}

impl Arguments {
    fn parse(command: &'static Command, tokens: Vec<OsString>) -> Result<Request> {
        let mut arguments =
            Self { command, options: Vec::new(), operands: Vec::new(), forwarded: Vec::new() };
        let mut tokens = tokens.into_iter();
        while let Some(token) = tokens.next() {
            let text = token.to_string_lossy().into_owned();
            let (name, attached) = match token.to_str().and_then(|text| text.split_once('=')) {
                Some((name, value)) if name.starts_with("--") => (name, Some(value.into())),
                _ => (&*text, None),
            };
            if let Some(option) = command.options.iter().find(|option| option.names.contains(&name))
            {
                let value = match (option.value, attached) {
                    (None, None) => OsString::new(),
                    (None, Some(_)) => {
                        return Err(arguments.usage_error(format!("{name} takes no value")));
                    }
                    (Some(placeholder), attached) => {
                        attached.or_else(|| tokens.next()).ok_or_else(|| {
                            arguments
                                .usage_error(format!("{name} needs a value: {name} {placeholder}"))
                        })?
                    }
                };
                arguments.options.push((option, value));
                continue;
            }
            match name {
                "-h" | "--help" => return Ok(Request::Help(Some(command))),
                "-V" | "--version" => return Ok(Request::Version),
                "--" if command.forwards_arguments => {
                    arguments.forwarded =
                        tokens.by_ref().map(|token| token.to_string_lossy().into()).collect();
                }
                "--" => arguments.operands.extend(tokens.by_ref()),
                _ if name.starts_with('-') && !Path::new(&token).exists() => {
                    let option_names = command.options.iter().flat_map(|option| option.names);
                    let hint = did_you_mean(name, option_names.chain(&GLOBAL_OPTIONS));
                    return Err(arguments
                        .usage_error(format!("{} has no option {name}{hint}", command.name)));
                }
                _ => arguments.operands.push(token),
            }
        }
        let Command { name, usage, operands, .. } = command;
        if let Some(extra) = arguments.operands.get(*operands.end()) {
            let problem = format!("unexpected argument `{}` for `{name} {usage}`", extra.display());
            return Err(arguments.usage_error(problem));
        } else if arguments.operands.len() < *operands.start() {
            return Err(
                arguments.usage_error(format!("an operand is missing from `{name} {usage}`"))
            );
        }
        Ok(Request::Run(arguments))
    }

    /// Creates an error that states `problem` and refers to the command's help.
    pub fn usage_error(&self, problem: impl Display) -> Error {
        create_usage_error(problem, self.command.name)
    }

    pub fn has_option(&self, option: &OptionSpec) -> bool {
        self.get_value(option).is_some()
    }

    /// Returns the value of the last occurrence of `option`.
    fn get_value(&self, option: &OptionSpec) -> Option<&OsStr> {
        self.options.iter().rfind(|(candidate, _)| *candidate == option).map(|(_, value)| &**value)
    }

    pub fn get_path(&self, option: &OptionSpec) -> Option<&Path> {
        self.get_value(option).map(Path::new)
    }

    /// Returns the path in `option`, or else the path in the environment `variable`.
    pub fn get_path_or_env(&self, option: &OptionSpec, variable: &str) -> Option<PathBuf> {
        self.get_path(option).map(PathBuf::from).or_else(|| path_from_env(variable))
    }

    pub fn get_text(&self, option: &OptionSpec) -> Option<String> {
        self.get_value(option).map(|value| value.to_string_lossy().into())
    }

    /// Parses the value of `option`. Returns `None` if the option is absent.
    pub fn parse_value<T: FromStr<Err: Display>>(&self, option: &OptionSpec) -> Result<Option<T>> {
        let parse = |text: String| {
            text.parse()
                .map_err(|cause| self.usage_error(format!("{} {text}: {cause}", option.name())))
        };
        self.get_text(option).map(parse).transpose()
    }

    /// Returns the path in `option`, or a usage error if the option is absent.
    pub fn require_path(&self, option: &OptionSpec) -> Result<&Path> {
        self.get_path(option).ok_or_else(|| self.missing_option_error(option))
    }

    /// Creates the usage error for a required `option` that is absent.
    pub fn missing_option_error(&self, option: &OptionSpec) -> Error {
        let value = option.value.unwrap_or_default();
        self.usage_error(format!("{} needs {} {value}", self.command.name, option.names[0]))
    }
}
