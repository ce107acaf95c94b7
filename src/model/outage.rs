//! What goes wrong in a trial. A crash is a pause without end, and a cut only holds messages, so
//! links stay reliable and ordered.

use serde::{Deserialize, Serialize};

use crate::base::{NEVER, Nanos, rounded};
use crate::protocol::ProcessId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OutageKind {
    Pause,
    Crash,
    Isolate,
}

/// Its times are from the trial's start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outage {
    pub kind: OutageKind,
    /// None for a holder, until a trial has found one.
    pub process: Option<ProcessId>,
    pub from_ns: Nanos,
    /// 0 for a crash.
    pub length_ns: Nanos,
}

impl OutageKind {
    pub fn option(self) -> &'static str {
        ["pause", "crash", "isolate"][self as usize]
    }
}

impl Outage {
    /// The usual tenth of the window, but over by the first outage.
    pub fn warmup_before(all: &[Self], duration: Nanos) -> Nanos {
        all.iter().map(|outage| outage.from_ns / 2).fold(duration / 10, Nanos::min)
    }

    pub fn until(&self) -> Nanos {
        if self.kind == OutageKind::Crash { NEVER } else { self.from_ns + self.length_ns }
    }

    pub fn covers(&self, time: Nanos) -> bool {
        (self.from_ns..self.until()).contains(&time)
    }

    /// What befell its process, as in `paused from 1.00s to 3.00s`.
    pub fn describe(&self) -> String {
        let [from, until] = [self.from_ns, self.until()].map(|time| rounded(time as f64));
        match self.kind {
            OutageKind::Pause => format!("paused from {from} to {until}"),
            OutageKind::Crash => format!("crashed at {from}"),
            OutageKind::Isolate => format!("was cut off from {from} to {until}"),
        }
    }
}
