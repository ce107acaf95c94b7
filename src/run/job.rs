//! One trial of one algorithm on one scenario, and its record.

use std::collections::BTreeMap;

use parking_lot::Mutex;
use rayon::prelude::*;

use super::options::{Progress, RunOptions};
use super::recovery;
use super::window::{self, Sizing};
use crate::base::{Result, Seed};
use crate::config::{Engine, Experiment, Scenario, external_arguments, program_name};
use crate::engine::threads::{Calibration, Timing};
use crate::engine::{Algorithm, Fault, Halt, Keep, Outcome, Trial};
use crate::model::{RunLength, Span};
use crate::protocol::Reach;
use crate::store::{Due, Entry, Failure, Key, Machine, Record};

/// A larger tree is not drawn, so it is not recorded.
const LARGEST_DRAWN_TREE: usize = 200;

/// By task and algorithm, so that more trials need no more pilots.
pub type Sizings = Mutex<BTreeMap<(usize, String), Sizing>>;

type Ran = Result<(Outcome, Option<Timing>), Fault>;

#[derive(Clone)]
pub struct Job<'a> {
    pub algorithm: &'a Algorithm,
    pub trial: u32,
    /// An error is a fault that a pilot has met.
    sizing: Result<Sizing, Fault>,
    options: &'a RunOptions<'a>,
}

/// Runs the pilots for the due trials of one task. Algorithms take turns, so a drifting machine
/// favours none.
pub fn jobs<'a>(
    experiment: &'a Experiment,
    scenario: &Scenario,
    due: &[Due],
    sizings: &Sizings,
    options: &'a RunOptions,
) -> Result<Vec<Job<'a>>> {
    let is_timed = experiment.tasks[due[0].task].engine == Engine::Threads;
    let of_row = |row: &[Due]| -> Result<Vec<Job>> {
        let algorithm = &experiment.algorithms[row[0].algorithm];
        let key = (row[0].task, algorithm.name.clone());
        let size = || match scenario.workload.outages.is_empty() {
            true => window::size(scenario, algorithm, is_timed, options),
            false => recovery::size(scenario, algorithm, options),
        };
        let known = sizings.lock().get(&key).copied();
        let sizing = Halt::split(known.map_or_else(size, Ok))?;
        sizings.lock().extend(sizing.iter().map(|sizing| (key.clone(), *sizing)));
        let sizing = sizing
            .map_err(|fault| fault.with_line("it showed in a pilot, which is simulated to find the window"));
        let job = |due: &Due| Job { algorithm, trial: due.trial, sizing: sizing.clone(), options };
        Ok(row.iter().map(job).collect())
    };
    let rows: Vec<&[Due]> = due.chunk_by(|a, b| a.algorithm == b.algorithm).collect();
    let mut jobs = rows.into_par_iter().with_max_len(1).map(of_row).collect::<Result<Vec<_>>>()?.concat();
    jobs.sort_by_key(|job| job.trial);
    Ok(jobs)
}

impl Job<'_> {
    /// On threads if there is a calibration, and otherwise in the simulator.
    pub fn run(&self, scenario: &Scenario, threads: Option<&Calibration>, keep: Keep) -> Result<Ran> {
        let (Algorithm { reach, engines, .. }, Scenario { network, workload, setup, .. }) =
            (self.algorithm, scenario);
        let length = match &self.sizing {
            Ok(sizing) => sizing.length,
            Err(fault) => return Ok(Err(fault.clone())),
        };
        let seed = Seed { seed: setup.seed(), trial: self.trial };
        let trial =
            Trial { network, workload, length, reach: *reach, seed, keep, cancel: &self.options.cancel };
        if threads.is_none() {
            let activity = format!("simulating trial {} of {}", self.trial + 1, self.algorithm.name);
            self.options.tell(Progress::Activity(&activity));
        }
        Halt::split(match threads {
            Some(it) => engines.run_on_threads(&trial, it).map(|(outcome, timing)| (outcome, Some(timing))),
            None => engines.simulate(&trial).map(|outcome| (outcome, None)),
        })
    }

    pub fn window(&self) -> Option<Span> {
        if let RunLength::Window(span) = self.sizing.as_ref().ok()?.length { Some(span) } else { None }
    }

    pub fn keep(&self) -> Keep {
        if self.options.passages { Keep::MeasuresAndPassages } else { Keep::Measures }
    }

    /// `machine` is that of a timed task.
    pub fn entry(&self, scenario: &Scenario, machine: Option<&Machine>, outcome: Ran) -> Entry {
        let (algorithm, trial, Scenario { network, names, .. }) =
            (self.algorithm.name.clone(), self.trial, scenario);
        let engine = if machine.is_some() { Engine::Threads } else { Engine::Sim };
        let key = Key { algorithm, engine, scenario: scenario.setup.clone(), machine: machine.cloned() };
        let (Outcome { tally, passages, .. }, timing) = match outcome {
            Ok(outcome) => outcome,
            Err(fault) => {
                let mut replay = scenario.replay.clone();
                (replay.algorithm, replay.engine, replay.trials) =
                    (Some(key.algorithm.clone()), Some(engine), Some(trial as usize + 1));
                let replay = program_name() + &external_arguments([self.algorithm]) + &replay.arguments();
                return Entry::Failure(Box::new(Failure { key, trial, fault, replay }));
            }
        };
        let (tree, sizing) = (network.tree(), self.sizing.as_ref().ok());
        let drawn = if trial == 0 && tree.n() <= LARGEST_DRAWN_TREE { tree.n() } else { 0 };
        let shape =
            if tree.children(tree.root()).len() + 1 == tree.n() { "star" } else { "tree of shortest paths" };
        Entry::Record(Box::new(Record {
            key,
            trial,
            names: names.clone(),
            tree: (0..drawn).map(|process| tree.parent(process)).collect(),
            spanning_tree: (self.algorithm.reach == Reach::TreeNeighbours && !network.is_tree())
                .then(|| format!("the {shape} from process {}", names.process(tree.root()))),
            coordinator: (self.algorithm.reach == Reach::Coordinator)
                .then(|| names.process(network.coordinator())),
            window: self.window(),
            evidence: sizing.and_then(|sizing| sizing.evidence),
            tally,
            timing,
            simulated: BTreeMap::new(),
            reruns: 0,
            planned: None,
            passages,
        }))
    }
}
