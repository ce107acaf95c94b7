//! `report`: merges saved results, and draws them again.

use std::path::{Path, PathBuf};

use clap::Args;
use rayon::prelude::*;

use super::{Status, terminal};
use crate::base::error::{Error, Result, printable};
use crate::experiment::Results;
use crate::report::{self, Destination, Format};

#[derive(Args)]
pub struct MergeArgs {
    /// Folders that --out has saved, finished or not
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Save the merged results and their report in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// With --out: overwrite earlier results
    #[arg(long, requires = "out")]
    force: bool,
    /// What goes to standard output
    #[arg(long, default_value = "table")]
    format: Format,
}

pub fn run(args: &MergeArgs) -> Result<Status> {
    let results = merged(&args.folders)?;
    let destination = args.out.as_ref().map(|folder| Destination::open(folder, args.force)).transpose()?;
    let summaries = results.summaries();
    let printed = terminal::print(|out| report::write(args.format, &results, &summaries, out));
    terminal::warn_of_marks(args.format, &summaries);
    if let Some(shortfall) = results.shortfall() {
        eprintln!("warning: {shortfall}");
    }
    let status = terminal::conclude(&results);
    if let Some((mut destination, folder)) = destination.zip(args.out.as_ref()) {
        let place = folder.canonicalize().ok();
        destination.keeps_passages = args.folders.iter().any(|source| source.canonicalize().ok() == place);
        destination.save(&results, &summaries)?;
        eprintln!("saved in {}", folder.display());
    }
    printed.map(|()| status)
}

fn merged(folders: &[PathBuf]) -> Result<Results> {
    let mut all = folders.par_iter().map(|folder| load(folder)).collect::<Vec<_>>().into_iter();
    let mut results = all.next().expect("clap asks for a folder")?;
    for (folder, other) in folders[1..].iter().zip(all) {
        let repeated = results.merge(other?).map_err(|difference| {
            let first = folders[0].display();
            Error::in_file(
                folder,
                format!("it is from {difference}, so it cannot be merged with {first}; report them apart"),
            )
        })?;
        if repeated > 0 {
            eprintln!("note: {repeated} trials of {} were there already, and count once", folder.display());
        }
    }
    results.settle();
    Ok(results)
}

fn load(folder: &Path) -> Result<Results> {
    let saved = report::load(folder)?.ok_or_else(|| {
        Error::in_file(
            folder,
            "there is no results.json in it; name folders that --out has saved, as in shards/*",
        )
    })?;
    saved.warning.inspect(|warning| eprintln!("warning: {}", printable(warning)));
    Ok(saved.results)
}
