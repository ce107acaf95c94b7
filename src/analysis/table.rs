//! Rows that can be compared, and the name that tells each such table from the others of its run.

use std::path::Path;

use indexmap::IndexSet;
use rayon::prelude::*;

use super::row::Row;
use super::summary::Summary;
use super::winners::lead;
use crate::config::Task;
use crate::measure::Measure;
use crate::store::{Dataset, Machine, Record, TableTrials};

type Settings = Vec<(&'static str, String)>;

pub struct Analysis<'a> {
    pub data: &'a Dataset,
    /// In the order of their tasks.
    pub tables: Vec<Table<'a>>,
    /// Those that timed trials, each with a name of its own.
    pub machines: Vec<(&'a Machine, String)>,
    /// The timed trials that are on record, and in no table.
    pub superseded: usize,
}

pub struct Table<'a> {
    pub task: usize,
    /// Its options, and then its engine and where it was timed.
    pub settings: Settings,
    /// Those but the topology that are not the same in all tables.
    pub differences: Settings,
    pub rows: Vec<Row<'a>>,
}

impl<'a> Analysis<'a> {
    pub fn of(data: &'a Dataset) -> Self {
        let (mut shown, mut superseded) = (Vec::new(), 0);
        for mut tables in data.tables() {
            let mut is_left_out =
                Vec::from_iter(tables.iter().map(|it| is_superseded(it, &tables))).into_iter();
            let left_out = tables.extract_if(.., |_| is_left_out.next() == Some(true));
            superseded += left_out.map(|table| table.records().count()).sum::<usize>();
            shown.extend(tables);
        }
        let machines: IndexSet<&Machine> = shown.iter().filter_map(|table| table.machine).collect();
        // Hosts can share a name, as containers do.
        let name = |(place, machine): (usize, &&'a Machine)| {
            let namesakes = machines[..=place].iter().filter(|other| other.id == machine.id).count();
            (
                *machine,
                if namesakes == 1 { machine.id.clone() } else { format!("{}-{namesakes}", machine.id) },
            )
        };
        let machines: Vec<_> = machines.iter().enumerate().map(name).collect();
        let table = |trials: &TableTrials<'a>| {
            let name = machines.iter().find(|it| Some(it.0) == trials.machine).map(|(_, name)| name.clone());
            let place = (trials.task, trials.machine);
            let is_twin = |it: &TableTrials| (it.task, it.machine) == place && it.waiting != trials.waiting;
            let way = trials.waiting.filter(|_| shown.iter().any(is_twin)).map(|way| format!(" under {way}"));
            let name = name.map(|name| name + &way.unwrap_or_default());
            Table::of(&data.header.tasks[trials.task], trials, name)
        };
        let mut tables: Vec<Table> = shown.par_iter().map(table).collect();
        let shared = shared_settings(tables.iter().map(|table| &table.settings));
        for Table { task, settings, differences, .. } in &mut tables {
            let given = &data.header.tasks[*task].scenario;
            let is_found = |name| ["duration", "warmup"].contains(&name) && given.get(name).is_none();
            differences.clone_from(settings);
            differences.retain(|it| it.0 != "topology" && !is_found(it.0) && !shared.contains(it));
        }
        Self { data, tables, machines, superseded }
    }

    pub fn summaries(&self) -> impl Iterator<Item = &Summary> + Clone {
        self.tables.iter().flat_map(Table::summaries)
    }

    pub fn tables_of(&self, task: usize) -> &[Table<'a>] {
        let [start, end] =
            [task, task + 1].map(|task| self.tables.partition_point(|table| table.task < task));
        &self.tables[start..end]
    }

    /// Whether the tables were not all timed in one place.
    pub fn names_machines(&self) -> bool {
        self.tables.iter().filter_map(Table::machine).collect::<IndexSet<_>>().len() > 1
    }
}

/// What is left of a timed run that was started over, or that another machine did anew.
fn is_superseded(table: &TableTrials, all: &[TableTrials]) -> bool {
    // Trials that ran side by side need not have ended in order.
    let is_finished = |table: &TableTrials| {
        let planned = |records: &[Record]| records.iter().filter_map(|it| it.planned).max().unwrap_or(0);
        table.rows.iter().all(|(name, row)| (0..planned(row.records)).all(|trial| table.has(name, trial)))
    };
    let has_all = |other: &TableTrials| table.records().all(|it| other.has(&it.key.algorithm, it.trial));
    // With one trial a row, a run can start over after some of its rows are finished.
    let is_restart = |other: &TableTrials| {
        let was_rerun = |it: &Record| it.reruns > 0 || !table.has(&it.key.algorithm, it.trial);
        other.machine == table.machine
            && other.rows.len() > table.rows.len()
            && other.records().all(was_rerun)
    };
    all.iter().any(|other| is_finished(other) && has_all(other) && (!is_finished(table) || is_restart(other)))
}

/// What all of these have in common.
pub fn shared_settings<'a>(all: impl IntoIterator<Item = &'a Settings>) -> Settings {
    let mut all = all.into_iter();
    let mut shared = all.next().cloned().unwrap_or_default();
    all.for_each(|own| shared.retain(|setting| own.contains(setting)));
    shared
}

impl<'a> Table<'a> {
    fn of(task: &Task, trials: &TableTrials<'a>, machine: Option<String>) -> Self {
        let mut rows: Vec<Row> =
            Vec::from_iter(trials.rows.keys()).par_iter().map(|name| Row::of(name, trials, task)).collect();
        for measure in Measure::ALL {
            if let Some(win) = lead(&rows, measure).filter(|lead| lead.doubt.is_none()) {
                rows[win.row].summary.best.push(measure);
            }
        }
        // The windows that pilots have found are stated if all rows have the same.
        let ran = rows.iter().filter(|row| row.summary.trials > 0);
        let windows: Vec<_> = ran.map(|row| row.summary.scenario.values()).collect();
        let mut settings =
            if windows.is_empty() { task.scenario.values() } else { shared_settings(&windows) };
        settings.push(("engine", task.engine.to_string()));
        settings.extend(machine.map(|name| ("machine", name)));
        Self { task: trials.task, settings, differences: Vec::new(), rows }
    }

    pub fn summaries(&self) -> impl Iterator<Item = &Summary> + Clone {
        self.rows.iter().map(|row| &row.summary)
    }

    /// A table has a row, and all rows have one scenario and engine.
    pub fn first(&self) -> &Summary {
        &self.rows[0].summary
    }

    pub fn row(&self, algorithm: &str) -> Option<&Row<'a>> {
        self.rows.iter().find(|row| row.summary.algorithm == algorithm)
    }

    /// Whether holds may start later than their entries, and it is on record when they did.
    pub fn has_starts(&self) -> bool {
        self.first().scenario.delays_starts() && self.summaries().any(|row| row.start_ns.count > 0)
    }

    /// Where it was timed.
    pub fn machine(&self) -> Option<&str> {
        self.settings.iter().find(|(name, _)| *name == "machine").map(|(_, value)| value.as_str())
    }

    /// The shape, or the stem of the file of edges.
    pub fn topology(&self) -> String {
        Path::new(&self.first().topology).file_stem().unwrap_or_default().to_string_lossy().into()
    }

    /// The differences, for the name of a file.
    pub fn suffix(&self) -> String {
        self.differences.iter().map(|(name, value)| format!(" {name} {value}")).collect()
    }

    /// No more than it takes to tell it from the others.
    pub fn label(&self) -> String {
        let differences = self.differences.iter().map(|(name, value)| format!(", {name}={value}"));
        std::iter::once(self.first().topology.clone()).chain(differences).collect()
    }

    /// The topology, the size, the engine and the differences.
    pub fn title(&self) -> String {
        let Summary { scenario, engine, .. } = self.first();
        let others = self.differences.iter().filter(|(name, _)| !["n", "groups", "engine"].contains(name));
        let others: String = others.map(|(name, value)| format!(", {name}={value}")).collect();
        let (topology, n, groups) = (self.topology(), scenario.n(), scenario.groups());
        format!("{topology}, n={n}, groups={groups}{others}, engine={engine}")
    }
}
