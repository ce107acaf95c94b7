//! A figure's rows, found among the results. Its charts and its table both derive from these.

use super::row::Row;
use super::table::{Analysis, Table};
use crate::config::{Cell, Figure, Plotted};
use crate::measure::Estimate;
use crate::store::{Record, tallies};

/// The axis that results gain when several machines have timed them.
pub const MACHINE: &str = "machine";

/// One algorithm in one cell of a figure.
pub struct DataPoint<'a> {
    pub table: &'a Table<'a>,
    pub row: &'a Row<'a>,
    figure: &'a Figure,
    cell: &'a Cell,
    /// Only where it has to be told from others.
    machine: Option<&'a str>,
}

impl<'a> DataPoint<'a> {
    /// Its value on each axis.
    pub fn settings(&self) -> impl Iterator<Item = (&str, &str)> {
        let axes = self.figure.axes.iter().zip(&self.cell.values);
        let algorithm = ("algorithm", self.row.summary.algorithm.as_str());
        let machine = self.machine.map(|id| (MACHINE, id));
        axes.map(|(axis, value)| (axis.as_str(), value.as_str())).chain([algorithm]).chain(machine)
    }

    pub fn setting(&self, axis: &str) -> &str {
        self.settings().find(|(name, _)| *name == axis).map_or("", |(_, value)| value)
    }

    /// Another figure may have asked for more trials of the same row.
    fn trials(&self, row: &Row<'a>) -> &'a [Record] {
        let records = row.sound_records;
        &records[..records.partition_point(|record| record.trial < self.cell.trials)]
    }

    pub fn planned_trials(&self) -> u32 {
        self.cell.trials
    }

    /// A baseline is not shown over itself.
    pub fn shows(&self, plotted: &Plotted) -> bool {
        !plotted.is_ratio || self.cell.baseline.as_ref().is_some_and(|it| *it != self.row.summary.algorithm)
    }

    /// The row that it is plotted over.
    pub fn baseline(&self, plotted: &Plotted) -> Option<&'a Row<'a>> {
        self.table.row(self.cell.baseline.as_ref().filter(|_| plotted.is_ratio)?)
    }

    pub fn estimate(&self, plotted: &Plotted) -> Estimate {
        let baseline = self.baseline(plotted).map_or(&[][..], |row| self.trials(row));
        let baseline = plotted.is_ratio.then(|| tallies(baseline));
        plotted.quantity.estimate(&tallies(self.trials(self.row)), baseline.as_ref())
    }
}

/// The name above a chart or column of these points.
pub fn title(plotted: &Plotted, points: &[&DataPoint]) -> String {
    if !plotted.is_ratio {
        return plotted.quantity.title();
    }
    let names: Vec<_> = points.iter().filter_map(|point| point.cell.baseline.as_deref()).collect();
    let common = names.first().filter(|first| names.iter().all(|name| name == *first));
    format!("{} over {}", plotted.quantity.title(), common.unwrap_or(&"the baseline"))
}

/// Each figure of a sweep, with those of its rows that have been run.
pub fn figures<'a>(analysis: &'a Analysis) -> Vec<(&'a Figure, Vec<DataPoint<'a>>)> {
    let names_machines = analysis.names_machines();
    let of = |figure: &'a Figure| {
        let mut points = Vec::new();
        for cell in &figure.cells {
            for table in analysis.tables_of(cell.task) {
                let (rows, machine) =
                    (figure.algorithms.iter().filter_map(|it| table.row(it)), table.machine());
                let machine = machine.filter(|_| names_machines);
                points.extend(rows.map(|row| DataPoint { table, row, figure, cell, machine }));
            }
        }
        (figure, points)
    };
    analysis.data.header.sweep.iter().flat_map(|sweep| &sweep.figures).map(of).collect()
}
