//! One seeded random schedule of a system that is too large to exhaust.
//!
//! A process's first requests are watched. All go on asking until every watched request has
//! entered, so that one which others can overtake without end is seen to wait without end.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::flaw::{Flaw, Property};
use super::system::{Setting, Step, Subject, System};
use super::weather::{Ticks, Weather};
use super::world::{Counterexample, World};
use crate::base::random::Stream;
use crate::engine::philosopher::message_budget;
use crate::protocol::{Group, ProcessId};

pub struct Schedule<'a> {
    pub subject: Subject<'a>,
    pub setting: Setting,
    pub stream: Stream,
    /// Whether a want of concurrent occupancy is a flaw.
    pub occupancy: bool,
}

impl Schedule<'_> {
    /// Runs to the end, to the first flaw, or until it is `called_off`. The counterexample tells
    /// the last `steps_shown` steps.
    pub fn run(&self, steps_shown: u64, called_off: &dyn Fn() -> bool) -> Option<Counterexample> {
        let system = match System::new(self.subject, &self.setting) {
            Ok(system) => system,
            Err(panic) => return Some(Counterexample::without_steps(panic)),
        };
        let mut silent = Run::new(&system, self.stream.clone(), u64::MAX);
        silent.first_flaw(self.occupancy, called_off)?;
        // Words are slow, so only a second run makes them.
        let mut told =
            Run::new(&system, self.stream.clone(), silent.world.steps_taken.saturating_sub(steps_shown));
        let flaw = told.first_flaw(self.occupancy, &|| false);
        Some(flaw.map_or_else(Counterexample::unrepeatable, |flaw| told.world.counterexample(flaw)))
    }
}

/// A watched request that has not entered.
struct Watched {
    process: ProcessId,
    group: Group,
    entries_before: u64,
}

struct Run<'a> {
    setting: &'a Setting,
    world: World<'a>,
    weather: Weather,
    /// By time, and then by a serial number, so that steps due together keep their order.
    agenda: BinaryHeap<Reverse<(Ticks, u64, Step)>>,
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
        let setting = &system.setting;
        let mut run = Self {
            setting,
            world: World::new(system, untold),
            weather: Weather::new(stream, system.n(), setting.groups),
            agenda: BinaryHeap::new(),
            planned: 0,
            watched: VecDeque::new(),
            unserved: system.n() as u64 * u64::from(setting.requests),
            entries: 0,
            steps_since_entry: 0,
        };
        (0..system.n()).for_each(|process| run.think(process, 0));
        run
    }

    fn plan(&mut self, due: Ticks, step: Step) {
        self.agenda.push(Reverse((due, self.planned, step)));
        self.planned += 1;
    }

    fn think(&mut self, process: ProcessId, now: Ticks) {
        let (due, group) = (now + self.weather.thought(), self.weather.group(process));
        self.plan(due, Step::Request(process, group));
    }

    fn first_flaw(&mut self, occupancy: bool, called_off: &dyn Fn() -> bool) -> Option<Flaw> {
        while let Some(Reverse((now, _, step))) = self.agenda.pop()
            && !called_off()
        {
            let entered = self.take(step, now);
            let worth_a_look =
                entered || self.world.is_quiet() || self.world.seats[step.process()].breach.is_some();
            let flaw = worth_a_look.then(|| self.world.flaw()).flatten();
            let flaw = flaw.filter(|flaw| occupancy || flaw.property() != Property::ConcurrentOccupancy);
            if let Some(flaw) = flaw.or_else(|| self.starvation(step.process())) {
                return Some(flaw);
            }
        }
        None
    }

    /// True if the process has entered.
    fn take(&mut self, step: Step, now: Ticks) -> bool {
        let process = step.process();
        let out = self.world.take(step).expect("each delivery is planned for a message");
        self.steps_since_entry += 1;
        match step {
            Step::Request(_, group) if self.world.seats[process].requests_made <= self.setting.requests => {
                self.watched.push_back(Watched { process, group, entries_before: self.entries });
            }
            Step::Exit(_) if self.unserved > 0 => self.think(process, now),
            _ => {}
        }
        for (to, _) in out.sends {
            let due = self.weather.arrival(process, to, now);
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
        let due = now + self.weather.hold();
        self.plan(due, Step::Exit(process));
    }

    fn starvation(&self, last: ProcessId) -> Option<Flaw> {
        let n = self.world.seats.len();
        if self.steps_since_entry > n as u64 * message_budget(n) {
            return Some(Flaw::Livelock { last, steps: self.steps_since_entry });
        }
        let oldest = self.watched.front()?;
        let entries = self.entries - oldest.entries_before;
        (entries >= overtaking_budget(n))
            .then_some(Flaw::Overtaken { waiting: (oldest.process, oldest.group), entries })
    }
}

/// More entries than can rightly pass a request. While it crosses n starved links and the answer
/// comes back, each of n processes in an open session enters some 200 times a link.
fn overtaking_budget(n: usize) -> u64 {
    1_000 * (n * n) as u64
}
