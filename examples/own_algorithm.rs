//! Lamport's mutual exclusion (1978), extended to groups, with every command and engine:
//! `cargo run --release --example own_algorithm -- check --algorithm lamport`.
//!
//! Everyone keeps a copy of the requests, ordered by their stamps. A process enters when all have
//! replied to its request and no request for another group is ahead of it.

use std::collections::BTreeMap;
use std::process::ExitCode;

use gme_bench::{Algorithm, Catalog, Group, Outbox, ProcessId, Protocol, Reach, Site};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Message {
    Request { stamp: u64, group: Group },
    Reply,
    Release,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Lamport {
    me: ProcessId,
    n: usize,
    clock: u64,
    /// The stamp and group of each process that has asked and not yet released.
    requests: BTreeMap<ProcessId, (u64, Group)>,
    /// While this process waits: how many have not replied.
    replies_missing: Option<usize>,
}

impl Lamport {
    fn new(site: Site) -> Self {
        Self { me: site.id(), n: site.n(), clock: 0, requests: BTreeMap::new(), replies_missing: None }
    }

    fn broadcast(&self, message: Message, out: &mut Outbox<Message>) {
        (0..self.n).filter(|other| *other != self.me).for_each(|other| out.send(other, message));
    }

    fn is_blocked(&self) -> bool {
        let (my_stamp, my_group) = self.requests[&self.me];
        let is_ahead = |stamp, other| (stamp, other) < (my_stamp, self.me);
        self.requests.iter().any(|(&other, &(stamp, group))| group != my_group && is_ahead(stamp, other))
    }

    fn try_to_enter(&mut self, out: &mut Outbox<Message>) {
        if self.replies_missing == Some(0) && !self.is_blocked() {
            self.replies_missing = None;
            out.enter();
        }
    }
}

impl Protocol for Lamport {
    type Message = Message;

    fn on_request(&mut self, group: Group, out: &mut Outbox<Message>) {
        self.clock += 1;
        self.requests.insert(self.me, (self.clock, group));
        self.replies_missing = Some(self.n - 1);
        self.broadcast(Message::Request { stamp: self.clock, group }, out);
        self.try_to_enter(out);
    }

    fn on_exit(&mut self, out: &mut Outbox<Message>) {
        self.requests.remove(&self.me);
        self.broadcast(Message::Release, out);
    }

    fn on_message(&mut self, from: ProcessId, message: Message, out: &mut Outbox<Message>) {
        match message {
            Message::Request { stamp, group } => {
                self.clock = self.clock.max(stamp);
                self.requests.insert(from, (stamp, group));
                out.send(from, Message::Reply);
            }
            Message::Reply => self.replies_missing = self.replies_missing.map(|missing| missing - 1),
            Message::Release => _ = self.requests.remove(&from),
        }
        self.try_to_enter(out);
    }

    fn numbers_in(&self, message: &Message) -> usize {
        if matches!(message, Message::Request { .. }) { 2 } else { 0 }
    }
}

fn main() -> ExitCode {
    let lamport = Algorithm::new("lamport", Reach::Everyone, Lamport::new)
        .source("Lamport, with groups")
        .claims_concurrent_occupancy();
    gme_bench::main(Catalog::built_in().with(lamport))
}
