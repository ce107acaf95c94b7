//! One row of results: an algorithm's figures on one scenario, over its trials.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::config::{Engine, Setup};
use crate::engine::threads::Waiting;
use crate::measure::{Distribution, Estimate, Measure};
use crate::store::Machine;

/// An algorithm's figures on one scenario. It serializes to an entry of `results` in
/// `results.json`; docs/measures.md defines each measure.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The algorithm's name.
    pub algorithm: String,
    /// The shape's name, or the file of edges.
    pub topology: String,
    /// What ran it.
    pub engine: Engine,
    /// The number of finished trials.
    pub trials: usize,
    /// The sum over trials.
    pub entries: u64,
    /// The number of trials that a fault ended.
    pub violations: usize,
    /// Entries a second.
    pub throughput_per_s: Estimate,
    /// From request to entry.
    pub wait_ns: Distribution,
    /// From request to the start of the hold, so with loading and the wait for a slot.
    pub start_ns: Distribution,
    /// Its mean for each group. Only with a switch cost or slots, and for up to 100 groups.
    pub start_ns_by_group: BTreeMap<String, Estimate>,
    /// From request to exit.
    pub response_ns: Distribution,
    /// From a round's last exit to the next round's first entry, if that entrant was waiting.
    pub sync_delay_ns: Distribution,
    /// Messages to other processes.
    pub messages_per_entry: Estimate,
    /// The links that those messages crossed.
    pub hops_per_entry: Estimate,
    /// A byte for a message's kind, and 4 for each number in it.
    pub bytes_per_message: Estimate,
    /// Entries over rounds.
    pub round_size: Estimate,
    /// How often the resource is switched.
    pub rounds_per_s: Estimate,
    /// Rounds begun after a request and before the one that it enters.
    pub forum_switches: Estimate,
    /// Processes holding, averaged over the time that anyone is.
    pub concurrency: Estimate,
    /// Jain's index over the processes' mean waits.
    pub fairness: Estimate,
    /// The share of its time that a trial's busiest process spends on messages.
    pub utilization: Estimate,
    /// The messages that it sends and receives, for each entry of any process.
    pub busiest_messages_per_entry: Estimate,
    /// A trial's longest time with no entry while a live process waits. Undefined if that has no end
    /// and the whole run counts.
    pub longest_stall_ns: Estimate,
    /// Requests of live processes that never entered after a crash, summed over trials.
    pub blocked: u64,
    /// The process that was the busiest in most trials.
    pub busiest_process: Option<String>,
    /// The process with the longest mean wait.
    pub worst_process: Option<Worst>,
    /// The group with the longest mean wait.
    pub worst_group: Option<Worst>,
    /// The mean wait in nanoseconds of each role that the algorithm gives its entries.
    pub wait_ns_by_role: BTreeMap<String, Estimate>,
    /// Requests that had not entered when the load stopped.
    pub unserved: u64,
    /// The age of the oldest of them.
    pub oldest_unserved_age_ns: Option<u64>,
    /// Open loop only: arrivals a second.
    pub offered_per_s: Option<Estimate>,
    /// Open loop only: entries a second.
    pub achieved_per_s: Option<Estimate>,
    /// Open loop only: the part of a wait in which no client was free.
    pub queueing_ns: Option<Distribution>,
    /// Threads only: how long after its due time a message was handled.
    pub lateness_ns: Option<Distribution>,
    /// Threads only: how long after its due time a hold ended.
    pub hold_overshoot_ns: Option<Distribution>,
    /// Threads only.
    pub fidelity: Option<Fidelity>,
    /// Threads only.
    pub harness: Option<Harness>,
    /// The algorithm that `ratios` are over.
    pub baseline: Option<String>,
    /// Each measure over the baseline's.
    pub ratios: BTreeMap<Measure, Estimate>,
    /// The measures in which it clearly beats every other algorithm of its table.
    pub best: Vec<Measure>,
    /// Reasons not to trust this row.
    pub marks: Vec<Mark>,
    /// The seed.
    pub seed: u64,
    /// With the window that this row had.
    pub scenario: Setup,
    /// Its site, for an algorithm that has one.
    pub coordinator: Option<String>,
    /// What a tree algorithm ran on, where the network is no tree.
    pub spanning_tree: Option<String>,
    /// Threads only.
    pub machine: Option<Machine>,
}

/// A reason not to trust a row.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Mark {
    /// `overload`, `short-window`, `unserved`, `blocked`, `clients`, `disturbed` or `fidelity`.
    pub kind: &'static str,
    /// What is wrong, and what to change.
    pub message: String,
}

/// The process or group with the longest mean wait.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Worst {
    /// Its name in the user's file, or else its number.
    pub name: String,
    /// Over all trials.
    pub mean_wait_ns: f64,
}

/// Means on threads, over those of the same trials simulated. 1 is perfect.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Fidelity {
    /// Of throughput.
    pub throughput: Estimate,
    /// Of waiting time.
    pub wait: Estimate,
    /// Of synchronization delay.
    pub sync_delay: Estimate,
}

/// How the threads ran.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Harness {
    /// The way in which they waited.
    pub waiting: Waiting,
    /// The most that one trial had.
    pub cores: usize,
    /// The system's numbers of all that any trial had.
    pub core_ids: BTreeSet<usize>,
    /// CPU time over wall-clock time.
    pub cpu_use: Option<f64>,
    /// The share of its cores that other programs and the hypervisor took.
    pub outside_load: Option<f64>,
    /// How often a disturbed trial was run again.
    pub reruns: u32,
    /// The trials that were disturbed even so.
    pub disturbed: usize,
}

impl Summary {
    /// A measure's mean and interval.
    pub fn estimate(&self, measure: Measure) -> Estimate {
        match measure {
            Measure::Throughput => self.throughput_per_s,
            Measure::Wait => self.wait_ns.estimate(),
            Measure::Start => self.start_ns.estimate(),
            Measure::Response => self.response_ns.estimate(),
            Measure::SyncDelay => self.sync_delay_ns.estimate(),
            Measure::Messages => self.messages_per_entry,
            Measure::Hops => self.hops_per_entry,
            Measure::MessageSize => self.bytes_per_message,
            Measure::RoundSize => self.round_size,
            Measure::RoundRate => self.rounds_per_s,
            Measure::ForumSwitches => self.forum_switches,
            Measure::Concurrency => self.concurrency,
            Measure::Fairness => self.fairness,
            Measure::Utilization => self.utilization,
            Measure::BusiestMessages => self.busiest_messages_per_entry,
            Measure::LongestStall => self.longest_stall_ns,
        }
    }

    /// The reasons not to trust it, each as a kind and a message: its marks, and a failure.
    pub(crate) fn warnings(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let failed = (self.violations > 0).then_some(("failed", "a fault ended a trial"));
        self.marks.iter().map(|mark| (mark.kind, &*mark.message)).chain(failed)
    }

    pub(crate) fn has_mark(&self, kind: &str) -> bool {
        self.marks.iter().any(|mark| mark.kind == kind)
    }

    /// The percentage of the time to start that went by before a client was free, if that is over a tenth.
    pub(crate) fn percent_without_client(&self) -> Option<f64> {
        let whole = self.start_ns.mean.or(self.wait_ns.mean)?;
        Some((100.0 * self.queueing_ns.as_ref()?.mean? / whole).round()).filter(|percent| *percent > 10.0)
    }
}
