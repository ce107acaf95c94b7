//! One row of results: an algorithm's figures on one scenario, over its trials.

use std::collections::BTreeMap;

use serde::Serialize;

use super::marks::{self, Mark};
use super::record::{Engine, Machine, Record, Row};
use super::results::{Results, Trials};
use super::setup::Setup;
use crate::base::time::seconds;
use crate::engine::threads::{Timing, Waiting};
use crate::measure::{Arrivals, Distribution, Estimate, Measure, Samples, Series, Waits, Weighted};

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
    pub(crate) scenario: Setup,
    pub(crate) machine: Option<Machine>,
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
    pub cores: usize,
    /// CPU time over wall-clock time.
    pub cpu_use: Option<f64>,
    /// The share of its cores that other programs and the hypervisor took.
    pub outside_load: Option<f64>,
    pub reruns: u32,
}

impl Summary {
    pub(super) fn of(
        trials: &Trials,
        table: &[Trials],
        baseline: Option<&String>,
        results: &Results,
    ) -> Self {
        let Trials { row, records } = trials;
        let tallies = || records.iter().map(|record| &record.tally);
        let estimate = |measure| trials.series(measure).estimate();
        let baseline = table.iter().find(|other| Some(&other.row.algorithm) == baseline);
        let ratio = |measure| Some((measure, trials.series(measure).over(&baseline?.series(measure))));
        let by_process = tallies().flat_map(|tally| tally.waits_by_process.iter().copied().enumerate());
        let by_group = tallies().flat_map(|tally| tally.waits_by_group.clone());
        let mut summary = Self {
            algorithm: row.algorithm.clone(),
            topology: row.scenario.topology.clone(),
            engine: row.engine,
            trials: records.len(),
            entries: tallies().map(|tally| tally.entries).sum(),
            violations: results.failures.iter().filter(|failure| failure.row == **row).count(),
            throughput_per_s: estimate(Measure::Throughput),
            wait_ns: Distribution::of(tallies().map(|tally| &tally.wait)),
            response_ns: Distribution::of(tallies().map(|tally| &tally.response)),
            sync_delay_ns: Distribution::of(tallies().map(|tally| &tally.sync_delay)),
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
            wait_ns_by_role: waits_by_role(records),
            unserved: tallies().map(|tally| tally.unserved).sum(),
            oldest_unserved_age_ns: tallies()
                .filter(|tally| tally.unserved > 0)
                .map(|tally| tally.oldest_unserved_ns)
                .max(),
            offered_per_s: rate(records, |arrivals, _| (arrivals.offered, arrivals.offered_over_ns)),
            achieved_per_s: rate(records, |arrivals, entries| (entries, arrivals.entered_over_ns)),
            queueing_ns: distribution(records, |record| Some(&record.tally.arrivals.as_ref()?.queueing)),
            lateness_ns: distribution(records, |record| Some(&record.timing.as_ref()?.lateness)),
            hold_overshoot_ns: distribution(records, |record| Some(&record.timing.as_ref()?.hold_overshoot)),
            fidelity: (row.engine == Engine::Threads).then(|| Fidelity::of(trials)),
            harness: Harness::of(records),
            baseline: baseline.map(|baseline| baseline.row.algorithm.clone()),
            ratios: Measure::ALL.into_iter().filter_map(ratio).collect(),
            best: Measure::ALL.into_iter().filter(|measure| is_best(trials, table, *measure)).collect(),
            marks: Vec::new(),
            seed: row.scenario.seed,
            scenario: row.scenario.clone(),
            machine: row.machine.clone(),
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

    pub(crate) fn row(&self) -> Row {
        let (algorithm, scenario, machine) =
            (self.algorithm.clone(), self.scenario.clone(), self.machine.clone());
        Row { algorithm, engine: self.engine, scenario, machine }
    }

    /// Whether both belong in one table.
    pub(crate) fn is_comparable_with(&self, other: &Self) -> bool {
        (self.engine, &self.scenario, &self.machine) == (other.engine, &other.scenario, &other.machine)
    }
}

impl Fidelity {
    pub(super) const MEASURES: [Measure; 3] = [Measure::Throughput, Measure::Wait, Measure::SyncDelay];

    fn of(trials: &Trials) -> Self {
        let [throughput, wait, sync_delay] = Self::MEASURES.map(|measure| {
            let simulated = trials
                .records
                .iter()
                .map(|record| (record.trial, record.simulated.get(measure.key()).copied()));
            trials.series(measure).over(&simulated.collect())
        });
        Self { throughput, wait, sync_delay }
    }
}

impl Harness {
    fn of(records: &[&Record]) -> Option<Self> {
        let timings: Vec<&Timing> = records.iter().filter_map(|record| record.timing.as_ref()).collect();
        let Timing { waiting, cores, .. } = **timings.first()?;
        let wall_ns: u64 = timings.iter().map(|timing| timing.wall_ns).sum();
        let share = |part: fn(&&Timing) -> Option<u64>| {
            Some(timings.iter().map(part).sum::<Option<u64>>()? as f64 / wall_ns as f64)
        };
        Some(Self {
            waiting,
            cores,
            cpu_use: share(|timing| timing.cpu_ns),
            outside_load: share(|timing| timing.outside_ns).map(|share| share / cores as f64),
            reruns: records.iter().map(|record| record.reruns).sum(),
        })
    }
}

fn is_best(trials: &Trials, table: &[Trials], measure: Measure) -> bool {
    let mine = trials.series(measure);
    let beats = |other: &Trials| match other.series(measure) {
        theirs if measure.more_is_better() => mine.clearly_exceeds(&theirs),
        theirs => theirs.clearly_exceeds(&mine),
    };
    table.len() > 1 && table.iter().filter(|other| other.row != trials.row).all(beats)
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

fn waits_by_role(records: &[&Record]) -> BTreeMap<String, Estimate> {
    let mut trials: BTreeMap<&String, Vec<_>> = BTreeMap::new();
    for record in records {
        for (role, waits) in &record.tally.waits_by_role {
            trials.entry(role).or_default().push((record.trial, waits.weighted()));
        }
    }
    trials.into_iter().map(|(role, trials)| (role.clone(), Series::from_iter(trials).estimate())).collect()
}

/// `count_and_time` gets a trial's arrivals and entries. None in a closed loop.
fn rate(records: &[&Record], count_and_time: impl Fn(&Arrivals, u64) -> (u64, u64)) -> Option<Estimate> {
    let of = |record: &&Record| {
        let (count, time) = count_and_time(record.tally.arrivals.as_ref()?, record.tally.entries);
        Some((record.trial, Weighted::quotient(count as f64, seconds(time))))
    };
    records.first()?;
    Some(records.iter().map(of).collect::<Option<Series>>()?.estimate())
}

fn distribution(records: &[&Record], samples: impl Fn(&Record) -> Option<&Samples>) -> Option<Distribution> {
    let trials: Vec<&Samples> = records.iter().filter_map(|record| samples(record)).collect();
    (!trials.is_empty()).then(|| Distribution::of(trials.into_iter()))
}
