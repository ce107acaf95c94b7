//! `check`: search small systems, and run random schedules of large ones, for faults.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::panic;

use clap::{Args, ValueEnum, value_parser};
use parking_lot::Mutex;

use super::{Status, terminal};
use crate::base::error::{Error, Result, printable};
use crate::base::interrupt;
use crate::experiment::{Catalog, Check, Options};
use crate::report;

const EXAMPLES: &str = "\
Without --n, --groups or --requests, several small sizes are searched, and each random schedule
draws a size of its own, with up to 40 processes. What is given holds for both.

Examples:
  gme-bench check
  gme-bench check --algorithm optimal --topology line --n 4 --groups 3
  gme-bench check --algorithm ra2:3 --no-search --schedules 100000

Exit status: 0; 1 for a fault; 2 for bad input; 3 when it is incomplete; 130 when interrupted.";

#[derive(Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct CheckArgs {
    /// A comma list [default: all]
    #[arg(long, value_name = "LIST")]
    algorithm: Option<String>,
    /// A comma list of shapes, or a file of edges [default: several trees]
    #[arg(long, value_name = "LIST")]
    topology: Option<String>,
    /// Processes
    #[arg(long)]
    n: Option<String>,
    /// Groups to choose from
    #[arg(long, value_name = "M")]
    groups: Option<String>,
    /// Requests by each process
    #[arg(long, value_name = "R")]
    requests: Option<String>,
    /// Leave a search incomplete at this many states
    #[arg(long, value_name = "COUNT", default_value_t = Check::DEFAULT_MOST_STATES as u32, value_parser = value_parser!(u32).range(1..))]
    max_states: u32,
    /// Run random schedules alone
    #[arg(long, conflicts_with = "max_states")]
    no_search: bool,
    /// Random schedules for each algorithm
    #[arg(long, value_name = "COUNT", default_value_t = Check::DEFAULT_SCHEDULES)]
    schedules: u32,
    /// Equal seeds give equal schedules [default: 1]
    #[arg(long)]
    seed: Option<String>,
    /// Run only this schedule, and show up to 10,000 steps of a fault
    #[arg(long, value_name = "NUMBER", conflicts_with_all = ["schedules", "max_states"], value_parser = value_parser!(u32).range(..i64::from(u32::MAX)))]
    replay: Option<u32>,
    /// What goes to standard output
    #[arg(long, default_value = "table")]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Table,
    Json,
}

pub fn run(args: &CheckArgs, catalog: &Catalog) -> Result<Status> {
    let check = configure(args, catalog)?;
    for note in check.notes() {
        // A closed standard error must not end the check.
        _ = writeln!(io::stderr(), "note: {}", printable(note));
    }
    report_each_panic_once();
    let bar = terminal::progress_bar_of(check.algorithm_count(), "algorithms");
    let checked = check.run_watched(&|| bar.inc(1));
    bar.finish_and_clear();
    terminal::print(|out| match args.format {
        Format::Table => report::check::write_text(&checked, out),
        Format::Json => report::check::write_json(&checked, out),
    })?;
    Ok(if checked.passed() {
        Status::Success
    } else if checked.faults().next().is_some() {
        Status::Fault
    } else if interrupt::requested() {
        Status::Interrupted
    } else {
        Status::Incomplete
    })
}

/// A search can meet the same panic in a thousand states.
fn report_each_panic_once() {
    let (report, places) = (panic::take_hook(), Mutex::new(BTreeSet::new()));
    panic::set_hook(Box::new(move |panic| {
        if places.lock().insert(panic.location().map(ToString::to_string)) {
            report(panic);
        }
    }));
}

fn configure(args: &CheckArgs, catalog: &Catalog) -> Result<Check> {
    let CheckArgs { algorithm, topology, n, groups, requests, seed, .. } = args;
    let named = [
        ("algorithm", algorithm),
        ("topology", topology),
        ("n", n),
        ("groups", groups),
        ("requests", requests),
        ("seed", seed),
    ];
    let mut given = named.into_iter().filter_map(|(name, value)| Some((name, value.as_ref()?)));
    let options = given.try_fold(Options::new(), |options, (name, value)| options.with(name, value))?;
    let check = Check::new(&options, catalog)?.schedules(args.schedules);
    match args.replay {
        Some(number) => Ok(check.replay(number)),
        None if !args.no_search => Ok(check.max_states(args.max_states as usize)),
        None if args.schedules > 0 => Ok(check.no_search()),
        None => Err(Error::option(
            "schedules",
            "0",
            "with --no-search that checks nothing; leave one of them out",
        )),
    }
}
