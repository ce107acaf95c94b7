//! M. Maekawa's mutual exclusion (1985) with B. Sanders' fix (1987), and Y.-J. Joung's Maekawa_M
//! (2001), reconstructed.
//!
//! A process enters when it holds the lock of every arbiter in its quorum. An arbiter asks for its
//! lock back when an older request comes. In Maekawa_M, any number of one group may hold a lock.

use std::fmt::Debug;
use std::hash::Hash;

use super::arbiter::{Arbiter, Arbitrate};
use super::asker::{Asker, Yields};
use super::group_arbiter::GroupArbiter;
use super::message::{Message, Sender, Stamp, ToArbiter};
use crate::engine::Algorithm;
use crate::protocol::{Group, Outbox, ProcessId, Protocol, Reach, Site};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Maekawa<A> {
    has_groups: bool,
    clock: Stamp,
    asker: Asker,
    arbiter: A,
}

pub fn maekawa() -> Algorithm {
    Algorithm::new("maekawa", Reach::Everyone, Maekawa::plain)
        .built_in(20)
        .good_for("a need for quorums, where nobody can share")
        .source("Maekawa, with Sanders' fix (ignores groups)")
        .bounds("3q to 5q messages; sync 2")
}

pub fn maekawa_m() -> Algorithm {
    Algorithm::new("maekawa-m", Reach::Everyone, Maekawa::with_groups)
        .built_in(19)
        .good_for("a need for quorums, and seldom a rival group")
        .source("Joung's Maekawa_M, reconstructed")
        .bounds("3q to O(nq) messages; sync 2")
        .claims_concurrent_occupancy()
}

impl Maekawa<Arbiter> {
    pub fn plain(site: Site) -> Self {
        let asker = Asker::new(site, Yields::AfterFailure);
        Self { has_groups: false, clock: 0, asker, arbiter: Arbiter::default() }
    }
}

impl Maekawa<GroupArbiter> {
    pub fn with_groups(site: Site) -> Self {
        let asker = Asker::new(site, Yields::AtOnce);
        Self { has_groups: true, clock: 0, asker, arbiter: GroupArbiter::default() }
    }
}

impl<A: Arbitrate + Clone + Debug + Eq + Hash + Send + Sync + 'static> Protocol for Maekawa<A> {
    type Message = Message;

    fn on_request(&mut self, group: Group, out: &mut Outbox<Message>) {
        self.clock += 1;
        self.asker.ask(if self.has_groups { group } else { 0 }, &mut Sender { clock: self.clock, out });
    }

    fn on_exit(&mut self, out: &mut Outbox<Message>) {
        self.asker.tell_quorum(ToArbiter::Release { invited: 0 }, &mut Sender { clock: self.clock, out });
    }

    fn on_message(&mut self, from: ProcessId, message: Message, out: &mut Outbox<Message>) {
        self.clock = self.clock.max(message.clock());
        let sender = &mut Sender { clock: self.clock, out };
        match message {
            Message::ToArbiter(clock, message) => self.arbiter.hear(from, clock, message, sender),
            Message::ToAsker { about, news, .. } => {
                if self.asker.is_waiting_with(about) && self.asker.hear(from, &news, sender).is_some() {
                    out.enter();
                }
            }
        }
    }

    fn numbers_in(&self, message: &Message) -> usize {
        message.numbers(self.has_groups)
    }
}
