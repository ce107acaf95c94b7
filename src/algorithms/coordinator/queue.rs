//! The queue of a process that admits others, and hears when they have left.

use std::collections::{BTreeMap, VecDeque};

use crate::protocol::{Group, ProcessId};

/// Takes groups in order of arrival, and admits together all who wait for one.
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

    pub fn next_group(&self) -> Option<Group> {
        self.order.front().copied()
    }

    pub fn admit_next_group(&mut self) -> Vec<ProcessId> {
        let members =
            self.order.pop_front().and_then(|group| self.waiting.remove(&group)).unwrap_or_default();
        self.admitted += members.len();
        members
    }
}
