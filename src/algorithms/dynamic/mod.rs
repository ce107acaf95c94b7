//! `dynamic`, this project's own algorithm for a complete network. docs/own-algorithms.md has the
//! arguments for it, and its figures.
//!
//! A token carries the queue. Its holder opens a session and names an heir from the next, who
//! gets the token, collects the Dones and opens that. Each process points to the newest
//! holder or heir that it has heard of; requests follow these pointers, and long paths are
//! compressed behind them.

mod token;

use std::mem;

use smallvec::SmallVec;

use crate::engine::Algorithm;
use crate::protocol::{Group, Outbox, ProcessId, Protocol, Reach, Site};
use token::Token;

/// A request is forwarded this often before it starts to leave a trail. Most arrive sooner.
const FORWARDS_WITHOUT_TRAIL: u8 = 4;

/// Each member passes its Start on to this many others, so that one slow message does not hold
/// up the whole session.
const RELAYS: usize = 2;

/// Names the process that has the token, or is about to get it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pointer {
    /// Only the token's holder issues stamps, each higher than all before it.
    stamp: u64,
    to: ProcessId,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Request {
    process: ProcessId,
    group: Group,
    /// That of the pointer that it last followed.
    stamp: u64,
    forwards: u8,
    /// The later forwarders. Each is owed a Found.
    trail: Vec<ProcessId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Admission {
    /// Where the Done goes. The stamp tells a new admission from a copy of an old one.
    collector: Pointer,
    /// If there is one, every other member has a lease.
    pacer: Option<ProcessId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Message {
    Request(Request),
    /// A request has arrived, and this is where.
    Found(Pointer),
    /// With the members to pass it on to.
    Start(Admission, SmallVec<[ProcessId; RELAYS]>),
    /// Ends the leases up to this stamp.
    Close(u64),
    Done,
    /// With the latest stamp.
    Token(u64, Box<Token>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Membership {
    collector: ProcessId,
    /// It may stay a member after its exit, and enter again without asking.
    leased: bool,
    inside: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Dynamic {
    me: ProcessId,
    pointer: Pointer,
    token: Option<Box<Token>>,
    /// What has come for the token ahead of it.
    requests: Vec<(ProcessId, Group)>,
    dones: Vec<ProcessId>,
    /// The Founds that this process is owed. It keeps the token until it has them, so that no
    /// request chases the token for ever.
    founds_due: usize,
    /// The group of the latest request.
    group: Group,
    /// From admission until the Done is sent.
    membership: Option<Membership>,
    /// The stamps of the latest admission and of the latest Close.
    admitted: u64,
    closed: u64,
}

pub fn algorithm() -> Algorithm {
    let algorithm = Algorithm::new("dynamic", Reach::Everyone, Dynamic::new).built_in(12);
    algorithm
        .good_for("peers that all reach each other, at any load")
        .source("this project's own")
        .bounds("none proven")
        .claims_concurrent_occupancy()
}

impl Dynamic {
    pub fn new(site: Site) -> Self {
        let (me, first) = (site.id(), site.tree().root());
        Self {
            me,
            pointer: Pointer { stamp: 0, to: first },
            token: (me == first).then(Box::default),
            requests: Vec::new(),
            dones: Vec::new(),
            founds_due: 0,
            group: 0,
            membership: None,
            admitted: 0,
            closed: 0,
        }
    }

    fn learn(&mut self, pointer: Pointer) {
        if pointer.stamp > self.pointer.stamp {
            self.pointer = pointer;
        }
    }

    fn point_to(&mut self, to: ProcessId) {
        self.pointer = Pointer { stamp: self.pointer.stamp + 1, to };
    }

    fn route(&mut self, mut request: Request, out: &mut Outbox<Message>) {
        // A request can be the first news that this process is the heir.
        self.learn(Pointer { stamp: request.stamp, to: self.me });
        if self.token.is_some() || self.pointer.to == self.me {
            for forwarder in request.trail {
                out.send(forwarder, Message::Found(self.pointer));
            }
            return self.requests.push((request.process, request.group));
        }
        if request.forwards < FORWARDS_WITHOUT_TRAIL {
            request.forwards += 1;
        } else {
            request.trail.push(self.me);
            self.founds_due += 1;
        }
        out.send(self.pointer.to, Message::Request(Request { stamp: self.pointer.stamp, ..request }));
    }

    fn join(&mut self, Admission { collector, pacer }: Admission, out: &mut Outbox<Message>) {
        self.learn(collector);
        self.admitted = collector.stamp;
        // The heir waits for the holder's exit, so the holder takes no lease.
        let leased = pacer.is_some_and(|pacer| pacer != self.me) && self.token.is_none();
        self.membership = Some(Membership { collector: collector.to, leased, inside: true });
        out.enter();
    }

    fn leave(&mut self, out: &mut Outbox<Message>) {
        match self.membership.take() {
            Some(_) if self.token.is_some() => self.dones.push(self.me),
            Some(Membership { collector, .. }) => out.send(collector, Message::Done),
            None => {}
        }
    }

    fn advance(&mut self, out: &mut Outbox<Message>) {
        if self
            .membership
            .is_some_and(|member| !member.inside && (!member.leased || self.closed >= self.admitted))
        {
            self.leave(out);
        }
        let Some(token) = &mut self.token else { return };
        token.enqueue(&mut self.requests);
        for lessee in token.count_done(&mem::take(&mut self.dones)) {
            out.send(lessee, Message::Close(self.pointer.stamp));
        }
        if token.is_in_session() {
            let latecomers = token.admit_latecomers();
            self.admit(latecomers, self.pointer.to, out);
        } else if self.founds_due == 0
            && let Some(first) = token.elect()
        {
            if first != self.me && token.elected_is_alone() {
                // The token does the work of a Start.
                self.point_to(first);
            } else {
                let members = token.open();
                let heir = if members == [self.me] { None } else { token.elect() };
                self.admit(members, heir.unwrap_or(self.me), out);
            }
        }
        // A holder that is a member keeps the token until its exit, when it serves as its Done.
        if self.pointer.to != self.me
            && self.membership.is_none()
            && let Some(token) = self.token.take()
        {
            out.send(self.pointer.to, Message::Token(self.pointer.stamp, token));
        }
    }

    fn admit(&mut self, mut members: Vec<ProcessId>, collector: ProcessId, out: &mut Outbox<Message>) {
        if members.is_empty() {
            return;
        }
        self.point_to(collector);
        let pacer = self.token.as_ref().and_then(|token| token.pacer());
        let admission = Admission { collector: self.pointer, pacer };
        if let Some(place) = members.iter().position(|member| *member == self.me) {
            members.remove(place);
            self.join(admission, out);
        }
        for (place, member) in members.iter().enumerate() {
            let relays = members[place + 1..].iter().chain(&members[..place]).take(RELAYS);
            out.send(*member, Message::Start(admission, relays.copied().collect()));
        }
    }
}

impl Protocol for Dynamic {
    type Message = Message;

    fn on_request(&mut self, group: Group, out: &mut Outbox<Message>) {
        if let Some(lessee) = self.membership.as_mut().filter(|_| group == self.group) {
            lessee.inside = true;
            return out.enter();
        }
        self.leave(out);
        self.group = group;
        self.route(Request { process: self.me, group, stamp: 0, forwards: 0, trail: Vec::new() }, out);
        self.advance(out);
    }

    fn on_exit(&mut self, out: &mut Outbox<Message>) {
        if let Some(membership) = &mut self.membership {
            membership.inside = false;
        }
        self.advance(out);
    }

    fn on_message(&mut self, from: ProcessId, message: Message, out: &mut Outbox<Message>) {
        match message {
            Message::Request(request) => self.route(request, out),
            Message::Found(pointer) => {
                self.learn(pointer);
                self.founds_due -= 1;
            }
            Message::Start(admission, _) if admission.collector.stamp <= self.admitted => {}
            Message::Start(admission, relays) => {
                self.join(admission, out);
                for member in relays {
                    out.send(member, Message::Start(admission, SmallVec::new()));
                }
            }
            Message::Close(stamp) => self.closed = self.closed.max(stamp),
            Message::Done => self.dones.push(from),
            Message::Token(stamp, token) => {
                self.pointer = Pointer { stamp, to: self.me };
                self.token = Some(token);
            }
        }
        self.advance(out);
    }

    fn numbers_in(&self, message: &Message) -> usize {
        match message {
            Message::Request(request) => 4 + request.trail.len(),
            Message::Found(_) => 2,
            Message::Start(admission, relays) => 2 + usize::from(admission.pacer.is_some()) + relays.len(),
            Message::Close(_) => 1,
            Message::Done => 0,
            Message::Token(_, token) => 1 + token.numbers(),
        }
    }
}
