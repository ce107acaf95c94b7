//! Runs the trials that a sweep's results still lack, and hands each on as it ends.

use std::collections::{BTreeMap, HashSet};
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use parking_lot::Mutex;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::grid::{Recipe, Sweep};
use super::shard::Shard;
use crate::base::error::{Error, Result};
use crate::base::interrupt;
use crate::engine::threads::Waiting;
use crate::experiment::comparison::{Comparison, Job, Progress, Stop};
use crate::experiment::record::{Engine, Failure, Machine, Record};
use crate::experiment::results::{Results, detailed};

/// How one trial ended.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Entry {
    Record(Box<Record>),
    Failure(Box<Failure>),
}

/// The trials of one task that are to run now.
struct Batch {
    task: usize,
    trials: HashSet<(String, u32)>,
    /// How the task's earlier trials on this machine waited.
    waiting: Option<Waiting>,
}

struct Run<'a> {
    sweep: &'a Sweep,
    save: &'a (dyn Fn(&Entry) -> Result<()> + Sync),
    watch: &'a (dyn Fn(Progress) + Sync),
    entries: Mutex<Vec<Entry>>,
    finished: AtomicUsize,
    /// The first refusal or failed write, which ends the run.
    error: Mutex<Option<Error>>,
    stopped: AtomicBool,
}

impl Results {
    pub(crate) fn add(&mut self, entries: impl IntoIterator<Item = Entry>) {
        for entry in entries {
            match entry {
                Entry::Record(record) => self.records.push(*record),
                Entry::Failure(failure) => self.failures.push(*failure),
            }
        }
        self.settle();
    }
}

impl Sweep {
    /// Results with no trials yet.
    pub fn blank_results(&self, command: String, shard: Shard) -> Results {
        let baselines: HashSet<_> = self.outline.tasks.iter().map(|task| &task.baseline).collect();
        let common = self.outline.tasks[0].baseline.clone().filter(|_| baselines.len() == 1);
        let mut outline = self.outline.clone();
        outline.shards = NonZeroUsize::new(shard.count).filter(|_| shard != Shard::WHOLE);
        Results { sweep: Some(outline), partial: true, ..Results::new(command, common) }
    }

    /// A fault ends its own trial only, or on threads its algorithm's trials on that scenario.
    pub fn run(
        &self,
        results: &mut Results,
        shard: Shard,
        save: &(dyn Fn(&Entry) -> Result<()> + Sync),
        watch: &(dyn Fn(Progress) + Sync),
    ) -> Result<()> {
        let (simulated, timed): (Vec<_>, Vec<_>) = batches(results, shard)
            .into_iter()
            .partition(|batch| self.outline.tasks[batch.task].engine == Engine::Sim);
        let (entries, finished, error, stopped) = Default::default();
        let run = Run { sweep: self, save, watch, entries, finished, error, stopped };
        simulated.par_iter().with_max_len(1).for_each(|batch| run.attempt(|| run.simulate(batch)));
        timed.iter().for_each(|batch| run.attempt(|| run.time(batch)));
        results.add(run.entries.into_inner());
        run.error.into_inner().map_or(Ok(()), Err)
    }
}

fn batches(results: &Results, shard: Shard) -> Vec<Batch> {
    let (machine, tables) = (Machine::this(), results.tables_by_task());
    let mut trials: BTreeMap<usize, HashSet<_>> = BTreeMap::new();
    for due in results.due(&machine).into_iter().filter(|due| shard.takes(due.turn)) {
        trials.entry(due.task).or_default().insert((due.algorithm.to_owned(), due.trial));
    }
    let batch = |(task, trials): (usize, _)| {
        let own = tables[task].iter().flatten().filter(|row| row.row.machine.as_ref() == Some(&machine));
        let waiting =
            own.flat_map(|row| &row.records).find_map(|record| Some(record.timing.as_ref()?.waiting));
        Batch { task, trials, waiting }
    };
    let mut batches: Vec<Batch> = trials.into_iter().map(batch).collect();
    // Shuffled, so that the pace so far tells the time left, and a machine's drift bends no curve.
    batches.sort_by_key(|batch| xxh3_64(&batch.task.to_le_bytes()));
    batches
}

impl Batch {
    fn jobs<'a>(&self, comparison: &'a Comparison) -> Result<Vec<Job<'a>>> {
        match comparison.jobs(|algorithm, trial| self.trials.contains(&(algorithm.into(), trial))) {
            Err(Stop::Refused(error)) => Err(error),
            jobs => Ok(jobs.unwrap_or_default()),
        }
    }
}

impl Run<'_> {
    /// Does nothing once the run is to end.
    fn attempt(&self, work: impl FnOnce() -> Result<()>) {
        if !interrupt::requested()
            && !self.stopped.load(Ordering::Relaxed)
            && let Err(error) = work()
        {
            self.stopped.store(true, Ordering::Relaxed);
            self.error.lock().get_or_insert(error);
        }
    }

    fn keep(&self, entry: Entry) -> Result<()> {
        (self.save)(&entry)?;
        self.entries.lock().push(entry);
        Ok(())
    }

    fn keep_record(&self, batch: &Batch, mut record: Record) -> Result<()> {
        // Timelines that are never drawn would be half of the file.
        if !detailed(self.sweep.outline.tasks.len()).contains(&batch.task) {
            record.tally.timeline = Vec::new();
        }
        self.keep(Entry::Record(Box::new(record)))
    }

    fn keep_failure(&self, batch: &Batch, mut failure: Box<Failure>) -> Result<()> {
        let options = failure.row.options(failure.trial + 1);
        let folder = self.sweep.recipes[batch.task].folder.clone();
        failure.replay = Recipe { options, folder }.with_full_paths()?.command();
        let task = &self.sweep.outline.tasks[batch.task];
        if failure.row.engine != task.engine {
            failure.fault.evidence.push("it showed when the trial was simulated, before it was timed".into());
            (failure.row.engine, failure.row.machine) = (task.engine, Some(Machine::this()));
            failure.row.scenario = task.scenario.clone();
        }
        self.keep(Entry::Failure(failure))
    }

    fn count(&self, trials: usize) {
        (self.watch)(Progress::Finished(self.finished.fetch_add(trials, Ordering::Relaxed) + trials));
    }

    fn comparison(&self, batch: &Batch) -> Result<Comparison> {
        let (task, recipe) = (&self.sweep.outline.tasks[batch.task], &self.sweep.recipes[batch.task]);
        let names: Vec<&str> = task.algorithms.iter().map(|(name, _)| name.as_str()).collect();
        let trials = task.algorithms.iter().map(|(_, trials)| *trials).max().unwrap_or(1);
        let options = recipe.options.clone().with("algorithm", names.join(","))?.with("trials", trials)?;
        let comparison = Recipe { options, folder: recipe.folder.clone() }.comparison(&self.sweep.catalog)?;
        if comparison.scenarios[0].setup != task.scenario {
            let cause = "an input file changed during the sweep; put it back, and run the same command";
            return Err(Error::Input(cause.into()));
        }
        Ok(comparison)
    }

    fn simulate(&self, batch: &Batch) -> Result<()> {
        let comparison = self.comparison(batch)?;
        let simulate = |job| {
            match comparison.simulate(&job) {
                Ok(record) => self.keep_record(batch, record)?,
                Err(Stop::Failed(failure)) => self.keep_failure(batch, failure)?,
                Err(Stop::Refused(error)) => return Err(error),
                Err(Stop::Interrupted) => return Ok(()),
            }
            self.count(1);
            Ok(())
        };
        batch
            .jobs(&comparison)?
            .into_par_iter()
            .with_max_len(1)
            .for_each(|job| self.attempt(|| simulate(job)));
        Ok(())
    }

    fn time(&self, batch: &Batch) -> Result<()> {
        let comparison = self.comparison(batch)?;
        let mut timed = comparison.timed.clone().expect("the task runs on threads");
        // All rows of a scenario wait in one way.
        timed.waiting = batch.waiting.or(timed.waiting);
        let mut jobs = batch.jobs(&comparison)?;
        while !jobs.is_empty() {
            let (before, mut records) = (self.finished.load(Ordering::Relaxed), Vec::new());
            let ending = comparison.run_timed(&timed, &jobs, &mut records, &|progress| match progress {
                Progress::Finished(trials) => (self.watch)(Progress::Finished(before + trials)),
                Progress::Notice(_) => (self.watch)(progress),
                Progress::Timed(record) => self.keep_timed(batch, record),
            });
            let waited = records.last().and_then(|record| Some(record.timing.as_ref()?.waiting));
            timed.waiting = waited.or(timed.waiting);
            let due = jobs.len();
            jobs.drain(..records.len());
            match ending {
                Ok(()) => {}
                Err(Stop::Failed(failure)) => {
                    jobs.retain(|job| job.algorithm.name != failure.row.algorithm);
                    self.keep_failure(batch, failure)?;
                }
                Err(Stop::Refused(error)) => return Err(error),
                Err(Stop::Interrupted) => return Ok(()),
            }
            self.count(due - jobs.len());
        }
        Ok(())
    }

    fn keep_timed(&self, batch: &Batch, record: &Record) {
        if let Err(error) = self.keep_record(batch, record.clone()) {
            self.error.lock().get_or_insert(error);
            // Timing more trials would be wasted, and this is the only way to end a timed run.
            interrupt::request();
        }
    }
}
