//! What a sweep is to run and to plot. It is saved with the results, so that they can be resumed,
//! merged and drawn without the plan or the files that it names.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};

use super::quantity::Quantity;
use super::shard::Shard;
use crate::base::limits;
use crate::experiment::claims::Paper;
use crate::experiment::record::{Engine, Machine, Row};
use crate::experiment::results::{Results, Trials};
use crate::experiment::setup::Setup;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// The plans' text, for the record.
    pub plans: Vec<String>,
    pub tasks: Vec<Task>,
    /// By algorithm, a hash of what it did in a small fixed trial. It tells when its code has changed.
    pub probes: BTreeMap<String, String>,
    pub figures: Vec<Figure>,
    /// The papers whose claims are judged.
    pub claims: Vec<Paper>,
    /// How many shards the sweep was split into, for as long as any is missing.
    pub shards: Option<NonZeroUsize>,
}

/// All that any figure wants of one scenario, so that equal points run only once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Task {
    pub engine: Engine,
    pub scenario: Setup,
    /// Each algorithm, with its number of trials.
    pub algorithms: Vec<(String, u32)>,
    /// That of the first figure to name one.
    pub baseline: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    pub title: String,
    /// None to plot along every axis in turn.
    pub x: Option<String>,
    /// The axes whose values make the curves of a chart. The others make further charts.
    pub curves: Vec<String>,
    pub plotted: Vec<Plotted>,
    pub algorithms: Vec<String>,
    /// The options that have more than one value, but for the algorithm.
    pub axes: Vec<String>,
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plotted {
    pub quantity: Quantity,
    /// Over the baseline's.
    pub is_ratio: bool,
}

/// One scenario of a figure's grid.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    /// Its value on each axis.
    pub values: Vec<String>,
    /// Its place among the tasks.
    pub task: usize,
    pub trials: u32,
    pub baseline: Option<String>,
}

/// A trial that has yet to run.
pub struct Due<'a> {
    pub task: usize,
    pub algorithm: &'a str,
    pub trial: u32,
    /// Decides its shard. The timed trials of a scenario share one, and so one machine.
    pub turn: usize,
}

impl Task {
    pub fn trial_count(&self) -> usize {
        self.algorithms.iter().map(|(_, trials)| *trials as usize).sum()
    }

    fn trials(&self) -> impl Iterator<Item = (&str, u32)> {
        self.algorithms.iter().flat_map(|(name, trials)| (0..*trials).map(|trial| (name.as_str(), trial)))
    }
}

impl Outline {
    pub fn trial_count(&self) -> usize {
        self.tasks.iter().map(Task::trial_count).sum()
    }

    /// False only for a file that was edited or spoilt.
    pub fn is_consistent(&self) -> bool {
        let fits = |figure: &Figure, cell: &Cell| {
            cell.task < self.tasks.len() && cell.values.len() == figure.axes.len()
        };
        self.trial_count() <= limits::SWEEP_TRIALS
            && self.figures.iter().all(|figure| figure.cells.iter().all(|cell| fits(figure, cell)))
    }

    /// Finds the task that a row belongs to.
    pub fn task_finder<'a>(&'a self) -> impl Fn(&Row) -> Option<usize> + 'a {
        let places: HashMap<_, _> =
            self.tasks.iter().enumerate().map(|(at, task)| ((task.engine, &task.scenario), at)).collect();
        move |row| places.get(&(row.engine, &row.scenario)).copied()
    }

    /// Why the trials of the two must not be mixed, if they must not.
    pub fn difference_from(&self, other: &Self) -> Option<String> {
        let apart_from_files = |outline: &Self| {
            let mut tasks = outline.tasks.clone();
            for Task { scenario, .. } in &mut tasks {
                (scenario.files_hash, scenario.notes) = Default::default();
            }
            tasks
        };
        if self.tasks == other.tasks {
            let mut probes = self.probes.iter();
            let (name, _) = probes.find(|(name, probe)| other.probes.get(*name) != Some(probe))?;
            Some(format!("a build in which {name} behaves differently"))
        } else if apart_from_files(self) == apart_from_files(other) {
            Some("a different version of an input file".into())
        } else {
            Some("a different plan or input file".into())
        }
    }
}

impl Results {
    /// For each task of a sweep, its tables: one, or one for each machine that timed it.
    pub(crate) fn tables_by_task(&self) -> Vec<Vec<Vec<Trials<'_>>>> {
        let Some(outline) = &self.sweep else { return Vec::new() };
        let task_of = outline.task_finder();
        let mut tasks: Vec<Vec<_>> = outline.tasks.iter().map(|_| Vec::new()).collect();
        for table in self.tables() {
            if let Some(task) = task_of(table[0].row) {
                tasks[task].push(table);
            }
        }
        tasks
    }

    /// The trials of a sweep that are left to do. Timed ones are compared only within a machine,
    /// so unless one machine has finished a scenario, only what `machine` has done of it counts.
    pub(super) fn due(&self, machine: &Machine) -> Vec<Due<'_>> {
        let failed_trials: HashSet<_> = self.failures.iter().map(|at| (&at.row, at.trial)).collect();
        let failed_rows: HashSet<_> = self.failures.iter().map(|at| &at.row).collect();
        let has = |table: &[Trials], (algorithm, trial): (&str, u32)| {
            table.iter().find(|trials| trials.row.algorithm == algorithm).is_some_and(
                |Trials { row, records }| {
                    records.binary_search_by_key(&trial, |record| record.trial).is_ok()
                        || failed_trials.contains(&(row, trial))
                        || row.engine == Engine::Threads && failed_rows.contains(row)
                },
            )
        };
        let (mut due, mut simulated, mut timed) = (Vec::new(), 0.., 0..);
        let tasks = self.sweep.iter().flat_map(|outline| &outline.tasks);
        for (at, (task, tables)) in tasks.zip(self.tables_by_task()).enumerate() {
            let finished = tables.iter().find(|table| task.trials().all(|trial| has(table, trial)));
            let own = || tables.iter().find(|table| table[0].row.machine.iter().all(|its| its == machine));
            let counted = finished.or_else(own);
            let common_turn = (task.engine == Engine::Threads).then(|| timed.next()).flatten();
            for (algorithm, trial) in task.trials() {
                let turn = common_turn.or_else(|| simulated.next()).expect("the turns do not run out");
                if !counted.is_some_and(|table| has(table, (algorithm, trial))) {
                    due.push(Due { task: at, algorithm, trial, turn });
                }
            }
        }
        due
    }

    /// How many trials of a shard this machine has yet to run.
    pub(crate) fn trials_left(&self, shard: Shard) -> usize {
        self.due(&Machine::this()).iter().filter(|due| shard.takes(due.turn)).count()
    }

    /// What a partial sweep lacks, in words.
    pub(crate) fn shortfall(&self) -> Option<String> {
        let (outline, due) = (self.sweep.as_ref()?, self.due(&self.machine));
        due.first()?;
        let trials = format!("{} of {} trials have not been run", due.len(), outline.trial_count());
        let Some(count) = outline.shards else { return Some(trials) };
        let numbers: BTreeSet<_> =
            due.iter().map(|due| Shard::of_turn(due.turn, count.get()).number).collect();
        let names: Vec<String> = numbers.iter().map(|number| format!("{number}/{count}")).collect();
        let plural = if names.len() == 1 { "" } else { "s" };
        Some(format!("{trials}; missing or unfinished: shard{plural} {}", names.join(", ")))
    }

    /// Puts a sweep's trials in the plan's order, whatever the order in which they ran, and notes
    /// whether any is missing.
    pub(crate) fn settle(&mut self) {
        let Some(outline) = &self.sweep else { return };
        // A scenario that started over in another way of waiting has dropped its earlier trials.
        let ways =
            || self.records.iter().map(|at| (at.row.conditions(), at.timing.as_ref().map(|t| t.waiting)));
        let last_ways: HashMap<_, _> = ways().collect();
        let mut current = ways().map(|(table, way)| last_ways[&table] == way).collect::<Vec<_>>().into_iter();
        self.records.retain(|_| current.next() == Some(true));
        let task_of = outline.task_finder();
        let place = move |row: &Row, trial: u32| {
            let task = task_of(row);
            let algorithms = task.map_or(&[][..], |task| &outline.tasks[task].algorithms);
            let algorithm = algorithms.iter().position(|(name, _)| *name == row.algorithm);
            let machine = row.machine.as_ref().map(|machine| format!("{} {machine}", machine.id));
            (task, machine, algorithm, trial)
        };
        self.records.sort_by_cached_key(|record| place(&record.row, record.trial));
        self.records.dedup_by(|a, b| (&a.row, a.trial) == (&b.row, b.trial));
        self.failures.sort_by_cached_key(|failure| place(&failure.row, failure.trial));
        self.failures.dedup_by(|a, b| (&a.row, a.trial) == (&b.row, b.trial));
        drop(place);
        self.partial = !self.due(&self.machine).is_empty();
        if let Some(outline) = self.sweep.as_mut().filter(|_| !self.partial) {
            outline.shards = None;
        }
    }
}
