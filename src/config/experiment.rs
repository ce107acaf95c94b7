//! All that a run is to do, checked. A comparison is a sweep without figures.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::figure::{Cell, Manifest};
use super::options::Options;
use super::percent::Percent;
use super::scenario::{LastLog, Scenario};
use super::setup::Setup;
use super::size;
use super::topology::Topology;
use super::value::Engine;
use crate::algorithms::Catalog;
use crate::base::{Error, Result, exact, program_name, shell_word};
use crate::engine::Algorithm;

/// Networks and traces are large, so more than these are made again when their turn comes.
const SCENARIOS_KEPT: usize = 8;

/// All that is wanted of one scenario on one engine, so that equal points run only once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Task {
    pub engine: Engine,
    pub scenario: Arc<Setup>,
    /// Each algorithm, with its number of trials.
    pub algorithms: Vec<(String, u32)>,
    /// That of the first figure to name one.
    pub baseline: Option<String>,
}

impl Task {
    pub fn trials_of(&self, algorithm: &str) -> u32 {
        self.algorithms.iter().find(|(name, _)| name == algorithm).map_or(0, |(_, trials)| *trials)
    }

    /// Adds a task to the one of its scenario, or else to the end. Gives that place.
    pub fn join(self, tasks: &mut IndexMap<(Engine, Arc<Setup>), Self>) -> usize {
        let entry = tasks.entry((self.engine, self.scenario.clone()));
        let (place, task) = (entry.index(), entry.or_insert_with(|| self.clone()));
        for (name, trials) in self.algorithms {
            match task.algorithms.iter_mut().find(|(known, _)| *known == name) {
                Some((_, most)) => *most = trials.max(*most),
                None => task.algorithms.push((name, trials)),
            }
        }
        task.baseline = task.baseline.take().or(self.baseline);
        place
    }
}

#[derive(Default)]
pub struct Experiment {
    pub command: String,
    pub tasks: IndexMap<(Engine, Arc<Setup>), Task>,
    pub algorithms: IndexMap<String, Algorithm>,
    /// None for a comparison.
    pub sweep: Option<Manifest>,
    /// By task: the share within which `--precision` wants its intervals.
    pub precisions: BTreeMap<usize, f64>,
    /// For each task: its options, where their paths start, and the scenario if it is kept.
    sources: Vec<(Options, PathBuf, Option<Arc<Scenario>>)>,
    /// For each task: what one trial counts towards the limit on a run's records.
    pub record_sizes: Vec<usize>,
    pub(super) logs: LastLog,
}

/// For each option given in some place: its refusal, while no scenario has had a use for it.
pub type Uses = IndexMap<(Option<u64>, &'static str), Option<Error>>;

impl Experiment {
    pub fn of_options(options: &Options, catalog: &Catalog) -> Result<Self> {
        let experiment = Self::of_options_after(options, catalog, &Self::default())?;
        Ok(Self { logs: LastLog::default(), ..experiment })
    }

    /// It shares the log that `earlier` has read, and keeps that for the next.
    pub fn of_options_after(options: &Options, catalog: &Catalog, earlier: &Self) -> Result<Self> {
        let mut experiment = Self { logs: earlier.logs.clone(), ..Self::default() };
        let (mut uses, here) = (Uses::new(), Path::new(""));
        let on = |name| options.checked()?.clone().with("topology", name);
        let points: Vec<Options> =
            Topology::list(&options.topology(), here).into_iter().map(on).collect::<Result<_>>()?;
        experiment.add(&points, here, catalog, &mut uses, |_| None)?;
        let mut given = options.clone();
        if options.trace.is_some() {
            given.trace_hash = experiment.scenario(0)?.replay.trace_hash.clone();
        }
        experiment.command = program_name() + &given.arguments();
        uses.into_values().flatten().next().map_or(Ok(experiment), Err)
    }

    /// Checks the points of a grid, and gives each one's cell. `line_of` tells where an option was given.
    pub(super) fn add(
        &mut self,
        points: &[Options],
        folder: &Path,
        catalog: &Catalog,
        uses: &mut Uses,
        line_of: impl Fn(&str) -> Option<u64>,
    ) -> Result<Vec<Cell>> {
        let keeps = self.tasks.len() + points.len() <= SCENARIOS_KEPT;
        let check = |options: &Options| {
            let (algorithms, baseline) = options.checked()?.select(catalog)?;
            let scenario = Scenario::new(options, folder, &self.logs)?;
            size::check(&scenario, &algorithms, options.engine())?;
            let rows = algorithms.iter().map(|it| (it.name.clone(), options.trials() as u32)).collect();
            let (engine, setup) = (options.engine(), scenario.setup.clone());
            let task = Task { engine, scenario: setup, algorithms: rows, baseline };
            Ok((
                task,
                algorithms,
                scenario.void.clone(),
                size::of_record(&scenario),
                keeps.then(|| Arc::new(scenario)),
            ))
        };
        let (checked, mut cells): (Vec<Result<_>>, _) = (points.par_iter().map(check).collect(), Vec::new());
        for (options, outcome) in points.iter().zip(checked) {
            let (task, algorithms, void, record_size, kept) = outcome?;
            for (name, _) in options.values() {
                match void.iter().find(|(void, _)| *void == name) {
                    Some((_, reason)) => {
                        _ = uses.entry((line_of(name), name)).or_insert(Some(options.refusal(name, reason)))
                    }
                    None => _ = uses.insert((line_of(name), name), None),
                }
            }
            self.algorithms.extend(algorithms.into_iter().map(|it| (it.name.clone(), it)));
            let (baseline, task) = (task.baseline.clone(), task.join(&mut self.tasks));
            if task == self.sources.len() {
                self.sources.push((options.clone(), folder.into(), kept));
                self.record_sizes.push(record_size);
            }
            if let Some(share) = options.precision.map(Percent::share) {
                if share == 0.0 {
                    return Err(options.error("precision", "no number of trials gives that; try 1%"));
                }
                self.precisions.entry(task).and_modify(|known| *known = known.min(share)).or_insert(share);
            }
            cells.push(Cell { values: Vec::new(), task, trials: options.trials() as u32, baseline });
        }
        let trials = |task: &Task| task.algorithms.iter().map(|(_, trials)| *trials as usize).sum();
        size::check_records(self.tasks.values().map(trials).zip(&self.record_sizes)).map(|()| cells)
    }

    pub fn scenario(&self, task: usize) -> Result<Arc<Scenario>> {
        let (options, folder, kept) = &self.sources[task];
        let scenario =
            kept.clone().map_or_else(|| Scenario::new(options, folder, &self.logs).map(Arc::new), Ok)?;
        let changed = "an input file changed during the run; put it back, and run the same command";
        (scenario.setup == self.tasks[task].scenario).then_some(scenario).ok_or(Error::Input(changed.into()))
    }
}

impl Options {
    /// The algorithms that run, the baseline among them, and its name.
    fn select(&self, catalog: &Catalog) -> Result<(Vec<Algorithm>, Option<String>)> {
        let mut all =
            catalog.select(self.algorithm.as_deref()).map_err(|cause| self.error("algorithm", cause))?;
        let baseline = self.baseline.as_ref().map(|name| catalog.find(name)).transpose();
        let baseline = baseline.map_err(|cause| self.error("baseline", cause))?;
        all.extend(baseline.clone().filter(|baseline| all.iter().all(|other| other.name != baseline.name)));
        Ok((all, baseline.map(|baseline| baseline.name)))
    }
}

/// The options that start the programs of these algorithms, each after a space, for a shell.
pub fn external_arguments<'a>(algorithms: impl IntoIterator<Item = &'a Algorithm>) -> String {
    let origins = Vec::from_iter(algorithms.into_iter().filter_map(|it| it.origin.as_ref()));
    let timeout = origins.iter().filter_map(|it| it.timeout).max();
    let timeout = timeout.map(|it| format!(" --external-timeout {}", exact(it.as_nanos() as u64)));
    origins.iter().map(|it| format!(" --external {}", shell_word(&it.command))).chain(timeout).collect()
}
