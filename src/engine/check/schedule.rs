//! One seeded random schedule of a system that is too large to exhaust.
//!
//! A process's first requests are watched. All go on asking until every watched request has
//! entered, so that one which others can overtake without end is seen to wait without end.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::delays::{Delays, Ticks};
use super::execution::{Counterexample, Execution};
use super::system::{Action, Instance, Links, System};
use super::violation::{Claims, Violation};
use crate::base::{MILLISECOND, Stream};
use crate::engine::philosopher::message_budget;
use crate::protocol::{Group, Phase, ProcessId};

/// A lossy link loses one message in so many.
const LOSS_ODDS: usize = 20;

/// Runs to the end, to the first violation, or until it is `called_off`. A want of occupancy
/// counts only where that is claimed, and with `only_faults` so does all else. The counterexample
/// tells the last `shown` steps.
pub fn schedule(
    system: &System,
    stream: Stream,
    only_faults: bool,
    shown: u64,
    called_off: &dyn Fn() -> bool,
) -> Option<Counterexample> {
    let all = Claims { exclusion: true, no_overtaking: true, ..system.claims };
    let sought = if only_faults { system.claims } else { all };
    let mut silent = Run::new(system, stream.clone(), sought, u64::MAX);
    silent.first_violation(called_off)?;
    // Words are slow, so only a second run makes them.
    let mut told = Run::new(system, stream, sought, silent.execution.steps_taken.saturating_sub(shown));
    let violation = told.first_violation(&|| false);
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
    sought: Claims,
    execution: Execution<'a>,
    delays: Delays,
    /// By time, and then by a serial number, so that steps due together keep their order.
    queue: BinaryHeap<Reverse<(Ticks, u64, Action)>>,
    planned: u64,
    /// Oldest first.
    watched: VecDeque<Watched>,
    /// The watched requests, made or still to be made, that have not entered.
    unserved: u64,
    entries: u64,
    steps_since_entry: u64,
}

impl<'a> Run<'a> {
    fn new(system: &'a System, stream: Stream, sought: Claims, untold: u64) -> Self {
        let instance = &system.instance;
        let mut run = Self {
            instance,
            sought,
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
        let mut live = Vec::from_iter(0..system.n());
        for _ in 0..instance.mishaps.crashes.min(system.n()) {
            let (process, due) = (live.swap_remove(run.delays.below(live.len())), run.delays.crash());
            run.plan(due, Action::Crash(process));
        }
        run
    }

    fn plan(&mut self, due: Ticks, step: Action) {
        self.queue.push(Reverse((due, self.planned, step)));
        self.planned += 1;
    }

    fn think(&mut self, process: ProcessId, now: Ticks) {
        let (due, group) = (now + self.delays.thought(), self.delays.group(process));
        self.plan(due, Action::Request(process, group));
    }

    fn first_violation(&mut self, called_off: &dyn Fn() -> bool) -> Option<Violation> {
        while let Some(Reverse((now, _, step))) = self.queue.pop()
            && !called_off()
        {
            let entered = self.take(step, now);
            let worth_a_look =
                entered || self.execution.is_quiet() || self.execution.nodes[step.process()].breach.is_some();
            let violation = worth_a_look.then(|| self.execution.violation()).flatten();
            let mut found = [violation, self.starvation(step.process())].into_iter().flatten();
            if let Some(violation) = found.find(|violation| self.sought.forbid(*violation)) {
                return Some(violation);
            }
        }
        None
    }

    /// True if the process has entered.
    fn take(&mut self, step: Action, now: Ticks) -> bool {
        let process = step.process();
        let is_over = || {
            self.unserved == 0 && self.execution.nodes.iter().all(|it| it.process.phase == Phase::Thinking)
        };
        let step = match step {
            Action::Fire(..) if is_over() => return false,
            Action::Request(..) | Action::Exit(_) if self.execution.nodes[process].has_crashed => {
                return false;
            }
            Action::Deliver { from, to, .. } => self.on_link(from, to),
            step => step,
        };
        self.execution.now = now * MILLISECOND;
        // The timer may have been cancelled.
        let Some(out) = self.execution.take(step) else { return false };
        for (timer, _) in out.timers.iter().filter(|(_, after)| after.is_some()) {
            let due = now + self.delays.timer();
            self.plan(due, Action::Fire(process, *timer));
        }
        self.steps_since_entry += 1;
        match step {
            Action::Request(_, group)
                if self.execution.nodes[process].requests_made <= self.instance.requests =>
            {
                self.watched.push_back(Watched { process, group, entries_before: self.entries });
            }
            Action::Exit(_) if self.asks_again(process) => self.think(process, now),
            Action::Crash(_) => {
                self.unwatch(process);
                let made = self.execution.nodes[process].requests_made;
                self.unserved -= u64::from(self.instance.requests.saturating_sub(made));
            }
            _ => {}
        }
        for (to, _) in out.sends {
            let due = self.delays.arrival(process, to, now);
            self.plan(due, Action::Deliver { from: process, to, place: 0 });
        }
        if !out.entries.is_empty() {
            self.enter(process, now);
        }
        !out.entries.is_empty()
    }

    /// What a link does when one of its messages is due.
    fn on_link(&mut self, from: ProcessId, to: ProcessId) -> Action {
        let place = match self.instance.link(from, to) {
            Links::Lossy if self.delays.below(LOSS_ODDS) == 0 => return Action::Lose { from, to },
            Links::Reorder => self.delays.below(self.execution.messages_on(from, to)),
            Links::Ordered | Links::Lossy => 0,
        };
        Action::Deliver { from, to, place }
    }

    /// Where requests may be overtaken without end, the load has to end by itself.
    fn asks_again(&self, process: ProcessId) -> bool {
        let has_more = self.execution.nodes[process].may_ask(self.instance.requests);
        has_more || self.unserved > 0 && self.sought.no_overtaking
    }

    fn unwatch(&mut self, process: ProcessId) {
        if let Some(index) = self.watched.iter().position(|watched| watched.process == process) {
            self.watched.remove(index);
            self.unserved -= 1;
        }
    }

    fn enter(&mut self, process: ProcessId, now: Ticks) {
        self.entries += 1;
        self.steps_since_entry = 0;
        self.unwatch(process);
        let due = now + self.delays.hold();
        self.plan(due, Action::Exit(process));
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
