//! One process's requests. They depend on the seed, the trial and the process, and on nothing
//! else, so every algorithm and both engines get the same ones.

use rand::RngExt;
use rand_distr::Exp1;

use super::workload::{Arrivals, RunLength, Workload};
use crate::base::{Law, Nanos, Purpose, SECOND, Seed, Stream, exponential};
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
    length: RunLength,
    process: ProcessId,
    n: usize,
    made: u64,
    last: Option<Request>,
    arrivals: Stream,
    choices: Stream,
    holds: Stream,
}

impl<'a> Requests<'a> {
    pub fn new(workload: &'a Workload, length: RunLength, process: ProcessId, n: usize, seed: Seed) -> Self {
        let purposes = [Purpose::Arrival, Purpose::Choice, Purpose::Hold];
        let [arrivals, choices, holds] = purposes.map(|purpose| seed.stream(process, purpose));
        Self { workload, length, process, n, made: 0, last: None, arrivals, choices, holds }
    }

    /// A window looks at the long run, in which processes are not in step. So each is somewhere in
    /// its first thought: from a common start, constant thoughts take thousands of turns to part.
    fn thought(&mut self, law: &Law) -> Nanos {
        match self.length {
            RunLength::Window(_) if self.made == 0 && self.n > 1 => law.draw_remainder(&mut self.arrivals),
            _ => law.draw(&mut self.arrivals),
        }
    }

    fn arrival(&mut self, per_second: f64) -> Nanos {
        let (last, n) = (self.last.map_or(0, |last| last.time), self.n as f64);
        let RunLength::Requests(requests) = self.length else {
            return last.saturating_add(exponential(n * SECOND as f64 / per_second, &mut self.arrivals));
        };
        // Poisson arrivals of a known number lie uniformly over their time. That time is the same
        // for all, or the rate would fall as one process after another ran out of requests.
        let end = (n * requests as f64 + 1.0) * SECOND as f64 / per_second;
        let share = -(-self.arrivals.sample::<f64, _>(Exp1) / (requests - self.made) as f64).exp_m1();
        last.saturating_add((share * (end - last as f64)) as Nanos)
    }
}

impl Iterator for Requests<'_> {
    type Item = Request;

    fn next(&mut self) -> Option<Request> {
        let workload = self.workload;
        if self.length == RunLength::Requests(self.made) {
            return None;
        }
        let (time, group, hold) = match &workload.arrivals {
            Arrivals::Think(law) => (self.thought(law), None, None),
            Arrivals::Rate(per_second) => (self.arrival(*per_second), None, None),
            Arrivals::Trace(trace) => {
                let recorded = trace.by_process[self.process].get(self.made as usize)?;
                let group = (!trace.group_names.is_empty()).then_some(recorded.group);
                (recorded.at, group, trace.mean_hold.and(Some(recorded.hold)))
            }
        };
        let last_group = self.last.map(|last| last.group);
        self.made += 1;
        let choose = || workload.choice.draw(workload.groups, self.process, last_group, &mut self.choices);
        let hold = hold.unwrap_or_else(|| workload.hold.draw(&mut self.holds));
        self.last = Some(Request { time, group: group.unwrap_or_else(choose), hold });
        self.last
    }
}
