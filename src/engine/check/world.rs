//! One run of a system, step by step, and how it is told to a reader.

use std::collections::VecDeque;

use serde::Serialize;

use super::erased::{Input, Opaque};
use super::flaw::{Flaw, Property};
use super::system::{Seat, Step, System};
use crate::base::error::{printable, shortened};
use crate::protocol::{Outbox, ProcessId};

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
}

impl Counterexample {
    pub(super) fn unrepeatable() -> Self {
        Self::without_steps("a faulty run went another way when repeated; handlers must depend on nothing but their state and arguments".into())
    }

    pub(super) fn without_steps(conclusion: String) -> Self {
        Self {
            property: Property::Safety,
            conclusion,
            steps_left_out: 0,
            steps: Vec::new(),
            states: Vec::new(),
        }
    }
}

pub struct World<'a> {
    system: &'a System,
    pub seats: Vec<Seat>,
    /// The messages on their way, at `from * n + to`.
    links: Vec<VecDeque<Opaque>>,
    in_flight: usize,
    pub steps_taken: u64,
    /// Steps are put into words once this many have been taken.
    untold: u64,
    told: Vec<String>,
}

impl<'a> World<'a> {
    pub fn new(system: &'a System, untold: u64) -> Self {
        let links = vec![VecDeque::new(); system.n() * system.n()];
        Self {
            system,
            seats: system.start.clone(),
            links,
            in_flight: 0,
            steps_taken: 0,
            untold,
            told: Vec::new(),
        }
    }

    /// Gives what the handler did; None if the step delivers a message that was never sent.
    pub fn take(&mut self, step: Step) -> Option<Outbox<Opaque>> {
        let (n, process) = (self.system.n(), step.process());
        let input = match step {
            Step::Request(_, group) => Input::Request(group),
            Step::Exit(_) => Input::Exit,
            Step::Deliver { from, to } => {
                let message = self.links[from * n + to].pop_front()?;
                self.in_flight -= 1;
                Input::Message { from, message }
            }
        };
        let out = self.system.apply(&mut self.seats[process], &input);
        for (to, message) in &out.sends {
            self.links[process * n + to].push_back(message.clone());
        }
        self.in_flight += out.sends.len();
        if self.steps_taken >= self.untold {
            self.told.push(printable(&tell(process, &input, &out)));
        }
        self.steps_taken += 1;
        Some(out)
    }

    /// The arrival of some message, if any is on its way.
    pub fn next_delivery(&self) -> Option<Step> {
        let (n, link) = (self.system.n(), self.links.iter().position(|link| !link.is_empty())?);
        Some(Step::Deliver { from: link / n, to: link % n })
    }

    pub fn is_quiet(&self) -> bool {
        self.in_flight == 0
    }

    pub fn flaw(&self) -> Option<Flaw> {
        Flaw::in_state(self.seats.iter(), self.is_quiet())
    }

    pub fn counterexample(self, flaw: Flaw) -> Counterexample {
        let (conclusion, involved) = flaw.explain(&self.seats);
        let state = |process: ProcessId| {
            format!("p{process} is {}", shortened(&format!("{:?}", self.seats[process].state), LONGEST_STATE))
        };
        Counterexample {
            property: flaw.property(),
            conclusion: printable(&conclusion),
            steps_left_out: self.steps_taken - self.told.len() as u64,
            states: involved.into_iter().map(|process| printable(&state(process))).collect(),
            steps: self.told,
        }
    }
}

fn tell(process: ProcessId, input: &Input, out: &Outbox<Opaque>) -> String {
    let show = |message: &Opaque| shortened(&format!("{message:?}"), LONGEST_MESSAGE);
    let mut clauses = vec![match input {
        Input::Request(group) => format!("p{process} asks for group {group}"),
        Input::Exit => format!("p{process} leaves"),
        Input::Message { from, message } => format!("p{process} receives {} from p{from}", show(message)),
    }];
    clauses.extend(
        out.entries.iter().map(|role| role.map_or("enters".into(), |role| format!("enters as {role}"))),
    );
    for copies in out.sends.chunk_by(|(_, one), (_, other)| one == other) {
        let receivers: Vec<String> = copies.iter().map(|(to, _)| format!("p{to}")).collect();
        clauses.push(format!("sends {} to {}", show(&copies[0].1), receivers.join(", ")));
    }
    clauses.join("; ")
}
