//! Joins saved results: the shards of a sweep, or separate comparisons.

use indexmap::IndexMap;

use super::record::{Engine, Machine, Record, Row};
use super::results::Results;
use super::setup::Setup;

impl Results {
    /// Why the trials of `other` must not be mixed with these, if they must not: it "comes from"
    /// what is returned.
    pub(crate) fn difference_from(&self, other: &Self) -> Option<String> {
        match (&self.sweep, &other.sweep) {
            _ if self.version != other.version => Some(format!("version {} of gme-bench", other.version)),
            (Some(mine), Some(theirs)) => mine.difference_from(theirs),
            (Some(_), None) => Some("a comparison, not a sweep".into()),
            (None, Some(_)) => Some("a sweep, not a comparison".into()),
            (None, None) => None,
        }
    }

    /// These results, which have no trials yet, with those of an earlier run of the same sweep.
    pub(crate) fn resuming(self, earlier: Self) -> Self {
        let Self { machine, records, failures, .. } = earlier;
        let mut resumed = Self { machine, records, failures, ..self };
        resumed.settle();
        resumed
    }

    /// Takes in the trials of `other`, and gives the number that both had, which count once. An
    /// error is as from [`Self::difference_from`]. After the last merge, call [`Self::settle`].
    pub(crate) fn merge(&mut self, other: Self) -> Result<usize, String> {
        if let Some(difference) = self.difference_from(&other) {
            return Err(difference);
        }
        let count = self.records.len() + other.records.len();
        let mut tables = by_table(std::mem::take(&mut self.records));
        for (conditions, theirs) in by_table(other.records) {
            let mine = tables.entry(conditions).or_default();
            // Two runs on threads can differ in how they waited, so one does not fill the other's gaps.
            if ways_differ(mine, &theirs) {
                *mine = if theirs.len() > mine.len() { theirs } else { std::mem::take(mine) };
                continue;
            }
            for (key, record) in theirs {
                let is_repeatable = record.timing.is_none();
                if is_repeatable && mine.get(&key).is_some_and(|known| known.tally != record.tally) {
                    return Err(format!("a build in which {} behaves differently", key.0));
                }
                mine.entry(key).or_insert(record);
            }
        }
        self.records = tables.into_values().flat_map(IndexMap::into_values).collect();
        self.failures.extend(other.failures);
        let failures = self.failures.drain(..).map(|failure| ((failure.row.clone(), failure.trial), failure));
        self.failures = failures.collect::<IndexMap<_, _>>().into_values().collect();
        match (&mut self.sweep, other.sweep) {
            (Some(mine), Some(theirs)) => mine.shards = mine.shards.or(theirs.shards),
            _ if self.command.split(" && ").any(|command| command == other.command) => {}
            _ => self.command = format!("{} && {}", self.command, other.command),
        }
        self.baseline = self.baseline.take().or(other.baseline);
        self.partial |= other.partial;
        Ok(count - self.records.len())
    }
}

/// By algorithm and trial.
type Table = IndexMap<(String, u32), Record>;

fn by_table(records: Vec<Record>) -> IndexMap<(Engine, Setup, Option<Machine>), Table> {
    let mut tables: IndexMap<_, Table> = IndexMap::new();
    for record in records {
        let Row { algorithm, engine, scenario, machine } = record.row.clone();
        tables.entry((engine, scenario, machine)).or_default().insert((algorithm, record.trial), record);
    }
    tables
}

fn ways_differ(mine: &Table, theirs: &Table) -> bool {
    let way = |table: &Table| Some(table.first()?.1.timing.as_ref()?.waiting);
    way(mine).zip(way(theirs)).is_some_and(|(mine, theirs)| mine != theirs)
}
