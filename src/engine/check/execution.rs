//! One run of a system, step by step, and how it is told to a reader.

use std::collections::VecDeque;

use serde::Serialize;

use super::node::Node;
use super::system::{Step, System};
use super::violation::{Property, Violation};
use crate::base::{Nanos, printable, shortened};
use crate::protocol::{AnyValue, Event, Outbox, ProcessId, Role};

const LONGEST_MESSAGE: usize = 200;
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
    /// The steps, a line each.
    pub steps: Vec<String>,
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
        let (steps, states) = Default::default();
        Self { property: Property::Safety, conclusion, steps_left_out: 0, steps, states, is_fault: true }
    }
}

pub struct Execution<'a> {
    system: &'a System,
    pub nodes: Vec<Node>,
    /// The messages on their way, at `from * n + to`.
    links: Vec<VecDeque<AnyValue>>,
    in_flight: usize,
    pub steps_taken: u64,
    /// No clock shows less.
    pub now: Nanos,
    /// Steps are put into words once this many have been taken.
    untold: u64,
    told: Vec<String>,
}

impl<'a> Execution<'a> {
    pub fn new(system: &'a System, untold: u64) -> Self {
        let links = vec![VecDeque::new(); system.n() * system.n()];
        let nodes = system.start.clone();
        Self { system, nodes, links, in_flight: 0, steps_taken: 0, now: 0, untold, told: Vec::new() }
    }

    /// Gives what the handler did; None if the step delivers a message that was never sent, or
    /// fires a timer that is not running.
    pub fn take(&mut self, step: Step) -> Option<Outbox<AnyValue>> {
        let (n, process) = (self.system.n(), step.process());
        let event = match step {
            Step::Request(_, group) => Event::Request(group),
            Step::Exit(_) => Event::Exit,
            Step::Fire(_, timer) => {
                Event::Timer(self.nodes[process].timers.running().iter().find(|it| it.0 == timer)?.0)
            }
            Step::Deliver { from, to, place } => Event::Message(from, self.remove(from, to, place)?),
            Step::Lose { from, to } => {
                let message = show(&self.remove(from, to, 0)?);
                return self.befall(|| format!("{message} from p{from} to p{to} is lost"));
            }
            Step::Crash(_) => {
                self.nodes[process].crash();
                return self.befall(|| format!("p{process} crashes"));
            }
        };
        if let (Event::Message(from, message), true) = (&event, self.nodes[process].has_crashed) {
            return self.befall(|| format!("{} from p{from} finds p{process} crashed", show(message)));
        }
        let to_tell = (self.steps_taken >= self.untold).then(|| event.clone());
        let out = self.system.apply(&mut self.nodes[process], event, self.now);
        for (to, message) in &out.sends {
            self.links[process * n + to].push_back(message.clone());
        }
        self.in_flight += out.sends.len();
        self.told.extend(to_tell.map(|event| printable(&tell(process, &event, &out))));
        self.steps_taken += 1;
        Some(out)
    }

    /// A step in which no handler runs.
    fn befall(&mut self, words: impl FnOnce() -> String) -> Option<Outbox<AnyValue>> {
        self.told.extend((self.steps_taken >= self.untold).then(|| printable(&words())));
        self.steps_taken += 1;
        Some(Outbox::new())
    }

    fn remove(&mut self, from: ProcessId, to: ProcessId, place: usize) -> Option<AnyValue> {
        self.links[from * self.system.n() + to].remove(place).inspect(|_| self.in_flight -= 1)
    }

    pub fn messages_on(&self, from: ProcessId, to: ProcessId) -> usize {
        self.links[from * self.system.n() + to].len()
    }

    /// The arrival of some message, if any is on its way.
    pub fn next_delivery(&self) -> Option<Step> {
        let (n, link) = (self.system.n(), self.links.iter().position(|link| !link.is_empty())?);
        Some(Step::Deliver { from: link / n, to: link % n, place: 0 })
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
            steps: self.told,
            is_fault: self.system.claims.forbid(violation),
        }
    }
}

fn show(message: &AnyValue) -> String {
    shortened(&format!("{message:?}"), LONGEST_MESSAGE)
}

fn tell(process: ProcessId, event: &Event<AnyValue>, out: &Outbox<AnyValue>) -> String {
    let mut clauses = vec![match event {
        Event::Request(group) => format!("p{process} asks for group {group}"),
        Event::Timer(timer) => format!("p{process}'s timer {timer} fires"),
        Event::Exit => format!("p{process} leaves"),
        Event::Message(from, message) => format!("p{process} receives {} from p{from}", show(message)),
    }];
    let entry = |role: &Role| role.map_or("enters".into(), |role| format!("enters as {role}"));
    clauses.extend(out.entries.iter().map(entry));
    let change = |(timer, after): &(_, Option<_>)| {
        format!("{} timer {timer}", if after.is_some() { "sets" } else { "cancels" })
    };
    clauses.extend(out.timers.iter().map(change));
    for copies in out.sends.chunk_by(|(_, one), (_, other)| one == other) {
        let receivers: Vec<String> = copies.iter().map(|(to, _)| format!("p{to}")).collect();
        clauses.push(format!("sends {} to {}", show(&copies[0].1), receivers.join(", ")));
    }
    clauses.join("; ")
}
