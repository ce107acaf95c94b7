//! I. Suzuki and T. Kasami's mutual exclusion (1985).
//!
//! A process without the token sends a numbered request to all. The holder, once it is outside,
//! adds the requests that it has heard to the token's queue, and sends the token to the first.
//! Groups are ignored.

use super::queue::{Queue, Request, in_turn};
use crate::engine::Algorithm;
use crate::protocol::{Group, Outbox, ProcessId, Protocol, Reach, Site, others};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Message {
    Request { number: u32 },
    Token(Box<Queue>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SuzukiKasami {
    me: ProcessId,
    /// Each process's latest request.
    heard: Vec<Request>,
    token: Option<Box<Queue>>,
    inside: bool,
}

pub fn algorithm() -> Algorithm {
    Algorithm::new("suzuki-kasami", Reach::Everyone, SuzukiKasami::new)
        .built_in(22)
        .good_for("a few peers and quick handovers, where nobody can share")
        .source("Suzuki and Kasami (ignores groups)")
        .bounds("0 or n messages; sync 1")
}

impl SuzukiKasami {
    fn new(site: Site) -> Self {
        let token = (site.id() == site.tree().root()).then(|| Box::new(Queue::new(site.n())));
        Self { me: site.id(), heard: vec![Request::default(); site.n()], token, inside: false }
    }

    fn enter(&mut self, out: &mut Outbox<Message>) {
        self.inside = true;
        out.enter();
    }

    fn pass_if_idle(&mut self, out: &mut Outbox<Message>) {
        let Some(mut queue) = self.token.take_if(|_| !self.inside) else { return };
        in_turn(self.me, &self.heard).for_each(|(process, request)| queue.add(process, request));
        match queue.waiting.pop_front() {
            Some(next) => out.send(next.process, Message::Token(queue)),
            None => self.token = Some(queue),
        }
    }
}

impl Protocol for SuzukiKasami {
    type Message = Message;

    fn on_request(&mut self, _: Group, out: &mut Outbox<Message>) {
        if self.token.is_some() {
            return self.enter(out);
        }
        self.heard[self.me].number += 1;
        for other in others(self.me, self.heard.len()) {
            out.send(other, Message::Request { number: self.heard[self.me].number });
        }
    }

    fn on_exit(&mut self, out: &mut Outbox<Message>) {
        self.inside = false;
        self.pass_if_idle(out);
    }

    #[inline]
    fn on_message(&mut self, from: ProcessId, message: Message, out: &mut Outbox<Message>) {
        match message {
            Message::Request { number } => {
                self.heard[from].number = number;
                self.pass_if_idle(out);
            }
            Message::Token(queue) => {
                self.token = Some(queue);
                self.enter(out);
            }
        }
    }

    fn numbers_in(&self, message: &Message) -> usize {
        match message {
            Message::Request { .. } => 1,
            Message::Token(queue) => queue.numbers.len() + queue.waiting.len(),
        }
    }
}
