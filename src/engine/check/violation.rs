//! The properties, and how a state is judged. The judge sees phases only, never a protocol's state.

use serde::Serialize;

use super::node::Node;
use crate::protocol::{Group, Phase, ProcessId};

/// What a check looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Property {
    /// Two groups are never inside together. No process enters unasked, sends out of its reach, or panics.
    Safety,
    /// Nobody waits while the room is empty, no message is on its way and no timer runs.
    NoDeadlock,
    /// While only one group is wanted, nobody waits for another to leave.
    ConcurrentOccupancy,
    /// No request is overtaken without end, and messages do not flow without end. Only random
    /// schedules test this.
    NoStarvation,
}

impl Property {
    /// In the order in which reports show them.
    pub const ALL: [Self; 4] =
        [Self::Safety, Self::NoDeadlock, Self::ConcurrentOccupancy, Self::NoStarvation];

    /// The name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Safety => "safety",
            Self::NoDeadlock => "no deadlock",
            Self::ConcurrentOccupancy => "occupancy",
            Self::NoStarvation => "no starvation",
        }
    }
}

/// What an algorithm may give up. All else is a fault in any algorithm.
#[derive(Clone, Copy)]
pub struct Claims {
    pub exclusion: bool,
    pub occupancy: bool,
    pub no_overtaking: bool,
}

impl Claims {
    pub(super) fn forbid(self, violation: Violation) -> bool {
        match violation {
            Violation::Clash(..) => self.exclusion,
            Violation::ShutOut { .. } => self.occupancy,
            Violation::Overtaken { .. } => self.no_overtaking,
            Violation::Breach(_) | Violation::Deadlock(_) | Violation::Livelock { .. } => true,
        }
    }
}

/// A process with the group that it has asked for.
type Member = (ProcessId, Group);

#[derive(Clone, Copy)]
pub enum Violation {
    Breach(ProcessId),
    Clash(Member, Member),
    Deadlock(Member),
    ShutOut { waiting: Member, inside: ProcessId },
    Overtaken { waiting: Member, entries: u64 },
    Livelock { last: ProcessId, steps: u64 },
}

impl Violation {
    /// What one state shows to be wrong. `quiet` means that no message is on its way.
    pub fn in_state<'a>(nodes: impl Iterator<Item = &'a Node>, quiet: bool) -> Option<Self> {
        let (mut inside, mut waiting): (Option<Member>, Option<Member>) = (None, None);
        let (mut groups_wait, mut has_timer, mut clash) = (false, false, None);
        for node in nodes {
            has_timer |= !node.timers.running().is_empty();
            match node.process.phase {
                _ if node.breach.is_some() => return Some(Self::Breach(node.id)),
                Phase::Thinking => {}
                Phase::Waiting(group) => groups_wait |= waiting.get_or_insert((node.id, group)).1 != group,
                Phase::Inside(group) => {
                    let first = *inside.get_or_insert((node.id, group));
                    clash = clash.or((first.1 != group).then_some(Self::Clash(first, (node.id, group))));
                }
            }
        }
        let Some(waiting) = waiting.filter(|_| quiet && !has_timer && clash.is_none()) else { return clash };
        match inside {
            None => Some(Self::Deadlock(waiting)),
            Some((inside, group)) => {
                (group == waiting.1 && !groups_wait).then_some(Self::ShutOut { waiting, inside })
            }
        }
    }

    pub fn property(self) -> Property {
        match self {
            Self::Breach(_) | Self::Clash(..) => Property::Safety,
            Self::Deadlock(_) => Property::NoDeadlock,
            Self::ShutOut { .. } => Property::ConcurrentOccupancy,
            Self::Overtaken { .. } | Self::Livelock { .. } => Property::NoStarvation,
        }
    }

    /// A sentence, and the processes whose states bear on it.
    pub fn explain(self, nodes: &[Node]) -> (String, Vec<ProcessId>) {
        match self {
            Self::Breach(process) => (
                format!("p{process} {}", nodes[process].breach.as_ref().map_or("", |rule| &rule.0)),
                vec![process],
            ),
            Self::Clash((one, group), (other, other_group)) => (
                format!("p{one} is inside with group {group}, and p{other} with group {other_group}"),
                vec![one, other],
            ),
            Self::Deadlock((process, group)) => (
                format!(
                    "p{process} waits for group {group}, but nobody is inside and no message is on its way"
                ),
                vec![process],
            ),
            Self::ShutOut { waiting: (process, group), inside } => (
                format!(
                    "p{process} waits while p{inside} is inside, though only group {group} is wanted and no message is on its way"
                ),
                vec![process, inside],
            ),
            Self::Overtaken { waiting: (process, group), entries } => (
                format!("p{process} still waits for group {group}, after {entries} entries by others"),
                vec![process],
            ),
            Self::Livelock { last, steps } => {
                (format!("messages have flowed for {steps} steps while nobody entered"), vec![last])
            }
        }
    }
}
