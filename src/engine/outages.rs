//! A trial's outages, as all its philosophers share them.

use super::fault::{Halt, OrHalt};
use crate::base::{Error, Nanos, exact, rounded};
use crate::measure::OutageRecord;
use crate::model::{Outage, OutageKind};
use crate::protocol::ProcessId;

#[derive(Default)]
pub struct Outages {
    /// Those of a holder that no entry has taken yet.
    unclaimed: Vec<Outage>,
    pub record: OutageRecord,
    /// After a crash, timers that only fire again and again are stopped, so that the trial ends.
    pub are_timers_stopped: bool,
}

impl Outages {
    pub fn new(planned: &[Outage]) -> Self {
        Self {
            unclaimed: planned.iter().copied().filter(|it| it.process.is_none()).collect(),
            ..Self::default()
        }
    }

    /// A hold's end is known at its entry. So the first entrant who leaves after an outage's time
    /// is inside then, or else the next to enter. Nobody takes two.
    pub fn claim(&mut self, process: ProcessId, now: Nanos, exit: Nanos) -> Option<Outage> {
        let outage = self.unclaimed.remove(self.unclaimed.iter().position(|it| it.from_ns < exit)?);
        Some(Outage { process: Some(process), from_ns: outage.from_ns.max(now), ..outage })
    }

    pub fn has_crash(&self) -> bool {
        self.record.outages.iter().any(|outage| outage.kind == OutageKind::Crash)
    }

    /// Whether messages may rightly flow with no entry: in a pause or a cut, and while what it held comes through.
    pub fn excuse_stall(&self, now: Nanos) -> bool {
        self.record.outages.iter().any(|it| now <= it.from_ns + 2 * it.length_ns)
    }

    /// A line for each that has begun.
    pub fn evidence(&self) -> impl Iterator<Item = String> {
        let line = |it: &Outage| format!("process {} {}", it.process.unwrap_or_default(), it.describe());
        self.record.outages.iter().map(line)
    }

    /// At the trial's end. A crash may rightly have kept everyone out.
    pub fn refuse_unclaimed(&self, end: Nanos) -> OrHalt<()> {
        self.unclaimed.first().filter(|_| !self.has_crash()).map_or(Ok(()), |it| Err(too_late(it, end)))
    }
}

pub fn too_late(outage: &Outage, last_exit: Nanos) -> Box<Halt> {
    let (option, at, end) = (outage.kind.option(), exact(outage.from_ns), rounded(last_exit as f64));
    let cause = format!(
        "--{option}: the run ends at {end}, too early for the outage at {at}; give an earlier time, or make the run longer"
    );
    Box::new(Halt::Refused(Error::Input(cause)))
}
