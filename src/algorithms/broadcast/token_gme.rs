//! N. Mittal and P. K. Mohan's TokenGME (2005), reconstructed: Suzuki and Kasami's algorithm with
//! a token for each member of a session.
//!
//! The holder of the one *primary* token issues *secondary* tokens for its group. Once another
//! group waits, each secondary is released, to everyone, and the primary moves on. The next
//! session's tokens are handed out without waiting for those Releases. Each becomes usable when
//! its holder has heard them all, so the next session starts one hop after the last exit.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::queue::{Queue, Request, in_turn};
use crate::engine::Algorithm;
use crate::protocol::{Group, Outbox, ProcessId, Protocol, Reach, Site, others};

/// The first session's, so that no group is favoured.
const NO_GROUP: Group = Group::MAX;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Message {
    Request(Request),
    Token(Box<Token>),
    Release { session: u32 },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Token {
    session: Session,
    /// Another group is known to wait.
    conflict: bool,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Session {
    number: u32,
    group: Group,
    /// The secondaries of the session before. The primary is passed on only after use, so all
    /// earlier sessions have ended.
    releases_due: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Kind {
    Primary {
        queue: Queue,
        secondaries: u32,
    },
    /// The queue's numbers as it was issued, which tell a new request from an old one that comes late.
    Secondary {
        numbers: Arc<[u32]>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TokenGme {
    me: ProcessId,
    /// Each process's latest request.
    heard: Vec<Request>,
    /// The latest session of which a Release was heard, and how many.
    releases: (u32, u32),
    token: Option<Box<Token>>,
    waiting: bool,
    inside: bool,
}

pub fn algorithm() -> Algorithm {
    Algorithm::new("token-gme", Reach::Everyone, TokenGme::new)
        .built_in(17)
        .good_for("cheap messages, slow links and many groups")
        .source("Mittal and Mohan, reconstructed")
        .bounds("2n-1 messages; sync 1")
        .claims_concurrent_occupancy()
}

impl Token {
    /// Takes note of a request.
    fn hear(&mut self, process: ProcessId, request: Request) {
        let numbers = match &self.kind {
            Kind::Primary { queue, .. } => &queue.numbers,
            Kind::Secondary { numbers } => numbers,
        };
        self.conflict |= request.number > numbers[process] && request.group != self.session.group;
        if let Kind::Primary { queue, .. } = &mut self.kind {
            queue.add(process, request);
        }
    }

    /// A primary sends a secondary to each of its group in the queue.
    fn issue(&mut self, out: &mut Outbox<Message>) {
        let Self { session, conflict, kind: Kind::Primary { queue, secondaries } } = self else { return };
        *conflict = queue.waiting.iter().any(|it| it.group != session.group);
        for member in queue.waiting.iter().filter(|it| it.group == session.group) {
            let kind = Kind::Secondary { numbers: queue.numbers.clone() };
            let secondary = Self { session: *session, conflict: *conflict, kind };
            out.send(member.process, Message::Token(Box::new(secondary)));
            *secondaries += 1;
        }
        queue.waiting.retain(|it| it.group != session.group);
    }

    /// A primary starts the next session, and gives the process that is to hold it. The group is
    /// the one with the greatest sum of requests and their ages, and of equals the first to ask.
    fn start_next_session(&mut self) -> Option<ProcessId> {
        let Kind::Primary { queue, secondaries } = &mut self.kind else { return None };
        let mut priorities = BTreeMap::<Group, u64>::new();
        for request in &mut queue.waiting {
            request.age += 1;
            *priorities.entry(request.group).or_default() += u64::from(request.age);
        }
        let first = (0..queue.waiting.len()).min_by_key(|at| Reverse(priorities[&queue.waiting[*at].group]));
        let first = first.and_then(|at| queue.waiting.remove(at)).expect("another group waits");
        let (number, releases_due) = (self.session.number + 1, std::mem::take(secondaries));
        self.session = Session { number, group: first.group, releases_due };
        Some(first.process)
    }
}

impl TokenGme {
    fn new(site: Site) -> Self {
        let token = (site.id() == site.tree().root()).then(|| {
            let kind = Kind::Primary { queue: Queue::new(site.n()), secondaries: 0 };
            let session = Session { number: 1, group: NO_GROUP, releases_due: 0 };
            Box::new(Token { session, conflict: false, kind })
        });
        let heard = vec![Request::default(); site.n()];
        Self { me: site.id(), heard, releases: (0, 0), token, waiting: false, inside: false }
    }

    fn broadcast(&self, message: &Message, out: &mut Outbox<Message>) {
        others(self.me, self.heard.len()).for_each(|other| out.send(other, message.clone()));
    }

    fn count_release(&mut self, session: u32) {
        let (latest, count) = self.releases;
        self.releases = if session == latest { (latest, count + 1) } else { self.releases.max((session, 1)) };
    }

    /// Enters with the token, or gives it up, if it is time to.
    fn advance(&mut self, out: &mut Outbox<Message>) {
        let Some(token) = &self.token else { return };
        // A Release of this session or a later one also shows that the one before has ended.
        let Session { number, releases_due, .. } = token.session;
        if self.waiting && (releases_due == 0 || self.releases >= (number - 1, releases_due)) {
            (self.waiting, self.inside) = (false, true);
            out.enter_as(if matches!(token.kind, Kind::Primary { .. }) { "primary" } else { "secondary" });
        } else if token.conflict && !self.waiting && !self.inside {
            self.give_up_token(out);
        }
    }

    fn give_up_token(&mut self, out: &mut Outbox<Message>) {
        let Some(mut token) = self.token.take() else { return };
        let Some(next) = token.start_next_session() else {
            self.count_release(token.session.number);
            return self.broadcast(&Message::Release { session: token.session.number }, out);
        };
        // Left to the next holder, the secondaries would take a second hop.
        token.issue(out);
        if next == self.me {
            self.token = Some(token);
        } else {
            out.send(next, Message::Token(token));
        }
    }
}

impl Protocol for TokenGme {
    type Message = Message;

    fn on_request(&mut self, group: Group, out: &mut Outbox<Message>) {
        self.waiting = true;
        if self.token.as_ref().is_none_or(|token| token.session.group != group) {
            let request = Request { number: self.heard[self.me].number + 1, group };
            self.heard[self.me] = request;
            let kind = self.token.as_ref().map(|token| &token.kind);
            let has_only_token = matches!(kind, Some(Kind::Primary { secondaries: 0, .. }));
            if !has_only_token {
                self.broadcast(&Message::Request(request), out);
            }
            if let Some(token) = &mut self.token {
                token.hear(self.me, request);
                self.give_up_token(out);
            }
        }
        self.advance(out);
    }

    fn on_exit(&mut self, out: &mut Outbox<Message>) {
        self.inside = false;
        self.advance(out);
    }

    #[inline]
    fn on_message(&mut self, from: ProcessId, message: Message, out: &mut Outbox<Message>) {
        match message {
            Message::Request(request) => {
                self.heard[from] = request;
                let Some(token) = &mut self.token else { return };
                token.hear(from, request);
                if !token.conflict {
                    token.issue(out);
                }
            }
            Message::Token(mut token) => {
                in_turn(self.me, &self.heard).for_each(|(process, request)| token.hear(process, request));
                token.issue(out);
                self.token = Some(token);
            }
            Message::Release { session } => self.count_release(session),
        }
        self.advance(out);
    }

    fn numbers_in(&self, message: &Message) -> usize {
        match message {
            Message::Request(_) => 2,
            Message::Release { .. } => 1,
            Message::Token(token) => match &token.kind {
                Kind::Primary { queue, .. } => 4 + queue.numbers.len() + 3 * queue.waiting.len(),
                Kind::Secondary { numbers } => 4 + numbers.len(),
            },
        }
    }
}
