//! K. Raymond, "A tree-based algorithm for distributed mutual exclusion", ACM TOCS 7 (1989).
//!
//! One token travels over the tree's edges, and only its holder enters. Each process points
//! towards the token, and queues the neighbours that want it. Groups are ignored.

use std::collections::VecDeque;

use crate::engine::Algorithm;
use crate::protocol::{Group, Outbox, ProcessId, Protocol, Reach, Site};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Message {
    Request,
    Token,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Raymond {
    me: ProcessId,
    /// The neighbour on the way to the token, or this process if it has it.
    holder: ProcessId,
    /// The neighbours, and this process, that want the token, in order of asking.
    queue: VecDeque<ProcessId>,
    /// A request has gone to `holder` and is not yet answered.
    asked: bool,
    inside: bool,
}

pub fn algorithm() -> Algorithm {
    let algorithm = Algorithm::new("raymond", Reach::TreeNeighbours, Raymond::new).built_in(10);
    algorithm
        .good_for("a tree, where nobody can share")
        .source("Raymond (ignores groups)")
        .bounds("2h messages; sync h")
}

impl Raymond {
    pub fn new(site: Site) -> Self {
        let me = site.id();
        let holder = site.tree().parent(me).unwrap_or(me);
        Self { me, holder, queue: VecDeque::new(), asked: false, inside: false }
    }

    fn advance(&mut self, out: &mut Outbox<Message>) {
        if self.holder == self.me
            && !self.inside
            && let Some(next) = self.queue.pop_front()
        {
            self.holder = next;
            self.asked = false;
            self.inside = next == self.me;
            if self.inside {
                out.enter();
            } else {
                out.send(next, Message::Token);
            }
        }
        if self.holder != self.me && !self.queue.is_empty() && !self.asked {
            self.asked = true;
            out.send(self.holder, Message::Request);
        }
    }
}

impl Protocol for Raymond {
    type Message = Message;

    fn on_request(&mut self, _: Group, out: &mut Outbox<Message>) {
        self.on_message(self.me, Message::Request, out);
    }

    fn on_exit(&mut self, out: &mut Outbox<Message>) {
        self.inside = false;
        self.advance(out);
    }

    fn on_message(&mut self, from: ProcessId, message: Message, out: &mut Outbox<Message>) {
        match message {
            Message::Request => self.queue.push_back(from),
            Message::Token => self.holder = self.me,
        }
        self.advance(out);
    }

    fn numbers_in(&self, _: &Message) -> usize {
        0
    }
}
