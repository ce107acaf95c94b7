//! The command line: arguments, progress and exit codes.

mod args;
mod check;
mod compare;
mod list;
mod merge;
mod reproduce;
mod sweep;
mod terminal;

use std::process::ExitCode;

use crate::base::error::{Error, Result, printable};
use crate::base::interrupt;
use crate::experiment::Catalog;
use args::{Cli, Command};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Success = 0,
    /// A violation, deadlock, livelock or panic.
    Fault = 1,
    /// Bad input, or a failed write.
    Refused = 2,
    /// A check hit a cap.
    Incomplete = 3,
    Interrupted = 130,
}

/// The whole of the `gme-bench` program, for the algorithms of a catalog. Return it from `main`.
pub fn main(catalog: Catalog) -> ExitCode {
    let status = args::parse().and_then(|cli| run(cli, &catalog)).unwrap_or_else(|error| {
        eprintln!("error: {}", printable(&error.to_string()));
        if interrupt::requested() { Status::Interrupted } else { Status::Refused }
    });
    ExitCode::from(status as u8)
}

fn run(cli: Cli, catalog: &Catalog) -> Result<Status> {
    // Without the handler Ctrl-C still ends the program, only without saving.
    let _ = ctrlc::set_handler(|| {
        if interrupt::requested() {
            std::process::exit(Status::Interrupted as i32);
        }
        interrupt::request();
    });
    start_workers()?;
    match cli.command {
        None => compare::run(&cli.compare, catalog),
        Some(Command::Check(args)) => check::run(&args, catalog),
        Some(Command::List) => list::run(catalog),
        Some(Command::Sweep(args)) => sweep::run(&args, catalog),
        Some(Command::Reproduce(args)) => reproduce::run(&args, catalog),
        Some(Command::Report(args)) => merge::run(&args),
        Some(Command::Completions { shell }) => {
            terminal::print(|out| out.write_all(&args::completions(shell)))?;
            Ok(Status::Success)
        }
    }
}

/// Left to its first use, rayon would panic if the system refused its threads.
fn start_workers() -> Result<()> {
    let error = rayon::ThreadPoolBuilder::new().build_global().err();
    // An error without a cause says that a user's own `main` has started them already.
    match error.as_ref().and_then(std::error::Error::source) {
        Some(cause) => {
            Err(Error::Input(format!("the system refused a thread ({cause}); raise ulimit -u and -v")))
        }
        None => Ok(()),
    }
}
