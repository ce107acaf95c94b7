//! From the arguments to a command, and from its end to the exit status.

use std::process::ExitCode;

use super::args::{self, Cli, Command};
use super::signals::Signals;
use super::terminal::{self, REFUSED, SUCCESS};
use super::{check, commands, external, list, show};
use crate::algorithms::Catalog;
use crate::base::{Error, Result};

/// The whole of the `gme-bench` program, for the algorithms of a catalog. Return it from `main`.
pub fn main(catalog: Catalog) -> ExitCode {
    let status = args::parse().and_then(|cli| run(cli, catalog, &Signals::watch()));
    ExitCode::from(status.inspect_err(|error| terminal::say(&format!("error: {error}"))).unwrap_or(REFUSED))
}

fn run(cli: Cli, catalog: Catalog, signals: &Signals) -> Result<u8> {
    // Left to its first use, rayon would panic if the system refused its threads. An error without
    // a cause says that a user's own `main` has started them already.
    let error = rayon::ThreadPoolBuilder::new().build_global().err();
    if let Some(cause) = error.as_ref().and_then(std::error::Error::source) {
        return Err(Error::refused_thread(&cause));
    }
    let catalog = &cli.external.add_to(catalog)?;
    match cli.command {
        None => commands::compare(&cli.compare, catalog, signals),
        Some(Command::Check(args)) => check::run(&args, catalog, signals),
        Some(Command::Capacity(args)) => commands::capacity(&args, catalog, signals),
        Some(Command::Diff(args)) => commands::diff(&args),
        Some(Command::Show(args)) => show::run(&args, catalog),
        Some(Command::New(args)) => external::new(&args),
        Some(Command::List) => list::run(catalog).map(|()| SUCCESS),
        Some(Command::Sweep(args)) => commands::sweep(&args, catalog, signals),
        Some(Command::Reproduce(args)) => commands::reproduce(&args, catalog, signals),
        Some(Command::Report(args)) => commands::report(&args),
        Some(Command::Completions { shell }) => {
            terminal::print(|out| out.write_all(&args::completions(shell))).map(|()| SUCCESS)
        }
    }
}
