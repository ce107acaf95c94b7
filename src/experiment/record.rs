//! What is stored of a trial. Every table, interval and plot derives from such records.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::options::Options;
use super::setup::Setup;
use super::window::Evidence;
use crate::base::error::printable;
use crate::engine::Fault;
use crate::engine::threads::{Timing, describe_system};
use crate::measure::{Passage, Ratio, Tally, Units};
use crate::protocol::{Group, ProcessId};
use crate::workload::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    Threads,
    Sim,
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Threads { "threads" } else { "sim" })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Machine {
    pub cpu: String,
    pub cores: usize,
    pub system: String,
    /// A hash of the host's name: it tells like machines apart, and results can still be published.
    pub id: String,
}

impl Machine {
    pub fn this() -> Self {
        let [cpu, system, host] = describe_system();
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self { cpu, cores, system, id: format!("{:08x}", xxhash_rust::xxh3::xxh3_64(host.as_bytes()) as u32) }
    }
}

impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {} cores, {}", self.cpu, self.cores, self.system)
    }
}

/// What the trials of one row of results have in common.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Row {
    pub algorithm: String,
    pub engine: Engine,
    pub scenario: Setup,
    /// Threads only: simulated trials are the same anywhere.
    pub machine: Option<Machine>,
}

impl Row {
    /// What rows that can be compared with each other share.
    pub fn conditions(&self) -> (Engine, &Setup, &Option<Machine>) {
        (self.engine, &self.scenario, &self.machine)
    }

    /// The options that run this row again.
    pub fn options(&self, trials: u32) -> Options {
        let options = self.scenario.options().with("algorithm", &self.algorithm);
        options
            .and_then(|options| options.with("engine", self.engine)?.with("trials", trials))
            .expect("these options exist")
    }
}

/// Names from users' files. Whatever has none goes by its number.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Names {
    pub processes: Vec<String>,
    pub groups: Vec<String>,
}

impl Names {
    pub fn process(&self, process: ProcessId) -> String {
        self.processes.get(process).cloned().unwrap_or_else(|| process.to_string())
    }

    pub fn group(&self, group: Group) -> String {
        self.groups.get(group as usize).cloned().unwrap_or_else(|| group.to_string())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    #[serde(flatten)]
    pub row: Row,
    pub trial: u32,
    pub names: Arc<Names>,
    /// Each process's parent in the tree, for drawing. Only trial 0 of a small network has it.
    pub tree: Vec<Option<ProcessId>>,
    /// Tree algorithms only: what they ran on, where the network is no tree.
    pub spanning_tree: Option<String>,
    /// None if the whole run counts.
    pub window: Option<Span>,
    /// What the pilots said of the trial's length.
    pub evidence: Option<Evidence>,
    pub tally: Tally,
    /// Threads only.
    pub timing: Option<Timing>,
    /// Threads only: the same trial's measures in the simulator, by their keys.
    pub simulated: BTreeMap<String, Ratio>,
    /// Threads only: how often the trial was run again because other programs disturbed it.
    pub reruns: u32,
    /// Only with `--passages`. They have a file of their own.
    #[serde(skip)]
    pub passages: Vec<Passage>,
}

/// What the figures of some trials are computed from.
pub fn tallies<'a>(records: &[&'a Record]) -> Units<'a, Tally> {
    let trials = records.iter().map(|record| (record.trial, &record.tally));
    Units::of_trials(trials).with_parts(|tally| &tally.parts)
}

/// A trial that an algorithm's fault has ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    #[serde(flatten)]
    pub(crate) row: Row,
    /// The trial's number, from 0.
    pub trial: u32,
    /// What went wrong.
    pub fault: Fault,
    /// The command that runs the trial again.
    pub replay: String,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Row { algorithm, engine, scenario, .. } = &self.row;
        let topology = printable(&scenario.topology);
        writeln!(
            f,
            "{algorithm} failed on {topology} (engine {engine}, seed {}, trial {})",
            scenario.seed, self.trial
        )?;
        write!(f, "{}\nreplay: {}", self.fault, self.replay)
    }
}
