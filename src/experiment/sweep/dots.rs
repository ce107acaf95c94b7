//! A figure's rows, found among the results. Its charts and its table both derive from these.

use std::collections::HashSet;

use super::outline::{Cell, Figure, Plotted};
use crate::experiment::record::{Record, Row};
use crate::experiment::results::{Results, Trials};
use crate::measure::Estimate;

/// The axis that results gain when several machines have timed them.
pub const MACHINE: &str = "machine";

/// One algorithm in one cell of a figure.
pub struct Dot<'a> {
    pub row: &'a Row,
    figure: &'a Figure,
    cell: &'a Cell,
    /// Only where it has to be told from others.
    machine: Option<&'a str>,
    /// Empty if any trial failed: the others would flatter the algorithm.
    trials: Vec<&'a Record>,
    baseline: Vec<&'a Record>,
}

impl Dot<'_> {
    /// Its value on each axis.
    pub fn settings(&self) -> impl Iterator<Item = (&str, &str)> {
        let axes = self.figure.axes.iter().zip(&self.cell.values);
        let algorithm = ("algorithm", self.row.algorithm.as_str());
        let machine = self.machine.map(|id| (MACHINE, id));
        axes.map(|(axis, value)| (axis.as_str(), value.as_str())).chain([algorithm]).chain(machine)
    }

    pub fn setting(&self, axis: &str) -> &str {
        self.settings().find(|(name, _)| *name == axis).map_or("", |(_, value)| value)
    }

    pub fn planned_trials(&self) -> u32 {
        self.cell.trials
    }

    fn baseline_name(&self) -> Option<&str> {
        self.cell.baseline.as_deref()
    }

    /// A baseline is not shown over itself.
    pub fn shows(&self, plotted: &Plotted) -> bool {
        !plotted.is_ratio || self.baseline_name().is_some_and(|baseline| baseline != self.row.algorithm)
    }

    pub fn estimate(&self, plotted: &Plotted) -> Estimate {
        plotted.quantity.estimate(&self.trials, plotted.is_ratio.then_some(&self.baseline))
    }
}

impl Plotted {
    /// Its name above a chart or column of these dots.
    pub fn title(&self, dots: &[&Dot]) -> String {
        if !self.is_ratio {
            return self.quantity.title();
        }
        let names: Vec<_> = dots.iter().filter_map(|dot| dot.baseline_name()).collect();
        let common = names.first().filter(|first| names.iter().all(|name| name == *first));
        format!("{} over {}", self.quantity.title(), common.unwrap_or(&"the baseline"))
    }
}

impl Results {
    /// Each figure of a sweep, with those of its rows that have been run.
    pub(crate) fn figures(&self) -> Vec<(&Figure, Vec<Dot<'_>>)> {
        let (tables, names_machines) = (self.sound_tables_by_task(), self.timing_machines().len() > 1);
        let mut figures = Vec::new();
        for figure in self.sweep.iter().flat_map(|outline| &outline.figures) {
            let mut dots = Vec::new();
            for (cell, table) in
                figure.cells.iter().flat_map(|cell| tables[cell.task].iter().map(move |table| (cell, table)))
            {
                let find = |name: &String| table.iter().find(|trials| trials.row.algorithm == *name);
                let baseline = cell.baseline.as_ref().and_then(find).map(|all| first(all, cell.trials));
                for all in figure.algorithms.iter().filter_map(find) {
                    let machine =
                        all.row.machine.as_ref().filter(|_| names_machines).map(|it| it.id.as_str());
                    let (trials, baseline) = (first(all, cell.trials), baseline.clone().unwrap_or_default());
                    dots.push(Dot { row: all.row, figure, cell, machine, trials, baseline });
                }
            }
            figures.push((figure, dots));
        }
        figures
    }

    /// As [`Self::tables_by_task`], but a row in which any trial failed has no records.
    pub(crate) fn sound_tables_by_task(&self) -> Vec<Vec<Vec<Trials<'_>>>> {
        let failed: HashSet<&Row> = self.failures.iter().map(|failure| &failure.row).collect();
        let mut tables = self.tables_by_task();
        for trials in tables.iter_mut().flatten().flatten().filter(|trials| failed.contains(trials.row)) {
            trials.records.clear();
        }
        tables
    }
}

/// Another figure may have asked for more trials of the same scenario.
fn first<'a>(all: &Trials<'a>, count: u32) -> Vec<&'a Record> {
    all.records.iter().copied().filter(|record| record.trial < count).collect()
}
