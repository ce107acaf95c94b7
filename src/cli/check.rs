//! `check`: search small systems, and run random schedules of large ones, for faults.

use std::collections::BTreeSet;
use std::panic;
use std::path::{Path, PathBuf};

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum, value_parser};
use parking_lot::Mutex;

use super::args::lower_case_value;
use super::progress::Bar;
use super::signals::Signals;
use super::terminal::{self, FAULT, INCOMPLETE, SUCCESS, say};
use crate::base::{Error, Result, counted};
use crate::store::Folder;
use crate::{Catalog, Check, Links, Options, report};

const EXAMPLES: &str = "\
Without --n, --groups or --requests, several small sizes are searched, and each random schedule
draws a size of its own, with up to 40 processes. What is given holds for both.

Examples:
  gme-bench check
  gme-bench check --algorithm optimal --topology line --n 4 --groups 3
  gme-bench check --algorithm ra2:3 --no-search --schedules 100000
  gme-bench check --algorithm ricart-agrawala --links reorder --out faults

Exit status: 0; 1 for a fault; 2 for bad input; 3 when it is incomplete; 130 when interrupted.";

#[derive(Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct CheckArgs {
    /// A comma list [default: those of --external, or else all]
    #[arg(long, value_name = "LIST")]
    algorithm: Option<String>,
    /// A comma list of shapes, or a file of edges [default: several trees]
    #[arg(long, value_name = "LIST")]
    topology: Option<String>,
    /// The file's own columns, as in 'from=src,to=dst,delay=avg:1ms'
    #[arg(long, value_name = "MAP", requires = "topology")]
    link_columns: Option<String>,
    /// Processes
    #[arg(long)]
    n: Option<String>,
    /// Groups to choose from
    #[arg(long, value_name = "M")]
    groups: Option<String>,
    /// Requests by each process
    #[arg(long, value_name = "R")]
    requests: Option<String>,
    /// What links may do to messages
    #[arg(long, default_value = "ordered")]
    links: Links,
    /// Let up to this many processes crash
    #[arg(long, value_name = "K", default_value_t = 0)]
    crashes: u8,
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
    format: CheckFormat,
    /// Save a diagram of each counterexample, and the JSON
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl ValueEnum for Links {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Ordered, Self::Reorder, Self::Lossy]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(lower_case_value(self))
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum CheckFormat {
    Table,
    Json,
}

pub fn run(args: &CheckArgs, catalog: &Catalog, signals: &Signals) -> Result<u8> {
    let check = configure(args, catalog)?;
    check.notes().iter().for_each(|note| say(&format!("note: {note}")));
    let mut folder = args.out.as_deref().map(open).transpose()?;
    report_each_panic_once();
    let bar = Bar::of("algorithms");
    let checked = check.run_with(&signals.cancel(), &|progress| bar.show(progress));
    drop(bar);
    check.failure().map_or(Ok(()), Err)?;
    let saved = folder.as_mut().map(|folder| report::check::save(&checked, folder));
    terminal::print(|out| match args.format {
        CheckFormat::Table => report::check::write_text(&checked, out),
        CheckFormat::Json => report::check::write_json(&checked, out),
    })?;
    if let Some((folder, [faults, others])) = args.out.as_ref().zip(saved.transpose()?) {
        let first = faults.iter().chain(&others).next();
        let look = first.map(|name| format!("; open {} first", folder.join(name).display()));
        let diagrams = counted(faults.len() + others.len(), "diagram");
        say(&format!("saved {diagrams} and the JSON in {}{}", folder.display(), look.unwrap_or_default()));
    }
    Ok(if checked.passed() {
        SUCCESS
    } else if checked.faults().next().is_some() {
        FAULT
    } else {
        signals.status().unwrap_or(INCOMPLETE)
    })
}

/// Saving replaces all that we wrote there before, which must not be a comparison's results.
fn open(path: &Path) -> Result<Folder> {
    let folder = Folder::open(path)?;
    match folder.earlier_result() {
        Some(_) => {
            Err(Error::option("out", &path.to_string_lossy(), "it holds results; choose another folder"))
        }
        None => folder.refuse_others([report::check::JSON]).map(|()| folder),
    }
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
    let CheckArgs { algorithm, topology, link_columns, n, groups, requests, seed, .. } = args;
    let externals = catalog.algorithms().iter().filter(|it| it.origin.is_some()).map(|it| it.name.clone());
    let algorithm = &algorithm.clone().or_else(|| externals.reduce(|list, name| format!("{list},{name}")));
    let named =
        Check::OPTIONS.into_iter().zip([algorithm, topology, link_columns, n, groups, requests, seed]);
    let mut given = named.filter_map(|(name, value)| Some((name, value.as_ref()?)));
    let options = given.try_fold(Options::new(), |options, (name, value)| options.with(name, value))?;
    let check = Check::new(&options, catalog)?
        .schedules(args.schedules)
        .links(args.links)
        .crashes(args.crashes.into());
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
