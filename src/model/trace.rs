//! Recorded requests, dealt out to the sites.

use serde::{Deserialize, Serialize};

use crate::base::Nanos;
use crate::protocol::Group;

const CHECKPOINTS: usize = 250;
/// Few enough for each to outlast the log's bursts, and enough for a narrow interval.
const PARTS: u64 = 10;

pub struct Trace {
    /// Each site's requests, or one list that all clients share, in order of time. The earliest is at 0.
    pub by_stream: Vec<Vec<Recorded>>,
    /// Empty if the file has no groups.
    pub group_names: Vec<String>,
    /// None if the file has no holds.
    pub mean_hold: Option<f64>,
    /// Times that have equally many arrivals between them, each with the number before it.
    pub checkpoints: Vec<(Nanos, u64)>,
    /// Only for a log of dates or Unix times that is replayed at its own speed.
    pub clock: Option<LogClock>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LogClock {
    /// What it reads at the first request, since it read 1970-01-01 00:00.
    pub first_ns: i64,
    /// `UTC`, an offset such as `+01`, or nothing for dates without a zone.
    pub zone: String,
}

impl Trace {
    /// Where the parts start whose differences show how the log varies.
    pub fn parts(&self) -> Vec<Nanos> {
        let arrivals = self.checkpoints[self.checkpoints.len() - 1].1;
        let start = |part: u64| {
            let reached = self.checkpoints.partition_point(|(_, before)| before * PARTS <= part * arrivals);
            self.checkpoints[reached - 1].0
        };
        let mut starts: Vec<Nanos> = (0..PARTS).map(start).collect();
        starts.dedup();
        starts
    }
}

/// `at` gives the times of so many arrivals, in order.
pub fn checkpoints(arrivals: usize, at: impl Fn(usize) -> Nanos) -> Vec<(Nanos, u64)> {
    let first_of_its_time = |mut index: usize| {
        while index > 0 && at(index - 1) == at(index) {
            index -= 1;
        }
        (at(index), index as u64)
    };
    let mut indexes: Vec<usize> = (0..CHECKPOINTS).map(|step| step * arrivals / CHECKPOINTS).collect();
    indexes.dedup_by_key(|index| at(*index));
    indexes.into_iter().map(first_of_its_time).chain([(at(arrivals - 1) + 1, arrivals as u64)]).collect()
}

#[derive(Clone, Copy)]
pub struct Recorded {
    pub at: Nanos,
    pub hold: Nanos,
    pub group: Group,
}
