//! What an engineer would build first: one coordinator, near the requests.
//!
//! It takes groups in order of arrival and admits all who wait for one. A latecomer joins the
//! group that is inside only while no other group waits.

use super::queue::GroupQueue;
use crate::engine::Algorithm;
use crate::protocol::{Group, Outbox, ProcessId, Protocol, Reach, Site};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Message {
    Request(Group),
    Admit,
    Done,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Central {
    coordinator: ProcessId,
    /// In use at the coordinator only.
    queue: GroupQueue,
    /// The group last admitted.
    current: Option<Group>,
}

pub fn algorithm() -> Algorithm {
    let algorithm = Algorithm::new("central", Reach::Coordinator, Central::new).built_in(6);
    algorithm
        .good_for("one machine that can hear of every request")
        .source("a plain coordinator")
        .bounds("3 messages")
        .claims_concurrent_occupancy()
}

impl Central {
    pub fn new(site: Site) -> Self {
        Self { coordinator: site.coordinator(), queue: GroupQueue::default(), current: None }
    }
}

impl Protocol for Central {
    type Message = Message;

    fn on_request(&mut self, group: Group, out: &mut Outbox<Message>) {
        out.send(self.coordinator, Message::Request(group));
    }

    fn on_exit(&mut self, out: &mut Outbox<Message>) {
        out.send(self.coordinator, Message::Done);
    }

    fn on_message(&mut self, from: ProcessId, message: Message, out: &mut Outbox<Message>) {
        match message {
            Message::Request(group) => self.queue.enqueue(from, group),
            Message::Done => self.queue.admitted -= 1,
            Message::Admit => return out.enter(),
        }
        // The current group is next in line only when no other waits.
        if self.queue.admitted == 0 || self.queue.next_group() == self.current {
            self.current = self.queue.next_group();
            for member in self.queue.admit_next_group() {
                out.send(member, Message::Admit);
            }
        }
    }

    fn numbers_in(&self, message: &Message) -> usize {
        usize::from(matches!(message, Message::Request(_)))
    }
}

#[cfg(test)]
mod planted_mistakes {
    use super::*;
    use crate::algorithms::planted::{Event, Suspect};
    use crate::{Property, Reach};

    #[test]
    fn latecomers_who_always_join_starve_another_group() {
        let suspect = Suspect::new(Reach::Coordinator, Central::new, |process, event, out| match event {
            Event::Message(from, Message::Request(group)) if process.current == Some(group) => {
                process.queue.admitted += 1;
                out.send(from, Message::Admit);
            }
            _ => event.dispatch(process, out),
        });
        assert_eq!(suspect.searched(), None);
        assert_eq!(suspect.scheduled(), Some(Property::NoStarvation));
    }
}
