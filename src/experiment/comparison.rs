//! Algorithms side by side on the same requests.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::algorithm::Algorithm;
use super::catalog::Catalog;
use super::options::{Options, within};
use super::record::{Engine, Failure, Machine, Record, Row};
use super::results::Results;
use super::scenario::Scenario;
use super::timed::TimedOptions;
use super::window::{self, Sizing};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::random::Seed;
use crate::engine::{Fault, Halt, Keep, Outcome, Trial};
use crate::protocol::Reach;
use crate::workload::Extent;

/// A larger tree is not drawn, so it is not recorded.
const LARGEST_DRAWN_TREE: usize = 200;

/// Some algorithms on some topologies, checked and ready to run.
pub struct Comparison {
    pub(super) algorithms: Vec<Algorithm>,
    pub(super) scenarios: Vec<Scenario>,
    pub(super) trials: u32,
    /// None in the simulator.
    pub(super) timed: Option<TimedOptions>,
    pub(super) baseline: Option<String>,
    command: String,
    keep: Keep,
}

/// One trial of one algorithm on one scenario.
#[derive(Clone)]
pub struct Job<'a> {
    pub scenario: &'a Scenario,
    pub algorithm: &'a Algorithm,
    pub trial: u32,
    /// An error is a fault that a pilot has met.
    sizing: Result<Sizing, Fault>,
}

/// What a run tells of itself, between trials.
pub enum Progress<'a> {
    /// This many trials are finished. The count can go back, when trials are run again.
    Finished(usize),
    /// A trial on threads has ended, and counts unless the run starts over.
    Timed(&'a Record),
    Notice(&'a str),
}

/// Why a run ends before all its trials have.
pub enum Stop {
    Failed(Box<Failure>),
    Interrupted,
    Refused(Error),
}

impl Comparison {
    /// Checks the options and reads the files that they name.
    pub fn new(options: &Options, catalog: &Catalog) -> Result<Self> {
        let comparison = Self::of_grid(options, catalog)?;
        comparison.void_options(options).into_iter().next().map_or(Ok(comparison), |(_, error)| Err(error))
    }

    /// The given options that none of its scenarios has a use for, each with its refusal.
    pub(super) fn void_options(&self, options: &Options) -> Vec<(&'static str, Error)> {
        let simulated = self.timed.is_none().then_some("the simulator runs in virtual time");
        let own_delays = self.scenarios.iter().all(|scenario| scenario.setup.delay.is_none());
        let reasons = [
            ("time-scale", simulated),
            ("waiting", simulated.filter(|_| options.given("waiting") != Some("auto"))),
            ("delay", own_delays.then_some("every link has a delay of its own")),
        ];
        let refusal = |(name, reason): (_, Option<_>)| Some((name, options.forbid(&[name], reason?).err()?));
        reasons.into_iter().filter_map(refusal).collect()
    }

    /// One point of a grid, whose other points may have a use for what is void here.
    pub(super) fn of_grid(options: &Options, catalog: &Catalog) -> Result<Self> {
        let mut algorithms =
            catalog.select(options.given("algorithm")).map_err(|cause| options.error("algorithm", cause))?;
        let baseline = options.optional("baseline", |name| catalog.find(name))?;
        algorithms.extend(
            baseline.clone().filter(|baseline| algorithms.iter().all(|other| other.name != baseline.name)),
        );
        let engine = options.value("engine", |name| match name {
            "threads" => Ok(Engine::Threads),
            "sim" => Ok(Engine::Sim),
            _ => Err("choose threads or sim".into()),
        })?;
        let trials = options.value("trials", within(1..=limits::TRIALS))?;
        let timed = Some(TimedOptions::new(options)?).filter(|_| engine == Engine::Threads);
        let mut scenarios = Scenario::all_of(options)?;
        for scenario in &mut scenarios {
            check_size(scenario.network.n(), &algorithms, engine)?;
            if let Some(timed) = &timed {
                timed.adopt(scenario)?;
            }
        }
        let baseline = baseline.map(|baseline| baseline.name);
        Ok(Self {
            algorithms,
            scenarios,
            trials,
            timed,
            baseline,
            command: options.command(),
            keep: Keep::Measures,
        })
    }

    pub(crate) fn keep_passages(&mut self) {
        self.keep = Keep::MeasuresAndPassages;
    }

    /// Runs every trial. Simulated ones use all cores; timed ones run one at a time, and want a
    /// quiet machine.
    pub fn run(&self) -> Result<Results> {
        self.run_watched(&|_| {})
    }

    pub(crate) fn run_watched(&self, watch: &(dyn Fn(Progress) + Sync)) -> Result<Results> {
        let mut results = Results::new(self.command.clone(), self.baseline.clone());
        let ending = self.jobs(|_, _| true).and_then(|jobs| match &self.timed {
            Some(timed) => self.run_timed(timed, &jobs, &mut results.records, watch),
            None => self.simulate_all(&jobs, &mut results.records, watch),
        });
        results.partial = ending.is_err();
        match ending {
            Err(Stop::Refused(error)) => return Err(error),
            Err(Stop::Failed(failure)) => results.failures.push(*failure),
            Err(Stop::Interrupted) | Ok(()) => {}
        }
        Ok(results)
    }

    pub(crate) fn trial_count(&self) -> usize {
        self.scenarios.len() * self.algorithms.len() * self.trials as usize
    }

    /// Runs the pilots of the trials that are `wanted`, and gives those in the order of running:
    /// algorithms take turns, so a drifting machine favours none.
    pub(crate) fn jobs(&self, wanted: impl Fn(&str, u32) -> bool) -> Result<Vec<Job<'_>>, Stop> {
        let algorithms =
            self.algorithms.iter().filter(|it| (0..self.trials).any(|trial| wanted(&it.name, trial)));
        let rows: Vec<_> = self
            .scenarios
            .iter()
            .flat_map(|scenario| algorithms.clone().map(move |it| (scenario, it)))
            .collect();
        let size = |&(scenario, algorithm)| {
            let speed = self.timed.as_ref().map(|timed| timed.speed);
            let sizing = match window::size(scenario, algorithm, speed).map_err(|halt| *halt) {
                Ok(sizing) => Ok(sizing),
                Err(Halt::Fault(mut fault)) => {
                    fault.evidence.push("it showed in a pilot, which is simulated to find the window".into());
                    Err(fault)
                }
                Err(Halt::Interrupted) => return Err(Stop::Interrupted),
                Err(Halt::Refused(error)) => return Err(Stop::Refused(error)),
            };
            Ok(Job { scenario, algorithm, trial: 0, sizing })
        };
        let rows: Vec<Job> = rows.par_iter().with_max_len(1).map(size).collect::<Result<_, _>>()?;
        let jobs =
            (0..self.trials).flat_map(|trial| rows.iter().map(move |job| Job { trial, ..job.clone() }));
        Ok(jobs.filter(|job| wanted(&job.algorithm.name, job.trial)).collect())
    }

    /// Keeps the records up to the first failure, which is the same whatever the number of workers.
    pub(super) fn simulate_all(
        &self,
        jobs: &[Job],
        records: &mut Vec<Record>,
        watch: &(dyn Fn(Progress) + Sync),
    ) -> Result<(), Stop> {
        let (finished, first_stopped) = (AtomicUsize::new(0), AtomicUsize::new(usize::MAX));
        let run = |(index, job): (usize, &Job)| {
            if index > first_stopped.load(Ordering::Relaxed) {
                return Err(Stop::Interrupted);
            }
            let record = self.simulate(job);
            match record {
                Ok(_) => watch(Progress::Finished(finished.fetch_add(1, Ordering::Relaxed) + 1)),
                Err(_) => _ = first_stopped.fetch_min(index, Ordering::Relaxed),
            }
            record
        };
        let outcomes: Vec<_> = jobs.par_iter().with_max_len(1).enumerate().map(run).collect();
        let mut ending = Ok(());
        for outcome in outcomes {
            match outcome {
                Ok(record) => records.push(record),
                Err(Stop::Interrupted) => ending = Err(Stop::Interrupted),
                Err(stop) => return Err(stop),
            }
        }
        ending
    }

    pub(crate) fn simulate(&self, job: &Job) -> Result<Record, Stop> {
        job.record(None, self.trial(job).and_then(|trial| job.algorithm.engines.simulate(&trial)))
    }

    pub(super) fn trial<'a>(&self, job: &Job<'a>) -> Result<Trial<'a>, Box<Halt>> {
        let Scenario { network, workload, setup, .. } = job.scenario;
        let seed = Seed { seed: setup.seed, trial: job.trial };
        let extent = job.sizing.clone().map_err(Halt::Fault)?.extent;
        Ok(Trial { network, workload, extent, reach: job.algorithm.reach, seed, keep: self.keep })
    }
}

impl Job<'_> {
    /// `machine` is that of a threaded trial.
    pub fn row(&self, machine: Option<Machine>) -> Row {
        let mut scenario = self.scenario.setup.clone();
        if machine.is_none() {
            (scenario.waiting, scenario.time_scale) = (None, None);
        }
        let engine = if machine.is_some() { Engine::Threads } else { Engine::Sim };
        Row { algorithm: self.algorithm.name.clone(), engine, scenario, machine }
    }

    fn spanning_tree(&self) -> Option<String> {
        let Scenario { network, names, .. } = self.scenario;
        let (tree, root) = (network.tree(), network.tree().root());
        let shape = if tree.children(root).len() + 1 == tree.n() { "star" } else { "tree of shortest paths" };
        (self.algorithm.reach == Reach::TreeNeighbours && !network.is_tree())
            .then(|| format!("the {shape} from process {}", names.process(root)))
    }

    pub(super) fn record(
        &self,
        machine: Option<Machine>,
        outcome: Result<Outcome, Box<Halt>>,
    ) -> Result<Record, Stop> {
        let (row, trial, tree) = (self.row(machine), self.trial, self.scenario.network.tree());
        let drawn = if trial == 0 && tree.n() <= LARGEST_DRAWN_TREE { tree.n() } else { 0 };
        let sizing = self.sizing.as_ref().ok();
        match outcome.map_err(|halt| *halt) {
            Ok(Outcome { tally, passages, timing }) => Ok(Record {
                row,
                trial,
                names: self.scenario.names.clone(),
                tree: (0..drawn).map(|process| tree.parent(process)).collect(),
                spanning_tree: self.spanning_tree(),
                window: sizing.and_then(|sizing| match sizing.extent {
                    Extent::Window(span) => Some(span),
                    Extent::Requests(_) => None,
                }),
                evidence: sizing.and_then(|sizing| sizing.evidence),
                tally,
                timing,
                simulated: BTreeMap::new(),
                reruns: 0,
                passages,
            }),
            Err(Halt::Fault(fault)) => {
                let replay = row.options(trial + 1).command();
                Err(Stop::Failed(Box::new(Failure { row, trial, fault, replay })))
            }
            Err(Halt::Interrupted) => Err(Stop::Interrupted),
            Err(Halt::Refused(error)) => Err(Stop::Refused(error)),
        }
    }
}

fn check_size(n: usize, algorithms: &[Algorithm], engine: Engine) -> Result<()> {
    if engine == Engine::Threads && n > limits::THREADS {
        return Err(Error::Input(format!(
            "{n} processes are over the limit of {} threads; use fewer, or --engine sim",
            limits::THREADS
        )));
    }
    match algorithms.iter().find(|algorithm| algorithm.reach == Reach::Everyone) {
        Some(Algorithm { name, .. }) if n > limits::ROUTED_PROCESSES => Err(Error::Input(format!(
            "{name} talks to everyone, and {n} processes are over the limit of {} for that; use fewer, or a tree algorithm such as --algorithm optimal",
            limits::ROUTED_PROCESSES
        ))),
        _ => Ok(()),
    }
}
