//! `dynamic`, this project's own algorithm for a complete network. docs/own-algorithms.md has the
//! arguments for it, and its figures.
//!
//! A token carries the queue. Its holder opens a session by sending Starts, and passes the token
//! to an *heir* from the next group, who collects the Dones and opens the next session. In a large
//! session, deputies share that work.

mod copies;
mod message;
mod route;
mod session;
#[cfg(test)]
mod tests;
mod token;

use std::mem;
use std::time::Duration;

use crate::engine::Algorithm;
use crate::protocol::{Group, Outbox, ProcessId, Protocol, Reach, Site, Timer};
use message::{Message, Sender};
use route::{Pointer, Request, Routed, Router};
use session::{Admission, Done, Session, Team, in_teams};
use token::Token;

/// Deputies add two hops to a session, which only a larger one than this makes up for.
const MOST_WITHOUT_DEPUTIES: usize = 64;

/// A lease lasts this share of the time that its session's opener waited with the token. That is
/// about the session before, and so grows with holds, hops and handling alike.
const LEASE_SHARE: f64 = 0.6;

const LEASE: Timer = 0;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Dynamic {
    me: ProcessId,
    sender: Sender,
    /// Tests lower it, to have deputies in small systems.
    most_without_deputies: usize,
    router: Router,
    token: Option<Box<Token>>,
    /// Since when this process has had the token while another group waits.
    awaited_since: Option<Duration>,
    /// What has come for the token, perhaps ahead of it. Each Done is with its sender.
    requests: Vec<Request>,
    dones: Vec<(ProcessId, Done)>,
    /// This process's latest request, and what has become of it.
    request: Request,
    state: State,
    deputy: Option<Deputy>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum State {
    Idle,
    Waiting,
    Inside(Admission),
    /// Outside, but still a member.
    Leased(Admission),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Deputy {
    team: Session,
    /// What is sent, and to whom, when the whole team has left.
    done: Done,
    collector: ProcessId,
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
    fn new(site: Site) -> Self {
        let (me, pointer) = (site.id(), Pointer { stamp: 0, to: site.tree().root() });
        Self {
            me,
            sender: Sender { me, n: site.n() },
            most_without_deputies: MOST_WITHOUT_DEPUTIES,
            router: Router::new(me, pointer),
            token: (me == pointer.to).then(|| Box::new(Token::new(pointer))),
            awaited_since: None,
            requests: Vec::new(),
            dones: Vec::new(),
            request: Request { process: me, number: 0, group: 0 },
            state: State::Idle,
            deputy: None,
        }
    }

    fn route(&mut self, mut routed: Routed, out: &mut Outbox<Message>) {
        if self.token.is_none()
            && let Some(next) = self.router.forward(&mut routed)
        {
            return out.send(next, Message::Request(routed));
        }
        routed
            .trail
            .into_iter()
            .for_each(|forwarder| out.send(forwarder, Message::Found(self.router.pointer)));
        self.requests.push(routed.request);
    }

    fn admit(&mut self, admission: Admission, mut teams: Vec<Team>, out: &mut Outbox<Message>) {
        let own = teams.iter().position(|team| team[0].process == self.me).map(|place| teams.remove(place));
        self.sender.send_starts(admission, &teams, out);
        if let Some(team) = own {
            self.join(admission, &team, out);
        }
    }

    fn join(&mut self, admission: Admission, team: &Team, out: &mut Outbox<Message>) {
        if self.state != State::Waiting || team[0] != self.request {
            return;
        }
        if team.len() > 1 {
            let members = in_teams(team, 1);
            let done = Done::new(self.request, admission, None);
            self.deputy = Some(Deputy { team: Session::new(&members), done, collector: admission.collector });
            return self.admit(Admission { collector: self.me, ..admission }, members, out);
        }
        self.router.learn(admission.pointer);
        if let Some(lease) = admission.lease {
            out.set_timer(LEASE, lease);
        }
        self.state = State::Inside(admission);
        out.enter();
    }

    fn send_done(&mut self, collector: ProcessId, done: Done, out: &mut Outbox<Message>) {
        if collector == self.me {
            self.dones.push((self.me, Done { with_copies: false, ..done }));
        } else {
            let with_copies = done.with_copies;
            self.sender.send(collector, Message::Done(done), with_copies, out);
        }
    }

    fn leave(&mut self, admission: Admission, out: &mut Outbox<Message>) {
        self.state = State::Idle;
        self.send_done(admission.collector, Done::new(self.request, admission, None), out);
    }

    /// Ends every handler.
    fn advance(&mut self, out: &mut Outbox<Message>) {
        self.act_as_deputy(out);
        if let Some(token) = self.token.take() {
            self.act_as_holder(token, out);
        } else if self.state != State::Waiting {
            // An heir is waiting, so these are late copies.
            self.dones.clear();
        }
    }

    fn act_as_deputy(&mut self, out: &mut Outbox<Message>) {
        let Some(Deputy { team, done, .. }) = &mut self.deputy else { return };
        for (_, counted) in self.dones.extract_if(.., |(_, done)| team.count_done(done.request)) {
            done.next_requests.extend(counted.next_requests);
        }
        if let Some(Deputy { done, collector, .. }) = self.deputy.take_if(|deputy| deputy.team.is_over()) {
            self.send_done(collector, done, out);
        }
    }

    fn act_as_holder(&mut self, mut token: Box<Token>, out: &mut Outbox<Message>) {
        self.requests.drain(..).for_each(|request| token.enqueue(request));
        self.dones.drain(..).for_each(|(from, done)| token.count_done(from, done));
        if let Some(latecomers) = token.take_latecomers() {
            self.admit(token.admission(self.me, None), in_teams(&latecomers, 1), out);
        }
        if !token.is_awaited() {
            self.token = Some(token);
            return;
        }
        self.awaited_since.get_or_insert(out.now());
        if token.session.is_some() || self.router.awaits_founds() {
            self.token = Some(token);
        } else if let Some(members) = token.take_members(self.me) {
            self.open(token, &members, out);
        } else {
            self.pass(token.next().to, token, out);
        }
    }

    fn open(&mut self, mut token: Box<Token>, members: &[Request], out: &mut Outbox<Message>) {
        let size = members.len();
        let teams = in_teams(members, if size > self.most_without_deputies { size.isqrt() } else { 1 });
        token.session = Some(Session::new(&teams));
        token.copies.begin_session();
        // A holder that is alone keeps the token until its exit, when it does the work of a Done.
        let collector = if members == [self.request] {
            self.me
        } else {
            token.name_heirs(usize::MAX);
            token.next().to
        };
        let waited = self.awaited_since.map_or(Duration::ZERO, |since| out.now() - since);
        let admission =
            token.admission(collector, token.deserves_leases(size).then_some(waited.mul_f64(LEASE_SHARE)));
        self.admit(admission, teams, out);
        self.pass(collector, token, out);
        self.router.note_opening(members[0].group, admission.pointer);
    }

    fn pass(&mut self, to: ProcessId, token: Box<Token>, out: &mut Outbox<Message>) {
        self.router.learn(token.newest);
        self.awaited_since = None;
        if to == self.me {
            self.token = Some(token);
        } else {
            out.send(to, Message::Token(token));
        }
    }
}

impl Protocol for Dynamic {
    type Message = Message;

    fn on_request(&mut self, group: Group, out: &mut Outbox<Message>) {
        if let State::Leased(admission) = self.state
            && group == self.request.group
        {
            self.state = State::Inside(admission);
            return out.enter();
        }
        let request = Request { process: self.me, number: self.request.number.wrapping_add(1), group };
        let last = mem::replace(&mut self.request, request);
        if let State::Leased(admission) = mem::replace(&mut self.state, State::Waiting) {
            out.cancel_timer(LEASE);
            self.send_done(admission.collector, Done::new(last, admission, Some(request)), out);
        } else {
            self.route(Routed::new(request), out);
        }
        self.advance(out);
    }

    fn on_exit(&mut self, out: &mut Outbox<Message>) {
        match self.state {
            State::Inside(admission) if admission.lease.is_some() => self.state = State::Leased(admission),
            State::Inside(admission) => self.leave(admission, out),
            _ => unreachable!("only a process that is inside exits"),
        }
        self.advance(out);
    }

    fn on_timer(&mut self, _: Timer, out: &mut Outbox<Message>) {
        match self.state {
            State::Inside(admission) => self.state = State::Inside(Admission { lease: None, ..admission }),
            State::Leased(admission) => self.leave(admission, out),
            _ => unreachable!("the timer runs only during a lease"),
        }
        self.advance(out);
    }

    fn on_message(&mut self, from: ProcessId, message: Message, out: &mut Outbox<Message>) {
        match message {
            Message::Request(routed) => self.route(routed, out),
            Message::Found(pointer) => self.router.count_found(pointer),
            Message::Start(admission, teams) => {
                for team in &teams[1..] {
                    out.send(team[0].process, Message::Start(admission, vec![team.clone()]));
                }
                self.join(admission, &teams[0], out);
            }
            Message::Done(done) => self.dones.push((from, done)),
            Message::Token(token) => {
                self.router.learn(token.next());
                self.token = Some(token);
            }
            Message::Copy(to, message) => out.send(to, *message),
        }
        self.advance(out);
    }

    fn numbers_in(&self, message: &Message) -> usize {
        message.numbers()
    }
}
