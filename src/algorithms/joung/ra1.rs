//! Ricart and Agrawala's mutual exclusion, and Joung's RA1 (section 3, Fig. 2).
//!
//! A process stamps its request, sends it to all, and enters when all have acknowledged it. A
//! process with an older request holds its acknowledgment back until it exits. RA1 adds one
//! exception: it is never held back from a process of the same group.

use crate::protocol::{Group, Outbox, ProcessId, Protocol, others};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sharing {
    /// Plain mutual exclusion.
    Never,
    WithinGroup,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Message {
    Request { sequence: u64, group: Group },
    Ack,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RicartAgrawala {
    me: ProcessId,
    n: usize,
    sharing: Sharing,
    /// The highest sequence number seen.
    sequence: u64,
    /// The sequence number and group of this process's request, until it exits.
    request: Option<(u64, Group)>,
    acks_missing: usize,
    /// Those to acknowledge on exit.
    deferred: Vec<ProcessId>,
}

impl RicartAgrawala {
    pub fn new(me: ProcessId, n: usize, sharing: Sharing) -> Self {
        Self { me, n, sharing, sequence: 0, request: None, acks_missing: 0, deferred: Vec::new() }
    }
}

impl Protocol for RicartAgrawala {
    type Message = Message;

    fn on_request(&mut self, group: Group, out: &mut Outbox<Message>) {
        self.sequence += 1;
        self.request = Some((self.sequence, group));
        self.acks_missing = self.n - 1;
        for other in others(self.me, self.n) {
            out.send(other, Message::Request { sequence: self.sequence, group });
        }
        if self.acks_missing == 0 {
            out.enter();
        }
    }

    fn on_exit(&mut self, out: &mut Outbox<Message>) {
        self.request = None;
        for other in self.deferred.drain(..) {
            out.send(other, Message::Ack);
        }
    }

    #[inline]
    fn on_message(&mut self, from: ProcessId, message: Message, out: &mut Outbox<Message>) {
        match message {
            Message::Request { sequence, group } => {
                self.sequence = self.sequence.max(sequence);
                // Line B.3.
                let must_wait = self.request.is_some_and(|(my_sequence, my_group)| {
                    let shared = self.sharing == Sharing::WithinGroup && group == my_group;
                    (my_sequence, self.me) < (sequence, from) && !shared
                });
                if must_wait {
                    self.deferred.push(from);
                } else {
                    out.send(from, Message::Ack);
                }
            }
            Message::Ack => {
                self.acks_missing -= 1;
                if self.acks_missing == 0 {
                    out.enter();
                }
            }
        }
    }

    fn numbers_in(&self, message: &Message) -> usize {
        match message {
            Message::Request { .. } => 1 + usize::from(self.sharing == Sharing::WithinGroup),
            Message::Ack => 0,
        }
    }
}

#[cfg(test)]
mod planted_mistakes {
    use super::*;
    use crate::algorithms::planted::{Event, Mistake, Suspect};
    use crate::{Property, Reach};

    fn ra1(mistake: Mistake<RicartAgrawala>) -> Suspect {
        Suspect::new(
            Reach::Everyone,
            |site| RicartAgrawala::new(site.id(), site.n(), Sharing::WithinGroup),
            mistake,
        )
    }

    #[test]
    fn a_clock_that_ignores_requests_lets_two_groups_in() {
        let suspect = ra1(|process, event, out| {
            let before = matches!(event, Event::Message(..)).then_some(process.sequence);
            event.dispatch(process, out);
            process.sequence = before.unwrap_or(process.sequence);
        });
        assert_eq!(suspect.searched(), Some(Property::Safety));
        assert_eq!(suspect.scheduled(), Some(Property::Safety));
    }

    #[test]
    fn deferring_ones_own_group_ends_concurrent_occupancy() {
        let suspect = ra1(|process, event, out| {
            process.sharing = Sharing::Never;
            event.dispatch(process, out);
        });
        let suspect = suspect.claims_concurrent_occupancy();
        assert_eq!(suspect.searched(), Some(Property::ConcurrentOccupancy));
        assert_eq!(suspect.scheduled(), Some(Property::ConcurrentOccupancy));
    }
}
