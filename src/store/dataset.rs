//! What a run was to do and the trials that it has, always in one order.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::record::{Entry, Failure, Key, Machine, Record};
use crate::config::{Engine, Manifest, Shard, Task};
use crate::engine::threads::Waiting;

pub const FORMAT_VERSION: u32 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    pub format_version: u32,
    /// Of gme-bench.
    pub version: String,
    pub machine: Machine,
    /// The command that repeats the run.
    pub command: String,
    /// If all tasks have the same.
    pub baseline: Option<String>,
    /// Not all trials were run.
    pub partial: bool,
    pub failures: Vec<Failure>,
    pub tasks: Vec<Task>,
    /// By algorithm, a hash that changes when its code may have.
    pub builds: BTreeMap<String, String>,
    /// None for a comparison.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sweep: Option<Manifest>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dataset {
    #[serde(flatten)]
    pub header: Header,
    #[serde(default)]
    pub records: Vec<Record>,
}

/// The trials of a task that can be compared: those of one machine and one way of waiting.
pub struct TableTrials<'a> {
    pub task: usize,
    pub machine: Option<&'a Machine>,
    pub waiting: Option<Waiting>,
    pub rows: IndexMap<&'a str, RowTrials<'a>>,
}

#[derive(Default)]
pub struct RowTrials<'a> {
    pub records: &'a [Record],
    pub failures: Vec<&'a Failure>,
}

impl TableTrials<'_> {
    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.rows.values().flat_map(|row| row.records)
    }

    /// On threads, a failure ends its row.
    pub fn has(&self, algorithm: &str, trial: u32) -> bool {
        self.rows.get(algorithm).is_some_and(|row| {
            row.records.binary_search_by_key(&trial, |record| record.trial).is_ok()
                || row.failures.iter().any(|failure| failure.trial == trial || self.machine.is_some())
        })
    }
}

/// A trial that a task wants.
#[derive(Clone, Copy)]
pub struct Due<'a> {
    pub task: usize,
    pub algorithm: &'a str,
    pub trial: u32,
    /// Decides its shard. The timed trials of a scenario share one, and so one machine.
    pub turn: usize,
}

impl Header {
    /// Finds the task that a trial belongs to.
    pub fn task_finder(&self) -> impl Fn(&Key) -> Option<usize> {
        let places: HashMap<_, _> =
            self.tasks.iter().map(|task| (task.engine, &task.scenario)).zip(0..).collect();
        move |key| places.get(&(key.engine, &key.scenario)).copied()
    }

    /// Every trial of every task.
    pub fn trials(&self) -> Vec<Due<'_>> {
        let (mut all, mut simulated, mut timed) = (Vec::new(), 0.., 0..);
        for (task, Task { engine, algorithms, .. }) in self.tasks.iter().enumerate() {
            let common_turn = (*engine == Engine::Threads).then(|| timed.next()).flatten();
            for (algorithm, trials) in algorithms {
                let mut turn = || common_turn.or_else(|| simulated.next()).expect("the turns do not run out");
                all.extend((0..*trials).map(|trial| Due { task, algorithm, trial, turn: turn() }));
            }
        }
        all
    }
}

impl Dataset {
    /// Puts the trials in the tasks' order, whatever the order in which they ran. Of two that are
    /// the same trial, the first stays.
    pub fn new(mut header: Header, entries: impl IntoIterator<Item = Entry>) -> Self {
        let (mut records, mut failures) = (BTreeMap::new(), BTreeMap::new());
        let task_of = header.task_finder();
        for entry in entries {
            let (key, trial) = entry.key();
            let task = task_of(key).expect("every trial has a task");
            let algorithm = header.tasks[task].algorithms.iter().position(|(name, _)| *name == key.algorithm);
            let machine = key.machine.clone();
            match entry {
                Entry::Record(it) => {
                    _ = records.entry((task, machine, it.waiting(), algorithm, trial)).or_insert(it)
                }
                Entry::Failure(it) => _ = failures.entry((task, machine, algorithm, trial)).or_insert(it),
            }
        }
        drop(task_of);
        header.failures = failures.into_values().map(|failure| *failure).collect();
        header.baseline = header.tasks.first().and_then(|task| task.baseline.clone());
        header
            .baseline
            .take_if(|first| header.tasks.iter().any(|task| task.baseline.as_ref() != Some(first)));
        let mut data = Self { header, records: records.into_values().map(|record| *record).collect() };
        let is_whole = |(task, tables): (&Task, Vec<TableTrials>)| {
            let is_in = |table: &TableTrials, (name, trials): &(String, u32)| {
                (0..*trials).all(|it| table.has(name, it))
            };
            task.algorithms.iter().all(|row| tables.iter().any(|table| is_in(table, row)))
        };
        data.header.partial = !data.header.tasks.iter().zip(data.tables()).all(is_whole);
        if let Some(sweep) = data.header.sweep.as_mut().filter(|_| !data.header.partial) {
            sweep.shards = None;
        }
        data
    }

    pub fn into_entries(self) -> (Header, Vec<Entry>) {
        let Self { mut header, records } = self;
        let failures = header.failures.drain(..).map(|failure| Entry::Failure(Box::new(failure)));
        let entries =
            records.into_iter().map(|record| Entry::Record(Box::new(record))).chain(failures).collect();
        (header, entries)
    }

    /// For each task its tables: one, or one for each machine and way of waiting that timed it.
    pub fn tables(&self) -> Vec<Vec<TableTrials<'_>>> {
        let task_of = self.header.task_finder();
        let mut tasks: Vec<Vec<TableTrials>> = self.header.tasks.iter().map(|_| Vec::new()).collect();
        let rows = self.records.chunk_by(|a, b| (&a.key, a.waiting()) == (&b.key, b.waiting()));
        let rows = rows.map(|records| (&records[0].key, records, None));
        for (key, records, failure) in
            rows.chain(self.header.failures.iter().map(|it| (&it.key, &[][..], Some(it))))
        {
            let (task, waiting) =
                (task_of(key).expect("every trial has a task"), records.first().and_then(Record::waiting));
            // A failure counts however the threads waited.
            let fits = |it: &TableTrials| {
                it.machine == key.machine.as_ref() && (failure.is_some() || it.waiting == waiting)
            };
            if !tasks[task].iter().any(fits) {
                let machine = key.machine.as_ref();
                tasks[task].push(TableTrials { task, machine, waiting, rows: IndexMap::new() });
            }
            for table in tasks[task].iter_mut().filter(|table| fits(table)) {
                let row = table.rows.entry(&key.algorithm).or_insert(RowTrials { records, failures: vec![] });
                row.failures.extend(failure);
            }
        }
        for table in tasks.iter_mut().flatten() {
            let algorithms = &self.header.tasks[table.task].algorithms;
            table.rows.sort_by_key(|name, _| algorithms.iter().position(|(known, _)| known == name));
        }
        tasks
    }

    /// The trials of a shard that are left to do, each with the way of waiting that it has to keep
    /// to. Unless one machine has finished a timed scenario, only what `machine` has done counts.
    pub fn due(&self, machine: &Machine, shard: Shard) -> Vec<(Due<'_>, Option<Waiting>)> {
        let (all, tables, mut due) = (self.header.trials(), self.tables(), Vec::new());
        for trials in all.chunk_by(|a, b| a.task == b.task) {
            let tables = &tables[trials[0].task];
            let finished =
                tables.iter().find(|table| trials.iter().all(|it| table.has(it.algorithm, it.trial)));
            // A run that started over did so under `park`, which sorts last.
            let counted =
                finished.or(tables.iter().rfind(|table| table.machine.is_none_or(|its| its == machine)));
            let is_left = |it: &&Due| {
                shard.takes(it.turn) && !counted.is_some_and(|table| table.has(it.algorithm, it.trial))
            };
            due.extend(
                trials.iter().filter(is_left).map(|it| (*it, counted.and_then(|table| table.waiting))),
            );
        }
        due
    }

    /// What partial results lack, in words.
    pub fn shortfall(&self) -> Option<String> {
        let Header { partial, sweep, machine, .. } = &self.header;
        let Some(sweep) = sweep.as_ref().filter(|_| *partial) else {
            return partial.then(|| "not all trials were run".into());
        };
        let due = self.due(machine, Shard::WHOLE);
        let trials = format!("{} of {} trials have not been run", due.len(), self.header.trials().len());
        let Some(count) = sweep.shards else { return Some(trials) };
        let numbers: BTreeSet<_> =
            due.iter().map(|(due, _)| Shard::of_turn(due.turn, count.get()).number).collect();
        let names: Vec<String> = numbers.iter().map(|number| format!("{number}/{count}")).collect();
        let plural = if names.len() == 1 { "" } else { "s" };
        Some(format!("{trials}; missing or unfinished: shard{plural} {}", names.join(", ")))
    }
}
