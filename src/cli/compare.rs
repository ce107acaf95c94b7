//! The main command: compare algorithms on one scenario.

use super::args::CompareArgs;
use super::{Status, terminal};
use crate::base::error::Result;
use crate::experiment::{Catalog, Comparison};
use crate::report::{self, Destination, Format};

pub fn run(args: &CompareArgs, catalog: &Catalog) -> Result<Status> {
    let mut comparison = Comparison::new(&args.options.0, catalog)?;
    if args.passages {
        comparison.keep_passages();
    }
    let destination = args.out.as_ref().map(|folder| Destination::open(folder, args.force)).transpose()?;
    let bar = terminal::progress_bar(comparison.trial_count());
    let results = comparison.run_watched(&|progress| terminal::show(&bar, progress));
    bar.finish_and_clear();
    let results = results?;
    let summaries = results.summaries();
    // A run that has nothing to show must not replace one that has.
    let destination = destination.filter(|_| !summaries.is_empty());
    // Each is tried whatever becomes of the other, so that a long run's figures are not lost.
    let printed = terminal::print(|out| {
        report::write(args.format, &results, &summaries, out)?;
        if args.format == Format::Table && args.out.is_none() {
            writeln!(out, "Add --out DIR to save the HDR reports, plots, JSON and CSV.")?;
        }
        Ok(())
    });
    terminal::warn_of_marks(args.format, &summaries);
    let status = terminal::conclude(&results);
    if let Some((destination, folder)) = destination.zip(args.out.as_ref()) {
        destination.save(&results, &summaries)?;
        eprintln!("saved in {}", folder.display());
    }
    printed.map(|()| status)
}
