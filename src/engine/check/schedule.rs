//! One seeded random schedule of a system that is too large to exhaust.
//!
//! A process's first requests are watched. All go on asking until every watched request has
//! entered, so that one which others can overtake without end is seen to wait without end.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::delays::{Delays, Ticks};
use super::execution::{Counterexample, Execution};
use super::system::{Instance, Step, System};
use super::violation::{Property, Violation};
use crate::base::Stream;
use crate::engine::philosopher::message_budget;
use crate::protocol::{Group, Phase, ProcessId};

/// Runs to the end, to the first violation, or until it is `called_off`. A want of concurrent
/// `occupancy` counts only where that is claimed. The counterexample tells the last `shown` steps.
pub fn schedule(
    system: &System,
    stream: Stream,
    occupancy: bool,
    shown: u64,
    called_off: &dyn Fn() -> bool,
) -> Option<Counterexample> {
    let mut silent = Run::new(system, stream.clone(), u64::MAX);
    silent.first_violation(occupancy, called_off)?;
    // Words are slow, so only a second run makes them.
    let mut told = Run::new(system, stream.clone(), silent.execution.steps_taken.saturating_sub(shown));
    let violation = told.first_violation(occupancy, &|| false);
    Some(violation.map_or_else(Counterexample::unrepeatable, |it| told.execution.counterexample(it)))
}

/// A watched request that has not entered.
struct Watched {
    process: ProcessId,
    group: Group,
    entries_before: u64,
}

struct Run<'a> {
    instance: &'a Instance,
    execution: Execution<'a>,
    delays: Delays,
    /// By time, and then by a serial number, so that steps due together keep their order.
    queue: BinaryHeap<Reverse<(Ticks, u64, Step)>>,
    planned: u64,
    /// Oldest first.
    watched: VecDeque<Watched>,
    /// The watched requests, made or still to be made, that have not entered.
    unserved: u64,
    entries: u64,
    steps_since_entry: u64,
}

impl<'a> Run<'a> {
    fn new(system: &'a System, stream: Stream, untold: u64) -> Self {
        let instance = &system.instance;
        let mut run = Self {
            instance,
            execution: Execution::new(system, untold),
            delays: Delays::new(stream, system.n(), instance.groups),
            queue: BinaryHeap::new(),
            planned: 0,
            watched: VecDeque::new(),
            unserved: system.n() as u64 * u64::from(instance.requests),
            entries: 0,
            steps_since_entry: 0,
        };
        (0..system.n()).for_each(|process| run.think(process, 0));
        run
    }

    fn plan(&mut self, due: Ticks, step: Step) {
        self.queue.push(Reverse((due, self.planned, step)));
        self.planned += 1;
    }

    fn think(&mut self, process: ProcessId, now: Ticks) {
        let (due, group) = (now + self.delays.thought(), self.delays.group(process));
        self.plan(due, Step::Request(process, group));
    }

    fn first_violation(&mut self, occupancy: bool, called_off: &dyn Fn() -> bool) -> Option<Violation> {
        while let Some(Reverse((now, _, step))) = self.queue.pop()
            && !called_off()
        {
            let entered = self.take(step, now);
            let worth_a_look =
                entered || self.execution.is_quiet() || self.execution.nodes[step.process()].breach.is_some();
            let violation = worth_a_look.then(|| self.execution.violation()).flatten();
            let violation = violation
                .filter(|violation| occupancy || violation.property() != Property::ConcurrentOccupancy);
            if let Some(violation) = violation.or_else(|| self.starvation(step.process())) {
                return Some(violation);
            }
        }
        None
    }

    /// True if the process has entered.
    fn take(&mut self, step: Step, now: Ticks) -> bool {
        let process = step.process();
        let is_over = || {
            self.unserved == 0 && self.execution.nodes.iter().all(|it| it.process.phase == Phase::Thinking)
        };
        if matches!(step, Step::Fire(..)) && is_over() {
            return false;
        }
        // The timer may have been cancelled.
        let Some(out) = self.execution.take(step) else { return false };
        for (timer, _) in out.timers.iter().filter(|(_, after)| after.is_some()) {
            let due = now + self.delays.timer();
            self.plan(due, Step::Fire(process, *timer));
        }
        self.steps_since_entry += 1;
        match step {
            Step::Request(_, group)
                if self.execution.nodes[process].requests_made <= self.instance.requests =>
            {
                self.watched.push_back(Watched { process, group, entries_before: self.entries });
            }
            Step::Exit(_) if self.unserved > 0 => self.think(process, now),
            _ => {}
        }
        for (to, _) in out.sends {
            let due = self.delays.arrival(process, to, now);
            self.plan(due, Step::Deliver { from: process, to });
        }
        if !out.entries.is_empty() {
            self.enter(process, now);
        }
        !out.entries.is_empty()
    }

    fn enter(&mut self, process: ProcessId, now: Ticks) {
        self.entries += 1;
        self.steps_since_entry = 0;
        if let Some(index) = self.watched.iter().position(|watched| watched.process == process) {
            self.watched.remove(index);
            self.unserved -= 1;
        }
        let due = now + self.delays.hold();
        self.plan(due, Step::Exit(process));
    }

    fn starvation(&self, last: ProcessId) -> Option<Violation> {
        let n = self.execution.nodes.len();
        if self.steps_since_entry > n as u64 * message_budget(n) {
            return Some(Violation::Livelock { last, steps: self.steps_since_entry });
        }
        let oldest = self.watched.front()?;
        let entries = self.entries - oldest.entries_before;
        (entries >= overtaking_budget(n))
            .then_some(Violation::Overtaken { waiting: (oldest.process, oldest.group), entries })
    }
}

/// More entries than can rightly pass a request. While it crosses n starved links and the answer
/// comes back, each of n processes in an open session enters some 200 times a link.
fn overtaking_budget(n: usize) -> u64 {
    1_000 * (n * n) as u64
}
