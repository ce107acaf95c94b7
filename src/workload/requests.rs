//! One process's requests. They depend on the seed, the trial and the process, and on nothing
//! else, so every algorithm and both engines get the same ones.

use super::{Arrivals, Extent, Workload};
use crate::base::law;
use crate::base::random::{Purpose, Seed, Stream};
use crate::base::time::{Nanos, SECOND};
use crate::protocol::{Group, ProcessId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Request {
    /// In a closed loop, how long after the last exit it is made. In an open one, when it arrives.
    pub time: Nanos,
    pub group: Group,
    pub hold: Nanos,
}

pub struct Requests<'a> {
    workload: &'a Workload,
    process: ProcessId,
    n: usize,
    made: u64,
    last: Option<Request>,
    arrivals: Stream,
    choices: Stream,
    holds: Stream,
}

impl<'a> Requests<'a> {
    pub fn new(workload: &'a Workload, process: ProcessId, n: usize, seed: Seed) -> Self {
        Self {
            workload,
            process,
            n,
            made: 0,
            last: None,
            arrivals: seed.stream(process, Purpose::Arrival),
            choices: seed.stream(process, Purpose::Choice),
            holds: seed.stream(process, Purpose::Hold),
        }
    }
}

impl Iterator for Requests<'_> {
    type Item = Request;

    fn next(&mut self) -> Option<Request> {
        let workload = self.workload;
        if workload.extent == Extent::Requests(self.made) {
            return None;
        }
        let (time, group, hold) = match &workload.arrivals {
            Arrivals::Think(law) => (law.draw(&mut self.arrivals), None, None),
            Arrivals::Rate(per_second) => {
                let gap = law::exponential(self.n as f64 * SECOND as f64 / per_second, &mut self.arrivals);
                (gap.saturating_add(self.last.map_or(0, |last| last.time)), None, None)
            }
            Arrivals::Trace(trace) => {
                let recorded = trace.by_process[self.process].get(self.made as usize)?;
                let group = (!trace.group_names.is_empty()).then_some(recorded.group);
                (recorded.at, group, trace.mean_hold.and(Some(recorded.hold)))
            }
        };
        let last_group = self.last.map(|last| last.group);
        self.made += 1;
        self.last = Some(Request {
            time,
            group: group.unwrap_or_else(|| {
                workload.choice.draw(workload.groups, self.process, last_group, &mut self.choices)
            }),
            hold: hold.unwrap_or_else(|| workload.hold.draw(&mut self.holds)),
        });
        self.last
    }
}
