//! The "semi-distributed" solution that Joung sketches in section 1.
//!
//! Group g's concierge lives at process g mod n. The concierges compete by Ricart and Agrawala's
//! algorithm, and the winner admits all who wait for it. Concierges that live at one process
//! take turns at its seat in that contest.

use super::Desk;
use crate::algorithms::joung::{Permission, RicartAgrawala, Sharing};
use crate::network::Site;
use crate::protocol::{Group, Outbox, ProcessId, Protocol};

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
    desk: Desk,
    seat: RicartAgrawala,
    /// The seat is asking or has won.
    competing: bool,
}

impl Concierge {
    pub fn new(site: Site) -> Self {
        let hosts = site.groups().min(site.n());
        let seat = RicartAgrawala::new(site.id(), hosts, Sharing::Never);
        Self { n: site.n(), host: 0, desk: Desk::default(), seat, competing: false }
    }

    fn contest(
        &mut self,
        out: &mut Outbox<Message>,
        step: impl FnOnce(&mut RicartAgrawala, &mut Outbox<Permission>),
    ) {
        let mut effects = Outbox::new();
        step(&mut self.seat, &mut effects);
        for (to, message) in effects.sends {
            out.send(to, Message::Contest(message));
        }
        if !effects.entries.is_empty() {
            for member in self.desk.admit_next_group() {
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
            Message::Request(group) => self.desk.enqueue(from, group),
            Message::Admit => out.enter(),
            Message::Contest(message) => self.contest(out, |seat, out| seat.on_message(from, message, out)),
            Message::Done => {
                self.desk.admitted -= 1;
                if self.desk.admitted == 0 {
                    self.competing = false;
                    self.contest(out, RicartAgrawala::on_exit);
                }
            }
        }
        if let Some(group) = self.desk.next_group().filter(|_| !self.competing) {
            self.competing = true;
            self.contest(out, |seat, out| seat.on_request(group, out));
        }
    }

    fn numbers_in(&self, message: &Message) -> usize {
        match message {
            Message::Request(_) => 1,
            Message::Admit | Message::Done => 0,
            Message::Contest(message) => self.seat.numbers_in(message),
        }
    }
}
