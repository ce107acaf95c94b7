//! One trial of one algorithm on one scenario, and its record.

use std::collections::BTreeMap;

use parking_lot::Mutex;
use rayon::prelude::*;

use super::options::{Progress, RunOptions};
use super::recovery;
use super::window::{self, Sizing};
use crate::base::{Result, Seed, program_name};
use crate::config::{Engine, Experiment, Scenario, external_arguments};
use crate::engine::threads::Placement;
use crate::engine::{Algorithm, Fault, Halt, Keep, OrHalt, Trial};
use crate::measure::Tally;
use crate::model::{RunLength, Span};
use crate::protocol::Reach;
use crate::store::{Due, Entry, Failure, Key, Machine, PassageWriter, Record};

/// A larger tree is not drawn, so it is not recorded.
const LARGEST_DRAWN_TREE: usize = 200;

/// By task and algorithm, so that more trials need no more pilots.
pub type Sizings = Mutex<BTreeMap<(usize, String), Sizing>>;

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
    /// On threads if it is placed on a machine, and otherwise in the simulator.
    pub fn run(&self, scenario: &Scenario, placed: Option<(&Machine, &Placement)>) -> Result<Entry> {
        let folder = self.options.out.as_deref().filter(|_| self.options.passages);
        let writer = folder.map(PassageWriter::new).transpose()?;
        let sink = writer.as_ref().map(PassageWriter::sink);
        let keep = sink.as_ref().map_or(Keep::Measures, Keep::MeasuresAndPassages);
        let outcome = match placed {
            None => self.simulate(scenario, keep)?.map(|tally| (tally, None)),
            Some((_, placement)) => self.with_trial(scenario, keep, |trial| {
                let (outcome, timing) = self.algorithm.engines.run_on_threads(trial, placement)?;
                Ok((outcome.tally, Some(timing)))
            })?,
        };
        let machine = placed.map(|(machine, _)| machine);
        Ok(match outcome {
            Ok((tally, timing)) => {
                let passages = writer.map(PassageWriter::finish).transpose()?;
                Entry::Record(Box::new(Record { timing, passages, ..self.record(scenario, machine, tally) }))
            }
            Err(fault) => self.failure(scenario, machine, fault),
        })
    }

    pub fn simulate(&self, scenario: &Scenario, keep: Keep) -> Result<Result<Tally, Fault>> {
        let activity = format!("simulating trial {} of {}", self.trial + 1, self.algorithm.name);
        self.options.tell(Progress::Activity(&activity));
        self.with_trial(scenario, keep, |trial| Ok(self.algorithm.engines.simulate(trial)?.tally))
    }

    pub fn with_trial<T>(
        &self,
        scenario: &Scenario,
        keep: Keep,
        run: impl FnOnce(&Trial) -> OrHalt<T>,
    ) -> Result<Result<T, Fault>> {
        let seed = Seed { seed: scenario.setup.seed(), trial: self.trial };
        match &self.sizing {
            Ok(sizing) => Halt::split(run(&scenario.trial(
                self.algorithm,
                sizing.length,
                seed,
                keep,
                &self.options.cancel,
            ))),
            Err(fault) => Ok(Err(fault.clone())),
        }
    }

    pub fn window(&self) -> Option<Span> {
        if let RunLength::Window(span) = self.sizing.as_ref().ok()?.length { Some(span) } else { None }
    }

    /// `machine` is that of a timed task.
    fn key(&self, scenario: &Scenario, machine: Option<&Machine>) -> Key {
        let engine = if machine.is_some() { Engine::Threads } else { Engine::Sim };
        Key {
            algorithm: self.algorithm.name.clone(),
            engine,
            scenario: scenario.setup.clone(),
            machine: machine.cloned(),
        }
    }

    pub fn failure(&self, scenario: &Scenario, machine: Option<&Machine>, fault: Fault) -> Entry {
        let (key, trial, mut replay) = (self.key(scenario, machine), self.trial, scenario.replay.clone());
        (replay.algorithm, replay.engine, replay.trials) =
            (Some(key.algorithm.clone()), Some(key.engine), Some(trial as usize + 1));
        let replay = program_name() + &external_arguments([self.algorithm]) + &replay.arguments();
        Entry::Failure(Box::new(Failure { key, trial, fault, replay }))
    }

    fn record(&self, scenario: &Scenario, machine: Option<&Machine>, tally: Tally) -> Record {
        let (Scenario { network, names, .. }, reach) = (scenario, self.algorithm.reach);
        let tree = network.tree();
        let drawn = if self.trial == 0 && tree.n() <= LARGEST_DRAWN_TREE { tree.n() } else { 0 };
        let shape =
            if tree.children(tree.root()).len() + 1 == tree.n() { "star" } else { "tree of shortest paths" };
        Record {
            key: self.key(scenario, machine),
            trial: self.trial,
            names: names.clone(),
            tree: (0..drawn).map(|process| tree.parent(process)).collect(),
            spanning_tree: (reach == Reach::TreeNeighbours && !network.is_tree())
                .then(|| format!("the {shape} from process {}", names.process(tree.root()))),
            coordinator: (reach == Reach::Coordinator).then(|| names.process(network.coordinator())),
            window: self.window(),
            evidence: self.sizing.as_ref().ok().and_then(|sizing| sizing.evidence),
            tally,
            timing: None,
            simulated: BTreeMap::new(),
            reruns: 0,
            planned: None,
            passages: None,
        }
    }
}
