//! Who asks for which group, when, and for how long.

mod choice;
mod requests;
mod trace;

use std::sync::Arc;

use crate::base::law::Law;
use crate::base::time::Nanos;
pub use choice::Choice;
pub use requests::{Request, Requests};
pub use trace::{ColumnMap, Log, Moment, Stretch, Trace};

#[derive(Clone)]
pub struct Workload {
    pub arrivals: Arrivals,
    pub choice: Choice,
    /// How many groups `choice` picks from.
    pub groups: usize,
    pub hold: Law,
    /// How long the resource takes to load a new round's group.
    pub switch_cost: Nanos,
    pub extent: Extent,
}

#[derive(Clone)]
pub enum Arrivals {
    /// Closed loop: a process thinks for this long after each exit.
    Think(Law),
    /// Open loop: Poisson arrivals, this many a second over all processes.
    Rate(f64),
    Trace(Arc<Trace>),
}

/// How long a trial lasts, and which part of it counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Window {
        warmup: Nanos,
        duration: Nanos,
    },
    /// Each process makes this many requests, or as many as the trace has. The whole run counts.
    Requests(u64),
}

impl Workload {
    /// Every request is for a group below this number.
    pub fn group_count(&self, n: usize) -> usize {
        match &self.arrivals {
            Arrivals::Trace(trace) if !trace.group_names.is_empty() => trace.group_names.len(),
            _ => self.choice.group_count(self.groups, n),
        }
    }

    pub fn is_open_loop(&self) -> bool {
        !matches!(self.arrivals, Arrivals::Think(_))
    }

    pub fn mean_hold(&self) -> f64 {
        match &self.arrivals {
            Arrivals::Trace(trace) => trace.mean_hold.unwrap_or(self.hold.mean()),
            _ => self.hold.mean(),
        }
    }
}
