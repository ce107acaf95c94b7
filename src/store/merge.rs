//! Joins saved results: the shards of a sweep, or separate comparisons.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};

use super::dataset::{Dataset, Header};
use super::record::Entry;
use crate::config::{Setup, Task};

/// Why the trials of `other` must not be mixed with those of `own`: it "is from" what is returned.
/// With `within`, `own` also has to want every trial that `other` does.
pub fn difference(own: &Header, other: &Header, within: bool) -> Option<String> {
    let is_another =
        |(name, build): &(&String, _)| other.builds.get(*name).is_some_and(|theirs| theirs != *build);
    Some(match (&own.sweep, &other.sweep) {
        _ if own.version != other.version => format!("version {} of gme-bench", other.version),
        (Some(_), None) => "a comparison, not a sweep".into(),
        (None, Some(_)) => "a sweep, not a comparison".into(),
        _ if within && !covers(own, other, Setup::clone) => {
            match covers(own, other, |setup| setup.arguments()) {
                true => "a different version of an input file".into(),
                false if own.sweep.is_some() => "a different plan or input file".into(),
                false => "other options or another input file".into(),
            }
        }
        _ => format!(
            "another build of {}, which may behave differently",
            own.builds.iter().find(is_another)?.0
        ),
    })
}

fn covers<K: Eq + std::hash::Hash>(own: &Header, other: &Header, identity: fn(&Setup) -> K) -> bool {
    let key = |task: &Task| (task.engine, identity(&task.scenario));
    let tasks: HashMap<_, &Task> = own.tasks.iter().map(|task| (key(task), task)).collect();
    let has_all = |mine: &Task, theirs: &Task| {
        theirs.algorithms.iter().all(|(name, trials)| mine.trials_of(name) >= *trials)
    };
    other.tasks.iter().all(|theirs| tasks.get(&key(theirs)).is_some_and(|mine| has_all(mine, theirs)))
}

/// The merged results, and for each part how many of its trials were there already. An error has
/// the place of the part that does not fit, and its [`difference`]. There is at least one part.
pub fn merge(parts: Vec<Dataset>) -> Result<(Dataset, Vec<usize>), (usize, String)> {
    // A sweep's figures are those of the run that wanted most.
    let wanted = |part: &&Dataset| part.header.sweep.as_ref().map(|_| part.header.trials().len());
    let mut merged = parts.iter().rev().max_by_key(wanted).expect("there is a part").header.clone();
    let (mut tasks, mut commands, mut repeated) = (IndexMap::new(), IndexSet::new(), Vec::new());
    let mut trials: IndexMap<_, Entry> = IndexMap::new();
    for (place, (header, entries)) in parts.into_iter().map(Dataset::into_entries).enumerate() {
        if let Some(difference) = difference(&merged, &header, merged.sweep.is_some()) {
            return Err((place, difference));
        }
        let count = trials.len() + entries.len();
        for entry in entries {
            let ((key, trial), record) =
                (entry.key(), if let Entry::Record(it) = &entry { Some(it) } else { None });
            let row = (key.algorithm.clone(), key.engine, key.scenario.clone(), key.machine.clone());
            let known = trials
                .entry((row, record.and_then(|it| it.waiting()), trial))
                .or_insert_with(|| entry.clone());
            match (known, record) {
                (Entry::Record(known), Some(record))
                    if record.timing.is_some() || known.tally == record.tally =>
                {
                    if known.passages.is_none() && known.tally == record.tally {
                        known.passages.clone_from(&record.passages);
                    }
                }
                (Entry::Failure(_), None) => {}
                _ => return Err((place, format!("a build in which {} behaves differently", key.algorithm))),
            }
        }
        repeated.push(count - trials.len());
        merged.builds.extend(header.builds);
        match merged.sweep.as_mut().zip(header.sweep) {
            Some((mine, theirs)) => mine.shards = mine.shards.or(theirs.shards),
            None => {
                commands.extend(header.command.split(" && ").map(String::from));
                header.tasks.into_iter().for_each(|task| _ = task.join(&mut tasks));
            }
        }
    }
    if merged.sweep.is_none() {
        (merged.tasks, merged.command) =
            (tasks.into_values().collect(), Vec::from_iter(commands).join(" && "));
    }
    Ok((Dataset::new(merged, trials.into_values()), repeated))
}
