//! M. Naimi and M. Trehel's mutual exclusion (1987).
//!
//! Each process points towards the last one that it knows to have asked. A request follows the
//! pointers to the end of the queue, and turns each towards its own origin, which keeps the paths
//! short. The token goes straight from each process in the queue to the next. Groups are ignored.

use crate::engine::Algorithm;
use crate::protocol::{Group, Outbox, ProcessId, Protocol, Reach, Site};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Message {
    Request { origin: ProcessId },
    Token,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NaimiTrehel {
    me: ProcessId,
    /// Where requests go. This process itself, if it is the end of the queue.
    last: ProcessId,
    /// The process behind this one in the queue.
    next: Option<ProcessId>,
    /// Waiting or inside.
    busy: bool,
}

pub fn algorithm() -> Algorithm {
    Algorithm::new("naimi-trehel", Reach::Everyone, NaimiTrehel::new)
        .built_in(21)
        .good_for("many peers, where nobody can share")
        .source("Naimi and Trehel (ignores groups)")
        .bounds("ln n messages on average; sync 1")
}

impl NaimiTrehel {
    fn new(site: Site) -> Self {
        Self { me: site.id(), last: site.tree().root(), next: None, busy: false }
    }
}

impl Protocol for NaimiTrehel {
    type Message = Message;

    fn on_request(&mut self, _: Group, out: &mut Outbox<Message>) {
        self.busy = true;
        match std::mem::replace(&mut self.last, self.me) {
            last if last == self.me => out.enter(),
            last => out.send(last, Message::Request { origin: self.me }),
        }
    }

    fn on_exit(&mut self, out: &mut Outbox<Message>) {
        self.busy = false;
        if let Some(next) = self.next.take() {
            out.send(next, Message::Token);
        }
    }

    fn on_message(&mut self, _: ProcessId, message: Message, out: &mut Outbox<Message>) {
        let Message::Request { origin } = message else { return out.enter() };
        match std::mem::replace(&mut self.last, origin) {
            last if last != self.me => out.send(last, message),
            _ if self.busy => self.next = Some(origin),
            _ => out.send(origin, Message::Token),
        }
    }

    fn numbers_in(&self, message: &Message) -> usize {
        usize::from(matches!(message, Message::Request { .. }))
    }
}
