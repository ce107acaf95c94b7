//! One run of a system, step by step, and the counterexample that it makes.

use std::collections::VecDeque;

use serde::Serialize;

use super::node::Node;
use super::system::{Action, System};
use super::violation::{Property, Violation};
use crate::base::{Nanos, printable, shortened};
use crate::engine::steps::{self, Activity, StepEvent, Transmission};
use crate::protocol::{AnyValue, Event, Outbox, ProcessId};

const LONGEST_STATE: usize = 800;

/// A run in which a property does not hold.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Counterexample {
    /// The property.
    pub property: Property,
    /// What is wrong at the end of the run.
    pub conclusion: String,
    /// How many steps of a long run come before those in `steps`.
    pub steps_left_out: u64,
    /// What each process was doing before the first of `steps`.
    pub(crate) before: Vec<Activity>,
    /// The steps.
    pub steps: Vec<steps::Step>,
    /// The last states of the processes involved, a line each.
    pub states: Vec<String>,
    /// The algorithm claims that no such run exists.
    #[serde(skip)]
    pub(crate) is_fault: bool,
}

impl Counterexample {
    pub(super) fn unrepeatable() -> Self {
        Self::without_steps("a faulty run went another way when repeated; handlers must depend on nothing but their state and arguments".into())
    }

    pub(crate) fn without_steps(conclusion: String) -> Self {
        let (steps_left_out, before, steps, states) = Default::default();
        Self { property: Property::Safety, conclusion, steps_left_out, before, steps, states, is_fault: true }
    }
}

pub struct Execution<'a> {
    system: &'a System,
    pub nodes: Vec<Node>,
    /// The messages on their way, at `from * n + to`, each with its number.
    links: Vec<VecDeque<(u64, AnyValue)>>,
    sent: u64,
    in_flight: usize,
    pub steps_taken: u64,
    /// No clock shows less.
    pub now: Nanos,
    /// Steps are recorded once this many have been taken.
    untold: u64,
    before: Vec<Activity>,
    told: Vec<steps::Step>,
}

impl<'a> Execution<'a> {
    pub fn new(system: &'a System, untold: u64) -> Self {
        let links = vec![VecDeque::new(); system.n() * system.n()];
        let (nodes, before, told) = (system.start.clone(), Vec::new(), Vec::new());
        Self { system, nodes, links, sent: 0, in_flight: 0, steps_taken: 0, now: 0, untold, before, told }
    }

    /// Gives what the handler did; None if the step delivers a message that was never sent, or
    /// fires a timer that is not running.
    pub fn take(&mut self, step: Action) -> Option<Outbox<AnyValue>> {
        let (n, process) = (self.system.n(), step.process());
        if self.steps_taken == self.untold {
            self.before = self.nodes.iter().map(Node::activity).collect();
        }
        let is_told = self.steps_taken >= self.untold;
        let (event, told) = match step {
            Action::Request(_, group) => (Some(Event::Request(group)), Some(StepEvent::Request { group })),
            Action::Exit(_) => (Some(Event::Exit), Some(StepEvent::Exit)),
            Action::Fire(_, timer) => {
                self.nodes[process].timers.running().iter().find(|it| it.0 == timer)?;
                (Some(Event::Timer(timer)), Some(StepEvent::Timer { timer }))
            }
            Action::Deliver { from, to, place } => {
                let (id, message) = self.remove(from, to, place)?;
                let fate = if self.nodes[to].has_crashed { StepEvent::Discard } else { StepEvent::Receive };
                let told = is_told.then(|| fate(Transmission::new(id, from, to, &message)));
                (Some(Event::Message(from, message)), told)
            }
            Action::Lose { from, to } => {
                let (id, message) = self.remove(from, to, 0)?;
                (None, is_told.then(|| StepEvent::Lose(Transmission::new(id, from, to, &message))))
            }
            Action::Crash(_) => {
                self.nodes[process].crash();
                (None, Some(StepEvent::Crash))
            }
        };
        let out =
            event.map(|it| self.system.apply(&mut self.nodes[process], it, self.now)).unwrap_or_default();
        if let Some(event) = told.filter(|_| is_told) {
            self.told.push(steps::Step::new(process, event, &out, self.sent));
        }
        for (to, message) in &out.sends {
            self.links[process * n + to].push_back((self.sent, message.clone()));
            self.sent += 1;
        }
        self.in_flight += out.sends.len();
        self.steps_taken += 1;
        Some(out)
    }

    fn remove(&mut self, from: ProcessId, to: ProcessId, place: usize) -> Option<(u64, AnyValue)> {
        self.links[from * self.system.n() + to].remove(place).inspect(|_| self.in_flight -= 1)
    }

    pub fn messages_on(&self, from: ProcessId, to: ProcessId) -> usize {
        self.links[from * self.system.n() + to].len()
    }

    /// The arrival of some message, if any is on its way.
    pub fn next_delivery(&self) -> Option<Action> {
        let (n, link) = (self.system.n(), self.links.iter().position(|link| !link.is_empty())?);
        Some(Action::Deliver { from: link / n, to: link % n, place: 0 })
    }

    pub fn is_quiet(&self) -> bool {
        self.in_flight == 0
    }

    pub fn violation(&self) -> Option<Violation> {
        Violation::in_state(self.nodes.iter(), self.is_quiet())
    }

    pub fn counterexample(self, violation: Violation) -> Counterexample {
        let (conclusion, involved) = violation.explain(&self.nodes);
        let whole = |process: ProcessId| format!("{:?}", self.nodes[process].process.protocol);
        let state = |process| format!("p{process} is {}", shortened(&whole(process), LONGEST_STATE));
        Counterexample {
            property: violation.property(),
            conclusion: printable(&conclusion),
            steps_left_out: self.steps_taken - self.told.len() as u64,
            states: involved.into_iter().map(|process| printable(&state(process))).collect(),
            before: self.before,
            steps: self.told,
            is_fault: self.system.claims.forbid(violation),
        }
    }
}
