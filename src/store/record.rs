//! What is stored of a trial. Every table, interval and plot derives from such records.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::passages::Passages;
use crate::base::printable;
use crate::config::{Engine, Setup};
use crate::engine::Fault;
use crate::engine::threads::{Timing, Waiting, describe_system};
use crate::measure::{Ratio, Tally, Units};
use crate::model::{Names, Span};
use crate::protocol::ProcessId;

/// A computer that has timed trials.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Machine {
    /// The processor's model.
    pub cpu: String,
    /// How many this program could use.
    pub cores: usize,
    /// The operating system.
    pub system: String,
    /// A hash of the host's name: it tells like machines apart, and results can still be published.
    pub id: String,
}

impl Machine {
    pub(crate) fn this() -> Self {
        let ([cpu, system], host) = (describe_system(), gethostname::gethostname());
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let id = format!("{:08x}", xxhash_rust::xxh3::xxh3_64(host.as_encoded_bytes()) as u32);
        Self { cpu, cores, system, id }
    }
}

impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {} cores, {}", self.cpu, self.cores, self.system)
    }
}

/// Which trial it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Key {
    pub algorithm: String,
    pub engine: Engine,
    pub scenario: Arc<Setup>,
    /// Threads only: simulated trials are the same anywhere.
    pub machine: Option<Machine>,
}

/// Why a window is too short.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    FewEntries,
    FewRounds,
    LongWaits,
    SlowSwings,
    RareEvents,
    Drift,
}

/// What the pilots say of a window. What is `needed` but not tried is past the budget, and extrapolated.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Evidence {
    Settled,
    Short { cause: Cause, needed: Span, is_tried: bool },
    Overloaded { growth_per_s: f64 },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    #[serde(flatten)]
    pub key: Key,
    pub trial: u32,
    pub names: Arc<Names>,
    /// Each process's parent in the tree, for drawing. Only trial 0 of a small network has it.
    pub tree: Vec<Option<ProcessId>>,
    /// Tree algorithms only: what they ran on, where the network is no tree.
    pub spanning_tree: Option<String>,
    /// Its site, for an algorithm that has one.
    pub coordinator: Option<String>,
    /// None if the whole run counts.
    pub window: Option<Span>,
    pub evidence: Option<Evidence>,
    pub tally: Tally,
    /// Threads only.
    pub timing: Option<Timing>,
    /// Threads only: the same trial's measures in the simulator, by their keys.
    pub simulated: BTreeMap<String, Ratio>,
    /// Threads only: how often the trial was run again because it was disturbed.
    pub reruns: u32,
    /// Threads only: how many trials its run was to have.
    pub planned: Option<u32>,
    /// Only with `--passages`.
    #[serde(default, rename = "passage_file", skip_serializing_if = "Option::is_none")]
    pub passages: Option<Passages>,
}

impl Record {
    pub fn waiting(&self) -> Option<Waiting> {
        self.timing.as_ref().map(|timing| timing.waiting)
    }
}

/// What the figures of some trials are computed from.
pub fn tallies(records: &[Record]) -> Units<'_, Tally> {
    whole_tallies(records).with_parts(|tally| &tally.parts)
}

/// Without the parts of a trace.
pub fn whole_tallies(records: &[Record]) -> Units<'_, Tally> {
    Units::of_trials(records.iter().map(|record| (record.trial, &record.tally)))
}

/// A trial that an algorithm's fault has ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    #[serde(flatten)]
    pub(crate) key: Key,
    /// The trial's number, from 0.
    pub trial: u32,
    /// What went wrong.
    pub fault: Fault,
    /// The command that runs the trial again.
    pub replay: String,
}

impl Failure {
    /// The algorithm that failed.
    pub fn algorithm(&self) -> &str {
        &self.key.algorithm
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Key { algorithm, engine, scenario, .. }, trial) = (&self.key, self.trial);
        let (topology, seed) = (printable(&scenario.topology()), scenario.seed());
        writeln!(f, "{algorithm} failed on {topology} (engine {engine}, seed {seed}, trial {trial})")?;
        write!(f, "{}\nreplay: {}", self.fault, self.replay)
    }
}

/// How one trial ended.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Entry {
    Record(Box<Record>),
    Failure(Box<Failure>),
}

impl Entry {
    pub fn key(&self) -> (&Key, u32) {
        match self {
            Self::Record(record) => (&record.key, record.trial),
            Self::Failure(failure) => (&failure.key, failure.trial),
        }
    }
}
