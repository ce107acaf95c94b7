//! What is recorded of a trial with outages.

use serde::{Deserialize, Serialize};

use crate::base::Nanos;
use crate::model::Outage;

/// Entries are counted in at most so many slices of time, and at least half as many.
const MOST_SLICES: u64 = 128;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OutageRecord {
    /// As they happened, so each with its process.
    pub outages: Vec<Outage>,
    /// Requests of live processes that never entered after a crash.
    pub blocked: u64,
    /// The length of a slice is 2 to this power, in nanoseconds.
    pub slice_log2: u32,
    /// In each slice, from the trial's start to the window's end. The last may be cut short.
    pub entries: Vec<u64>,
}

impl OutageRecord {
    pub fn count_entry(&mut self, now: Nanos) {
        self.reach(now);
        self.entries[(now >> self.slice_log2) as usize] += 1;
    }

    /// Makes the slices reach this time.
    pub fn reach(&mut self, time: Nanos) {
        while time >> self.slice_log2 >= MOST_SLICES {
            self.entries = self.entries.chunks(2).map(|two| two.iter().sum()).collect();
            self.slice_log2 += 1;
        }
        self.entries.resize(self.entries.len().max((time >> self.slice_log2) as usize + 1), 0);
    }
}

/// A time with no entry, all through which a live process waited.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stall {
    pub from_ns: Nanos,
    pub length_ns: Nanos,
}
