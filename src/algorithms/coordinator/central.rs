//! What an engineer would build first: one coordinator, near the requests.
//!
//! It admits together all who wait for a group. Its [`Policy`] says whether a latecomer joins the
//! group that is inside while others wait, and which group is next.

use super::policy::Policy;
use super::queue::GroupQueue;
use crate::protocol::{Group, Outbox, ProcessId, Protocol, Site, Timer};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Message {
    Request(Group),
    Admit,
    Done,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Central {
    coordinator: ProcessId,
    /// At the coordinator only.
    server: Option<Box<Server>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Server {
    queue: GroupQueue,
    /// The group of those who are admitted.
    current: Option<Group>,
    policy: Policy,
}

impl Central {
    pub fn new(site: Site, policy: impl Fn(Site) -> Policy) -> Self {
        let server =
            || Box::new(Server { queue: GroupQueue::default(), current: None, policy: policy(site) });
        Self { coordinator: site.coordinator(), server: (site.id() == site.coordinator()).then(server) }
    }

    fn server(&mut self) -> &mut Server {
        self.server.as_mut().expect("only the coordinator is asked")
    }
}

impl Server {
    fn on_request(&mut self, from: ProcessId, group: Group, out: &mut Outbox<Message>) {
        let Self { queue, policy, .. } = self;
        policy.observe(queue, false, out);
        // Within a group, nobody passes one who has been left out.
        let is_first = queue.count(group) == 0;
        if self.current == Some(group) && is_first && (queue.is_empty() || policy.lets_join(queue, out)) {
            queue.admitted += 1;
            return out.send(from, Message::Admit);
        }
        queue.enqueue(from, group);
        if is_first {
            policy.on_waiting(group, out);
        }
        self.switch_if_free(out);
    }

    fn on_done(&mut self, out: &mut Outbox<Message>) {
        self.policy.observe(&self.queue, true, out);
        self.queue.admitted -= 1;
        self.switch_if_free(out);
    }

    fn switch_if_free(&mut self, out: &mut Outbox<Message>) {
        if self.queue.admitted == 0 {
            self.current = self.policy.begin_round(&self.queue, out);
            for member in self.current.map(|group| self.queue.admit(group)).unwrap_or_default() {
                out.send(member, Message::Admit);
            }
        }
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
            Message::Request(group) => self.server().on_request(from, group, out),
            Message::Done => self.server().on_done(out),
            Message::Admit => out.enter(),
        }
    }

    fn on_timer(&mut self, timer: Timer, _: &mut Outbox<Message>) {
        self.server().policy.on_timer(timer);
    }

    fn numbers_in(&self, message: &Message) -> usize {
        usize::from(matches!(message, Message::Request(_)))
    }
}

#[cfg(test)]
mod planted_mistakes {
    use super::*;
    use crate::algorithms::planted::Suspect;
    use crate::{Property, Reach};

    #[test]
    fn latecomers_who_always_join_are_a_fault_unless_that_is_declared() {
        let build = |site: Site| Central::new(site, |_| Policy::Greedy);
        let suspect =
            Suspect::new(Reach::Coordinator, build, |process, event, out| event.dispatch(process, out));
        assert_eq!(suspect.searched(), None);
        assert_eq!(suspect.scheduled(), Some(Property::NoStarvation));
    }
}
