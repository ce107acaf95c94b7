//! The records of a run, and their grouping into rows.

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::record::{Failure, Machine, Record, Row, tallies};
use super::summary::Summary;
use super::sweep::Outline;
use super::winners;
use crate::measure::{Jackknife, Measure};

pub const FORMAT_VERSION: u32 = 2;
const MOST_DETAILED: usize = 8;

/// Of so many scenarios, those that a page shows in detail: a few all, or else the first, the
/// middle and the last.
pub fn detailed(scenarios: usize) -> Vec<usize> {
    if scenarios <= MOST_DETAILED { (0..scenarios).collect() } else { vec![0, scenarios / 2, scenarios - 1] }
}

/// Everything that a run has measured.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Results {
    pub(crate) format_version: u32,
    /// Of gme-bench.
    pub(crate) version: String,
    pub(crate) machine: Machine,
    /// The command that repeats the run.
    pub(crate) command: String,
    pub(crate) baseline: Option<String>,
    /// Not all trials were run.
    pub(crate) partial: bool,
    pub(crate) failures: Vec<Failure>,
    /// None for a comparison.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) sweep: Option<Outline>,
    #[serde(skip_serializing, default)]
    pub(crate) records: Vec<Record>,
}

/// The finished trials of one row.
pub struct Trials<'a> {
    pub row: &'a Row,
    pub records: Vec<&'a Record>,
}

impl Trials<'_> {
    pub fn jackknife(&self, measure: Measure) -> Jackknife {
        measure.of(&tallies(&self.records))
    }
}

impl Results {
    pub(crate) fn new(command: String, baseline: Option<String>) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            version: env!("CARGO_PKG_VERSION").into(),
            machine: Machine::this(),
            command,
            baseline,
            partial: false,
            failures: Vec::new(),
            sweep: None,
            records: Vec::new(),
        }
    }

    /// The trials that ended in a violation, deadlock, livelock or panic. A comparison stops at the
    /// first.
    pub fn failures(&self) -> &[Failure] {
        &self.failures
    }

    /// The machines that ran trials on threads. Merged results can have several.
    pub(crate) fn timing_machines(&self) -> IndexSet<&Machine> {
        self.records.iter().filter_map(|record| record.row.machine.as_ref()).collect()
    }

    /// The rows, in tables of those that ran under the same conditions.
    pub(crate) fn tables(&self) -> Vec<Vec<Trials<'_>>> {
        let mut tables: IndexMap<_, IndexMap<&str, Trials>> = IndexMap::new();
        let finished = self.records.iter().map(|record| (&record.row, Some(record)));
        for (row, record) in finished.chain(self.failures.iter().map(|failure| (&failure.row, None))) {
            let table = tables.entry(row.conditions()).or_default();
            table.entry(&row.algorithm).or_insert(Trials { row, records: Vec::new() }).records.extend(record);
        }
        tables.into_values().map(|table| table.into_values().collect()).collect()
    }

    /// The figures of each algorithm on each scenario. Those of one scenario stand together.
    pub fn summaries(&self) -> Vec<Summary> {
        let tables = self.tables();
        let sweep = self.sweep.as_ref().map(|outline| (&outline.tasks, outline.task_finder()));
        let baseline = |row: &Row| match &sweep {
            Some((tasks, task_of)) => tasks[task_of(row)?].baseline.as_ref(),
            None => self.baseline.as_ref(),
        };
        let of_table = |table: &Vec<Trials>| {
            let summary = |trials: &Trials| Summary::of(trials, table, baseline(trials.row), self);
            let mut summaries: Vec<Summary> = table.par_iter().map(summary).collect();
            for measure in Measure::ALL {
                if let Some(win) = winners::lead(table, &summaries, measure).filter(|it| it.doubt.is_none()) {
                    summaries[win.row].best.push(measure);
                }
            }
            summaries
        };
        tables.par_iter().flat_map_iter(of_table).collect()
    }
}
