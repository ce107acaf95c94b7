//! A coordinator's order of admission.

use std::collections::BTreeSet;
use std::time::Duration;

use super::balanced::Balanced;
use super::queue::GroupQueue;
use crate::protocol::{Group, Outbox, Timer};

/// All but `Balanced` take next the group of the oldest request.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Policy {
    /// A latecomer joins only while no other group waits.
    Fair,
    /// A latecomer always joins.
    Greedy,
    /// A latecomer joins until another group has waited for the limit. Each waiting group has a timer.
    GreedyUntil {
        limit: Duration,
        overdue: BTreeSet<Group>,
    },
    Balanced(Balanced),
}

impl Policy {
    /// A request or an exit is about to change the queue.
    pub fn observe<M>(&mut self, queue: &GroupQueue, is_exit: bool, out: &Outbox<M>) {
        if let Self::Balanced(balanced) = self {
            balanced.observe(queue.admitted, is_exit, out.now());
        }
    }

    /// Whether a request for the group inside goes ahead of the other groups that wait.
    pub fn lets_join<M>(&self, queue: &GroupQueue, out: &Outbox<M>) -> bool {
        match self {
            Self::Fair => false,
            Self::Greedy => true,
            Self::GreedyUntil { overdue, .. } => overdue.is_empty(),
            Self::Balanced(balanced) => balanced.lets_join(queue, out.now()),
        }
    }

    /// A group has got its first waiting request.
    pub fn on_waiting<M>(&mut self, group: Group, out: &mut Outbox<M>) {
        match self {
            Self::Fair | Self::Greedy => {}
            Self::GreedyUntil { limit, .. } => out.set_timer(group, *limit),
            Self::Balanced(balanced) => balanced.on_waiting(group, out.now()),
        }
    }

    pub fn on_timer(&mut self, group: Timer) {
        if let Self::GreedyUntil { overdue, .. } = self {
            overdue.insert(group);
        }
    }

    /// Chooses the next group, if any waits.
    pub fn begin_round<M>(&mut self, queue: &GroupQueue, out: &mut Outbox<M>) -> Option<Group> {
        let oldest = queue.groups().next()?;
        match self {
            Self::Fair | Self::Greedy => {}
            Self::GreedyUntil { overdue, .. } => {
                overdue.remove(&oldest);
                out.cancel_timer(oldest);
            }
            Self::Balanced(balanced) => return balanced.begin_round(queue, out.now()),
        }
        Some(oldest)
    }
}
