//! Joung's RA2 (section 4.1, Fig. 6), with RA2(k) and RA2* (section 4.4).
//!
//! As in RA1, a process that everyone has acknowledged enters, here as a captain. While inside,
//! a captain captures those who ask for its group: its Start lets them in as successors, ahead of
//! older requests. That voids the acknowledgments that a successor has given, so each
//! acknowledgment carries the entries that its sender knows of, and a stale one is awaited again.

mod known_runs;

use std::sync::Arc;

use crate::protocol::{Group, Outbox, ProcessId, Protocol, others};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Capturing {
    /// RA2(k): captains are generation 0, and those below generation k capture.
    Generations(u32),
    /// RA2*: a successor captures while it knows of no request for another group.
    WhileUnopposed,
}

/// A count for each process. Messages share it with their sender until the sender changes it.
/// Signed, because every x86-64 processor can compare signed numbers four at a time.
type Vector = Arc<[i32]>;

/// The sum of a request's vector, and its process. The lower is the higher priority.
type Priority = (u64, ProcessId);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Message {
    /// `sum` is that of the vector, worked out once for all receivers.
    Request {
        requests: Vector,
        sum: u64,
        group: Group,
    },
    Ack {
        number: i32,
        entries: Vector,
    },
    Start {
        number: i32,
        captain: Priority,
        generation: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Request {
    priority: Priority,
    /// Which of its process's requests this is, from 1.
    number: i32,
    group: Group,
    /// It came while this process was inside with the same group: `friend_requests`.
    friend: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Passage {
    captain: Priority,
    generation: u32,
}

const NO_ACK: i32 = -1;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Ra2 {
    me: ProcessId,
    capturing: Capturing,
    /// VSN: the requests known of each process.
    requests: Box<[i32]>,
    /// VF: the entries known to be made by, or granted to, each process.
    entries: Vector,
    /// This process's request, until it exits.
    own: Option<Request>,
    inside: Option<Passage>,
    /// `requests_set`: the latest request of each process, while it may need another reply.
    kept: Vec<Option<Request>>,
    /// `acks_set`: the entries that each process had made when it last acknowledged `own`.
    acks: Vec<i32>,
    /// How many have not acknowledged `own` at all.
    silent: usize,
}

impl Ra2 {
    pub fn new(me: ProcessId, n: usize, capturing: Capturing) -> Self {
        Self {
            me,
            capturing,
            requests: vec![0; n].into(),
            entries: vec![0; n].into(),
            own: None,
            inside: None,
            kept: vec![None; n],
            acks: vec![NO_ACK; n],
            silent: n - 1,
        }
    }

    fn n(&self) -> usize {
        self.kept.len()
    }

    /// Where nobody captures no acknowledgment goes stale, so one is enough: RA2(0)'s 2(N-1).
    fn acks_are_final(&self) -> bool {
        self.capturing == Capturing::Generations(0)
    }

    fn is_granted(&self, process: ProcessId, request: &Request) -> bool {
        self.entries[process] >= request.number
    }

    fn awaits(&self, number: i32) -> Option<Request> {
        self.own.filter(|own| own.number == number && self.inside.is_none())
    }

    /// This process's passage, if it may capture others into `group` now.
    fn capturing_passage(&self, group: Group) -> Option<Passage> {
        let opposes = |(process, kept): (ProcessId, &Option<Request>)| {
            kept.is_some_and(|request| request.group != group && !self.is_granted(process, &request))
        };
        self.inside.filter(|passage| match self.capturing {
            Capturing::Generations(limit) => passage.generation < limit,
            Capturing::WhileUnopposed => {
                passage.generation == 0 || !self.kept.iter().enumerate().any(opposes)
            }
        })
    }

    fn acknowledge(&mut self, to: ProcessId, request: &Request, out: &mut Outbox<Message>) {
        out.send(to, Message::Ack { number: request.number, entries: self.entries.clone() });
        if self.acks_are_final() {
            self.kept[to] = None;
        }
    }

    fn capture(&mut self, to: ProcessId, request: &Request, passage: Passage, out: &mut Outbox<Message>) {
        let generation = match self.capturing {
            Capturing::Generations(_) => passage.generation + 1,
            Capturing::WhileUnopposed => 1,
        };
        // With a successor's own priority here, the receiver would drop live requests at line D.9.
        out.send(to, Message::Start { number: request.number, captain: passage.captain, generation });
        Arc::make_mut(&mut self.entries)[to] = request.number;
    }

    /// Lines B.3 to B.17.
    fn receive_request(&mut self, from: ProcessId, mut request: Request, out: &mut Outbox<Message>) {
        if self.is_granted(from, &request) {
            self.kept[from] = None;
            return;
        }
        let congenial = self.own.is_some_and(|own| own.group == request.group);
        request.friend = congenial && self.inside.is_some();
        self.kept[from] = Some(request);
        if congenial {
            match self.capturing_passage(request.group) {
                Some(passage) => self.capture(from, &request, passage, out),
                None => self.acknowledge(from, &request, out),
            }
        } else if self.inside.is_none() && self.own.is_none_or(|own| request.priority < own.priority) {
            self.acknowledge(from, &request, out);
        }
    }

    /// Lines C.8 to C.22. Counts only grow, so staleness can wait until all have answered.
    fn enter_if_acknowledged(&mut self, own: Request, out: &mut Outbox<Message>) {
        let stale = |process: ProcessId| self.acks[process] < self.entries[process];
        if self.silent > 0 || (!self.acks_are_final() && others(self.me, self.n()).any(stale)) {
            return;
        }
        let passage = Passage { captain: own.priority, generation: 0 };
        self.enter(own, passage, out);
        self.drop_requests_up_to(own.priority);
    }

    fn enter(&mut self, own: Request, passage: Passage, out: &mut Outbox<Message>) {
        out.enter_as(if passage.generation == 0 { "captain" } else { "successor" });
        self.inside = Some(passage);
        Arc::make_mut(&mut self.entries)[self.me] = own.number;
        self.acks.fill(NO_ACK);
        self.silent = self.n() - 1;
        if self.capturing_passage(own.group).is_some() {
            for process in 0..self.n() {
                match self.kept[process] {
                    Some(request) if request.group == own.group && !self.is_granted(process, &request) => {
                        self.capture(process, &request, passage, out);
                    }
                    _ => {}
                }
            }
        }
    }

    /// Lines C.21 and D.9: whatever ranks with a captain or above it has been granted.
    fn drop_requests_up_to(&mut self, captain: Priority) {
        for kept in &mut self.kept {
            kept.take_if(|request| request.priority <= captain);
        }
    }
}

/// Counts are not negative, so a difference has its sign bit set only where `theirs` is higher.
#[inline]
fn has_news(mine: &[i32], theirs: &[i32]) -> bool {
    mine.iter().zip(theirs).fold(0, |signs, (mine, theirs)| signs | (mine - theirs)) < 0
}

#[inline]
fn merge(mine: &mut [i32], theirs: &[i32]) {
    mine.iter_mut().zip(theirs).for_each(|(mine, theirs)| *mine = (*mine).max(*theirs));
}

impl Protocol for Ra2 {
    type Message = Message;

    fn on_request(&mut self, group: Group, out: &mut Outbox<Message>) {
        self.requests[self.me] += 1;
        let sum = self.requests.iter().map(|count| *count as u64).sum();
        let own = Request { priority: (sum, self.me), number: self.requests[self.me], group, friend: false };
        self.own = Some(own);
        let requests = Vector::from(&*self.requests);
        for other in others(self.me, self.n()) {
            out.send(other, Message::Request { requests: requests.clone(), sum, group });
        }
        self.enter_if_acknowledged(own, out);
    }

    /// Lines E.2 to E.11.
    fn on_exit(&mut self, out: &mut Outbox<Message>) {
        for process in 0..self.n() {
            match self.kept[process] {
                Some(request) if self.is_granted(process, &request) => self.kept[process] = None,
                Some(request) if request.friend => {
                    self.kept[process] = Some(Request { friend: false, ..request })
                }
                Some(request) => self.acknowledge(process, &request, out),
                None => {}
            }
        }
        self.own = None;
        self.inside = None;
    }

    #[inline]
    fn on_message(&mut self, from: ProcessId, message: Message, out: &mut Outbox<Message>) {
        match message {
            Message::Request { requests, sum, group } => {
                merge(&mut self.requests, &requests);
                let request = Request { priority: (sum, from), number: requests[from], group, friend: false };
                self.receive_request(from, request, out);
            }
            Message::Ack { number, entries } => {
                // Most bring no news, and looking is cheaper than copying a shared vector.
                if has_news(&self.entries, &entries) {
                    merge(Arc::make_mut(&mut self.entries), &entries);
                }
                if let Some(own) = self.awaits(number) {
                    self.silent -= usize::from(self.acks[from] == NO_ACK);
                    self.acks[from] = entries[from];
                    self.enter_if_acknowledged(own, out);
                }
            }
            Message::Start { number, captain, generation } => {
                if let Some(own) = self.awaits(number) {
                    self.drop_requests_up_to(captain);
                    self.enter(own, Passage { captain, generation }, out);
                }
            }
        }
    }

    /// As published, where a Start carries the captain's whole vector.
    fn numbers_in(&self, message: &Message) -> usize {
        let beside_the_vector = match (message, self.capturing) {
            (Message::Start { .. }, Capturing::Generations(2..)) => 3,
            (Message::Start { .. }, Capturing::WhileUnopposed) => 2,
            _ => 1,
        };
        self.n() + beside_the_vector
    }
}

#[cfg(test)]
mod planted_mistakes;
