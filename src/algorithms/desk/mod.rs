//! Algorithms in which a process asks at a desk, is admitted, and reports back when it has left.

mod central;
mod concierge;

use std::collections::{BTreeMap, VecDeque};

use crate::protocol::{Group, ProcessId};
pub use central::Central;
pub use concierge::Concierge;

/// Takes groups in order of arrival, and admits together all who wait for one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Desk {
    order: VecDeque<Group>,
    waiting: BTreeMap<Group, Vec<ProcessId>>,
    /// Those admitted who have not reported back.
    admitted: usize,
}

impl Desk {
    fn enqueue(&mut self, process: ProcessId, group: Group) {
        let waiting = self.waiting.entry(group).or_default();
        if waiting.is_empty() {
            self.order.push_back(group);
        }
        waiting.push(process);
    }

    fn next_group(&self) -> Option<Group> {
        self.order.front().copied()
    }

    fn admit_next_group(&mut self) -> Vec<ProcessId> {
        let members =
            self.order.pop_front().and_then(|group| self.waiting.remove(&group)).unwrap_or_default();
        self.admitted += members.len();
        members
    }
}
