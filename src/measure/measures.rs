//! The measures by which algorithms are compared, each defined once for all reports.

use serde::{Serialize, Serializer};

use super::statistics::Weighted;
use super::tally::Tally;
use crate::base::time::seconds;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Measure {
    Throughput,
    Wait,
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
}

impl Measure {
    pub const ALL: [Self; 12] = [
        Self::Throughput,
        Self::Wait,
        Self::Response,
        Self::SyncDelay,
        Self::Messages,
        Self::Hops,
        Self::MessageSize,
        Self::RoundSize,
        Self::RoundRate,
        Self::ForumSwitches,
        Self::Concurrency,
        Self::Fairness,
    ];

    /// The measures that a page leads with, and that a plan plots unless it names others.
    pub const HEADLINES: [Self; 4] = [Self::Throughput, Self::Wait, Self::SyncDelay, Self::Hops];

    /// Its name in JSON and CSV.
    pub fn key(self) -> &'static str {
        match self {
            Self::Throughput => "throughput_per_s",
            Self::Wait => "wait_ns",
            Self::Response => "response_ns",
            Self::SyncDelay => "sync_delay_ns",
            Self::Messages => "messages_per_entry",
            Self::Hops => "hops_per_entry",
            Self::MessageSize => "bytes_per_message",
            Self::RoundSize => "round_size",
            Self::RoundRate => "rounds_per_s",
            Self::ForumSwitches => "forum_switches",
            Self::Concurrency => "concurrency",
            Self::Fairness => "fairness",
        }
    }

    /// Its name in a heading.
    pub fn title(self) -> &'static str {
        self.words().0
    }

    /// What its numbers count. A time's unit is left to whoever shows it.
    pub fn label(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Throughput => ("Throughput", "entries per second"),
            Self::Wait => ("Waiting time", "mean waiting time"),
            Self::Response => ("Response time", "mean response time"),
            Self::SyncDelay => ("Synchronization delay", "mean synchronization delay"),
            Self::Messages => ("Messages", "messages per entry"),
            Self::Hops => ("Hops", "hops per entry"),
            Self::MessageSize => ("Message size", "bytes per message"),
            Self::RoundSize => ("Round size", "entries per round"),
            Self::RoundRate => ("Rounds", "rounds per second"),
            Self::ForumSwitches => ("Forum switches", "forum switches per request"),
            Self::Concurrency => ("Concurrency", "processes holding at once"),
            Self::Fairness => ("Fairness", "Jain's index of mean waits"),
        }
    }

    pub fn is_time(self) -> bool {
        self.key().ends_with("_ns")
    }

    pub fn more_is_better(self) -> bool {
        matches!(self, Self::Throughput | Self::RoundSize | Self::Concurrency | Self::Fairness)
    }

    /// Its value in one trial; for a time, the mean.
    pub fn of(self, tally: &Tally) -> Option<Weighted> {
        let per = |count: u64, other: u64| Weighted::quotient(count as f64, other as f64);
        let per_second = |count: u64| Weighted::quotient(count as f64, seconds(tally.span_ns));
        match self {
            Self::Throughput => per_second(tally.entries),
            Self::Wait => tally.wait.mean(),
            Self::Response => tally.response.mean(),
            Self::SyncDelay => tally.sync_delay.mean(),
            Self::Messages => per(tally.messages, tally.entries),
            Self::Hops => per(tally.hops, tally.entries),
            Self::MessageSize => per(tally.bytes, tally.messages),
            Self::RoundSize => per(tally.entries, tally.rounds),
            Self::RoundRate => per_second(tally.rounds),
            Self::ForumSwitches => per(tally.forum_switches, tally.wait.count),
            Self::Concurrency => Weighted::quotient(tally.holding_ns, tally.held_ns as f64),
            Self::Fairness => jain_index(tally.waits_by_process.iter().filter_map(|waits| waits.mean())),
        }
    }
}

fn jain_index(values: impl Iterator<Item = f64>) -> Option<Weighted> {
    let (count, sum, squares) = values.fold((0.0, 0.0, 0.0), |(count, sum, squares), value| {
        (count + 1.0, sum + value, squares + value * value)
    });
    Weighted::quotient(sum * sum, count * squares)
}

impl Serialize for Measure {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.key())
    }
}
