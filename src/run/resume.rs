//! What a run makes of the results that its folder already holds.

use std::collections::HashSet;

use super::options::{Progress, RunOptions};
use super::precision::keep_raised;
use crate::base::{Error, Result};
use crate::config::Experiment;
use crate::store::{self, Dataset, Entry, Folder, Header};

/// The header, with the saved trials that it wants. It has to want them all, unless it is forced.
pub fn starting_point(
    mut header: Header,
    experiment: &Experiment,
    folder: &Folder,
    options: &RunOptions,
) -> Result<Dataset> {
    let fresh = Dataset::new(header.clone(), []);
    let start_over = |holding: &str| match options.force {
        true => Ok(fresh.clone()),
        false => Err(folder.refuse_to_overwrite(holding)),
    };
    let (saved, warning) = match store::load(&folder.path) {
        Ok(Some(saved)) => saved,
        Ok(None) => return folder.earlier_result().map_or(Ok(fresh.clone()), start_over),
        Err(Error::Content { .. }) if options.force => return start_over(""),
        Err(error) => return Err(error),
    };
    keep_raised(&mut header, &saved.header, &experiment.precisions);
    if let Some(difference) = store::difference(&header, &saved.header, true) {
        return start_over(&format!("results from {difference}"));
    }
    if options.passages && saved.records.iter().any(|it| it.passages.is_none()) {
        return start_over("trials without their passages");
    }
    warning.inspect(|warning| options.tell(Progress::Note(warning)));
    let was_finished = saved.due(&header.machine, options.shard).is_empty();
    let mut entries = saved.into_entries().1;
    if options.force && was_finished {
        // Other shards' trials stay.
        let (trials, task_of) = (header.trials(), header.task_finder());
        let own = trials.iter().filter(|it| options.shard.takes(it.turn));
        let own: HashSet<_> = own.map(|it| (Some(it.task), it.algorithm, it.trial)).collect();
        let is_own =
            |(key, trial): (&store::Key, _)| own.contains(&(task_of(key), key.algorithm.as_str(), trial));
        entries.retain(|entry: &Entry| !is_own(entry.key()));
    }
    let data = Dataset::new(header, entries);
    let (count, left) = (data.records.len(), data.due(&data.header.machine, options.shard).len());
    let again = if left == 0 { "; --force runs them again" } else { "" };
    if count > 0 {
        let note =
            format!("{count} trials are saved in {}; {left} are left to run{again}", folder.path.display());
        options.tell(Progress::Note(&note));
    }
    Ok(data)
}
