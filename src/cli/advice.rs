//! What a user who was refused most likely meant.

use std::path::Path;

use clap::Command;
use clap::error::{ContextKind, ErrorKind};

use crate::Catalog;
use crate::base::{Error, program_name, quoted, shell_word};
use crate::config::Options;

/// A misspelling is at most so many edits from its name, and at most a third of its letters.
const MOST_EDITS: usize = 2;

/// One line, like all other errors.
pub fn of_usage(error: &clap::Error, root: &Command) -> String {
    let given =
        [ContextKind::InvalidArg, ContextKind::InvalidSubcommand].into_iter().find_map(|it| error.get(it));
    let (given, first) = (given.map(ToString::to_string).unwrap_or_default(), std::env::args_os().nth(1));
    let command = first.and_then(|name| root.find_subcommand(name));
    let is_word = matches!(error.kind(), ErrorKind::InvalidSubcommand | ErrorKind::UnknownArgument)
        || error.get(ContextKind::InvalidSubcommand).is_some();
    match given.strip_prefix("--") {
        Some(name) if is_word => {
            format!("there is no option {}; {}", quoted(&given), of_option(name, root, command))
        }
        None if is_word => {
            format!("unexpected argument {}; {}", quoted(&given), of_word(&given, root, command))
        }
        _ => {
            let text = error.to_string();
            let cause =
                text.lines().take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"));
            format!("{}; see --help", Vec::from_iter(cause.flat_map(str::split_whitespace).skip(1)).join(" "))
        }
    }
}

fn of_option(name: &str, root: &Command, command: Option<&Command>) -> String {
    let has_it = |command: &&Command| options(command).any(|it| it == name);
    let (program, owner) = (program_name(), root.get_subcommands().find(has_it));
    match (command.map(Command::get_name), owner) {
        (Some("sweep"), _) if has_it(&root) => format!("in a sweep it goes into the plan, as {name} = ..."),
        (Some(_), _) if has_it(&root) => format!("it belongs to a comparison: {program} --{name} ..."),
        (_, Some(owner)) => format!("it belongs to {program} {}", owner.get_name()),
        _ if root.find_subcommand(name).is_some() => format!("did you mean {program} {name}?"),
        _ => nearest(name, options(command.unwrap_or(root)))
            .map_or("see --help".into(), |it| format!("did you mean --{it}?")),
    }
}

fn options(command: &Command) -> impl Iterator<Item = &str> {
    command.get_arguments().filter_map(|it| it.get_long())
}

fn of_word(word: &str, root: &Command, command: Option<&Command>) -> String {
    let (program, path, typed) = (program_name(), Path::new(word), shell_word(word));
    let commands = root.get_subcommands().map(Command::get_name);
    match word {
        _ if Catalog::built_in().select(Some(word)).is_ok() => format!("did you mean --algorithm {typed}?"),
        _ if word.ends_with(".py") => {
            format!("did you mean --external {}?", shell_word(&format!("python3 {typed}")))
        }
        _ if command.is_some() => "see --help".into(),
        _ if root.find_subcommand(word).is_some() => {
            format!("a command comes before its options: {program} {word} ...")
        }
        _ if word.ends_with(".toml") => format!("did you mean {program} sweep {typed}?"),
        _ if path.is_dir() || path.ends_with("results.json") => {
            format!("did you mean {program} report {typed}?")
        }
        _ if path.is_file() => format!("give a log as --trace {typed}, and a network as --topology {typed}"),
        _ => {
            nearest(word, commands).map_or("see --help".into(), |it| format!("did you mean {program} {it}?"))
        }
    }
}

/// A name that is begun, or misspelt by little.
fn nearest<'a>(written: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let written = written.to_lowercase().replace('_', "-");
    let edits = |name: &str| match written.len() >= 3 && name.starts_with(&written) {
        true => 0,
        false => strsim::damerau_levenshtein(name, &written),
    };
    names.min_by_key(|name| edits(name)).filter(|name| edits(name) <= MOST_EDITS.min(name.len().div_ceil(3)))
}

/// A list of values that are each right is an axis, which takes a sweep.
pub fn of_comparison(error: Error) -> Error {
    let Error::Option { name, value, .. } = &error else { return error };
    let is_right = |value: &str| Options::new().with(name, value).is_ok_and(|it| it.checked().is_ok());
    if is_right(value) || !value.split(',').all(is_right) || value.contains('=') {
        return error;
    }
    let item = |it: &str| {
        if it.trim().parse::<f64>().is_ok() { it.trim().into() } else { format!("{:?}", it.trim()) }
    };
    let (list, program) = (Vec::from_iter(value.split(',').map(item)).join(", "), program_name());
    let cause = format!(
        "give one value; for several, put {name} = [{list}] into plan.toml, and run {program} sweep plan.toml"
    );
    Error::option(name, value, cause)
}
