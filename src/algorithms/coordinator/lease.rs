//! `central` with grants that run out, so that it outlives a holder's crash.
//!
//! A holder renews its grant three times a term, and the coordinator drops one that it has not
//! heard from for a whole term. One that was only slow is then inside with another group.

use std::collections::BTreeSet;
use std::time::Duration;

use super::central::{Central, Message as Plain};
use super::policy::Policy;
use crate::protocol::{Group, Outbox, ProcessId, Protocol, Site, Timer};

pub const SHORTEST_TERM: Duration = Duration::from_micros(1);
/// The coordinator's timer for a holder has that one's number plus 1.
const RENEWAL: Timer = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Message {
    Central(Plain),
    Renew,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Leased {
    central: Central,
    coordinator: ProcessId,
    term: Duration,
    /// At the coordinator: those whose grants are running.
    holders: BTreeSet<ProcessId>,
}

impl Leased {
    pub fn new(site: Site, term: Duration) -> Self {
        let central = Central::new(site, |_| Policy::Fair);
        Self { central, coordinator: site.coordinator(), term, holders: BTreeSet::new() }
    }

    fn pass_on(&mut self, from: ProcessId, message: Plain, out: &mut Outbox<Message>) {
        let before = out.sends.len();
        out.wrap(Message::Central, |out| self.central.on_message(from, message, out));
        // All that it sends in answer are admissions.
        for place in before..out.sends.len() {
            self.grant(out.sends[place].0, out);
        }
    }

    fn grant(&mut self, holder: ProcessId, out: &mut Outbox<Message>) {
        self.holders.insert(holder);
        out.set_timer(holder as Timer + 1, self.term);
    }

    /// The Done of one that was dropped has been counted already.
    fn release(&mut self, holder: ProcessId, out: &mut Outbox<Message>) {
        if self.holders.remove(&holder) {
            out.cancel_timer(holder as Timer + 1);
            self.pass_on(holder, Plain::Done, out);
        }
    }
}

impl Protocol for Leased {
    type Message = Message;

    fn on_request(&mut self, group: Group, out: &mut Outbox<Message>) {
        out.wrap(Message::Central, |out| self.central.on_request(group, out));
    }

    fn on_exit(&mut self, out: &mut Outbox<Message>) {
        out.cancel_timer(RENEWAL);
        out.wrap(Message::Central, |out| self.central.on_exit(out));
    }

    fn on_message(&mut self, from: ProcessId, message: Message, out: &mut Outbox<Message>) {
        match message {
            Message::Renew if self.holders.contains(&from) => self.grant(from, out),
            Message::Renew => {}
            Message::Central(Plain::Done) => self.release(from, out),
            Message::Central(request @ Plain::Request(_)) => self.pass_on(from, request, out),
            Message::Central(Plain::Admit) => {
                out.enter();
                out.set_timer(RENEWAL, self.term / 3);
            }
        }
    }

    fn on_timer(&mut self, timer: Timer, out: &mut Outbox<Message>) {
        if timer != RENEWAL {
            return self.release(timer as ProcessId - 1, out);
        }
        out.send(self.coordinator, Message::Renew);
        out.set_timer(RENEWAL, self.term / 3);
    }

    fn numbers_in(&self, message: &Message) -> usize {
        if let Message::Central(plain) = message { self.central.numbers_in(plain) } else { 0 }
    }
}
