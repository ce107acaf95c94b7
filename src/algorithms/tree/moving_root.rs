//! How the root of GME-gamma and OptimalGME travels to a member of the next session.

use std::mem;

use smallvec::{SmallVec, smallvec};

use super::{Handover, Message, Session, TreeProcess};
use crate::protocol::{Group, Outbox, ProcessId};

type Out = Outbox<Message>;

impl Handover {
    pub fn numbers(&self) -> usize {
        1 + usize::from(self.ending.is_some()) + self.queue.len() + self.side.len()
    }
}

impl TreeProcess {
    pub(super) fn move_root(&mut self, ending: Option<Group>, out: &mut Out) {
        let next = self.queue.pop_front().expect("the root moves only for a waiting group");
        let handover = Handover { next, ending, queue: mem::take(&mut self.queue), side: SmallVec::new() };
        self.pass_on(Box::new(handover), None, out);
    }

    pub(super) fn receive_root(&mut self, from: ProcessId, mut handover: Box<Handover>, out: &mut Out) {
        self.queue_crossed_requests(&mut handover);
        self.askers.record_all(&handover.side, from);
        self.pass_on(handover, Some(from), out);
    }

    /// A group that waits here and is not in the queue has a Request on its way to the sender,
    /// who will ignore it.
    fn queue_crossed_requests(&self, handover: &mut Handover) {
        let waiting: SmallVec<[Group; 32]> = self.askers.groups().collect();
        let mut known: SmallVec<[bool; 32]> = smallvec![false; waiting.len()];
        for group in handover.queue.iter().chain([&handover.next]).chain(&handover.ending) {
            if let Ok(index) = waiting.binary_search(group) {
                known[index] = true;
            }
        }
        handover.queue.extend(waiting.iter().zip(known).filter(|(_, known)| !known).map(|(group, _)| *group));
    }

    /// Keeps the root if this process asks for the next group, or else sends it to the first
    /// neighbour that does. That is never the sender, who is recorded last.
    fn pass_on(&mut self, mut handover: Box<Handover>, sender: Option<ProcessId>, out: &mut Out) {
        let askers = self.askers.of(handover.next);
        self.parent = (!askers.contains(&self.me)).then(|| askers[0]);
        if let Some(receiver) = self.parent {
            self.askers.strike(receiver);
            self.debtors.remove(receiver);
        }
        if let Some(group) = handover.ending {
            self.close(out);
            self.open(Session { group, closed: true }, out);
            if let Some(sender) = sender {
                self.debtors.insert(sender);
            }
        }
        match self.parent {
            Some(receiver) => {
                handover.side.clear();
                handover.side.extend(self.askers.groups());
                out.send(receiver, Message::Root(handover));
            }
            None => (self.next, self.queue) = (Some(handover.next), handover.queue),
        }
    }
}
