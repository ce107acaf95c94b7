//! One row of results: an algorithm's figures on one scenario, over its trials.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::marks::{self, Mark};
use super::record::{Engine, Machine, Record, Row, tallies};
use super::results::{Results, Trials};
use super::setup::Setup;
use crate::base::time::{exact, seconds};
use crate::engine::threads::{Timing, Waiting};
use crate::measure::{Arrivals, Distribution, Estimate, Measure, Ratio, Samples, Tally, Units, Waits};

/// An algorithm's figures on one scenario. It serializes to an entry of `results` in
/// `results.json`; docs/measures.md defines each measure.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The algorithm's name.
    pub algorithm: String,
    /// The shape's name, or the file of edges.
    pub topology: String,
    pub(crate) engine: Engine,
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
    pub(crate) worst_process: Option<Worst>,
    pub(crate) worst_group: Option<Worst>,
    /// The mean wait in nanoseconds of each role that the algorithm gives its entries.
    pub wait_ns_by_role: BTreeMap<String, Estimate>,
    /// Requests that had not entered when the load stopped.
    pub unserved: u64,
    pub(crate) oldest_unserved_age_ns: Option<u64>,
    pub(crate) offered_per_s: Option<Estimate>,
    pub(crate) achieved_per_s: Option<Estimate>,
    pub(crate) queueing_ns: Option<Distribution>,
    /// Threads only: how long after its due time a message was handled.
    pub lateness_ns: Option<Distribution>,
    /// Threads only: how long after its due time a hold ended.
    pub hold_overshoot_ns: Option<Distribution>,
    /// Threads only.
    pub fidelity: Option<Fidelity>,
    pub(crate) harness: Option<Harness>,
    pub(crate) baseline: Option<String>,
    /// Each measure over the baseline's.
    pub(crate) ratios: BTreeMap<Measure, Estimate>,
    /// The measures in which it clearly beats every other algorithm of its table.
    pub(crate) best: Vec<Measure>,
    /// Reasons not to trust this row.
    pub marks: Vec<Mark>,
    pub(crate) seed: u64,
    /// With the window that this row had.
    pub(crate) scenario: Setup,
    pub(crate) spanning_tree: Option<String>,
    pub(crate) machine: Option<Machine>,
    #[serde(skip)]
    pub(crate) row: Row,
}

/// The process or group with the longest mean wait.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Worst {
    pub name: String,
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
pub struct Harness {
    pub waiting: Waiting,
    /// The most that one trial had.
    pub cores: usize,
    /// The system's numbers of all that any trial had.
    pub core_ids: BTreeSet<usize>,
    /// CPU time over wall-clock time.
    pub cpu_use: Option<f64>,
    /// The share of its cores that other programs and the hypervisor took.
    pub outside_load: Option<f64>,
    pub reruns: u32,
    /// The trials that were disturbed even so.
    pub disturbed: usize,
}

impl Summary {
    pub(super) fn of(
        trials: &Trials,
        table: &[Trials],
        baseline: Option<&String>,
        results: &Results,
    ) -> Self {
        let Trials { row, records } = trials;
        let units = tallies(records);
        let tallies = || units.trials();
        let estimate = |measure: Measure| measure.of(&units).estimate();
        let times = |time: Measure| Distribution::of(&units.field(|tally| Some(time.samples(tally))));
        let baseline = table.iter().find(|other| Some(&other.row.algorithm) == baseline);
        let ratio = |measure| {
            Some((measure, trials.jackknife(measure).over(&baseline?.jackknife(measure)).estimate()))
        };
        let by_process = tallies().flat_map(|tally| tally.waits_by_process.iter().copied().enumerate());
        let by_group = tallies().flat_map(|tally| tally.waits_by_group.clone());
        let timings = by_trial(records).field(|record| record.timing.as_ref());
        let mut scenario = row.scenario.clone();
        if let Some(window) = records.first().and_then(|record| record.window) {
            (scenario.warmup, scenario.duration) =
                (Some(exact(window.warmup_ns)), Some(exact(window.duration_ns)));
        }
        let mut summary = Self {
            algorithm: row.algorithm.clone(),
            topology: row.scenario.topology.clone(),
            engine: row.engine,
            trials: records.len(),
            entries: tallies().map(|tally| tally.entries).sum(),
            violations: results.failures.iter().filter(|failure| failure.row == **row).count(),
            throughput_per_s: estimate(Measure::Throughput),
            wait_ns: times(Measure::Wait),
            response_ns: times(Measure::Response),
            sync_delay_ns: times(Measure::SyncDelay),
            messages_per_entry: estimate(Measure::Messages),
            hops_per_entry: estimate(Measure::Hops),
            bytes_per_message: estimate(Measure::MessageSize),
            round_size: estimate(Measure::RoundSize),
            rounds_per_s: estimate(Measure::RoundRate),
            forum_switches: estimate(Measure::ForumSwitches),
            concurrency: estimate(Measure::Concurrency),
            fairness: estimate(Measure::Fairness),
            worst_process: worst(by_process, |process| records[0].names.process(process)),
            worst_group: worst(by_group, |group| records[0].names.group(group)),
            wait_ns_by_role: waits_by_role(&units),
            unserved: tallies().map(|tally| tally.unserved).sum(),
            oldest_unserved_age_ns: tallies()
                .filter(|tally| tally.unserved > 0)
                .map(|tally| tally.oldest_unserved_ns)
                .max(),
            offered_per_s: rate(&units, |arrivals, _| (arrivals.offered, arrivals.offered_over_ns)),
            achieved_per_s: rate(&units, |arrivals, entries| (entries, arrivals.entered_over_ns)),
            queueing_ns: distribution(&units.field(|tally| Some(&tally.arrivals.as_ref()?.queueing))),
            lateness_ns: distribution(&timings.field(|timing| Some(&timing.lateness))),
            hold_overshoot_ns: distribution(&timings.field(|timing| Some(&timing.hold_overshoot))),
            fidelity: (row.engine == Engine::Threads).then(|| Fidelity::of(trials)),
            harness: Harness::of(records),
            baseline: baseline.map(|baseline| baseline.row.algorithm.clone()),
            ratios: Measure::ALL.into_iter().filter_map(ratio).collect(),
            best: Vec::new(),
            marks: Vec::new(),
            seed: row.scenario.seed,
            scenario,
            spanning_tree: records.first().and_then(|record| record.spanning_tree.clone()),
            machine: row.machine.clone(),
            row: (*row).clone(),
        };
        summary.marks = marks::of(&summary, records);
        summary
    }

    /// A measure's mean and interval.
    pub(crate) fn estimate(&self, measure: Measure) -> Estimate {
        match measure {
            Measure::Throughput => self.throughput_per_s,
            Measure::Wait => self.wait_ns.estimate(),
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
        }
    }

    /// Whether both belong in one table.
    pub(crate) fn is_comparable_with(&self, other: &Self) -> bool {
        self.row.conditions() == other.row.conditions()
    }
}

impl Fidelity {
    pub(super) const MEASURES: [Measure; 3] = [Measure::Throughput, Measure::Wait, Measure::SyncDelay];

    fn of(trials: &Trials) -> Self {
        let [throughput, wait, sync_delay] = Self::MEASURES.map(|measure| {
            // Both had the same trace, so its parts have no say in this.
            let units = by_trial(&trials.records);
            let simulated =
                units.ratio(|record| record.simulated.get(measure.key()).copied().unwrap_or_default());
            units.ratio(|record| measure.ratio(&record.tally)).over(&simulated).estimate()
        });
        Self { throughput, wait, sync_delay }
    }
}

impl Harness {
    fn of(records: &[&Record]) -> Option<Self> {
        let timings: Vec<&Timing> = records.iter().filter_map(|record| record.timing.as_ref()).collect();
        let waiting = timings.first()?.waiting;
        let cores = timings.iter().map(|timing| timing.cores).max()?;
        let wall_ns: u64 = timings.iter().map(|timing| timing.wall_ns).sum();
        let share = |part: fn(&&Timing) -> Option<u64>| {
            Some(timings.iter().map(part).sum::<Option<u64>>()? as f64 / wall_ns as f64)
        };
        Some(Self {
            waiting,
            cores,
            core_ids: timings.iter().flat_map(|timing| timing.core_ids.clone()).collect(),
            cpu_use: share(|timing| timing.cpu_ns),
            outside_load: share(|timing| timing.outside_ns).map(|share| share / cores as f64),
            reruns: records.iter().map(|record| record.reruns).sum(),
            disturbed: timings.iter().filter_map(|timing| timing.disturbance()).count(),
        })
    }
}

fn by_trial<'a>(records: &[&'a Record]) -> Units<'a, Record> {
    Units::of_trials(records.iter().map(|record| (record.trial, *record)))
}

fn worst<K: Ord>(waits: impl Iterator<Item = (K, Waits)>, name: impl Fn(K) -> String) -> Option<Worst> {
    let mut merged: BTreeMap<K, Waits> = BTreeMap::new();
    for (key, waits) in waits {
        merged.entry(key).or_default().add(waits);
    }
    let means = merged.into_iter().rev().filter_map(|(key, waits)| Some((key, waits.mean()?)));
    means
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(key, mean_wait_ns)| Worst { name: name(key), mean_wait_ns })
}

fn waits_by_role(units: &Units<Tally>) -> BTreeMap<String, Estimate> {
    let roles: BTreeSet<&String> = units.trials().flat_map(|tally| tally.waits_by_role.keys()).collect();
    roles
        .into_iter()
        .map(|role| (role.clone(), units.ratio(|tally| tally.waits_as(role)).estimate()))
        .collect()
}

/// `count_and_time` gets a trial's arrivals and entries. None in a closed loop.
fn rate(units: &Units<Tally>, count_and_time: impl Fn(&Arrivals, u64) -> (u64, u64)) -> Option<Estimate> {
    let of = |tally: &Tally| {
        let (count, time) = count_and_time(tally.arrivals.as_ref()?, tally.entries);
        Some(Ratio(count as f64, seconds(time)))
    };
    of(units.trials().next()?)?;
    Some(units.ratio(|tally| of(tally).unwrap_or_default()).estimate())
}

fn distribution(units: &Units<Samples>) -> Option<Distribution> {
    units.trials().next().map(|_| Distribution::of(units))
}
