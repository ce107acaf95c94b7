//! What the room saw in one trial. Every reported figure derives from these sums.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::backlog::Overload;
use super::outages::{OutageRecord, Stall};
use super::samples::Samples;
use super::statistics::Ratio;
use crate::base::Nanos;
use crate::protocol::{Group, ProcessId};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    /// The window's length, or the time of the last exit if the whole run counts.
    pub span_ns: Nanos,
    pub entries: u64,
    pub rounds: u64,
    pub messages: u64,
    pub hops: u64,
    pub bytes: u64,
    /// Summed over the requests in `wait`.
    pub forum_switches: u64,
    pub most_forum_switches: u64,
    /// The time spent holding, summed over processes.
    pub holding_ns: f64,
    /// The time in which anyone held.
    pub held_ns: Nanos,
    pub wait: Samples,
    /// Only where a hold may start later than its entry. Otherwise it is the wait.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<Samples>,
    /// Likewise, and only for a few groups.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub starts_by_group: Vec<Waits>,
    pub busiest: Option<Busiest>,
    pub response: Samples,
    pub sync_delay: Samples,
    /// Open loop only.
    pub arrivals: Option<OpenLoop>,
    /// Requests from before the window's end that had not entered by the cap.
    pub unserved: u64,
    /// The age of the oldest of them, at the cap.
    pub oldest_unserved_ns: Nanos,
    pub waits_by_process: Vec<Waits>,
    pub waits_by_group: BTreeMap<Group, Waits>,
    pub waits_by_role: BTreeMap<String, Waits>,
    /// By process: the messages that it received or forwarded.
    pub load: Vec<u64>,
    /// The window's first passages, in order of entry. Only trial 0 keeps them.
    pub timeline: Vec<Passage>,
    /// The whole window, but for times in which nobody was inside. Only trial 0 keeps them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub holders: Vec<Period>,
    /// A trace once more, in parts with equally many requests. They show how the log varies.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Tally>,
    /// The worst stretch of a trace in which the backlog grew.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub overload: Option<Overload>,
    /// Of those that reach into the window. None if it has no end and the whole run counts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub longest_stall: Option<Stall>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outages: Option<OutageRecord>,
}

impl Tally {
    /// Among the holders, it stands for all groups from this one on.
    pub const FURTHER_GROUPS: Group = 100;

    pub fn waits_as(&self, role: &str) -> Ratio {
        self.waits_by_role.get(role).copied().unwrap_or_default().ratio()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OpenLoop {
    pub offered: u64,
    /// The window's length, or the time of the last arrival if the whole run counts.
    pub offered_over_ns: Nanos,
    /// The window's length, or the time of the last entry if the whole run counts.
    pub entered_over_ns: Nanos,
    /// The part of each wait that was spent behind one's own process.
    pub queueing: Samples,
}

/// The process that spent most time on messages, or else sent and received the most.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Busiest {
    pub process: ProcessId,
    pub messages: f64,
    pub busy_ns: f64,
}

/// A number of waits, and their sum in nanoseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Waits(pub u64, pub f64);

impl Waits {
    pub fn add(&mut self, other: Self) {
        self.0 += other.0;
        self.1 += other.1;
    }

    pub fn mean(self) -> Option<f64> {
        (self.0 > 0).then(|| self.1 / self.0 as f64)
    }

    pub fn ratio(self) -> Ratio {
        Ratio(self.1, self.0 as f64)
    }
}

/// A stretch of a trial, and how much of it each group was inside.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Period {
    pub from_ns: Nanos,
    pub to_ns: Nanos,
    pub held_ns: BTreeMap<Group, Nanos>,
}

/// One request, from its making to its exit. In an open loop it is made at its planned arrival.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct Passage {
    pub process: ProcessId,
    pub group: Group,
    pub request_ns: Nanos,
    pub enter_ns: Nanos,
    pub exit_ns: Nanos,
    /// When its hold began.
    #[serde(default)]
    pub start_ns: Nanos,
}

/// As a list, since a timeline has thousands. Reading takes both forms.
impl Serialize for Passage {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.process, self.group, self.request_ns, self.enter_ns, self.exit_ns, self.start_ns)
            .serialize(serializer)
    }
}
