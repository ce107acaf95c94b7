//! The measures by which algorithms are compared, each defined once for all reports.

use serde::{Serialize, Serializer};

use self::Measure::*;
use super::samples::Samples;
use super::statistics::{Jackknife, Ratio, Sums, Units};
use super::tally::Tally;
use crate::base::seconds;

/// What algorithms are compared by. docs/measures.md defines each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields of `Summary` describe them")]
pub enum Measure {
    Throughput,
    Wait,
    Start,
    Response,
    SyncDelay,
    Messages,
    Hops,
    MessageSize,
    RoundSize,
    RoundRate,
    ForumSwitches,
    Concurrency,
    Fairness,
    Utilization,
    BusiestMessages,
    LongestStall,
}

impl Measure {
    /// In the order of the results.
    pub const ALL: [Self; 16] = [
        Throughput,
        Wait,
        Start,
        Response,
        SyncDelay,
        Messages,
        Hops,
        MessageSize,
        RoundSize,
        RoundRate,
        ForumSwitches,
        Concurrency,
        Fairness,
        Utilization,
        BusiestMessages,
        LongestStall,
    ];

    /// Those in which threads are held against the simulator.
    pub(crate) const OF_FIDELITY: [Self; 3] = [Self::Throughput, Self::Wait, Self::SyncDelay];

    /// The measures that a page leads with, and that a plan plots unless it names others. The
    /// second is the main delay.
    pub(crate) fn headlines(starts_are_delayed: bool) -> [Self; 4] {
        [Throughput, if starts_are_delayed { Start } else { Wait }, SyncDelay, Hops]
    }

    /// Its name in JSON and CSV.
    pub fn key(self) -> &'static str {
        self.words().2
    }

    /// Its name in a heading.
    pub fn title(self) -> &'static str {
        self.words().0
    }

    /// What its numbers count. A time's unit is left to whoever shows it.
    pub fn label(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Throughput => ("Throughput", "entries per second", "throughput_per_s"),
            Self::Wait => ("Waiting time", "mean waiting time", "wait_ns"),
            Self::Start => ("Time to start", "mean time to start", "start_ns"),
            Self::Response => ("Response time", "mean response time", "response_ns"),
            Self::SyncDelay => ("Synchronization delay", "mean synchronization delay", "sync_delay_ns"),
            Self::Messages => ("Messages", "messages per entry", "messages_per_entry"),
            Self::Hops => ("Hops", "hops per entry", "hops_per_entry"),
            Self::MessageSize => ("Message size", "bytes per message", "bytes_per_message"),
            Self::RoundSize => ("Round size", "entries per round", "round_size"),
            Self::RoundRate => ("Rounds", "rounds per second", "rounds_per_s"),
            Self::ForumSwitches => ("Forum switches", "forum switches per request", "forum_switches"),
            Self::Concurrency => ("Concurrency", "processes holding at once", "concurrency"),
            Self::Fairness => ("Fairness", "Jain's index of mean waits", "fairness"),
            Self::Utilization => ("Utilization", "share of the busiest process's time", "utilization"),
            Self::BusiestMessages => {
                ("Messages of the busiest", "sent and received per entry", "busiest_messages_per_entry")
            }
            Self::LongestStall => ("Longest stall", "longest time with no entry", "longest_stall_ns"),
        }
    }

    pub(crate) fn is_time(self) -> bool {
        self.key().ends_with("_ns")
    }

    /// Whether it is the mean of many samples, which also have percentiles.
    pub(crate) fn has_samples(self) -> bool {
        self.is_time() && self != Self::LongestStall
    }

    pub(crate) fn more_is_better(self) -> bool {
        matches!(self, Self::Throughput | Self::RoundSize | Self::Concurrency | Self::Fairness)
    }

    /// What it is the ratio of, in one trial. Fairness is no ratio of sums.
    pub(crate) fn ratio(self, tally: &Tally) -> Ratio {
        let per = |count: u64, other: u64| Ratio(count as f64, other as f64);
        let per_second = |count: u64| Ratio(count as f64, seconds(tally.span_ns));
        match self {
            Self::Throughput => per_second(tally.entries),
            Self::Wait | Self::Start | Self::Response | Self::SyncDelay => self.samples(tally).ratio(),
            Self::Messages => per(tally.messages, tally.entries),
            Self::Hops => per(tally.hops, tally.entries),
            Self::MessageSize => per(tally.bytes, tally.messages),
            Self::RoundSize => per(tally.entries, tally.rounds),
            Self::RoundRate => per_second(tally.rounds),
            Self::ForumSwitches => per(tally.forum_switches, tally.wait.count),
            Self::Concurrency => Ratio(tally.holding_ns, tally.held_ns as f64),
            Self::Fairness => Ratio::default(),
            Self::LongestStall => tally.longest_stall.map_or_else(Ratio::default, |it| per(it.length_ns, 1)),
            Self::Utilization => {
                tally.busiest.map_or_else(Ratio::default, |it| Ratio(it.busy_ns, tally.span_ns as f64))
            }
            Self::BusiestMessages => {
                tally.busiest.map_or_else(Ratio::default, |it| Ratio(it.messages, tally.entries as f64))
            }
        }
    }

    /// Only for a time that has samples.
    pub(crate) fn samples(self, tally: &Tally) -> &Samples {
        match self {
            Self::Start => tally.start.as_ref().unwrap_or(&tally.wait),
            Self::Response => &tally.response,
            Self::SyncDelay => &tally.sync_delay,
            _ => &tally.wait,
        }
    }

    /// For a time, the mean.
    pub(crate) fn of(self, units: &Units<Tally>) -> Jackknife {
        if self != Self::Fairness {
            return units.ratio(|tally| self.ratio(tally));
        }
        let waits = |tally: &Tally| ByProcess(tally.waits_by_process.iter().map(|it| it.ratio()).collect());
        let n = units.trials().next().map_or(0, |tally| tally.waits_by_process.len());
        units.jackknife(waits, ByProcess::jain_index).of_evenness(n)
    }
}

#[derive(Clone)]
struct ByProcess(Vec<Ratio>);

impl ByProcess {
    fn jain_index(&self) -> Option<f64> {
        let means = || self.0.iter().filter_map(Ratio::value);
        let (sum, squares): (f64, f64) = (means().sum(), means().map(|mean| mean * mean).sum());
        Ratio(sum * sum, means().count() as f64 * squares).value()
    }
}

impl Sums for ByProcess {
    fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(mine, theirs)| mine.add(theirs));
    }

    fn subtract(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(mine, theirs)| mine.subtract(theirs));
    }

    fn is_empty(&self) -> bool {
        self.0.iter().all(Ratio::is_empty)
    }
}

impl Serialize for Measure {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.key())
    }
}
