//! The queue of a process that admits others, and hears when they have left.

use std::collections::{BTreeMap, VecDeque};

use crate::protocol::{Group, ProcessId};

/// Keeps groups in order of arrival. All who wait for one are admitted together.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct GroupQueue {
    order: VecDeque<Group>,
    waiting: BTreeMap<Group, Vec<ProcessId>>,
    /// Those admitted who have not reported back.
    pub admitted: usize,
}

impl GroupQueue {
    pub fn enqueue(&mut self, process: ProcessId, group: Group) {
        let waiting = self.waiting.entry(group).or_default();
        if waiting.is_empty() {
            self.order.push_back(group);
        }
        waiting.push(process);
    }

    pub fn is_empty(&self) -> bool {
        self.order.is_empty()
    }

    /// Those that wait, the one with the oldest request first.
    pub fn groups(&self) -> impl Iterator<Item = Group> {
        self.order.iter().copied()
    }

    pub fn count(&self, group: Group) -> usize {
        self.waiting.get(&group).map_or(0, Vec::len)
    }

    /// Gives all who wait for the group.
    pub fn admit(&mut self, group: Group) -> Vec<ProcessId> {
        let place = self.order.iter().position(|waiting| *waiting == group);
        let members =
            place.and_then(|place| self.waiting.remove(&self.order.remove(place)?)).unwrap_or_default();
        self.admitted += members.len();
        members
    }
}
