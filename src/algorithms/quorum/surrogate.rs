//! R. Atreya, N. Mittal and S. Peri's surrogate quorums (2005), reconstructed.
//!
//! A process that has won its quorum by Maekawa's algorithm enters as a *leader*, and invites the
//! requests for its group that its arbiters have told it of. These *followers* cancel their own
//! requests and use the leader's quorum, which stays locked until all of them have left.
//!
//! This is the form with the extension for concurrent entry: until it hears of another group, a
//! leader keeps its quorum, even while outside, and invites latecomers.

use std::collections::BTreeMap;

use super::arbiter::{Arbiter, Arbitrate};
use super::asker::{Asker, Yields};
use super::message::{Message, Queued, Request, Sender, Stamp, ToArbiter, ToAsker};
use crate::engine::check::Transcript;
use crate::engine::{Algorithm, KnownRun};
use crate::protocol::{Group, Outbox, ProcessId, Protocol, Reach, Site};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Surrogate {
    clock: Stamp,
    asker: Asker,
    arbiter: Arbiter,
    /// What each arbiter has told the waiting request since it last granted its lock.
    reports: BTreeMap<ProcessId, Queued>,
    /// The session that this process leads.
    session: Option<Session>,
    /// The leader that let it in, perhaps itself, while it is inside.
    inside_with: Option<ProcessId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Session {
    request: Request,
    /// Each process's latest request that was invited. Several arbiters may tell of one.
    latest: BTreeMap<ProcessId, Stamp>,
    invited: u32,
    /// Another group waits.
    conflict: bool,
}

/// The quorums are {p0, p1}, {p1, p2} and {p2, p0}. p2's arbiter tells p2 of p1's request for
/// group 0, which then enters as p0's follower. Later p2 leads group 1, and does not invite p0.
const RUN_WITHOUT_OCCUPANCY: &str = "
    p2 asks for 1; p2 hears p2; p2 hears p2;
    p0 asks for 0; p0 hears p0; p0 hears p0; p1 hears p0; p0 hears p1;
    p1 asks for 0; p1 hears p1; p1 hears p1; p2 hears p1; p2 hears p2; p1 hears p2;
    p0 hears p1; p1 hears p0; p1 hears p1; p2 hears p1; p1 leaves; p0 hears p1; p1 hears p1;
    p0 leaves; p0 hears p2; p0 hears p0; p0 hears p0; p1 hears p0; p2 hears p0; p2 hears p0;
    p0 asks for 1; p0 hears p0; p0 hears p0; p2 hears p0; p1 hears p0; p0 hears p1";

pub fn algorithm() -> Algorithm {
    let known_run = Some(KnownRun {
        explanation: "This reconstruction lacks concurrent occupancy: a leader that has heard of another \
            group invites nobody more, even if that request has entered since as a follower.",
        transcript: Transcript::new(&[(RUN_WITHOUT_OCCUPANCY, 1)]),
    });
    let algorithm = Algorithm::new("surrogate", Reach::Everyone, Surrogate::new)
        .built_in(18)
        .good_for("a need for quorums, and groups that compete")
        .source("Atreya, Mittal and Peri, reconstructed")
        .bounds("O(q) messages; sync 2");
    Algorithm { known_run, ..algorithm }
}

impl Session {
    fn invite(&mut self, peers: impl IntoIterator<Item = Request>, sender: &mut Sender) {
        for peer in peers {
            let latest = self.latest.entry(peer.process).or_default();
            if peer.stamp > *latest {
                *latest = peer.stamp;
                self.invited += 1;
                sender.tell_asker(peer, ToAsker::Invite);
            }
        }
    }
}

impl Surrogate {
    fn new(site: Site) -> Self {
        let (asker, arbiter) = (Asker::new(site, Yields::AfterFailure), Arbiter::reporting_queue());
        Self { clock: 0, asker, arbiter, reports: BTreeMap::new(), session: None, inside_with: None }
    }

    fn hear_as_asker(&mut self, arbiter: ProcessId, news: ToAsker, sender: &mut Sender) {
        let won = self.asker.hear(arbiter, &news, sender);
        match news {
            ToAsker::Locked(Some(queued)) => _ = self.reports.insert(arbiter, *queued),
            ToAsker::Queued(more) => {
                let report = self.reports.entry(arbiter).or_default();
                report.peers.extend(more.peers);
                report.conflict |= more.conflict;
            }
            _ => {}
        }
        won.inspect(|request| self.lead(*request, sender));
    }

    fn lead(&mut self, request: Request, sender: &mut Sender) {
        let reports = std::mem::take(&mut self.reports);
        let conflict = reports.values().any(|report| report.conflict);
        let mut peers = Vec::from_iter(reports.into_values().flat_map(|report| report.peers));
        // Newest first, since a process's newer request shows that its older one is over.
        peers.sort_unstable_by(|a, b| b.cmp(a));
        let session = Session { request, latest: BTreeMap::new(), invited: 0, conflict };
        self.session.insert(session).invite(peers, sender);
        self.enter(self.asker.me, sender);
    }

    fn hear_as_leader(&mut self, about: Stamp, queued: Queued, sender: &mut Sender) {
        let Some(session) = self.session.as_mut().filter(|it| it.request.stamp == about) else { return };
        session.conflict |= queued.conflict;
        if !session.conflict {
            session.invite(queued.peers, sender);
        } else if self.inside_with.is_none() {
            self.release(sender);
        }
    }

    fn hear_invitation(&mut self, leader: ProcessId, about: Stamp, sender: &mut Sender) {
        if !self.asker.is_waiting_with(about) {
            // The leader has counted it all the same.
            return sender.tell_arbiters(self.asker.quorums.of(leader), ToArbiter::FollowerLeft);
        }
        self.asker.stop_waiting();
        self.reports.clear();
        self.asker.tell_quorum(ToArbiter::Cancel(about), sender);
        self.enter(leader, sender);
    }

    fn enter(&mut self, leader: ProcessId, sender: &mut Sender) {
        self.inside_with = Some(leader);
        sender.out.enter_as(if leader == self.asker.me { "leader" } else { "follower" });
    }

    fn release(&mut self, sender: &mut Sender) {
        if let Some(Session { invited, .. }) = self.session.take() {
            self.asker.tell_quorum(ToArbiter::Release { invited }, sender);
        }
    }
}

impl Protocol for Surrogate {
    type Message = Message;

    fn on_request(&mut self, group: Group, out: &mut Outbox<Message>) {
        self.clock += 1;
        let sender = &mut Sender { clock: self.clock, out };
        if self.session.as_ref().is_some_and(|session| session.request.group == group) {
            return self.enter(self.asker.me, sender);
        }
        self.release(sender);
        self.asker.ask(group, sender);
    }

    fn on_exit(&mut self, out: &mut Outbox<Message>) {
        let sender = &mut Sender { clock: self.clock, out };
        let leader = self.inside_with.take().expect("it is inside");
        match &self.session {
            None => sender.tell_arbiters(self.asker.quorums.of(leader), ToArbiter::FollowerLeft),
            Some(session) if session.conflict => self.release(sender),
            Some(_) => {}
        }
    }

    fn on_message(&mut self, from: ProcessId, message: Message, out: &mut Outbox<Message>) {
        self.clock = self.clock.max(message.clock());
        let sender = &mut Sender { clock: self.clock, out };
        match message {
            Message::ToArbiter(clock, message) => self.arbiter.hear(from, clock, message, sender),
            Message::ToAsker { about, news, .. } => match news {
                ToAsker::Invite => self.hear_invitation(from, about, sender),
                _ if self.asker.is_waiting_with(about) => self.hear_as_asker(from, news, sender),
                ToAsker::Queued(queued) => self.hear_as_leader(about, *queued, sender),
                _ => {}
            },
        }
    }

    fn numbers_in(&self, message: &Message) -> usize {
        message.numbers(true)
    }
}
