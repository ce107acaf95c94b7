//! From an algorithm's trials on one scenario to its figures.

use std::collections::{BTreeMap, BTreeSet};

use super::marks;
use super::summary::{Fidelity, Harness, Summary, Worst};
use crate::base::seconds;
use crate::config::{Engine, Setup, Task};
use crate::engine::threads::Timing;
use crate::measure::{
    Distribution, Estimate, Jackknife, Measure, OpenLoop, Ratio, Samples, Tally, Units, Waits,
};
use crate::store::{Record, RowTrials, TableTrials, tallies};

pub struct Row<'a> {
    pub records: &'a [Record],
    /// Those that it is compared by: none if it has failed, since the trials that it survived would flatter it.
    pub sound_records: &'a [Record],
    pub summary: Summary,
}

fn sound<'a>(row: &RowTrials<'a>) -> &'a [Record] {
    if row.failures.is_empty() { row.records } else { &[] }
}

impl<'a> Row<'a> {
    pub fn jackknife(&self, measure: Measure) -> Jackknife {
        measure.of(&tallies(self.sound_records))
    }

    pub(super) fn of(algorithm: &str, table: &TableTrials<'a>, task: &Task) -> Self {
        let own = &table.rows[algorithm];
        let baseline = task.baseline.as_ref().and_then(|name| table.rows.get_key_value(&**name));
        let (records, scenario) = (own.records, &task.scenario);
        let both = baseline.map(|(_, baseline)| [own, baseline].map(|row| tallies(sound(row))));
        let ratio =
            |it: Measure| both.as_ref().map(|[own, base]| (it, it.of(own).over(&it.of(base)).estimate()));
        let window = records.first().and_then(|record| record.window);
        let units = tallies(records);
        let tallies = || units.trials();
        let estimate = |measure: Measure| measure.of(&units).estimate();
        let times = |time: Measure| Distribution::of(&units.field(|tally| Some(time.samples(tally))));
        let by_process = tallies().flat_map(|tally| tally.waits_by_process.iter().copied().enumerate());
        let by_group = tallies().flat_map(|tally| tally.waits_by_group.clone());
        let timings = by_trial(records).field(|record| record.timing.as_ref());
        let wait_ns = times(Measure::Wait);
        let mut summary = Summary {
            algorithm: algorithm.into(),
            topology: scenario.topology(),
            engine: task.engine,
            trials: records.len(),
            entries: tallies().map(|tally| tally.entries).sum(),
            violations: own.failures.len(),
            throughput_per_s: estimate(Measure::Throughput),
            start_ns: if tallies().any(|it| it.start.is_some()) {
                times(Measure::Start)
            } else {
                wait_ns.clone()
            },
            wait_ns,
            start_ns_by_group: records.first().map(|it| starts_by_group(&units, it)).unwrap_or_default(),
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
            utilization: estimate(Measure::Utilization),
            busiest_messages_per_entry: estimate(Measure::BusiestMessages),
            longest_stall_ns: estimate(Measure::LongestStall),
            blocked: tallies().filter_map(|tally| Some(tally.outages.as_ref()?.blocked)).sum(),
            busiest_process: busiest(records),
            worst_process: worst(by_process, |process| records[0].names.process(process)),
            worst_group: worst(by_group, |group| records[0].names.group(group)),
            wait_ns_by_role: waits_by_role(&units),
            unserved: tallies().map(|tally| tally.unserved).sum(),
            oldest_unserved_age_ns: tallies()
                .filter(|it| it.unserved > 0)
                .map(|it| it.oldest_unserved_ns)
                .max(),
            offered_per_s: rate(&units, |arrivals, _| (arrivals.offered, arrivals.offered_over_ns)),
            achieved_per_s: rate(&units, |arrivals, entries| (entries, arrivals.entered_over_ns)),
            queueing_ns: distribution(&units.field(|tally| Some(&tally.arrivals.as_ref()?.queueing))),
            lateness_ns: distribution(&timings.field(|timing| Some(&timing.lateness))),
            hold_overshoot_ns: distribution(&timings.field(|timing| Some(&timing.hold_overshoot))),
            fidelity: (task.engine == Engine::Threads).then(|| Fidelity::of(records)),
            harness: Harness::of(records),
            baseline: baseline.map(|(name, _)| name.to_string()),
            ratios: Measure::ALL.into_iter().filter_map(ratio).collect(),
            best: Vec::new(),
            marks: Vec::new(),
            seed: scenario.seed(),
            scenario: window.map_or(Setup::clone(scenario), |window| scenario.with_window(window)),
            coordinator: records.first().and_then(|record| record.coordinator.clone()),
            spanning_tree: records.first().and_then(|record| record.spanning_tree.clone()),
            machine: table.machine.cloned(),
        };
        summary.marks = marks::of(&summary, records);
        Self { records, sound_records: sound(own), summary }
    }
}

impl Fidelity {
    fn of(records: &[Record]) -> Self {
        let [throughput, wait, sync_delay] = Measure::OF_FIDELITY.map(|measure| {
            // Both had the same trace, so its parts have no say in this.
            let units = by_trial(records);
            let simulated =
                units.ratio(|record| record.simulated.get(measure.key()).copied().unwrap_or_default());
            units.ratio(|record| measure.ratio(&record.tally)).over(&simulated).estimate()
        });
        Self { throughput, wait, sync_delay }
    }
}

impl Harness {
    fn of(records: &[Record]) -> Option<Self> {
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

fn by_trial(records: &[Record]) -> Units<'_, Record> {
    Units::of_trials(records.iter().map(|record| (record.trial, record)))
}

fn worst<K: Ord>(waits: impl Iterator<Item = (K, Waits)>, name: impl Fn(K) -> String) -> Option<Worst> {
    let mut merged: BTreeMap<K, Waits> = BTreeMap::new();
    for (key, waits) in waits {
        merged.entry(key).or_default().add(waits);
    }
    let means = merged.into_iter().rev().filter_map(|(key, waits)| Some((key, waits.mean()?)));
    let (key, mean_wait_ns) = means.max_by(|a, b| a.1.total_cmp(&b.1))?;
    Some(Worst { name: name(key), mean_wait_ns })
}

fn busiest(records: &[Record]) -> Option<String> {
    let mut all = Vec::from_iter(records.iter().filter_map(|record| Some(record.tally.busiest?.process)));
    all.sort_unstable();
    all.chunk_by(PartialEq::eq)
        .rev()
        .max_by_key(|same| same.len())
        .map(|same| records[0].names.process(same[0]))
}

fn starts_by_group(units: &Units<Tally>, first: &Record) -> BTreeMap<String, Estimate> {
    let mean = |group| {
        units.ratio(|tally| {
            tally.starts_by_group.get(group).map_or_else(Ratio::default, |it: &Waits| it.ratio())
        })
    };
    (0..first.tally.starts_by_group.len())
        .map(|group| (first.names.group(group as u32), mean(group).estimate()))
        .collect()
}

fn waits_by_role(units: &Units<Tally>) -> BTreeMap<String, Estimate> {
    let roles: BTreeSet<&String> = units.trials().flat_map(|tally| tally.waits_by_role.keys()).collect();
    let wait = |role: &String| (role.clone(), units.ratio(|tally| tally.waits_as(role)).estimate());
    roles.into_iter().map(wait).collect()
}

/// `count_and_time` gets a trial's arrivals and entries. None in a closed loop.
fn rate(units: &Units<Tally>, count_and_time: impl Fn(&OpenLoop, u64) -> (u64, u64)) -> Option<Estimate> {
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
