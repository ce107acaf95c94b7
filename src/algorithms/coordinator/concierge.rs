//! The "semi-distributed" solution that Joung sketches in section 1.
//!
//! Group g's concierge lives at process g mod n. The concierges compete by Ricart and Agrawala's
//! algorithm, and the winner admits all who wait for it. Concierges that live at one process
//! take turns as its bidder in that contest.

use super::queue::GroupQueue;
use crate::algorithms::joung::ra1::{Message as Permission, RicartAgrawala, Sharing};
use crate::engine::Algorithm;
use crate::protocol::{Group, Outbox, ProcessId, Protocol, Reach, Site};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Message {
    Request(Group),
    Admit,
    Done,
    Contest(Permission),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Concierge {
    n: usize,
    /// Where the concierge of this process's last request lives.
    host: ProcessId,
    /// Those who wait for the concierges that live here.
    queue: GroupQueue,
    bidder: RicartAgrawala,
    /// The bidder is asking or has won.
    competing: bool,
}

pub fn algorithm() -> Algorithm {
    let algorithm = Algorithm::new("concierge", Reach::Everyone, Concierge::new).built_in(8);
    algorithm
        .good_for("few groups with many members each")
        .source("Joung, section 1 (a sketch)")
        .bounds("2 min(n,m) + 1 messages")
}

impl Concierge {
    pub fn new(site: Site) -> Self {
        let hosts = site.groups().min(site.n());
        let bidder = RicartAgrawala::new(site.id(), hosts, Sharing::Never);
        Self { n: site.n(), host: 0, queue: GroupQueue::default(), bidder, competing: false }
    }

    fn contest(
        &mut self,
        out: &mut Outbox<Message>,
        step: impl FnOnce(&mut RicartAgrawala, &mut Outbox<Permission>),
    ) {
        let mut effects = Outbox::new();
        step(&mut self.bidder, &mut effects);
        effects.sends.into_iter().for_each(|(to, message)| out.send(to, Message::Contest(message)));
        let won = self.queue.groups().next().filter(|_| !effects.entries.is_empty());
        if let Some(group) = won {
            for member in self.queue.admit(group) {
                out.send(member, Message::Admit);
            }
        }
    }
}

impl Protocol for Concierge {
    type Message = Message;

    fn on_request(&mut self, group: Group, out: &mut Outbox<Message>) {
        self.host = group as usize % self.n;
        out.send(self.host, Message::Request(group));
    }

    fn on_exit(&mut self, out: &mut Outbox<Message>) {
        out.send(self.host, Message::Done);
    }

    fn on_message(&mut self, from: ProcessId, message: Message, out: &mut Outbox<Message>) {
        match message {
            Message::Request(group) => self.queue.enqueue(from, group),
            Message::Admit => out.enter(),
            Message::Contest(message) => {
                self.contest(out, |bidder, out| bidder.on_message(from, message, out))
            }
            Message::Done => {
                self.queue.admitted -= 1;
                if self.queue.admitted == 0 {
                    self.competing = false;
                    self.contest(out, RicartAgrawala::on_exit);
                }
            }
        }
        let next = self.queue.groups().next().filter(|_| !self.competing);
        if let Some(group) = next {
            self.competing = true;
            self.contest(out, |bidder, out| bidder.on_request(group, out));
        }
    }

    fn numbers_in(&self, message: &Message) -> usize {
        match message {
            Message::Request(_) => 1,
            Message::Admit | Message::Done => 0,
            Message::Contest(message) => self.bidder.numbers_in(message),
        }
    }
}
