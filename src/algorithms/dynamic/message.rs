//! The messages of `dynamic`, their sizes, and the ways that their copies take.

use super::copies::COPIES;
use super::route::{Pointer, Routed};
use super::session::{Admission, Done, Team};
use super::token::Token;
use crate::protocol::{Outbox, ProcessId};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Message {
    Request(Routed),
    /// A request has arrived, and this is where.
    Found(Pointer),
    /// For the first team. Its receiver sends a copy to each of the others.
    Start(Admission, Vec<Team>),
    Done(Done),
    Token(Box<Token>),
    /// To be sent on to this process.
    Copy(ProcessId, Box<Message>),
}

impl Message {
    /// Flags go with the kind, and what the receiver knows anyway is left out: that a Start is for
    /// itself, and the group of a request that was admitted.
    pub fn numbers(&self) -> usize {
        match self {
            Self::Request(routed) => 5 + routed.trail.len(),
            Self::Found(_) => 2,
            Self::Start(admission, teams) => {
                let of_team = |team: &Team| 2 * team.len() + usize::from(team.len() > 1);
                let further = [admission.collector != admission.pointer.to, admission.lease.is_some()];
                1 + further.map(usize::from).iter().sum::<usize>() + teams.iter().map(of_team).sum::<usize>()
            }
            Self::Done(done) => 2 + 3 * done.next_requests.len(),
            Self::Token(token) => token.numbers(),
            Self::Copy(_, message) => 1 + message.numbers(),
        }
    }
}

/// One of n processes, as a sender of messages with copies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sender {
    pub me: ProcessId,
    pub n: usize,
}

impl Sender {
    /// Copies go by way of the next processes round the circle.
    pub fn send(self, to: ProcessId, message: Message, with_copies: bool, out: &mut Outbox<Message>) {
        out.send(to, message.clone());
        let relays = (self.me + 1..self.n).chain(0..self.me).filter(|relay| *relay != to);
        for relay in relays.take(if with_copies { COPIES } else { 0 }) {
            out.send(relay, Message::Copy(to, Box::new(message.clone())));
        }
    }

    /// Teams that start together make the copies for each other, which costs the sender nothing.
    pub fn send_starts(self, admission: Admission, teams: &[Team], out: &mut Outbox<Message>) {
        let copies = if admission.with_copies { COPIES } else { 0 };
        for (place, team) in teams.iter().enumerate() {
            let circle = teams[place..].iter().chain(&teams[..place]);
            let start = Message::Start(admission, circle.take(1 + copies).cloned().collect());
            self.send(team[0].process, start, admission.with_copies && teams.len() == 1, out);
        }
    }
}
