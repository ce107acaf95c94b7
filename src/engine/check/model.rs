//! A system as a Stateright model.
//!
//! Millions of states share a few thousand process states and messages. So those are numbered, a
//! state is a short list of numbers, and a handler runs once for each process state and event.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use indexmap::IndexSet;
use parking_lot::Mutex;
use smallvec::SmallVec;

use super::node::Node;
use super::system::{Action, Links, System};
use super::violation::{Property, Violation};
use crate::protocol::{AnyValue, Event, Phase};

/// The name of the discovery that ends a search from outside.
pub const STOPPED: &str = "stopped";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Envelope {
    /// From whom, and to whom.
    link: (u8, u8),
    message: u32,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct State {
    nodes: SmallVec<[u32; 4]>,
    /// In order of link, and within a link of sending.
    mail: SmallVec<[Envelope; 8]>,
}

/// What a step, with the message that it delivers, does to a node.
struct Move {
    cause: (Action, Option<u32>),
    node: u32,
    sent: Vec<Envelope>,
}

#[derive(Default)]
struct Numbering {
    nodes: IndexSet<Node>,
    messages: IndexSet<AnyValue>,
    /// The moves met so far, for each node.
    moves: Vec<Vec<Move>>,
}

impl Numbering {
    fn number(&mut self, node: Node) -> u32 {
        let (number, _) = self.nodes.insert_full(node);
        self.moves.resize_with(self.nodes.len(), Vec::new);
        number as u32
    }

    fn nodes_of<'a>(&'a self, state: &'a State) -> impl Iterator<Item = &'a Node> {
        state.nodes.iter().map(|node| &self.nodes[*node as usize])
    }

    fn move_from(&mut self, node: usize, cause: (Action, Option<u32>), system: &System) -> &Move {
        let known = self.moves[node].iter().position(|known| known.cause == cause);
        let index = known.unwrap_or_else(|| {
            let new = self.work_out(self.nodes[node].clone(), cause, system);
            self.moves[node].push(new);
            self.moves[node].len() - 1
        });
        &self.moves[node][index]
    }

    fn work_out(&mut self, mut node: Node, cause: (Action, Option<u32>), system: &System) -> Move {
        let event = match cause {
            (Action::Deliver { from, .. }, Some(message)) => {
                Event::Message(from, self.messages[message as usize].clone())
            }
            (Action::Request(_, group), _) => Event::Request(group),
            (Action::Fire(_, timer), _) => Event::Timer(timer),
            (Action::Crash(_), _) => {
                node.crash();
                return Move { cause, node: self.number(node), sent: Vec::new() };
            }
            _ => Event::Exit,
        };
        let sends = system.apply(&mut node, event, 0).sends;
        let mut number = |message| self.messages.insert_full(message).0 as u32;
        let envelope = |(to, sent)| Envelope { link: (node.id as u8, to as u8), message: number(sent) };
        let sent = sends.into_iter().map(envelope).collect();
        Move { cause, node: self.number(node), sent }
    }
}

pub struct Model {
    system: System,
    numbering: Mutex<Numbering>,
    /// For each property, whether a state has violated it.
    violated: [AtomicBool; Property::ALL.len()],
    /// How many states have had their steps listed.
    pub expanded: AtomicUsize,
    pub stop: AtomicBool,
}

impl Model {
    pub fn new(system: System) -> Self {
        let (numbering, violated, expanded, stop) = Default::default();
        Self { system, numbering, violated, expanded, stop }
    }

    /// Stateright keeps the last counterexample that it meets. The first is the shortest, so it
    /// hears of no other.
    fn upholds(&self, state: &State, property: Property) -> bool {
        if property != Property::Safety && !state.mail.is_empty() {
            return true;
        }
        let violation = Violation::in_state(self.numbering.lock().nodes_of(state), state.mail.is_empty());
        violation.is_none_or(|violation| violation.property() != property)
            || self.violated[property as usize].swap(true, Relaxed)
    }
}

impl stateright::Model for Model {
    type State = State;
    type Action = Action;

    fn init_states(&self) -> Vec<State> {
        let mut numbering = self.numbering.lock();
        let nodes = self.system.start.iter().map(|node| numbering.number(node.clone())).collect();
        vec![State { nodes, mail: SmallVec::new() }]
    }

    fn actions(&self, state: &State, steps: &mut Vec<Action>) {
        self.expanded.fetch_add(1, Relaxed);
        let instance = &self.system.instance;
        let numbering = self.numbering.lock();
        let is_active =
            |node: &Node| node.process.phase != Phase::Thinking || node.may_ask(instance.requests);
        let crashes = instance.mishaps.crashes;
        let may_crash =
            crashes > 0 && numbering.nodes_of(state).filter(|it| it.has_crashed).count() < crashes;
        for node in numbering.nodes_of(state) {
            let timers = node.timers.running().iter().filter(|_| numbering.nodes_of(state).any(is_active));
            steps.extend(timers.map(|(timer, _)| Action::Fire(node.id, *timer)));
            steps.extend((may_crash && !node.has_crashed).then_some(Action::Crash(node.id)));
            match node.process.phase {
                _ if node.breach.is_some() => return steps.clear(),
                Phase::Thinking if node.may_ask(instance.requests) => {
                    steps.extend((0..instance.groups).map(|group| Action::Request(node.id, group)));
                }
                Phase::Inside(_) => steps.push(Action::Exit(node.id)),
                Phase::Thinking | Phase::Waiting(_) => {}
            }
        }
        for envelopes in state.mail.chunk_by(|one, other| one.link == other.link) {
            let (from, to) = (envelopes[0].link.0.into(), envelopes[0].link.1.into());
            let link = instance.link(from, to);
            let places = if link == Links::Reorder { envelopes.len() } else { 1 };
            steps.extend((0..places).map(|place| Action::Deliver { from, to, place }));
            steps.extend((link == Links::Lossy).then_some(Action::Lose { from, to }));
        }
    }

    fn next_state(&self, state: &State, step: Action) -> Option<State> {
        let mut next =
            State { nodes: SmallVec::from_slice(&state.nodes), mail: SmallVec::from_slice(&state.mail) };
        let mut remove = |from: usize, to: usize, place: usize| {
            let oldest = next.mail.iter().position(|envelope| envelope.link == (from as u8, to as u8))?;
            Some(next.mail.remove(oldest + place).message)
        };
        let message = match step {
            Action::Deliver { from, to, place } => Some(remove(from, to, place)?),
            Action::Lose { from, to } => return remove(from, to, 0).and(Some(next)),
            Action::Request(..) | Action::Exit(_) | Action::Fire(..) | Action::Crash(_) => None,
        };
        let node = &mut next.nodes[step.process()];
        let mut numbering = self.numbering.lock();
        let made = numbering.move_from(*node as usize, (step, message), &self.system);
        *node = made.node;
        for envelope in &made.sent {
            next.mail.insert(next.mail.partition_point(|earlier| earlier.link <= envelope.link), *envelope);
        }
        Some(next)
    }

    fn properties(&self) -> Vec<stateright::Property<Self>> {
        use Property::{ConcurrentOccupancy, NoDeadlock, Safety};
        let always = stateright::Property::<Self>::always;
        vec![
            always(Safety.name(), |model, state| model.upholds(state, Safety)),
            always(NoDeadlock.name(), |model, state| model.upholds(state, NoDeadlock)),
            always(ConcurrentOccupancy.name(), |model, state| model.upholds(state, ConcurrentOccupancy)),
            stateright::Property::<Self>::sometimes(STOPPED, |model, _| model.stop.load(Relaxed)),
        ]
    }
}
