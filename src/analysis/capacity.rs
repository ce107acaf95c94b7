//! The highest load at which an algorithm is stable and keeps an objective. docs/policies.md has the method.

use serde::Serialize;

use super::objective::Objective;
use super::row::Row;
use super::summary::Mark;
use crate::base::{Result, three_digits};
use crate::measure::Estimate;
use crate::store::{Cause, Evidence};

/// The search ends when a load that fails is within this share of one that passes.
const RESOLUTION: f64 = 0.01;
/// An end of the interval is found to this share of its distance from the capacity.
const RESOLUTION_OF_ENDS: f64 = 0.3;
const MOST_DOUBLINGS: usize = 24;
/// With fewer requests under way, they hardly ever meet, and a lighter load changes nothing.
const IDLE_REQUESTS: f64 = 0.003;

/// What keeps a load from counting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Limit {
    /// It is stable, and misses the objective.
    Objective,
    /// The backlog grows, or requests starve.
    Overload,
    /// No window within the budget settles the figures, so it may be an overload.
    Unsettled,
    /// The algorithm failed.
    Fault,
}

/// One load that was tried.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Probe {
    /// The value of `--rate`, or for a trace of `--load`.
    pub load: f64,
    /// Arrivals a second.
    pub offered_per_s: Estimate,
    /// The objective's measure.
    pub measure: Estimate,
    /// None if the load counts.
    pub limit: Option<Limit>,
    /// How many were run.
    pub trials: usize,
    /// Those of its row.
    pub marks: Vec<Mark>,
    #[serde(skip)]
    is_idle: bool,
}

/// One algorithm's capacity on one topology.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Capacity {
    /// The algorithm's name.
    pub algorithm: String,
    /// The shape's name, or the file of edges.
    pub topology: String,
    /// The highest load that counts. It has no mean if none does.
    pub capacity: Estimate,
    /// What is wrong with the next higher load, or without a capacity with the lightest. None if no load was too high.
    pub limit: Option<Limit>,
    /// In rising order of load.
    pub probes: Vec<Probe>,
}

impl Probe {
    pub(crate) fn of(load: f64, row: &Row, objective: &Objective) -> Result<Self, String> {
        let summary = &row.summary;
        let is_unsettled = matches!(
            row.records.first().and_then(|record| record.evidence),
            Some(Evidence::Short {
                cause: Cause::LongWaits | Cause::SlowSwings | Cause::Drift,
                is_tried: false,
                ..
            })
        );
        let measure = if summary.violations > 0 { Estimate::default() } else { objective.measure(row)? };
        let limits = [
            (summary.violations > 0, Limit::Fault),
            (summary.has_mark("overload") || summary.has_mark("unserved"), Limit::Overload),
            (is_unsettled, Limit::Unsettled),
            (!objective.is_kept(measure, 0.0), Limit::Objective),
        ];
        let limit = limits.into_iter().find_map(|(applies, limit)| applies.then_some(limit));
        let offered_per_s = summary.offered_per_s.unwrap_or_default();
        let under_way =
            offered_per_s.mean.zip(summary.response_ns.mean).map(|(rate, time)| rate * time / 1e9);
        let is_idle = under_way.is_none_or(|requests| requests < IDLE_REQUESTS);
        Ok(Self {
            load,
            offered_per_s,
            measure,
            limit,
            trials: summary.trials,
            marks: summary.marks.clone(),
            is_idle,
        })
    }

    pub(crate) fn is_stable(&self) -> bool {
        matches!(self.limit, None | Some(Limit::Objective))
    }

    fn surely_counts(&self, objective: &Objective) -> bool {
        self.is_stable() && objective.is_kept(self.measure, 1.0)
    }

    fn may_count(&self, objective: &Objective) -> bool {
        (self.is_stable() || self.limit == Some(Limit::Unsettled)) && objective.is_kept(self.measure, -1.0)
    }

    /// Whether more trials could change the verdict.
    pub(crate) fn is_in_doubt(&self, objective: &Objective) -> bool {
        self.is_stable() && self.may_count(objective) && !self.surely_counts(objective)
    }
}

impl Capacity {
    /// The probe at the capacity, or else the lightest.
    pub(crate) fn decisive(&self) -> Option<&Probe> {
        self.probes.iter().rfind(|probe| probe.limit.is_none()).or(self.probes.first())
    }
}

/// Gives None for a load that is past the program's limits.
type Try<'a> = &'a mut dyn FnMut(f64) -> Result<Option<Probe>>;

struct Search<'a> {
    probes: Vec<Probe>,
    attempt: Try<'a>,
}

/// A measure may also fall as the load rises, so loads are doubled until one is unstable, whatever
/// the objective says on the way. The interval reaches the loads at which the measure's own does.
pub fn search(
    algorithm: &str,
    topology: &str,
    start: f64,
    objective: &Objective,
    attempt: Try,
) -> Result<Capacity> {
    let mut search = Search { probes: Vec::new(), attempt };
    let counts = |probe: &Probe| probe.limit.is_none();
    for doublings in 0..=MOST_DOUBLINGS {
        if !search.probe(start * (1 << doublings) as f64)?.is_some_and(Probe::is_stable) {
            break;
        }
    }
    let mut ends = None;
    if let Some((capacity, _)) = search.edge(&counts, &|low, high| high <= low * (1.0 + RESOLUTION))? {
        let is_close = |low: f64, high: f64| {
            high - low <= (RESOLUTION * low).max(RESOLUTION_OF_ENDS * (capacity - low).max(high - capacity))
        };
        let low =
            search.edge(&|probe| probe.surely_counts(objective), &is_close)?.map_or(0.0, |(low, _)| low);
        let high = search.edge(&|probe| probe.may_count(objective), &is_close)?.and_then(|(_, high)| high);
        ends = high.map(|high| (low, high));
    }
    let (probes, algorithm, topology) = (search.probes, algorithm.into(), topology.into());
    let highest = probes.iter().rposition(counts);
    let limit = probes.get(highest.map_or(0, |place| place + 1)).and_then(|probe| probe.limit);
    let estimate = |Probe { load, measure, offered_per_s: offered, .. }: &Probe| {
        // An overload has no interval of its own, and is no surer than the traffic that causes it.
        let least = offered.ci95.zip(offered.mean).filter(|_| limit != Some(Limit::Objective));
        let least = least.map_or(0.0, |(ci95, mean)| load * ci95 / mean);
        let ci95 = measure.ci95.and(ends).map(|(low, high)| (load - low).max(high - load).max(least));
        Estimate { mean: Some(*load), ci95 }
    };
    let capacity = highest.map(|place| estimate(&probes[place])).unwrap_or_default();
    Ok(Capacity { algorithm, topology, capacity, limit, probes })
}

impl Search<'_> {
    /// Loads have three digits, so that a user can run the same again. None if it adds nothing.
    fn probe(&mut self, load: f64) -> Result<Option<&Probe>> {
        let load = three_digits(load).parse().expect("it is a number");
        let Err(place) = self.probes.binary_search_by(|probe| probe.load.total_cmp(&load)) else {
            return Ok(None);
        };
        let Some(probe) = (self.attempt)(load)? else { return Ok(None) };
        self.probes.insert(place, probe);
        Ok(self.probes.get(place))
    }

    /// The highest load that passes and the next one tried, once they are close. None if not even
    /// an idle system passes.
    fn edge(
        &mut self,
        passes: &dyn Fn(&Probe) -> bool,
        is_close: &dyn Fn(f64, f64) -> bool,
    ) -> Result<Option<(f64, Option<f64>)>> {
        loop {
            let (next, found) = match (self.probes.iter().rposition(passes), self.probes.first()) {
                (Some(place), _) => {
                    let (low, high) = (self.probes[place].load, self.probes.get(place + 1).map(|it| it.load));
                    let middle = high.filter(|high| !is_close(low, *high)).map(|high| (low * high).sqrt());
                    (middle, Some((low, high)))
                }
                (None, lightest) => (lightest.filter(|it| !it.is_idle).map(|it| it.load / 4.0), None),
            };
            if next.is_none() || self.probe(next.unwrap_or_default())?.is_none() {
                return Ok(found);
            }
        }
    }
}
