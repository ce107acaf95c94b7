//! A system as a Stateright model.
//!
//! Millions of states share a few thousand process states and messages. So those are numbered, a
//! state is a short list of numbers, and a handler runs once for each process state and input.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use indexmap::IndexSet;
use parking_lot::Mutex;
use smallvec::SmallVec;

use super::erased::{Input, Opaque};
use super::flaw::{Flaw, Property};
use super::system::{Phase, Seat, Step, System};

/// The name of the discovery that ends a search from outside.
pub const STOPPED: &str = "stopped";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Letter {
    /// From whom, and to whom.
    link: (u8, u8),
    message: u32,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct State {
    seats: SmallVec<[u32; 4]>,
    /// In order of link, and within a link of sending.
    mail: SmallVec<[Letter; 8]>,
}

/// What a step, with the message that it delivers, does to a seat.
struct Move {
    cause: (Step, Option<u32>),
    seat: u32,
    sent: Vec<Letter>,
}

#[derive(Default)]
struct Numbering {
    seats: IndexSet<Seat>,
    messages: IndexSet<Opaque>,
    /// The moves met so far, for each seat.
    moves: Vec<Vec<Move>>,
}

impl Numbering {
    fn number(&mut self, seat: Seat) -> u32 {
        let (number, _) = self.seats.insert_full(seat);
        self.moves.resize_with(self.seats.len(), Vec::new);
        number as u32
    }

    fn seats_of<'a>(&'a self, state: &'a State) -> impl Iterator<Item = &'a Seat> {
        state.seats.iter().map(|seat| &self.seats[*seat as usize])
    }

    fn move_from(&mut self, seat: usize, cause: (Step, Option<u32>), system: &System) -> &Move {
        let known = self.moves[seat].iter().position(|known| known.cause == cause);
        let index = known.unwrap_or_else(|| {
            let new = self.work_out(self.seats[seat].clone(), cause, system);
            self.moves[seat].push(new);
            self.moves[seat].len() - 1
        });
        &self.moves[seat][index]
    }

    fn work_out(&mut self, mut seat: Seat, cause: (Step, Option<u32>), system: &System) -> Move {
        let input = match cause {
            (Step::Deliver { from, .. }, Some(message)) => {
                Input::Message { from, message: self.messages[message as usize].clone() }
            }
            (Step::Request(_, group), _) => Input::Request(group),
            _ => Input::Exit,
        };
        let sends = system.apply(&mut seat, &input).sends;
        let letter = |(to, message)| Letter {
            link: (seat.id as u8, to as u8),
            message: self.messages.insert_full(message).0 as u32,
        };
        let sent = sends.into_iter().map(letter).collect();
        Move { cause, seat: self.number(seat), sent }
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
        Self {
            system,
            numbering: Mutex::default(),
            violated: Default::default(),
            expanded: 0.into(),
            stop: false.into(),
        }
    }

    /// Stateright keeps the last counterexample that it meets. The first is the shortest, so it
    /// hears of no other.
    fn upholds(&self, state: &State, property: Property) -> bool {
        if property != Property::Safety && !state.mail.is_empty() {
            return true;
        }
        let flaw = Flaw::in_state(self.numbering.lock().seats_of(state), state.mail.is_empty());
        flaw.is_none_or(|flaw| flaw.property() != property)
            || self.violated[property as usize].swap(true, Relaxed)
    }
}

impl stateright::Model for Model {
    type State = State;
    type Action = Step;

    fn init_states(&self) -> Vec<State> {
        let mut numbering = self.numbering.lock();
        let seats = self.system.start.iter().map(|seat| numbering.number(seat.clone())).collect();
        vec![State { seats, mail: SmallVec::new() }]
    }

    fn actions(&self, state: &State, steps: &mut Vec<Step>) {
        self.expanded.fetch_add(1, Relaxed);
        let setting = &self.system.setting;
        for seat in self.numbering.lock().seats_of(state) {
            match seat.phase {
                _ if seat.breach.is_some() => return steps.clear(),
                Phase::Thinking if seat.requests_made < setting.requests => {
                    steps.extend((0..setting.groups).map(|group| Step::Request(seat.id, group)));
                }
                Phase::Inside(_) => steps.push(Step::Exit(seat.id)),
                Phase::Thinking | Phase::Waiting(_) => {}
            }
        }
        for letters in state.mail.chunk_by(|one, other| one.link == other.link) {
            let (from, to) = letters[0].link;
            steps.push(Step::Deliver { from: from.into(), to: to.into() });
        }
    }

    fn next_state(&self, state: &State, step: Step) -> Option<State> {
        let mut next =
            State { seats: SmallVec::from_slice(&state.seats), mail: SmallVec::from_slice(&state.mail) };
        let message = match step {
            Step::Deliver { from, to } => {
                let oldest = next.mail.iter().position(|letter| letter.link == (from as u8, to as u8))?;
                Some(next.mail.remove(oldest).message)
            }
            Step::Request(..) | Step::Exit(_) => None,
        };
        let seat = &mut next.seats[step.process()];
        let mut numbering = self.numbering.lock();
        let made = numbering.move_from(*seat as usize, (step, message), &self.system);
        *seat = made.seat;
        for letter in &made.sent {
            next.mail.insert(next.mail.partition_point(|earlier| earlier.link <= letter.link), *letter);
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
